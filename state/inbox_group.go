package state

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Group is what one agent needs of the person in one session.
type Group struct {
	Snapshot *Snapshot
	// Name is the session's, with its branch.
	Name  string
	Agent AgentStatus
	// Threads are the oldest first. A group of none is there for its session's unsent note.
	Threads []*Thread
	// Since is when the agent began to be blocked, or else when the first of the threads was asked.
	Since time.Time
	// Blocked is set if the agent does nothing until one of the threads is answered.
	Blocked bool
	// Note is set if the session has an unsent note.
	Note bool
}

// Groups returns the threads that need the person and match filter: those that are unanswered,
// have a draft, or are finished by an agent that is still there. The agent that has been blocked
// longest is first, and then come the others, oldest first. The thread that the person is on
// stays when it no longer needs them, so that it does not go from under them.
func (in *Inbox) Groups(filter Filter, on Item) []Group {
	filter = in.Narrowed(filter)
	var groups []Group
	for _, snap := range in.Sessions {
		own := snap.groups(filter, on)
		if snap.Drafts.Note.Staged() && filter.Empty() && len(own) == 0 {
			own = []Group{{Snapshot: snap, Since: snap.Updated}}
		}
		for _, g := range own {
			g.Name, g.Note = in.Name(snap.ID), snap.Drafts.Note.Staged()
			groups = append(groups, g)
		}
	}
	rank := func(g Group) int {
		if g.Blocked {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Or(rank(a)-rank(b), a.Since.Compare(b.Since)) })
	return groups
}

// Narrowed is [Filter.In] for all the sessions. A word that is a tag in one means that
// tag in all, or "low" would pick "lowercases" in another.
func (in *Inbox) Narrowed(filter Filter) Filter {
	for _, snap := range in.Sessions {
		filter = filter.In(snap.Session)
	}
	return filter
}

func (s *Snapshot) groups(filter Filter, on Item) []Group {
	var groups []Group
	for _, t := range s.Threads {
		kept := t.Unanswered() || s.Drafts.Of(t.ID).Staged() || on == Item{s.ID, t.ID}
		if !kept && !t.Finished() || !filter.Match(t) {
			continue
		}
		agent := s.AgentOf(t)
		i := slices.IndexFunc(groups, func(g Group) bool { return g.Agent.ID == agent.ID && g.Agent.Client == agent.Client })
		if i < 0 {
			i, groups = len(groups), append(groups, Group{Snapshot: s, Agent: agent})
		}
		groups[i].Threads = append(groups[i].Threads, t)
	}
	for i := range groups {
		g := &groups[i]
		slices.SortStableFunc(g.Threads, func(a, b *Thread) int { return a.AskedAt().Compare(b.AskedAt()) })
		g.Since = g.Threads[0].AskedAt()
		if g.Blocked = !g.Agent.Blocked.IsZero() && slices.ContainsFunc(g.Threads, (*Thread).Unanswered); g.Blocked {
			g.Since = g.Agent.Blocked
		}
	}
	return groups
}

// About says who asks and for how long: "claude · blocked 12m", or "codex · 3h ago".
func (g Group) About(now time.Time) string {
	if len(g.Threads) == 0 {
		return ""
	}
	who := cmp.Or(g.Agent.Client, "the next agent")
	if g.Agent.State == AgentGone {
		who += ", gone"
	}
	if g.Blocked {
		return who + " · blocked " + shortAge(now.Sub(g.Since))
	}
	return who + " · " + shortAge(now.Sub(g.Since)) + " ago"
}

// AgesLast is how long a view may show an age before drawing it again.
const AgesLast = 15 * time.Second

// shortAge is a length of time in a few characters: <1m, 12m, 3h or 9d.
func shortAge(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return "<1m"
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return fmt.Sprintf("%dd", d/day)
}

// AskedAt returns when the thread came before the person: when it was posted, or when the agent
// first spoke after their last answer.
func (t *Thread) AskedAt() time.Time {
	for i, m := range slices.Backward(t.Messages) {
		if m.By != PersonSide {
			continue
		}
		if i+1 < len(t.Messages) {
			return t.Messages[i+1].At
		}
		return t.Updated
	}
	return t.Created
}

// AgentOf returns the agent that will hear the answer to t: its asker, or the one that takes
// over from an asker that is gone. It has no ID for a teammate's question, or if the next to call will.
func (s *Snapshot) AgentOf(t *Thread) AgentStatus {
	if len(t.Questions) > 0 {
		return AgentStatus{Client: "teammates"}
	}
	id := t.Asker
	if id == "" && t.Dialog.Hook != "" {
		id = dialogID
	}
	if i := slices.IndexFunc(s.Agents, func(a AgentStatus) bool { return a.ID == id }); i >= 0 {
		return s.Agents[i]
	}
	asker := s.asker(id)
	if asker == nil {
		return AgentStatus{Client: t.Dialog.Client}
	}
	// An asker that left something unfinished is listed as gone unless it has an heir, which is the latest of its client.
	for _, a := range slices.Backward(s.Agents) {
		if a.Client == asker.Client && a.State != AgentGone && s.unfinished(id) {
			return a
		}
	}
	return AgentStatus{ID: id, Client: asker.Client, State: AgentGone}
}

// Origin says whose thread it is and since when: "shop (main) · claude · 3h ago". It is "" in an [InboxOf].
func (in *Inbox) Origin(snap *Snapshot, t *Thread, now time.Time) string {
	name := in.Name(snap.ID)
	if name == "" {
		return ""
	}
	return name + " · " + Group{Agent: snap.AgentOf(t), Threads: []*Thread{t}, Since: t.AskedAt()}.About(now)
}
