package state

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/internal/gittest"
)

// turner is an agent whose client's hooks run, in a project that is a repository.
type turner struct {
	*fixture
	gittest.Repo
	conversation string
	turn         int
}

func newTurner(t *testing.T, files ...string) *turner {
	gittest.Isolate(t)
	was := ahead.Load()
	t.Cleanup(func() { ahead.Store(was) }) // Other tests compare stored times with those of files.
	f := quickFixture(t)
	f.store.ReadFor = patience // The machine may be busy.
	r := gittest.Repo{T: t, Dir: f.ref.Project}
	return &turner{fixture: f, Repo: r.Init(append(files, "a.txt", "a\n", "b.txt", "b\n")...), conversation: "one"}
}

// another returns a further agent in the same project.
func (a *turner) another(conversation string) *turner {
	return &turner{fixture: a.as(a.start("claude")), Repo: a.Repo, conversation: conversation}
}

func (a *turner) event(e TurnEvent) TurnEvent {
	tick()
	e.Client, e.Conversation, e.Session, e.Server, e.Process = "claude", a.conversation, a.ref, a.agent.self(), os.Getpid()
	if e.At = clock(); e.Turn == "" && e.Kind != AgentStarted {
		e.Turn = fmt.Sprint(a.conversation, a.turn)
	}
	return e
}

func (a *turner) hears(e TurnEvent) {
	a.t.Helper()
	a.must(a.store.Observe(a.event(e)))
}

func (a *turner) prompt(text string) {
	a.t.Helper()
	a.turn++
	a.hears(TurnEvent{Kind: Prompted, Typed: true, Text: text})
}

func (a *turner) wake() {
	a.t.Helper()
	a.turn++
	a.hears(TurnEvent{Kind: Prompted, Text: "<task-notification>"})
}

func saying(reply string) TurnEvent {
	return TurnEvent{Kind: TurnEnded, Reply: func(int64) string { return reply }}
}

func (a *turner) says(reply string) {
	a.t.Helper()
	a.hears(saying(reply))
}

// edits writes a file as an edit tool does, which names it.
func (a *turner) edits(name, content string) {
	a.t.Helper()
	a.Write(name, content)
	a.hears(TurnEvent{Kind: UsedTool, Calls: []string{name}, Edited: []string{a.Path(name)}})
}

// works is a whole turn.
func (a *turner) works(do func()) {
	a.t.Helper()
	a.prompt("Work")
	do()
	a.says("Done.")
}

func (a *turner) status() AgentStatus {
	a.t.Helper()
	for _, s := range a.load().Agents {
		if s.ID == a.agent.ID() {
			return s
		}
	}
	return AgentStatus{}
}

func (a *turner) own() *Thread { return a.thread(a.status().Thread) }

// changedLines gives each file with its changed lines, and its doubt: "a.txt -a +A".
func changedLines(files []*diff.File) string {
	return strings.Join(mapped(files, func(f *diff.File) string {
		words := []string{f.Title()}
		for l := range (&diff.Diff{Files: []*diff.File{f}}).Lines() {
			if l.Kind == diff.Added || l.Kind == diff.Removed {
				words = append(words, l.Sign+l.Text)
			}
		}
		if f.Branch != "" {
			words = append(words, "(on "+f.Branch+")")
		}
		if f.Doubt != "" {
			words = append(words, "("+f.Doubt+")")
		}
		return strings.Join(words, " ")
	}), "; ")
}

// changes is the diff of its own thread, as another process reads it.
func (a *turner) changes() string {
	if t := a.own(); t.Reviews() {
		return changedLines(a.process().store.Texts.Source(a.ref.Project, t, InReview).Diff.Files)
	}
	return ""
}

func (a *turner) lastTurn() string {
	return changedLines(a.process().store.Texts.LastTurn(a.own()).Review)
}

func (a *turner) accept() {
	a.t.Helper()
	a.do(Pick{Thread: a.own().ID, Choice: AcceptTurns}, Send{})
}

// commentOn stages a comment on a line of the reply or, with a path, of the diff.
func (a *turner) commentOn(path string, line int, words string) {
	a.t.Helper()
	t, in := a.own(), InReview
	if path == "" {
		in = InBody
	}
	key := a.store.Texts.Source(a.ref.Project, t, in).Key(Remark, path, false, body.Line(line))
	a.do(Annotate{Thread: t.ID, Key: key, Text: words})
}

// heard fetches the agent's feedback.
func (a *turner) heard() (notices []string) {
	h := a.agent.Collect(ample)
	for _, n := range h.Print {
		notices = append(notices, strings.TrimSpace(fmt.Sprintf("%s %s|%s", n.Verb, n.Place.Quote, n.Text)))
	}
	a.agent.Ack(h.Receipt)
	return notices
}

// stored lists the files of the home, without locks and presences.
func (a *turner) stored() (paths []string) {
	a.must(filepath.WalkDir(a.store.Home(), func(path string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() && !strings.Contains(path, "/run/") {
			paths = append(paths, strings.TrimPrefix(path, a.store.Home()+"/"))
		}
		return err
	}))
	return paths
}
