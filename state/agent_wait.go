package state

import (
	"context"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state/lists"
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

// waiter is an open wait, which is known by the channel that has it look again.
type waiter = <-chan struct{}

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
	w := a.store.hub.Subscribe(ctx, a.store.home.Sessions())
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	a.say(func(p *Presence) {
		if timeout > 0 && p.blockedSince(Hooks{}).IsZero() {
			p.Blocked = clock().UTC()
		}
		a.setWaits(append(a.waits[max(0, len(a.waits)+1-maxWaits):], w))
	})
	defer func() { a.endWait(w, end) }()

	for timedOut := false; ; {
		switch open, newest := a.standing(w); {
		case ctx.Err() != nil:
			a.say(func(p *Presence) { p.Interrupted = clock().UTC() })
			return Handover{}, Cancelled
		case newest:
			h, answered := a.collect(room, ends)
			outdated := h.Newer() != nil
			if !answered && (outdated || timedOut) {
				h = a.Collect(room)
				answered = slices.ContainsFunc(h.Print, ends) // A send may come in the wait's last instant.
			}
			switch {
			case answered:
				return h, Answered
			case outdated:
				return h, Outdated
			case timedOut:
				return h, TimedOut
			}
		case !open || timedOut:
			return Handover{}, Superseded
		}
		select {
		case <-w:
		case <-ctx.Done():
		case <-timer.C:
			timedOut = true
		}
	}
}

func (a *Agent) standing(w waiter) (open, newest bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	i := slices.Index(a.waits, w)
	return i >= 0, i >= 0 && i == len(a.waits)-1
}

// setWaits replaces the open waits, and has the others look where they now stand. The caller holds mu.
func (a *Agent) setWaits(waits []waiter) {
	if len(a.waits) > 1 {
		a.store.hub.Changed(a.store.home.Sessions())
	}
	a.waits = waits
	a.presence.Listening, a.presence.Waits = len(waits) > 0, len(waits)
}

func (a *Agent) endWait(w waiter, end WaitEnd) {
	a.say(func(p *Presence) {
		if end == Answered || end == Cancelled {
			p.Blocked = time.Time{}
		}
		left := a.waits
		if end == Answered { // It supersedes those that began before it.
			left = left[slices.Index(left, w)+1:]
		}
		a.setWaits(lists.Where(left, func(other waiter) bool { return other != w }))
	})
}
