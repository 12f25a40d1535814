package state

import (
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// side is a text, or the old or the new version of one file of a diff, as rows, which are counted from 1.
type side struct {
	// rows of a diff keep the CR of their ending.
	rows []string
	// lines has the line of each row, if they are a diff's. A patch may have only some of a file's.
	lines []*diff.Line
	old   bool
	// open is set if the last row of a file has no line ending.
	open bool
}

func splitLines(content string) []string {
	if content == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(content, "\r\n", "\n"), "\n"), "\n")
}

// fileSide has no rows for a nil file.
func fileSide(f *diff.File, old bool) *side {
	s := &side{old: old}
	if f != nil {
		s.lines, s.open = f.Side(old), f.EndsOpen(old)
	}
	s.rows = make([]string, len(s.lines))
	for i, line := range s.lines {
		s.rows[i] = line.Exact()
	}
	return s
}

// contentSide has the rows that a diff's side would have for that content.
func contentSide(content string) *side {
	return &side{rows: strings.Split(strings.TrimSuffix(text.Escape(content), "\n"), "\n"), open: !strings.HasSuffix(content, "\n")}
}

func (s *side) endsOpen(rows body.Span) bool { return s.open && rows.Last == len(s.rows) }

func (s *side) number(line *diff.Line) int {
	if s.old {
		return line.Old
	}
	return line.New
}

// rowsOf returns the rows that a place names, and whether its first and last line are there.
func (s *side) rowsOf(p Place) (body.Span, bool) {
	first, last := p.From, p.To
	if s.lines != nil {
		first = 1 + slices.IndexFunc(s.lines, func(l *diff.Line) bool { return s.number(l) == p.From })
		last = 1 + slices.IndexFunc(s.lines, func(l *diff.Line) bool { return s.number(l) == p.To })
	}
	if p.From < 1 || first < 1 || last < first || last > len(s.rows) {
		return body.Span{}, false
	}
	return body.Span{First: first, Last: last}, true
}

// linesOf returns the numbers that rows have in their file.
func (s *side) linesOf(rows body.Span) body.Span {
	if s.lines == nil || rows.First == 0 {
		return rows
	}
	return body.Span{First: s.number(s.lines[rows.First-1]), Last: s.number(s.lines[rows.Last-1])}
}

func (s *side) text(rows body.Span) string {
	if rows.First == 0 {
		return ""
	}
	return strings.Join(splitLines(strings.Join(s.rows[rows.First-1:rows.Last], "\n")+"\n"), "\n")
}

// removed counts those of the rows that a diff takes away. Beside others, blank ones do not count, since a place is followed without those at its ends.
func (s *side) removed(rows body.Span) int {
	if s.lines == nil {
		return 0
	}
	removed := lists.Where(s.lines[rows.First-1:rows.Last], func(l *diff.Line) bool { return l.Kind == diff.Removed })
	if blank(s.text(rows)) {
		return len(removed)
	}
	return len(lists.Where(removed, func(l *diff.Line) bool { return !blank(l.Text) }))
}
