package body

import (
	"context"
	"io"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Page is a parsed HTML body.
type Page struct {
	Root    *html.Node
	anchors map[*html.Node]string
	lines   map[*html.Node]Span
	// elements is in the order of the page.
	elements []*html.Node
}

// ParseHTML parses a body as a browser that runs no scripts would. It gives up on
// deep nesting, and on tag soup for which the standard's repairs take too long.
func ParseHTML(source string) (*Page, error) {
	limit := 250 * time.Millisecond
	if len(source) < 4<<10 {
		limit = time.Minute // So little is never slow; only the machine could be.
	}
	numbered := numberTags(source)
	root, err := html.ParseWithOptions(trickle{numbered, time.Now().Add(limit)}, html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, err
	}
	h := &Page{Root: root, anchors: map[*html.Node]string{}, lines: map[*html.Node]Span{}}
	// The parser drops the white space that a body starts with.
	h.findLines(root, 1+leadingLines(source), 1+strings.Count(strings.TrimSuffix(source, "\n"), "\n"))
	h.nameHeadings(root, new(Anchors))
	for n := range root.Descendants() {
		if n.Type == html.ElementNode {
			h.elements = append(h.elements, n)
		}
	}
	return h, nil
}

// Anchor returns the anchor of a heading that takes comments, and otherwise "".
func (h *Page) Anchor(n *html.Node) string { return h.anchors[n] }

// Lines returns the source lines of an element with its content, or of a text without the white space around it.
func (h *Page) Lines(n *html.Node) Span { return h.lines[n] }

// TextLines returns the source lines of an element's [InnerText], for one whose lines matter, such as a <pre>.
func (h *Page) TextLines(n *html.Node) Span {
	span := h.lines[n]
	for text := range n.Descendants() {
		if text.Type == html.TextNode {
			span.First = max(span.First, h.lines[text].First-leadingLines(text.Data))
			break
		}
	}
	return span
}

func (h *Page) nameHeadings(parent *html.Node, anchors *Anchors) {
	for n := range parent.ChildNodes() {
		switch n.DataAtom {
		case atom.Template, atom.Noscript, atom.Object, atom.Datalist: // Some view leaves these out.
			continue
		case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
			h.anchors[n] = anchors.Heading(InnerText(n))
		}
		h.nameHeadings(n, anchors)
	}
}

// InnerText returns all the text inside an element, with a newline for each <br>.
func InnerText(parent *html.Node) string {
	var b strings.Builder
	for n := range parent.Descendants() {
		if n.Type == html.TextNode {
			b.WriteString(n.Data)
		} else if n.DataAtom == atom.Br {
			b.WriteByte('\n')
		}
	}
	return b.String()
}

// IsDiagram reports whether an element holds Mermaid's source, as it does in a page that loads Mermaid.
func IsDiagram(n *html.Node) bool { return HasClass(n, "mermaid") }

// trickle reads a little at a time, until a deadline.
type trickle struct {
	io.Reader
	deadline time.Time
}

func (t trickle) Read(p []byte) (int, error) {
	if time.Now().After(t.deadline) {
		return 0, context.DeadlineExceeded
	}
	return t.Reader.Read(p[:min(len(p), 256)])
}

var (
	wholePage = pattern(`^(?i)<(?:!doctype html|html[\s>])`)
	styledTag = pattern(`(?i)<style[\s>]|<[a-z][^<>]*\s(?:class|style|data-theme)=`)
	// markdownInside matches what only Markdown would draw: a fence, or a block after an empty line.
	markdownInside = pattern("(?m)^ {0,3}(?:```|~~~)|\n[ \t\r]*\n(?:#{1,6} |[-*>|] |1\\. |\\*\\*)")
)

// LooksLikeHTML reports whether a body that names no format is a mock-up: styled markup from its first
// character to its last. Markdown that only uses some tags, or that is about them, is not.
func LooksLikeHTML(source string) bool {
	source = strings.TrimSpace(source)
	switch {
	case !strings.HasPrefix(source, "<") || !strings.HasSuffix(source, ">"):
		return false
	case wholePage().MatchString(source):
		return true
	case !styledTag().MatchString(source) || markdownInside().MatchString(source):
		return false
	}
	page, err := ParseHTML(source)
	if err != nil {
		return false
	}
	for n := range page.Root.Descendants() {
		if n.Type == html.TextNode && n.Parent.Data == "body" && strings.Trim(n.Data, white) != "" {
			return false // There are words between the elements.
		}
	}
	return true
}
