package hook

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
)

// WakeLine names what is due, or else what is owed, and the tool that returns it. With neither it is "".
func WakeLine(agent state.Presence, due []state.Notice, owed []state.Mention) string {
	switch advice := mcp.AdviceFor(agent.Tools); {
	case len(due) > 0:
		return summary(agent, due) + "Call " + strings.Fields(advice.Fetch)[0] + ". "
	case len(owed) > 0:
		return "[User answered " + threadNames(agent, owed) + " in yourcall] Call " + advice.Read + ". "
	}
	return ""
}

// NewsLine tells what the person has just done. It has ids in place of labels, since an agent wrote those.
func NewsLine(agent state.Presence, news []state.Notice) string {
	const most = 5
	if len(news) > most {
		return summary(agent, news)
	}
	var line strings.Builder
	for _, n := range news {
		about := ""
		if id := cmp.Or(string(n.Option), string(n.Thread)); id != "" {
			about = " " + qualified(agent, n.Session, id)
		}
		fmt.Fprintf(&line, "[User %s%s via %s] ", n.Verb, about, n.Via)
	}
	return line.String()
}

func summary(agent state.Presence, notices []state.Notice) string {
	return "[User left feedback in yourcall, about " + subjects(agent, notices) + "] "
}
