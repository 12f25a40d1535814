package reader

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// Draw returns the rows of the thread that show, and a word on what is out of sight. Top is the mode that has the keys.
func (r *Reader) Draw(height int, top mode.Mode) (lines []string, more string) {
	if r.treeAlone() {
		return r.drawTree(r.page.Width + 2), ""
	}
	_, jumping := top.(jump)
	lines = r.drawText(jumping)
	if len(r.bar) > 0 {
		lines = append(look.Fit(lines, r.barRow(height)), look.Indent(" ", r.bar)...)
	}
	if width := r.page.TreeWidth; width > 0 {
		lines = look.Fit(lines, height)
		divider := r.Faint("│")
		for i, row := range look.Fit(r.drawTree(width-1), height) {
			lines[i] = row + look.Spaces(width-1-look.Width(row)) + divider + lines[i]
		}
	}
	return lines, r.page.More(max(0, r.top), r.height)
}

// drawText returns the rows of the page that show, with the cursor, the marks of comments, and the editor.
func (r *Reader) drawText(jumping bool) []string {
	s := r.page
	top := look.Clamp(r.top, 0, len(s.Lines))
	rows := s.View(top, r.left, r.height)
	from, to := s.Within(top, r.height)
	for _, at := range s.Stops[from:to] {
		for _, p := range s.Comments.In[at.In] {
			if !p.Accepted && at.IsUnder(p) {
				r.markComment(rows, top, at, p)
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
	} else if r.onStop() && !r.tree.focused {
		for _, at := range r.selection() {
			for i := max(at.First, top); i <= at.Last && i-top < len(rows); i++ {
				rows[i-top] = r.selectRow(rows[i-top], at, s.Lines[i])
			}
		}
	}
	if len(r.inline.rows) > 0 {
		rows = slices.Insert(rows, look.Clamp(r.inline.row-top, 0, len(rows)), r.inline.rows...)
	}
	return rows[:min(len(rows), max(0, r.height))]
}

// inlineEditor is the editor of a comment, where it stands among the rows of the page.
type inlineEditor struct {
	rows []string
	// row is the page's row that it comes before, and x and y are the cursor within it.
	row, x, y int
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
	lead := " " + look.Spaces(stops[len(stops)-1].Indent) + r.Accent("┃") + " "
	width := min(page.Readable, r.page.Width+1-look.Width(lead))
	rows, x, y := w.Rows(width, look.Clamp(r.height/3, 1, 12))
	title := look.Spread(r.Accent(r.Bold(look.CutStart(look.Clean(w.Title), width))), w.Attached(), width)
	r.inline = inlineEditor{look.Indent(lead, append([]string{title}, rows...)), stops[len(stops)-1].Last + 1, look.Width(lead) + x, y + 1}
	r.top = max(min(r.top, r.inline.row-1), r.inline.row+len(r.inline.rows)-r.height, 0)
}

// EditorCursor returns where in the thread's area the terminal's cursor is, for an editor in the text.
func (r *Reader) EditorCursor() (x, y int) {
	return r.page.TreeWidth + r.inline.x, r.inline.row - r.top + r.inline.y
}

// News says that there is a new version or an answer, in about that many cells, or is "". It goes on the rule, since it must move no row.
func (r *Reader) News(room int) string {
	if r.Outdated() {
		return r.Warn(r.Reversed(r.Bold(" New version "))) + " " + r.Accent(r.Pages.Keys.Label("new_version")) + r.Warn(" shows it")
	}
	if news := r.answerNews(); news != "" || r.drift == "" {
		return news
	}
	const action = " takes a new round"
	sentence := look.Clean(r.drift)
	if look.Width(sentence+action)+3 > room {
		sentence = "Files changed."
	}
	return r.Warn(r.Bold(sentence)) + " " + r.Accent(r.Pages.Keys.Label("new_version")) + r.Warn(action)
}
