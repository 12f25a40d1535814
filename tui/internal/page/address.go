package page

import (
	"cmp"
	"slices"
	"sort"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// Address names a part of a thread in a way that outlasts the page: it is the same at any width.
type Address struct {
	Line int
	Kind Kind
	Old  bool
	// In is the name of a [state.Source], and Path one of its files.
	In, Path string
	// name tells apart the nodes and the comments of one line.
	name string
}

type Kind uint8

const (
	OnLines Kind = iota + 1
	OnNode
	// OnFile is a file's title, and onEntry its row in the list of files.
	OnFile
	OnEntry
	OnComment
	// OnCommit is one of a review's commits, and OnCommits their heading.
	OnCommit
	OnCommits
)

// Part is what the cursor in the text can be on: a paragraph, an item, a row, a line, a node, a file, a commit or a comment.
type Part struct {
	Address
	LastLine int
	// OldLine is the old number of a line that is on both sides of a diff.
	OldLine int
	// Anchor is set for a heading or a node that takes comments by its name.
	Anchor string
	// Label is set for what the outline lists.
	Label string
	Depth int
	// Indent is how far in a comment on it is set, so that the numbers stay clear.
	Indent int
	// Hunk is the number of a line's hunk in its file, and StartsHunk marks the first change of one.
	Hunk       int
	StartsHunk bool
	Side       Side
	// ShowsPicture is set if it stands for one, which only the browser draws.
	ShowsPicture bool
	// Text is what a search looks in.
	Text string
	// A part that shares its row has cells from that column on.
	Column, Cells int
	File          *Listing
	Comment       *state.Placed
	// Commit is a commit's hash.
	Commit string
	// drawnOn is the page that last drew the comment.
	drawnOn *Page
}

func (u *Part) IsHeading() bool { return u.Kind == OnLines && u.Label != "" }

// inEarlierVersion reports whether this is a line that the agent has removed since the person looked.
func (u *Part) inEarlierVersion() bool { return u.Old && u.File != nil && u.File.Earlier != nil }

// oldVersion names the version that a removed line is of, as [state.Place.Against] does.
func (u *Part) oldVersion() string {
	if !u.inEarlierVersion() {
		return ""
	}
	return u.File.Earlier.Snapshot
}

// IsUnder reports whether a comment is on some of this part.
func (u *Part) IsUnder(p *state.Placed) bool {
	switch {
	case p.Gone() || p.Pin > 0 || p.Now.In != u.In:
		return false
	case p.Anchor != "":
		return p.AnchorNow == u.Anchor
	case p.Now.Path != u.Path:
		return false
	case p.Now.Whole || u.Kind != OnLines:
		return p.Now.Whole && u.Kind == OnFile
	case u.Old && p.Now.OldFrom > 0:
		return p.Now.Against == u.oldVersion() && p.Now.OldFrom <= u.Line && u.Line <= p.Now.OldTo
	case u.inEarlierVersion():
		return false
	case p.Now.Old && !u.Old:
		return p.Now.From <= u.OldLine && u.OldLine <= p.Now.To
	}
	return p.Now.Old == u.Old && p.Now.From <= u.LastLine && u.Line <= p.Now.To
}

// Stop is a part, and its first and last row.
type Stop struct {
	*Part
	First, Last int
}

// block is rows and the stops among them, in order.
type block struct {
	Lines []Line
	Stops []Stop
	// Wide is the width of the widest line that scrolls sideways.
	Wide int
	// indent is that of its parts, and newSide the column at which the new side begins, if that stands beside the old.
	indent, newSide int
	// byLine has the stops of the old side, under true, and of the new, in the order of their numbers. See [block.ends].
	byLine map[bool][]lineEnd
	// sharing are the parts that share a row. They are listed with byLine.
	sharing []*Part
}

// indentOf returns how far in a comment on one side is set.
func (b *block) indentOf(old bool) int {
	if old {
		return b.indent
	}
	return b.newSide + b.indent
}

// lineEnd says that the lines from first to last end above that row.
type lineEnd struct{ first, last, row int }

func (b *block) ends(old bool) []lineEnd {
	if b.byLine != nil {
		return b.byLine[old]
	}
	var olds, news []lineEnd
	for _, s := range b.Stops {
		if s.Kind == OnLines && !s.Old {
			news = append(news, lineEnd{s.Line, s.LastLine, s.Last + 1})
		} else if s.Kind == OnLines && !s.inEarlierVersion() {
			olds = append(olds, lineEnd{s.Line, s.LastLine, s.Last + 1})
		}
		if s.Kind == OnNode || s.Cells > 0 {
			b.sharing = append(b.sharing, s.Part)
		}
		if s.OldLine > 0 {
			olds = append(olds, lineEnd{s.OldLine, s.OldLine, s.Last + 1})
		}
	}
	b.byLine = map[bool][]lineEnd{true: olds, false: news}
	for _, side := range b.byLine {
		slices.SortStableFunc(side, func(a, b lineEnd) int { return cmp.Compare(a.first, b.first) })
	}
	return b.byLine[old]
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
func (b *block) mark(u *Part, first int) {
	b.Stops = append(b.Stops, Stop{u, first, len(b.Lines) - 1})
}

// copyRows adds another block's rows from one up to another, with the stops that begin there.
func (b *block) copyRows(prefix string, other *block, from, to int) {
	offset := len(b.Lines) - from
	b.Lines = append(b.Lines, other.Lines[from:to]...)
	for i := from + offset; prefix != "" && i < len(b.Lines); i++ {
		b.Lines[i].prefix = prefix + b.Lines[i].prefix
	}
	first := sort.Search(len(other.Stops), func(i int) bool { return other.Stops[i].First >= from })
	for _, s := range other.Stops[first:] {
		if s.First >= to && to < len(other.Lines) {
			break
		}
		b.Stops = append(b.Stops, Stop{s.Part, s.First + offset, s.Last + offset})
	}
	if other.Wide > 0 {
		b.Wide = max(b.Wide, other.Wide+look.Width(prefix))
	}
}

// takeFrom removes the rows from that one on, and returns them.
func (b *block) takeFrom(row int) *block {
	tail := new(block)
	tail.copyRows("", b, row, len(b.Lines))
	tail.Wide = 0
	b.Lines, b.Stops = b.Lines[:row], b.Stops[:len(b.Stops)-len(tail.Stops)]
	return tail
}

// Find returns the index of the stop at that address, or -1.
func (b *block) Find(at Address) int {
	if at.Kind == 0 {
		return -1
	}
	return slices.IndexFunc(b.Stops, func(s Stop) bool { return s.Line == at.Line && s.Address == at })
}

// FindAgain is [block.Find] for an address that an earlier page had at that index, where it most likely still is.
func (b *block) FindAgain(at Address, index int) int {
	if 0 <= index && index < len(b.Stops) && b.Stops[index].Address == at {
		return index
	}
	return b.Find(at)
}

// Within returns the indexes of the stops that may show in some rows, from the first up to the last.
func (b *block) Within(top, height int) (from, to int) {
	at := func(row int) int {
		return sort.Search(len(b.Stops), func(i int) bool { return b.Stops[i].First >= row })
	}
	from = at(top)
	// A diagram comes before its nodes, and may reach further down than they do.
	for from > 0 && (b.Stops[from-1].Last >= top || b.Stops[from-1].Kind == OnNode) {
		from--
	}
	return from, max(from, at(top+height))
}

// Nearest returns the stop that stands best for an address which is no longer shown, or -1.
func (b *block) Nearest(at Address) int {
	best, least := -1, look.Far
	for i, s := range b.Stops {
		if s.In != at.In || s.Path != at.Path || s.Kind != OnLines && s.Kind != OnFile {
			continue
		}
		distance := max(0, s.Line-at.Line, at.Line-s.LastLine)
		if s.Old != at.Old {
			distance++
		}
		if distance < least {
			best, least = i, distance
		}
	}
	return best
}
