package tui

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// usualContext is how many lines show around a change until the person asks for more.
const usualContext = 3

// listing is the numbered lines of one file: of a diff, of reviewed code, or at a location.
// Its rows are only counted. They are drawn when they come on screen; see [stretch].
type listing struct {
	look
	// in is empty for lines that take no comments.
	in, path string
	file     *diff.File
	numbered render.Numbered
	width    int
	// location is set if only an excerpt of the file is shown.
	location *state.Source
	// earlier is set if this is what changed since that version.
	earlier *state.Source

	// mark is the file's [state.FileMark], if it can be marked as read.
	mark      string
	generated bool
	// waits is set for a file that the first screen does not reach, and whose lines are still being read.
	waits bool
	// name and counts are its title, styled.
	name, counts string
	title        fileTitle

	// rows are laid out for the opening in laidFor. hidden counts the lines that they leave out.
	rows    *block
	laidFor opening
	hidden  int
	drawn   map[*diff.Line][]render.Row
}

// opening is how much of a file the person has opened.
type opening struct {
	// more is the context beyond the usual.
	more int
	// kept are lines that show because of a comment. None is taken back, so that nothing moves.
	kept []keptLines
	// folded, if set, is the person's own word on it.
	folded *bool
}

type keptLines struct {
	old bool
	body.Span
}

// fileID names a listing in its thread.
type fileID struct {
	in, path string
	changes  bool
}

func (l *listing) id() fileID { return fileID{l.in, l.path, l.earlier != nil} }

// lister makes listings for one width.
type lister struct {
	look
	width int
	wraps bool
}

func (s *page) lister() lister { return lister{s.look, s.width, s.wrapCode} }

func isProse(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx", ".txt", ".rst"}, strings.ToLower(path.Ext(name)))
}

// ofChange lists a file of a diff. Prose always wraps, since its lines are paragraphs.
func (m lister) ofChange(in string, f *diff.File, prose bool) *listing {
	l := &listing{look: m.look, in: in, path: f.ID(), file: f, width: m.width}
	l.numbered = render.Numbered{Theme: m.theme, Path: f.Path(), Prose: prose || isProse(f.Path())}
	if m.wraps || l.numbered.Prose {
		l.numbered.Wrap = m.width
	}
	var counts []string
	if f.Added > 0 {
		counts = append(counts, m.good(fmt.Sprint("+", f.Added)))
	}
	if f.Removed > 0 {
		counts = append(counts, m.bad(fmt.Sprint("−", f.Removed)))
	}
	if remark := f.Remark(); remark != "" {
		counts = append(counts, m.dim(clean(remark)))
	}
	l.name, l.counts = clean(f.Title()), strings.Join(counts, " ")
	return l
}

// ofCode lists a whole file, with the lines that a location names picked out.
func (m lister) ofCode(src *state.Source) *listing {
	var lines []diff.Line
	for text := range strings.Lines(src.Text) {
		text = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
		lines = append(lines, diff.Line{Kind: diff.Context, Text: text, New: len(lines) + 1})
	}
	for _, named := range src.Named {
		for n := max(1, named.First); n <= min(named.Last, len(lines)); n++ {
			lines[n-1].Sign = "┃"
		}
	}
	whole := diff.Named(src.Path, src.Path).WithHunks(func() []*diff.Hunk { return []*diff.Hunk{{Lines: lines}} })
	l := m.ofChange(src.In, whole, false)
	l.numbered.Whole = true
	if src.In == state.InLocation {
		l.location = src
	}
	return l
}

// hunks returns the runs of lines that show.
func (l *listing) hunks(o opening) []*diff.Hunk {
	if l.location != nil {
		return l.excerpt(o)
	}
	if l.numbered.Whole {
		return l.file.Hunks()
	}
	return l.file.Narrow(usualContext+o.more, func(line *diff.Line) bool {
		if l.file.Added+l.file.Removed == 0 && o.more > 0 && line.New == 1 {
			return true // A file that was only renamed has no change to show more around.
		}
		return slices.ContainsFunc(o.kept, func(k keptLines) bool {
			number := line.New
			if k.old {
				number = line.Old
			}
			return k.First <= number && number <= k.Last
		})
	})
}

