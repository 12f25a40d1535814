package hook

import (
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// witness serves an event at which a hook has nothing to say.
func (h Handler) witness(e Event) error {
	agent, found := h.runningAgent(e)
	// Codex ends a conversation a minute after its terminal has left it, perhaps for another.
	if found && e.Name == "SessionEnd" && !h.isIn(agent, e.Conversation) {
		agent, found = state.Presence{}, false
	}
	var err error
	interrupted := e.Name == "Interrupt" || e.Interrupted
	if found && e.Subagent == "" && (interrupted || e.Name == "StopFailure" || e.Name == "SessionEnd") {
		err = h.Store.UpdateHooks(agent.ID, func(record *state.Hooks) {
			if e.Name == "SessionEnd" || record.Turn == "" || record.Turn == e.turn() || !record.At.After(e.At.Add(-lateBy)) {
				endTurn(record, h.Client, e.Name == "StopFailure")
			}
		})
	}
	h.observe(e, agent, outcome{})
	return err
}

// lateBy is how long after the next turn's prompt the end of a turn may still be reported.
const lateBy = 3 * time.Second

func (h Handler) isIn(agent state.Presence, conversation string) bool {
	seen := h.Store.Hooks(agent.ID).Conversation
	return seen == conversation || seen == "" && agent.Conversation == conversation
}

// endTurn notes a turn that has ended with no Stop. Unless a Codex is ready for a
// prompt, it would hold a queued line unseen, or run it with no terminal or over a dialog.
func endTurn(record *state.Hooks, client string, ready bool) {
	setIdle(record, true)
	if client == "codex" && !ready {
		record.Wakeable = false
	}
}
