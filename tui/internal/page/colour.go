package page

import (
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// colourRun is the lines of a listing that are coloured together, once they are near the screen.
type colourRun struct {
	file     *Listing
	lines    []diff.Line
	coloured bool
}

// codeLine is a line of a listing, and the run that it is coloured with.
type codeLine struct {
	*diff.Line
	run *colourRun
}

func (l *Listing) inRuns(lines []diff.Line) []codeLine {
	all := make([]codeLine, 0, len(lines))
	for len(lines) > 0 {
		run := &colourRun{file: l, lines: lines[:runLength(lines)]}
		for i := range run.lines {
			all = append(all, codeLine{&run.lines[i], run})
		}
		lines = lines[len(run.lines):]
	}
	return all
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
		s.file.keep(&s.lines[i], rows[i])
	}
}

func (s *colourRun) draw() [][]render.Row { return s.file.numbered.Coloured(s.lines) }

func (l *Listing) keep(code *diff.Line, rows []render.Row) {
	if l.drawn == nil {
		l.drawn = map[*diff.Line][]render.Row{}
	}
	l.drawn[code] = rows
}

// row returns one of the rows of a line, or an empty one if it has fewer. Code that has no colours yet is drawn without.
func (c codeLine) row(piece int) render.Row {
	if c.Line == nil {
		return render.Row{}
	}
	file := c.run.file
	if file.drawn[c.Line] == nil {
		file.keep(c.Line, file.numbered.Plain(c.Line))
	}
	if rows := file.drawn[c.Line]; piece < len(rows) {
		return rows[piece]
	}
	return render.Row{}
}

// Parts returns what stays put of a line and what may scroll sideways. Of two sides it has the new one.
func (l Line) Parts() (prefix, text string) {
	if l.code == nil {
		return l.prefix, l.text
	}
	row := l.code.now.row(l.piece)
	return l.prefix + row.Gutter, row.Text
}

// uncoloured returns the runs among some rows that have no colours yet.
func (b *block) uncoloured(from, to int) []*colourRun {
	var wanted []*colourRun
	for _, l := range b.Lines[look.Clamp(from, 0, len(b.Lines)):look.Clamp(to, 0, len(b.Lines))] {
		if l.code == nil {
			continue
		}
		for _, run := range []*colourRun{l.code.old.run, l.code.now.run} {
			if run != nil && !run.coloured && !slices.Contains(wanted, run) {
				wanted = append(wanted, run)
			}
		}
	}
	return wanted
}
