package state

import (
	"cmp"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// Doing is what an agent is at, more exactly than its [AgentState].
type Doing string

// What an agent can be at.
const (
	DoingWork Doing = "working"
	// DoingSilent is in a turn, and has given no sign for a while.
	DoingSilent Doing = "silent"
	// DoingWait waits for an answer in yourcall, and DoingPermission for one in its own terminal.
	DoingWait        Doing = "waiting"
	DoingPermission  Doing = "permission"
	DoingFinished    Doing = "finished"
	DoingFailed      Doing = "failed"
	DoingInterrupted Doing = "interrupted"
	// DoingNothing has had no prompt, or has no hooks that would say more.
	DoingNothing Doing = "idle"
	DoingGone    Doing = "gone"
)

// silentAfter is longer than most commands and replies take.
const silentAfter = 2 * time.Minute

// hooked reports whether setup gives that client hooks, so that each of its agents is in the inbox.
func hooked(client string) bool { return client == "claude" || client == "codex" || client == "gemini" }

// Watchable reports whether the agent runs, and is of a client whose every agent has a row in the inbox.
func (a AgentStatus) Watchable() bool {
	return a.State != AgentGone && hooked(a.Client) && a.Doing != ""
}

// company is the living agents of every project, as one look has found them.
type company struct {
	// present are the oldest first.
	present []Presence
	watched []*Watched
	// missing is set if an agent has gone, and its record does not say so yet.
	missing bool
}

func (s *Store) company() company {
	c := company{present: s.Agents()}
	slices.SortFunc(c.present, func(a, b Presence) int { return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID)) })
	for _, w := range s.allWatched() {
		if w.lives(func(id string) bool { return c.server(id) != nil }) {
			c.watched = append(c.watched, w)
		} else if w.Gone.IsZero() {
			c.missing = true
		}
	}
	slices.SortFunc(c.watched, func(a, b *Watched) int { return cmp.Or(a.Entered.Compare(b.Entered), cmp.Compare(a.ID, b.ID)) })
	return c
}

func (c company) server(id string) *Presence {
	return firstWhere(c.present, func(p Presence) bool { return p.ID == id })
}

// recordsOf returns those of the agents that a server serves. A client's first event may have come before its server.
func (c company) recordsOf(p Presence) []*Watched {
	return lists.Where(c.watched, func(w *Watched) bool {
		if w.Server != "" || w.Client != p.Client || p.Single || p.Shared {
			return w.Server == p.ID
		}
		return p.Conversation != "" && p.Conversation == w.Conversation || w.Process == cmp.Or(p.Terminal, p.Parent) && w.Session.Project == p.Project
	})
}

// serverless returns the records that belong to none of the servers.
func (c company) serverless() []*Watched {
	return lists.Where(c.watched, func(w *Watched) bool {
		return w.Server == "" && !slices.ContainsFunc(c.present, func(p Presence) bool { return slices.Contains(c.recordsOf(p), w) })
	})
}

// watching adds to an agent's status what its hooks have seen.
func (s *Session) watching(a AgentStatus, w *Watched) AgentStatus {
	a.Process, a.Prompt = w.Process, w.Prompt
	if t := s.ownThread(w.ID); t != nil {
		a.Thread = t.ID
	}
	sign := slices.MaxFunc([]time.Time{w.At, a.Since}, time.Time.Compare)
	a.Doing, a.Since, a.Detail = Doing(w.Phase), w.Since, w.Outcome
	switch {
	case len(w.Prompts) > 0:
		a.Doing, a.Since, a.Detail = DoingPermission, w.Prompts[0].At, w.Prompts[0].Text
	case w.Phase == PhaseReady:
		a.Doing = DoingNothing
	case w.Phase == PhaseWorking && age(sign) > silentAfter:
		a.Doing, a.Since, a.Detail = DoingSilent, sign, w.Prompt
	case w.Phase == PhaseWorking:
		a.Detail = w.Prompt
	}
	if a.State != AgentListening && a.Doing == DoingWork {
		a.State = AgentWorking
	} else if a.State != AgentListening && a.Doing != DoingSilent {
		a.State = AgentIdle
	}
	return a
}

// waiting says so of an agent that does nothing until the person answers one of the threads that it posted.
func (s *Session) waiting(a AgentStatus) AgentStatus {
	asks := func(t *Thread) bool {
		return t.Asker == a.ID && t.Unanswered() && !t.OfTurns() && t.StartedBy != PersonSide
	}
	over := a.Doing == DoingFinished || !a.Blocked.IsZero() && a.Doing != DoingFailed
	if a.Doing != DoingPermission && (a.State == AgentListening || over && s.Closed.IsZero() && slices.ContainsFunc(s.Threads, asks)) {
		a.Blocked = cmp.Or(a.Blocked, a.Since)
		if a.Doing != DoingFinished {
			a.Detail = ""
		}
		a.Doing, a.Since = DoingWait, a.Blocked
	}
	return a
}

// Unheard is an agent that runs, of which no hook has spoken, and that has made no call.
type Unheard struct {
	Session Ref
	AgentStatus
}

func (s *Store) unheard(c company) []Unheard {
	var list []Unheard
	for _, p := range c.present {
		if hooked(p.Client) && !p.Single && !p.Shared && p.LastCall.IsZero() && len(c.recordsOf(p)) == 0 {
			ref := Ref{ID: p.Session, Project: p.Project}
			list = append(list, Unheard{ref, (&Session{Ref: ref}).statusOf(p, s.Hooks(p.ID))})
		}
	}
	return list
}

// sessions returns those that the agents of the hooked clients have a row in.
func (c company) sessions() []Ref {
	refs := mapped(c.watched, func(w *Watched) Ref { return w.Session })
	for _, p := range c.present {
		if hooked(p.Client) && !p.Single && (!p.Shared || !p.LastCall.IsZero()) && safeID(p.Session) && len(c.recordsOf(p)) == 0 {
			refs = append(refs, Ref{ID: p.Session, Project: p.Project})
		}
	}
	return refs
}
