package present

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// office is a real home, so that the snapshots in these tests are such as the rules make.
type office struct {
	*testing.T
	store *state.Store
	root  string
}

// desk is an agent in a project of the office.
type desk struct {
	office
	agent *state.Agent
	ref   state.Ref
}

func newOffice(t *testing.T) office {
	root, err := filepath.EvalSymlinks(t.TempDir())
	o := office{t, state.NewStore(filepath.Join(root, "home")), root}
	o.must(err)
	t.Cleanup(func() { o.store.Close() })
	return o
}

func (o office) must(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

func (o office) equal(what string, got any, want string) {
	o.Helper()
	if fmt.Sprint(got) != want {
		o.Fatalf("%s:\n got %v\nwant %s", what, got, want)
	}
}

// posts starts an agent, which posts a finding for each title.
func (o office) posts(project, client string, titles ...string) desk {
	o.Helper()
	o.must(os.MkdirAll(filepath.Join(o.root, project), 0o700))
	ref, err := o.store.Find(filepath.Join(o.root, project), "")
	o.must(err)
	d := desk{o, o.store.NewAgent(ref), ref}
	o.Cleanup(func() { d.agent.Close() })
	d.agent.Begin(client)
	for _, title := range titles {
		d.apply(state.Post{Title: title, QuickReplies: []string{"Fix", "Skip"}})
	}
	// Times are stored to the millisecond, and the next agent must come later.
	time.Sleep(time.Until(time.Now().Truncate(time.Millisecond).Add(2 * time.Millisecond)))
	return d
}

func (o office) inbox() *state.Inbox { return o.store.LoadInbox(state.Ref{}, nil) }

func (o office) doParts(parts []state.Part, err error) state.Outcomes {
	o.Helper()
	o.must(err)
	outcomes, err := state.DoParts(parts, func(p state.Part) (*state.Outcome, error) { return o.store.Do(p.Session, state.Terminal, p.Actions...) })
	o.must(err)
	return outcomes
}

func (d desk) apply(changes ...state.Change) {
	d.Helper()
	_, err := d.agent.Apply(d.ref, changes...)
	d.must(err)
}

func (d desk) do(actions ...state.Action) state.Outcomes {
	d.Helper()
	return d.doParts([]state.Part{{Session: d.ref, Actions: actions}}, nil)
}

func (d desk) load() *state.Snapshot {
	d.Helper()
	snap, err := d.store.Load(d.ref)
	d.must(err)
	return snap
}

func (d desk) row(id state.ThreadID) Row { snap := d.load(); return Row{snap, snap.Thread(id)} }

func (d desk) item(id state.ThreadID) state.Item { return state.Item{Session: d.ref.ID, Thread: id} }

func (d desk) list() List { return ListOf(state.InboxOf(d.load()), state.Filter{}, state.Item{}) }

// waits has the agent wait until stop is called, or the test ends.
func (d desk) waits() (stop func()) {
	ctx, cancel := context.WithCancel(d.Context())
	ended := make(chan struct{})
	go func() {
		d.agent.Wait(ctx, time.Minute, roomForAll())
		close(ended)
	}()
	for !slices.ContainsFunc(d.store.Agents(), func(p state.Presence) bool { return p.ID == d.agent.ID() && p.Listening }) {
		time.Sleep(time.Millisecond)
	}
	stop = func() {
		cancel()
		<-ended
	}
	d.Cleanup(stop)
	return stop
}

func roomForAll() state.Room {
	return state.Room{Bytes: 1 << 20, Size: func(state.Notice) int { return 1 }}
}

func choose(id state.ThreadID, choice string) state.Choose {
	return state.Choose{Thread: id, Choices: []string{choice}}
}

func design() state.Post {
	return state.Post{Title: "Billing", Body: "How?\n\nAnd when?", Options: []state.OptionChange{{Label: "Outbox"}, {Label: "Events"}}}
}

// finishes has the person answer the threads, and the agent report them as done.
func (d desk) finishes(ids ...state.ThreadID) {
	d.Helper()
	for _, id := range ids {
		d.do(choose(id, "1"), state.Send{Threads: []state.ThreadID{id}})
		d.apply(state.Update{Thread: id, Progress: state.Done})
	}
}
