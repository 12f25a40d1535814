package hook

import (
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// room is how many bytes of the person's feedback a refusal can carry. A client cuts the middle out of a
// longer message: Codex at about 10,000 bytes, and Claude Code at 50,000. The rest is for the fixed words.
func (h Handler) room() int {
	if h.Client == "codex" {
		return 8_000
	}
	return 30_000
}

// size counts what Codex's escaping of markup adds.
func size(message string) int {
	return len(message) + 4*(strings.Count(message, "&")+strings.Count(message, "<")+strings.Count(message, ">"))
}

// fitting returns the first notices, as many as a refusal has room for.
func (h Handler) fitting(notices []state.Notice) []state.Notice {
	room := h.room()
	for i := range notices {
		if room -= size(mcp.Notices(h.Store, notices[i:i+1])) + len("\n"); room < 0 {
			return notices[:i]
		}
	}
	return notices
}

// restLine tells the model of the notices that a refusal has left out, which stay due.
func (h Handler) restLine(e Event, left int) string {
	if left == 0 {
		return ""
	}
	agent, _ := h.runningAgent(e)
	return fmt.Sprintf("That is not all: %s of the user's feedback did not fit here. Before you go on, call yourcall's %s, which returns the rest.",
		text.Count(left, "more piece"), mcp.AdviceFor(agent.Tools).Fetch)
}
