package state

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/internal/imagefile"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

const (
	maxPictures = 100 // of one text
	// maxCopied is the most bytes of pictures that one call or one document holds in memory.
	maxCopied = 200 << 20
)

// copier reads the pictures of one call or of one document. Nothing is written until a change keeps them.
type copier struct {
	roots repo.Roots
	// project is what paths are written from.
	project string
	// data has the bytes by [Picture.Asset], and size counts them.
	data map[string]string
	size int
	// read has what came of each address.
	read map[string]Picture
}

func newCopier(roots repo.Roots) *copier {
	return &copier{roots: roots, project: roots.Project, data: map[string]string{}, read: map[string]Picture{}}
}

// text returns the pictures that a text names, each once.
func (c *copier) text(words string, format Format) (pictures []Picture) {
	for _, image := range body.Images(words, body.Format(format)) {
		if _, n := PictureAt(pictures, image.Address); n > 0 {
			continue
		}
		p := Picture{Address: storedAddress(image.Address), Line: image.Line}
		if len(pictures) == maxPictures {
			p.Why = fmt.Sprintf("%s and all that follow are past the limit of %d pictures in one text. Split it.", p.Name(), maxPictures)
			return append(pictures, p)
		}
		if _, known := c.read[p.Address]; !known {
			c.read[p.Address] = c.address(image.Address)
		}
		found := c.read[p.Address]
		found.Address, found.Line = p.Address, p.Line
		pictures = append(pictures, found)
	}
	return pictures
}

var remote = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i:https?:|[a-z][a-z0-9+.-]*://|//)`) })

func (c *copier) address(address string) Picture {
	name := Picture{Address: address}.Name()
	var p Picture
	var err error
	switch path := withoutFileScheme(address); {
	case isData(address):
		p, err = c.take(name, decodeData(address))
	case remote().MatchString(path):
		err = refused("%s is an address, which is never fetched. Save the picture in the project, and give its path.", name)
	default:
		if path, err = c.find(path); err == nil {
			p, err = c.file(path)
		}
	}
	if err != nil {
		p.Why = err.Error()
	}
	return p
}

func withoutFileScheme(address string) string {
	for _, scheme := range []string{"file://localhost/", "file:///"} {
		if path, isFile := strings.CutPrefix(address, scheme); isFile {
			return "/" + path
		}
	}
	return address
}

// decodeData returns the bytes of a data: address, or nil if they are not properly encoded.
func decodeData(address string) []byte {
	kind, data, _ := strings.Cut(address, ",")
	if unescaped, err := url.PathUnescape(data); err == nil {
		data = unescaped
	}
	if !strings.HasSuffix(strings.ToLower(kind), ";base64") {
		return []byte(data)
	}
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(data), ""), "="))
	if err != nil {
		return nil
	}
	return decoded
}

// find takes a path as it is written, and then as a browser would on GitHub: decoded, without a query, and with / for the project.
func (c *copier) find(path string) (string, error) {
	bare, _, _ := strings.Cut(strings.ReplaceAll(path, "#", "?"), "?")
	if decoded, err := url.PathUnescape(bare); err == nil {
		bare = decoded
	}
	var first error
	for _, spelling := range slices.Compact([]string{path, bare, strings.TrimLeft(bare, "/")}) {
		found, err := c.roots.Find(spelling)
		if !errors.Is(err, ErrNotFound) {
			return found, err
		}
		first = cmp.Or(first, err)
	}
	return "", first
}

// file reads the picture at an absolute path, which the caller has held to the roots.
func (c *copier) file(path string) (Picture, error) {
	name := strings.ToValidUTF8(inProject(c.project, path), "\uFFFD")
	data, err := repo.ReadStart(path, MaxImage+1)
	if err != nil {
		return Picture{Path: name}, err
	}
	p, err := c.take(name, data)
	p.Path = name
	return p, err
}

