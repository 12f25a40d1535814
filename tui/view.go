package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/tui/internal/decisions"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/pager"
)

// arrange ends every Update. It fits the scroll positions to the screen, and
// starts drawing whatever is wanted and not yet in the cache.
func (m *model) arrange() {
	if m.Width <= 0 || m.Height <= 0 {
		return
	}
	s := m.resting
	if !m.waiting {
		m.perform(s.follow())
	}
	if s.list.Outdated() {
		s.relist()
	}
	m.followCursor()
	m.perform(s.fitWindow())
	l := m.layout()
	m.Pages.Begin()
	s.list.Arrange(l.list.height)
	switch top := m.modes.Top().(type) {
	case *pager.Pager:
		m.perform(top.Arrange(l.body.width, l.body.height))
	case mode.Cover:
		top.Draw(l.body.width, l.body.height) // It is drawn here too, so that the texts which it needs are read.
	}
	editing, covered := mode.Open[*editor.Editor](m.modes), m.cover() != nil
	m.perform(s.reader.Arrange(l.thread.width, l.thread.height, editing, covered))
	if s.reader.FillIfWanted() {
		l = m.layout()
		m.perform(s.reader.Arrange(l.thread.width, l.thread.height, editing, covered))
	}
	at := s.list.Index(s.list.Cursor)
	for _, i := range []int{at + 1, at - 1} {
		if i >= 0 && i < len(s.list.Rows) && !s.reader.Filled {
			s.reader.DrawAhead(s.list.Rows[i], l.thread.width)
		}
	}
	m.perform(mode.Draw(m.Pages.Wanted()))
}

// cover returns the mode that takes the place of the list and the thread, or nil. The decisions stay under their own fields.
func (m *model) cover() mode.Cover {
	if top, ok := m.modes.Top().(mode.Cover); ok {
		return top
	}
	if d := mode.Open[*decisions.Screen](m.modes); d != nil {
		return d
	}
	return nil
}

// editsInline reports whether the editor is open, and stands in the text.
func (m *model) editsInline() bool {
	w, _ := m.modes.Top().(*editor.Editor)
	return m.resting.reader.HoldsEditor(w)
}

func (m *model) View() tea.View {
	v := tea.View{AltScreen: true, WindowTitle: m.title()}
	v.KeyboardEnhancements.ReportAlternateKeys = true // Ctrl-c then has a base on any layout.
	if m.options.Mouse {
		v.MouseMode = tea.MouseModeCellMotion
	}
	if m.Width <= 0 || m.Height <= 0 {
		return v
	}
	l := m.layout()
	body, more := m.body(l)
	if m.divided(l) && ruled(m.Width, m.Height) {
		l.header[len(l.header)-1] = " " + m.Faint(strings.Repeat("─", l.list.width-1)+"┬"+strings.Repeat("─", l.thread.width-1))
	}
	lines := append(l.header, look.Fit(body, l.body.height)...)
	editing := mode.Is[*editor.Editor](m.modes)
	if m.editsInline() {
		x, y := m.resting.reader.EditorCursor()
		editing, v.Cursor = false, tea.NewCursor(l.thread.x+x, l.thread.y+y)
	}
	shared, own := m.bindings(m.resting.onScreen)
	silent := func(b mode.Binding) bool { return b.Hint == "" || b.Disabled != nil }
	shared, own = slices.DeleteFunc(shared, silent), slices.DeleteFunc(slices.Clone(own), silent)
	if !editing {
		lines = append(lines, m.lowerRule(l, more, func(room int) string { return hints(m.Context, m.scope(), shared, own, true, room) }))
	}
	if l.cursor != nil {
		v.Cursor = tea.NewCursor(l.cursor.X, len(lines)+l.cursor.Y)
	}
	lines = append(lines, l.prompt...)
	if editing {
		lines = append(lines, m.Rule(m.Width, "", "")) // The editor has a rule of its own above it.
	}
	lines = append(lines, " "+hints(m.Context, m.scope(), shared, own, false, m.Width))
	// In a very short pane the top gives way: the bottom is where the person acts.
	over := max(0, len(lines)-m.Height)
	if v.Cursor != nil {
		v.Cursor.X, v.Cursor.Y = min(v.Cursor.X, m.Width-1), look.Clamp(v.Cursor.Y-over, 0, m.Height-1)
	}
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, m.Width, "")
	}
	v.Content = strings.Join(lines[over:], "\n")
	return v
}

// lowerRule closes the body. Beside the thread, the list has its own part of it.
func (m *model) lowerRule(l layout, more string, hints func(room int) string) string {
	words := func(width int) string {
		room := width - look.Width(more) - 9
		if m.cover() != nil {
			return ""
		}
		return cmp.Or(m.resting.reader.News(room), hints(room))
	}
	if !m.divided(l) {
		return m.Rule(m.Width, words(m.Width), more)
	}
	list := m.Rule(l.list.width+1, "", m.resting.list.More(l.list.height))
	return list + m.Faint("┴") + m.Rule(l.thread.width+1, words(l.thread.width+1), more)[1:]
}

