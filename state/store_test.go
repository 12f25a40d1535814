package state

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
)

func TestEveryReportedWriteIsInTheFile(t *testing.T) {
	t.Parallel()
	const writers, each = 8, 5
	f := newFixture(t)
	var wg sync.WaitGroup
	for w := range writers {
		p := f.process() // Its own store, so that only the file's lock keeps the writers apart.
		p.agent = p.start("claude")
		wg.Go(func() {
			for i := range each {
				name := fmt.Sprint(w, "/", i)
				if err := errors.Join(p.try(finding(name)), p.try(SendNote{name}), p.try(Jot{name, "x"})); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	s := f.load()
	f.equal("threads, notes and jottings", fmt.Sprint(len(s.Threads), len(s.Notes), len(s.Drafts.Jottings)), "40 40 40")
}

func TestAnAgentThatNeverPostsLeavesNothing(t *testing.T) {
	f := newFixture(t)
	f.agent.Wait(t.Context(), 0, ample)
	f.apply(SetActivity{Text: ""})
	f.must(f.agent.Close())
	f.hears("") // A call that was still running.
	f.equal("sessions and agents", []any{f.store.List(true), names(f.store.home.Agents(), "", "")}, "[[] []]")
}

func TestTheHomeIsPrivate(t *testing.T) {
	f := newFixture(t)
	f.play(finding("A"), reply("T1", "yes"), choose("T1", "Fix"))
	f.must(f.store.CloseSession(f.ref))
	f.must(filepath.Walk(f.store.Home(), func(path string, info fs.FileInfo, err error) error {
		if err == nil && (info.Mode().Perm()&0o077 != 0 || filepath.Ext(path) == ".tmp") {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
}

func TestFind(t *testing.T) {
	f := newFixture(t)
	billing := f.named("Billing v2")
	billing.apply(finding("A"))
	for name, want := range map[string]Ref{"": f.ref, "Default": f.ref, f.ref.ID: f.ref, "billing V2": billing.ref, billing.ref.ID: billing.ref} {
		f.equal(name, f.named(name).ref.ID, want.ID)
	}
	seen := map[string]bool{}
	for _, c := range [][2]string{{"/a/shop", ""}, {"/b/shop", ""}, {"/a/shop", "../../x"}, {"/a/shop", "x"}, {"/a/注文", "注文"}, {"/", ""}} {
		ref, err := f.store.Find(c[0], c[1])
		if err != nil || seen[ref.ID] || !regexp.MustCompile(`^[a-z][a-z-]*-[0-9a-f]{6}$`).MatchString(ref.ID) {
			t.Errorf("%q has the id %q, %v", c, ref.ID, err)
		}
		seen[ref.ID] = true
	}
	_, err := f.store.Do(Ref{ID: "../token"}, CLI, SendNote{"x"})
	f.equal("an id that is a path", errors.Is(err, ErrInvalid), "true")
}

func TestAViewSeesAnotherProcessesChanges(t *testing.T) {
	f := newFixture(t)
	view := f.process().store
	hints := view.Watch(t.Context())
	shown, err := view.Load(f.ref)
	f.must(err)
	for _, step := range []any{finding("A"), choose("T1", "Fix"), Send{}} {
		f.play(step)
		<-hints
		next, err := view.Load(f.ref)
		f.must(err)
		again, err := view.Load(f.ref)
		f.must(err)
		f.equal("the same as before the step, and after it", fmt.Sprint(next.Same(shown), again.Same(next)), "false true")
		shown = next
	}
}
