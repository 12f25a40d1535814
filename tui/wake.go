package tui

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
)

// wakeAgent has a line typed into the pane of an agent that has something to hear.
func (m *model) wakeAgent() {
	if m.Wake == nil {
		m.say("No agent can be woken from here.")
		return
	}
	wake, ref := m.Wake, m.snap.Ref
	m.report(func() (string, error) { return wake(ref) })
}

// needsWaking reports whether something that the person sent waits for an idle agent.
func (m *model) needsWaking() bool {
	return m.Wake != nil && slices.ContainsFunc(m.snap.Agents, func(a state.AgentStatus) bool {
		return a.State == state.AgentIdle && slices.ContainsFunc(m.snap.Feedback, func(f state.Feedback) bool {
			return f.Sent && !f.Handed && (f.To == a.ID || f.To == "")
		})
	})
}
