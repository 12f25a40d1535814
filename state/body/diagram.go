package body

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// diagramParts returns the nodes and subgraphs of a diagram, and then its edges or messages.
// Its source starts at that line of the body. Twins have one anchor here: [Parts] numbers them.
func diagramParts(diagram string, first int) []Part {
	d, err := mermaid.Parse(diagram)
	if err != nil {
		return nil
	}
	var parts []Part
	for _, n := range d.Nodes {
		key := n.ID
		if n.Shape == mermaid.Frame && strings.ContainsAny(n.ID, " \t") {
			key = "[" + strings.Join(strings.Fields(n.Label), "")
		}
		if anchor := NodeAnchor(n.ID); anchor != "" && !n.Unnamed {
			parts = append(parts, Part{Anchor: anchor, Label: label(n.Label), Node: anchor, Key: key, Span: Line(first + n.Line - 1)})
		}
	}
	count := map[string]int{}
	link := func(kind string, e mermaid.Edge) {
		from, to := endOf(e.From, "start"), endOf(e.To, "end")
		ends := from.key + ">" + to.key
		count[ends]++
		if e.Stroke == mermaid.Invisible || from.anchor == "" || to.anchor == "" {
			return
		}
		p := Part{Anchor: from.anchor + edgeJoint + to.anchor, Label: label(e.Label), Key: fmt.Sprint(ends, "#", count[ends]), Span: Line(first + e.Line - 1)}
		if p.Label != "" {
			kind += " '" + text.Clip(p.Label) + "'"
		}
		p.Node = p.Anchor
		p.About = fmt.Sprintf("the %s from %s to %s, line %d", kind, text.Clip(from.words), text.Clip(to.words), p.First)
		parts = append(parts, p)
	}
	for _, e := range d.Edges {
		link("edge", *e)
	}
	for _, e := range d.Events {
		if e.Kind == mermaid.Message {
			link("message", e.Edge)
		}
	}
	return parts
}

// edgeJoint stands between the ends in an edge's anchor: CART-to-PAY.
const edgeJoint = "-to-"

// edgeEnd is a node as a key, an anchor and a sentence name it. A note has no anchor.
type edgeEnd struct{ key, anchor, words string }

// endOf names one end of an edge. A state diagram's [*] is called terminal.
func endOf(n *mermaid.Node, terminal string) edgeEnd {
	switch {
	case n.Unnamed && n.Shape == mermaid.Dot:
		return edgeEnd{"[*]", terminal, "the " + terminal}
	case n.Shape == mermaid.Dot: // A choice, whose label is a glyph.
		return edgeEnd{n.ID, NodeAnchor(n.ID), label(n.ID)}
	}
	return edgeEnd{n.ID, NodeAnchor(n.ID), label(cmp.Or(n.Label, n.ID))}
}

// mayBeEdge reports whether an anchor is spelled as an edge's, between ends that pass a test.
func mayBeEdge(anchor string, isNode func(string) bool) bool {
	from, to, ok := strings.Cut(anchor, edgeJoint)
	isEnd := func(name string) bool { return name == "end" || isNode(name) }
	unnumbered, isTwin := strings.CutSuffix(strings.TrimRight(to, "0123456789"), "-")
	return ok && (from == "start" || isNode(from)) && (isEnd(to) || isTwin && isEnd(unnumbered))
}

// Undrawable returns a sentence for each diagram of a body that the browser is sure to refuse.
// Where names the body in them, as in "option 2". Lines count from the top of the body.
func Undrawable(source string, format Format, where string) []string {
	format = FormatOf(source, format)
	if format == HTML || strings.TrimSpace(source) == "" || format == Markdown && !strings.Contains(strings.ToLower(source), "mermaid") {
		return nil
	}
	var sentences []string
	for _, l := range landmarks(source, format) {
		err := mermaid.Undrawable(l.diagram)
		if err == nil || l.heading.Anchor != "" {
			continue
		}
		place := where
		if line, ok := errors.AsType[*mermaid.LineError](err); ok {
			line.Line += l.first - 1
		} else if l.first > 1 {
			place = fmt.Sprintf("line %d of %s", l.first, where)
		}
		sentences = append(sentences, fmt.Sprintf("A diagram in %s cannot be drawn, so the user sees its source. %v Correct it.", place, err))
	}
	return sentences
}
