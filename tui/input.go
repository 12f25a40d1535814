package tui

import (
	"slices"
	"strings"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/tui/host"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/reader"
	"github.com/yourcall-mcp/yourcall/tui/internal/send"
)

// top returns the mode that has the keys, or nil for the list.
func (m *model) top() mode.Mode {
	if len(m.modes) == 0 && m.resting.reader.InText() {
		return m.resting.reader.Text()
	}
	return m.modes.Top()
}

// scope says which of the resting screen's keys work now. It is 0 in a mode that has only its own.
func (m *model) scope() scope {
	switch {
	case m.top() == nil:
		return inList
	case len(m.modes) == 0:
		return inText
	case mode.Is[*send.Screen](m.modes):
		return inSend
	}
	return 0
}

// holdsInput reports whether keys must wait. Those of the text wait for its page, so they work at any speed.
func (m *model) holdsInput() bool {
	return m.waiting || reader.NeedsPage(m.top()) && !m.resting.reader.Ready
}

// bindings returns those that the top mode shares with the resting screen, and its own. Thread gives what the first are about.
func (m *model) bindings(thread func() aim) (shared, own []mode.Binding) {
	if in := m.scope(); in != 0 {
		shared = m.resting.keys(in, thread())
	} else if mode.Is[*editor.Editor](m.modes) {
		shared = []mode.Binding{mode.Pair("scroll_down", "scroll_up", m.resting.reader.ScrollPages)}
	}
	if top := m.top(); top != nil {
		own = top.Keys()
	}
	return shared, own
}

// terminalKeys work in every mode.
func (m *model) terminalKeys() []mode.Binding {
	suspend := mode.Later(func() mode.Action {
		if !host.CanSuspend() {
			return nil // Nothing could resume it.
		}
		// It waits for the queue: a process stopped in a write would keep the agent out of the session.
		return mode.Steps{m.saveText, onceSaved(tea.Cmd(tea.Suspend))}
	})
	return []mode.Binding{mode.Bind("interrupt", quit{}), mode.Bind("suspend", suspend), mode.Bind("redraw", tea.Cmd(tea.ClearScreen))}
}

func (m *model) saveText() {
	if w := mode.Open[*editor.Editor](m.modes); w != nil {
		m.perform(w.Save())
	}
}

func (m *model) noteViewed() {
	if m.cover() == nil {
		m.perform(m.resting.reader.NoteViewed())
	}
}

func (m *model) press(p press) {
	if !m.admit(p) {
		return
	}
	m.notice = notice{}
	m.noteViewed()
	cursor := m.resting.list.Cursor
	taken := m.dispatch(p)
	if cursor != m.resting.list.Cursor {
		m.resting.list.Refold()
	}
	switch c := character(p.KeyPressMsg); {
	case taken:
	case c != 0 && m.scope() != 0:
		m.mute(mode.Say("%q is no key here. Press {reply} to write, or {help} for the keys.", string(c)))
	case c != 0:
		m.mute(mode.Say("%q is no key here. {back} goes back.", string(c)))
	case p.Mod&tea.ModAlt != 0 && p.BaseCode == 0:
		// Esc and the key after it, arriving together, look like that key with Alt. One that has a base was spelled out in full.
		m.press(press{tea.KeyPressMsg{Code: tea.KeyEscape}, p.at})
		p.Mod &^= tea.ModAlt
		if p.Mod&^tea.ModShift == 0 && unicode.IsPrint(p.Code) {
			p.Text = string(p.Code)
			if p.Mod != 0 {
				p.Text = strings.ToUpper(p.Text)
			}
		}
		m.held = slices.Insert(m.held, 0, tea.Msg(p))
	}
}

// match returns the binding that a key has now, as it is or else in the place of a Latin one. In a field, what can be typed has none.
func (m *model) match(key tea.KeyPressMsg) (mode.Match, bool) {
	if character(key) != 0 && mode.Is[mode.Typist](m.modes) {
		return mode.Match{}, false
	}
	shared, own := m.bindings(m.resting.aimedAt)
	table, latin := append(append(shared, own...), m.terminalKeys()...), m.typing.asCommand(key)
	if b, bound := mode.Find(table, m.Pages.Keys, key.String()); bound {
		return b, true
	}
	return mode.Find(table, m.Pages.Keys, latin.String())
}

func (m *model) dispatch(p press) (taken bool) {
	m.resting.guard.resting, m.pressed = false, p
	b, bound := m.match(p.KeyPressMsg)
	t, typing := m.modes.Top().(mode.Typist)
	switch {
	case bound && b.Disabled != nil && unicode.IsLetter(character(p.KeyPressMsg)):
		m.mute(b.Press())
	case bound && b.Final && b.Disabled == nil:
		m.putOff(b, 1)
	case bound:
		m.perform(b.Press())
	case typing && t.Input().Edit(p.KeyPressMsg):
		m.perform(t.Typed())
	default:
		return false
	}
	return true
}

// paste never acts as keys.
func (m *model) paste(text string) {
	m.runWaitingKey()
	m.endBurst()
	m.notice = notice{}
	if len(m.modes) == 0 {
		m.perform(m.resting.paste())
	}
	switch top := m.modes.Top().(type) {
	case *editor.Editor:
		m.perform(top.Paste(text))
	case mode.Typist:
		top.Input().Insert(text)
		m.perform(top.Typed())
	}
}

// doubleClick is the longest between the two clicks of one.
const doubleClick = 500 * time.Millisecond

// clicksAgain notes a click, and reports whether it is the second of a double click.
func (m *model) clicksAgain(at tea.Mouse) bool {
	again := at.Y == m.clicked.Y && max(at.X-m.clicked.X, m.clicked.X-at.X) <= 1 && m.Now().Sub(m.clickedAt) < doubleClick
	m.clicked, m.clickedAt = at, m.Now()
	return again
}

// wheel does what the key for down or up would, whichever keys those are.
func (m *model) wheel(step int) {
	shared, own := m.bindings(m.resting.aimedAt)
	if b, bound := mode.Find(append(shared, own...), nil, map[int]string{-1: "up", 1: "down"}[step]); bound {
		m.perform(b.Press())
	}
}

func (m *model) mouse(msg tea.MouseMsg) {
	_, click := msg.(tea.MouseClickMsg)
	if click {
		m.runWaitingKey()
		m.endBurst()
	}
	at, l, s := msg.Mouse(), m.layout(), m.resting
	step := map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[at.Button]
	switch free := len(m.modes) == 0; {
	case m.waiting:
	case step != 0 && (mode.Is[mode.Cover](m.modes) || free && l.list.holds(at.X, at.Y)):
		m.wheel(step)
	case step != 0 && l.thread.holds(at.X, at.Y) && s.reader.TreeHolds(at.X-l.thread.x):
		s.reader.ScrollTree(3 * step)
	case step != 0:
		m.noteViewed()
		s.reader.Scroll(3 * step)
	case at.Button == tea.MouseWheelLeft:
		s.reader.Pan(-1)
	case at.Button == tea.MouseWheelRight:
		s.reader.Pan(1)
	case !click || at.Button != tea.MouseLeft || m.clicksAgain(at) || !free:
	case l.list.holds(at.X, at.Y):
		s.goToFound(s.list.At(at.Y-l.list.y, l.list.height))
		s.guard.lift()
	case l.thread.holds(at.X, at.Y):
		m.noteViewed()
		m.notice = notice{}
		m.perform(s.click(at.X-l.thread.x, at.Y-l.thread.y, l.thread.height))
	}
}
