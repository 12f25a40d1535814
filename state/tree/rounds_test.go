package tree

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/internal/gittest"
)

func edited(count int, replacements ...string) string {
	return strings.NewReplacer(replacements...).Replace(numbered(count))
}

func TestACommitBetweenRoundsChangesNothing(t *testing.T) {
	for _, spec := range []string{"uncommitted", "staged", "branch", "HEAD", "HEAD~1..HEAD"} {
		origin := committed(t, "pay", "check\n", "b", "a\n")
		origin.Git("config", "receive.denyCurrentBranch", "ignore")
		p := origin.Clone()
		work := func(files ...string) {
			p.Write(files...)
			if p.Git("add", "."); strings.Contains(spec, "HEAD") {
				p.Commit()
			}
		}
		work("pay", "check\ntwice\n")
		r := reviewed(t, p, spec)
		p.Git("commit", "--amend", "--all", "--message", "Folded in")
		if spec == "uncommitted" || spec == "staged" || spec == "branch" {
			p.Git("reset", "--soft", "origin/main")
			p.Commit()
		}
		p.Git("push")
		r.differs()
		work("b", "a\nc\n")
		r.differs("b").next().shows("b +1 -0", "pay +1 -0").changed("b +1 -0").leavesOut()
	}
}

func TestAnAmendedBaseIsKept(t *testing.T) {
	p := committed(t, "a", "1\n")
	p.Commit("before", "the review\n")
	p.Write("a", "2\n")
	r := reviewed(t, p, "uncommitted")
	p.Git("commit", "--amend", "--all", "--no-edit")
	r.next().shows("a +1 -1").changed()
}

func TestUpstreamsChangesAreNotTheAgents(t *testing.T) {
	for _, spec := range []string{"uncommitted", "branch", "origin/main...HEAD"} {
		for _, catchUp := range []string{"rebase origin/main", "merge --no-edit origin/main"} {
			origin := committed(t, "shared", numbered(40), "theirs", "1\n")
			p := origin.Clone()
			p.Git("checkout", "-b", "feat")
			p.Commit("shared", edited(40, "line 20\n", "earlier\n"))
			own := edited(40, "line 20\n", "earlier\n", "line 30\n", "own\n")
			p.Write("shared", own)
			if spec != "uncommitted" {
				p.Commit()
			}
			r := reviewed(t, p, spec)
			want := map[bool]string{true: "shared +1 -1", false: "shared +2 -2"}[spec == "uncommitted"]

			p.Commit()
			origin.Commit("shared", "top\n"+numbered(40), "theirs", "2\n", "new", "n\n")
			p.Git("fetch")
			p.Git(strings.Fields(catchUp)...)
			r.differs("shared")
			p.Commit("shared", "top\n"+strings.Replace(own, "line 35\n", "", 1))
			r.next().changed("shared +0 -1")
			removed := Compare(r.before, r.last)[0].Narrow(0, nil)[0].Lines[0]
			r.expect("the removed line, as the first round numbers it", []string{fmt.Sprint(removed.Old, removed.Text)}, []string{"35line 35"})

			p.Commit("shared", "top\n"+own)
			r.next().shows(want).leavesOut()
		}
	}
}

func TestAPushedCommitStaysAmongPulledOnes(t *testing.T) {
	origin := committed(t, "a", "1\n").Clone("--bare")
	p, other := origin.Clone(), origin.Clone()
	p.Write("own", "o\n")
	r := reviewed(t, p, "uncommitted")
	for _, name := range []string{"first", "second"} {
		other.Git("pull")
		other.Commit(name, name+"\n")
		other.Git("push")
		p.Commit()
		p.Git("pull", "--rebase")
		p.Git("push")
		r.next().shows("own +1 -0 new").changed()
	}
}

func TestCommitsThatArePulledIntoABranchAreItsOwn(t *testing.T) {
	origin := committed(t, "a", "1\n")
	origin.Git("checkout", "-b", "feat")
	origin.Commit("one", "1\n")
	origin.Git("checkout", "main")
	p := origin.Clone("--branch=feat")
	r := reviewed(t, p, "branch")
	origin.Git("checkout", "feat")
	origin.Commit("two", "2\n")
	p.Git("pull", "--rebase")
	r.next().changed("two +1 -0 new")
}

func TestWhatLandsUpstreamIsNotShownAsRemoved(t *testing.T) {
	p := committed(t, "a", "1\n")
	p.Git("checkout", "-b", "feat")
	p.Commit("a", "1\n2\n")
	p.Commit("b", "b\n")
	r := reviewed(t, p, "branch")
	p.Git("checkout", "main")
	p.Commit("a", "1\n2\n", "squashed", "s\n")
	p.Git("rebase", "main", "feat")
	r.differs().next().shows("b +1 -0 new").changed()
}

func TestWorkThatMovesToAnotherBranchGetsItsBase(t *testing.T) {
	p := committed(t, "a", "1\n")
	p.Git("checkout", "-b", "first")
	p.Commit("unrelated", "u\n")
	p.Write("a", "2\n")
	r := reviewed(t, p, "uncommitted")
	p.Git("checkout", "-b", "second", "main")
	r.next().shows("a +1 -1").changed()
}

