package render

import (
	"strings"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// Numbered draws the lines of one file beside their numbers, a few at a time. It can say
// how many rows a line takes without drawing it, so a view need only colour what is on screen.
type Numbered struct {
	Theme Theme
	// Path decides the syntax colours.
	Path                 string
	OldDigits, NewDigits int
	// Whole is set for a file that is shown for itself and not as a change. Its lines
	// are context with new numbers, and those that have a Sign are picked out.
	Whole bool
	// Prose is set if a line that runs on is not to be set further in, as code is.
	Prose bool
	// Halved is set where the two sides stand beside each other. A row is then one side's, with that side's number.
	Halved bool
	// Wrap is the width at which lines break. At 0 they do not.
	Wrap int
}

// Row is one row of the screen. Its parts are styled and safe to print.
type Row struct {
	Gutter, Text string
	// OldGutter is for the old side of a file that is [Numbered.Halved].
	OldGutter string
}

// Indent is the width of the numbers.
func (n Numbered) Indent() int {
	if n.Halved {
		return max(n.OldDigits, n.NewDigits) + min(n.OldDigits+n.NewDigits, 1)
	}
	return n.OldDigits + min(n.OldDigits, 1) + n.NewDigits + min(n.NewDigits, 1)
}

// Measure returns how many rows a line takes, and the width of the widest with its gutter.
func (n Numbered) Measure(l *diff.Line) (rows, cells int) {
	text := l.Text
	if l.Kind != diff.Context && l.Ending == "\r\n" {
		text += "␍" // It may be shown.
	}
	gutter := n.gutterCells(l)
	cells = gutter + cleanWidth(text)
	if n.Wrap == 0 || cells <= n.Wrap {
		return 1, cells
	}
	return len(hang(styled(text, style{}), n.Wrap-gutter, n.Prose)), n.Wrap
}

func (n Numbered) gutterCells(l *diff.Line) int {
	cells := n.Indent() + 1
	if n.Whole {
		return cells + 1
	}
	return cells + max(0, len(l.Sign)-1)
}

// cleanWidth is the width of text after [Clean], which most lines of code need not go through.
func cleanWidth(text string) int {
	cells := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\t':
			cells += tabStop - cells%tabStop
		case c < ' ' || c > '~':
			return width(Clean(text))
		default:
			cells++
		}
	}
	return cells
}

// Plain returns the rows of one line without syntax colours or changed words, which costs next to nothing.
func (n Numbered) Plain(l *diff.Line) []Row {
	return n.rows(newPainter(n.Theme), l, styled(l.Text, style{fg: changeStyles[l.Kind].fg}))
}

// Coloured returns the rows of each of a run of lines.
func (n Numbered) Coloured(lines []diff.Line) [][]Row {
	painter := newPainter(n.Theme)
	rows := make([][]Row, len(lines))
	for i, tokens := range new(syntax.Highlighter).Hunk(&diff.Hunk{Lines: lines}, n.Theme.language(n.Path)) {
		rows[i] = n.rows(painter, &lines[i], n.Theme.codeSpans(lines[i].Kind, tokens))
	}
	return rows
}

func (n Numbered) rows(p painter, l *diff.Line, text line) []Row {
	pieces := []line{text}
	if room := n.Wrap - n.gutterCells(l); n.Wrap > 0 && text.width() > room {
		pieces = hang(text, room, n.Prose)
	}
	rows := make([]Row, len(pieces))
	for i, piece := range pieces {
		rows[i] = Row{Gutter: p.paint(n.gutter(l, l.New, i == 0)), Text: p.paint(piece)}
		if n.Halved {
			rows[i].OldGutter = p.paint(n.gutter(l, l.Old, i == 0))
		}
	}
	return rows
}

// gutter has the numbers on a line's first row only. The sign is on every row, so that none is taken for context.
func (n Numbered) gutter(l *diff.Line, ownNumber int, first bool) line {
	numbers := numberColumn(l.Old, n.OldDigits) + numberColumn(l.New, n.NewDigits)
	if n.Halved {
		numbers = numberColumn(ownNumber, max(n.OldDigits, n.NewDigits))
	}
	if !first {
		numbers = spaces(len(numbers))
	}
	switch {
	case !n.Whole:
		return gutter(l, numbers)
	case strings.TrimSpace(l.Sign) != "":
		return line{{numbers, style{fg: Accent, bold: true}}, {"┃ ", style{fg: Accent}}}
	}
	return line{{numbers, style{fg: Muted}}, codeBar}
}
