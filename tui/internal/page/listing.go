package page

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// Listing is the numbered lines of one file: of a diff, of reviewed code, or at a location.
// Its rows are only counted. They are drawn when they come on screen; see [colourRun].
type Listing struct {
	// IsPicture is set for a diff's file that the browser draws.
	IsPicture bool
	lister
	// In is empty for lines that take no comments.
	In, Path string
	File     *diff.File
	numbered render.Numbered
	// location is set if only an excerpt of the file is shown.
	location *state.Source
	// Earlier is set if this is what changed since that version.
	Earlier *state.Source

	// Number is its place among the files of its diff, from 1.
	Number int
	// Mark is the file's [state.FileMark], if it can be marked as read.
	Mark      string
	generated bool
	// waits is set for a file that the first screen does not reach, and whose lines are still being read.
	waits bool
	// name and counts are its title, styled.
	name, Counts string
	Title        fileTitle

	// rows are laid out for the opening in laidFor. Hunks counts those among them, and Hidden the lines that they leave out.
	rows          *block
	laidFor       Opening
	Hunks, Hidden int
	drawn         map[*diff.Line][]render.Row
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
	width             int
	wraps, sideBySide bool
}

func (s *Page) lister() lister { return lister{s.Palette, s.Width, s.WrapCode, s.SideBySide} }

func isProse(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx", ".txt", ".rst"}, strings.ToLower(path.Ext(name)))
}

// ofChange lists a file of a diff. Prose always wraps, since its lines are paragraphs.
func (m lister) ofChange(in string, f *diff.File, prose bool) *Listing {
	l := &Listing{lister: m, In: in, Path: f.ID(), File: f, IsPicture: state.MayBePicture(f)}
	l.numbered = render.Numbered{Theme: m.Theme, Path: f.Path(), Prose: prose || isProse(f.Path())}
	// A file that has only one side would leave half of the room empty.
	l.numbered.Halved = m.sideBySide && f.Added+f.Removed > 0 && f.Status != diff.Created && f.Status != diff.Deleted
	if m.wraps || l.numbered.Prose {
		l.numbered.Wrap = l.room()
	}
	l.name, l.Counts = look.Clean(f.Title()), look.Join(" ", Counts(m.Palette, f.Added, f.Removed), m.Dim(look.Clean(f.Remark())))
	return l
}

// Counts says how many lines are added and how many removed.
func Counts(l look.Palette, added, removed int) string {
	var counts []string
	if added > 0 {
		counts = append(counts, l.Good("+"+strconv.Itoa(added)))
	}
	if removed > 0 {
		counts = append(counts, l.Bad("−"+strconv.Itoa(removed)))
	}
	return strings.Join(counts, " ")
}

// Change returns the file if the listing is of its changes, and else nil.
func (l *Listing) Change() *diff.File {
	if l.numbered.Whole {
		return nil
	}
	return l.File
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
	return l.File.Narrow(state.UsualContext+o.More, func(line *diff.Line) bool {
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
	l.rows = &block{indent: min(l.numbered.Indent(), l.width/4)}
	if l.numbered.Halved {
		l.rows.newSide = l.room() + between
	}
	l.laidFor = o
	l.Hunks, l.Hidden = 0, 0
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
	b, lines := l.rows, l.inRuns(h.Lines)
	starts := slices.ContainsFunc(h.Lines, func(code diff.Line) bool { return code.Kind != diff.Context })
	if starts {
		l.Hunks++
	}
	rows, units := l.rowsOf(lines), make([]Part, 0, len(lines))
	for i := range rows {
		row, first := &rows[i], len(b.Lines)
		for piece := range max(l.measure(row.old), l.measure(row.now)) {
			b.Lines = append(b.Lines, Line{code: row, piece: piece, Slides: l.numbered.Wrap == 0})
		}
		before := len(units)
		for side, code := range row.sides() {
			if l.In != "" && code.Old+code.New > 0 {
				units = append(units, l.unitOf(code, side))
				b.mark(&units[len(units)-1], first)
			}
		}
		if starts && len(units) > before && row.changes() {
			units[len(units)-1].StartsHunk = true
			starts = false
		}
	}
}

// measure returns how many rows a line takes, and notes how far it reaches sideways.
func (l *Listing) measure(code codeLine) int {
	if code.Line == nil {
		return 0
	}
	rows, cells := l.numbered.Measure(code.Line)
	if over := cells - l.room(); over > 0 && l.numbered.Wrap == 0 {
		l.rows.Wide = max(l.rows.Wide, l.width+over)
	}
	return rows
}

func (l *Listing) unitOf(code *diff.Line, side Side) Part {
	u := Part{Address: Address{Kind: OnLines, In: l.In, Path: l.Path, Line: code.New}, Text: code.Text, File: l, Side: side, Hunk: l.Hunks}
	switch {
	case code.New == 0:
		u.Old, u.Line = true, code.Old
	case l.Earlier == nil:
		u.OldLine = code.Old
	}
	u.LastLine, u.Indent = u.Line, l.rows.indentOf(u.Old)
	return u
}

// Parts returns the lines that show when the file is unfolded.
func (l *Listing) Parts(o Opening) []Stop { return l.layOut(o).Stops }
