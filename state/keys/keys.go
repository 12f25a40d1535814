// Package keys names the bindings of both views, and gives each its keys: the person's own, or else the default.
package keys

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// The timings of typing, which are the same in both views.
const (
	// Moment is how long a key that cannot be undone waits for the rest of a word.
	Moment = 250 * time.Millisecond
	// Stall is how late that wait may end before a view takes it that it was held up, and has keys yet to read.
	Stall = 30 * time.Millisecond
	// Pause is the silence that ends a burst of keys, and with it a mute.
	Pause = 750 * time.Millisecond
	// Echo is how long after a send its key, with nothing left to send, is taken for the second half of the same habit.
	Echo = 3 * time.Second
)

// Map holds the keys that the person has set, by their bindings' names. Nil is the defaults.
// A key is a character, or is spelled as in "ctrl+s", "esc" and "shift+tab".
type Map map[string][]string

var byName = sync.OnceValue(func() map[string]binding {
	all := map[string]binding{}
	for in, rows := range defaults() {
		for name, keys := range rows {
			all[name] = binding{strings.Fields(keys), in}
		}
	}
	return all
})

type binding struct {
	keys []string
	in   screens
}

// Names returns the name of every binding, in the order of the alphabet.
func Names() []string { return slices.Sorted(maps.Keys(byName())) }

// Of returns a binding's keys.
func (m Map) Of(name string) []string {
	if own, set := m[name]; set {
		return own
	}
	return byName()[name].keys
}

// Label is a binding's first key as a screen shows it, such as "Ctrl-s". One that has none shows its name.
func (m Map) Label(name string) string {
	if keys := m.Of(name); len(keys) > 0 {
		return label(keys[0])
	}
	return "[" + name + "]"
}

// Labels are a binding's keys as the help shows them: all that the person has set, or else the first default.
func (m Map) Labels(name string) []string {
	own, set := m[name]
	switch {
	case name == "choose" && !set:
		return []string{"1…9"}
	case !set:
		return []string{m.Label(name)}
	}
	return lists.Map(own, label)
}

func label(key string) string {
	if shown := map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→", "pgup": "PgUp", "pgdown": "PgDn"}[key]; shown != "" {
		return shown
	}
	if utf8.RuneCountInString(key) == 1 {
		return key
	}
	if modifier, rest, held := strings.Cut(key, "+"); held {
		return label(modifier) + "-" + label(rest)
	}
	return strings.ToUpper(key[:1]) + key[1:]
}

// Sprintf is [fmt.Sprintf] for a sentence that names bindings in braces: "Press {reply} to write."
func (m Map) Sprintf(format string, a ...any) string {
	pieces := strings.Split(format, "{")
	for i, piece := range pieces[1:] {
		name, rest, _ := strings.Cut(piece, "}")
		pieces[i+1] = strings.ReplaceAll(m.Label(name), "%", "%%") + rest
	}
	return fmt.Sprintf(strings.Join(pieces, ""), a...)
}

// Types reports whether a key would write a character in a text field.
func Types(key string) bool { return key == "space" || utf8.RuneCountInString(key) == 1 }

// Stray says what the start of an ignored sentence has done, as [Map.Sprintf] takes it.
func Stray(staged bool) string {
	if staged {
		return "Nothing was sent, and {undo} takes back what was just staged."
	}
	return "Nothing was staged or sent."
}
