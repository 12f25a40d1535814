package tree

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/internal/gittest"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

func (r *review) titled(want string) *review {
	r.t.Helper()
	return r.expect("the title", []string{r.scope.Title}, []string{want})
}

func TestEachSpec(t *testing.T) {
	p := committed(t, "api/first", "1\n")
	p.Git("branch", "work")
	p.Commit("later", "l\n")
	p.Git("checkout", "work")
	p.Commit("done", "d\n")
	p.Git("checkout", "-b", "merged")
	p.Git("merge", "main", "-m", "Merge")
	p.Git("checkout", "work")
	p.Write("staged", "s\n", "api/first", "2\n", "untracked", "u\n", "intended", "i\n")
	p.Git("add", "staged")
	p.Git("add", "-N", "intended")

	const (
		edited, staged, untracked = "api/first +1 -1", "staged +1 -0 new", "untracked +1 -0 new"
		done, later, intended     = "done +1 -0 new", "later +1 -0 new", "intended +1 -0 new"
	)
	short := func(name string) string { return p.Git("rev-parse", "--short=7", name) }
	for spec, want := range map[string][]string{
		"uncommitted": {"Uncommitted changes", edited, intended, staged, untracked},
		"staged":      {"Staged changes", staged},
		"branch":      {"Changes on work since main", edited, done, intended, staged, untracked},
		"HEAD":        {short("HEAD") + " Work", done},
		"HEAD~":       {short("HEAD~") + " Work", "api/first +1 -0 new"},
		"merged":      {short("merged") + " Merge", later},
		"main..work":  {"main..work", done, "later +0 -1 deleted"},
		"main...":     {"main...", done},
	} {
		for _, from := range []gittest.Repo{p, p.In("api")} {
			reviewed(t, from, spec).titled(want[0]).shows(want[1:]...).leavesOut()
		}
	}
}

func TestWhereABranchStarts(t *testing.T) {
	origin := committed(t, "first", "1\n")
	origin.Git("branch", "-m", "develop")
	clone := origin.Clone()
	clone.Commit("unpushed", "u\n")
	reviewed(t, clone, "branch").titled("Changes on develop since origin/develop").shows("unpushed +1 -0 new")
	clone.Git("checkout", "-b", "work")
	clone.Commit("own", "o\n")
	reviewed(t, clone, "branch").titled("Changes on work since develop").shows("own +1 -0 new")

	for _, pushedTo := range []string{"work", "another-name"} {
		clone.Git("push", "--set-upstream", "origin", "work:"+pushedTo)
		reviewed(t, clone, "branch").shows("own +1 -0 new")
	}
	clone.Git("checkout", "--track", "-b", "stacked", "work")
	clone.Commit("on top", "t\n")
	reviewed(t, clone, "branch").titled("Changes on stacked since work").shows("on top +1 -0 new")

	origin.Git("checkout", "work")
	if _, err := (&review{dir: origin.Dir, spec: "branch"}).try(); err == nil || !strings.Contains(err.Error(), "no default branch") {
		t.Errorf("without a default branch, got %v", err)
	}
	origin.Git("config", "init.defaultBranch", "develop")
	reviewed(t, origin, "branch").shows("own +1 -0 new", "unpushed +1 -0 new")
}

func TestABranchOfAForkStartsFromUpstream(t *testing.T) {
	upstream := committed(t, "a", "a\n")
	fork := upstream.Clone("--bare")
	upstream.Commit("other", "o\n")
	mine := fork.Clone()
	mine.Git("remote", "add", "upstream", upstream.Dir)
	mine.Git("fetch", "upstream")
	mine.Git("checkout", "--no-track", "-b", "feat", "upstream/main")
	mine.Commit("mine", "m\n")
	reviewed(t, mine, "branch").titled("Changes on feat since upstream/main").shows("mine +1 -0 new")
	mine.Git("push", "origin", "feat:main")
	reviewed(t, mine, "branch").titled("Changes on feat since upstream/main").shows("mine +1 -0 new")
}

func TestARepositoryWithNoCommit(t *testing.T) {
	gittest.Isolate(t)
	for _, format := range []string{"sha1", "sha256"} {
		p := gittest.Empty(t)
		p.Write("a", "1\n", "b", "2\n")
		p.Git("init", "--object-format="+format)
		first := reviewed(t, p, "uncommitted").shows("a +1 -0 new", "b +1 -0 new")
		p.Git("add", "a")
		reviewed(t, p, "branch").shows("a +1 -0 new", "b +1 -0 new")
		reviewed(t, p, "staged").shows("a +1 -0 new")
		p.Commit()
		first.next().shows("a +1 -0 new", "b +1 -0 new").changed()
	}
}

func withSubmodule(t *testing.T) (project, submodule, origin gittest.Repo) {
	origin = committed(t, "lib.txt", "one\n")
	project = gittest.New(t, "a", "1\n")
	project.Git("submodule", "add", origin.Dir, "vendor/my lib")
	project.Commit()
	return project, project.In("vendor/my lib"), origin
}

