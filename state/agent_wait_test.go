package state

import (
	"context"
	"fmt"
	"testing"
	"time"
)

type ended struct {
	Handover
	end WaitEnd
}

// listen starts a wait, and returns once it has begun.
func (f *fixture) listen(ctx context.Context) <-chan ended {
	waits := func() int {
		f.agent.mu.Lock()
		defer f.agent.mu.Unlock()
		return len(f.agent.waits)
	}
	before, done := waits(), make(chan ended, 1)
	go func() {
		h, end := f.agent.Wait(ctx, patience, ample)
		done <- ended{h, end}
	}()
	f.eventually("the wait began", func() bool { return waits() > before })
	return done
}

func (f *fixture) ends(wait <-chan ended, how WaitEnd, notices string) {
	f.t.Helper()
	got := <-wait
	if got.end != how || told(got.Print) != notices {
		f.t.Fatalf("the wait ended as %d with %q, want %d with %q", got.end, told(got.Print), how, notices)
	}
}

func TestAMoveRidesAlongButOnlyASendEndsAWait(t *testing.T) {
	f := newFixture(t)
	f.play(design(), Eliminate{"T1.2", "too much"})
	wait := f.listen(t.Context())
	pane := f.process()
	pane.play(Recommend{Option: "T1.3"}, Undo{}, choose("T1", "1"), Send{})
	f.ends(wait, Answered, "eliminated T1 Events too much; selected T1 Outbox")
}

func TestAnEmptySendEndsEveryAgentsWait(t *testing.T) {
	f := newFixture(t)
	codex := f.as(f.start("codex"))
	first, second := f.listen(t.Context()), codex.listen(t.Context())
	f.do(Send{})
	f.ends(first, Answered, "had nothing to add")
	f.ends(second, Answered, "had nothing to add")
}

func TestTheNewestWaitGetsTheFeedback(t *testing.T) {
	f := newFixture(t)
	f.apply(finding("A"))
	oldest, older, newest := f.listen(t.Context()), f.listen(t.Context()), f.listen(t.Context())
	f.do(reply("T1", "yes")...)
	f.ends(newest, Answered, "replied T1 yes")
	f.ends(older, Superseded, "")
	f.ends(oldest, Superseded, "")
	f.hears("replied T1 yes (repeat)")
}

func TestAnOlderWaitGoesOnWhenTheNewestIsCancelled(t *testing.T) {
	f := newFixture(t)
	f.apply(finding("A"))
	ctx, cancel := context.WithCancel(t.Context())
	older, newest := f.listen(t.Context()), f.listen(ctx)
	cancel()
	f.ends(newest, Cancelled, "")
	f.do(reply("T1", "yes")...)
	f.ends(older, Answered, "replied T1 yes")
}

func TestACancelledWaitTakesNothing(t *testing.T) {
	f := newFixture(t)
	f.play(finding("A"), reply("T1", "yes"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, end := f.agent.Wait(ctx, patience, ample)
	f.equal("cancelled", end == Cancelled, "true")
	f.hears("replied T1 yes")
}

func TestAWaitRunsOut(t *testing.T) {
	f := newFixture(t)
	f.play(design(), Eliminate{Option: "T1.2"})
	start := time.Now()
	h, end := f.agent.Wait(t.Context(), 30*time.Millisecond, ample)
	f.equal("timed out, and not early", end == TimedOut && time.Since(start) >= 30*time.Millisecond, "true")
	f.equal("notices", told(h.Print), "eliminated T1 Events")
}

func TestAWaitCatchesUpWithoutFileEvents(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.store.PollOnly()
	f.apply(finding("A"))
	wait := f.listen(t.Context())
	start := time.Now()
	f.process().do(reply("T1", "yes")...)
	f.ends(wait, Answered, "replied T1 yes")
	f.equal("before its timeout", time.Since(start) < patience/2, "true")
}

func TestTheOldestWaitEndsWhenThereAreTooMany(t *testing.T) {
	f := newFixture(t)
	f.apply(finding("A"))
	ends := make([]chan WaitEnd, maxWaits+1)
	for i := range ends {
		ends[i] = make(chan WaitEnd, 1)
		go func() { _, end := f.agent.Wait(t.Context(), time.Hour, ample); ends[i] <- end }()
		f.eventually("the wait begins", func() bool { return f.agent.self().Waits > i || len(ends[0]) > 0 })
	}
	f.equal("the oldest", <-ends[0], fmt.Sprint(Superseded))
	f.play(reply("T1", "yes"))
	f.equal("the newest", <-ends[maxWaits], fmt.Sprint(Answered))
	for _, end := range ends[1:maxWaits] {
		f.equal("one between", <-end, fmt.Sprint(Superseded))
	}
}
