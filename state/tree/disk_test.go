package tree

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/gittest"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

func backdate(p gittest.Repo, names ...string) {
	for _, name := range names {
		p.Must(os.Chtimes(p.Path(name), time.Time{}, time.Unix(1e9, 0)))
	}
}

// awkward returns a repository with every kind of uncommitted change that a patch can hold.
func awkward(t *testing.T) gittest.Repo {
	p := committed(t, ".gitignore", "*.log\n", "moved", numbered(20), "touched", "same\n", "touched.png", "\x00",
		"forgotten", "kept\nold\n", "was a file", "file\n", "crlf", "a\r\nb\r\n")
	p.Git("rm", "--cached", "forgotten")
	p.Must(os.Remove(p.Path("moved")))
	p.Must(os.Remove(p.Path("was a file")))
	p.Write("a.log", "ignored\n", "to/here", numbered(21), "forgotten", "kept\nnew\n", "empty", "",
		"was a file/x", "no newline", "crlf", "a\r\nc\r\n", "-n \"é\"\t\n*", "odd\n", "run", "#!/bin/sh\n",
		"x.patch", "diff --git a/x b/x\nBinary files a/x and b/x differ\n")
	p.Must(os.Chmod(p.Path("run"), 0o700))
	p.Must(os.Symlink("../outside", p.Path("link")))
	backdate(p, "touched", "touched.png")
	return p
}

func TestUncommittedChangesOfEveryKind(t *testing.T) {
	p := awkward(t)
	r := reviewed(t, p, "uncommitted").leavesOut("forgotten: another version is staged").shows(
		`"-n \"é\"\t\n*" +1 -0 new`, "crlf +1 -1", "empty +0 -0 new", "forgotten +1 -1",
		"link +1 -0 new, symbolic link", "run +1 -0 new, mode 100755", "moved → to/here +1 -0 renamed",
		"was a file +0 -1 deleted", "was a file/x +1 -0 new", "x.patch +2 -0 new")

	p.Write(".git/patch", r.patch())
	p.Git("reset")
	p.Git("apply", "--cached", ".git/patch")
	applied := p.Git("write-tree")
	p.Git("add", "--all")
	if p.Git("write-tree") != applied {
		t.Errorf("the patch does not lead to the work tree:\n%s", r.patch())
	}
}

func TestTheUsersSettingsDoNotChangeUncommittedChanges(t *testing.T) {
	p := awkward(t)
	want := reviewed(t, p, "uncommitted").last.Name()
	hook := p.Path(".git/hooks/post-index-change")
	p.Write(".git/hooks/post-index-change", "#!/bin/sh\necho > hooked\n", ".git/info/attributes", "* -diff\n")
	p.Must(os.Chmod(hook, 0o700))
	p.Must(os.WriteFile(os.Getenv("GIT_CONFIG_GLOBAL"), []byte(`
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
	external = echo
	renames = false
	autoRefreshIndex = true
[status]
	showUntrackedFiles = no
`), 0o600))
	t.Setenv("GIT_INDEX_FILE", p.Path("other-index"))
	r := reviewed(t, p, "uncommitted")
	r.expect("the list", []string{r.last.Name()}, []string{want})
}

func TestAnEditInTheInstantOfTheIndexIsSeen(t *testing.T) {
	p := committed(t, "a", "old\n")
	p.Git("config", "core.trustCtime", "false")
	backdate(p, "a")
	p.Git("add", "a")
	p.Write("a", "new\n", "b", "untracked\n")
	backdate(p, "a", ".git/index")
	reviewed(t, p, "uncommitted").shows("a +1 -1", "b +1 -0 new")
}

func TestAnyNameIsShown(t *testing.T) {
	p := committed(t, "a", "1\n")
	p.Write("git~1", "backup\r\n", `m\xE9`, "spelt out\n")
	if os.WriteFile(p.Path("m\xe9"), []byte("caf\xe9\n"), 0o600) != nil {
		t.Skip("this disk takes only names in UTF-8")
	}
	reviewed(t, p, "uncommitted").shows("git~1 +1 -0 new", `m\x5CxE9 +1 -0 new`, `m\xE9 +1 -0 new, not UTF-8`)
}

