package state

import (
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
)

// side is a text as rows, counted from 1. For a diff it is all the files of its old or
// its new side, one after another, so that lines can be followed from one file into another.
type side struct {
	rows []string
	// files and lines are a diff's. A row between two files has no line.
	files []sideFile
	lines []*diff.Line
	old   bool
}

type sideFile struct {
	path string
	rows body.Span
}

func splitLines(content string) []string {
	if content == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(content, "\r\n", "\n"), "\n"), "\n")
}

// sidesOf returns a text's new side and its old one, which only a diff has.
func sidesOf(content string, d *diff.Diff) [2]*side {
	if d == nil {
		whole := &side{rows: splitLines(content)}
		return [2]*side{whole, whole}
	}
	sides := [2]*side{{}, {old: true}}
	for _, s := range sides {
		for _, f := range d.Files {
			path := strings.ToValidUTF8(f.Path(), "\uFFFD")
			s.rows, s.lines = append(s.rows, "\x00"+path), append(s.lines, nil)
			first := len(s.rows) + 1
			for _, line := range f.Side(s.old) {
				s.rows, s.lines = append(s.rows, line.Text), append(s.lines, line)
			}
			s.files = append(s.files, sideFile{path, body.Span{First: first, Last: len(s.rows)}})
		}
	}
	return sides
}

func (s *side) number(line *diff.Line) int {
	if s.old {
		return line.Old
	}
	return line.New
}

// rowsOf returns the rows that a place names, and whether its first and last line are there.
func (s *side) rowsOf(p Place) (body.Span, bool) {
	if s.files == nil {
		if p.From < 1 || p.To > len(s.rows) {
			return body.Span{}, false
		}
		return body.Span{First: p.From, Last: p.To}, true
	}
	for _, f := range s.files {
		if f.path != p.Path {
			continue
		}
		lines := s.lines[f.rows.First-1 : f.rows.Last]
		first := slices.IndexFunc(lines, func(l *diff.Line) bool { return s.number(l) == p.From })
		last := slices.IndexFunc(lines, func(l *diff.Line) bool { return s.number(l) == p.To })
		if first >= 0 && last >= first {
			return body.Span{First: f.rows.First + first, Last: f.rows.First + last}, true
		}
	}
	return body.Span{}, false
}

// linesOf returns the file that rows start in, and their numbers there. It is the zero span between files.
func (s *side) linesOf(rows body.Span) (path string, lines body.Span) {
	if s.files == nil || rows.First == 0 {
		return "", rows
	}
	for _, f := range s.files {
		if first, last := max(rows.First, f.rows.First), min(rows.Last, f.rows.Last); first <= last {
			return f.path, body.Span{First: s.number(s.lines[first-1]), Last: s.number(s.lines[last-1])}
		}
	}
	return "", body.Span{}
}

func (s *side) text(rows body.Span) string {
	if rows.First == 0 {
		return ""
	}
	return strings.Join(s.rows[rows.First-1:rows.Last], "\n")
}

// removes reports whether a diff takes any of the rows away.
func (s *side) removes(rows body.Span) bool {
	return s.lines != nil && slices.ContainsFunc(s.lines[rows.First-1:rows.Last], func(l *diff.Line) bool {
		return l != nil && l.Kind == diff.Removed
	})
}
