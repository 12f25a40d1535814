package state

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/gittest"
)

func TestATurnShowsWhatTheAgentChangedAndNothingElse(t *testing.T) {
	long := "1\n2\n3\n4\n5\n6\n7\n8\n9\n"
	upstream := func(a *turner, files ...string) string {
		other := a.Clone()
		other.Commit(files...)
		return other.Dir
	}
	cases := map[string]struct {
		before, during func(a *turner)
		want           string
	}{
		"by tool and by shell": {during: func(a *turner) {
			a.edits("a.txt", "A\n")
			a.Write("new.txt", "n\n")
			a.Git("rm", "-q", "b.txt")
		}, want: "a.txt -a +A; b.txt -b; new.txt +n"},
		"committed, amended and edited again": {during: func(a *turner) {
			a.Commit("a.txt", "A\n")
			a.Write("b.txt", "B\n")
			a.Git("commit", "-qa", "--amend", "-m", "Both")
			a.Write("a.txt", "AA\n")
		}, want: "a.txt -a +AA; b.txt -b +B"},
		"on top of what was uncommitted": {before: func(a *turner) { a.Write("a.txt", "a\nmine\n", "mine.txt", "m\n") },
			during: func(a *turner) { a.Commit("a.txt", "a\nmine\nits\n") }, want: "a.txt +its"},
		"throwing away what was uncommitted": {before: func(a *turner) { a.Write("a.txt", "mine\n") },
			during: func(a *turner) { a.Git("checkout", "a.txt") }, want: "a.txt -mine +a"},
		"a rename": {during: func(a *turner) { a.Git("mv", "long.txt", "moved.txt") }, want: "long.txt → moved.txt"},
		"beside a pull": {during: func(a *turner) {
			a.Git("pull", "--ff-only", upstream(a, "b.txt", "theirs\n", "theirs.txt", "t\n"))
			a.Write("a.txt", "A\n")
		}, want: "a.txt -a +A"},
		"rebased onto a pull that changed the same file": {during: func(a *turner) {
			from := upstream(a, "long.txt", strings.Replace(long, "9", "nine", 1), "b.txt", "theirs\n")
			a.Commit("long.txt", strings.Replace(long, "1", "one", 1), "a.txt", "A\n")
			a.Git("pull", "--rebase", from)
		}, want: "a.txt -a +A; long.txt -1 +one -9 +nine (a pull also changed it)"},
		"after a checkout": {before: func(a *turner) {
			a.Git("checkout", "-b", "other")
			a.Commit("a.txt", "other\n", "b.txt", "other\n")
			a.Git("checkout", "main")
		}, during: func(a *turner) {
			a.Git("checkout", "other")
			a.Write("a.txt", "A\n")
		}, want: "a.txt -other +A"},
		"committed on a branch that it then left": {during: func(a *turner) {
			a.Git("checkout", "-b", "fix")
			a.Git("rm", "b.txt")
			a.Commit("a.txt", "A\n")
			a.Git("checkout", "main")
		}, want: "a.txt -a +A (on fix); b.txt -b (on fix)"},
		"committed on a branch that it then merged": {during: func(a *turner) {
			a.Git("checkout", "-b", "fix")
			a.Commit("a.txt", "A\n")
			a.Git("checkout", "main")
			a.Git("merge", "--no-ff", "--no-edit", "fix")
		}, want: "a.txt -a +A"},
		"in a merge that is not finished": {before: func(a *turner) {
			a.Git("fetch", upstream(a, "a.txt", "theirs\n", "b.txt", "theirs\n"), "main:refs/remotes/origin/main")
			a.Commit("a.txt", "ours\n")
		}, during: func(a *turner) {
			_, _ = a.Try("merge", "origin/main")
			a.Write("a.txt", "both\n")
		}, want: "a.txt -ours +both (a pull also changed it)"},
		"resolving a conflict": {before: func(a *turner) {
			a.Git("fetch", upstream(a, "a.txt", "theirs\n", "b.txt", "theirs\n"), "main:refs/remotes/origin/main")
			a.Commit("a.txt", "ours\n")
		}, during: func(a *turner) {
			_, _ = a.Try("merge", "origin/main")
			a.Commit("a.txt", "both\n")
		}, want: "a.txt -ours +both (a pull also changed it)"},
		"merged from a helper's worktree": {during: func(a *turner) {
			helper := gittest.Empty(a.t)
			a.Git("worktree", "add", "-b", "helper", helper.Dir)
			helper.Commit("b.txt", "B\n")
			a.Git("merge", "helper")
		}, want: "b.txt -b +B (it came with a merge, a rebase or a reset)"},
		"without a log": {before: func(a *turner) {
			a.Git("config", "core.logAllRefUpdates", "false")
			a.Must(os.RemoveAll(a.Path(".git/logs")))
		}, during: func(a *turner) { a.Commit("a.txt", "A\n") }, want: "a.txt -a +A (it came with a merge, a rebase or a reset)"},
		"before the first commit": {before: func(a *turner) {
			a.Must(os.RemoveAll(a.Path(".git")))
			a.Git("init")
		}, during: func(a *turner) { a.Commit("a.txt", "A\n") }, want: "a.txt -a +A"},
		"having a file ignored": {before: func(a *turner) { a.Write("out.log", "x\n") },
			during: func(a *turner) { a.Write(".gitignore", "*.log\n") }, want: ".gitignore +*.log"},
		"a name that is not UTF-8": {before: func(a *turner) { a.Write("caf\xe9", "mine\n") },
			during: func(a *turner) { a.Commit("caf\xe9", "its\n") }, want: `caf\xE9 -mine +its`},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			a := newTurner(t, "long.txt", long)
			if strings.Contains(name, "UTF-8") && os.WriteFile(filepath.Join(t.TempDir(), "\xe9"), nil, 0o600) != nil {
				t.Skip("this disk takes no such name")
			}
			if c.before != nil {
				c.before(a)
			}
			a.works(func() { c.during(a) })
			a.equal("the diff", a.changes(), c.want)
			a.equal("the last turn", a.lastTurn(), c.want)
		})
	}
}

