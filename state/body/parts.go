package body

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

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

// Part is what takes a comment by name: a heading, or a diagram's node, subgraph, edge or message.
type Part struct {
	// Anchor is the data-model of T7#data-model.
	Anchor string
	// Label is its words on one line. They are not yet safe to show.
	Label string
	// Node is the anchor of a diagram's part before twins are numbered, and "" for a heading.
	Node string
	// About says which edge or message it is, since no id in the source does. It is not yet safe to show.
	About string
	// Span is a heading's own lines, or the line that declares a diagram's part.
	Span
}

// Parts returns the parts of a body, from the top. A diagram that only the
// browser draws has none here: see [mentions].
func Parts(source string, format Format) []Part {
	switch FormatOf(source, format) {
	case Mermaid:
		return numberTwins(diagramParts(source, 1))
	case HTML:
		return numberTwins(htmlParts(source))
	}
	return numberTwins(markdownParts(Source(source)))
}

// numberTwins gives each part an anchor of its own: where two diagrams have a node PAY, the second is PAY-2.
func numberTwins(parts []Part) []Part {
	taken, seen := map[string]bool{}, map[string]bool{}
	for _, p := range parts {
		taken[p.Anchor] = true
		seen[p.Anchor] = seen[p.Anchor] || p.Node == ""
	}
	last := map[string]int{}
	for i, p := range parts {
		for p.Node != "" && seen[p.Node] && taken[parts[i].Anchor] {
			last[p.Node] = max(2, last[p.Node]+1)
			parts[i].Anchor = p.Node + "-" + strconv.Itoa(last[p.Node])
		}
		taken[parts[i].Anchor], seen[p.Node] = true, true
	}
	return parts
}

// MayName reports whether an anchor may name a node of any diagram in a body; see [mentions].
func MayName(source string, format Format, anchor string) bool {
	switch FormatOf(source, format) {
	case Mermaid:
		return mentions(source, anchor)
	case HTML:
		page, err := ParseHTML(source)
		if err != nil {
			return false
		}
		for n := range page.Root.Descendants() {
			if IsDiagram(n) && mentions(InnerText(n), anchor) {
				return true
			}
		}
		return false
	}
	for diagram := range fencedDiagrams(Source(source)) {
		if mentions(diagram, anchor) {
			return true
		}
	}
	return false
}

// fencedDiagrams yields the diagrams of a Markdown body, each with the number of its first line.
func fencedDiagrams(source []byte) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		lines := NewLines(source)
		for n := range descendants(Parse(source)) {
			if n.Kind() != ast.KindFencedCodeBlock {
				continue
			}
			if code := CodeOf(n, source); code.Language == "mermaid" && !yield(code.Text, lines.OfCode(n).First) {
				return
			}
		}
	}
}

// mentions reports whether an anchor may name a node or an edge of a diagram. The browser
// draws kinds and repairs mistakes that the parser refuses; in those, any word may be a node.
func mentions(diagram, anchor string) bool {
	if pieces := Pieces(diagram, 1); pieces != nil {
		return slices.ContainsFunc(pieces, func(p Piece) bool { return p.Anchor == anchor })
	}
	words := "-" + NodeAnchor(diagram) + "-"
	isWord := func(name string) bool { return name != "" && strings.Contains(words, "-"+name+"-") }
	return isWord(anchor) || mayBeEdge(anchor, isWord)
}

func markdownParts(source []byte) []Part {
	var parts []Part
	lines := NewLines(source)
	for n := range descendants(Parse(source)) {
		switch n.Kind() {
		case ast.KindHeading:
			parts = append(parts, Part{Anchor: Attribute(n, "id"), Label: label(shownText(n, source)), Span: lines.Of(n)})
		case ast.KindFencedCodeBlock:
			if code := CodeOf(n, source); code.Language == "mermaid" {
				parts = append(parts, diagramParts(code.Text, lines.OfCode(n).First)...)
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
			parts = append(parts, Part{Anchor: anchor, Label: label(InnerText(n)), Span: page.Lines(n)})
		} else if IsDiagram(n) {
			parts = append(parts, diagramParts(InnerText(n), page.TextLines(n).First)...)
		}
	}
	return parts
}

// diagramParts returns the parts of a diagram whose source starts at that line of the body.
func diagramParts(diagram string, first int) []Part {
	var parts []Part
	for _, p := range Pieces(diagram, first) {
		parts = append(parts, p.Part)
	}
	return parts
}

func label(words string) string { return strings.Join(strings.Fields(text.OneLine(words)), " ") }