func (c *copier) take(name string, data []byte) (Picture, error) {
	p, err := pictureOf(name, data)
	switch {
	case err != nil || c.data[p.Asset] != "":
	case c.size+len(data) > maxCopied:
		return Picture{}, tooLarge("%s is past the limit of %d MiB of pictures at a time. Post it by itself.", name, maxCopied>>20)
	default:
		c.data[p.Asset] = string(data)
		c.size += len(data)
	}
	return p, err
}

// pictureOf judges a picture by its content, and returns it as it would be stored.
func pictureOf(name string, data []byte) (Picture, error) {
	name = text.OneLine(name)
	if len(data) > MaxImage {
		return Picture{}, tooLarge("%s is over the limit of 10 MiB. Scale it down.", name)
	}
	info, err := imagefile.Judge(data)
	if err != nil {
		return Picture{}, invalid("%s %v", name, err)
	}
	return Picture{Asset: assetName(data, info.Extension), Width: info.Width, Height: info.Height}, nil
}

// keepPictures has the copies of some pictures stored with the change.
func (x *tx) keepPictures(from *copier, pictures []Picture) {
	for _, p := range pictures {
		if p.Asset != "" {
			x.keepPicture(p.Asset, from.data[p.Asset])
		}
	}
}

// keepPicturesOf is keepPictures for those of a version of a text.
func (x *tx) keepPicturesOf(from *copier, version string) {
	_, pictures := cutPictures(version)
	x.keepPictures(from, pictures)
}

func (x *tx) keepPicture(asset, data string) {
	x.files[asset] = pendingFile{content: data, needed: true, isPicture: true}
}

// isPictureFile reports whether a file is meant as a picture, by its name or by how it starts.
func isPictureFile(path string) bool {
	const sniffed = 512
	start, _ := repo.ReadStart(path, sniffed) // Reading all of it reports the same.
	// The marks of a GIF and of a WebP are plain letters, with which a text may begin.
	return imagefile.Named(path) || imagefile.Raster(start) != "" && slices.Contains(start, 0)
}

// readReviewed returns a version of a file under review: a picture, or a document with the pictures that it names.
// Those are looked for beside it, and then from the top of its own work tree. Its folder counts as a root, since the person may review a file anywhere.
func readReviewed(project, path string) (version string, pictures *copier, err error) {
	dir := filepath.Dir(path)
	pictures = newCopier(repo.Roots{Project: project, Dir: dir, Also: []string{dir}})
	if isPictureFile(path) {
		p, err := pictures.file(path)
		return withPictures("", []Picture{p}), pictures, err
	}
	words, err := repo.ReadDocument(path)
	if err != nil || !repo.IsMarkdown(path) {
		return words, pictures, err
	}
	if body.MayHaveImages(words) {
		pictures.roots.Project = workTreeOf(project, path)
	}
	return withPictures(words, pictures.text(words, Markdown)), pictures, nil
}

// workTreeOf returns the innermost of the project's work trees that holds a path, or else the project.
func workTreeOf(project, path string) string {
	innermost := ""
	for _, root := range repo.WorkTrees(project) {
		if len(root) > len(innermost) && strings.HasPrefix(path, root+string(filepath.Separator)) {
			innermost = root
		}
	}
	return cmp.Or(innermost, project)
}

// ReadPictures gives a document that was handed over the pictures that it names in the project. It does nothing to any other subject.
func (s *Subject) ReadPictures(project string) {
	if s != nil && s.review.Given && s.review.Diff == "" && s.pictures == nil {
		s.pictures = newCopier(repo.Roots{Project: project})
		s.content = withPictures(s.content, s.pictures.text(s.content, Markdown))
	}
}

// changedFiles names what makes a subject differ from an earlier version: the file itself, or else only some of its pictures.
func (s *Subject) changedFiles(earlier *Source) (paths []string) {
	words, pictures := cutPictures(s.content)
	if words != earlier.Text || words == "" {
		return []string{s.review.File}
	}
	for _, was := range earlier.Pictures { // An earlier release stored none, which is no change.
		if p, _ := PictureAt(pictures, was.Address); p.Asset != was.Asset && !isData(was.Address) {
			paths = including(paths, cmp.Or(was.Path, p.Name()))
		}
	}
	return paths
}
