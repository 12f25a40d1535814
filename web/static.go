package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed static templates libraries.json
var files embed.FS

// library is a third-party script or style sheet. `make` bundles it under static/bundled; a
// build without it loads the same bytes from a CDN.
type library struct {
	Package, Version, File, Integrity string
	URL                               string `json:"-"`
	// bundle is its gzip's name among the files, or "" if it comes from the CDN.
	bundle string
}

// Remote reports whether the library comes from the CDN, and so needs its integrity checked.
func (l library) Remote() bool { return l.bundle == "" }

// content returns what a bundled library holds.
func (l library) content() ([]byte, error) {
	f, err := files.Open(l.bundle)
	if err != nil {
		return nil, err
	}
	unzipped, err := gzip.NewReader(f)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unzipped)
}

// Attributes are those of the element that loads the library.
func (l library) Attributes() template.HTMLAttr {
	attributes := l.addressAttribute() + `="` + l.URL + `"`
	if l.Remote() {
		attributes += ` integrity="` + l.Integrity + `" crossorigin="anonymous"`
	}
	return template.HTMLAttr(attributes)
}

func (l library) isStyleSheet() bool { return path.Ext(l.File) == ".css" }

func (l library) addressAttribute() string {
	if l.isStyleSheet() {
		return "href"
	}
	return "src"
}

var libraries = sync.OnceValue(func() map[string]library {
	var all map[string]library
	data, _ := files.ReadFile("libraries.json")
	if err := json.Unmarshal(data, &all); err != nil {
		panic("web: libraries.json: " + err.Error())
	}
	for name, l := range all {
		file := "bundled/" + name + "-" + l.Version + path.Ext(l.File)
		l.URL = "https://cdn.jsdelivr.net/npm/" + l.Package + "@" + l.Version + "/" + l.File
		if _, err := fs.Stat(files, "static/"+file+".gz"); err == nil {
			l.URL, l.bundle = "/static/lib/"+file, "static/"+file+".gz"
		}
		all[name] = l
	}
	return all
})

// staticVersion names this build's files. It is part of their addresses, so a
// browser keeps them for good, and a tab reloads when the mirror is a new build.
var staticVersion = sync.OnceValue(func() string {
	sum := sha256.New()
	for _, pattern := range []string{"static/*.svg", "static/*/*.css", "static/*/*.js", "templates/*", "libraries.json"} {
		names, _ := fs.Glob(files, pattern)
		for _, name := range names {
			data, _ := files.ReadFile(name)
			sum.Write(data)
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:5])
})

func staticURL(name string) string { return "/static/" + staticVersion() + "/" + name }

// importStatement matches where a module names one that it needs before it can run.
var importStatement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`from "(\.[\w./-]+\.js)"`) })

// imported returns the name of the module that a statement in another imports.
func imported(in string, statement []byte) string {
	return path.Join(path.Dir(in), string(importStatement().FindSubmatch(statement)[1]))
}

// moduleImports holds the results of [importsOf], by name.
var moduleImports sync.Map

// importsOf returns all the modules that one needs before it can run, the nearest first.
func importsOf(name string) ([]string, error) {
	if known, ok := moduleImports.Load(name); ok {
		return known.([]string), nil
	}
	names := []string{name}
	for i := 0; i < len(names); i++ {
		code, err := files.ReadFile("static/" + names[i])
		if err != nil {
			return nil, err
		}
		for _, statement := range importStatement().FindAll(code, -1) {
			if module := imported(names[i], statement); !slices.Contains(names, module) {
				names = append(names, module)
			}
		}
	}
	moduleImports.Store(name, names[1:])
	return names[1:], nil
}

// compressed holds the gzip of the files served so far, by name.
var compressed sync.Map

// openCompressed returns a static file as gzip.
func openCompressed(name string) (io.Reader, error) {
	if f, err := files.Open(name + ".gz"); err == nil {
		return f, nil // Read in place: an embedded file costs no heap, and needs no closing.
	}
	if data, ok := compressed.Load(name); ok {
		return bytes.NewReader(data.([]byte)), nil
	}
	data, err := files.ReadFile(name)
	if err != nil {
		return nil, err
	}
	data = compress(data)
	compressed.Store(name, data)
	return bytes.NewReader(data), nil
}

// zipper is shared because a gzip writer weighs most of a megabyte, and a page asks for many files at once.
var zipper struct {
	sync.Mutex
	*gzip.Writer
}

func compress(data []byte) []byte {
	zipper.Lock()
	defer zipper.Unlock()
	if zipper.Writer == nil {
		zipper.Writer = gzip.NewWriter(nil)
	}
	var out bytes.Buffer
	zipper.Reset(&out)
	_, _ = zipper.Write(data) // Writing to a buffer cannot fail.
	_ = zipper.Close()
	return out.Bytes()
}

func acceptsGzip(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept-Encoding"), "gzip")
}

func serveStatic(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("name")
	mediaType := map[string]string{".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}[path.Ext(name)]
	body, err := openCompressed("static/" + name)
	if err != nil || mediaType == "" {
		return problemf(http.StatusNotFound, "There is no such file.")
	}
	h := w.Header()
	if acceptsGzip(r) {
		h.Set("Content-Encoding", "gzip")
	} else if body, err = gzip.NewReader(body); err != nil {
		return err
	}
	h.Set("Content-Type", mediaType+"; charset=utf-8")
	h.Set("Cache-Control", "public, max-age=31536000, immutable")
	h.Set("Vary", "Accept-Encoding")
	h.Set("Cross-Origin-Resource-Policy", "cross-origin") // A sandboxed frame has no origin.
	_, _ = io.Copy(w, body)
	return nil
}
