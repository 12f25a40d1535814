package hook

import (
	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
)

// rules returns what to tell the agent of the repository's rules, which is something only at a start. Agent is zero if there is no server.
// A resumed conversation still has those that it was told. After a clear or a compaction it has none.
func (h Handler) rules(e Event, agent state.Presence) string {
	if e.occasion() != onStart || h.Background {
		return ""
	}
	ref, err := h.SessionIn(h.dirOf(e))
	if err != nil {
		return ""
	}
	var remembered []string
	if e.Source != "clear" && e.Source != "compact" {
		remembered = append(remembered, e.Conversation)
	}
	rules, _ := h.Store.UntoldRules(ref.Project, remembered...) // A file that cannot be read must not fail the start.
	if len(rules) > 0 {
		h.Store.NoteRulesTold(e.Conversation, rules[0].ID)
	}
	return mcp.Rules(rules, mcp.AdviceFor(agent.Tools))
}
