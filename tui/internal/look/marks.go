package look

import (
	"cmp"
	"fmt"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/hue"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// Ticks draws how far something that was sent has got.
func (l Palette) Ticks(d state.Delivery) string {
	return [...]string{state.Saved: "", state.Handed: l.Dim("✓"), state.Confirmed: l.Good("✓✓")}[d]
}

// Glyph draws where a thread stands.
func (l Palette) Glyph(mark present.Mark) string {
	if mark == present.Held {
		return l.Warn(l.Bold("!"))
	}
	return l.OfMark(mark)(map[present.Mark]string{
		present.Staged: "✎", present.Unread: "●", present.Deferred: "◌", present.Resolved: "·", present.Working: "◐", present.Done: "◆", present.Waiting: "○",
	}[mark])
}

// OfMark returns the style of words that go with a mark.
func (l Palette) OfMark(mark present.Mark) func(string) string {
	switch mark {
	case present.Held, present.Working:
		return l.Warn
	case present.Staged, present.Done:
		return l.Good
	case present.Unread:
		return l.Accent
	default:
		return l.Dim
	}
}

// Askers is who asked a thread, in the place of its tags.
func (l Palette) Askers(t *state.Thread) string {
	names := t.Askers()
	if len(names) > 1 {
		return l.Dim(fmt.Sprintf("%s +%d", Cut(Clean(names[0]), 8), len(names)-1))
	}
	return l.Dim(Cut(Clean(names[0]), 20))
}

// Agent draws who an agent is and what it is at.
func (l Palette) Agent(snap *state.Snapshot, a state.AgentStatus) string {
	style := map[state.AgentState]func(string) string{
		state.AgentListening: l.Good, state.AgentWorking: l.Warn, state.AgentIdle: l.Dim, state.AgentGone: l.Bad,
	}[a.State]
	words := present.Doing(snap, a)
	if a.State != state.AgentListening && a.Total > 1 {
		words += fmt.Sprintf(" %d/%d", a.Done, a.Total)
	}
	return l.Dim(Clean(cmp.Or(a.Client, "agent"))) + " " + style(words)
}

// Tag colours only a severity.
func (l Palette) Tag(tag string) string {
	if !hue.IsSeverity(tag) {
		return l.Dim(Clean(tag))
	}
	return l.paint(l.Theme.Hue(hue.OfTag(tag)), Clean(tag))
}