func TestTurnsAddUpUntilTheyAreAccepted(t *testing.T) {
	a := newTurner(t)
	a.works(func() { a.Write("a.txt", "A\n") })
	a.Write("mine.txt", "m\n")
	a.works(func() { a.Commit("b.txt", "B\n") })
	a.equal("both turns", a.changes(), "a.txt -a +A; b.txt -b +B")
	a.equal("the second alone", a.lastTurn(), "b.txt -b +B")

	a.Write("a.txt", "A\nmine\n")
	a.works(func() {})
	a.equal("the person's edit in its file", a.changes(), "a.txt -a +A +mine (it changed between turns); b.txt -b +B")
	a.equal("a turn without changes", a.lastTurn(), "")
	a.equal("the round", a.own().LastRound(), "3")

	// The next turn has begun by the time that the person accepts what they were shown.
	a.prompt("More")
	a.Write("b.txt", "BB\n")
	a.accept()
	a.equal("what the agent hears", a.heard(), "[]")
	a.says("Done again.")
	a.equal("since it was accepted", a.changes(), "b.txt -B +BB")
	a.equal("since the person looked", changedLines(a.store.Texts.Changes(a.load(), a.own()).Review), "")
	a.accept()
	a.works(func() {})
	a.equal("a review is left", a.own().Reviews(), "false")
}

func TestAnAcceptanceOfAnEarlierTurnIsHeld(t *testing.T) {
	a := newTurner(t)
	a.works(func() { a.Write("a.txt", "A\n") })
	a.do(Pick{Thread: "T1", Choice: AcceptTurns})
	a.works(func() { a.Write("b.txt", "B\n") })
	a.equal("held", a.do(Send{}).Held, "[T1]")
	changes := a.store.Texts.Changes(a.load(), a.own())
	a.equal("why", changes.Why, "The agent finished another turn since the version that you answered.")
	a.equal("what is new", changedLines(changes.Review), "b.txt -b +B")
	a.works(func() {})
	a.equal("the diff", a.changes(), "a.txt -a +A; b.txt -b +B")
}

func TestACheckoutBetweenTurnsLeavesTheirChanges(t *testing.T) {
	a := newTurner(t)
	a.works(func() {
		a.Git("checkout", "-b", "fix")
		a.Commit("a.txt", "A\n")
	})
	a.Git("checkout", "main")
	a.works(func() { a.Write("b.txt", "B\n") })
	a.equal("the diff", a.changes(), "a.txt -a +A (on fix); b.txt -b +B")
	a.Git("checkout", "fix")
	a.works(func() {})
	a.equal("back on it", a.changes(), "a.txt -a +A; b.txt -b +B")
}

func TestEarlierWorkThatATurnPutsOnABranchStays(t *testing.T) {
	a := newTurner(t)
	a.works(func() {
		a.Commit("half.txt", "h\n")
		a.Git("mv", "a.txt", "main.txt")
	})
	a.works(func() {
		a.Git("checkout", "-b", "side")
		a.Git("rm", "half.txt")
		a.Commit("side.txt", "s\n")
		a.Git("checkout", "main")
	})
	a.equal("the diff", a.changes(), "a.txt → main.txt (on side); side.txt +s (on side)")
	a.equal("the last turn", a.lastTurn(), "half.txt -h (on side); side.txt +s (on side)")
}

