package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
)

func (m *model) press(key tea.KeyPressMsg) {
	if _, inField := m.mode.(typist); !inField {
		key = m.typing.asCommand(key)
	}
	if !m.admit(key) {
		return
	}
	m.notice = notice{}
	m.noteViewed()
	in, editor, cursor := m.scope(), m.editor(), m.threads.cursor
	taken := m.dispatch(key)
	if w := m.editor(); w != nil && editor == nil {
		m.typing.noteField(w, character(key), in)
	}
	if cursor != m.threads.cursor {
		m.refold()
	}
	if c := character(key); !taken && c != 0 {
		m.noKey(c)
	}
	if taken || key.Mod&tea.ModAlt == 0 {
		return
	}
	m.typing.sentence = sentence{}
	// Esc and the key after it, arriving together, look like that key with Alt.
	m.dispatch(tea.KeyPressMsg{Code: tea.KeyEscape})
	if key.Mod &^= tea.ModAlt; key.Mod&^tea.ModShift == 0 && key.Code > ' ' && key.Code < 0x7f {
		if key.Text = string(key.Code); key.Mod != 0 {
			key.Text = strings.ToUpper(key.Text)
		}
	}
	m.held = slices.Insert(m.held, 0, tea.Msg(key))
}

func (m *model) dispatch(key tea.KeyPressMsg) bool {
	name := key.String()
	m.keyGuard.resting, m.pressed = false, key
	for _, b := range keyTable() {
		if b.in&m.scope() != 0 && slices.Contains(b.keys, name) && (b.only == nil || b.only(m)) {
			b.run(m, name)
			return true
		}
	}
	t, ok := m.mode.(typist)
	if ok = ok && t.input().Edit(key); ok {
		t.typed(m)
	}
	return ok
}

// doubleClick is the longest between the two clicks of one.
const doubleClick = 500 * time.Millisecond

// clicksAgain notes a click, and reports whether it is the second of a double click.
func (m *model) clicksAgain(at tea.Mouse) bool {
	again := at.Y == m.clicked.Y && max(at.X-m.clicked.X, m.clicked.X-at.X) <= 1 && m.now().Sub(m.clickedAt) < doubleClick
	m.clicked, m.clickedAt = at, m.now()
	return again
}

func (m *model) mouse(msg tea.MouseMsg) {
	if _, click := msg.(tea.MouseClickMsg); click {
		m.runWaitingKey()
		m.typing.sentence = sentence{}
	}
	at, l := msg.Mouse(), m.layout()
	step := map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[at.Button]
	_, covered := m.mode.(cover)
	_, free := m.mode.(browsing)
	switch _, click := msg.(tea.MouseClickMsg); {
	case m.waiting:
	case step != 0 && (covered || free && l.list.holds(at.X, at.Y)):
		m.press(tea.KeyPressMsg{Code: map[int]rune{-1: tea.KeyUp, 1: tea.KeyDown}[step]})
	case step != 0:
		m.noteViewed()
		m.scroll(3 * step)
	case at.Button == tea.MouseWheelLeft:
		m.pan(-1)
	case at.Button == tea.MouseWheelRight:
		m.pan(1)
	case !click || at.Button != tea.MouseLeft || m.clicksAgain(at) || !free:
	case l.list.holds(at.X, at.Y):
		if rows, i := m.threads.inView(l.list.height), at.Y-l.list.y; i < len(rows) && (rows[i].thread != nil || rows[i].folded) {
			to := slices.IndexFunc(m.threads.shown, func(t *state.Thread) bool {
				return t == rows[i].thread || rows[i].folded && t.Lane() == rows[i].lane
			})
			m.moveBy(to - m.threads.index())
		}
	case l.thread.holds(at.X, at.Y):
		m.noteViewed()
		if number := m.reading.choiceAt(at.X-l.thread.x, at.Y-l.thread.y, l.thread.height); number > 0 {
			if t := m.aimedAt(); t != nil {
				m.notice = notice{}
				m.choose(t, number)
			}
		} else {
			m.click(at.X-l.thread.x, at.Y-l.thread.y)
		}
	}
}