func TestWhatChangedIsExact(t *testing.T) {
	p := committed(t, "long", numbered(5000), "run", "x\n", "a.png", "\x00a", "back", "1\n", "crlf", "a\r\n")
	p.Write("long", edited(5000, "line 10\n", "ten\n"), "run", "y\n", "a.png", "\x00b", "back", "2\n", "new", numbered(9), "crlf", "b\r\n")
	r := reviewed(t, p, "uncommitted")
	p.Write("long", edited(5000, "line 10\n", "ten\n", "line 4500\n", ""), "a.png", "\x00c", "back", "1\n", "crlf", "b\n")
	p.Must(os.Chmod(p.Path("run"), 0o700))
	p.Must(os.Rename(p.Path("new"), p.Path("renamed")))
	r.differs("a.png", "back", "crlf", "long", "new", "renamed", "run").next().changed(
		"a.png +0 -0 binary, 2 B → 2 B", "back +1 -1", "crlf +1 -1 line endings CRLF → LF", "long +0 -1",
		"new → renamed +0 -0 renamed", "run +0 -0 mode 100644 → 100755")
}

func TestARoundNeedsNothingOfTheProject(t *testing.T) {
	p := committed(t, "a", "1\n")
	p.Write("a", "2\n")
	r := reviewed(t, p, "uncommitted")
	p.Must(os.RemoveAll(p.Path(".git")))
	gittest.Repo{T: t, Dir: p.Dir}.Init("a", "3\n")
	r.shows("a +1 -1")
	p.Write("a", "4\n")
	r.next().shows("a +1 -1")
}

func TestWorkThatIsMergedAndPushedStaysTheAgents(t *testing.T) {
	ways := map[string]func(p gittest.Repo, work func(gittest.Repo)){
		"a branch": func(p gittest.Repo, work func(gittest.Repo)) {
			p.Git("checkout", "-b", "side")
			work(p)
			p.Git("checkout", "main")
			p.Git("merge", "--no-ff", "--no-edit", "side")
			p.Git("push")
		},
		"no branch": func(p gittest.Repo, work func(gittest.Repo)) {
			p.Git("checkout", "--detach")
			work(p)
			p.Git("push", "origin", "HEAD:main")
			p.Git("checkout", "main")
			p.Git("pull")
		},
		"a worktree that is gone": func(p gittest.Repo, work func(gittest.Repo)) {
			linked := gittest.Repo{T: t, Dir: t.TempDir()}
			p.Git("worktree", "add", "-b", "side", linked.Dir)
			work(linked)
			p.Git("merge", "side")
			p.Git("worktree", "remove", linked.Dir)
			p.Git("branch", "-D", "side")
			p.Git("push")
		},
		"a pull request": func(p gittest.Repo, work func(gittest.Repo)) {
			p.Git("checkout", "-b", "side")
			work(p)
			p.Git("push", "origin", "side")
			p.Git("checkout", "main")
			p.Git("branch", "-D", "side")
			p.Git("-C", strings.TrimPrefix(p.Git("remote", "get-url", "origin"), "file://"), "update-ref", "refs/heads/main", "side")
			p.Git("pull")
		},
	}
	for name, land := range ways {
		t.Run(name, func(t *testing.T) {
			origin := committed(t, "a", "1\n", "b", "1\n").Clone("--bare")
			p, other := origin.Clone(), origin.Clone()
			p.Write("a", "2\n")
			r := reviewed(t, p, "uncommitted")
			other.Commit("theirs", "t\n")
			other.Git("push")
			p.Git("pull")
			land(p, func(in gittest.Repo) { in.Commit("b", "2\n") })
			r.differs("b").next().shows("a +1 -1", "b +1 -1").changed("b +1 -1")
		})
	}
}

func TestABranchThatLandsAndIsDeletedKeepsItsChanges(t *testing.T) {
	p := committed(t, "a", "1\n", "b", "1\n").Clone("--bare").Clone()
	p.Git("checkout", "-b", "feat")
	p.Commit("a", "2\n")
	r := reviewed(t, p, "branch")
	p.Commit("b", "2\n")
	p.Git("checkout", "main")
	p.Git("merge", "feat")
	p.Git("push")
	p.Git("branch", "-d", "feat")
	r.differs("b")
	p.Git("checkout", "-b", "next")
	r.differs("b").next().shows("a +1 -1", "b +1 -1")
}

func TestAMergeInConflictDoesNotShowUpstreamsChanges(t *testing.T) {
	for _, spec := range []string{"uncommitted", "branch"} {
		origin := committed(t, "a", "1\n", "b", "1\n")
		p := origin.Clone()
		p.Git("checkout", "-b", "feat")
		p.Write("a", "own\n")
		r := reviewed(t, p, spec)
		p.Commit()
		origin.Commit("a", "theirs\n", "b", "2\n")
		p.Git("fetch")
		if _, err := p.Try("merge", "origin/main"); err == nil {
			t.Fatal("the merge had no conflict")
		}
		p.Write("a", "both\n")
		r.next().shows("a +1 -1").leavesOut()
		reviewed(t, p, "branch").shows("a +1 -1").leavesOut()
		p.Git("merge", "--abort")
		p.Git("checkout", ".")
		r.next().shows("a +1 -1").leavesOut()
	}
}

func TestACommittedChangeThatTheIndexUndoesIsListed(t *testing.T) {
	for _, spec := range []string{"uncommitted", "staged", "branch"} {
		p := committed(t, "a", "1\n", "b", "1\n")
		p.Git("checkout", "-b", "feat")
		p.Write("a", "2\n")
		p.Git("add", ".")
		r := reviewed(t, p, spec)
		p.Commit("b", "2\n", "new", "n\n")
		p.Git("rm", "new")
		p.Git("checkout", "main", "--", "b")
		const undone = ": a change is committed, but undone since"
		r.differs("b", "new").next().shows("a +1 -1").leavesOut("b"+undone, "new"+undone)
	}
}
