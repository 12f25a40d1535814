// Package follow finds lines of a text again in a later version of it, through
// insertions, moves and rewrapping. Where it cannot be sure that it has the same
// lines, it says that they are gone. Start at [New].
package follow

import (
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// distinctive is the length from which two equal texts are unlikely to be so by chance.
const distinctive = 16

// Map relates two versions of a text. It is safe for concurrent use.
type Map struct {
	before, after *version
	prose         bool
}

// New relates the lines of two versions. In prose, wrapping, indentation and the
// numbers of items and headings are no part of the text.
func New(before, after []string, prose bool) *Map {
	m := &Map{newVersion(before, prose), newVersion(after, prose), prose}
	m.align()
	return m
}

// Result is what became of some lines. Its spans are in the later version.
type Result struct {
	// At is where their text is, or the zero span if it is gone.
	At body.Span
	// Changed is set if the text is gone, or is there and has been added to or indented anew.
	Changed bool
	// Instead is what now stands in the place of a changed text, or the zero span if nothing does.
	Instead body.Span
	// Near is the line that a remark about them belongs under, or 0 for the top.
	Near int
}

// Follow finds lines of the earlier version, which are counted from 1.
func (m *Map) Follow(lines body.Span) Result {
	from, _ := slices.BinarySearch(m.before.numbers, lines.First)
	to, _ := slices.BinarySearch(m.before.numbers, lines.Last+1)
	if from == to {
		return m.followBlank(lines, from-1)
	}
	own := run{from, to}
	found, intact := m.together(own)
	if !intact {
		found, intact = m.search(own)
	}
	if found.empty() {
		return m.gone(own)
	}
	r := Result{At: m.after.span(found)}
	r.Near = r.At.Last
	r.Changed = !intact || !m.prose && !slices.Equal(m.before.text(m.before.span(own)), m.after.text(r.At))
	if r.Changed {
		r.Instead = r.At
	}
	return r
}

// together finds lines that were all matched, and still follow each other.
func (m *Map) together(own run) (run, bool) {
	first := m.before.match[own.from]
	for i := own.from; i < own.to; i++ {
		if first < 0 || m.before.match[i] != first+i-own.from {
			return run{}, false
		}
	}
	return run{first, first + own.to - own.from}, true
}

// followBlank finds empty lines by the line with text above them.
func (m *Map) followBlank(lines body.Span, above int) Result {
	shift := 0
	if above >= 0 {
		if m.before.match[above] < 0 {
			return Result{Changed: true, Near: m.gone(run{above, above + 1}).Near}
		}
		shift = m.after.numbers[m.before.match[above]] - m.before.numbers[above]
	}
	at := body.Span{First: lines.First + shift, Last: lines.Last + shift}
	if at.Last > len(m.after.lines) || strings.TrimSpace(strings.Join(m.after.text(at), "")) != "" {
		return Result{Changed: true, Near: min(at.First-1, len(m.after.lines))}
	}
	return Result{At: at, Near: at.Last}
}
