package tui

import (
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// stretch is the lines of a listing that are coloured together, once they are near the screen.
type stretch struct {
	file     *listing
	lines    []diff.Line
	coloured bool
}

// stretchLength says how many lines the next stretch takes. It ends where
// a declaration seems to start, since colouring begins afresh there.
func stretchLength(lines []diff.Line) int {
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
func (s *stretch) take(rows [][]render.Row) {
	s.coloured = true
	for i := range s.lines {
		s.file.keep(&s.lines[i], rows[i])
	}
}

func (s *stretch) colour() { s.take(s.file.numbered.Coloured(s.lines)) }

func (l *listing) keep(code *diff.Line, rows []render.Row) {
	if l.drawn == nil {
		l.drawn = map[*diff.Line][]render.Row{}
	}
	l.drawn[code] = rows
}

// parts returns what stays put of a line and what may scroll sideways. Code that has no colours yet is drawn without.
func (l line) parts() (prefix, text string) {
	if l.code == nil {
		return l.prefix, l.text
	}
	file := l.stretch.file
	if file.drawn[l.code] == nil {
		file.keep(l.code, file.numbered.Plain(l.code))
	}
	if rows := file.drawn[l.code]; l.piece < len(rows) {
		return l.prefix + rows[l.piece].Gutter, rows[l.piece].Text
	}
	return l.prefix, ""
}

// uncoloured returns the stretches among some rows that have no colours yet.
func (b *block) uncoloured(from, to int) []*stretch {
	var wanted []*stretch
	for _, l := range b.lines[clamp(from, 0, len(b.lines)):clamp(to, 0, len(b.lines))] {
		if l.stretch != nil && !l.stretch.coloured && !slices.Contains(wanted, l.stretch) {
			wanted = append(wanted, l.stretch)
		}
	}
	return wanted
}

// colourAround has the code on screen coloured off the key path, and then that of the screens next to it.
func (m *model) colourAround(s *page, top, height int) {
	if m.colouring || s == nil || height <= 0 {
		return
	}
	wanted := s.uncoloured(top, top+height)
	if len(wanted) == 0 {
		wanted = s.uncoloured(top-height, top+3*height)
	}
	if len(wanted) == 0 {
		return
	}
	m.colouring = true
	m.later(func() result {
		rows := make([][][]render.Row, len(wanted))
		for i, part := range wanted {
			rows[i] = part.file.numbered.Coloured(part.lines)
		}
		return func(m *model) {
			m.colouring = false
			for i, part := range wanted {
				part.take(rows[i])
			}
		}
	})
}
