package page

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// UsualContext is how many lines show around a change until the person asks for more.
const UsualContext = 3

// Listing is the numbered lines of one file: of a diff, of reviewed code, or at a location.
// Its rows are only counted. They are drawn when they come on screen; see [colourRun].
type Listing struct {
	lister
	// In is empty for lines that take no comments.
	In, Path string
	File     *diff.File
	numbered render.Numbered
	// location is set if only an excerpt of the file is shown.
	location *state.Source
	// Earlier is set if this is what changed since that version.
	Earlier *state.Source

	// Mark is the file's [state.FileMark], if it can be marked as read.
	Mark      string
	generated bool
	// waits is set for a file that the first screen does not reach, and whose lines are still being read.
	waits bool
	// name and counts are its title, styled.
	name, Counts string
	Title        fileTitle

	// rows are laid out for the opening in laidFor. hidden counts the lines that they leave out.
	rows    *block
	laidFor Opening
	Hidden  int
	drawn   map[*diff.Line][]render.Row
}

// Opening is how much of a file the person has opened.
type Opening struct {
	// More is the context beyond the usual.
	More int
	// kept are lines that show because of a comment. None is taken back, so that nothing moves.
	kept []keptLines
	// Folded, if set, is the person's own word on it.
	Folded *bool
}

type keptLines struct {
	old bool
	body.Span
}

// FileID names a listing in its thread.
type FileID struct {
	in, path string
	changes  bool
}

func (l *Listing) ID() FileID { return FileID{l.In, l.Path, l.Earlier != nil} }

// lister makes listings for one width.
type lister struct {
	look.Palette
	width int
	wraps bool
}

func (s *Page) lister() lister { return lister{s.Palette, s.Width, s.WrapCode} }

func isProse(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx", ".txt", ".rst"}, strings.ToLower(path.Ext(name)))
}

// ofChange lists a file of a diff. Prose always wraps, since its lines are paragraphs.
func (m lister) ofChange(in string, f *diff.File, prose bool) *Listing {
	l := &Listing{lister: m, In: in, Path: f.ID(), File: f, drawn: map[*diff.Line][]render.Row{}}
	l.numbered = render.Numbered{Theme: m.Theme, Path: f.Path(), Prose: prose || isProse(f.Path())}
	if m.wraps || l.numbered.Prose {
		l.numbered.Wrap = m.width
	}
	var counts []string
	if f.Added > 0 {
		counts = append(counts, m.Good(fmt.Sprint("+", f.Added)))
	}
	if f.Removed > 0 {
		counts = append(counts, m.Bad(fmt.Sprint("−", f.Removed)))
	}
	l.name, l.Counts = look.Clean(f.Title()), look.Join(" ", append(counts, m.Dim(look.Clean(f.Remark())))...)
	return l
}

