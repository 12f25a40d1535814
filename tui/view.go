package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// arrange ends every Update. It fits the scroll positions to the screen, and
// starts drawing whatever is wanted and not yet in the cache.
func (m *model) arrange() {
	if m.width <= 0 || m.height <= 0 {
		return
	}
	m.follow()
	if m.listOutdated() {
		m.relist()
	}
	l := m.layout()
	m.pages.Begin()
	m.threads.scrollTo(l.list.height)
	if p, ok := m.mode.(*pager); ok {
		p.arrange(m, l.body)
	}
	if r, ok := m.mode.(*review); ok {
		r.draw(m, l.body.width, l.body.height) // It is drawn here too, so that the texts which it needs are read.
	}
	m.arrangeThread(l.thread)
	if m.reading.fillIfWanted() {
		l = m.layout()
		m.arrangeThread(l.thread)
	}
	m.watchRound()
	m.draw(m.pages.Colour(m.reading.page, max(0, m.reading.top), m.reading.height))
	// The threads that the next key may go to are drawn ahead of it.
	for _, by := range []int{1, -1} {
		if i := m.threads.index() + by; i >= 0 && i < len(m.threads.shown) && !m.reading.filled {
			s := m.threadPage(m.threads.shown[i], l.thread.width)
			s.Ahead = true
			s.Thread(m.threads.shown[i])
		}
	}
	m.draw(m.pages.Wanted()...)
}

func (m *model) View() tea.View {
	v := tea.View{AltScreen: true, WindowTitle: withoutStyles(m.title())}
	if m.Mouse {
		v.MouseMode = tea.MouseModeCellMotion
	}
	if m.width <= 0 || m.height <= 0 {
		return v
	}
	l := m.layout()
	body, more := m.body(l)
	if m.divided(l) && m.ruled() {
		l.header[len(l.header)-1] = " " + m.Faint(strings.Repeat("─", l.list.width-1)+"┬"+strings.Repeat("─", l.thread.width-1))
	}
	lines := append(l.header, look.Fit(body, l.body.height)...)
	_, editing := m.mode.(*writing)
	if m.inlineWriting() != nil {
		editing, v.Cursor = false, m.reading.editorCursor(l.thread)
	}
	if !editing {
		lines = append(lines, m.lowerRule(l, more))
	}
	if l.cursor != nil {
		v.Cursor = tea.NewCursor(l.cursor.X, len(lines)+l.cursor.Y)
	}
	lines = append(lines, l.prompt...)
	if editing {
		lines = append(lines, m.Rule(m.width, "", "")) // The editor has a rule of its own above it.
	}
	lines = append(lines, m.footer())
	// In a very short pane the top gives way: the bottom is where the person acts.
	over := max(0, len(lines)-m.height)
	if v.Cursor != nil {
		v.Cursor.X, v.Cursor.Y = min(v.Cursor.X, m.width-1), look.Clamp(v.Cursor.Y-over, 0, m.height-1)
	}
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, m.width, "")
	}
	v.Content = strings.Join(lines[over:], "\n")
	return v
}

// lowerRule closes the body. Beside the thread, the list has its own part of it.
func (m *model) lowerRule(l layout, more string) string {
	if !m.divided(l) {
		return m.Rule(m.width, m.ruleWords(m.width, more), more)
	}
	list := m.Rule(l.list.width+1, "", m.Dim(m.threads.outOfView(l.list.height)))
	return list + m.Faint("┴") + m.Rule(l.thread.width+1, m.ruleWords(l.thread.width+1, more), more)[1:]
}

// ruleWords says that there is a new version, which must move no row, or else how to move about in the text.
func (m *model) ruleWords(width int, more string) string {
	switch _, covered := m.mode.(cover); {
	case covered:
	case m.outdated():
		return m.Warn(m.Reversed(m.Bold(" New version "))) + " " + m.Accent("U") + m.Warn(" shows it")
	case m.drift != "":
		const action = " takes a new round"
		sentence := look.Clean(m.drift)
		if look.Width(sentence+action+more)+12 > width {
			sentence = "Files changed."
		}
		return m.Warn(m.Bold(sentence)) + " " + m.Accent("U") + m.Warn(action)
	}
	return m.hints(true, width-look.Width(more)-9)
}

// divided reports whether a line runs down between the list and the thread.
func (m *model) divided(l layout) bool {
	_, covered := m.mode.(cover)
	return l.thread.x > 0 && !covered && m.decisionsShown() == nil && len(m.threads.rows) > 0
}