func TestWhatAnEditToolChangedAndCannotBeShownIsNamed(t *testing.T) {
	a := newTurner(t, ".gitignore", "*.local\n")
	other := gittest.New(t, "x", "x\n")
	a.works(func() {
		a.edits("settings.local", "x\n")
		a.edits("a.txt", "a\n")
		a.hears(TurnEvent{Kind: UsedTool, Edited: []string{other.Path("x"), filepath.Join(t.TempDir(), "plan.md")}})
	})
	a.works(func() { a.edits("more.local", "x\n") })
	a.equal("left out", strings.Join(a.own().Round().LeftOut, "\n"), other.Path("x")+", changed in an earlier turn: in another work tree\n"+
		"more.local, changed in the last turn: git ignores it\nsettings.local, changed in an earlier turn: git ignores it")
}

func TestAPartOfTheChangesNamesTheRest(t *testing.T) {
	a := newTurner(t)
	a.works(func() { a.Write("a.txt", "A\n", "b.txt", "B\n") })
	a.equal("in the first turn", a.store.Texts.LastTurn(a.own()).Rest, "")
	a.do(Viewed{Thread: "T1"})
	a.works(func() { a.Write("b.txt", "BB\n", "c.txt", "c\n") })
	const rest = "Accepting also takes its earlier changes, which are not shown here: a.txt, b.txt."
	a.equal("the last turn", a.store.Texts.LastTurn(a.own()).Rest, rest)
	a.equal("since the person looked", a.store.Texts.Changes(a.load(), a.own()).Rest, rest)
}

func TestBesideAnotherAgentOnlyNamedFilesAreCertain(t *testing.T) {
	a := newTurner(t)
	b := a.another("two")
	a.prompt("One")
	b.prompt("Two")
	a.edits("a.txt", "A\n")
	b.edits("b.txt", "B\n")
	b.says("Done.")
	a.says("Done.")
	a.equal("the first's", a.changes(), "a.txt -a +A; b.txt -b +B (another agent worked here too)")
	a.equal("the second's", b.changes(), "a.txt -a +A (another agent worked here too); b.txt -b +B")
	a.accept()
	a.works(func() { a.Write("c.txt", "c\n") })
	a.equal("alone again", a.changes(), "c.txt +c")
}

func TestATurnWithoutAnEndLastsUntilTheNextPrompt(t *testing.T) {
	a := newTurner(t)
	a.prompt("First")
	a.Write("a.txt", "A\n")
	a.works(func() { a.Write("b.txt", "B\n") })
	a.equal("after Esc", a.changes(), "a.txt -a +A; b.txt -b +B")
	a.equal("the last turn", a.lastTurn(), "b.txt -b +B")
	a.accept()

	a.prompt("With a helper")
	end := saying("It runs.")
	end.Busy = true
	a.hears(end)
	a.Write("c.txt", "c\n", "d.txt", "d\n")
	a.hears(TurnEvent{Kind: UsedTool, Subagent: "helper", Calls: []string{"c"}, Edited: []string{a.Path("c.txt")}})
	a.wake()
	a.says("It has finished.")
	a.equal("the helper's", a.changes(), "c.txt +c; d.txt +d (it may be from between turns)")
}

func TestASecretIsNamedAndNotStored(t *testing.T) {
	a := newTurner(t)
	a.Write("old.env", "KEY=old\n", ".env", "KEY=1\n")
	for _, name := range []string{"old.env", ".env"} {
		a.Must(os.Chtimes(a.Path(name), time.Time{}, time.Now().Add(-time.Hour)))
	}
	a.works(func() { a.Write(".env", "KEY=2\n") })
	a.equal("left out", a.own().Round().LeftOut, "[.env, changed in the last turn: untracked, and looks like a secret that git does not ignore]")
	paths := a.stored()
	for _, path := range paths {
		if name := filepath.Base(path); len(name) == 40 {
			t.Errorf("the content %s is stored", path)
		}
	}
}

func TestOutsideARepositoryThereIsOnlyTheReply(t *testing.T) {
	a := newTurner(t)
	a.Must(os.RemoveAll(a.Path(".git")))
	a.works(func() { a.Write("a.txt", "A\n") })
	own := a.own()
	a.equal("the thread", fmt.Sprint(own.Body, own.Reviews(), own.Turns.Unsure == ""), "Done.false true")
}

