package tui

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
)

// chip is a choice on the bar under a thread, and where it lies for the mouse.
type chip struct {
	number, row, from, to int
}

// bar sets choices side by side. Each label is cut to most cells, but the last of a row takes what is left.
func (s *page) bar(t *state.Thread, choices []state.Choice, most int) (lines []string, chips []chip) {
	const gap = "   "
	line := ""
	for i, c := range choices {
		text := s.chipText(t, c, most)
		last := i == len(choices)-1 || cellWidth(line+text+gap+s.chipText(t, choices[i+1], most)) > s.width
		if last {
			text = cut(s.chipText(t, c, far), s.width-cellWidth(line))
		}
		chips = append(chips, chip{c.Number, len(lines), cellWidth(line), cellWidth(line + text)})
		if last {
			lines, line = append(lines, line+text), ""
		} else {
			line += text + gap
		}
	}
	return lines, chips
}

func (s *page) chipText(t *state.Thread, c state.Choice, most int) string {
	label := cut(clean(c.Label), most)
	switch d := s.snap.Drafts.Of(t.ID); {
	case d != nil && slices.Contains(d.Choices, c.Value):
		label = s.good(s.bold(join(" ", "✎", state.Rank(d.Choices, c.Value), label)))
	case c.Option != nil && c.Option.Status == state.Eliminated:
		label = s.dim("✗ " + s.struck(label))
	case c.Option != nil && c.Option.Status == state.Selected:
		label = s.good("● " + label)
	case !c.Open:
		label = s.dim(label)
	case c.Option != nil && c.Option.Status == state.Recommended:
		label = s.warn("★ ") + label
	}
	return s.number(c.Number, c.Open) + label
}

// replies writes the quick replies into the page, whole, one under the other.
func (s *page) replies(t *state.Thread) {
	s.gap()
	d := s.snap.Drafts.Of(t.ID)
	for _, c := range t.Choices()[len(t.Options):] {
		style, label := plain, c.Label
		if d != nil && slices.Contains(d.Choices, c.Value) {
			style, label = s.good, join(" ", "✎", state.Rank(d.Choices, c.Value), label)
		}
		first := s.hanging(s.number(c.Number, true), label, style)
		s.lines[first].choice = c.Number
	}
}

// setBar puts the quick replies on the bar, and the options too if their cards may be out of sight.
func (r *reading) setBar(t *state.Thread, height int) {
	s, choices, most := r.page, t.Choices(), clamp(height/5, 1, 3)
	replies := choices[len(t.Options):]
	if t.Finished() {
		replies = nil // They asked what to do, and that is done.
	}
	r.bar, r.chips = s.bar(t, replies, far)
	if len(r.bar) > most || slices.ContainsFunc(replies, func(c state.Choice) bool { return cellWidth(clean(c.Label))+6 > s.width }) {
		s.replies(t)
		r.bar, r.chips = nil, nil
	}
	if len(s.lines)+len(r.bar)+min(1, len(r.bar)) > height && len(t.Options) > 0 && !t.Converged() && !t.Finished() {
		// The labels grow for as long as they fit.
		for label := 10; label <= 40; label += 2 {
			bar, chips := s.bar(t, choices, label)
			if len(bar) > most {
				break
			}
			r.bar, r.chips = bar, chips
		}
	}
	if len(r.bar) > 0 && height > 2 {
		// The empty line above the bar is given up if that lets the whole page show.
		if r.height = height - len(r.bar); len(s.lines) > r.height || r.cursor.on {
			r.height -= min(1, height/7)
		}
	} else {
		r.bar, r.chips = nil, nil
	}
}

// barRow is where the bar begins: one line under a short page, else at the bottom.
func (r *reading) barRow(area int) int {
	return min(len(r.page.lines)+len(r.editor.rows)+1, area-len(r.bar))
}
