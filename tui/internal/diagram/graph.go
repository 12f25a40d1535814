package diagram

import (
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

// graph is a parsed diagram as the layout needs it: its texts can be set in cells,
// and its nodes can be numbered and regrouped.
type graph struct {
	dir   mermaid.Direction
	nodes []*node
	// A sequence diagram has events, and its nodes are the parties. The other kinds have edges.
	edges  []*edge
	events []*event
}

// node is a box, or a group of boxes when other nodes have it as their parent.
type node struct {
	*mermaid.Node
	badge  string
	status Role

	// parent starts as the node of Parent, and is nil once that is laid out by itself.
	parent *node
	group  bool
	// inner is the content of a group that was laid out by itself.
	inner *scene
	index int
}

type edge struct {
	*mermaid.Edge
	from, to *node
}

type event struct {
	*mermaid.Event
	from, to *node
}

// newGraph takes over a diagram, whose texts it rewrites.
func newGraph(d *mermaid.Diagram) *graph {
	g := &graph{dir: d.Direction}
	nodes := nodeSet{}
	for i, parsed := range d.Nodes {
		n := nodes.of(parsed)
		n.index = i
		g.nodes = append(g.nodes, n)
	}
	for _, e := range d.Edges {
		e.Label = inCells(e.Label)
		e.Tail.Text = inCells(e.Tail.Text)
		e.Head.Text = inCells(e.Head.Text)
		g.edges = append(g.edges, &edge{e, nodes.of(e.From), nodes.of(e.To)})
	}
	for _, e := range d.Events {
		e.Label = inCells(e.Label)
		g.events = append(g.events, &event{e, nodes.of(e.From), nodes.of(e.To)})
	}
	return g
}

// nodeSet makes one node for each parsed node.
type nodeSet map[*mermaid.Node]*node

func (s nodeSet) of(parsed *mermaid.Node) *node {
	if parsed == nil || s[parsed] != nil {
		return s[parsed]
	}
	n := &node{Node: parsed, parent: s.of(parsed.Parent)}
	n.Label = inCells(n.Label)
	if n.parent != nil {
		n.parent.group = true
	}
	for i, rows := range n.Sections {
		n.Sections[i] = strings.Split(inCells(strings.Join(rows, "\n")), "\n")
	}
	if len(parsed.Attributes) > 0 {
		n.Sections = append(n.Sections, tabulate(parsed.Attributes))
	}
	s[parsed] = n
	return n
}

func horizontal(d mermaid.Direction) bool { return d == mermaid.Right || d == mermaid.Left }
func backwards(d mermaid.Direction) bool  { return d == mermaid.Up || d == mermaid.Left }

// depth counts the groups around n.
func (n *node) depth() int {
	d := 0
	for p := n.parent; p != nil; p = p.parent {
		d++
	}
	return d
}

// inside reports whether n lies in the group, at any depth. Everything lies in nil.
func (n *node) inside(group *node) bool {
	for p := n.parent; p != group; p = p.parent {
		if p == nil {
			return false
		}
	}
	return true
}

// under returns the group's own member that is n or holds it.
func (n *node) under(group *node) *node {
	for n.parent != group {
		n = n.parent
	}
	return n
}

// commonGroup returns the innermost group that holds all the nodes, or nil.
func commonGroup(nodes ...*node) *node {
	group := nodes[0].parent
	for slices.ContainsFunc(nodes, func(n *node) bool { return !n.inside(group) }) {
		group = group.parent
	}
	return group
}

// caption is the label as it is shown.
func (n *node) caption() string { return strings.TrimSpace(n.badge + " " + n.Label) }
