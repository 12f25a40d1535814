package tui

import (
	"cmp"
	"slices"
	"sort"

	"github.com/yourcall-mcp/yourcall/state"
)

// spot names a part of a thread in a way that outlasts the page: it is the same at any width.
type spot struct {
	line int
	kind spotKind
	old  bool
	// in is the name of a [state.Source], and path one of its files.
	in, path string
	// name tells apart the nodes and the comments of one line.
	name string
}

type spotKind uint8

const (
	onLines spotKind = iota + 1
	onNode
	// onFile is a file's title, and onEntry its row in the list of files.
	onFile
	onEntry
	onComment
)

// unit is what the cursor in the text can be on: a paragraph, an item, a row, a line, a node, a file or a comment.
type unit struct {
	spot
	lastLine int
	// oldLine is the old number of a line that is on both sides of a diff.
	oldLine int
	// anchor is set for a heading or a node that takes comments by its name.
	anchor string
	// label is set for what the outline lists.
	label string
	depth int
	// indent is how far in a comment on it is set, so that the numbers stay clear.
	indent int
	// startsHunk marks the first change of a hunk, and added every line that a diff adds.
	startsHunk, added bool
	// text is what a search looks in.
	text string
	// A unit that shares its row has cells from that column on.
	column, cells int
	file          *listing
	comment       *state.Placed
}

func (u *unit) isHeading() bool { return u.kind == onLines && u.label != "" }

// inEarlierVersion reports whether this is a line that the agent has removed since the person looked.
func (u *unit) inEarlierVersion() bool { return u.old && u.file != nil && u.file.earlier != nil }

// isUnder reports whether a comment is on some of this unit.
func (u *unit) isUnder(p *state.Placed) bool {
	switch {
	case p.Gone() || p.Pin > 0 || p.Now.In != u.in || u.inEarlierVersion():
		return false
	case p.Anchor != "":
		return p.AnchorNow == u.anchor
	case u.kind != onLines || p.Now.Path != u.path:
		return false
	case p.Now.Old && !u.old:
		return p.Now.From <= u.oldLine && u.oldLine <= p.Now.To
	}
	return p.Now.Old == u.old && p.Now.From <= u.lastLine && u.line <= p.Now.To
}

// stop is a unit, and its first and last row.
type stop struct {
	*unit
	first, last int
}

// block is rows and the stops among them, in order.
type block struct {
	lines []line
	stops []stop
	// wide is the width of the widest line that scrolls sideways.
	wide int
	// indent is that of its units.
	indent int
	// byLine has the stops of the new side and of the old, in the order of their numbers. See [block.ends].
	byLine *[2][]lineEnd
	// sharing are the units that share a row. They are listed with byLine.
	sharing []*unit
}

// lineEnd says that the lines from first to last end above that row.
type lineEnd struct{ first, last, row int }

func (b *block) ends(old bool) []lineEnd {
	if b.byLine == nil {
		b.byLine = new([2][]lineEnd)
		for _, s := range b.stops {
			switch {
			case s.kind != onLines:
			case !s.old:
				b.byLine[0] = append(b.byLine[0], lineEnd{s.line, s.lastLine, s.last + 1})
			case !s.inEarlierVersion():
				b.byLine[1] = append(b.byLine[1], lineEnd{s.line, s.lastLine, s.last + 1})
			}
			if s.kind == onNode || s.cells > 0 {
				b.sharing = append(b.sharing, s.unit)
			}
			if s.oldLine > 0 {
				b.byLine[1] = append(b.byLine[1], lineEnd{s.oldLine, s.oldLine, s.last + 1})
			}
		}
		for _, side := range b.byLine {
			slices.SortStableFunc(side, func(a, b lineEnd) int { return cmp.Compare(a.first, b.first) })
		}
	}
	if old {
		return b.byLine[1]
	}
	return b.byLine[0]
}

// rowAfter returns the row that follows a line, or else the nearest line above it, and whether it is that very line.
func (b *block) rowAfter(old bool, number int) (row int, shown bool) {
	ends := b.ends(old)
	i := sort.Search(len(ends), func(i int) bool { return ends[i].first > number })
	if i == 0 {
		return 0, false
	}
	return ends[i-1].row, number <= ends[i-1].last
}

// mark makes the rows from first on a stop.
func (b *block) mark(u *unit, first int) {
	b.stops = append(b.stops, stop{u, first, len(b.lines) - 1})
}

// copyRows adds another block's rows from one up to another, with the stops that begin there.
func (b *block) copyRows(prefix string, other *block, from, to int) {
	offset := len(b.lines) - from
	b.lines = append(b.lines, other.lines[from:to]...)
	for i := from + offset; prefix != "" && i < len(b.lines); i++ {
		b.lines[i].prefix = prefix + b.lines[i].prefix
	}
	first := sort.Search(len(other.stops), func(i int) bool { return other.stops[i].first >= from })
	for _, s := range other.stops[first:] {
		if s.first >= to && to < len(other.lines) {
			break
		}
		b.stops = append(b.stops, stop{s.unit, s.first + offset, s.last + offset})
	}
	if other.wide > 0 {
		b.wide = max(b.wide, other.wide+cellWidth(prefix))
	}
}

// takeFrom removes the rows from that one on, and returns them.
func (b *block) takeFrom(row int) *block {
	tail := new(block)
	tail.copyRows("", b, row, len(b.lines))
	tail.wide = 0
	b.lines, b.stops = b.lines[:row], b.stops[:len(b.stops)-len(tail.stops)]
	return tail
}

// find returns the index of the stop at that spot, or -1.
func (b *block) find(at spot) int {
	if at.kind == 0 {
		return -1
	}
	return slices.IndexFunc(b.stops, func(s stop) bool { return s.line == at.line && s.spot == at })
}

// nearest returns the stop that stands best for a spot which is no longer shown, or -1.
func (b *block) nearest(at spot) int {
	best, least := -1, far
	for i, s := range b.stops {
		if s.in != at.in || s.path != at.path || s.kind != onLines && s.kind != onFile {
			continue
		}
		distance := max(0, s.line-at.line, at.line-s.lastLine)
		if s.old != at.old {
			distance++
		}
		if distance < least {
			best, least = i, distance
		}
	}
	return best
}
