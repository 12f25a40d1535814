package repo

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state/diff"
)

// awkward returns a repository with every kind of uncommitted change that a patch can hold.
func awkward(t *testing.T) string {
	t.Helper()
	project := committed(t, map[string]string{
		".gitignore": "*.log\n", "moved": numberedLines(20), "touched": "same\n", "touched.png": "\x00", "latin": "caf\xe9\n",
		"forgotten": "kept\nold\n", "was a file": "file\n", "crlf": "a\r\nb\r\n",
	})
	git(t, project, "rm", "--cached", "forgotten")
	must(t, os.Remove(filepath.Join(project, "moved")))
	must(t, os.Remove(filepath.Join(project, "was a file")))
	writeAll(t, project, map[string]string{
		"a.log": "ignored\n", "to/here": numberedLines(21), "latin": "th\xe9\n", "forgotten": "kept\nnew\n", "empty": "",
		"was a file/x": "no newline", "crlf": "a\r\nc\r\n", "-n \"é\"\t\n*": "odd\n", "run": "#!/bin/sh\n",
		"x.patch": "diff --git a/x b/x\nBinary files a/x and b/x differ\n",
	})
	must(t, os.Chmod(filepath.Join(project, "run"), 0o700))
	must(t, os.Symlink("../outside", filepath.Join(project, "link")))
	for _, name := range []string{"touched", "touched.png"} {
		must(t, os.Chtimes(filepath.Join(project, name), time.Time{}, time.Unix(1e9, 0)))
	}
	return project
}

func TestUncommittedChangesOfEveryKind(t *testing.T) {
	project := awkward(t)
	p := diffed(t, project, "uncommitted")
	expectFiles(t, p, `"-n \"é\"\t\n*" +1 -0 new`, "crlf +1 -1", "empty +0 -0 new", "forgotten +1 -1", "latin +1 -1",
		"link +1 -0 new, symbolic link", "run +1 -0 new, mode 100755", "moved → to/here +1 -0 renamed",
		"was a file +0 -1 deleted", "was a file/x +1 -0 new", "x.patch +2 -0 new")
	expectLeftOut(t, p)

	patch := filepath.Join(t.TempDir(), "patch")
	write(t, patch, diff.Parse(p.Text).Narrowed(3))
	git(t, project, "reset")
	git(t, project, "apply", "--cached", patch)
	applied := git(t, project, "write-tree")
	git(t, project, "add", "--all")
	if git(t, project, "write-tree") != applied {
		t.Errorf("the patch does not lead to the work tree:\n%s", p.Text)
	}
}

func TestTheUsersSettingsDoNotChangeUncommittedChanges(t *testing.T) {
	project := awkward(t)
	want := diffed(t, project, "uncommitted").Text
	hook := filepath.Join(project, ".git", "hooks", "post-index-change")
	write(t, hook, "#!/bin/sh\necho > hooked\n")
	must(t, os.Chmod(hook, 0o700))
	write(t, os.Getenv("GIT_CONFIG_GLOBAL"), `
[color]
	ui = always
[core]
	splitIndex = true
	untrackedCache = true
	ignoreStat = true
	bigFileThreshold = 1
	fsmonitor = `+hook+`
[diff]
	noprefix = true
	mnemonicPrefix = true
	external = echo
	renames = false
	autoRefreshIndex = true
[status]
	showUntrackedFiles = no
`)
	t.Setenv("GIT_INDEX_FILE", filepath.Join(project, "other-index"))
	if got := diffed(t, project, "uncommitted").Text; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAnEditInTheInstantOfTheIndexIsSeen(t *testing.T) {
	project := committed(t, map[string]string{"a": "old\n"})
	git(t, project, "config", "core.trustCtime", "false")
	backdate := func(name string) { must(t, os.Chtimes(filepath.Join(project, name), time.Time{}, time.Unix(1e9, 0))) }
	backdate("a")
	git(t, project, "add", "a")
	writeAll(t, project, map[string]string{"a": "new\n", "b": "untracked\n"})
	backdate("a")
	backdate(".git/index")
	expectFiles(t, diffed(t, project, "uncommitted"), "a +1 -1", "b +1 -0 new")
}

func TestANameThatWindowsReservesIsShown(t *testing.T) {
	project := committed(t, map[string]string{"a": "1\n"})
	write(t, filepath.Join(project, "git~1"), "backup\n")
	expectFiles(t, diffed(t, project, "uncommitted"), "git~1 +1 -0 new")
}

func TestWhatIsLeftOut(t *testing.T) {
	project := committed(t, map[string]string{"old.png": "\x00", "pipe": "file\n"})
	writeAll(t, project, map[string]string{
		"old.png": "\x00\x01", "new.png": "\x00\x02", "dump.sql": strings.Repeat("x", MaxDocument+1), "nested/a": "a\n",
		"web/src/deep/new.ts": "source\n",
	})
	git(t, project+"/nested", "init")
	must(t, os.Remove(filepath.Join(project, "pipe")))
	must(t, syscall.Mkfifo(filepath.Join(project, "pipe"), 0o600))
	for i := range maxUntrackedFiles + 20 {
		write(t, filepath.Join(project, "web/node_modules", fmt.Sprint(i)), "x\n")
	}
	p := diffed(t, project, "uncommitted")
	expectLeftOut(t, p, "dump.sql: untracked, and over 2 MiB", "nested/: a repository of its own", "new.png: binary",
		"old.png: binary", "pipe: cannot be read", "web/: 22 more untracked files, too many to show")
	if !strings.Contains(p.Text, "+source\n") {
		t.Error("the new source was pushed out")
	}
}

func TestWhatMayNotBeReadIsLeftOut(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root may read anything")
	}
	project := committed(t, map[string]string{"tracked": "1\n", "a": "1\n"})
	writeAll(t, project, map[string]string{"tracked": "22\n", "a": "2\n", "untracked": "1\n", "dir/a": "1\n"})
	for _, name := range []string{"tracked", "untracked", "dir"} {
		must(t, os.Chmod(filepath.Join(project, name), 0))
	}
	t.Cleanup(func() { must(t, os.Chmod(filepath.Join(project, "dir"), 0o700)) })
	p := diffed(t, project, "uncommitted")
	expectFiles(t, p, "a +1 -1")
	expectLeftOut(t, p, "dir/: cannot be read", "tracked: cannot be read", "untracked: cannot be read")
}

