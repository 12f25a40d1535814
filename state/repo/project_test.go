package repo

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree returns a new directory with those files.
func tree(t testing.TB, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for name, content := range files {
		write(t, filepath.Join(dir, name), content)
	}
	return dir
}

func write(t testing.TB, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func TestProjectAndBranch(t *testing.T) {
	dir := tree(t, map[string]string{
		"shop/.git/HEAD": "ref: refs/heads/fix/refund\n", "shop/api/a.go": "", "plain/a.go": "",
		"shop/linked/.git": "gitdir: ../.git/worktrees/linked\n", "shop/.git/worktrees/linked/HEAD": "0123456789abcdef\n",
	})
	must(t, os.Symlink("shop/api", filepath.Join(dir, "link")))
	for from, want := range map[string]struct{ project, branch string }{
		"shop/api": {"shop", "fix/refund"}, "link": {"shop", "fix/refund"},
		"shop/linked": {"shop/linked", "0123456"}, "plain": {"plain", ""},
	} {
		project, err := Project(filepath.Join(dir, from))
		must(t, err)
		if project != filepath.Join(dir, want.project) || Branch(project) != want.branch {
			t.Errorf("%s: got %s on %q, want %+v", from, project, Branch(project), want)
		}
	}
	if _, err := Project(filepath.Join(dir, "plain/a.go")); !errors.Is(err, refusal.ErrInvalid) {
		t.Errorf("a file gave %v", err)
	}
}
