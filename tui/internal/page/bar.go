package page

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// Chip is a choice on the bar under a thread, and where it lies for the mouse.
type Chip struct {
	Number, Row, From, To int
}

// Bar sets choices side by side. Each label is cut to most cells, but the last of a row takes what is left.
func (s *Page) Bar(t *state.Thread, choices []state.Choice, most int) (lines []string, chips []Chip) {
	const gap = "   "
	line := ""
	for i, c := range choices {
		text := s.chipText(t, c, most)
		last := i == len(choices)-1 || look.Width(line+text+gap+s.chipText(t, choices[i+1], most)) > s.Width
		if last {
			text = look.Cut(s.chipText(t, c, look.Far), s.Width-look.Width(line))
		}
		chips = append(chips, Chip{c.Number, len(lines), look.Width(line), look.Width(line + text)})
		if last {
			lines, line = append(lines, line+text), ""
		} else {
			line += text + gap
		}
	}
	return lines, chips
}

func (s *Page) chipText(t *state.Thread, c state.Choice, most int) string {
	label := look.Cut(look.Clean(c.Label), most)
	switch d := s.Snap.Drafts.Of(t.ID); {
	case d != nil && slices.Contains(d.Choices, c.Value):
		label = s.Good(s.Bold(look.Join(" ", "✎", present.Rank(d.Choices, c.Value), label)))
	case c.Option != nil && c.Option.Status == state.Eliminated:
		label = s.Dim("✗ " + s.Struck(label))
	case c.Option != nil && present.OptionStatus(t, c.Option) == state.Selected:
		label = s.Good("● " + label)
	case !c.Open:
		label = s.Dim(label)
	case c.Option != nil && c.Option.Status == state.Recommended:
		label = s.Warn("★ ") + label
	}
	return s.number(c.Number, c.Open) + label
}

// Replies writes the quick replies into the page, whole, one under the other.
func (s *Page) Replies(t *state.Thread) {
	s.Gap()
	s.begin(present.InReplies)
	d := s.Snap.Drafts.Of(t.ID)
	for _, c := range t.Choices()[len(t.Options):] {
		style, label := look.Plain, c.Label
		if d != nil && slices.Contains(d.Choices, c.Value) {
			style, label = s.Good, look.Join(" ", "✎", present.Rank(d.Choices, c.Value), label)
		}
		first := s.Hanging(s.number(c.Number, true), label, style)
		s.Lines[first].Choice = c.Number
	}
}
