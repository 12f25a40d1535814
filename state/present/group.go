package present

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// Group is one agent in one of the inbox's sessions, with what it needs of the person there.
type Group struct {
	Snapshot *state.Snapshot
	// Name is the session's, with its branch.
	Name  string
	Agent state.AgentStatus
	// Rows are the oldest first. A group of none is there for a running agent, or for its session's unsent note or question.
	Rows []Row
	// Since is when the agent began to be blocked, or else when the first of the threads was asked.
	Since time.Time
	// Blocked is set if the agent does nothing until one of its threads is answered, or its permission prompt is.
	Blocked bool
	// Quiet is set for an agent that needs nothing. It is drawn as one line, which stands for its own thread if Rows has that.
	Quiet bool
	// Loose says which of the session's note and question are staged, or is "".
	Loose string
}

// Groups returns the running agents, and the threads that match filter and are unanswered, finished or have a draft.
// The agent that has been blocked longest is first, then come the others that need the person, oldest first, and then the quiet ones.
// The thread that the person is on stays when it no longer needs them, so that it does not go from under them.
func Groups(in *state.Inbox, filter state.Filter, on state.Item) []Group {
	filter = in.Narrowed(filter)
	var groups []Group
	for _, snap := range in.Sessions {
		own, loose := groupsOf(snap, filter, on), looseStaged(snap)
		if loose != "" && filter.Empty() && !slices.ContainsFunc(own, func(g Group) bool { return !g.Quiet }) {
			own = append(own, Group{Snapshot: snap, Since: snap.Updated})
		}
		for _, u := range in.Unheard {
			listed := slices.ContainsFunc(snap.Agents, func(a state.AgentStatus) bool { return a.ID == u.ID })
			if u.Session.ID == snap.ID && filter.Empty() && !listed {
				own = append(own, Group{Snapshot: snap, Agent: u.AgentStatus, Quiet: true})
			}
		}
		for _, g := range own {
			if g.Name = in.Name(snap.ID); !g.Quiet {
				g.Loose = loose
			}
			groups = append(groups, g)
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Or(a.rank()-b.rank(), a.Since.Compare(b.Since)) })
	return withoutEchoes(groups, on)
}

// Agents returns the inbox's first group of each agent.
func Agents(in *state.Inbox) []Group {
	var agents []Group
	for _, g := range Groups(in, state.Filter{}, state.Item{}) {
		listed := slices.ContainsFunc(agents, func(a Group) bool { return a.Agent.ID == g.Agent.ID && a.Snapshot != g.Snapshot })
		if g.Agent.ID != "" && !listed {
			agents = append(agents, g)
		}
	}
	return agents
}

func (g Group) rank() int {
	switch {
	case g.Blocked:
		return 0
	case g.Quiet:
		return 3
	case g.Agent.State == state.AgentGone && !slices.ContainsFunc(g.Rows, func(r Row) bool { return !r.OfTurns() }):
		return 2
	}
	return 1
}

// withoutEchoes drops the quiet line of an agent that is listed for another session already.
func withoutEchoes(groups []Group, on state.Item) []Group {
	var kept []Group
	for _, g := range lists.Ahead(groups, func(g Group) bool { return !g.Quiet || len(g.Rows) > 0 }) {
		elsewhere := slices.ContainsFunc(kept, func(k Group) bool { return k.Agent.ID == g.Agent.ID && k.Snapshot != g.Snapshot })
		if !g.Quiet || !elsewhere || len(g.Rows) > 0 && g.Rows[0].Item() == on {
			kept = append(kept, g)
		}
	}
	return kept
}

func groupsOf(snap *state.Snapshot, filter state.Filter, on state.Item) []Group {
	var groups []Group
	of := func(agent state.AgentStatus) *Group {
		i := slices.IndexFunc(groups, func(g Group) bool {
			return g.Agent.ID == agent.ID && g.Agent.Client == agent.Client && g.Agent.Thread == agent.Thread
		})
		if i < 0 {
			i = len(groups)
			groups = append(groups, Group{Snapshot: snap, Agent: agent, Blocked: Blocked(snap, agent) || agent.Doing == state.DoingPermission})
		}
		return &groups[i]
	}
	for _, t := range snap.Threads {
		r := Row{snap, t}
		if (r.inInbox() || r.Item() == on && (!t.OfTurns() || r.ownAgent().ID == "")) && filter.Match(t) {
			g := of(snap.AgentOf(t))
			g.Rows = append(g.Rows, r)
		}
	}
	for i := range groups {
		g := &groups[i]
		slices.SortStableFunc(g.Rows, func(a, b Row) int { return a.AskedAt().Compare(b.AskedAt()) })
		g.Since = g.Rows[0].AskedAt()
	}
	for _, agent := range snap.Agents {
		if own := snap.Thread(agent.Thread); agent.Watchable() && (filter.Empty() || own != nil && filter.Match(own)) {
			of(agent).addOwn(own, on)
		}
	}
	for i := range groups {
		if g := &groups[i]; g.Agent.Doing == state.DoingPermission {
			g.Since = g.Agent.Since
		} else if g.Blocked {
			g.Since = g.Agent.Blocked
		}
	}
	return groups
}