func (m *model) notices(most int) []string {
	var lines []string
	trouble := cmp.Or(m.Unsaved, m.loadErr)
	if trouble != nil {
		lines = look.Wrap("! "+trouble.Error(), m.Width-2, m.Bad)
	}
	if !m.notice.bad {
		lines = append(lines, look.Wrap(look.Beginning(m.notice.text), m.Width-2, look.Plain)...)
	} else if trouble == nil || m.notice.text != trouble.Error() {
		lines = append(lines, look.Wrap("! "+look.Beginning(m.notice.text), m.Width-2, m.Bad)...)
	}
	return look.Indent(" ", lines[:min(len(lines), most)])
}

// divided reports whether a line runs down between the list and the thread.
func (m *model) divided(l layout) bool {
	return l.thread.x > 0 && m.cover() == nil && m.resting.list.Lines() > 0
}

// body returns what stands between header and footer, and a word on what is out of sight.
func (m *model) body(l layout) (lines []string, more string) {
	s := m.resting
	if c := m.cover(); c != nil {
		return c.Draw(l.body.width, l.body.height)
	}
	if s.list.Lines() == 0 {
		return s.emptyScreen(l.body, m.loadErr != nil), ""
	}
	thread, more := s.reader.Draw(l.thread.height, m.modes.Top())
	if s.current() == nil { // The inbox lists only agents that need nothing.
		thread = s.emptyScreen(l.thread, false)
	}
	list := s.list.Draw(l.list.width, l.list.height)
	switch {
	case l.list.height == 0:
		lines = thread
	case l.thread.x > 0:
		thread = look.Fit(thread, len(list))
		divider := m.Faint("│")
		for i := range list {
			lines = append(lines, look.Pad(list[i], l.list.width)+divider+thread[i])
		}
	default:
		lines = slices.Concat(list, []string{m.Rule(m.Width, "", s.list.More(l.list.height))}, thread)
	}
	return lines, more
}

// hints names the keys that are of most use now, as many as fit: those of the footer, or of the rule above it.
func hints(l *mode.Context, in scope, shared, own []mode.Binding, ruled bool, room int) string {
	elsewhere := func(b mode.Binding) bool { return b.Ruled != ruled }
	ranked, shown := slices.DeleteFunc(slices.Concat(shared, own), elsewhere), slices.DeleteFunc(slices.Concat(own, shared), elsewhere)
	if in&inThread == 0 {
		shown = slices.SortedStableFunc(slices.Values(ranked), func(a, b mode.Binding) int { return b.Rank - a.Rank })
	}
	width, cells := -1, func(b mode.Binding) int { return look.Width(b.Key(l.Pages.Keys)+b.Hint) + 3 }
	for _, b := range shown {
		width += cells(b)
	}
	slices.SortStableFunc(ranked, func(a, b mode.Binding) int { return a.Rank - b.Rank })
	for ; width > room && len(shown) > 1; ranked = ranked[1:] {
		shown = slices.DeleteFunc(shown, func(b mode.Binding) bool { return b.Hint == ranked[0].Hint })
		width -= cells(ranked[0])
	}
	words := lists.Map(shown, func(b mode.Binding) string { return l.Accent(b.Key(l.Pages.Keys)) + " " + l.Dim(b.Hint) })
	return strings.Join(words, "  ")
}

// sideBySide is the width from which the thread stands beside the list.
const sideBySide = 110

type rect struct{ x, y, width, height int }

func (r rect) holds(x, y int) bool {
	return r.x <= x && x < r.x+r.width && r.y <= y && y < r.y+r.height
}

// split divides the space between header and footer. A prompt's lines come out
// of the thread first, so that the list stays still when one opens.
func split(body rect, rows, prompt int, zoomed bool) (list, thread rect) {
	list, thread = body, body
	left := max(0, body.height-prompt)
	switch {
	case zoomed || left < 6 && body.width < sideBySide:
		list.height, thread.height = 0, left
	case body.width >= sideBySide:
		list.width = look.Clamp(body.width*42/100, 48, 84)
		thread.x, thread.width = list.width+1, body.width-list.width-1
		list.height, thread.height = left, left
	default:
		list.height = min(rows, max(3, body.height*35/100), left-4)
		thread.y, thread.height = body.y+list.height+1, left-list.height-1
	}
	return list, thread
}

// layout is where everything is, with the lines whose number decides that.
type layout struct {
	header, prompt     []string
	cursor             *tea.Cursor // within prompt
	body, list, thread rect
}

func (m *model) layout() layout {
	l := layout{header: m.header()}
	body := rect{0, len(l.header), m.Width, max(0, m.Height-len(l.header)-2)}
	if p, ok := m.modes.Top().(mode.Panel); ok && !m.editsInline() {
		l.prompt, l.cursor = p.Panel(m.Width, look.Clamp(body.height/2, 2, 12))
	}
	l.prompt = append(l.prompt, m.notices(max(1, body.height-len(l.prompt)-1))...)
	l.list, l.thread = split(body, m.resting.list.Lines(), len(l.prompt), m.resting.reader.Whole())
	if spare := l.thread.height - 6; m.resting.current() == nil && l.thread.x == 0 && l.list.height > 0 && spare > 0 {
		more := min(spare, m.resting.list.Lines()-l.list.height)
		l.list.height, l.thread.y, l.thread.height = l.list.height+more, l.thread.y+more, l.thread.height-more
	}
	l.body = body
	l.body.height = max(0, body.height-len(l.prompt))
	return l
}