func TestAConflict(t *testing.T) {
	project := committed(t, map[string]string{"both": "1\n", "ours gone": "2\n", "theirs gone": "3\n"})
	git(t, project, "checkout", "-b", "theirs")
	writeAll(t, project, map[string]string{"both": "theirs\n", "ours gone": "theirs\n", "clean": "clean\n"})
	git(t, project, "rm", "theirs gone")
	git(t, project, "add", ".")
	git(t, project, "commit", "-m", "Theirs")
	git(t, project, "checkout", "main")
	writeAll(t, project, map[string]string{"both": "ours\n", "theirs gone": "ours\n"})
	git(t, project, "rm", "ours gone")
	git(t, project, "commit", "-am", "Ours")
	git(t, project, "config", "alias.collide", "!git merge theirs || true")
	git(t, project, "collide")
	write(t, filepath.Join(project, "untracked"), "u\n")

	expectFiles(t, diffed(t, project, "uncommitted"),
		"both +4 -0", "clean +1 -0 new", "ours gone +1 -0 new", "untracked +1 -0 new")
	p := diffed(t, project, "staged")
	expectFiles(t, p, "clean +1 -0 new")
	const why = ": in conflict, so nothing of it is staged"
	expectLeftOut(t, p, "both"+why, "ours gone"+why, "theirs gone"+why)
}

func TestASparseLinkedWorktree(t *testing.T) {
	project := committed(t, map[string]string{"in/a": "1\n", "out/b": "2\n"})
	linked := filepath.Join(project, "linked")
	git(t, project, "worktree", "add", linked)
	git(t, linked, "sparse-checkout", "set", "--sparse-index", "in")
	write(t, filepath.Join(linked, "in/a"), "staged\n")
	git(t, linked, "add", "in/a")
	writeAll(t, linked, map[string]string{"in/new": "3\n", "out/new": "4\n"})

	before := git(t, project, "count-objects")
	expectFiles(t, diffed(t, linked, "uncommitted"), "in/a +1 -1", "in/new +1 -0 new", "out/new +1 -0 new")
	expectFiles(t, diffed(t, linked, "staged"), "in/a +1 -1")
	expectFiles(t, diffed(t, linked, "HEAD"), "in/a +1 -0 new", "out/b +1 -0 new")
	if after := git(t, project, "count-objects"); after != before {
		t.Errorf("%s became %s", before, after)
	}
}

func TestGitLFSStoresNothing(t *testing.T) {
	if _, err := exec.LookPath("git-lfs"); err != nil {
		t.Skip("git-lfs is not installed")
	}
	project := committed(t, map[string]string{".gitattributes": "*.psd filter=lfs\n"})
	git(t, project, "lfs", "install", "--local")
	commitFile(t, project, "a.psd")
	writeAll(t, project, map[string]string{"a.psd": "edited\n", "b.psd": "new\n"})
	expectFiles(t, diffed(t, project, "uncommitted"), "a.psd +2 -2", "b.psd +3 -0 new")
}

// BenchmarkDiff has 200 files of 300 lines, and 10,000 lines that changed.
func BenchmarkDiff(b *testing.B) {
	before, after := map[string]string{}, map[string]string{}
	for file := range 200 {
		name := fmt.Sprintf("package%d/file%d.go", file/10, file)
		for n := range 300 {
			line := fmt.Sprintf("\tresult%d := compute(%d, input)\n", n, file)
			before[name] += line
			if n%60 < 5 {
				line = strings.ToUpper(line)
			}
			after[name] += line
		}
	}
	project := committed(b, before)
	writeAll(b, project, after)
	b.Run("git", func(b *testing.B) {
		for b.Loop() {
			_, err := exec.Command("git", "-C", project, "diff").Output()
			must(b, err)
		}
	})
	uncommitted := func(b *testing.B) {
		for b.Loop() {
			_, err := Diff(project, "uncommitted")
			must(b, err)
		}
	}
	b.Run("tracked", uncommitted)
	for i := range 10 {
		write(b, filepath.Join(project, fmt.Sprint("new", i)), numberedLines(50))
	}
	b.Run("untracked", uncommitted)
}