// body returns what stands between header and footer, and a word on what is out of sight.
func (m *model) body(l layout) (lines []string, more string) {
	if d := m.decisionsShown(); d != nil {
		return d.draw(m, l.body.width, l.body.height), ""
	}
	if c, ok := m.mode.(cover); ok {
		if p, ok := c.(*pager); ok {
			more = p.more()
		}
		return c.draw(m, l.body.width, l.body.height), more
	}
	if len(m.threads.rows) == 0 {
		return m.emptyScreen(l.body), ""
	}
	list, thread := m.drawList(l.list), m.drawThread(l.thread.height)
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
		lines = slices.Concat(list, []string{m.Rule(m.width, "", m.Dim(m.threads.outOfView(l.list.height)))}, thread)
	}
	return lines, m.reading.more()
}

func (m *model) emptyScreen(r rect) []string {
	width := min(r.width-4, 60)
	say := func(text string) []string { return look.Wrap(text, width, m.Dim) }
	var lines []string
	switch {
	case m.inbox != nil && m.threads.filter == "":
		lines = m.emptyInbox(width)
	case m.loadErr != nil && m.inbox == nil:
		lines = say("This session cannot be shown. Press p for the others.")
	case m.threads.filter != "":
		lines = slices.Concat([]string{m.Bold("No thread matches."), ""}, say("Try words, tag:high or is:open. Esc clears the filter."))
	case m.snap.OnlyTeammates():
		lines = m.noQuestions(width)
	default:
		lines = slices.Concat([]string{m.Bold("Nothing to answer yet."), ""}, say("Ask your agent, for instance:"),
			look.Wrap(`"Review this branch, and post the findings to yourcall."`, width, look.Plain), []string{""},
			say("They appear here, and you answer with a key each."), []string{""})
		for _, next := range [][2]string{{"yourcall setup", "connects an agent"}, {"yourcall demo ", "shows the loop"}} {
			lines = append(lines, m.Accent(next[0])+"  "+m.Dim(next[1]))
		}
	}
	return append(make([]string, max(0, r.height-len(lines))/3), look.Indent(look.Spaces(max(2, (r.width-width)/2)), lines)...)
}

func (m *model) notices(most int) []string {
	var lines []string
	trouble := cmp.Or(m.unsaved, m.loadErr)
	if trouble != nil {
		lines = look.Wrap("! "+trouble.Error(), m.width-2, m.Bad)
	}
	if !m.notice.bad {
		lines = append(lines, look.Wrap(look.Beginning(m.notice.text), m.width-2, look.Plain)...)
	} else if trouble == nil || m.notice.text != trouble.Error() {
		lines = append(lines, look.Wrap("! "+look.Beginning(m.notice.text), m.width-2, m.Bad)...)
	}
	return look.Indent(" ", lines[:min(len(lines), most)])
}

// footer names the keys that are of most use now, as many as fit.
func (m *model) footer() string { return " " + m.hints(false, m.width) }

// digitsThatApply is the range of the choices that a digit can mean now, such as 1-3.
func (m *model) digitsThatApply() string {
	var n int
	switch mode := m.mode.(type) {
	case *numbering:
		n = len(mode.thread.Options)
	case *bulk:
		n = mode.choices
	case *pager:
		n = len(mode.thread.Choices())
	default:
		n = len(m.shown().Choices())
	}
	if n <= 1 {
		return "1"
	}
	return fmt.Sprint("1-", min(n, 9))
}

// hints returns those of the footer, or of the rule above it.
func (m *model) hints(ruled bool, room int) string {
	var rows []binding
	width := -1
	for _, b := range keyTable() {
		if b.hint != "" && b.ruled == ruled && b.in&m.scope() != 0 && (b.when == nil || b.when(m)) {
			rows, width = append(rows, b), width+look.Width(b.hint)+2
		}
	}
	for width > room && len(rows) > 1 {
		least := slices.MinFunc(rows, func(a, b binding) int { return a.rank - b.rank })
		rows, width = slices.DeleteFunc(rows, func(b binding) bool { return b.hint == least.hint }), width-look.Width(least.hint)-2
	}
	switch m.scope() {
	case inList:
	case inText: // Its own keys come before those that it shares with the list.
		slices.SortStableFunc(rows, func(a, b binding) int { return int(a.in&inList) - int(b.in&inList) })
	default:
		slices.SortStableFunc(rows, func(a, b binding) int { return b.rank - a.rank })
	}
	hints := make([]string, len(rows))
	for i, b := range rows {
		key, words, _ := strings.Cut(b.hint, " ")
		if key == "1-9" {
			key = m.digitsThatApply()
		}
		hints[i] = m.Accent(key) + " " + m.Dim(words)
	}
	return strings.Join(hints, "  ")
}

func (m *model) newPage(width int) *page.Page {
	m.pages.Palette = m.Palette
	return m.pages.New(m.snap, width, m.now())
}

func (m *model) draw(all ...page.Work) {
	for _, work := range all {
		if work != nil {
			m.later(func() result { keep := work(); return func(*model) { keep() } })
		}
	}
}
