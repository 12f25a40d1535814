package state

import (
	"context"
	"slices"
	"time"
)

// WaitEnd is why a wait ended.
type WaitEnd int

// The ends of a wait. Superseded and Cancelled do not come with a [Handover].
const (
	// Answered means that sent feedback was left to print.
	Answered WaitEnd = iota
	// TimedOut means that none came in time, which is not consent.
	TimedOut
	// Superseded means that a newer wait of the same agent got the feedback, or will.
	Superseded
	// Cancelled means that the context ended, so nobody will read the result.
	Cancelled
	// Outdated means that a newer yourcall has written one of the agent's sessions,
	// so that no answer could arrive from there. [Handover.Errors] says which.
	Outdated
)

// maxWaits is how many waits of one agent stay open. A client may abandon any
// number without saying so, and each holds one of the server's workers.
const maxWaits = 16

type waiter struct {
	superseded chan struct{}
	// newest receives when the waits begun after this one have ended without an answer.
	newest chan struct{}
}

// Wait is [Agent.Collect], once sent feedback is left to print or after timeout.
// Waits may overlap, because clients abandon calls without saying so. The newest
// is the one most likely to be read, so it gets the feedback, and the older ones
// then end without it.
func (a *Agent) Wait(ctx context.Context, timeout time.Duration, room Room) (Handover, WaitEnd) {
	return a.wait(ctx, timeout, room, Notice.endsWait)
}

// WaitForNews is [Agent.Wait] for a call that has changed something. Its agent has moved
// on, so feedback that was printed before does not end it, though the result repeats that.
func (a *Agent) WaitForNews(ctx context.Context, timeout time.Duration, room Room) (Handover, WaitEnd) {
	return a.wait(ctx, timeout, room, Notice.isNews)
}

func (a *Agent) wait(ctx context.Context, timeout time.Duration, room Room, ends func(Notice) bool) (_ Handover, end WaitEnd) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	changed := a.store.hub.Subscribe(ctx, a.store.home.Sessions())
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	w := &waiter{make(chan struct{}), make(chan struct{}, 1)}
	a.say(func(p *Presence) {
		a.waits = append(a.waits, w)
		a.endOldest(len(a.waits) - maxWaits)
		if timeout > 0 && p.blockedSince(Hooks{}).IsZero() {
			p.Blocked = clock().UTC()
		}
		p.Listening, p.Waits = true, len(a.waits)
	})
	defer func() { a.endWait(w, end) }()

	for timedOut := false; ; {
		if ctx.Err() != nil {
			a.say(func(p *Presence) { p.Interrupted = clock().UTC() })
			return Handover{}, Cancelled
		}
		if a.isNewest(w) {
			switch h, ok := a.collect(room, ends); {
			case ok:
				a.supersede(w)
				return h, Answered
			case h.Newer() != nil:
				return a.collectAtEnd(w, room, ends, Outdated)
			case timedOut:
				return a.collectAtEnd(w, room, ends, TimedOut)
			}
		} else if timedOut {
			return Handover{}, Superseded
		}
		select {
		case <-changed:
		case <-w.newest:
		case <-ctx.Done():
		case <-timer.C:
			timedOut = true
		case <-w.superseded:
			return Handover{}, Superseded
		}
	}
}

// collectAtEnd allows for a send in the wait's last instant.
func (a *Agent) collectAtEnd(w *waiter, room Room, ends func(Notice) bool, end WaitEnd) (Handover, WaitEnd) {
	h := a.Collect(room)
	if !slices.ContainsFunc(h.Print, ends) {
		return h, end
	}
	a.supersede(w)
	return h, Answered
}

func (a *Agent) isNewest(w *waiter) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.waits) > 0 && a.waits[len(a.waits)-1] == w
}

// supersede ends the waits that began before w.
func (a *Agent) supersede(w *waiter) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.endOldest(slices.Index(a.waits, w))
}

// endOldest ends up to n waits. The caller holds mu.
func (a *Agent) endOldest(n int) {
	for ; n > 0; n-- {
		close(a.waits[0].superseded)
		a.waits = a.waits[1:]
	}
}

func (a *Agent) endWait(w *waiter, end WaitEnd) {
	a.say(func(p *Presence) {
		if end == Answered || end == Cancelled {
			p.Blocked = time.Time{}
		}
		a.waits = slices.DeleteFunc(a.waits, func(have *waiter) bool { return have == w })
		p.Listening, p.Waits = len(a.waits) > 0, len(a.waits)
		if p.Listening {
			select {
			case a.waits[len(a.waits)-1].newest <- struct{}{}:
			default:
			}
		}
	})
}
