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

func (o office) wantTitles(filter string, on Item, want ...string) {
	o.Helper()
	f, err := ParseFilter(filter)
	o.must(err)
	var got []string
	for _, g := range o.store.LoadInbox(Ref{ID: on.Session}, nil).Groups(f, on) {
		for _, t := range g.Threads {
			got = append(got, t.Title)
		}
	}
	if !slices.Equal(got, want) {
		o.Fatalf("the inbox has %q, want %q", got, want)
	}
}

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

func TestTheAgentBlockedLongestIsFirstAndTheOthersOldestFirst(t *testing.T) {
	o := newOffice(t)
	o.posts("blog", "codex", "oldest", "second")
	early, late := o.posts("shop", "claude", "posted early"), o.posts("shop", "gemini", "posted late")
	o.posts("docs", "claude", "newest")
	o.wantTitles("", Item{}, "oldest", "second", "posted early", "posted late", "newest")

	// A wait that times out and is renewed has been blocked all along.
	late.Wait(t.Context(), time.Millisecond, roomForAll())
	stop := o.waits(early)
	o.waits(late)
	o.wantTitles("", Item{}, "posted late", "posted early", "oldest", "second", "newest")
	if got := o.inbox().Groups(Filter{}, Item{})[0].About(clock().Add(12 * time.Minute)); got != "gemini · blocked 12m" {
		t.Fatalf("the first is %q", got)
	}
	stop()
	o.wantTitles("", Item{}, "posted late", "oldest", "second", "posted early", "newest")
}

func TestTheInboxHasWhatNeedsThePersonAndTheThreadThatTheyAreOn(t *testing.T) {
	o := newOffice(t)
	shop := o.posts("shop", "claude", "owed", "finished", "deferred")
	o.act(shop, Choose{Thread: "T1", Choices: []string{"Fix"}}, Choose{Thread: "T2", Choices: []string{"Fix"}}, Mark{Thread: "T3", Status: Deferred}, Send{})
	o.wantTitles("", Item{})
	o.wantTitles("", Item{shop.Current().ID, "T1"}, "owed")
	_, err := shop.Apply(shop.Current(), Update{Thread: "T2", Progress: Done})
	o.must(err)
	o.wantTitles("", Item{}, "finished")
	o.must(shop.Close())
	o.wantTitles("", Item{}, "finished")
	o.act(shop, Mark{Thread: "T2", Status: Resolved}, Send{})
	o.wantTitles("", Item{})
	o.act(shop, Write{Thread: "T3", Text: "On second thoughts"})
	o.wantTitles("", Item{}, "deferred")

	moved := o.posts("moved", "claude", "in a directory that goes")
	o.must(os.Remove(moved.Current().Project))
	o.wantTitles("directory", Item{}, "in a directory that goes")
	o.must(moved.Close())
	o.wantTitles("directory", Item{})
}

func TestATagOfOneSessionMeansTheTagInAllTheInbox(t *testing.T) {
	o := newOffice(t)
	o.posts("blog", "claude", "It lowercases names")
	shop := o.posts("shop", "claude")
	_, err := shop.Apply(shop.Current(), Post{Title: "A nit", Tags: []string{"low"}})
	o.must(err)
	o.wantTitles("low", Item{}, "A nit")
}

func TestUndoInTheInboxGoesBackThroughEverySession(t *testing.T) {
	o := newOffice(t)
	shop, blog := o.posts("shop", "claude", "a", "b"), o.posts("blog", "codex", "c", "d")
	staged := func(want int) {
		t.Helper()
		if got := len(o.inbox().Staged()); got != want {
			t.Fatalf("%d are staged, want %d", got, want)
		}
	}
	o.act(shop, Choose{Thread: "T1", Choices: []string{"Fix"}})
	o.act(blog, Choose{Thread: "T1", Choices: []string{"Fix"}})
	o.do(o.inbox().AnswerAll(map[Item]int{{shop.Current().ID, "T2"}: 0, {blog.Current().ID, "T2"}: 0}, AnswerAll{Number: 2}))
	staged(4)
	if said := o.do(o.inbox().Undo(1)).Said(); said != "Undone on 2 threads." {
		t.Fatal(said)
	}
	staged(2)
	if got, want := o.do(o.inbox().Undo(1)).Touched(), []Item{{blog.Current().ID, "T1"}}; !slices.Equal(got, want) {
		t.Fatalf("undid %v, want %v", got, want)
	}
}

func TestASendFromTheInboxSaysNothingWhereAnotherViewSentFirst(t *testing.T) {
	o := newOffice(t)
	shop, blog := o.posts("shop", "claude", "a", "b"), o.posts("blog", "codex", "c")
	o.act(shop, Choose{Thread: "T1", Choices: []string{"Fix"}})
	o.act(blog, Choose{Thread: "T1", Choices: []string{"Skip"}})
	parts := o.inbox().Send()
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
