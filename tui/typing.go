package tui

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/keys"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// Words that were meant for another window are made harmless by two rules, which read no language.
// A key that cannot be undone waits a moment, and a further character cancels it. That, or a character
// that is no key, mutes input until a pause. Whatever the start of the sentence staged, one undo takes back.

// press is a key, and when it came. It may wait a while for its turn.
type press struct {
	tea.KeyPressMsg
	at time.Time
}

// typing is what the pane knows of the keys since the last pause.
type typing struct {
	last press
	// word is set once they are not all the same key.
	word, muted bool
	waiting     *waitingKey
	// russian is set if the last letter was of that layout.
	russian bool
}

// waitingKey is a key whose effect is put off, with how often it was pressed.
type waitingKey struct {
	mode.Match
	in    mode.Mode
	times int
}

// character returns what a key types, or 0.
func character(key tea.KeyPressMsg) rune {
	if key.Mod&(tea.ModAlt|tea.ModCtrl) != 0 {
		return 0
	}
	if key.Code == tea.KeySpace {
		return ' '
	}
	for _, c := range key.Text {
		return c
	}
	return 0
}

// admit sees each key first, and reports whether it is to be dispatched now.
func (m *model) admit(p press) bool {
	t, c := &m.typing, character(p.KeyPressMsg)
	ends := p.Code == tea.KeyEnter || p.Code == tea.KeyBackspace
	if w := t.waiting; w != nil {
		switch again, _ := m.match(p.KeyPressMsg); {
		case again.Name == w.Name && w.Name != "choose":
			t.last = p
			m.putOff(w.Match, w.times+1)
			return false
		case c != 0 && !unicode.IsDigit(c) && again.Name != "choose", ends && t.word:
			t.waiting = nil
			m.mute(mode.Say("More was typed straight after %s, so that key did nothing.", t.last.String()))
		default:
			m.runWaitingKey()
			m.held = slices.Insert(m.held, 0, tea.Msg(p))
			return false
		}
	} else if p.at.Sub(t.last.at) >= keys.Pause {
		m.endBurst()
	} else if !t.muted && (t.last.Code == tea.KeyEnter || t.last.Code == tea.KeyEscape) {
		m.endBurst() // A sentence ends there at the latest.
	}
	t.word = t.word || !t.last.at.IsZero() && p.Code != t.last.Code
	t.last = p
	if t.muted && c == 0 && !ends { // No sentence has such a key.
		t.muted = false
		m.notice = notice{}
		return p.Code != tea.KeyEscape
	}
	if t.muted && !strings.HasSuffix(m.notice.text, ignored) {
		m.notice.text += " " + m.Pages.Keys.Sprintf(keys.Stray(m.staged)) + ignored
	}
	return !t.muted
}

const ignored = " Typing is ignored until you pause."

func (m *model) endBurst() {
	m.typing = typing{russian: m.typing.russian}
	m.Burst = state.InBurst(rand.Text()[:8])
	m.staged = false
}

// mute ignores the rest of the sentence, and says why.
func (m *model) mute(why mode.Action) {
	m.typing.muted = true
	m.perform(why)
	if mode.Is[*prompt](m.modes) {
		m.modes = nil // It would take the next digit, whenever that comes.
	}
}

// putOff is for a key that no undo takes back. If it has had to wait for its turn, its moment may be over.
func (m *model) putOff(key mode.Match, times int) {
	w, at := &waitingKey{key, m.modes.Top(), times}, m.typing.last.at
	m.typing.waiting = w
	if len(m.held) > 0 {
		if next, pressed := m.held[0].(press); pressed && next.at.Sub(at) >= keys.Moment {
			m.runWaitingKey()
			return
		}
	}
	m.waitOut(w, keys.Moment-m.Now().Sub(at))
}

// waitOut runs a waiting key after a delay. If a busy machine has held the pane up, the next letter may
// have been typed in time and not yet been read, so it gets a little longer, up to a pause.
func (m *model) waitOut(w *waitingKey, delay time.Duration) {
	due := m.Now().Add(max(0, delay))
	m.perform(mode.After{Delay: delay, Action: func() {
		switch {
		case m.typing.waiting != w:
		case m.Now().Sub(due) > keys.Stall && m.Now().Sub(m.typing.last.at) < keys.Pause:
			m.waitOut(w, keys.Stall)
		default:
			m.runWaitingKey()
		}
	}})
}

func (m *model) runWaitingKey() {
	w := m.typing.waiting
	m.typing.waiting = nil
	if w == nil || w.in != m.modes.Top() {
		return
	}
	defer m.endBurst()
	if w.Name != "undo" { // Each of the others means the same however often it is pressed.
		w.times = 1
	}
	for range w.times {
		m.perform(w.Press())
	}
}
