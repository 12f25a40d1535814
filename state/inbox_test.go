package state

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/dircache"
)

// office is a home with an agent in each of several projects.
type office struct {
	*testing.T
	store *Store
	root  string
}

func newOffice(t *testing.T) office {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	store := NewStore(filepath.Join(root, "home"))
	t.Cleanup(func() { store.Close() })
	return office{t, store, root}
}

func (o office) must(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

func (o office) posts(project, client string, titles ...string) *Agent {
	o.Helper()
	o.must(os.MkdirAll(filepath.Join(o.root, project), 0o700))
	ref, err := o.store.Find(filepath.Join(o.root, project), "")
	o.must(err)
	agent := o.store.NewAgent(ref)
	o.Cleanup(func() { agent.Close() })
	agent.Begin(client)
	for _, title := range titles {
		_, err = agent.Apply(ref, Post{Title: title, QuickReplies: []string{"Fix", "Skip"}})
		o.must(err)
	}
	tick()
	return agent
}

func (o office) waits(agent *Agent) (stop func()) {
	ctx, cancel := context.WithCancel(o.Context())
	ended := make(chan struct{})
	go func() { agent.Wait(ctx, time.Minute, roomForAll()); close(ended) }()
	for !agent.self().Listening {
		time.Sleep(time.Millisecond)
	}
	stop = func() { cancel(); <-ended }
	o.Cleanup(stop)
	return stop
}

// untilFilesAreOld waits until a session's files are judged by their times, which new ones are not.
func (o office) untilFilesAreOld(ref Ref) {
	o.Helper()
	for _, path := range []string{o.store.home.Sessions(ref.ID + ".json"), o.store.home.Drafts(ref.ID + ".json")} {
		for deadline := time.Now().Add(patience); !dircache.Unchanged(path, 150*time.Millisecond); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				o.Fatalf("%s is missing, or keeps changing", path)
			}
		}
	}
}

func roomForAll() Room { return Room{Bytes: 1 << 20, Size: func(Notice) int { return 1 }} }

func (o office) inbox() *Inbox { return o.store.LoadInbox(Ref{}, nil) }

func (o office) do(parts []Part, err error) Outcomes {
	o.Helper()
	o.must(err)
	outcomes, err := DoParts(parts, func(p Part) (*Outcome, error) { return o.store.Do(p.Session, Terminal, p.Actions...) })
	o.must(err)
	return outcomes
}

func (o office) act(agent *Agent, actions ...Action) {
	o.Helper()
	o.do([]Part{{agent.Current(), actions}}, nil)
}

func TestASendFromTheInboxSaysNothingWhereAnotherViewSentFirst(t *testing.T) {
	o := newOffice(t)
	shop, blog := o.posts("shop", "claude", "a", "b"), o.posts("blog", "codex", "c")
	o.act(shop, Choose{Thread: "T1", Choices: []string{"Fix"}})
	o.act(blog, Choose{Thread: "T1", Choices: []string{"Skip"}})
	parts := o.inbox().Send(Item{})
	o.act(shop, Send{})
	if got := o.do(parts, nil).Sent(); !slices.Equal(got, []Item{{blog.Current().ID, "T1"}}) {
		t.Fatalf("sent %v", got)
	}
	if got := shop.Collect(roomForAll()).Print; len(got) != 1 || got[0].Label != "Fix" {
		t.Fatalf("the agent got %+v", got)
	}
}

func TestAnInboxThatIsLoadedAgainMissesNoChange(t *testing.T) {
	o := newOffice(t)
	agent := o.posts("blog", "claude", "Feed")
	o.posts("shop", "codex", "Cookie")
	view := NewStore(filepath.Join(o.root, "home"))
	defer view.Close()
	view.Watch(t.Context())
	in := view.LoadInbox(Ref{}, nil)
	blog := in.Sessions[0].Ref
	again := func() *Snapshot {
		in = view.LoadInbox(Ref{}, in)
		return in.Of(blog.ID)
	}
	// None of these changes what a list says of the session.
	for i, word := range []string{"one", "two", "six", "ten"} {
		if i%2 == 1 {
			o.untilFilesAreOld(blog)
		}
		again()
		_, err := o.store.Do(blog, CLI, Discard{Thread: "T1"}, Write{Thread: "T1", Text: word})
		o.must(err)
		if got := again().Drafts.Of("T1").Text; got != word {
			t.Fatalf("the draft is %q, and should be %q", got, word)
		}
		_, err = agent.Apply(blog, Update{Thread: "T1", Title: &word})
		o.must(err)
		if got := again().Thread("T1").Title; got != word {
			t.Fatalf("the title is %q, and should be %q", got, word)
		}
	}
	o.untilFilesAreOld(blog)
	again()
	o.waits(agent)
	if got := again().Agents[0].State; got != AgentListening {
		t.Fatalf("the agent is %s", got)
	}
}
