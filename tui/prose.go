package tui

import (
	"slices"
	"strings"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// Prose is never commands. A sentence that was meant for another window gives itself away by a
// letter that is no key, or by going on after a key that no undo could take back, and which
// therefore waits. The rest of it is ignored, and one undo takes back what its start has staged.

const (
	// letterGap is how long a key waits to see whether it is the start of a word.
	letterGap = 250 * time.Millisecond
	// pause is the silence that ends a sentence.
	pause = 750 * time.Millisecond
)

// sentence is the characters typed since the last pause, answer or key such as Enter.
type sentence struct {
	// last is the latest character, and at its time.
	last rune
	at   time.Time
	// from is the mode that it began in, and inText whether the cursor was in the text.
	from   mode
	inText bool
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
	opened  *writing
	waiting *waitingKey
	// The next undo takes back that many steps, if there are still depth in all.
	takeBack, depth int
	// russian is set if the last letter was of that layout.
	russian bool
}

// waitingKey is a key whose effect is put off for a [letterGap].
type waitingKey struct {
	key string
	in  mode
	run func(*model, string)
}

// waits marks a key that no undo takes back.
func (b binding) waits() binding {
	run := b.run
	b.run = func(m *model, key string) {
		w := &waitingKey{key, m.mode, run}
		m.typing.waiting = w
		m.cmds = append(m.cmds, tea.Tick(m.keyWait, func(time.Time) tea.Msg {
			return result(func(m *model) {
				if m.typing.waiting == w {
					m.runWaitingKey()
				}
			})
		}))
	}
	return b
}

func (m *model) runWaitingKey() {
	w := m.typing.waiting
	if m.typing.waiting = nil; w != nil && w.in == m.mode {
		m.typing.sentence = sentence{}
		w.run(m, w.key)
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
	_, inField := m.mode.(typist)
	paused := m.now().Sub(t.at) >= pause
	if t.opened != nil && !paused && (unicode.IsLower(c) || c == ' ' && t.opened.Text == "") {
		t.opened.runsOn = true
	}
	answered := unicode.IsDigit(t.last) && c != ' ' && !t.prose
	if !inField && (paused || t.last == 0 || answered) {
		t.sentence = sentence{from: m.mode, inText: m.reading.cursor.on}
	}
	t.midWord = !inField && (unicode.IsLetter(t.last) && !moves(t.last) || t.last == ' ' && t.steps > 0)
	t.last, t.at, t.opened = c, m.now(), nil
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
	if m.typing.doubted = true; m.typing.midWord {
		m.takeAsProse()
	} else if m.scope()&(inThread|inReview) != 0 {
		m.say("%q is no key here. Press e to write, or ? for the keys.", string(c))
	} else {
		m.say("%q is no key here. Esc goes back.", string(c))
	}
}

// takeAsProse ignores the rest of the sentence, and closes what its start has opened.
func (m *model) takeAsProse() {
	t := &m.typing
	if !t.prose && t.from != nil && t.from.scope()&(inList|inReview) != 0 {
		if m.mode = t.from; m.reading.cursor.on && !t.inText {
			m.reading.cursor, m.reading.filled = textCursor{}, false
		}
	}
	t.prose, t.whole = true, true
	if t.steps == 0 {
		m.say("That reads as a sentence, so it was ignored. Nothing was sent. Press e first to write.")
		return
	}
	t.takeBack = t.steps
	m.say("That reads as a sentence. Nothing was sent. Press u to undo what its first letters did.")
}

// noteStep counts an undo step that the person's last key has made.
func (t *typing) noteStep(depth int) {
	if t.steps, t.takeBack, t.depth = t.steps+1, 1, depth; t.whole {
		t.takeBack = t.steps
	}
}

// noteField is told of a field that the key c has opened in that scope.
func (t *typing) noteField(w *writing, c rune, in scope) {
	if !unicode.IsLetter(c) || in == inJump || in == inDecisions && !t.midWord {
		return
	}
	t.opened, w.opener = w, c
	if t.midWord && unicode.IsLower(c) && (in != inText || c == 'e') {
		t.whole, w.midWord = true, true
	}
}

// takeLoneKeys runs the keys that follow an answer if they stand alone in a field that opened by itself.
// An E that comes before the question can have been read is about the answer just given.
func (w *writing) takeLoneKeys(m *model) {
	keys := w.Text
	if w.arrived.IsZero() || !slices.Contains([]string{"E", "S", "s", "ss"}, keys) {
		return
	}
	run := func(m *model) {
		if m.mode != mode(w) || w.Text != keys {
			return
		}
		w.Set("")
		w.leave(m)
		for i, c := range keys {
			m.held = slices.Insert(m.held, i, tea.Msg(tea.KeyPressMsg{Code: c, Text: string(c)}))
		}
	}
	if keys == "E" && m.now().Sub(w.arrived) < glance {
		run(m)
		return
	}
	m.cmds = append(m.cmds, tea.Tick(m.keyWait*(pause/letterGap), func(time.Time) tea.Msg { return result(run) }))
}

// mayBeProse reports whether the key that opened the field reads as the first letter of its text.
func (w *writing) mayBeProse() bool {
	if w.midWord || !w.runsOn {
		return w.runsOn
	}
	words := strings.FieldsFunc(strings.ToLower(string(w.opener)+w.Text), func(c rune) bool { return !unicode.IsLetter(c) })
	if w.opener == 'Q' {
		return strings.HasPrefix(words[0], "qu")
	}
	return slices.Contains(strings.Fields(text.OpeningWords), words[0]) || len(words) > 3
}
