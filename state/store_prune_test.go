package state

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// age makes every stored snapshot and image a day old.
func (f *fixture) age() {
	for _, path := range f.stored() {
		_ = os.Chtimes(path, time.Time{}, time.Now().Add(-24*time.Hour)) // Another goroutine may be pruning.
	}
}

func (f *fixture) stored() []string {
	snapshots, _ := filepath.Glob(f.store.home.Snapshots("*"))
	images, _ := filepath.Glob(f.store.home.Assets("*"))
	return append(snapshots, images...)
}

func (f *fixture) picture(n int) Image {
	image, err := f.store.AddImage(fmt.Append([]byte("GIF89a"), n))
	f.must(err)
	return image
}

func (f *fixture) prune() Pruning {
	f.t.Helper()
	p, err := f.process().store.Prune()
	f.must(err)
	return p
}

func (f *fixture) postPlan(title string) {
	post, err := PlanPost("# "+title+"\n\nOne\n", "", "Approve")
	f.must(err)
	f.apply(post)
}

func (f *fixture) wantPaths(what string, got []Leftover, want ...string) {
	f.t.Helper()
	var paths []string
	for _, l := range got {
		paths = append(paths, l.Path)
	}
	if slices.Sort(want); !slices.Equal(paths, want) {
		f.t.Fatalf("%s:\n got %q\nwant %q", what, paths, want)
	}
}

func TestPruningRemovesOnlyWhatNothingNames(t *testing.T) {
	f := newFixture(t)
	f.postPlan("Reviewed")
	f.play(design(), Update{Thread: "T2", Body: new("Rewritten")})
	f.play(sent(Attach{Thread: "T1", Image: f.picture(1)}), Attach{Thread: "T2", Image: f.picture(2)})
	closed := f.named("closed")
	closed.postPlan("Closed")
	f.must(f.store.CloseSession(closed.ref))
	backedUp := f.named("backed up")
	backedUp.postPlan("Only in a backup")
	backedUp.play(finding("B"))
	f.must(os.Remove(backedUp.file("sessions")))
	f.overwrite(f.store.home.Backups("x.20260101-000000.000.damaged"), `{"asset":"`+f.picture(3).Asset)
	f.overwrite(f.store.home.Volume("old-abc123", 0), `{"format":2,"threads":[],"later":"\u003c`+f.picture(4).Asset+`"}`)
	for _, foreign := range []string{f.store.home.Assets("mine.png"), f.store.home.Assets(strings.Repeat("a", 64) + ".txt")} {
		f.overwrite(foreign, "not a stored image")
	}
	needed := f.stored()

	lost := f.named("lost")
	lost.postPlan("Lost")
	f.must(os.Remove(lost.file("sessions")))
	unnamed := f.picture(5)
	if p := f.prune(); p.New != 2 || len(p.Snapshots)+len(p.Images) > 0 {
		t.Fatalf("in their first hour: %+v", p)
	}
	f.age()
	p := f.prune()
	f.wantPaths("snapshots", p.Snapshots, f.store.home.Snapshots(snapshotOf("# Lost\n\nOne\n")))
	f.wantPaths("images", p.Images, f.store.ImagePath(unnamed))
	if left := f.stored(); !slices.Equal(left, needed) {
		t.Fatalf("left %q, want %q", left, needed)
	}
}

func TestPruningKeepsEverythingThatAnUnreadableFileMayName(t *testing.T) {
	for _, file := range []string{"sessions/x-1.json", "archive/x-1.json", "archive/x-1/0.json", "drafts/x-1.json"} {
		for text, doubt := range map[string]string{`{"format":1,"thr`: "is damaged", `{"format":99}`: "was written by a newer yourcall"} {
			f := newFixture(t)
			f.picture(1)
			f.age()
			f.overwrite(f.store.home.Agents("aended"), "{}")
			path := filepath.Join(f.store.Home(), file)
			f.overwrite(path, text)
			p := f.prune()
			isSession := strings.HasSuffix(file, "x-1.json") && !strings.HasPrefix(file, "drafts")
			if !slices.Equal(p.Doubts, []string{path + " " + doubt}) || len(f.stored()) != 1 || (len(p.Presence) == 0) != isSession {
				t.Errorf("with %s as %s: %+v", file, text, p)
			}
		}
	}
}

