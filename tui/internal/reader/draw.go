package reader

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// Draw returns the rows of the thread that show, and a word on what is out of sight. Top is the mode that has the keys.
func (r *Reader) Draw(height int, top mode.Mode) (lines []string, more string) {
	_, jumping := top.(jump)
	lines = r.drawText(jumping)
	if len(r.bar) > 0 {
		lines = append(look.Fit(lines, r.barRow(height)), look.Indent(" ", r.bar)...)
	}
	return lines, r.page.More(max(0, r.top), r.height)
}

// drawText returns the rows of the page that show, with the cursor, the marks of comments, and the editor.
func (r *Reader) drawText(jumping bool) []string {
	s := r.page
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
		for _, p := range s.Comments.In[at.In] {
			if !p.Accepted && at.IsUnder(p) {
				each(at, func(row string, l page.Line) string { return r.markRow(row, l, at, p) })
			}
		}
	}
	if r.search != "" {
		for i := range rows {
			rows[i] = markMatches(r.Palette, rows[i], r.search)
		}
	}
	if jumping && r.Ready {
		r.drawLabels(rows)
	} else if r.onStop() {
		for _, at := range r.selection() {
			each(at, func(row string, l page.Line) string { return r.selectRow(row, r.columnOf(at, l), at.Cells) })
		}
	}
	if len(r.inline.rows) > 0 {
		rows = slices.Insert(rows, look.Clamp(r.inline.row-top, 0, len(rows)), r.inline.rows...)
	}
	return rows[:min(len(rows), max(0, r.height))]
}

// columnOf returns where on the screen's row a stop begins that shares it.
func (r *Reader) columnOf(at page.Stop, l page.Line) int {
	if l.Slides {
		return 1 + at.Column - r.left
	}
	return 1 + at.Column
}

func withMargin(row, mark string) string { return mark + ansi.TruncateLeft(row, 1, "") }

// markRow shows that a row has a comment.
func (r *Reader) markRow(row string, l page.Line, at page.Stop, p *state.Placed) string {
	if p.Kind == state.Strikeout && !p.Returned {
		prefix, _ := l.Parts()
		from, to := 1+look.Width(prefix), look.Width(row)
		words := ansi.Strip(ansi.Cut(row, from, to))
		from += len(words) - len(strings.TrimLeft(words, " "))
		if at.Cells > 0 {
			from = max(1, r.columnOf(at, l))
			to = max(from, r.columnOf(at, l)+at.Cells)
		}
		row = look.Restyle(row, from, to, func(words string) string { return r.Dim(r.Struck(words)) })
	}
	return withMargin(row, page.Tint(r.Palette, p)("▏"))
}

// selectRow shows that the cursor is on a row, or on some of its cells.
func (r *Reader) selectRow(row string, column, cells int) string {
	if cells > 0 && column > 0 {
		return withMargin(look.Restyle(row, column, column+cells, func(s string) string { return r.Accent(r.Reversed(s)) }), r.Accent("▌"))
	}
	row = withMargin(row, r.Accent("▌"))
	if r.Theme.NoColor {
		return row
	}
	return look.Styled(lipgloss.NewStyle().Background(r.Theme.Color(render.Selection)), look.Pad(row, r.page.Width+2))
}

// inlineEditor is the editor of a comment, where it stands among the rows of the page.
type inlineEditor struct {
	rows []string
	// row is the page's row that it comes before, and x and y are the cursor within it.
	row, x, y int
}

// PlaceRule heads a thread that has the whole pane. It says where in it the person is, and what else waits.
func (r *Reader) PlaceRule() string {
	t := r.Shown()
	if t == nil {
		return r.Rule(r.Width, "", "")
	}
	row, where := r.top, ""
	if r.onStop() {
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
	facts := r.Dim(r.page.Progress)
	others := r.Status().Left()
	if r.Snap.Needs(r.live()) {
		others--
	}
	if others > 0 {
		facts = look.Join(r.Faint(" · "), facts, r.Accent(fmt.Sprintf("%d more to answer", others)))
	}
	room := r.Width - look.Width(facts) - len(t.ID) - 12
	if strings.Contains(where, "/") && !strings.Contains(where, " ") {
		where = look.CutStart(where, max(room, 8))
	}
	return r.Rule(r.Width, look.Join(" ", r.Dim(string(t.ID)), look.Clean(where)), facts)
}

// HoldsEditor reports whether an editor, which may be nil, is drawn under the lines that it is about.
func (r *Reader) HoldsEditor(w *editor.Editor) bool {
	return w != nil && w.Inline && r.Height >= 16 && r.Width >= 30 && r.onStop()
}

// placeEditor sets the editor under the selection, and scrolls so that both show.
func (r *Reader) placeEditor() {
	r.inline = inlineEditor{}
	w := r.editing
	if !r.HoldsEditor(w) {
		return
	}
	stops := r.selection()
	lead := " " + look.Spaces(stops[0].Indent) + r.Accent("┃") + " "
	width := min(page.Readable, r.page.Width+1-look.Width(lead))
	rows, x, y := w.Rows(width, look.Clamp(r.height/3, 1, 12))
	title := look.Spread(r.Accent(r.Bold(look.CutStart(look.Clean(w.Title), width))), w.Attached(), width)
	r.inline = inlineEditor{look.Indent(lead, append([]string{title}, rows...)), stops[len(stops)-1].Last + 1, look.Width(lead) + x, y + 1}
	r.top = max(min(r.top, r.inline.row-1), r.inline.row+len(r.inline.rows)-r.height, 0)
}

// EditorCursor returns where in the thread's area the terminal's cursor is, for an editor in the text.
func (r *Reader) EditorCursor() (x, y int) { return r.inline.x, r.inline.row - r.top + r.inline.y }

// News says that there is a new version, in about that many cells, or is "". It goes on the rule, since it must move no row.
func (r *Reader) News(room int) string {
	if r.Outdated() {
		return r.Warn(r.Reversed(r.Bold(" New version "))) + " " + r.Accent(r.Pages.Keys.Label("new_version")) + r.Warn(" shows it")
	}
	if r.drift == "" {
		return ""
	}
	const action = " takes a new round"
	sentence := look.Clean(r.drift)
	if look.Width(sentence+action)+3 > room {
		sentence = "Files changed."
	}
	return r.Warn(r.Bold(sentence)) + " " + r.Accent(r.Pages.Keys.Label("new_version")) + r.Warn(action)
}
