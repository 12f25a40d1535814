package web

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"html/template"
	"maps"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/report"
)

// Export renders e as "md", "json" or "html". HTML is one page that holds its
// styles, scripts and images; it is not offline only if it needs a library that
// this build does not bundle.
func Export(store Home, e *state.Export, format string) (data []byte, offline bool, err error) {
	switch format {
	case "md":
		return []byte(report.Markdown(e, store.Paths().Assets())), true, nil
	case "json":
		data, err = e.JSON()
		return data, true, err
	case "html":
		p := &exportPage{Export: e, Nonce: rand.Text()}
		// The body comes first, since it finds out which libraries the page needs.
		content, err := render("export-body", p)
		if err != nil {
			return nil, false, err
		}
		p.Content = template.HTML(content)
		page, err := render("export-page", p)
		return []byte(page), !p.remote, err
	}
	return nil, false, problemf(http.StatusBadRequest, "The format must be md, json or html.")
}

// export answers with a download.
func (s *server) export(w http.ResponseWriter, r *http.Request, ref state.Ref) error {
	e, err := s.store.Export(ref)
	if err != nil {
		return err
	}
	format := cmp.Or(r.URL.Query().Get("format"), "md")
	var data []byte
	if format == "md" && r.URL.Query().Get("images") == "zip" && len(e.Assets) > 0 {
		format = "zip"
		data, err = zipOf(report.MarkdownFiles(e, ref.ID+".md"))
	} else {
		data, _, err = Export(s.store, e, format)
	}
	if err != nil {
		return err
	}
	const inUTF8 = "; charset=utf-8"
	types := map[string]string{"md": "text/markdown" + inUTF8, "json": "application/json" + inUTF8, "html": "text/html" + inUTF8, "zip": "application/zip"}
	w.Header().Set("Content-Type", types[format])
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": ref.ID + "." + format}))
	_, _ = w.Write(data)
	return nil
}

func zipOf(contents map[string][]byte) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Modified: time.Now()})
		if err != nil {
			return nil, err
		}
		_, _ = file.Write(contents[name]) // Writing to a buffer cannot fail.
	}
	err := archive.Close()
	return out.Bytes(), err
}

// exportPage is what the exported page shows. Its methods are for the templates.
type exportPage struct {
	*state.Export
	Content template.HTML
	// Nonce marks the page's own scripts. No other runs, in the page or in its frames.
	Nonce                      string
	Diagrams, Mockups, DaisyUI bool
	remote                     bool
}

// exportBody is a drawn body: a mock-up's document, or HTML for the page itself.
type exportBody struct {
	Frame *frameContent
	HTML  template.HTML
}

// threadAddress matches how the page draws the address of a link to a thread.
var threadAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<span class="address">\(thread:(T\d+)\)</span>`) })

func (p *exportPage) Draw(source string, format state.Format, named []state.Picture) exportBody {
	pictures := inlined(named, p.asset)
	if format == state.HTML && source != "" {
		frame := frameBody(source, pictures)
		p.Mockups, p.DaisyUI = true, p.DaisyUI || frame.DaisyUI
		return exportBody{Frame: &frame}
	}
	return p.prose(drawBody(source, format, scope{Pictures: pictures}))
}

// Review draws the round of a review that was answered.
func (p *exportPage) Review(t *state.Thread) template.HTML {
	switch src := p.Reviewed(t); {
	case src == nil && len(t.AnsweredVersion().LeftOut) > 0:
		return ""
	case src == nil:
		return template.HTML(aside("What was reviewed is no longer stored."))
	case src.Diff != nil:
		return filesHTML(src.Diff.Files, p.filePicturesHTML(t, src))
	case src.IsPicture():
		return p.picturesHTML(src.Pictures)
	case src.Format == state.Markdown:
		return `<div class="prose">` + p.prose(drawBody(src.Text, src.Format, scope{Document: true, Pictures: inlined(src.Pictures, p.asset)})).HTML + `</div>`
	default:
		return template.HTML(numberedHTML(src.Text, src.Path, nil, nil))
	}
}

func (p *exportPage) prose(drawn drawnBody) exportBody {
	p.Diagrams = p.Diagrams || drawn.Diagrams
	// The page's own headings take the first two levels.
	html := strings.NewReplacer("<h2>", "<h4>", "</h2>", "</h4>", "<h3>", "<h4>", "</h3>", "</h4>", "<h4>", "<h5>", "</h4>", "</h5>").Replace(string(drawn.HTML))
	return exportBody{HTML: template.HTML(threadAddress().ReplaceAllString(html, `<a class="address" href="#$1">($1)</a>`))}
}

// Outcome is [state.Thread.Outcome] as one value.
func (*exportPage) Outcome(t *state.Thread) (o struct {
	Text    string
	Decided bool
}) {
	o.Text, o.Decided = t.Outcome()
	return o
}

// Number is what the option at an index is called in a diagram.
func (*exportPage) Number(index int) int { return index + 1 }

// Anchor is that of the node that an option is tied to.
func (*exportPage) Anchor(o state.Option) string { return body.NodeAnchor(o.Node) }

// exportImage is a stored picture's data, or else an address to link to.
type exportImage struct {
	Data template.URL
	URL  string
}

func (p *exportPage) Images(images []state.Image) []exportImage {
	list := make([]exportImage, len(images))
	for i, image := range images {
		if list[i].URL = image.URL; p.Assets[image.Asset] != nil {
			list[i].Data = dataURL(http.DetectContentType(p.Assets[image.Asset]), p.Assets[image.Asset])
		}
	}
	return list
}

func (p *exportPage) Styles() (template.CSS, error) {
	names := []string{"page/base.css", "text/prose.css", "text/code.css", "text/pictures.css", "export/export.css"}
	if p.Diagrams {
		names = append(names, "diagrams/diagram.css")
	}
	var css []byte
	for _, name := range names {
		data, err := files.ReadFile("static/" + name)
		if err != nil {
			return "", err
		}
		css = slices.Concat(css, data)
	}
	return template.CSS(css), nil
}

// Library returns the attributes that load a library. Scripts go in as data
// URLs, where nothing in their text can end the element.
func (p *exportPage) Library(name string) (template.HTMLAttr, error) {
	l := libraries()[name]
	if l.Remote() {
		p.remote = true
		return l.Attributes(), nil
	}
	code, err := l.content()
	mediaType := javaScript
	if l.isStyleSheet() {
		mediaType = "text/css;charset=utf-8"
	}
	return template.HTMLAttr(l.addressAttribute() + `="` + string(dataURL(mediaType, code)) + `"`), err
}

// StyleSources is what the page's policy allows beside inline styles. Its frames inherit that.
func (p *exportPage) StyleSources() string {
	if !p.DaisyUI {
		return ""
	}
	return daisySources("data:")
}

// Script returns one of the mirror's scripts, with the modules that it imports inside it.
func (p *exportPage) Script(name string) (template.URL, error) {
	code, err := files.ReadFile("static/" + name)
	code = importStatement().ReplaceAllFunc(code, func(statement []byte) []byte {
		module, failure := p.Script(imported(name, statement))
		err = cmp.Or(err, failure)
		return []byte(`from "` + module + `"`)
	})
	return dataURL(javaScript, code), err
}

const javaScript = "text/javascript;charset=utf-8"

func dataURL(mediaType string, data []byte) template.URL {
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data))
}
