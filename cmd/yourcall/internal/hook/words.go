package hook

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
)

// signature starts what a hook says, since a client does not name the hook to the model.
const signature = "yourcall: "

const newerLine = "A newer yourcall has written the session, so this one cannot read the user's answers. " +
	"The user has to upgrade yourcall and restart its MCP server."

func dueLine(agent state.Presence, due []state.Notice) string {
	return "The user's feedback is waiting (" + subjects(agent, due) + "). " +
		mcp.AdviceFor(agent.Tools).Fetch + " returns it."
}

func owedLines(agent state.Presence, p state.Pending) []string {
	var lines []string
	if advice := mcp.AdviceFor(agent.Tools); len(p.Owed) > 0 {
		lines = append(lines, strings.TrimSpace("Owed: "+threadNames(agent, p.Owed)+". "+
			"The user has answered there, and "+advice.Read+" gives the answers. "+advice.Owed))
	}
	if p.Unanswered > 0 {
		lines = append(lines,
			fmt.Sprintf("Unanswered: %d of the threads that you posted. That is not approval.", p.Unanswered))
	}
	return lines
}

// subjects names what feedback is about: "T1, T4, a note".
func subjects(agent state.Presence, notices []state.Notice) string {
	var threads []state.Item
	var others []string
	for _, n := range notices {
		switch {
		case n.Thread != "":
			threads = append(threads, state.Item{Session: n.Session, Thread: n.Thread})
		case n.Verb == state.VerbNothing:
			others = append(others, "nothing to add")
		default:
			others = append(others, "a note")
		}
	}
	slices.Sort(others)
	return strings.Trim(threadNames(agent, threads)+", "+strings.Join(slices.Compact(others), ", "), ", ")
}

func threadNames(agent state.Presence, threads []state.Item) string {
	const most = 30
	var names []string
	seen := map[state.Item]bool{}
	for _, m := range threads {
		if !seen[m] {
			seen[m] = true
			names = append(names, mcp.Qualify(agent.Session, m.Session, string(m.Thread)))
		}
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// WakeLine names what is due, or else what is owed, and the tool that returns it. With neither it is "".
func WakeLine(agent state.Presence, due []state.Notice, owed []state.Item) string {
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
			about = " " + mcp.Qualify(agent.Session, n.Session, id)
		}
		fmt.Fprintf(&line, "[User %s%s via %s] ", n.Verb, about, n.Via)
	}
	return line.String()
}

func summary(agent state.Presence, notices []state.Notice) string {
	return "[User left feedback in yourcall, about " + subjects(agent, notices) + "] "
}

// ownLine matches what [WakeLine] and [NewsLine] write.
var ownLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[User [\w .,/-]+ (in yourcall(, about [\w .,/-]+)?|via \w+)\]( Call \w+\.)? ?`)
})

// withoutOwnLines returns a prompt without the lines that yourcall has typed or queued into it.
func withoutOwnLines(prompt string) string {
	if strings.Contains(prompt, "[User ") {
		prompt = ownLine().ReplaceAllString(prompt, "")
	}
	return strings.TrimSpace(prompt)
}

// isWakeLine reports whether a prompt is a [WakeLine] and no more.
func isWakeLine(prompt string) bool {
	return strings.Contains(prompt, "] Call ") && withoutOwnLines(prompt) == ""
}
