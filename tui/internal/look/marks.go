package look

import (
	"cmp"
	"fmt"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/hue"
)

func (l Palette) Ticks(d state.Delivery) string {
	return [...]string{state.Saved: "", state.Handed: l.Dim("✓"), state.Confirmed: l.Good("✓✓")}[d]
}

func (l Palette) Glyph(snap *state.Snapshot, t *state.Thread) string {
	switch d := snap.Drafts.Of(t.ID); {
	case d.Flagged(t):
		return l.Warn(l.Bold("!"))
	case d.Staged():
		return l.Good("✎")
	case t.Unanswered():
		return l.Accent("●")
	case t.Status == state.Deferred:
		return l.Dim("◌")
	case t.Status == state.Resolved:
		return l.Dim("·")
	case t.Progress == state.Working:
		return l.Warn("◐")
	case t.Progress == state.Done:
		return l.Good("◆")
	}
	return l.Dim("○")
}

// Askers is who asked a thread, in the place of its tags.
func (l Palette) Askers(t *state.Thread) string {
	names := t.Askers()
	if len(names) > 1 {
		return l.Dim(fmt.Sprintf("%s +%d", Cut(Clean(names[0]), 8), len(names)-1))
	}
	return l.Dim(Cut(Clean(names[0]), 20))
}

func (l Palette) Agent(a state.AgentStatus) string {
	style := map[state.AgentState]func(string) string{
		state.AgentListening: l.Good, state.AgentWorking: l.Warn, state.AgentIdle: l.Dim, state.AgentGone: l.Bad,
	}[a.State]
	words := string(a.State)
	if a.State == state.AgentWorking && a.On != "" {
		words += " on " + string(a.On)
	}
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
