package body

import (
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Format is what a body is written in. Its values are those of a thread's format.
type Format string

// The formats.
const (
	Markdown Format = "markdown"
	Mermaid  Format = "mermaid"
	HTML     Format = "html"
)

// FormatOf returns the format to read a body in, given the one that its agent named.
func FormatOf(source string, named Format) Format {
	fenced := strings.Contains(source, "```mermaid") // Agents fence a diagram out of habit.
	if named == HTML || named == Mermaid && !fenced {
		return named
	}
	return Markdown
}

// Part is a heading or a diagram's node, which can take a comment.
type Part struct {
	// Anchor is the data-model of T7#data-model.
	Anchor string
	// Label is its words on one line. They are not yet safe to show.
	Label string
	// Span is a heading's own lines, or the line that declares a node.
	Span
}

// Parts returns the parts of a body, from the top. A diagram that only the
// browser draws has none here: see [Mentions].
func Parts(source string, format Format) []Part {
	switch FormatOf(source, format) {
	case Mermaid:
		return nodes(source, 1)
	case HTML:
		return htmlParts(source)
	}
	return markdownParts(Source(source))
}

// Mentions reports whether an anchor may name a node of a diagram. The browser
// draws kinds and repairs mistakes that the parser refuses; in those, any word may be a node.
func Mentions(diagram, anchor string) bool {
	d, err := mermaid.Parse(diagram)
	if err != nil {
		return anchor != "" && strings.Contains("-"+NodeAnchor(diagram)+"-", "-"+anchor+"-")
	}
	for _, n := range d.Nodes {
		if !n.Unnamed && NodeAnchor(n.ID) == anchor {
			return true
		}
	}
	return false
}

func markdownParts(source []byte) []Part {
	var parts []Part
	lines := NewLines(source)
	for n := range descendants(Parse(source)) {
		switch n.Kind() {
		case ast.KindHeading:
			parts = append(parts, Part{Attribute(n, "id"), label(shownText(n, source)), lines.Of(n)})
		case ast.KindFencedCodeBlock:
			if code := CodeOf(n, source); code.Language == "mermaid" {
				parts = append(parts, nodes(code.Text, lines.OfCode(n).First)...)
			}
		}
	}
	return parts
}

func htmlParts(source string) []Part {
	page, err := ParseHTML(source)
	if err != nil {
		return nil
	}
	var parts []Part
	for n := range page.Root.Descendants() {
		if anchor := page.Anchor(n); anchor != "" {
			parts = append(parts, Part{anchor, label(InnerText(n)), page.Lines(n)})
		} else if IsDiagram(n) {
			parts = append(parts, nodes(InnerText(n), page.TextLines(n).First)...)
		}
	}
	return parts
}

// nodes returns the parts of a diagram whose source starts at that line of the body.
func nodes(diagram string, first int) []Part {
	d, err := mermaid.Parse(diagram)
	if err != nil {
		return nil
	}
	var parts []Part
	for _, n := range d.Nodes {
		if anchor := NodeAnchor(n.ID); anchor != "" && !n.Unnamed {
			parts = append(parts, Part{anchor, label(n.Label), Line(first + n.Line - 1)})
		}
	}
	return parts
}

func label(words string) string { return strings.Join(strings.Fields(text.OneLine(words)), " ") }
