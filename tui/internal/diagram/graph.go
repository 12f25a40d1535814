package diagram

import (
	"errors"
	"slices"
	"strings"
)

// graph is what flowcharts and state, ER and class diagrams have in common.
type graph struct {
	dir   direction
	nodes []*node
	edges []*edge
	byID  map[string]*node
}

type direction uint8

const (
	inherited direction = iota
	down
	up
	right
	left
)

func (d direction) horizontal() bool { return d == right || d == left }
func (d direction) backwards() bool  { return d == up || d == left }

type shape uint8

const (
	rectangle shape = iota
	rounded
	stadium
	diamond
	hexagon
	cylinder
	subroutine
	slanted
	banner
	note
	dot    // a start, an end or a choice: the label is one glyph
	bar    // a fork or a join
	frame  // a subgraph
	region // one of a state's concurrent parts
)

// node is a box, or a group of boxes when other nodes have it as their parent.
type node struct {
	id, label string
	shape     shape
	// sections are the compartments under the label: members, or attributes.
	sections [][]string
	// unnamed is set when the id was made up by the parser.
	unnamed bool
	badge   string
	status  Role

	parent *node
	group  bool
	dir    direction
	// inner is the content of a group that was laid out by itself.
	inner *scene
	index int
}

type stroke uint8

const (
	solid stroke = iota
	dotted
	thick
	invisible
)

type tip uint8

const (
	noTip tip = iota
	arrowTip
	circleTip
	crossTip
	triangleTip
	fullDiamondTip
	openDiamondTip
)

// end is how an edge meets a node. Its text is a cardinality.
type end struct {
	tip  tip
	text string
}

type edge struct {
	from, to   *node
	tail, head end
	label      string
	stroke     stroke
	// extra is how many ranks longer than usual the edge was asked to be.
	extra int
}

// node returns the node with that id, which it adds if there is none.
func (g *graph) node(id string) *node {
	n := g.byID[id]
	if n == nil {
		n = &node{id: id, label: visible(id)}
		g.byID[id] = n
		g.nodes = append(g.nodes, n)
	}
	return n
}

// add adds a node that the source cannot refer to.
func (g *graph) add(s shape, label string, parent *node) *node {
	n := &node{shape: s, label: label, parent: parent, unnamed: true}
	g.nodes = append(g.nodes, n)
	return n
}

// annotate adds a note, tied to a node unless that is nil.
func (g *graph) annotate(n *node, text string) {
	e := &edge{from: n, to: g.add(note, text, nil), stroke: dotted}
	if n != nil {
		g.edges = append(g.edges, e)
	}
}

func (g *graph) tooLarge() bool { return len(g.nodes) > maxNodes || len(g.edges) > maxEdges }

// finish checks the graph as a whole, and settles what later lines could still change.
func (g *graph) finish() error {
	if len(g.nodes) == 0 {
		return errEmpty
	}
	if g.tooLarge() {
		return errTooLarge
	}
	for _, e := range g.edges {
		if e.to.shape == note && e.to.unnamed {
			e.to.parent = e.from.parent
		}
	}
	for _, n := range g.nodes {
		if n.depth() > maxDepth {
			return errors.New("This diagram's groups are nested too deeply, or inside each other.")
		}
		if n.parent != nil {
			n.parent.group = true
		}
	}
	return nil
}

// depth counts the groups around n. It gives up past maxDepth, so a cycle ends it too.
func (n *node) depth() int {
	d := 0
	for p := n.parent; p != nil && d <= maxDepth; p = p.parent {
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
func (n *node) caption() string { return strings.TrimSpace(n.badge + " " + n.label) }