func TestASlowGitIsGivenUpOnAndNoEditIsMissed(t *testing.T) {
	a := newTurner(t)
	git, err := exec.LookPath("git")
	a.must(err)
	bin := t.TempDir()
	slow := filepath.Join(bin, "slow")
	a.must(WriteFile(filepath.Join(bin, "git"), fmt.Appendf(nil, "#!/bin/sh\n[ -e %s ] && sleep 60\nexec %s \"$@\"\n", slow, git), 0o700))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	a.prompt("Work")
	a.Write("a.txt", "A\n")
	a.overwrite(slow, "")
	began := time.Now()
	a.store.ReadFor = time.Second
	a.says("Done.")
	a.store.ReadFor = patience
	if took := time.Since(began); took > 10*time.Second {
		t.Errorf("it took %v", took)
	}
	a.equal("the note", a.own().Turns.Unsure,
		"What this turn changed is uncertain, since reading the files took longer than the setting read_seconds allows. Its changes are not shown here, and come with the next turn.")
	a.must(os.Remove(slow))
	a.works(func() {})
	a.equal("later", a.changes(), "a.txt -a +A (the files were not read in time)")
	a.equal("the note later", a.own().Turns.Unsure, "")
}

func TestTheDiffNamedTurnIsTheLastTurnAndHasRounds(t *testing.T) {
	a := newTurner(t)
	if _, err := a.store.ReadDiff(a.ref, a.Dir, "turn"); err == nil || !strings.Contains(err.Error(), "No agent's turn is known") {
		t.Fatalf("before any turn: %v", err)
	}
	review := func() *Thread {
		subject, err := a.store.ReadDiff(a.ref, a.Dir, "turn")
		a.must(err)
		return a.thread(a.do(StartReview{subject}).Started)
	}
	shown := func(t *Thread) string {
		return changedLines(a.process().store.Texts.Source(a.Dir, t, InReview).Diff.Files)
	}
	a.works(func() { a.Write("a.txt", "A\n") })
	a.works(func() { a.Commit("b.txt", "B\n") })
	first := review()
	a.equal("the review", shown(first), "b.txt -b +B")
	later := a.another("two")
	later.prompt("Something else")
	a.do(Edit{Thread: first.ID, To: "Rename it"}, Send{})
	a.equal("who hears", fmt.Sprint(a.heard(), later.heard()), "[replied |Rename it] []")
	later.says("Nothing.")

	a.Write("b.txt", "BB\n", "c.txt", "c\n")
	differing, err := a.store.Texts.Differences(a.Dir, first)
	a.equal("what differs", fmt.Sprint(differing, err), "[b.txt c.txt] <nil>")
	a.apply(Update{Thread: first.ID, Message: "Mended."})
	a.equal("its next round", shown(a.thread(first.ID)), "b.txt -b +BB; c.txt +c")

	a.works(func() { a.Write("a.txt", "AA\n") })
	second := review()
	a.equal("a later turn's", fmt.Sprint(second.ID != first.ID, " ", shown(second)), "true a.txt -A +AA")
}

func TestWhatAnAgentChangedBeforeItDiedIsShown(t *testing.T) {
	a := newTurner(t)
	a.prompt("Mend it")
	a.edits("a.txt", "A\n")
	a.must(a.agent.Close())
	in := a.store.LoadInbox(Ref{}, nil)
	own := in.Of(a.ref.ID).Thread("T1")
	a.equal("its thread", fmt.Sprint(own.Title, " ", own.Unanswered(), " ", own.Turns.Unsure),
		"Mend it true claude ended in the middle of a turn, with no reply. The changes that it had made are below.")
	a.equal("its changes", changedLines(a.store.Texts.Source(a.Dir, own, InReview).Diff.Files), "a.txt -a +A")

}

func TestQuittingLeavesOnlyUnacceptedChangesOnTheList(t *testing.T) {
	a := newTurner(t)
	b := a.another("two")
	a.works(func() { a.Write("a.txt", "A\n") })
	b.works(func() {})
	a.hears(TurnEvent{Kind: AgentQuit, Typed: true})
	b.hears(TurnEvent{Kind: AgentQuit, Typed: true})
	a.equal("what needs the person", fmt.Sprint(a.thread("T1").Unanswered(), a.thread("T2").Unanswered()), "true false")
}

func TestWhatWasCommittedInATurnWhoseStartWasMissedIsShown(t *testing.T) {
	a := newTurner(t)
	ahead.Store(0) // Git goes by the system's clock.
	a.hears(TurnEvent{Kind: AgentStarted})
	w := a.store.Watched()[0]
	a.eventually("git's log can tell the times apart", func() bool { return time.Now().Unix() > w.Entered.Unix() })
	a.Commit("a.txt", "A\n")
	a.says("Done.")
	a.equal("the diff", a.changes(), "a.txt -a +A (the turn's start was not seen)")
}