func TestASubmodulesOwnChangesAreUnderItsPath(t *testing.T) {
	p, sub, _ := withSubmodule(t)
	sub.Write("lib.txt", "two\n", "build.o", "\x00", ".env", "A=1\n")
	const stray, edited = "vendor/my lib/build.o +0 -0 new, binary, 1 B", "vendor/my lib/lib.txt +1 -1"
	r := reviewed(t, p, "uncommitted").shows(stray, edited).leavesOut("vendor/my lib/.env: " + looksSecret)
	sub.Git("commit", "-am", "Fix")
	r.next().shows("vendor/my lib +1 -1 submodule", stray, edited)

	commit := reviewed(t, p, sub.Git("rev-parse", "HEAD")).shows("lib.txt +1 -1")
	commit.expect("the root", []string{commit.scope.Root}, []string{sub.Dir})
}

func TestASubmoduleThatMovesOnOrGoes(t *testing.T) {
	p, sub, origin := withSubmodule(t)
	origin.Commit("lib.txt", "theirs\n")
	sub.Git("pull")
	reviewed(t, p, "uncommitted").shows("vendor/my lib +1 -1 submodule").
		leavesOut("vendor/my lib/: a submodule, whose commits from elsewhere are in its own repository")
	p.Git("submodule", "deinit", "--force", "--all")
	reviewed(t, p, "uncommitted").shows().leavesOut()
	p.Must(os.Remove(sub.Dir))
	reviewed(t, p, "uncommitted").shows("vendor/my lib +0 -1 deleted, submodule")
}

func TestAPartialCloneNamesTheCommandThatFetches(t *testing.T) {
	origin := committed(t, "a", "old\n")
	origin.Git("config", "uploadpack.allowFilter", "true")
	origin.Git("checkout", "-b", "work")
	origin.Commit("a", "new\n")
	origin.Git("checkout", "main")
	for _, spec := range []string{"branch", "HEAD"} {
		clone := origin.Clone("--filter=blob:none", "--branch=work")
		_, err := (&review{dir: clone.Dir, spec: spec, store: new(Store)}).try()
		if err == nil {
			t.Skip("this git fetches although it is told not to")
		}
		command := regexp.MustCompile("Run `(git [^`]*)`").FindStringSubmatch(err.Error())
		if command == nil {
			t.Fatal(err)
		}
		clone.Git(strings.Fields(command[1])[1:]...)
		reviewed(t, clone, spec).shows("a +1 -1")
	}
}

func TestTakingSaysWhyNot(t *testing.T) {
	p := committed(t, "a", "1\n")
	p.Commit("b", "2\n")
	p.Git("branch", "unrelated", p.Git("commit-tree", "-m", "Other", "HEAD^{tree}"))
	broken, huge := gittest.Empty(t), gittest.New(t, "a", strings.Repeat(strings.Repeat("x", 5000)+"\n", 3400))
	broken.Write(".git", "gitdir: nowhere")
	every := []string{"uncommitted", "staged", "branch", "HEAD", "HEAD~.."}
	fails := func(in gittest.Repo, specs []string, kind error, words string) {
		t.Helper()
		for _, spec := range specs {
			if _, err := (&review{dir: in.Dir, spec: spec, store: new(Store)}).try(); !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
				t.Errorf("%q: got %v, want %q", spec, err, words)
			}
		}
	}
	fails(p, []string{"nosuch", "a", "HEAD..nosuch", "--output=x", "--output=x..HEAD"}, refusal.ErrNotFound, "no commit")
	fails(p, []string{"unrelated...HEAD"}, refusal.ErrNotFound, "no commit in common")
	fails(p, []string{""}, refusal.ErrInvalid, "Give uncommitted")
	fails(p.Clone("--depth=1"), []string{"HEAD"}, refusal.ErrNotFound, "shallow")
	fails(gittest.Empty(t), every, refusal.ErrNotFound, "not in a git repository")
	fails(broken, every, refusal.ErrRefused, "cannot be read (git: ")
	fails(huge, []string{"HEAD"}, refusal.ErrTooLarge, "over 16 MiB")
	t.Setenv("PATH", t.TempDir())
	fails(p, every, refusal.ErrRefused, "Install git.")
}

func TestGitLFSStoresNothing(t *testing.T) {
	if _, err := exec.LookPath("git-lfs"); err != nil {
		t.Skip("git-lfs is not installed")
	}
	p := committed(t, ".gitattributes", "*.psd filter=lfs\n")
	p.Git("lfs", "install", "--local")
	p.Commit("a.psd", "a.psd\n")
	p.Write("a.psd", "edited\n", "b.psd", "new\n")
	reviewed(t, p, "uncommitted").shows("a.psd +2 -2", "b.psd +3 -0 new")
}
