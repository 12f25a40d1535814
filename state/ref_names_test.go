package state

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

// addWorktree writes the files that `git worktree add` does, and the repository's if it is not there.
func addWorktree(t *testing.T, repository, dir, branch string) string {
	t.Helper()
	own := filepath.Join(repository, ".git", "worktrees", sessionID(dir, ""))
	for path, content := range map[string]string{
		filepath.Join(repository, ".git", "HEAD"): "ref: refs/heads/main\n",
		filepath.Join(own, "HEAD"):                "ref: refs/heads/" + branch + "\n",
		filepath.Join(own, "commondir"):           "../..\n",
		filepath.Join(own, "gitdir"):              filepath.Join(dir, ".git") + "\n",
		filepath.Join(dir, ".git"):                "gitdir: " + own + "\n",
	} {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func realTempDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestNamesTellSessionsApart(t *testing.T) {
	src := realTempDir(t)
	web := filepath.Join(src, "web")
	login := addWorktree(t, web, filepath.Join(src, "wt1"), "fix-login")
	store := NewStore(t.TempDir())
	got := store.sessionNames([]Ref{
		{ID: "a", Project: "/src/shop/api"},
		{ID: "a", Project: "/src/shop/api"},
		{ID: "b", Project: "/src/blog/api"},
		{ID: "c", Project: "/old/blog/api"},
		{ID: "d", Project: "/api"},
		{ID: "e", Project: web},
		{ID: "f", Project: login},
		{ID: "g", Project: login, Name: "billing"},
		{ID: "h", Project: addWorktree(t, web, filepath.Join(src, "wt2"), "same")},
		{ID: "i", Project: addWorktree(t, web, filepath.Join(src, "wt3"), "same")},
		{ID: "j", Project: "/src/one", Label: "Ours"},
		{ID: "k", Project: "/src/two", Label: "Ours"},
		{ID: "unreadable", Label: "unreadable"},
	})
	want := map[string]string{
		"a": "shop/api", "b": "src/blog/api", "c": "old/blog/api", "d": "api",
		"e": "web", "f": "web (fix-login)", "g": "web/billing (fix-login)", "h": "web (same, wt2)", "i": "web (same, wt3)",
		"j": "one/Ours", "k": "two/Ours", "unreadable": "unreadable",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	if got, want := store.Whereabouts(login), (Whereabouts{web, "web", "fix-login", true}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
