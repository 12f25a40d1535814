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
	Coloured bool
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

// take keeps the rows that [render.Numbered.Coloured] gave.
func (s *colourRun) take(rows [][]render.Row) {
	s.Coloured = true
	for i := range s.lines {
		s.file.keep(&s.lines[i], rows[i])
	}
}

func (s *colourRun) colour() { s.take(s.file.numbered.Coloured(s.lines)) }

func (l *Listing) keep(code *diff.Line, rows []render.Row) {
	if l.drawn == nil {
		l.drawn = map[*diff.Line][]render.Row{}
	}
	l.drawn[code] = rows
}

// Parts returns what stays put of a line and what may scroll sideways. Code that has no colours yet is drawn without.
func (l Line) Parts() (prefix, text string) {
	if l.code == nil {
		return l.prefix, l.text
	}
	file := l.run.file
	if file.drawn[l.code] == nil {
		file.keep(l.code, file.numbered.Plain(l.code))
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
		if l.run != nil && !l.run.Coloured && !slices.Contains(wanted, l.run) {
			wanted = append(wanted, l.run)
		}
	}
	return wanted
}
