package hook

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/tui/host"
)

// candidate is an agent that a hook may be running for.
type candidate struct {
	state.Presence
	// distance is the count of wrappers between the hook and the process that started the agent.
	distance int
	// named is whether it is known to be in this conversation, and taken in another.
	named, taken bool
}

// unrelated is the distance of an agent that another process started.
const unrelated = 1 << 10

// comingAgent stands in for a server that is not there yet.
func (h Handler) comingAgent(e Event) (state.Presence, bool) {
	ref, _ := h.SessionIn(h.dirOf(e))
	// At a start the server may be a moment behind its hook. It will inherit what this one would.
	if e.occasion() == onStart && ref.ID != "" && (e.Source == "startup" || e.Source == "resume") {
		return state.Presence{
			ID: "starting", Client: h.Client, Project: ref.Project,
			Started: time.Now(), Session: ref.ID, Sessions: []string{ref.ID},
		}, true
	}
	return state.Presence{}, false
}

// runningAgent finds the agent that a hook runs for. The client's id for the
// conversation is the best evidence. Not every client tells its servers that id,
// and a clear changes it, so next comes having been started by the same process.
func (h Handler) runningAgent(e Event) (state.Presence, bool) {
	ref, _ := h.SessionIn(h.dirOf(e)) // The zero Ref matches no agent.
	candidates := h.candidates(e, ref.Project)
	named := slices.ContainsFunc(candidates, func(c candidate) bool { return c.named })
	if !named && slices.ContainsFunc(candidates, func(c candidate) bool { return c.Terminal != 0 }) {
		// A daemon started them all, so only the terminal tells them apart.
		terminal := h.terminal(e)
		candidates = lists.Where(candidates, func(c candidate) bool { return c.Terminal == terminal })
	}
	if len(candidates) == 0 {
		return state.Presence{}, false
	}
	return slices.MinFunc(candidates, likelier).Presence, true
}

func (h Handler) dirOf(e Event) string { return cmp.Or(h.Dir, os.Getenv("CLAUDE_PROJECT_DIR"), e.Dir) }

func (h Handler) candidates(e Event, project string) []candidate {
	ownTool := e.occasion() == onTool && strings.Contains(e.Tool, "yourcall")
	// The event's directory follows the agent's shell, and may have left the project.
	here, _ := h.SessionIn(e.Dir)
	launchers := host.Launchers(os.Getpid())
	var candidates []candidate
	for _, p := range h.Store.Agents() {
		seen := h.Store.Hooks(p.ID).Conversation
		c := candidate{Presence: p}
		c.named = e.Conversation != "" && (e.Conversation == seen || e.Conversation == p.Conversation)
		c.taken = e.Conversation != "" && seen+p.Conversation != "" && !c.named
		if p.Single || !c.named && !ownTool && p.Project != project && p.Project != here.Project {
			continue
		}
		theirs := host.Launchers(p.PID)
		c.distance = slices.IndexFunc(launchers, func(pid int) bool { return slices.Contains(theirs, pid) })
		if c.distance < 0 {
			c.distance = unrelated
		}
		// A client that names conversations announces a new id with a start. On
		// resuming, that may come before the server, which is then given a stale one.
		restarted := e.occasion() == onStart && e.Source != "startup"
		renamed := restarted || ownTool || p.Conversation == "" || seen == "" && p.LastCall.IsZero()
		if c.named || c.distance != unrelated && (!c.taken || renamed) {
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// likelier sorts the best candidate first.
func likelier(p, q candidate) int {
	return cmp.Or(
		trueFirst(p.named, q.named),
		p.distance-q.distance,
		trueFirst(!p.taken, !q.taken),
		// Where one process holds several conversations, a tool's result shows whose server it was.
		q.LastResult.Compare(p.LastResult),
		q.Started.Compare(p.Started),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
