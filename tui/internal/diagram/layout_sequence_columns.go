package diagram

import (
	"cmp"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

// columns is where a sequence diagram's lifelines stand.
type columns struct {
	*sequence
	heads []box // each party's box, not yet placed
	x     []int
	width int
	// limit is the width that blocks may take for their titles' sake.
	limit int
	// staggered heads stand in two rows, which lets the lifelines move closer.
	staggered bool
	// wrap is the width at which texts were measured. With spill they claimed
	// no room, and may cover other lifelines.
	wrap, longest int
	spill         bool
}

// fitColumns returns the roomiest columns that fit the width.
func fitColumns(q *sequence, width int) *columns {
	tries := []struct {
		names, wrap      int
		staggered, spill bool
	}{
		{names: 28, wrap: 56}, {names: 20, wrap: 40}, {names: 16, wrap: 30}, {names: 12, wrap: 24}, {names: 10, wrap: 18},
		{names: 8, wrap: 14}, {names: 12, wrap: 14, staggered: true},
		{names: 8, wrap: 24, spill: true}, {names: 8, wrap: 24, staggered: true, spill: true},
	}
	var c *columns
	for _, try := range tries {
		c = &columns{sequence: q, staggered: try.staggered, spill: try.spill, wrap: try.wrap, longest: min(max(width-4, 12), 64)}
		for _, n := range q.parties {
			c.heads = append(c.heads, fitting{wrap: min(try.names, c.longest), longest: c.longest}.box(n))
		}
		if c.space(width); c.width <= width {
			break
		}
	}
	return c
}

// need is the least distance between two lifelines. The left edge of the
// drawing counts as lifeline -1, and the right edge as the one after the last.
type need struct{ from, to, distance int }

func (c *columns) space(width int) {
	n := len(c.parties)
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
	n := len(c.parties)
	frame := func(i int) int {
		if c.parties[i].parent != nil {
			return 2
		}
		return 0
	}
	for i, p := range c.parties {
		left, right := c.reach(i)
		needs = append(needs, need{-1, i, left + frame(i)}, need{i, n, right + frame(i)})
		for j := i + 1; j < min(n, i+4); j++ {
			next, _ := c.reach(j)
			switch {
			case p.parent != c.parties[j].parent:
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
	n, deepest := len(c.parties), 0
	for _, e := range c.events {
		margin := 2 * e.Depth
		if e.Kind == mermaid.BlockStart {
			deepest = max(deepest, margin+2)
		}
		// Whatever else happens, the longest word has to fit inside the blocks around it.
		needs = append(needs, need{-1, n, widest(wrap(e.Text, 1, c.longestAt(e))) + 2*margin + e.padding() - 1})
		if e.Kind > mermaid.NoteRight {
			continue
		}
		a, b := min(e.from.index, e.to.index), max(e.from.index, e.to.index)
		w := widest(wrap(e.Text, c.wrap, c.longestAt(e)))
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
func (e *event) padding() int {
	switch e.Kind {
	case mermaid.NoteOver, mermaid.NoteLeft, mermaid.NoteRight:
		return 4
	case mermaid.BlockStart:
		return 6
	case mermaid.BlockPart:
		return 2
	}
	return 0
}

func (c *columns) longestAt(e *event) int { return max(c.longest-4*e.Depth-2, 8) }
