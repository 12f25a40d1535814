package repo

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// committed returns a repository whose one commit has those files. Git gets a home of its own.
func committed(t testing.TB, files map[string]string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		t.Skip("git is not installed")
	}
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "config"))
	dir := tree(t, files)
	git(t, dir, "init", "--initial-branch=main")
	git(t, dir, "add", ".")
	git(t, dir, "commit", "-m", "First")
	return dir
}

func git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestTheUsersSettingsDoNotChangeAPatch(t *testing.T) {
	lines := "1\n\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n"
	project := committed(t, map[string]string{"é.txt": "old\n" + lines + "old\n", "a": "moved\n", ".gitattributes": "* diff=x\n"})
	write(t, filepath.Join(project, "é.txt"), "new\n"+lines+"new\n")
	git(t, project, "mv", "a", "b")
	git(t, project, "commit", "-am", "Sécond")
	show := func() string {
		first, err := CommitDiff(project, "HEAD~")
		must(t, err)
		second, err := CommitDiff(project, "HEAD")
		must(t, err)
		return first + second
	}
	want := show()
	for _, part := range []string{" First\n", "+moved\n", " Sécond\n", "rename to b\n", "+++ b/é.txt\n@@ -1,4 +1,4 @@\n-old\n+new\n"} {
		if !strings.Contains(want, part) {
			t.Errorf("%q is missing from\n%s", part, want)
		}
	}

	order := filepath.Join(t.TempDir(), "order")
	write(t, order, "*.txt\n")
	write(t, os.Getenv("GIT_CONFIG_GLOBAL"), `
[color]
	ui = always
[diff]
	noprefix = true
	mnemonicPrefix = true
	external = echo
	context = 0
	interHunkContext = 50
	renames = false
	suppressBlankEmpty = true
	orderFile = `+order+`
[diff "x"]
	textconv = echo
[log]
	showRoot = false
	decorate = full
[i18n]
	logOutputEncoding = ISO-8859-1
`)
	t.Setenv("GIT_DIR", t.TempDir())
	t.Setenv("GIT_DIFF_OPTS", "-u1")
	t.Setenv("GIT_EXTERNAL_DIFF", "echo")
	if got := show(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOnlyACommitIsShown(t *testing.T) {
	project := committed(t, map[string]string{"a": "text\n"})
	for _, name := range []string{"nosuch", "a", "HEAD:a", "HEAD^{tree}", "", "--stat", "--output=written"} {
		if patch, err := CommitDiff(project, name); !errors.Is(err, refusal.ErrNotFound) {
			t.Errorf("%q gave %q and %v", name, patch, err)
		}
	}
	if written, _ := filepath.Glob(filepath.Join(project, "written*")); written != nil {
		t.Errorf("git wrote %v", written)
	}
}

func TestALongPatchIsCutBetweenHunks(t *testing.T) {
	files := map[string]string{}
	for i := range 8 {
		files[fmt.Sprint(i)] = numberedLines(8000)
	}
	patch, err := CommitDiff(committed(t, files), "HEAD")
	must(t, err)
	if !strings.HasSuffix(patch, "The rest is too long to show. Run `git show HEAD`.\n") || len(patch) > commitBytes {
		t.Errorf("%d bytes end with %q", len(patch), patch[len(patch)-80:])
	}
	for l := range diff.Parse(patch).Lines() {
		if l.Kind == diff.Added && l.Text != fmt.Sprint("line ", l.New) {
			t.Fatalf("%q has the number %d", l.Text, l.New)
		}
	}
}

func TestGitThatHangsOrIsMissing(t *testing.T) {
	sleep, err := exec.LookPath("sleep")
	must(t, err)
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	command := gitCommand{dir: bin, maxBytes: 100, maxTime: 50 * time.Millisecond}
	if _, err := command.run(); err == nil || !strings.Contains(err.Error(), "Install git.") {
		t.Errorf("without git, got %v", err)
	}
	must(t, os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\nexec "+sleep+" 60\n"), 0o700))
	if _, err := command.run(); err == nil || !strings.Contains(err.Error(), "did not finish within 50ms") {
		t.Errorf("with a git that hangs, got %v", err)
	}
}
