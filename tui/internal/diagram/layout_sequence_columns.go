package diagram

import (
	"cmp"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

// columns is where a sequence diagram's lifelines stand.
type columns struct {
	*graph
	sequenceFitting
	heads []box // each party's box, not yet placed
	x     []int
	width int
	// limit is the width that blocks may take for their titles' sake.
	limit int
	// longest is the width past which a word is cut.
	longest int
}

// sequenceFitting is one way to try to make a sequence diagram fit.
type sequenceFitting struct {
	// names and wrap are the widths at which the parties' names and the other texts wrap.
	names, wrap int
	// whole is the width past which a word breaks at its joints, such as a slash.
	whole int
	// staggered heads stand in two rows, which lets the lifelines move closer.
	staggered bool
	// With spill the texts claim no room, and may cover other lifelines.
	spill bool
}

// sequenceFittings runs from the roomiest to the tightest.
var sequenceFittings = [...]sequenceFitting{
	{names: 28, wrap: 56, whole: 64},
	{names: 20, wrap: 40, whole: 40},
	{names: 16, wrap: 30, whole: 20},
	{names: 12, wrap: 24, whole: 16},
	{names: 10, wrap: 18, whole: 16},
	{names: 8, wrap: 14, whole: 14},
	{names: 12, wrap: 14, whole: 14, staggered: true},
	{names: 8, wrap: 24, whole: 14, spill: true},
	{names: 8, wrap: 24, whole: 14, staggered: true, spill: true},
	{names: 8, wrap: 24, whole: 8, staggered: true, spill: true},
}

// fitColumns returns the roomiest columns that fit the width.
func fitColumns(g *graph, width int) *columns {
	longest := longestWord(width)
	var tightest *columns
	for _, f := range sequenceFittings {
		tightest = newColumns(g, f, width, longest)
		if tightest.width <= width {
			return tightest
		}
	}
	// Cutting a name where it has no joint is worth it only if the diagram then fits.
	for _, longestName := range []int{24, 16, 12} {
		if c := newColumns(g, tightest.sequenceFitting, width, min(longestName, longest)); c.width <= width {
			return c
		}
	}
	return tightest
}

func newColumns(g *graph, f sequenceFitting, width, longestName int) *columns {
	c := &columns{graph: g, sequenceFitting: f, longest: longestWord(width)}
	for _, n := range g.nodes {
		head := fitting{wrap: min(f.names, longestName), whole: f.whole, longest: longestName}
		c.heads = append(c.heads, head.box(n))
	}
	c.space(width)
	return c
}

// need is the least distance between two lifelines. The left edge of the
// drawing counts as lifeline -1, and the right edge as the one after the last.
type need struct{ from, to, distance int }

func (c *columns) space(width int) {
	n := len(c.nodes)
	gaps := make([]int, n+1) // gap i lies before lifeline i
	needs := append(c.headNeeds(), c.eventNeeds()...)
	slices.SortStableFunc(needs, func(a, b need) int { return cmp.Compare(a.to-a.from, b.to-b.from) })
	for _, need := range needs {
		between := gaps[need.from+1 : need.to+1]
		widen(between, need.distance-sum(between))
	}
	// Texts that were wrapped tightly get the columns that are left over.
	if spare := width - 1 - sum(gaps); c.wrap < 30 && n > 1 {
		widen(gaps[1:n], spare)
	} else if c.wrap < 30 {
		widen(gaps, spare)
	}
	for i := range n {
		c.x = append(c.x, sum(gaps[:i+1]))
	}
	c.width = sum(gaps) + 1
	c.limit = max(c.width, width)
}

func sum(values []int) (total int) {
	for _, v := range values {
		total += v
	}
	return total
}

// widen adds extra cells to the gaps, to the narrowest first.
func widen(gaps []int, extra int) {
	for range extra {
		gaps[slices.Index(gaps, slices.Min(gaps))]++
	}
}

// reach returns how far a party's box extends to the left and the right of its lifeline.
func (c *columns) reach(i int) (left, right int) {
	return c.heads[i].size.x / 2, (c.heads[i].size.x - 1) / 2
}

func (c *columns) headNeeds() []need {
	var needs []need
	n := len(c.nodes)
	frame := func(i int) int {
		if c.nodes[i].parent != nil {
			return 2
		}
		return 0
	}
	for i, p := range c.nodes {
		left, right := c.reach(i)
		needs = append(needs, need{-1, i, left + frame(i)}, need{i, n, right + frame(i)})
		for j := i + 1; j < min(n, i+4); j++ {
			next, _ := c.reach(j)
			switch {
			case p.parent != c.nodes[j].parent:
				needs = append(needs, need{i, j, right + frame(i) + 2 + frame(j) + next})
			case c.staggered && j == i+1:
				needs = append(needs, need{i, j, max(right+2, next+2, 6)})
			default:
				needs = append(needs, need{i, j, right + 2 + next})
			}
		}
	}
	return needs
}

func (c *columns) eventNeeds() []need {
	var needs []need
	n, deepest := len(c.nodes), 0
	for _, e := range c.events {
		margin := 2 * e.Depth
		if e.Kind == mermaid.BlockStart {
			deepest = max(deepest, margin+2)
		}
		// Whatever else happens, the longest word has to fit inside the blocks around it.
		needs = append(needs, need{-1, n, widest(c.lines(e, 1)) + 2*margin + padding[e.Kind] - 1})
		if e.Kind > mermaid.NoteRight {
			continue
		}
		a, b := min(e.from.index, e.to.index), max(e.from.index, e.to.index)
		w := widest(c.lines(e, c.wrap))
		if c.spill {
			w = 0
		}
		edge := func(i int) int { // the blocks' sides lie between the outer lifelines and the edges
			if i < 0 || i == n {
				return margin - 2
			}
			return min(margin, 2)
		}
		switch {
		case e.Kind == mermaid.Message && a == b:
			needs = append(needs, need{a, a + 1, w + 5 + edge(a+1)})
		case e.Kind == mermaid.Message && e.Creates:
			left, _ := c.reach(e.to.index)
			needs = append(needs, need{a, b, max(w, 3) + 3 + left},
				need{-1, e.to.index, left + margin}, need{e.to.index, n, left + margin})
		case e.Kind == mermaid.Message:
			needs = append(needs, need{a, b, w + 3})
		case e.Kind == mermaid.NoteLeft:
			needs = append(needs, need{a - 1, a, w + 7 + edge(a-1)})
		case e.Kind == mermaid.NoteRight:
			needs = append(needs, need{a, a + 1, w + 7 + edge(a+1)})
		case a == b:
			needs = append(needs, need{a - 1, a, w/2 + 4 + edge(a-1)}, need{a, a + 1, w/2 + 4 + edge(a+1)})
		default:
			needs = append(needs, need{a, b, w - 1}, need{-1, a, margin + 2}, need{b, n, margin + 2})
		}
	}
	return append(needs, need{-1, 0, deepest}, need{n - 1, n, deepest})
}

// padding is the width that an event's outline adds to its text.
var padding = [...]int{mermaid.NoteOver: 4, mermaid.NoteLeft: 4, mermaid.NoteRight: 4, mermaid.BlockStart: 6, mermaid.BlockPart: 2, mermaid.BlockEnd: 0}

// lines wraps an event's text. No word is longer than the room inside the blocks around it.
func (c *columns) lines(e *event, width int) []string {
	return wrapAtJoints(e.Label, width, max(c.whole, c.wrap), max(c.longest-4*e.Depth-2, 8))
}
