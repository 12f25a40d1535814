package hook

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/tui/host"
)

// Lookout keeps the records of agents true where their clients give no event, and wakes an idle Codex.
type Lookout struct {
	Store *state.Store

	mu sync.Mutex
	// trails has the turns that the last look followed, by the id of the record or the server.
	trails map[string]*trail
}

const (
	// lookEvery is the pause between looks while a turn runs or a prompt shows, and restEvery the pause otherwise.
	lookEvery = 250 * time.Millisecond
	restEvery = 500 * time.Millisecond
	// viewsRestEvery is longer, since few agents lack a server.
	viewsRestEvery = 2 * time.Second
)

// Serve looks after the agents of the server in this process, until ctx ends. At rest it only looks at the times
// of a few directories. Every running agent has such a process, and a user may have only 128 file watchers.
func (l *Lookout) Serve(ctx context.Context) {
	paths := l.Store.Paths()
	presences, records := dirClock{path: paths.Agents()}, dirClock{path: paths.Turns()}
	waker := newCodexWaker(l.Store)
	var own []state.Presence
	var followed []state.Watched
	for pause := restEvery; sleep(ctx, pause); {
		moved := presences.moved()
		if moved || len(own) == 0 {
			own = l.ownAgents()
		}
		if records.moved() || moved {
			followed = l.toFollow(own)
		}
		l.lookAt(followed)
		if slices.ContainsFunc(own, func(p state.Presence) bool { return p.Client == "codex" }) {
			waker.attend(ctx, moved, l.ownAgents)
		}
		pause = restEvery
		if len(followed) > 0 {
			pause = lookEvery
		}
	}
}

func (l *Lookout) ownAgents() []state.Presence {
	return lists.Where(l.Store.Agents(), func(p state.Presence) bool { return p.PID == os.Getpid() })
}

// toFollow returns those of a server's agents that are in a turn or at a prompt.
func (l *Lookout) toFollow(own []state.Presence) []state.Watched {
	followed := l.busyRecords(func(w state.Watched) bool {
		return slices.ContainsFunc(own, func(p state.Presence) bool { return p.ID == w.Server })
	})
	// With builtin off there are no records, but waking still has to know when a turn is over.
	for _, agent := range own {
		hooks := l.Store.Hooks(agent.ID)
		recorded := slices.ContainsFunc(followed, func(w state.Watched) bool { return w.Server == agent.ID && w.Phase == state.PhaseWorking })
		if !recorded && !hooks.Idle && hooks.Transcript != "" {
			followed = append(followed, state.Watched{
				Client: agent.Client, Conversation: hooks.Conversation, Server: agent.ID, Process: host.Launcher().PID(),
				Phase: state.PhaseWorking, Since: hooks.At, Turn: hooks.Turn, Transcript: hooks.Transcript, Offset: hooks.Offset,
			})
		}
	}
	return followed
}

// LookAtServerless takes one look at the agents that have hooks alone, and so no process of yourcall's that stays.
func (l *Lookout) LookAtServerless() {
	l.lookAt(lists.Where(l.Store.Serverless(), busy))
}

// Follow goes on looking at them until ctx ends, for a view.
func (l *Lookout) Follow(ctx context.Context) {
	for pause := time.Duration(0); sleep(ctx, pause); {
		followed := lists.Where(l.Store.Serverless(), busy)
		l.lookAt(followed)
		pause = viewsRestEvery
		if len(followed) > 0 {
			pause = lookEvery
		}
	}
}

// followServerless looks at one such agent for as long as a turn runs.
func (l *Lookout) followServerless(ctx context.Context, e Event) {
	const recordedWithin = 3 * time.Second // The prompt's other hook makes the record.
	began, parent, seen := time.Now(), os.Getppid(), false
	for sleep(ctx, lookEvery) && os.Getppid() == parent {
		followed := l.busyRecords(func(w state.Watched) bool {
			return w.Server == "" && w.Conversation == e.Conversation && w.Turn == e.turn()
		})
		if len(followed) == 0 && (seen || time.Since(began) > recordedWithin) {
			return
		}
		seen = len(followed) > 0
		l.lookAt(followed)
	}
}

func (l *Lookout) busyRecords(wanted func(state.Watched) bool) []state.Watched {
	return lists.Where(l.Store.Watched(), func(w state.Watched) bool { return busy(w) && wanted(w) })
}

func busy(w state.Watched) bool { return w.Phase == state.PhaseWorking || len(w.Prompts) > 0 }

// lookAt passes on what the evidence shows. One without an id is no record, and only stands for what the hooks have seen.
func (l *Lookout) lookAt(followed []state.Watched) {
	l.mu.Lock()
	defer l.mu.Unlock()
	trails := map[string]*trail{}
	for _, w := range followed {
		t := l.trails[w.ID+w.Server]
		if !t.follows(w) {
			t = newTrail(w)
		}
		trails[w.ID+w.Server] = t
		for _, e := range t.look(w) {
			l.report(w, e)
		}
	}
	l.trails = trails
}

// report leaves a failure to the next look, which finds the same evidence.
func (l *Lookout) report(w state.Watched, e state.TurnEvent) {
	ends := e.Kind == state.TurnEnded || e.Kind == state.TurnFailed || e.Kind == state.TurnInterrupted
	if ends && w.Server != "" {
		_ = l.Store.UpdateHooks(w.Server, func(record *state.Hooks) {
			// The next turn may have begun, and its record be yet to follow.
			sameTurn := w.Turn != "" && record.Turn == w.Turn || !record.At.Truncate(time.Millisecond).After(e.At)
			if !record.Idle && record.Conversation == w.Conversation && sameTurn {
				endTurn(record, w.Client, e.Kind != state.TurnInterrupted && !e.Dialog)
			}
		})
	}
	if w.ID == "" {
		return
	}
	e.Client, e.Conversation, e.Session, e.Turn = w.Client, w.Conversation, w.Session, w.Turn
	e.Transcript, e.Offset = w.Transcript, fileSize(w.Transcript)
	_ = l.Store.Observe(e)
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}

// dirClock tells whether a file of a directory has been made, replaced or removed.
type dirClock struct {
	path string
	seen time.Time
}

// moved also holds for a while after each change, since a second one may leave the directory's time as it is.
func (c *dirClock) moved() bool {
	const coarsest = 2 * time.Second
	before := c.seen
	c.seen = modified(c.path)
	return !c.seen.Equal(before) || time.Since(c.seen).Abs() < coarsest
}