func TestPruningKeepsThePresenceThatAnHeirNeeds(t *testing.T) {
	f := newFixture(t)
	f.must(os.Mkdir(f.ref.Project, 0o700))
	finished := f.as(f.start("codex"))
	finished.play(finding("A"), Update{Thread: "T1", Status: Resolved})
	f.must(finished.agent.Close())
	f.play(finding("B"), reply("T2", "yes"))
	// It ran beside the asker, which only the asker's presence file says.
	beside := f.start("claude")
	f.agent.Begin("claude")
	f.must(f.agent.Close())
	h := f.store.home
	for _, path := range []string{h.Agents("aswept.hooks"), h.Views("killed"), h.Agents(beside.ID() + hooksSuffix), h.Editing("1", "draft.json")} {
		f.overwrite(path, "{}")
	}
	f.overwrite(h.Agents("astarting"), "")
	locks, _ := filepath.Glob(h.Locks("*"))

	f.wantPaths("removed", f.prune().Presence, h.Agents(finished.agent.ID()), h.Agents("aswept.hooks"), h.Views("killed"))
	if after, _ := filepath.Glob(h.Locks("*")); !slices.Equal(after, locks) || content(h.Editing("1", "draft.json")) == "" {
		t.Fatalf("run/editing was touched, or the locks went from %q to %q", locks, after)
	}
	f.as(beside).hears("")
	f.as(f.start("claude")).hears("replied T2 yes")
}

func TestASessionThatGainedADraftIsNotClosedAfterAll(t *testing.T) {
	f := newFixture(t)
	f.play(finding("A"))
	f.must(f.agent.Close())
	f.equal("to close", len(f.store.PlanPruning().Sessions), "1")
	f.play(choose("T1", "Fix"))
	if closed, err := f.store.closeAbandoned(f.ref); closed || err != nil {
		t.Fatalf("closed: %v, %v", closed, err)
	}
}

// prunedWhileAway returns a fixture whose unanswered session was closed by pruning, and whose directory is back.
func prunedWhileAway(t *testing.T, meanwhile func(*fixture)) *fixture {
	f := newFixture(t)
	f.play(finding("A"))
	f.must(f.agent.Close())
	f.equal("closed", len(f.prune().Sessions), "1")
	f.equal("open while it is away", len(f.store.List(false)), "0")
	f.equal("what the next pruning doubts", f.prune().Doubts, "[]")
	meanwhile(f)
	f.must(os.Mkdir(f.ref.Project, 0o700))
	return f.process()
}

func TestAPrunedSessionReopensWhenItsDirectoryComesBack(t *testing.T) {
	for name, look := range map[string]func(f *fixture) int{
		"in a list":      func(f *fixture) int { return len(f.store.List(false)) },
		"in the status":  func(f *fixture) int { return len(f.store.Active()) },
		"in a pane":      func(f *fixture) int { return len(f.store.ListAgain(f.store.ListAgain(Listed{})).Sessions) },
		"in the inbox":   func(f *fixture) int { return len(f.store.LoadInbox(Ref{}, f.store.LoadInbox(Ref{}, nil)).Sessions) },
		"in its project": func(f *fixture) int { return f.named("").load().Counts().Unanswered },
	} {
		t.Run(name, func(t *testing.T) {
			f := prunedWhileAway(t, func(*fixture) {})
			f.eventually("it shows", func() bool { return look(f) == 1 })
			f.equal("open", f.load().Closed.IsZero(), "true")
			f.equal("the marks", names(f.store.home.Away(), "", ""), "[]")
		})
	}
}

func TestASessionThatThePersonClosedStaysClosedWhenItsDirectoryComesBack(t *testing.T) {
	f := prunedWhileAway(t, func(f *fixture) { f.must(f.store.CloseSession(f.ref)) })
	f.equal("open", len(f.store.List(false)), "0")
}

func TestAFileThatIsUsedAgainAfterThePlanStays(t *testing.T) {
	f := newFixture(t)
	lost := f.named("lost")
	lost.postPlan("Twice")
	f.must(os.Remove(lost.file("sessions")))
	image := f.picture(1)
	f.age()
	p := f.store.PlanPruning()
	f.equal("to remove", len(p.Snapshots)+len(p.Images), "2")
	f.postPlan("Twice")
	f.play(Attach{Thread: "T1", Image: image})
	for _, l := range slices.Concat(p.Snapshots, p.Images) {
		if removed, err := removeUnnamed(l.Path); removed || err != nil || content(l.Path) == "" {
			t.Errorf("%s: removed %v, %v", l.Path, removed, err)
		}
	}
}

func TestPruningBesidePostsAndUploadsTakesNothingOfTheirs(t *testing.T) {
	const rounds = 40
	f := quickFixture(t)
	lost := f.named("lost")
	for n := range rounds {
		lost.postPlan(fmt.Sprint("Plan ", n))
		f.picture(n)
	}
	f.must(os.Remove(lost.file("sessions")))
	f.must(os.Remove(lost.file("backups")))
	f.age()
	var pruning sync.WaitGroup
	pruning.Go(func() {
		for range 5 {
			if _, err := NewStore(f.store.Home()).Prune(); err != nil {
				t.Error(err)
			}
		}
	})
	for n := range rounds {
		f.postPlan(fmt.Sprint("Plan ", n))
		f.play(Attach{Thread: threadID(n + 1), Image: f.picture(n)})
	}
	pruning.Wait()
	f.equal("stored files", len(f.stored()), fmt.Sprint(2*rounds))
}
