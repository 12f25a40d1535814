package tui

import (
	"slices"
	"strings"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/tui/internal/decisions"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/reader"
)

// Prose is never commands. A sentence that was meant for another window gives itself away by a
// letter that is no key, or by going on after a key that no undo could take back, and which
// therefore waits. The rest of it is ignored, and one undo takes back what its start has staged.

// letterGap is how long a key waits to see whether it is the start of a word.
const letterGap = 250 * time.Millisecond

// sentence is the characters typed since the last pause, answer or key such as Enter.
type sentence struct {
	// last is the latest character, and at its time.
	last rune
	at   time.Time
	// from are the modes that it began in, and inText whether the cursor was in the text.
	from   mode.Stack
	inText bool
	// rested is set if that was on the resting screen or the send screen, which it can be taken back to.
	rested bool
	// doubted is set by a key that means nothing, and prose once that is no slip of a finger.
	doubted, prose bool
	// steps counts its undo steps, which count as one if it is whole.
	steps int
	whole bool
}

// typing is what the pane knows of the keys before this one.
type typing struct {
	sentence
	// midWord is set if the key that is being dispatched follows a letter, and opened is the field that the key before it opened.
	midWord bool
	opened  *editor.Editor
	waiting *waitingKey
	// The next undo takes back that many steps, if there are still depth in all.
	takeBack, depth int
	// russian is set if the last letter was of that layout.
	russian bool
}

// waitingKey is a key whose effect is put off for a [letterGap].
type waitingKey struct {
	key    string
	in     mode.Mode
	action mode.Action
}

// putOff is for a key that no undo takes back.
func (m *model) putOff(key string, action mode.Action) {
	w := &waitingKey{key, m.modes.Top(), action}
	m.typing.waiting = w
	m.perform(mode.After{Delay: letterGap, Action: func() {
		if m.typing.waiting == w {
			m.runWaitingKey()
		}
	}})
}

func (m *model) runWaitingKey() {
	w := m.typing.waiting
	m.typing.waiting = nil
	if w != nil && w.in == m.modes.Top() {
		m.typing.sentence = sentence{}
		m.perform(w.action)
	}
}

// goesOn reports whether c would make a word of the waiting key.
func (w *waitingKey) goesOn(c rune) bool {
	if w.key != "s" && (string(c) == w.key || c == 'j' || c == 'k' && w.key != "o") {
		return false
	}
	return unicode.IsLower(c) || c != 0 && strings.ContainsRune(" ,.'’:;!-", c)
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

func moves(c rune) bool { return strings.ContainsRune("jkgG", c) }

// admit sees each key first, and reports whether it is to be dispatched now.
func (m *model) admit(key tea.KeyPressMsg) bool {
	t, c := &m.typing, character(key)
	if w := t.waiting; w != nil && w.goesOn(c) {
		t.waiting = nil
		m.takeAsProse()
	} else if w != nil {
		m.runWaitingKey()
		m.held = slices.Insert(m.held, 0, tea.Msg(key))
		return false
	}
	inField := mode.Is[mode.Typist](m.modes)
	paused := m.Now().Sub(t.at) >= mode.Pause
	if t.opened != nil && !paused && (unicode.IsLower(c) || c == ' ' && t.opened.Text == "") {
		t.opened.Opening.RunsOn = true
	}
	answered := unicode.IsDigit(t.last) && c != ' ' && !t.prose
	if !inField && (paused || t.last == 0 || answered) {
		t.sentence = sentence{from: slices.Clone(m.modes), inText: m.resting.reader.InText(), rested: m.scope() != 0}
	}
	t.midWord = !inField && (unicode.IsLetter(t.last) && !moves(t.last) || t.last == ' ' && t.steps > 0)
	t.last, t.at, t.opened = c, m.Now(), nil
	switch {
	case t.prose && (c != 0 || key.Code == tea.KeyEnter || key.Code == tea.KeyBackspace):
		if key.Code == tea.KeyBackspace {
			t.last = ' '
		}
	case t.prose && key.Code == tea.KeyEscape && key.Mod == 0:
		m.notice = notice{}
		return false
	case !t.doubted || inField || c == 0 || unicode.IsDigit(c) || moves(c):
		return true
	}
	m.takeAsProse()
	return false
}

// noKey is for a character that means nothing in this mode.
func (m *model) noKey(c rune) {
	m.typing.doubted = true
	if m.typing.midWord {
		m.takeAsProse()
	} else if m.scope() != 0 {
		m.perform(mode.Say("%q is no key here. Press e to write, or ? for the keys.", string(c)))
	} else {
		m.perform(mode.Say("%q is no key here. Esc goes back.", string(c)))
	}
}

// takeAsProse ignores the rest of the sentence, and closes what its start has opened.
func (m *model) takeAsProse() {
	t := &m.typing
	if !t.prose && t.rested {
		m.modes = t.from
		if !t.inText && m.resting.reader.InText() {
			m.resting.reader.LeaveText()
		}
	}
	t.prose, t.whole = true, true
	if t.steps == 0 {
		m.perform(mode.Say("That reads as a sentence, so it was ignored. Nothing was sent. Press e first to write."))
		return
	}
	t.takeBack = t.steps
	m.perform(mode.Say("That reads as a sentence. Nothing was sent. Press u to undo what its first letters did."))
}

// noteStep counts an undo step that the person's last key has made.
func (t *typing) noteStep(depth int) {
	t.steps++
	t.takeBack, t.depth = 1, depth
	if t.whole {
		t.takeBack = t.steps
	}
}

// stepsToUndo returns how many of that many steps an undo takes back now.
func (t *typing) stepsToUndo(depth int) int {
	steps := 1
	if t.depth == depth {
		steps = max(1, min(t.takeBack, depth))
	}
	t.takeBack = 0
	return steps
}

// noteField is told of a field that the key c has opened in that mode.
func (t *typing) noteField(w *editor.Editor, c rune, in mode.Mode) {
	if _, inDecisions := in.(*decisions.Screen); !unicode.IsLetter(c) || reader.IsJump(in) || inDecisions && !t.midWord {
		return
	}
	t.opened, w.Opening.Letter = w, c
	if t.midWord && unicode.IsLower(c) && (!reader.NeedsPage(in) || c == 'e') {
		t.whole, w.Opening.MidWord = true, true
	}
}
