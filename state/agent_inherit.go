package state

import (
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
)

// inherit gives the agent the threads and feedback of each asker that it succeeds.
func (a *Agent) inherit(x *tx) {
	for _, old := range slices.Clone(x.Askers) {
		if old.ID != a.id && x.leavesWork(old.ID) && a.succeeds(old) {
			for _, t := range x.Threads {
				if t.Asker == old.ID {
					x.editThread(t).Asker = a.id
				}
			}
			a.readdress(x, func(f Feedback) bool { return f.To == old.ID })
			x.edit()
			x.Askers = slices.DeleteFunc(x.Askers, func(have Asker) bool { return have.ID == old.ID })
			a.enter(x)
		}
	}
}

// succeeds reports whether the agent looks like old, restarted: old is gone,
// had the same client, and made its last call before this agent started. One
// that ran beside old is a different conversation, and must not get its answers.
func (a *Agent) succeeds(old Asker) bool {
	return a.store.succeeds(a.self(), old) && a.store.ended(old.ID)
}

func (s *Store) succeeds(me Presence, old Asker) bool {
	if me.Single || old.Client != me.Client || s.alive(old.ID) || !me.startedAfter(old.LastTurn) {
		return false
	}
	var last Presence
	if safeID(old.ID) {
		liveness.Read(s.home.Agents(old.ID), &last) // Once it is swept away, the session's account of it stands.
	}
	if me.Boot != "" && me.Boot == last.Boot {
		return max(last.StartedUp, last.LastCallUp) < me.StartedUp
	}
	return me.startedAfter(old.LastCall) && me.startedAfter(last.LastCall)
}

// startedAfter goes by the wall clock. A call that lies in the future was made before
// that clock was set back, and so before the start of an agent that started since.
func (p Presence) startedAfter(call time.Time) bool {
	now := clock()
	if p.Boot != "" && p.Boot == liveness.Boot() && call.After(now) {
		const drift = time.Second
		startedByThisClock := now.Add(-time.Duration(liveness.Uptime() - p.StartedUp))
		if p.Started.Sub(startedByThisClock) > drift {
			return call.Before(p.Started) // It started before the clock was set back too.
		}
	}
	return call.Before(p.Started) || call.After(now) && !p.Started.After(now)
}

// claim gives the agent the feedback that is for the next one to call, and the
// threads without an asker that it is about.
func (a *Agent) claim(x *tx) {
	if a.self().Single {
		return
	}
	for i, f := range x.Feedback {
		if a.store.awaited(x.Thread(f.Thread)) {
			continue
		}
		// A thread that came back from the archive may name an asker that the session has dropped.
		if f.To != "" && (x.asker(f.To) != nil || x.Thread(f.Thread) == nil || x.Thread(f.Thread).Asker != f.To) {
			continue
		}
		a.enter(x)
		x.Feedback[i].To = a.id
	}
	for _, f := range x.Feedback {
		if t := x.Thread(f.Thread); f.To == a.id && t != nil && t.Asker != a.id && x.asker(t.Asker) == nil {
			x.editThread(t).Asker = a.id
		}
	}
}

// orphaned reports whether t is there for the agent to take over: its asker is
// gone. Teammates' questions never pass to anyone.
func (a *Agent) orphaned(t *Thread) bool {
	return t.Asker != a.id && len(t.Questions) == 0 && !a.store.awaited(t) && a.store.ended(t.Asker)
}

// takeOver makes an orphaned thread the agent's own. The notes for its asker
// come along: they were sent with its answers, and may have no other heir.
func (a *Agent) takeOver(x *tx, t *Thread) {
	if gone := t.Asker; a.orphaned(t) {
		x.editThread(t).Asker = a.id
		a.readdress(x, func(f Feedback) bool { return f.Thread == t.ID || f.Thread == "" && f.To == gone && gone != "" })
	}
}

// readdress passes records to the agent, and starts their printing again.
func (a *Agent) readdress(x *tx, passes func(Feedback) bool) {
	x.editFeedback(passes, func(f *Feedback) { f.passTo(a.id); f.Inherited = true })
}

// leavesWork reports whether an heir of the asker would have anything to take up.
func (s *Session) leavesWork(asker string) bool {
	return s.unfinished(asker) || slices.ContainsFunc(s.Feedback, func(f Feedback) bool { return f.To == "" })
}

// unfinished reports whether an asker has unresolved threads or feedback due.
func (s *Session) unfinished(asker string) bool {
	return slices.ContainsFunc(s.Threads, func(t *Thread) bool { return t.Asker == asker && t.Status != Resolved && (!t.OfTurns() || t.Owed()) }) ||
		slices.ContainsFunc(s.Feedback, func(f Feedback) bool { return f.To == asker && f.due() && !f.Returned })
}

func (s *Session) refersTo(asker string) bool {
	return slices.ContainsFunc(s.Threads, func(t *Thread) bool { return t.Asker == asker }) ||
		slices.ContainsFunc(s.Feedback, func(f Feedback) bool { return f.To == asker })
}
