package state

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// patience is how long a test waits for what should happen at once.
const patience = 20 * time.Second

// reporter is what *testing.T and *rapid.T share.
type reporter interface {
	Helper()
	Fatalf(string, ...any)
	Cleanup(func())
}

// fixture is a temporary home with one project, and an agent in its default session.
type fixture struct {
	t     reporter
	store *Store
	ref   Ref
	agent *Agent
}

func newFixture(t reporter) *fixture { return fixtureIn(t, "") }

// quickFixture is in memory where that can be had, for tests of thousands of small writes.
func quickFixture(t reporter) *fixture { return fixtureIn(t, "/dev/shm") }

func fixtureIn(t reporter, parent string) *fixture {
	dir, err := os.MkdirTemp(parent, "state")
	if err != nil {
		dir, err = os.MkdirTemp("", "state")
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir) // A project is a real path, and on a Mac this one is behind a link.
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	f := &fixture{t: t, store: NewStore(filepath.Join(dir, "home"))}
	t.Cleanup(func() { f.store.Close() })
	f.ref, err = f.store.Find(filepath.Join(dir, "shop-api"), "")
	f.must(err)
	f.agent = f.start("claude")
	return f
}

// process returns the fixture as another process has it, with nothing cached.
func (f *fixture) process() *fixture {
	other := *f
	other.store = NewStore(f.store.Home())
	f.t.Cleanup(func() { other.store.Close() })
	return &other
}

// start returns a new agent that has begun its first call.
func (f *fixture) start(client string) *Agent {
	tick()
	a := f.store.NewAgent(f.ref)
	f.t.Cleanup(func() { a.Close() })
	tick()
	a.Begin(client)
	return a
}

// as returns the fixture with another agent.
func (f *fixture) as(a *Agent) *fixture {
	other := *f
	other.agent = a
	return &other
}

// named returns the fixture in another session of the project.
func (f *fixture) named(name string) *fixture {
	other := *f
	ref, err := f.store.Find(f.ref.Project, name)
	f.must(err)
	other.ref = ref
	return &other
}

// ahead is how far the tests have set the clock forward.
var ahead atomic.Int64

func init() { clock = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) } }

func advance(by time.Duration) { ahead.Add(int64(by)) }

// tick makes what follows later than what came before, also as it is stored.
func tick() { advance(time.Millisecond) }

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatalf("%v", err)
	}
}

// equal compares values by how they print.
func (f *fixture) equal(what string, got any, want string) {
	f.t.Helper()
	if fmt.Sprint(got) != want {
		f.t.Fatalf("%s:\n got %v\nwant %s", what, got, want)
	}
}

func (f *fixture) eventually(what string, holds func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("it never happened that %s", what)
		}
	}
}

func (f *fixture) apply(changes ...Change) *Applied {
	f.t.Helper()
	applied, err := f.agent.Apply(f.ref, changes...)
	f.must(err)
	return applied
}

func (f *fixture) do(actions ...Action) *Outcome {
	f.t.Helper()
	outcome, err := f.store.Do(f.ref, Terminal, actions...)
	f.must(err)
	return outcome
}

// load reads the files afresh, so that a test sees what was saved and not what is cached.
func (f *fixture) load() *Snapshot {
	f.t.Helper()
	snapshot, err := NewStore(f.store.Home()).Load(f.ref)
	f.must(err)
	return snapshot
}

func (f *fixture) thread(id ThreadID) *Thread { return f.load().Thread(id) }
func (f *fixture) draft(id ThreadID) *Draft   { return f.load().Drafts.Of(id) }

func (f *fixture) file(dir string) string {
	return filepath.Join(f.store.Home(), dir, f.ref.ID+".json")
}

// content returns a file's text, or "" if it is not there.
func content(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func (f *fixture) overwrite(path, text string) { f.must(WriteFile(path, []byte(text), 0o600)) }

// refuses expects a step, which is an Action, a Change or a list of either, to
// be refused in those words and to leave the files alone.
func (f *fixture) refuses(kind error, words string, step any) {
	f.t.Helper()
	files := func() string { return content(f.file("sessions")) + content(f.file("drafts")) }
	before := files()
	if err := f.try(step); err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		f.t.Fatalf("got the error %v, want %v with %q", err, kind, words)
	}
	if files() != before {
		f.t.Fatalf("a refusal changed the files")
	}
}

func (f *fixture) try(step any) (err error) {
	switch step := step.(type) {
	case Action:
		return f.try([]Action{step})
	case Change:
		return f.try([]Change{step})
	case []Action:
		_, err = f.store.Do(f.ref, Terminal, step...)
	case []Change:
		_, err = f.agent.Apply(f.ref, step...)
	default:
		f.t.Fatalf("%T is no step", step)
	}
	return err
}

// play makes each step in a call of its own.
func (f *fixture) play(steps ...any) {
	f.t.Helper()
	for _, step := range steps {
		f.must(f.try(step))
	}
}

// finding is a post with the quick replies Fix and Skip.
func finding(title string, tags ...string) Post {
	return Post{Title: title, Tags: tags, QuickReplies: []string{"Fix", "Skip"}}
}

func findings(from, to int) []Change {
	var posts []Change
	for n := from; n <= to; n++ {
		posts = append(posts, finding(fmt.Sprint("Finding ", n)))
	}
	return posts
}

// design is a post with the options Outbox, Events and Direct.
func design() Post {
	return Post{Title: "Billing", Body: "How?", Options: []OptionChange{{Label: "Outbox"}, {Label: "Events"}, {Label: "Direct"}}}
}

func choose(id ThreadID, choices ...string) Choose { return Choose{Thread: id, Choices: choices} }

// sent is an answer and its send.
func sent(answer ...Action) []Action { return append(answer, Send{}) }

func reply(id ThreadID, text string) []Action { return sent(Write{Thread: id, Text: text}) }

func setOption(id OptionID, status OptionStatus, reason string) Update {
	return Update{Thread: id.Thread(), Options: []OptionChange{{ID: string(id), Status: status, Reason: reason}}}
}

func statuses(t *Thread) []OptionStatus {
	var list []OptionStatus
	for _, o := range t.Options {
		list = append(list, o.Status)
	}
	return list
}

func threadIDs(threads []*Thread) []ThreadID {
	var ids []ThreadID
	for _, t := range threads {
		ids = append(ids, t.ID)
	}
	return ids
}

// roomFor has room for n notices.
func roomFor(n int) Room { return Room{Bytes: n, Size: func(Notice) int { return 1 }} }

var ample = roomFor(1000)

// told sums notices up, as in "replied T1 Fix; added a note hello (repeat)".
func told(notices []Notice) string {
	var list []string
	for _, n := range notices {
		words := []string{string(n.Verb), string(n.Thread), n.Label, n.Anchor, n.Text, n.Image.URL, string(n.AskedAgain)}
		if n.Repeat {
			words = append(words, "(repeat)")
		}
		list = append(list, strings.Join(slices.DeleteFunc(words, func(s string) bool { return s == "" }), " "))
	}
	return strings.Join(list, "; ")
}

// hears expects the agent's next result to print that, and confirms it.
func (f *fixture) hears(want string) Handover {
	f.t.Helper()
	h := f.agent.Collect(ample)
	f.equal("the notices", told(h.Print), want)
	f.agent.Ack(h.Receipt)
	return h
}
