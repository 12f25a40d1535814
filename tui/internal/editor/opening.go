package editor

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// Opening is how an editor came to be open, which tells whether what is typed was meant for it.
type Opening struct {
	// Letter is the key that opened it. MidWord is set if that followed a letter, and RunsOn if one followed it.
	Letter          rune
	MidWord, RunsOn bool
	// Unasked is when it opened by itself, on a question that takes only words.
	Unasked time.Time
}

// mayBeProse reports whether the key that opened the field reads as the first letter of its text.
func (o Opening) mayBeProse(typed string) bool {
	if o.MidWord || !o.RunsOn {
		return o.RunsOn
	}
	words := strings.FieldsFunc(strings.ToLower(string(o.Letter)+typed), func(c rune) bool { return !unicode.IsLetter(c) })
	if o.Letter == 'Q' {
		return strings.HasPrefix(words[0], "qu")
	}
	return slices.Contains(strings.Fields(text.OpeningWords), words[0]) || len(words) > 3
}

// loneKeys runs the keys that follow an answer if they stand alone in a field that opened by itself.
// An E that comes before the question can have been read is about the answer just given.
func (w *Editor) loneKeys() mode.Action {
	keys := w.Text
	if w.Opening.Unasked.IsZero() || !slices.Contains([]string{"E", "S", "s", "ss"}, keys) {
		return nil
	}
	run := func() mode.Action {
		if w.Text != keys {
			return nil
		}
		w.Set("")
		return mode.Steps{w.leave(), mode.Type(keys)}
	}
	if keys == "E" && w.Now().Sub(w.Opening.Unasked) < mode.Reflex {
		return run
	}
	return mode.After{Delay: mode.Pause, Action: mode.IfOpen{Mode: w, Action: run}}
}
