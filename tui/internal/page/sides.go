package page

import (
	"cmp"
	"iter"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

const (
	// roomForSides is the width from which a diff stands side by side unasked, and leastForSides that from which it can.
	roomForSides, leastForSides = 140, 60
	// between is the cells between the sides: a rule, and the new side's margin.
	between = 2
)

// Side is the half of its row that a changed line has, in a diff that stands side by side.
type Side uint8

const (
	WholeRow Side = iota
	OldSide
	NewSide
)

// FitsSides reports whether the page is wide enough for a diff side by side.
func (s *Page) FitsSides() bool { return s.Width >= leastForSides }

func (s *Page) wantsSides() bool {
	if s.Sides != nil {
		return *s.Sides && s.FitsSides()
	}
	return s.cache != nil && s.Width >= roomForSides
}

// room is the width that one of the listing's lines has, with its gutter.
func (l *Listing) room() int {
	if l.numbered.Halved {
		return (l.width - between) / 2
	}
	return l.width
}

// codeRow is the lines that share a row. Only in a listing that is halved does it have an old one, and there either may be missing.
type codeRow struct {
	old, now codeLine
	halved   bool
}

func (r *codeRow) changes() bool { return cmp.Or(r.now.Line, r.old.Line).Kind != diff.Context }

// sides yields each of the row's lines once, from the left.
func (r *codeRow) sides() iter.Seq2[Side, *diff.Line] {
	return func(yield func(Side, *diff.Line) bool) {
		if !r.halved || r.old.Line == r.now.Line {
			yield(WholeRow, r.now.Line)
			return
		}
		if r.old.Line != nil && !yield(OldSide, r.old.Line) {
			return
		}
		if r.now.Line != nil {
			yield(NewSide, r.now.Line)
		}
	}
}

// rowsOf gives each line a row or, side by side, sets the lines that a change adds beside those that it removes.
func (l *Listing) rowsOf(lines []codeLine) []codeRow {
	rows := make([]codeRow, 0, len(lines))
	// nextOld and nextNew are the first rows that are free on each side.
	nextOld, nextNew, kind := 0, 0, diff.Context
	free := func(next *int) *codeRow {
		if *next == len(rows) {
			rows = append(rows, codeRow{halved: true})
		}
		*next++
		return &rows[*next-1]
	}
	for _, code := range lines {
		if code.Kind != diff.NoNewline { // That mark stays on the side of the line before it.
			kind = code.Kind
		}
		switch {
		case !l.numbered.Halved:
			rows = append(rows, codeRow{now: code})
		case kind == diff.Removed:
			free(&nextOld).old = code
		case kind == diff.Added:
			free(&nextNew).now = code
		default:
			rows = append(rows, codeRow{code, code, true})
			nextOld, nextNew = len(rows), len(rows)
		}
	}
	return rows
}

// bothSides draws a row that is halved. Each side scrolls sideways under its own numbers.
func (s *Page) bothSides(l Line, left int) string {
	old, now, room := l.code.old.row(l.piece), l.code.now.row(l.piece), (s.Width-between)/2
	before := old.OldGutter + s.Window(old.Text, left, room-look.Width(old.OldGutter))
	after := now.Gutter + s.Window(now.Text, left, room-look.Width(now.Gutter))
	return before + look.Spaces(room-look.Width(before)) + s.Faint("│") + " " + after
}

// Cells returns the columns of the screen that a part has of one of its rows: its margin, where its text begins, and where it ends.
func (s *Page) Cells(u *Part, l Line) (margin, text, end int) {
	room := (s.Width - between) / 2
	if l.code == nil || !l.code.halved {
		if u.Kind == OnComment && u.Indent >= room+between {
			margin = room + between
		}
		prefix, _ := l.Parts()
		return margin, 1 + look.Width(prefix), s.Width + 2
	}
	gutter := u.File.numbered.Indent() + 1
	switch u.Side {
	case OldSide:
		return 0, 1 + gutter, 1 + room
	case NewSide:
		margin = room + between
	}
	return margin, 1 + room + between + gutter, s.Width + 2
}
