package hook

import (
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/tui/host"
)

// Sighting is a conversation of Codex's, as something under its daemon meets it.
type Sighting struct {
	Conversation, Dir string
	// Prompted means that the person has just pressed Enter in it.
	Prompted bool
	// Served means that it had a terminal before, which may have quit.
	Served bool
}

// TerminalOf returns the process that shows a conversation, or 0 if that is not certain.
// Codex does not say, so once the hooks have worked it out they keep it in the agent's record.
func TerminalOf(store *state.Store, s Sighting) int {
	busy := map[int]bool{}
	for _, agent := range store.Agents() {
		seen := store.Hooks(agent.ID).Conversation
		if seen != "" && seen == s.Conversation {
			return agent.Terminal
		}
		busy[agent.Terminal] = seen != ""
	}
	return s.among(host.Terminals(), busy, time.Now())
}

// TerminalsIn returns the terminals whose conversations start in a directory.
func TerminalsIn(terminals []host.Terminal, dir string) []host.Terminal {
	return lists.Where(terminals, func(t host.Terminal) bool { return repo.SameFile(dir, t.Dir) })
}

const (
	// A terminal's access time moves in steps of eight seconds.
	justNow = 12 * time.Second
	// A terminal makes its first conversation as it starts.
	startUp = 10 * time.Second
)

// among weighs the evidence, the strongest first. A busy terminal is known to have shown another conversation.
func (s Sighting) among(terminals []host.Terminal, busy map[int]bool, now time.Time) int {
	resumed := lists.Where(terminals, func(t host.Terminal) bool {
		return slices.Contains(t.Args, "resume") && slices.Contains(t.Args, s.Conversation)
	})
	if len(resumed) == 1 {
		return resumed[0].PID
	}
	if s.Served {
		return 0
	}
	candidates := TerminalsIn(terminals, s.Dir)
	if s.Prompted {
		// A terminal may resume a conversation of another directory, so those that resume count too.
		typedIn := lists.Where(terminals, func(t host.Terminal) bool {
			here := slices.ContainsFunc(candidates, func(c host.Terminal) bool { return c.PID == t.PID })
			return now.Sub(t.Typed) < justNow && (here || slices.Contains(t.Args, "resume") && !busy[t.PID])
		})
		if len(typedIn) == 1 {
			return typedIn[0].PID
		}
		if len(typedIn) > 1 {
			candidates = typedIn
		}
	} else if len(candidates) == 1 && !busy[candidates[0].PID] {
		return candidates[0].PID
	}
	made := madeAt(s.Conversation)
	makers := lists.Where(candidates, func(t host.Terminal) bool {
		return !busy[t.PID] && made.After(t.Started) && made.Sub(t.Started) < startUp
	})
	if len(makers) == 1 {
		return makers[0].PID
	}
	return 0
}

// madeAt reads the time in a conversation's id, which is a UUID of version 7. Any other id gives the zero time.
func madeAt(conversation string) time.Time {
	id, err := uuid.Parse(conversation)
	if err != nil || id.Version() != 7 {
		return time.Time{}
	}
	return time.Unix(id.Time().UnixTime())
}

// terminal returns the process that shows the event's conversation, where a daemon runs the hook.
func (h Handler) terminal(e Event) int {
	// Codex reports a start with the conversation's first prompt.
	prompted := e.occasion() == onPrompt || e.occasion() == onStart && e.Source != "compact"
	return TerminalOf(h.Store, Sighting{Conversation: e.Conversation, Dir: e.Dir, Prompted: prompted})
}
