package body

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Image is a picture that a body names, and the line where it does.
type Image struct {
	Address string
	Line    int
}

// MayHaveImages spares parsing the many texts that name none.
func MayHaveImages(source string) bool {
	return strings.Contains(source, "![") || strings.Contains(strings.ToLower(source), "<img")
}

// Images returns the pictures that a body names, in its order. One in code is none.
func Images(source string, format Format) (images []Image) {
	if !MayHaveImages(source) {
		return nil
	}
	switch FormatOf(source, format) {
	case Mermaid:
	case HTML:
		page, err := ParseHTML(source)
		if err != nil {
			return nil
		}
		for _, n := range page.elements {
			if address := ImageSource(n); address != "" {
				images = append(images, Image{address, page.Lines(n).First})
			}
		}
	default:
		src := Source(source)
		lines := NewLines(src)
		for n := range descendants(Parse(src)) {
			if image, ok := n.(*ast.Image); ok && len(image.Destination) > 0 {
				images = append(images, Image{ImageAddress(image), lines.At(image.Pos())})
			}
		}
	}
	return images
}

// ImageAddress returns the [Image.Address] of a Markdown image.
func ImageAddress(n *ast.Image) string { return Unescape(n.Destination) }

// ImageSource returns the [Image.Address] of an <img>, and "" for any other element.
func ImageSource(n *html.Node) string {
	if n.DataAtom != atom.Img {
		return ""
	}
	return strings.TrimSpace(AttributeOf(n, "src"))
}

var longData = pattern(`(?i)(data:[\w/+.;=-]{0,80};base64,)[\w+/=%-]{48,}`)

// WithoutData returns a text with an ellipsis for the base64 of each data: address, which nobody can read. Its lines stay.
func WithoutData(source string) string {
	if !strings.Contains(source, ";base64,") {
		return source
	}
	return longData().ReplaceAllString(source, "$1…")
}

var (
	imageTag = pattern(`^(?i)<img(?:\s+[\w-]+(?:=(?:"[^"]*"|'[^']*'|[^\s"'<>]+))?)+\s*/?>`)
	// spacedImage matches an image whose path has spaces, as a screenshot's often has. The standard wants <> around that.
	spacedImage = pattern(`^!\[([^\[\]]*)\]\(((?:[^()<>"]|\([^()<>"]*\))*? (?:[^()<>"]|\([^()<>"]*\))*?\.(?i:png|jpe?g|gif|webp|svg))(?: "([^"]*)")?\)`)
)

// looseImages reads the two ways in which agents name a picture that are not Markdown's own: an <img>, and a path with spaces.
type looseImages struct{}

// Trigger implements [parser.InlineParser].
func (looseImages) Trigger() []byte { return []byte("<!") }

// Parse implements [parser.InlineParser].
func (looseImages) Parse(_ ast.Node, r text.Reader, _ parser.Context) ast.Node {
	const longestSpaced = 1000
	line, at := r.PeekLine()
	image := ast.NewImage(ast.NewLink())
	if match := spacedImage().FindSubmatch(line[:min(len(line), longestSpaced)]); match != nil {
		image.Destination, image.Title = match[2], match[3]
		image.AppendChild(image, ast.NewTextSegment(text.NewSegment(at.Start+len("!["), at.Start+len("![")+len(match[1]))))
		r.Advance(len(match[0]))
		return image
	}
	tag := imageTag().Find(line)
	before := r.Source()[max(at.Start-len("replaces "), 0):at.Start]
	if tag == nil || namedAfter().Match(line[len(tag):]) || namedBefore().Match(before) {
		return nil
	}
	tokens := html.NewTokenizer(bytes.NewReader(tag))
	tokens.Next()
	element := &html.Node{DataAtom: atom.Img, Attr: tokens.Token().Attr}
	// With a source that is no path, or with any other attribute, such as a handler, the tag is more likely what the text is about.
	foreign := func(a html.Attribute) bool {
		return !slices.Contains([]string{"src", "alt", "title", "width", "height", "align", "border", "class", "style", "loading"}, a.Key)
	}
	if !strings.ContainsAny(ImageSource(element), "./") || slices.ContainsFunc(element.Attr, foreign) {
		return nil
	}
	// A destination is unescaped as it is read, and an attribute has been already.
	escaped := strings.NewReplacer(`\`, `\\`, "&", "&amp;")
	image.Destination = []byte(escaped.Replace(ImageSource(element)))
	image.Title = []byte(escaped.Replace(AttributeOf(element, "title")))
	image.AppendChild(image, rawString([]byte(AttributeOf(element, "alt"))))
	r.Advance(len(tag))
	return image
}
