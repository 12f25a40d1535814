package body

import (
	"fmt"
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
	// Key is what the browser finds a diagram's part by in the picture: a node's or a subgraph's id. For an edge or a message
	// it is A>B#2, the second from A to B, and for a subgraph that has only a title, [ and that title without its spaces.
	Key string
	// About says which part it is where no id in the source does: for an edge, a message, and a node whose
	// id another part has too. It is not yet safe to show.
	About string
	// Span is a heading's own lines, or the line that declares a diagram's part.
	Span
}

// IsLink reports whether it is an edge or a message.
func (p Part) IsLink() bool {
	return strings.Contains(p.Node, edgeJoint) && strings.Contains(p.Key, ">")
}

// ReadsAs reports whether two parts have the same name and the same words, whatever numbers autonumber has given them.
func (p Part) ReadsAs(other Part) bool { return p.Node == other.Node && p.words() == other.words() }

func (p Part) words() string {
	number, words, _ := strings.Cut(p.Label+" ", ". ")
	if _, err := strconv.ParseFloat(number, 64); err == nil && p.IsLink() {
		return strings.TrimSpace(words)
	}
	return p.Label
}

// Parts returns the parts of a body, from the top. A diagram that only the
// browser draws has none here: see [mentions].
func Parts(source string, format Format) []Part {
	var parts []Part
	for _, l := range landmarks(source, format) {
		if l.heading.Anchor != "" {
			parts = append(parts, l.heading)
		} else {
			parts = append(parts, diagramParts(l.diagram, l.first)...)
		}
	}
	describeTwins(parts)
	return numberTwins(parts)
}

// landmark is a heading, or else a diagram whose source starts at the line first.
type landmark struct {
	heading Part
	diagram string
	first   int
}

// landmarks returns a body's headings and diagrams, from the top.
func landmarks(source string, format Format) []landmark {
	switch FormatOf(source, format) {
	case Mermaid:
		return []landmark{{diagram: source, first: 1}}
	case HTML:
		return htmlLandmarks(source)
	}
	return markdownLandmarks(Source(source))
}

// describeTwins says which is meant of the nodes that share an id.
func describeTwins(parts []Part) {
	count := map[string]int{}
	for _, p := range parts {
		count[p.Anchor]++
	}
	for i, p := range parts {
		if p.Node == "" || p.IsLink() || count[p.Anchor] == 1 {
			continue
		}
		name := p.Node
		if p.Label != "" && p.Label != name {
			name += " '" + text.Clip(p.Label) + "'"
		}
		parts[i].About = fmt.Sprintf("the node %s, line %d", name, p.First)
	}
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
	return slices.ContainsFunc(landmarks(source, format), func(l landmark) bool { return l.diagram != "" && mentions(l.diagram, anchor) })
}

// mentions reports whether an anchor may name a node or an edge of a diagram. The browser
// draws kinds and repairs mistakes that the parser refuses; in those, any word may be a node.
func mentions(diagram, anchor string) bool {
	if parts := diagramParts(diagram, 1); parts != nil {
		return slices.ContainsFunc(parts, func(p Part) bool { return p.Anchor == anchor })
	}
	words := "-" + NodeAnchor(diagram) + "-"
	isWord := func(name string) bool { return name != "" && strings.Contains(words, "-"+name+"-") }
	return isWord(anchor) || mayBeEdge(anchor, isWord)
}

func markdownLandmarks(source []byte) (found []landmark) {
	lines := NewLines(source)
	for n := range descendants(Parse(source)) {
		switch n.Kind() {
		case ast.KindHeading:
			found = append(found, landmark{heading: Part{Anchor: Attribute(n, "id"), Label: label(Words(n, source)), Span: lines.Of(n)}})
		case ast.KindFencedCodeBlock:
			if code := CodeOf(n, source); code.Language == "mermaid" {
				found = append(found, landmark{diagram: code.Text, first: lines.OfCode(n).First})
			}
		}
	}
	return found
}

func htmlLandmarks(source string) (found []landmark) {
	page, err := ParseHTML(source)
	if err != nil {
		return nil
	}
	for _, n := range page.elements {
		if anchor := page.Anchor(n); anchor != "" {
			found = append(found, landmark{heading: Part{Anchor: anchor, Label: label(InnerText(n)), Span: page.Lines(n)}})
		} else if IsDiagram(n) {
			found = append(found, landmark{diagram: InnerText(n), first: page.TextLines(n).First})
		}
	}
	return found
}

func label(words string) string { return strings.Join(strings.Fields(text.OneLine(words)), " ") }