// addOwn adds a running agent's own thread, which may be nil, where that asks nothing by itself.
func (g *Group) addOwn(own *state.Thread, on state.Item) {
	r := Row{g.Snapshot, own}
	switch {
	case len(g.Rows) == 0:
		g.Quiet = !g.Blocked && !NeedsWaking(g.Snapshot, g.Agent)
		if !g.Quiet {
			g.Since = g.Agent.Since
		}
		if own != nil {
			g.Rows = []Row{r}
		}
	case own == nil || r.inInbox():
	case r.Prompting():
		g.Rows = slices.Insert(g.Rows, 0, r)
	case r.Item() == on, own.Turns.Unread && g.Agent.Doing == state.DoingWait:
		g.Rows = append(g.Rows, r)
	}
}

// inInbox reports whether the row has something for the person. A closed session asks nothing,
// but keeps what the person has written, and its agents still take turns.
func (r Row) inInbox() bool {
	return r.Draft().Staged() || (r.Snapshot.Closed.IsZero() || r.OfTurns()) && (r.Unanswered() || r.Finished())
}

// Needs reports whether the group needs the person.
func (g Group) Needs() bool {
	if g.Quiet {
		return false
	}
	return g.Blocked || NeedsWaking(g.Snapshot, g.Agent) || slices.ContainsFunc(g.Rows, func(r Row) bool { return r.inInbox() && r.Unanswered() })
}

// Warns reports whether the agent gets no further without the person, which its heading should stress.
func (g Group) Warns() bool {
	return g.Blocked || g.Agent.Doing == state.DoingFailed || NeedsWaking(g.Snapshot, g.Agent)
}

// About says who it is, what it is at and for how long: "claude · blocked 12m", or "codex · 3h ago".
func (g Group) About(now time.Time) string {
	if len(g.Rows) == 0 && g.Agent.ID == "" {
		return ""
	}
	return g.Who() + " · " + g.State(now)
}

// Who names the agent.
func (g Group) Who() string {
	if g.Agent.State == state.AgentGone {
		return g.Agent.Client + ", gone"
	}
	return cmp.Or(g.Agent.Client, "no agent yet")
}

// State is [Group.About] without the agent's name.
func (g Group) State(now time.Time) string {
	age, posted := shortAge(now.Sub(g.Since)), slices.ContainsFunc(g.Rows, func(r Row) bool { return !r.OfTurns() })
	switch {
	case g.Agent.Doing == state.DoingPermission, g.Agent.Doing == state.DoingFailed && !NeedsWaking(g.Snapshot, g.Agent):
	case posted && !g.Snapshot.Closed.IsZero():
		return "session closed"
	case g.Blocked:
		return "blocked " + age
	case NeedsWaking(g.Snapshot, g.Agent):
		return "needs waking"
	case g.Agent.State == state.AgentGone, posted && g.Agent.Process == 0:
		return age + " ago"
	case g.Quiet && g.Agent.State == state.AgentListening:
		return "listening " + shortAge(now.Sub(g.Agent.Since))
	}
	if own := g.Snapshot.Thread(g.Agent.Thread); g.Quiet && own != nil && !own.Accepted() && g.Agent.State == state.AgentIdle {
		return join(" · ", StateOf(g.Agent, now), turnGist(own).Short)
	}
	return StateOf(g.Agent, now)
}

// Task is the prompt that the agent works on or last worked on, unless a row under the heading says that. It may be "".
func (g Group) Task() string {
	if !g.Quiet && slices.ContainsFunc(g.Rows, func(r Row) bool { return r.OfTurns() && r.Line() == g.Agent.Prompt }) {
		return ""
	}
	return g.Agent.Prompt
}

// Origin says in the inbox whose thread it is and since when: "shop (main) · claude · 3h ago". Elsewhere it is "".
func Origin(in *state.Inbox, r Row, now time.Time) string {
	if in.OfOneSession() {
		return ""
	}
	g := Group{Snapshot: r.Snapshot, Agent: r.Snapshot.AgentOf(r.Thread), Rows: []Row{r}, Since: r.AskedAt()}
	if !r.OfTurns() {
		g.Agent = state.AgentStatus{ID: g.Agent.ID, Client: g.Agent.Client, State: g.Agent.State}
	}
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
