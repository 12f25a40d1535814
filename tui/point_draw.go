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
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// drawText returns the rows of the page that show, with the cursor, the marks of comments, and the editor.
func (m *model) drawText() []string {
	r, s := &m.reading, m.reading.page
	top := look.Clamp(r.top, 0, len(s.Lines))
	rows := s.View(top, r.left, r.height)
	// each calls change for those of a stop's rows that show.
	each := func(at page.Stop, change func(row string, l page.Line) string) {
		for i := max(at.First, top); i <= at.Last && i-top < len(rows); i++ {
			rows[i-top] = change(rows[i-top], s.Lines[i])
		}
	}
	for _, at := range s.Stops {
		if !r.inView(at) {
			continue
		}
		for _, p := range s.Comments.In(at.In) {
			if !p.Accepted && at.IsUnder(p) {
				each(at, func(row string, l page.Line) string { return m.markRow(row, l, at, p) })
			}
		}
	}
	if r.search != "" {
		for i := range rows {
			rows[i] = markMatches(m.Palette, rows[i], r.search)
		}
	}
	if _, jumping := m.mode.(jump); jumping && r.ready {
		r.drawLabels(rows)
	} else if r.pointing() {
		for _, at := range r.selection() {
			each(at, func(row string, l page.Line) string { return m.selectRow(row, r.columnOf(at, l), at.Cells) })
		}
	}
	if len(r.editor.rows) > 0 {
		rows = slices.Insert(rows, look.Clamp(r.editor.row-top, 0, len(rows)), r.editor.rows...)
	}
	return rows[:min(len(rows), max(0, r.height))]
}

// columnOf returns where on the screen's row a stop begins that shares it.
func (r *reading) columnOf(at page.Stop, l page.Line) int {
	if l.Slides {
		return 1 + at.Column - r.left
	}
	return 1 + at.Column
}

func withMargin(row, mark string) string { return mark + ansi.TruncateLeft(row, 1, "") }

// markRow shows that a row has a comment.
func (m *model) markRow(row string, l page.Line, at page.Stop, p *state.Placed) string {
	if p.Kind == state.Strikeout && !p.Returned {
		prefix, _ := l.Parts()
		from, to := 1+look.Width(prefix), look.Width(row)
		words := ansi.Strip(ansi.Cut(row, from, to))
		from += len(words) - len(strings.TrimLeft(words, " "))
		if at.Cells > 0 {
			from = max(1, m.reading.columnOf(at, l))
			to = max(from, m.reading.columnOf(at, l)+at.Cells)
		}
		row = look.Restyle(row, from, to, func(words string) string { return m.Dim(m.Struck(words)) })
	}
	return withMargin(row, page.Tint(m.Palette, p)("▏"))
}

// selectRow shows that the cursor is on a row, or on some of its cells.
func (m *model) selectRow(row string, column, cells int) string {
	if cells > 0 && column > 0 {
		return withMargin(look.Restyle(row, column, column+cells, func(s string) string { return m.Accent(m.Reversed(s)) }), m.Accent("▌"))
	}
	row = withMargin(row, m.Accent("▌"))
	if m.Palette.Theme.NoColor {
		return row
	}
	return look.Styled(lipgloss.NewStyle().Background(m.Palette.Theme.Selection()), look.Pad(row, m.reading.page.Width+2))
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
	lead := " " + look.Spaces(stops[0].Indent) + m.Accent("┃") + " "
	width := min(page.Readable, r.page.Width+1-look.Width(lead))
	lines, x, y := w.View(width, look.Clamp(r.height/3, 1, 12))
	if w.Text == "" {
		lines[0] = m.Dim(look.Cut(w.placeholder, width))
	}
	title := m.Accent(m.Bold(look.CutStart(look.Clean(w.title), width)))
	if n := len(w.images(m)); n > 0 {
		title = look.Spread(title, m.Dim(text.Count(n, "image")), width)
	}
	r.editor = inlineEditor{look.Indent(lead, append([]string{title}, lines...)), stops[len(stops)-1].Last + 1, look.Width(lead) + x, y + 1}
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
		return m.Rule(m.width, "", "")
	}
	row, where := r.top, ""
	if r.pointing() {
		row = r.under().First
	}
	for _, s := range r.page.Stops {
		if s.First > row {
			break
		}
		if s.Kind == page.OnFile || s.IsHeading() {
			where = s.Label
		}
	}
	if where == "" && r.top > 0 {
		where = t.Title
	}
	facts := m.Dim(r.page.Progress)
	others := 0
	for _, snap := range m.all().Sessions {
		for _, other := range snap.Threads {
			if other != m.current() && snap.Needs(other) {
				others++
			}
		}
	}
	if others > 0 {
		facts = look.Join(m.Faint(" · "), facts, m.Accent(fmt.Sprintf("%d more to answer", others)))
	}
	room := m.width - look.Width(facts) - len(t.ID) - 12
	if strings.Contains(where, "/") && !strings.Contains(where, " ") {
		where = look.CutStart(where, max(room, 8))
	}
	return m.Rule(m.width, look.Join(" ", m.Dim(string(t.ID)), look.Clean(where)), facts)
}