// ofCode lists a whole file, with the lines that a location names picked out.
func (m lister) ofCode(src *state.Source) *Listing {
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
func (l *Listing) hunks(o Opening) []*diff.Hunk {
	if l.location != nil {
		return l.excerpt(o)
	}
	if l.numbered.Whole {
		return l.File.Hunks()
	}
	return l.File.Narrow(UsualContext+o.More, func(line *diff.Line) bool {
		if l.File.Added+l.File.Removed == 0 && o.More > 0 && line.New == 1 {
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

func (l *Listing) excerpt(o Opening) []*diff.Hunk {
	more := lists.Map(o.kept, func(k keptLines) body.Span { return k.Span })
	for _, usual := range l.location.Excerpt() {
		if o.More > 0 {
			more = append(more, body.Span{First: max(1, usual.First-o.More), Last: usual.Last + o.More})
		}
	}
	all := l.File.Hunks()[0].Lines
	return lists.Map(l.location.Excerpt(more...), func(span body.Span) *diff.Hunk {
		return &diff.Hunk{Lines: all[span.First-1 : min(span.Last, len(all))]}
	})
}

// layOut returns the rows for that opening.
func (l *Listing) layOut(o Opening) *block {
	if l.rows != nil && l.laidFor.More == o.More && slices.Equal(l.laidFor.kept, o.kept) {
		return l.rows
	}
	l.numbered.OldDigits, l.numbered.NewDigits = l.File.Digits()
	l.rows, l.laidFor, l.Hidden = &block{indent: min(l.numbered.Indent(), l.width/4)}, o, 0
	for _, h := range l.File.Hunks() {
		l.Hidden += len(h.Lines)
	}
	// Both sides have the same lines between two hunks, so the new numbers count them.
	above := 0
	for i, h := range l.hunks(o) {
		first, last := newNumbers(h.Lines)
		switch {
		case first > above+1 && (i > 0 || l.location == nil):
			l.addGap(first-above-1, h.Header)
		case first == 0 && h.Header != nil && (i > 0 || len(h.Lines) == 0 || h.Lines[0].Old != 1):
			l.rows.Lines = append(l.rows.Lines, Line{text: l.Dim(look.Cut(look.Clean(h.Header.Text), l.width))})
		}
		above = max(above, last)
		l.addHunk(h)
		l.Hidden -= len(h.Lines)
	}
	if n := len(l.File.Hunks()); n > 0 && l.location == nil {
		if _, last := newNumbers(l.File.Hunks()[n-1].Lines); last > above {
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
func (l *Listing) addGap(lines int, header *diff.Line) {
	words := "⋯ " + text.Count(lines, "line")
	if header != nil && !l.numbered.Prose {
		_, function, _ := strings.Cut(header.Text, " @@ ")
		words = look.Join("  ", words, look.Clean(function))
	}
	l.rows.Lines = append(l.rows.Lines, Line{text: l.Dim(look.Cut(words, l.width))})
}

func (l *Listing) addHunk(h *diff.Hunk) {
	b, changed := l.rows, false
	units := make([]Part, len(h.Lines))
	for rest := h.Lines; len(rest) > 0; {
		part := &colourRun{file: l, lines: rest[:runLength(rest)]}
		for i := range part.lines {
			code, first := &part.lines[i], len(b.Lines)
			rows, cells := l.numbered.Measure(code)
			if cells > l.width && l.numbered.Wrap == 0 {
				b.Wide = max(b.Wide, cells)
			}
			for piece := range rows {
				b.Lines = append(b.Lines, Line{run: part, code: code, piece: piece, Slides: l.numbered.Wrap == 0})
			}
			if l.In == "" || code.Old+code.New == 0 {
				continue
			}
			u := &units[len(h.Lines)-len(rest)+i]
			*u = l.unitOf(code)
			u.StartsHunk = !changed && code.Kind != diff.Context
			changed = changed || u.StartsHunk
			b.mark(u, first)
		}
		rest = rest[len(part.lines):]
	}
}

func (l *Listing) unitOf(code *diff.Line) Part {
	u := Part{Address: Address{Kind: OnLines, In: l.In, Path: l.Path, Line: code.New}, Text: code.Text, File: l, Indent: l.rows.indent}
	switch {
	case code.New == 0:
		u.Old, u.Line = true, code.Old
	case l.Earlier == nil:
		u.OldLine = code.Old
	}
	u.LastLine, u.Added = u.Line, code.Kind == diff.Added
	return u
}

// Contains reports whether any line of the file matches.
func (l *Listing) Contains(matches func(string) bool) bool {
	return slices.ContainsFunc(l.File.Hunks(), func(h *diff.Hunk) bool {
		return slices.ContainsFunc(h.Lines, func(code diff.Line) bool { return code.Kind != diff.Context && matches(code.Text) })
	})
}

// colourRun is the lines of a listing that are coloured together, once they are near the screen.
type colourRun struct {
	file     *Listing
	lines    []diff.Line
	coloured bool
}

// runLength says how many lines the next run takes. It ends where
// a declaration seems to start, since colouring begins afresh there.
func runLength(lines []diff.Line) int {
	const least, most = 150, 500
	for i := least; i < min(len(lines), most); i++ {
		text := lines[i].Text
		if lines[i-1].Text == "" && text != "" && !strings.ContainsAny(text[:1], " \t") && lines[i].Kind == lines[i-1].Kind {
			return i
		}
	}
	return min(len(lines), most)
}

// take keeps the rows that [colourRun.draw] gave.
func (s *colourRun) take(rows [][]render.Row) {
	s.coloured = true
	for i := range s.lines {
		s.file.drawn[&s.lines[i]] = rows[i]
	}
}

func (s *colourRun) draw() [][]render.Row { return s.file.numbered.Coloured(s.lines) }

// Parts returns what stays put of a line and what may scroll sideways. Code that has no colours yet is drawn without.
func (l Line) Parts() (prefix, text string) {
	if l.code == nil {
		return l.prefix, l.text
	}
	file := l.run.file
	if file.drawn[l.code] == nil {
		file.drawn[l.code] = file.numbered.Plain(l.code)
	}
	if rows := file.drawn[l.code]; l.piece < len(rows) {
		return l.prefix + rows[l.piece].Gutter, rows[l.piece].Text
	}
	return l.prefix, ""
}

// uncoloured returns the runs among some rows that have no colours yet.
func (b *block) uncoloured(from, to int) []*colourRun {
	var wanted []*colourRun
	for _, l := range b.Lines[look.Clamp(from, 0, len(b.Lines)):look.Clamp(to, 0, len(b.Lines))] {
		if l.run != nil && !l.run.coloured && !slices.Contains(wanted, l.run) {
			wanted = append(wanted, l.run)
		}
	}
	return wanted
}
