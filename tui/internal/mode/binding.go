package mode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/keys"
)

// Binding is one row of the key table, which drives dispatch, the footer, the help and the docs.
type Binding struct {
	// Name is one of package keys, or several with spaces between, whose keys all do it.
	// BackName is that of the same move in the other direction, if there is one.
	Name, BackName string
	// Help is its row in the help and the docs. Without it, it is left out. Teammates leaves it out of the help unless there are any.
	Help      string
	Teammates bool
	// Disabled is why it does nothing now, or nil. It is then not in the footer, and a later row may take its keys.
	Disabled *Sentence
	// Hint is its words in the footer or, if Ruled, on the rule above. A narrow footer keeps the higher ranks.
	// Shown, if set, stands before them in place of its key.
	Hint, Shown string
	Rank        int
	Ruled       bool
	// Final is set if no undo takes it back. It then waits to see whether its key is the start of a word.
	Final bool

	// letters are its keys, if it has no name.
	letters string
	// run gets the place of the key among the binding's, from 1, or -1 for one of BackName's.
	run func(place int) Action
}

// Bind returns a binding that does an action.
func Bind(name string, action Action) Binding {
	return Binding{Name: name, run: func(int) Action { return action }}
}

// Letters binds keys that are labels on the screen, and so cannot be changed.
func Letters(letters string, run func(index int) Action) Binding {
	return Binding{letters: letters, run: func(place int) Action { return run(place - 1) }}
}

// Digits binds the keys of the numbers 1 to 9, of which the footer names those that reach n choices.
func Digits(n int, run func(number int) Action) Binding {
	b := Binding{Name: "choose", Shown: "1", run: func(place int) Action { return run((place-1)%9 + 1) }}
	if n > 1 {
		b.Shown = fmt.Sprint("1-", min(n, 9))
	}
	return b
}

// Move goes forwards for 1, and back for -1.
type Move interface {
	func(by int) | func(by int) Action
}

// Pair binds a move and its opposite.
func Pair[M Move](name, backName string, move M) Binding {
	return Binding{Name: name, BackName: backName, run: func(place int) Action {
		if acts, ok := any(move).(func(int) Action); ok {
			return acts(min(place, 1))
		}
		any(move).(func(int))(min(place, 1))
		return nil
	}}
}

// Rows binds the usual keys for down and up.
func Rows[M Move](move M) Binding { return Pair("down", "up", move) }

// Ends binds the usual keys for the end and the start.
func Ends[M Move](move M) Binding { return Pair("last", "first", move) }

// Pages binds the usual keys for a page down and up.
func Pages[M Move](move M) Binding { return Pair("page_down", "page_up", move) }

// Sideways binds the usual keys for right and left.
func Sideways[M Move](move M) Binding { return Pair("right", "left", move) }

// Doc gives the binding a row in the help and the docs.
func (b Binding) Doc(help string) Binding {
	b.Help = help
	return b
}

// ForTeams marks the binding as one that concerns only teammates.
func (b Binding) ForTeams() Binding {
	b.Teammates = true
	return b
}

// Unless disables the binding if that holds, for a reason as [Say] takes it. The first reason is kept.
func (b Binding) Unless(holds bool, reason string, a ...any) Binding {
	if holds && b.Disabled == nil {
		b.Disabled = &Sentence{reason, a}
	}
	return b
}

// Footer names the binding in the footer, whenever it is enabled.
func (b Binding) Footer(hint string, rank int) Binding { return b.FooterIf(true, hint, rank) }

// FooterIf is for a key that works more often than it is worth the footer's room. The first hint that is worth it is kept.
func (b Binding) FooterIf(worth bool, hint string, rank int) Binding {
	if worth && b.Hint == "" {
		b.Hint, b.Rank = hint, rank
	}
	return b
}

// OnRule moves the hint to the rule above the footer, which teaches how to move about in the text.
func (b Binding) OnRule() Binding {
	b.Ruled = true
	return b
}

// Waits marks the binding as Final.
func (b Binding) Waits() Binding {
	b.Final = true
	return b
}

// Names returns all of the binding's, those of its move back last.
func (b Binding) Names() []string { return strings.Fields(b.Name + " " + b.BackName) }

// Key is what the footer writes before the hint.
func (b Binding) Key(m keys.Map) string {
	if b.Shown != "" {
		return b.Shown
	}
	key := m.Label(b.Names()[0])
	if letter, held := strings.CutPrefix(key, "Ctrl-"); held && len(letter) == 1 {
		return "^" + strings.ToUpper(letter)
	}
	return key
}

// Labels are its keys in the help and the docs.
func (b Binding) Labels(m keys.Map) (labels []string) {
	for _, name := range b.Names() {
		labels = append(labels, m.Labels(name)...)
	}
	return labels
}

func (b Binding) placeOf(m keys.Map, key string) int {
	if i := strings.Index(b.letters, key); i >= 0 && len(key) == 1 {
		return i + 1
	}
	for name := range strings.FieldsSeq(b.Name) {
		if i := slices.Index(m.Of(name), key); i >= 0 {
			return i + 1
		}
	}
	if slices.Contains(m.Of(b.BackName), key) {
		return -1
	}
	return 0
}

// Match is a binding whose key has been pressed.
type Match struct {
	Binding
	place int
}

// Find returns the first enabled binding that has a key, or else the last that has it.
func Find(table []Binding, m keys.Map, key string) (match Match, found bool) {
	for _, b := range table {
		place := b.placeOf(m, key)
		if place == 0 {
			continue
		}
		match, found = Match{b, place}, true
		if b.Disabled == nil {
			break
		}
	}
	return match, found
}

// Press returns what the key does, or why it does nothing.
func (m Match) Press() Action {
	if m.Disabled != nil {
		return *m.Disabled
	}
	return m.run(m.place)
}
