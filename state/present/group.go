package present

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// Group is what one agent needs of the person in one of the inbox's sessions.
type Group struct {
	Snapshot *state.Snapshot
	// Name is the session's, with its branch.
	Name  string
	Agent state.AgentStatus
	// Rows are the oldest first. A group of none is there for its session's unsent note or question.
	Rows []Row
	// Since is when the agent began to be blocked, or else when the first of the threads was asked.
	Since time.Time
	// Blocked is set if the agent does nothing until one of its threads is answered.
	Blocked bool
	// Loose says which of the session's note and question are staged, or is "".
	Loose string
}

// Groups returns the threads that match filter and are unanswered, finished or have a draft. The agent
// that has been blocked longest is first, and then come the others, oldest first. The thread that the
// person is on stays when it no longer needs them, so that it does not go from under them.
func Groups(in *state.Inbox, filter state.Filter, on state.Item) []Group {
	filter = in.Narrowed(filter)
	var groups []Group
	for _, snap := range in.Sessions {
		own, loose := groupsOf(snap, filter, on), looseStaged(snap)
		if loose != "" && filter.Empty() && len(own) == 0 {
			own = []Group{{Snapshot: snap, Since: snap.Updated}}
		}
		for _, g := range own {
			g.Name, g.Loose = in.Name(snap.ID), loose
			groups = append(groups, g)
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return a.Since.Compare(b.Since) })
	return lists.Ahead(groups, func(g Group) bool { return g.Blocked })
}

func groupsOf(snap *state.Snapshot, filter state.Filter, on state.Item) []Group {
	var groups []Group
	for _, t := range snap.Threads {
		r := Row{snap, t}
		if !r.inInbox() && r.Item() != on || !filter.Match(t) {
			continue
		}
		agent := snap.AgentOf(t)
		i := slices.IndexFunc(groups, func(g Group) bool { return g.Agent.ID == agent.ID && g.Agent.Client == agent.Client })
		if i < 0 {
			i = len(groups)
			groups = append(groups, Group{Snapshot: snap, Agent: agent, Blocked: Blocked(snap, agent)})
		}
		groups[i].Rows = append(groups[i].Rows, r)
	}
	for i := range groups {
		g := &groups[i]
		slices.SortStableFunc(g.Rows, func(a, b Row) int { return a.AskedAt().Compare(b.AskedAt()) })
		g.Since = g.Rows[0].AskedAt()
		if g.Blocked {
			g.Since = g.Agent.Blocked
		}
	}
	return groups
}

// inInbox reports whether the inbox has the row. A closed session asks nothing, but keeps what the person has written.
func (r Row) inInbox() bool {
	return r.Draft().Staged() || r.Snapshot.Closed.IsZero() && (r.Unanswered() || r.Finished())
}

// About says who asks and for how long: "claude · blocked 12m", or "codex · 3h ago".
func (g Group) About(now time.Time) string {
	if len(g.Rows) == 0 {
		return ""
	}
	who, age := cmp.Or(g.Agent.Client, "no agent yet"), shortAge(now.Sub(g.Since))
	if g.Agent.State == state.AgentGone {
		who += ", gone"
	}
	switch {
	case !g.Snapshot.Closed.IsZero():
		return who + " · session closed"
	case g.Blocked:
		return who + " · blocked " + age
	}
	return who + " · " + age + " ago"
}

// Origin says in the inbox whose thread it is and since when: "shop (main) · claude · 3h ago". Elsewhere it is "".
func Origin(in *state.Inbox, r Row, now time.Time) string {
	if in.OfOneSession() {
		return ""
	}
	g := Group{Snapshot: r.Snapshot, Agent: r.Snapshot.AgentOf(r.Thread), Rows: []Row{r}, Since: r.AskedAt()}
	return in.Name(r.Snapshot.ID) + " · " + g.About(now)
}

// Drafts returns what a send would look at: each session's threads that have a draft, and then its question and its note.
// The sessions are in the order of their first groups.
func Drafts(in *state.Inbox) []state.Item {
	sessions := in.Sessions
	if len(sessions) > 1 {
		sessions = nil
		for _, g := range Groups(in, state.Filter{}, state.Item{}) {
			if !slices.Contains(sessions, g.Snapshot) {
				sessions = append(sessions, g.Snapshot)
			}
		}
	}
	var items []state.Item
	for _, snap := range sessions {
		for _, id := range snap.Drafted() {
			items = append(items, state.Item{Session: snap.ID, Thread: id})
		}
	}
	return items
}

// looseStaged says which of a session's question and note are staged, or is "".
func looseStaged(snap *state.Snapshot) string {
	names := lists.Map(snap.Drafts.Loose(), func(id state.ThreadID) string { return strings.TrimPrefix(id.Name(), "the ") })
	if len(names) == 0 {
		return ""
	}
	return strings.Join(names, " and ") + " staged"
}
