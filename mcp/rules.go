package mcp

import (
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// maxRules is the most bytes that an agent is told of the rules, unasked.
const maxRules = 2000

// Rules writes the first of the rules that fit, or "" for none. Advice is that for the agent's tools.
func Rules(rules []state.Decision, advice Advice) string {
	if len(rules) == 0 {
		return ""
	}
	rest := func(n int) string {
		return fmt.Sprintf("And %s, which %s lists.", text.Count(n, "older rule"), advice.Decisions)
	}
	const heading, room = "The user's rules for this repository, from their reviews:", maxRules - 120
	lines := []string{heading}
	for i, d := range rules {
		entry := decisionName(d.ID, d.Tag()) + ":\n" + quote(d.Answer)
		if i == 0 && len(heading+entry) >= room {
			entry = start(entry, room-len(heading)-80) + "… (" + advice.Decisions + " has the rest of it)"
		}
		if len(strings.Join(lines, "\n")+entry) >= room {
			return text.JoinLines(append(lines, rest(len(rules)-i))...)
		}
		lines = append(lines, entry)
	}
	return text.JoinLines(lines...)
}

// rules gives those that no hook has told the agent.
func (h *host) rules() string {
	conversations := []string{h.Conversation, h.Store.Hooks(h.agent.ID()).Conversation}
	rules, _ := h.Store.UntoldRules(h.agent.Current().Project, conversations...) // Whatever needs the decisions reports a file that cannot be read.
	return Rules(rules, h.lead.Advice)
}
