package mermaid

import (
	"cmp"
	"slices"
	"strings"
)

// graph is a diagram that is being read. The parsers of all kinds build on it.
type graph struct {
	Diagram
	src  *source
	byID map[string]*Node
	open scopes
	// line is the number of the line that is being read.
	line int
	// reason is why that line was refused, if a parser knows more than that it matched nothing.
	reason string
}

// readLines passes every line that is not blank to read, which reports whether it understood it.
// The reason for a line that it does not is usual, unless it gave another to [graph.refuse].
func (g *graph) readLines(read func(line string) bool, usual string) error {
	for i, line := range g.src.lines {
		line = strings.TrimSpace(line)
		if line == "" || line == ";" {
			continue
		}
		g.line = i + 1
		understood := read(line)
		if g.tooLarge() {
			return ErrTooLarge
		}
		if !understood {
			return g.src.errorAt(g.line, cmp.Or(g.reason, usual))
		}
	}
	return nil
}

// refuse keeps the first reason for not understanding a statement, and returns false.
func (g *graph) refuse(reason string) bool {
	g.reason = cmp.Or(g.reason, reason)
	return false
}

// node returns the node with that id, which it adds if there is none.
func (g *graph) node(id string) *Node {
	n := g.byID[id]
	if n == nil {
		n = &Node{ID: id, Label: plain(id), Line: g.line}
		g.byID[id] = n
		g.Nodes = append(g.Nodes, n)
	}
	return n
}

// declaredHere notes that the present line defines the node, and does not only name it.
func (g *graph) declaredHere(n *Node) {
	if !n.declared {
		n.declared, n.Line = true, g.line
	}
}

// add adds a node that the source cannot refer to.
func (g *graph) add(s Shape, label string, parent *Node) *Node {
	n := &Node{Shape: s, Label: label, Line: g.line, Parent: parent, Unnamed: true}
	g.Nodes = append(g.Nodes, n)
	return n
}

// connect adds an edge that the present line states.
func (g *graph) connect(e *Edge) {
	e.Line = g.line
	g.Edges = append(g.Edges, e)
}

// annotate adds a note that is tied to a node, and returns the note.
func (g *graph) annotate(n *Node, text string) *Node {
	note := g.add(Note, text, nil)
	g.connect(&Edge{From: n, To: note, Stroke: Dotted})
	return note
}

// turn reads a direction statement, for the group or else for the whole graph.
func (g *graph) turn(statement string, group *Node) bool {
	m := turning().FindStringSubmatch(statement)
	switch {
	case m == nil:
		return false
	case group != nil:
		group.Direction = directions[strings.ToUpper(m[1])]
	default:
		g.Direction = directions[strings.ToUpper(m[1])]
	}
	return true
}

// directions has each name in capitals.
var directions = map[string]Direction{"TB": Down, "TD": Down, "V": Down, "BT": Up, "^": Up, "LR": Right, ">": Right, "RL": Left, "<": Left}

func (g *graph) tooLarge() bool {
	return len(g.Nodes) > MaxNodes || len(g.Edges) > maxEdges || len(g.Events) > maxEvents ||
		g.Sequence && len(g.Nodes) > maxParties
}

// finish checks the graph as a whole, and decides what later lines could still have changed.
func (g *graph) finish() error {
	if len(g.open) > 0 {
		return g.src.errorAt(g.open[len(g.open)-1].line, neverClosed)
	}
	if len(g.Nodes) == 0 {
		return ErrEmpty
	}
	for _, e := range g.Edges {
		if e.To.Shape == Note && e.To.Unnamed {
			e.To.Parent = e.From.Parent
		}
	}
	for _, n := range g.Nodes {
		if len(n.groups()) > MaxDepth {
			return g.src.errorAt(n.Line, "its groups are nested too deeply, or inside each other")
		}
	}
	return nil
}

// groups returns the groups around n. It gives up past MaxDepth, so a cycle ends it too.
func (n *Node) groups() []*Node {
	var groups []*Node
	for p := n.Parent; p != nil && len(groups) <= MaxDepth; p = p.Parent {
		groups = append(groups, p)
	}
	return groups
}

// inside reports whether n lies in the group, at any depth.
func (n *Node) inside(group *Node) bool { return slices.Contains(n.groups(), group) }
