package reader

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// jumpLabels are given out from the top of the screen down. Each is one key.
const jumpLabels = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890,./;'[]-=<>?:"{}_+!@#$%^&*()`

// jump shows a letter beside each stop on screen, and waits for one of them.
type jump struct{ *Reader }

// IsJump reports whether a mode's keys are labels, and so never the letters of a word.
func IsJump(m mode.Mode) bool {
	_, ok := m.(jump)
	return ok
}

func (j jump) Keys() []mode.Binding {
	return []mode.Binding{
		mode.BindKeys("label", strings.Join(strings.Split(jumpLabels, ""), " "), j.pick).Footer("a-Z the letter beside a line", 9),
		mode.Pair("scroll_down", "pgdown space", "scroll_up", "pgup", j.ScrollPages).Footer("Space page", 7),
		mode.Bind("back", "esc", mode.Close{Mode: j}).Footer("Esc cancel", 5),
	}
}

// pick goes to the stop with that label and opens a comment there. In a range it only moves the end.
func (j jump) pick(label string) mode.Action {
	stops, n := j.labelled(), strings.Index(jumpLabels, label)
	if n >= len(stops) {
		return mode.Say("No line has the letter %s.", label)
	}
	j.goTo(stops[n], 0)
	if at := j.under(); j.cursor.ranging() || StartsFile(at) || at.Comment != nil && isSent(at.Comment) {
		return mode.Close{Mode: j}
	}
	return mode.Steps{mode.Close{Mode: j}, j.Comment}
}

// labelled returns the indexes of the stops that have a label, in the order of [jumpLabels].
func (r *Reader) labelled() []int {
	var indexes []int
	for i, s := range r.page.Stops {
		if r.inView(s) && len(indexes) < len(jumpLabels) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (r *Reader) drawLabels(rows []string) {
	s := r.page
	for n, i := range r.labelled() {
		at := s.Stops[i]
		row := max(at.First, r.top)
		if row-r.top >= len(rows) {
			continue
		}
		column := 0
		if at.Cells > 0 {
			column = look.Clamp(r.columnOf(at, s.Lines[row])-1, 0, s.Width)
		}
		text := rows[row-r.top]
		label := s.Warn(s.Reversed(s.Bold(jumpLabels[n : n+1])))
		rows[row-r.top] = look.Pad(ansi.Cut(text, 0, column), column) + ansi.ResetStyle + label + ansi.TruncateLeft(text, column+1, "")
	}
}
