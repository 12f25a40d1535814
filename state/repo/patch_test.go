package repo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

func writeAll(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		write(t, filepath.Join(dir, name), content)
	}
}

// fingerprints returns the time and the content's hash of everything under dir.
func fingerprints(t *testing.T, dir string) map[string]string {
	t.Helper()
	prints := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var content []byte
		if info.Mode().IsRegular() {
			content, _ = os.ReadFile(path) // Some tests make a file unreadable.
		}
		prints[path] = fmt.Sprint(info.ModTime(), sha256.Sum256(content))
		return nil
	}))
	return prints
}

// diffed returns a patch, and checks that making it changed nothing in dir and left no temporary file.
func diffed(t *testing.T, dir, spec string) Patch {
	t.Helper()
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	before := fingerprints(t, dir)
	p, err := Diff(dir, spec)
	must(t, err)
	after := fingerprints(t, dir)
	for path := range after {
		if before[path] != after[path] {
			t.Errorf("%s wrote %s", spec, path)
		}
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%s left %v", spec, left)
	}
	return p
}

// expectFiles compares a patch with lines such as "a.go +2 -1 new".
func expectFiles(t *testing.T, p Patch, want ...string) {
	t.Helper()
	var got []string
	for _, f := range diff.Parse(p.Text).Files {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s +%d -%d %s", f.Title(), f.Added, f.Removed, f.Remark())))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", p.Title, got, want)
	}
}

func expectLeftOut(t *testing.T, p Patch, want ...string) {
	t.Helper()
	if !slices.Equal(p.LeftOut, want) {
		t.Errorf("%s left out\n     %q\nwant %q", p.Title, p.LeftOut, want)
	}
}

func commitFile(t *testing.T, dir, name string) {
	t.Helper()
	write(t, filepath.Join(dir, name), name+"\n")
	git(t, dir, "add", name)
	git(t, dir, "commit", "-m", "Add "+name)
}

func TestEachSpec(t *testing.T) {
	project := committed(t, map[string]string{"api/first": "1\n"})
	git(t, project, "branch", "work")
	commitFile(t, project, "later")
	git(t, project, "checkout", "work")
	commitFile(t, project, "done")
	git(t, project, "checkout", "-b", "merged")
	git(t, project, "merge", "main", "-m", "Merge")
	git(t, project, "checkout", "work")
	writeAll(t, project, map[string]string{"staged": "s\n", "api/first": "2\n", "untracked": "u\n"})
	git(t, project, "add", "staged")

	const (
		edited, staged, untracked = "api/first +1 -1", "staged +1 -0 new", "untracked +1 -0 new"
		done, later               = "done +1 -0 new", "later +1 -0 new"
	)
	short := func(name string) string { return git(t, project, "rev-parse", "--short=7", name) }
	for spec, want := range map[string]struct {
		title string
		files []string
	}{
		"uncommitted": {"Uncommitted changes", []string{edited, staged, untracked}},
		" Staged ":    {"Staged changes", []string{staged}},
		"BRANCH":      {"Changes on work since main", []string{edited, done, staged, untracked}},
		"HEAD":        {short("HEAD") + " Add done", []string{done}},
		"HEAD~":       {short("HEAD~") + " First", []string{"api/first +1 -0 new"}},
		"merged":      {short("merged") + " Merge", []string{later}},
		"main..work":  {"main..work", []string{done, "later +0 -1 deleted"}},
		"main...":     {"main...", []string{done}},
	} {
		p := diffed(t, project, spec)
		expectFiles(t, p, want.files...)
		if p.Title != want.title || p.Root != project || p.LeftOut != nil {
			t.Errorf("%s: got %q in %s, without %q", spec, p.Title, p.Root, p.LeftOut)
		}
		if below, err := Diff(project+"/api", spec); below.Text != p.Text {
			t.Errorf("%s from a subdirectory: got %v and\n%s", spec, err, below.Text)
		}
	}
}

func TestWhereABranchStarts(t *testing.T) {
	origin := committed(t, map[string]string{"first": "1\n"})
	git(t, origin, "branch", "-m", "develop")
	clone := tree(t, nil)
	git(t, clone, "clone", origin, ".")
	commitFile(t, clone, "unpushed")
	expectFiles(t, diffed(t, clone, "branch"), "unpushed +1 -0 new")
	git(t, clone, "checkout", "-b", "work")
	commitFile(t, clone, "own")
	expectFiles(t, diffed(t, clone, "branch"), "own +1 -0 new")

	git(t, origin, "checkout", "-b", "work")
	commitFile(t, origin, "own")
	if _, err := Diff(origin, "branch"); err == nil || !strings.Contains(err.Error(), "no default branch") {
		t.Errorf("without a default branch, got %v", err)
	}
	git(t, origin, "config", "init.defaultBranch", "develop")
	expectFiles(t, diffed(t, origin, "branch"), "own +1 -0 new")
}

