package main

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui"
)

// hookAgent finds the agent that a hook runs for. The client's id for the
// conversation is the best evidence. Not every client tells its servers that id,
// and a clear changes it, so next comes having been started by the same process.
func (a *app) hookAgent(e hookEvent, client string) (state.Presence, bool) {
	type candidate struct {
		state.Presence
		// distance is the count of wrappers between the hook and the process that started the agent.
		distance int
		// named is whether it is known to be in this conversation, and taken in another.
		named, taken bool
	}
	const unrelated = 1 << 10
	ownTool := e.occasion() == onTool && strings.Contains(e.Tool, "yourcall")
	// The event's directory follows the agent's shell, and may have left the project.
	ref, here := a.sessionOrNone(cmp.Or(a.Dir, os.Getenv("CLAUDE_PROJECT_DIR"), e.Dir)), a.sessionOrNone(e.Dir)
	launchers := tui.Launchers(os.Getpid())
	var candidates []candidate
	for _, p := range a.store.Agents() {
		seen := a.store.Hooks(p.ID).Conversation
		c := candidate{Presence: p, named: e.Conversation != "" && (e.Conversation == seen || e.Conversation == p.Conversation)}
		c.taken = e.Conversation != "" && seen+p.Conversation != "" && !c.named
		if !c.named && !ownTool && p.Project != ref.Project && p.Project != here.Project {
			continue
		}
		theirs := tui.Launchers(p.PID)
		if c.distance = slices.IndexFunc(launchers, func(pid int) bool { return slices.Contains(theirs, pid) }); c.distance < 0 {
			c.distance = unrelated
		}
		// A client that names conversations announces a new id with a start. On
		// resuming, that may come before the server, which is then given a stale one.
		renamed := e.occasion() == onStart && e.Source != "startup" || ownTool || p.Conversation == "" || seen == "" && p.LastCall.IsZero()
		if c.named || c.distance != unrelated && (!c.taken || renamed) {
			candidates = append(candidates, c)
		}
	}
	if len(candidates) == 0 {
		// At a start the server may be a moment behind its hook. It will inherit what this one would.
		if e.occasion() == onStart && ref.ID != "" && (e.Source == "startup" || e.Source == "resume") {
			return state.Presence{ID: "starting", Client: cmp.Or(client, "claude"), Project: ref.Project, Started: time.Now(), Session: ref.ID, Sessions: []string{ref.ID}}, true
		}
		return state.Presence{}, false
	}
	first := func(a, b bool) int {
		if a == b {
			return 0
		}
		return map[bool]int{true: -1, false: 1}[a]
	}
	// Where one process holds several conversations, a tool's result shows whose server it was.
	best := slices.MinFunc(candidates, func(p, q candidate) int {
		return cmp.Or(first(p.named, q.named), p.distance-q.distance, first(!p.taken, !q.taken), q.LastResult.Compare(p.LastResult), q.Started.Compare(p.Started))
	})
	return best.Presence, true
}

// sessionOrNone returns the session that a server would start in there, or the zero Ref.
func (a *app) sessionOrNone(dir string) state.Ref {
	ref, _ := a.sessionIn(dir)
	return ref
}
