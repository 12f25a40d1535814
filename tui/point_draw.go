package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// drawText returns the rows of the page that show, with the cursor, the marks of comments, and the editor.
func (m *model) drawText() []string {
	r, s := &m.reading, m.reading.page
	top := clamp(r.top, 0, len(s.lines))
	rows := s.view(top, r.left, r.height)
	// each calls change for those of a stop's rows that show.
	each := func(at stop, change func(row string, l line) string) {
		for i := max(at.first, top); i <= at.last && i-top < len(rows); i++ {
			rows[i-top] = change(rows[i-top], s.lines[i])
		}
	}
	for _, at := range s.stops {
		if !r.inView(at) {
			continue
		}
		for _, p := range s.comments.in(at.in) {
			if !p.Accepted && at.isUnder(p) {
				each(at, func(row string, l line) string { return m.markRow(row, l, at, p) })
			}
		}
	}
	if r.search != "" {
		for i := range rows {
			rows[i] = m.markMatches(rows[i], r.search)
		}
	}
	if _, jumping := m.mode.(jump); jumping && r.ready {
		r.drawLabels(rows)
	} else if r.pointing() {
		for _, at := range r.selection() {
			each(at, func(row string, l line) string { return m.selectRow(row, r.columnOf(at, l), at.cells) })
		}
	}
	if len(r.editor.rows) > 0 {
		rows = slices.Insert(rows, clamp(r.editor.row-top, 0, len(rows)), r.editor.rows...)
	}
	return rows[:min(len(rows), max(0, r.height))]
}

// columnOf returns where on the screen's row a stop begins that shares it.
func (r *reading) columnOf(at stop, l line) int {
	if l.slides {
		return 1 + at.column - r.left
	}
	return 1 + at.column
}

// restyle gives some cells of a row another style.
func restyle(row string, from, to int, style func(string) string) string {
	return ansi.Cut(row, 0, from) + ansi.ResetStyle + style(ansi.Strip(ansi.Cut(row, from, to))) + ansi.TruncateLeft(row, to, "")
}

func withMargin(row, mark string) string { return mark + ansi.TruncateLeft(row, 1, "") }

// markRow shows that a row has a comment.
func (m *model) markRow(row string, l line, at stop, p *state.Placed) string {
	if p.Kind == state.Strikeout && !p.Returned {
		prefix, _ := l.parts()
		from, to := 1+cellWidth(prefix), cellWidth(row)
		words := ansi.Strip(ansi.Cut(row, from, to))
		from += len(words) - len(strings.TrimLeft(words, " "))
		if at.cells > 0 {
			from = max(1, m.reading.columnOf(at, l))
			to = max(from, m.reading.columnOf(at, l)+at.cells)
		}
		row = restyle(row, from, to, func(words string) string { return m.dim(m.struck(words)) })
	}
	return withMargin(row, m.tint(p)("▏"))
}

// selectRow shows that the cursor is on a row, or on some of its cells.
func (m *model) selectRow(row string, column, cells int) string {
	if cells > 0 && column > 0 {
		return withMargin(restyle(row, column, column+cells, func(s string) string { return m.accent(m.reversed(s)) }), m.accent("▌"))
	}
	row = withMargin(row, m.accent("▌"))
	if m.theme.NoColor {
		return row
	}
	return styled(lipgloss.NewStyle().Background(m.theme.Selection()), pad(row, m.reading.page.width+2))
}

// inlineEditor is the editor of a comment, where it stands among the rows of the page.
type inlineEditor struct {
	rows []string
	// row is the page's row that it comes before, and x and y are the cursor within it.
	row, x, y int
}

// inlineWriting returns the editor if it is drawn under the lines that it is about, or nil.
func (m *model) inlineWriting() *writing {
	if w, ok := m.mode.(*writing); ok && w.inline && m.height >= 16 && m.width >= 30 && m.reading.pointing() {
		return w
	}
	return nil
}

// placeEditor sets the editor under the selection, and scrolls so that both show.
func (m *model) placeEditor() {
	r, w := &m.reading, m.inlineWriting()
	if r.editor = (inlineEditor{}); w == nil {
		return
	}
	stops := r.selection()
	lead := " " + spaces(stops[0].indent) + m.accent("┃") + " "
	width := min(readable, r.page.width+1-cellWidth(lead))
	lines, x, y := w.view(width, clamp(r.height/3, 1, 12))
	if w.text == "" {
		lines[0] = m.dim(cut(w.placeholder, width))
	}
	title := m.accent(m.bold(cutStart(clean(w.title), width)))
	if n := len(w.images(m)); n > 0 {
		title = spread(title, m.dim(text.Count(n, "image")), width)
	}
	r.editor = inlineEditor{indent(lead, append([]string{title}, lines...)), stops[len(stops)-1].last + 1, cellWidth(lead) + x, y + 1}
	r.top = max(min(r.top, r.editor.row-1), r.editor.row+len(r.editor.rows)-r.height, 0)
}

// editorCursor returns the terminal's cursor for an editor in the text.
func (r *reading) editorCursor(area rect) *tea.Cursor {
	return tea.NewCursor(area.x+r.editor.x, area.y+r.editor.row-r.top+r.editor.y)
}

// placeRule heads a thread that has the whole pane. It says where in it the person is, and what else waits.
func (m *model) placeRule() string {
	r, t := &m.reading, m.shown()
	if t == nil || r.page == nil {
		return m.rule(m.width, "", "")
	}
	row, where := r.top, ""
	if r.pointing() {
		row = r.under().first
	}
	for _, s := range r.page.stops {
		if s.first > row {
			break
		}
		if s.kind == onFile || s.isHeading() {
			where = s.label
		}
	}
	if where == "" && r.top > 0 {
		where = t.Title
	}
	facts := m.dim(r.page.progress)
	others := 0
	for _, snap := range m.all().Sessions {
		for _, other := range snap.Threads {
			if other != m.current() && snap.Needs(other) {
				others++
			}
		}
	}
	if others > 0 {
		facts = join(m.faint(" · "), facts, m.accent(fmt.Sprintf("%d more to answer", others)))
	}
	room := m.width - cellWidth(facts) - len(t.ID) - 12
	if strings.Contains(where, "/") && !strings.Contains(where, " ") {
		where = cutStart(where, max(room, 8))
	}
	return m.rule(m.width, join(" ", m.dim(string(t.ID)), clean(where)), facts)
}