func TestARepositoryWithNoCommit(t *testing.T) {
	committed(t, map[string]string{"a": ""}) // For git's own home.
	for _, format := range []string{"sha1", "sha256"} {
		project := tree(t, map[string]string{"a": "1\n", "b": "2\n"})
		git(t, project, "init", "--object-format="+format)
		expectFiles(t, diffed(t, project, "uncommitted"), "a +1 -0 new", "b +1 -0 new")
		git(t, project, "add", "a")
		expectFiles(t, diffed(t, project, "branch"), "a +1 -0 new", "b +1 -0 new")
		expectFiles(t, diffed(t, project, "staged"), "a +1 -0 new")
	}
}

func TestASubmodule(t *testing.T) {
	project, submodule := withSubmodule(t)
	write(t, filepath.Join(submodule, "lib.txt"), "three\n")
	p := diffed(t, project, "uncommitted")
	expectFiles(t, p, "vendor/my lib +1 -1 submodule")
	expectLeftOut(t, p, "vendor/my lib: a submodule, whose files are in its own repository")

	p = diffed(t, project, git(t, submodule, "rev-parse", "HEAD"))
	expectFiles(t, p, "lib.txt +1 -1")
	if p.Root != submodule {
		t.Errorf("the root is %s", p.Root)
	}
}

func TestContextIsWideWhileItFits(t *testing.T) {
	wide := strings.Repeat(strings.Repeat("x", 5000)+"\n", 1900)
	project := committed(t, map[string]string{"a": wide, "b": wide})
	contextLines := func() int {
		p, err := Diff(project, "uncommitted")
		must(t, err)
		return len(diff.Parse(p.Text).Files[0].Side(true))
	}
	write(t, filepath.Join(project, "a"), wide+"more\n")
	if got := contextLines(); got != 1900 {
		t.Errorf("got %d lines of context, want all", got)
	}
	write(t, filepath.Join(project, "b"), wide+"more\n")
	if got := contextLines(); got != 3 {
		t.Errorf("got %d lines of context, want 3", got)
	}
	git(t, project, "rm", "-f", "a", "b")
	if _, err := Diff(project, "uncommitted"); !errors.Is(err, refusal.ErrTooLarge) {
		t.Errorf("got %v, want it to be too large", err)
	}
}

func TestDiffSaysWhyNot(t *testing.T) {
	project := committed(t, map[string]string{"a": "1\n"})
	commitFile(t, project, "b")
	shallow := tree(t, nil)
	git(t, shallow, "clone", "--depth=1", "file://"+project, ".")
	git(t, project, "branch", "unrelated", git(t, project, "commit-tree", "-m", "Other", "HEAD^{tree}"))
	for _, c := range []struct {
		dir   string
		specs []string
		kind  error
		words string
	}{
		{project, []string{"uncommitted", "staged", "branch", "HEAD..HEAD"}, refusal.ErrNotFound, "nothing to review"},
		{project, []string{"nosuch", "a", "HEAD..nosuch", "--output=x", "--output=x..HEAD"}, refusal.ErrNotFound, "no commit"},
		{project, []string{"unrelated...HEAD"}, refusal.ErrNotFound, "no commit in common"},
		{project, []string{""}, refusal.ErrInvalid, "Give uncommitted"},
		{shallow, []string{"HEAD"}, refusal.ErrNotFound, "shallow"},
		{t.TempDir(), []string{"uncommitted", "HEAD"}, refusal.ErrNotFound, "not in a git repository"},
		{
			tree(t, map[string]string{".git": "gitdir: nowhere"}), []string{"uncommitted", "staged", "branch", "HEAD", "a..b"},
			refusal.ErrRefused, "cannot be read (git: ",
		},
	} {
		for _, spec := range c.specs {
			if _, err := Diff(c.dir, spec); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.words) {
				t.Errorf("%q: got %v, want %q", spec, err, c.words)
			}
		}
	}
	t.Setenv("PATH", t.TempDir())
	for _, spec := range []string{"uncommitted", "staged", "branch", "HEAD", "HEAD~.."} {
		if _, err := Diff(project, spec); err == nil || !strings.Contains(err.Error(), "Install git.") {
			t.Errorf("%s without git: got %v", spec, err)
		}
	}
}