func TestWhatGitWasToldToOverlookIsShown(t *testing.T) {
	p := committed(t, "assumed", "1\n", "skipped", "2\n", "both", "3\n", "deleted", "4\n", "same", "5\n", "run", "6\n")
	p.Git("update-index", "--assume-unchanged", "assumed", "both", "same")
	p.Git("update-index", "--skip-worktree", "skipped", "both", "deleted")
	p.Git("config", "core.fileMode", "false")
	p.Write("assumed", "x\n", "skipped", "y\n", "both", "z\n")
	p.Must(os.Remove(p.Path("deleted")))
	p.Must(os.Chmod(p.Path("run"), 0o700))
	reviewed(t, p, "uncommitted").shows("assumed +1 -1", "both +1 -1", "deleted +0 -1 deleted", "skipped +1 -1").
		leavesOut("run: has another mode on disk, which git ignores here (core.fileMode)")
}

func TestWhatOnlyTheIndexHoldsIsListed(t *testing.T) {
	p := committed(t, "undone", "1\n", "third", "1\n", "went on", "1\n")
	p.Write("undone", "DROP\n", "third", "DROP\n", "went on", "1\n2\n", "added", "DROP\n")
	p.Git("add", ".")
	p.Write("undone", "1\n", "third", "harmless\n", "went on", "1\n2\n3\n")
	p.Must(os.Remove(p.Path("added")))
	const undone = ": a change is staged, but undone on disk"
	r := reviewed(t, p, "uncommitted").shows("third +1 -1", "went on +2 -0").
		leavesOut("added"+undone, "third: another version is staged", "undone"+undone)
	p.Git("add", "--all")
	if !r.differs().next().last.Repeats(r.before) {
		t.Error("staging what was shown made another round")
	}
}

func TestFilesAreAsGitWouldStoreThem(t *testing.T) {
	p := committed(t, "kept", "a\r\nb\r\n", "plain", "a\nb\n", "touched", "a\n", "loud.txt", "ONE\n")
	p.Git("config", "core.autocrlf", "true")
	p.Git("config", "filter.loud.clean", "tr a-z A-Z")
	p.Write(".git/info/attributes", "*.txt filter=loud\n",
		"kept", "a\r\nc\r\n", "plain", "a\r\nc\r\n", "touched", "a\r\n", "loud.txt", "one\ntwo\n")
	r := reviewed(t, p, "uncommitted").shows("kept +1 -1", "loud.txt +1 -0", "plain +1 -1")
	p.Commit()
	reviewed(t, p, "HEAD").expect("the patch", []string{r.patch()}, []string{reviewed(t, p, "HEAD").patch()})
}

func TestALinkLeadsNowhere(t *testing.T) {
	p, outside := committed(t, "dir/a", "1\n", "file", "text\n"), gittest.New(t, "a", "private\n")
	for _, name := range []string{"dir", "file"} {
		p.Must(os.RemoveAll(p.Path(name)))
	}
	p.Must(os.Symlink(outside.Dir, p.Path("dir")))
	p.Must(os.Symlink(outside.Path("a"), p.Path("file")))
	r := reviewed(t, p, "uncommitted").shows("dir +1 -0 new, symbolic link", "dir/a +0 -1 deleted", "file +1 -1 file → symbolic link")
	if strings.Contains(r.stored(), "private") {
		t.Error("a file outside was read")
	}
}

