package body

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Piece is a part of a diagram, with the name that the browser finds it by in the picture.
type Piece struct {
	Part
	// Key is a node's or a subgraph's id. For an edge or a message it is A>B#2, the second
	// from A to B, and for a subgraph that has only a title, [ and that title without its spaces.
	Key string
}

// Pieces returns the nodes and subgraphs of a diagram, and then its edges or messages.
// Its source starts at that line of the body. Twins have one anchor here: [Parts] numbers them.
func Pieces(diagram string, first int) []Piece {
	d, err := mermaid.Parse(diagram)
	if err != nil {
		return nil
	}
	var pieces []Piece
	for _, n := range d.Nodes {
		key := n.ID
		if n.Shape == mermaid.Frame && strings.ContainsAny(n.ID, " \t") {
			key = "[" + strings.Join(strings.Fields(n.Label), "")
		}
		if anchor := NodeAnchor(n.ID); anchor != "" && !n.Unnamed {
			pieces = append(pieces, Piece{Part{Anchor: anchor, Label: label(n.Label), Node: anchor, Span: Line(first + n.Line - 1)}, key})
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
		p := Part{Anchor: from.anchor + edgeJoint + to.anchor, Label: label(e.Label), Span: Line(first + e.Line - 1)}
		if p.Label != "" {
			kind += " '" + text.Clip(p.Label) + "'"
		}
		p.Node = p.Anchor
		p.About = fmt.Sprintf("the %s from %s to %s, line %d", kind, text.Clip(from.words), text.Clip(to.words), p.First)
		pieces = append(pieces, Piece{p, fmt.Sprint(ends, "#", count[ends])})
	}
	for _, e := range d.Edges {
		link("edge", *e)
	}
	for _, e := range d.Events {
		if e.Kind == mermaid.Message {
			link("message", mermaid.Edge{From: e.From, To: e.To, Label: e.Text, Line: e.Line})
		}
	}
	return pieces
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
	var sentences []string
	check := func(diagram string, first int) {
		err := mermaid.Undrawable(diagram)
		if err == nil {
			return
		}
		place := where
		if line := new(mermaid.LineError); errors.As(err, &line) {
			line.Line += first - 1
		} else if first > 1 {
			place = fmt.Sprintf("line %d of %s", first, where)
		}
		sentences = append(sentences, fmt.Sprintf("A diagram in %s cannot be drawn, so the user sees its source. %v Correct it.", place, err))
	}
	switch format = FormatOf(source, format); {
	case format == Mermaid && strings.TrimSpace(source) != "":
		check(source, 1)
	case format == Markdown && strings.Contains(strings.ToLower(source), "mermaid"):
		for diagram, first := range fencedDiagrams(Source(source)) {
			check(diagram, first)
		}
	}
	return sentences
}
