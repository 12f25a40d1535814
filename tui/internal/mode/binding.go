package mode

import (
	"fmt"
	"strings"
)

// Binding is one row of the key table, which drives dispatch, the footer, the help and the docs.
type Binding struct {
	// Name says what it does, and Keys are its keys, with spaces between. In several modes, one name has one first key.
	Name, Keys string
	// BackName and BackKeys are those of the same move in the other direction, if there is one.
	BackName, BackKeys string
	// Label and Help are its row in the help and the docs. Without them it is left out.
	Label, Help string
	// Disabled is why it does nothing now, or "". It is then not in the footer, and a later row may take its keys.
	Disabled string
	// Hint is its "key words" in the footer or, if Ruled, on the rule above. A narrow footer keeps the higher ranks.
	Hint  string
	Rank  int
	Ruled bool
	// Final is set if no undo takes it back. It then waits to see whether its key is the start of a word.
	Final bool

	run func(key string) Action
}

// Bind returns a binding that does an action.
func Bind(name, keys string, action Action) Binding {
	return BindKeys(name, keys, func(string) Action { return action })
}

// BindKeys returns a binding whose keys each mean something else.
func BindKeys(name, keys string, run func(key string) Action) Binding {
	return Binding{Name: name, Keys: keys, run: run}
}

// Digits binds 1 to 9.
func Digits(name string, run func(number int) Action) Binding {
	return BindKeys(name, "1 2 3 4 5 6 7 8 9", func(key string) Action { return run(int(key[0] - '0')) })
}

// UpTo names the digits that reach n choices, such as 1-3.
func UpTo(n int) string {
	if n <= 1 {
		return "1"
	}
	return fmt.Sprint("1-", min(n, 9))
}

// Move goes forwards for 1, and back for -1.
type Move interface {
	func(by int) | func(by int) Action
}

// Pair binds a move and its opposite.
func Pair[M Move](name, keys, backName, backKeys string, move M) Binding {
	b := BindKeys(name, keys, func(key string) Action {
		by := 1
		if among(backKeys, key) {
			by = -1
		}
		if acts, ok := any(move).(func(int) Action); ok {
			return acts(by)
		}
		any(move).(func(int))(by)
		return nil
	})
	b.BackName, b.BackKeys = backName, backKeys
	return b
}

// Rows binds the usual keys for down and up.
func Rows[M Move](move M) Binding { return Pair("down", "j down", "up", "k up", move) }

// Ends binds the usual keys for the end and the start.
func Ends[M Move](move M) Binding { return Pair("last", "G end", "first", "g home", move) }

// Pages binds the usual keys for a page down and up.
func Pages[M Move](move M) Binding {
	return Pair("page_down", "space pgdown", "page_up", "b pgup", move)
}

// Sideways binds the usual keys for right and left.
func Sideways[M Move](move M) Binding { return Pair("right", "l right", "left", "h left", move) }

// Doc gives the binding a row in the help and the docs.
func (b Binding) Doc(label, help string) Binding {
	b.Label, b.Help = label, help
	return b
}

// Unless disables the binding if that holds, for that reason. The first reason is kept.
func (b Binding) Unless(holds bool, reason string, a ...any) Binding {
	if holds && b.Disabled == "" {
		b.Disabled = fmt.Sprintf(reason, a...)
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

// Press returns what a key of the binding does, or why it does nothing.
func (b Binding) Press(key string) Action {
	if b.Disabled != "" {
		return Notice(b.Disabled)
	}
	return b.run(key)
}

// Match returns the first enabled binding that has a key, or else the last that has it.
func Match(table []Binding, key string) (match Binding, found bool) {
	for _, b := range table {
		if !among(b.Keys, key) && !among(b.BackKeys, key) {
			continue
		}
		if b.Disabled == "" {
			return b, true
		}
		match, found = b, true
	}
	return match, found
}

func among(keys, key string) bool { return strings.Contains(" "+keys+" ", " "+key+" ") }