func TestWhatIsLeftOut(t *testing.T) {
	p := committed(t, "pipe", "file\n")
	p.Write("dump.sql", strings.Repeat("x", repo.MaxDocument+1), "nested/a", "a\n", "web/src/deep/new.ts", "source\n",
		".env", "PASSWORD=made-up\n", ".env.example", "PASSWORD=\n", "deploy", "-----BEGIN PRIVATE KEY-----\nmade-up\n")
	p.In("nested").Git("init")
	p.Must(os.Remove(p.Path("pipe")))
	p.Must(syscall.Mkfifo(p.Path("pipe"), 0o600))
	for i := range maxUntrackedFiles + 20 {
		p.Write(fmt.Sprint("web/node_modules/", i), "x\n")
	}
	r := reviewed(t, p, "uncommitted").leavesOut(".env: "+looksSecret, "deploy: "+looksSecret, "dump.sql: untracked, and over 2 MiB",
		"nested/: a repository of its own", "pipe: cannot be read", "web/: 23 more untracked files, too many to show")
	if stored := r.stored(); !strings.Contains(stored, "source\n") || !strings.Contains(stored, "PASSWORD=\n") || strings.Contains(stored, "made-up") {
		t.Error("the new source was pushed out, or a secret was stored")
	}
}

func TestOfALargeBinaryOnlyTheHashAndTheSizeAreKept(t *testing.T) {
	film := strings.Repeat("\x00", maxBinary)
	p := committed(t, "film", film+"a", "icon", "\x00old")
	p.Write("film", film+"b", "icon", "\x00new!")
	r := reviewed(t, p, "uncommitted").shows("film +0 -0 binary, 10.0 MiB → 10.0 MiB", "icon +0 -0 binary, 4 B → 5 B")
	if stored := r.stored(); len(stored) > 1000 || !strings.Contains(stored, "\x00new!") {
		t.Errorf("%d bytes are stored", len(stored))
	}
	p.Write("film", film+"c")
	r.differs("film").next().changed("film +0 -0 binary, 10.0 MiB → 10.0 MiB")
}

func TestWhatMayNotBeReadIsLeftOut(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root may read anything")
	}
	p := committed(t, "tracked", "1\n", "a", "1\n")
	p.Write("tracked", "22\n", "a", "2\n", "untracked", "1\n", "dir/a", "1\n")
	for _, name := range []string{"tracked", "untracked", "dir"} {
		p.Must(os.Chmod(p.Path(name), 0))
	}
	t.Cleanup(func() { p.Must(os.Chmod(p.Path("dir"), 0o700)) })
	reviewed(t, p, "uncommitted").shows("a +1 -1").leavesOut("dir/: cannot be read", "tracked: cannot be read", "untracked: cannot be read")
}

func TestAConflict(t *testing.T) {
	p := committed(t, "both", "1\n", "ours gone", "2\n", "theirs gone", "3\n")
	p.Git("checkout", "-b", "theirs")
	p.Git("rm", "theirs gone")
	p.Commit("both", "theirs\n", "ours gone", "theirs\n", "clean", "clean\n")
	p.Git("checkout", "main")
	p.Git("rm", "ours gone")
	p.Commit("both", "ours\n", "theirs gone", "ours\n")
	if _, err := p.Try("merge", "theirs"); err == nil {
		t.Fatal("there is no conflict")
	}
	p.Write("untracked", "u\n")

	reviewed(t, p, "uncommitted").shows("both +4 -0", "clean +1 -0 new", "ours gone +1 -0 new", "untracked +1 -0 new").leavesOut()
	const why = ": in conflict, so nothing of it is staged"
	reviewed(t, p, "staged").shows("clean +1 -0 new").leavesOut("both"+why, "ours gone"+why, "theirs gone"+why)
}

func TestASparseLinkedWorktree(t *testing.T) {
	p := committed(t, "in/a", "1\n", "out/b", "2\n")
	linked := p.In("linked")
	p.Git("worktree", "add", linked.Dir)
	linked.Git("sparse-checkout", "set", "--sparse-index", "in")
	linked.Write("in/a", "staged\n")
	linked.Git("add", "in/a")
	linked.Write("in/new", "3\r\n", "out/new", "4\n")

	before := p.Git("count-objects")
	reviewed(t, linked, "uncommitted").shows("in/a +1 -1", "in/new +1 -0 new", "out/new +1 -0 new").leavesOut()
	reviewed(t, linked, "staged").shows("in/a +1 -1")
	reviewed(t, linked, "HEAD").shows("in/a +1 -0 new", "out/b +1 -0 new")
	if after := p.Git("count-objects"); after != before {
		t.Errorf("%s became %s", before, after)
	}
}