func (l *listing) excerpt(o opening) []*diff.Hunk {
	var more []body.Span
	for _, k := range o.kept {
		more = append(more, k.Span)
	}
	for _, usual := range l.location.Excerpt() {
		if o.more > 0 {
			more = append(more, body.Span{First: max(1, usual.First-o.more), Last: usual.Last + o.more})
		}
	}
	all := l.file.Hunks()[0].Lines
	var hunks []*diff.Hunk
	for _, span := range l.location.Excerpt(more...) {
		hunks = append(hunks, &diff.Hunk{Lines: all[span.First-1 : min(span.Last, len(all))]})
	}
	return hunks
}

// layOut returns the rows for that opening.
func (l *listing) layOut(o opening) *block {
	if l.rows != nil && l.laidFor.more == o.more && slices.Equal(l.laidFor.kept, o.kept) {
		return l.rows
	}
	l.numbered.OldDigits, l.numbered.NewDigits = l.file.Digits()
	l.rows, l.laidFor, l.hidden = &block{indent: min(l.numbered.Indent(), l.width/4)}, o, 0
	for _, h := range l.file.Hunks() {
		l.hidden += len(h.Lines)
	}
	// Both sides have the same lines between two hunks, so the new numbers count them.
	above := 0
	for i, h := range l.hunks(o) {
		first, last := newNumbers(h.Lines)
		switch {
		case first > above+1 && (i > 0 || l.location == nil):
			l.addGap(first-above-1, h.Header)
		case first == 0 && h.Header != nil && (i > 0 || len(h.Lines) == 0 || h.Lines[0].Old != 1):
			l.rows.lines = append(l.rows.lines, line{text: l.dim(cut(clean(h.Header.Text), l.width))})
		}
		above = max(above, last)
		l.addHunk(h)
		l.hidden -= len(h.Lines)
	}
	if n := len(l.file.Hunks()); n > 0 && l.location == nil {
		if _, last := newNumbers(l.file.Hunks()[n-1].Lines); last > above {
			l.addGap(last-above, nil)
		}
	}
	return l.rows
}

// newNumbers returns the first and the last of the lines' new numbers, or zeros if they have none.
func newNumbers(lines []diff.Line) (first, last int) {
	for i := range lines {
		if first == 0 {
			first = lines[i].New
		}
		last = max(last, lines[i].New)
	}
	return first, last
}

// addGap stands for lines that are left out, and names the function that the next ones are in.
func (l *listing) addGap(lines int, header *diff.Line) {
	words := "⋯ " + text.Count(lines, "line")
	if header != nil && !l.numbered.Prose {
		_, function, _ := strings.Cut(header.Text, " @@ ")
		words = join("  ", words, clean(function))
	}
	l.rows.lines = append(l.rows.lines, line{text: l.dim(cut(words, l.width))})
}

func (l *listing) addHunk(h *diff.Hunk) {
	b, changed := l.rows, false
	units := make([]unit, len(h.Lines))
	for rest := h.Lines; len(rest) > 0; {
		part := &stretch{file: l, lines: rest[:stretchLength(rest)]}
		for i := range part.lines {
			code, first := &part.lines[i], len(b.lines)
			rows, cells := l.numbered.Measure(code)
			if cells > l.width && l.numbered.Wrap == 0 {
				b.wide = max(b.wide, cells)
			}
			for piece := range rows {
				b.lines = append(b.lines, line{stretch: part, code: code, piece: piece, slides: l.numbered.Wrap == 0})
			}
			if l.in == "" || code.Old+code.New == 0 {
				continue
			}
			u := &units[len(h.Lines)-len(rest)+i]
			*u = l.unitOf(code)
			u.startsHunk = !changed && code.Kind != diff.Context
			changed = changed || u.startsHunk
			b.mark(u, first)
		}
		rest = rest[len(part.lines):]
	}
}

func (l *listing) unitOf(code *diff.Line) unit {
	u := unit{spot: spot{kind: onLines, in: l.in, path: l.path, line: code.New}, text: code.Text, file: l, indent: l.rows.indent}
	switch {
	case code.New == 0:
		u.old, u.line = true, code.Old
	case l.earlier == nil:
		u.oldLine = code.Old
	}
	u.lastLine, u.added = u.line, code.Kind == diff.Added
	return u
}

// contains reports whether any line of the file matches.
func (l *listing) contains(matches func(string) bool) bool {
	return slices.ContainsFunc(l.file.Hunks(), func(h *diff.Hunk) bool {
		return slices.ContainsFunc(h.Lines, func(code diff.Line) bool { return code.Kind != diff.Context && matches(code.Text) })
	})
}
