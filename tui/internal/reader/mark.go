package reader

import (
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// columnOf returns where on the screen's row a stop begins that shares it.
func (r *Reader) columnOf(at page.Stop, l page.Line) int {
	if l.Slides {
		return 1 + at.Column - r.left
	}
	return 1 + at.Column
}

// marginOf returns the column of a stop's marks in one of the page's rows.
func (r *Reader) marginOf(at page.Stop, row int) int {
	if row >= len(r.page.Lines) { // A comment that is being edited has no rows.
		return 0
	}
	margin, _, _ := r.page.Cells(at.Part, r.page.Lines[row])
	return margin
}

func withMark(row string, column int, mark string) string {
	if column == 0 {
		return mark + ansi.TruncateLeft(row, 1, "")
	}
	return look.Restyle(row, column, column+1, func(string) string { return mark })
}

// selectRow shows that the cursor is on a row, or on some of its cells.
func (r *Reader) selectRow(row string, at page.Stop, l page.Line) string {
	mark := r.Accent("▌")
	if column := r.columnOf(at, l); at.Cells > 0 && column > 0 {
		return withMark(look.Restyle(row, column, column+at.Cells, func(s string) string { return r.Accent(r.Reversed(s)) }), 0, mark)
	}
	from, _, to := r.page.Cells(at.Part, l)
	row = withMark(row, from, mark)
	if r.Theme.NoColor {
		return row
	}
	selected := look.Styled(lipgloss.NewStyle().Background(r.Theme.Color(render.Selection)), look.Pad(ansi.Cut(row, from, to), to-from))
	return ansi.Cut(row, 0, from) + selected + ansi.TruncateLeft(row, to, "")
}

// cell is a character of a stop as it is drawn, in one of the rows that show.
type cell struct{ row, from, to int }

// markComment shows in the rows of the window, whose first is the page's row top, that a stop has a comment, and on which words.
func (r *Reader) markComment(rows []string, top int, at page.Stop, p *state.Placed) {
	first, last := max(at.First, top), min(at.Last, top+len(rows)-1)
	for i := first; i <= last; i++ {
		rows[i-top] = withMark(rows[i-top], r.marginOf(at, i), page.Tint(r.Palette, p)("▏"))
	}
	style := r.Underlined
	if p.Kind == state.Strikeout && !p.Returned {
		style = func(words string) string { return r.Dim(r.Struck(words)) }
	} else if !isPhrase(p) {
		return
	}
	var shown []rune
	var cells []cell
	for i := first; i <= last; i++ {
		_, column, end := r.page.Cells(at.Part, r.page.Lines[i])
		if at.Cells > 0 {
			column, end = max(1, r.columnOf(at, r.page.Lines[i])), r.columnOf(at, r.page.Lines[i])+at.Cells
		}
		for rest := ansi.Strip(ansi.Cut(rows[i-top], column, end)); rest != ""; {
			cluster, width := ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
			for _, c := range strings.TrimSpace(cluster) {
				shown, cells = append(shown, c), append(cells, cell{i - top, column, column + width})
			}
			rest, column = rest[len(cluster):], column+width
		}
	}
	if isPhrase(p) {
		cells = r.phraseAmong(shown, cells, p)
	}
	for len(cells) > 0 {
		span := cells[0]
		for ; len(cells) > 0 && cells[0].row == span.row; cells = cells[1:] {
			span.to = cells[0].to
		}
		rows[span.row] = look.Restyle(rows[span.row], span.from, span.to, style)
	}
}

// isMark holds for what drawing may add or take away: spacing, and the marks of Markdown.
func isMark(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune("*_`~", c) }

func withoutMarks(s string) string { return strings.Join(strings.FieldsFunc(s, isMark), "") }

// phraseAmong returns the cells of a comment's phrase, or none if they cannot be told. The comment's heading names the words in any case.
func (r *Reader) phraseAmong(shown []rune, cells []cell, p *state.Placed) []cell {
	var drawn strings.Builder
	var ofByte []cell
	for i, c := range shown {
		if !isMark(c) {
			drawn.WriteRune(c)
		}
		for len(ofByte) < drawn.Len() {
			ofByte = append(ofByte, cells[i])
		}
	}
	words := withoutMarks(p.Place.Words)
	if words == "" {
		return nil
	}
	around, nth := strings.Split(drawn.String(), words), 0
	if lines := r.source(p.Now.In).Lines(p.Now.Path, p.Now.Old, body.Span{First: p.Now.From, Last: p.Now.To}); p.Now.Start <= len(lines) {
		if strings.Count(withoutMarks(lines), words) != len(around)-1 {
			return nil
		}
		nth = strings.Count(withoutMarks(lines[:p.Now.Start]), words)
	}
	if nth >= len(around)-1 {
		return nil
	}
	start := len(strings.Join(around[:nth+1], words))
	return ofByte[start : start+len(words)]
}
