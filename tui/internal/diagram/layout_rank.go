package diagram

import (
	"cmp"
	"errors"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

// ranking gives each node its step along the flow, and each group a first and a last step.
type ranking struct {
	system
	g           *graph
	top, bottom []int // each node's variables; they differ only for groups
	// flipped holds the edges that run against the order of the ranks.
	flipped map[*edge]bool
}

// An edge outweighs the pull of all nodes towards the first rank, which only breaks ties.
const edgeRankWeight = 2 * mermaid.MaxNodes

func rank(g *graph, f fitting) (*ranking, error) {
	reversed := backwards(f.dir)
	r := &ranking{g: g, flipped: map[*edge]bool{}}
	origin := r.variable()
	for _, n := range g.nodes {
		top := r.variable()
		bottom := top
		if n.group {
			bottom = r.variable()
			r.wish(bottom, top, 0, 2*edgeRankWeight)
		}
		r.top, r.bottom = append(r.top, top), append(r.bottom, bottom)
		r.require(origin, top, 0)
		r.wish(top, origin, 0, 1)
	}
	for i, n := range g.nodes {
		if p := n.parent; p != nil {
			r.precede(r.top[p.index], r.top[i], 0)
			r.precede(r.bottom[i], r.bottom[p.index], 0)
		}
	}
	edges, stacked := byPrecedence(g), f.stacking == stackNone
	for _, e := range edges {
		if !stacked && !e.from.group && !e.to.group {
			r.stack(edges, f)
			stacked = true
		}
		switch {
		case e.from == e.to:
		case e.from.inside(e.to) || e.to.inside(e.from):
			r.flipped[e] = e.from.inside(e.to)
		case r.orient(e, reversed) || r.orient(e, !reversed) || e.Stroke == mermaid.Invisible:
		default:
			return nil, errors.New("The links between this diagram's groups are too tangled to draw here.")
		}
	}
	r.solve()
	return r, nil
}

func (r *ranking) first(n *node) int { return r.x[r.top[n.index]] - r.x[0] }
func (r *ranking) last(n *node) int  { return r.x[r.bottom[n.index]] - r.x[0] }

// precede puts b at least gap after a, unless that would close a cycle.
func (r *ranking) precede(a, b, gap int) bool {
	if r.leadsTo(b, a, make([]bool, len(r.x))) {
		return false
	}
	r.require(a, b, gap)
	return true
}

// leadsTo reports whether a chain of rules runs from one variable to another.
func (r *ranking) leadsTo(from, to int, seen []bool) bool {
	seen[from] = true
	for i := r.latest[from]; i >= 0; i = r.arcs[i].next {
		if a := &r.arcs[i]; a.rule && !seen[a.to] && r.leadsTo(a.to, to, seen) {
			return true
		}
	}
	return from == to
}

func (r *ranking) orient(e *edge, flip bool) bool {
	a, b := r.bottom[e.from.index], r.top[e.to.index]
	if flip {
		a, b = r.bottom[e.to.index], r.top[e.from.index]
	}
	if !r.precede(a, b, 1+min(e.Extra, 3)) {
		return false
	}
	r.wish(b, a, 0, edgeRankWeight)
	r.flipped[e] = flip
	return true
}

// stack puts groups wholly after one another, the way that most edges between
// them run. That reads as tiers, and is narrower than groups side by side.
func (r *ranking) stack(edges []*edge, f fitting) {
	var pairs [][2]*node
	count := map[[2]*node]int{}
	for _, e := range edges {
		common := commonGroup(e.from, e.to)
		pair := [2]*node{e.from.under(common), e.to.under(common)}
		if count[pair]++; count[pair] == 1 && pair[0] != pair[1] {
			pairs = append(pairs, pair)
		}
	}
	for _, pair := range pairs {
		a, b := pair[0], pair[1]
		with, against := count[pair], count[[2]*node{b, a}]
		if backwards(f.dir) {
			a, b = b, a
		}
		if a.group && b.group && with >= 2*against || f.stacking == stackAll && (a.group || b.group) && with >= against {
			r.precede(r.bottom[a.index], r.top[b.index], 1)
		}
	}
}

// byPrecedence orders the edges by their claim to run with the flow. Those of
// groups come first, since they cannot always be turned round. Last come those
// that lead back, for a reader who starts at the beginning.
func byPrecedence(g *graph) []*edge {
	out := make([][]*edge, len(g.nodes))
	entered := make([]bool, len(g.nodes))
	for _, e := range g.edges {
		out[e.from.index] = append(out[e.from.index], e)
		entered[e.to.index] = entered[e.to.index] || e.from != e.to
	}
	class := map[*edge]int{}
	seen, open := make([]bool, len(g.nodes)), make([]bool, len(g.nodes))
	var visit func(n *node)
	visit = func(n *node) {
		if seen[n.index] {
			return
		}
		seen[n.index], open[n.index] = true, true
		for _, e := range out[n.index] {
			if !e.from.group && !e.to.group {
				class[e] += 2
			}
			if open[e.to.index] {
				class[e]++
			}
			visit(e.to)
		}
		open[n.index] = false
	}
	for _, n := range g.nodes {
		if !entered[n.index] && n.Shape == mermaid.Dot {
			visit(n)
		}
	}
	for _, e := range g.edges {
		visit(e.from)
	}
	return slices.SortedStableFunc(slices.Values(g.edges), func(a, b *edge) int { return cmp.Compare(class[a], class[b]) })
}

// squeeze moves nodes to later ranks until no rank needs more than room columns.
func (r *ranking) squeeze(room int, widths []int) {
	for at, tries := 0, 0; at < 4*len(r.g.nodes) && tries < len(r.g.nodes); {
		var nodes []*node
		needed, passing := -2, 0
		for i, n := range r.g.nodes {
			switch {
			case r.first(n) > at || r.last(n) < at:
			case n.group:
				needed += 4
			default:
				nodes, needed = append(nodes, n), needed+widths[i]+2
			}
		}
		for _, e := range r.g.edges {
			if min(r.last(e.from), r.last(e.to)) < at && at < max(r.first(e.from), r.first(e.to)) {
				passing += 2
			}
		}
		if len(nodes) < 2 || needed+passing <= room || passing > room*2/3 {
			at++
			continue
		}
		r.split(nodes, room-passing, widths)
		r.solve()
		tries++
	}
}

// split keeps as many of a rank's nodes as fit, and puts the others after them.
// A group moves as a whole where its edges allow it.
func (r *ranking) split(nodes []*node, room int, widths []int) {
	common := commonGroup(nodes...)
	var units []*node
	members := map[*node][]*node{}
	for _, n := range nodes {
		unit := n.under(common)
		if members[unit] == nil {
			units = append(units, unit)
		}
		members[unit] = append(members[unit], n)
	}
	// A dead end can move down without making the drawing longer, so those go first.
	leads := func(n *node) int {
		if slices.ContainsFunc(r.g.edges, func(e *edge) bool { return e.from == n || e.from.inside(n) }) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(units, func(a, b *node) int { return leads(a) - leads(b) })
	if common != nil {
		room -= 4 * (common.depth() + 1)
	}
	afterUnits, afterNodes := r.variable(), r.variable()
	for i, unit := range units {
		for _, n := range members[unit] {
			room -= widths[n.index] + 2
		}
		// Each unit that moves down leaves an edge to pass through this rank.
		if later := len(units) - 1 - i; i == 0 || later > 0 && room >= min(2*later, 16) {
			r.precede(r.bottom[unit.index], afterUnits, 0)
			for _, n := range members[unit] {
				r.precede(r.bottom[n.index], afterNodes, 0)
			}
		} else if !r.precede(afterUnits, r.top[unit.index], 1) {
			for _, n := range members[unit] {
				r.precede(afterNodes, r.top[n.index], 1)
			}
		}
	}
}
