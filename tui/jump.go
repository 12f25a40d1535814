package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// jumpLabels are given out from the top of the screen down. Each is one key.
const jumpLabels = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890,./;'[]-=<>?:"{}_+!@#$%^&*()`

// jump shows a letter beside each stop on screen, and waits for one of them.
type jump struct{}

func (jump) scope() scope { return inJump }

// labelled returns the indexes of the stops that have a label, in the order of [jumpLabels].
func (r *reading) labelled() []int {
	var indexes []int
	for i, s := range r.page.Stops {
		if r.inView(s) && len(indexes) < len(jumpLabels) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (r *reading) drawLabels(rows []string) {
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

// jumpTo goes to the stop with that label and opens a comment there. In a range it only moves the end.
func (m *model) jumpTo(t *state.Thread, label string) {
	r := &m.reading
	stops, n := r.labelled(), strings.Index(jumpLabels, label)
	if n >= len(stops) {
		m.say("No line has the letter %s.", label)
		return
	}
	m.browse()
	r.goTo(stops[n], 0)
	if at := r.under(); r.cursor.ranging() || at.Kind == page.OnFile || at.Comment != nil && isSent(at.Comment) {
		return
	}
	m.comment(t)
}
