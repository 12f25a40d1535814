package repo

import (
	"os"
	"path/filepath"
	"testing"
)

func TestEveryWorkTreeHasTheSameRepository(t *testing.T) {
	project, submodule := withSubmodule(t)
	away := tree(t, nil)
	at := func(name string) string { return filepath.Join(away, name) }
	git(t, project, "worktree", "add", at("linked"))
	git(t, project, "worktree", "add", ".worktrees/inner")
	git(t, at("linked"), "-c", "protocol.file.allow=always", "submodule", "update", "--init")
	git(t, submodule, "worktree", "add", at("lib-fix"))
	git(t, away, "clone", "--bare", project, "shop.git")
	git(t, at("shop.git"), "worktree", "add", at("of-bare"))
	git(t, away, "clone", "--bare", project, "blog/.bare")
	write(t, at("blog/.git"), "gitdir: ./.bare\n")
	git(t, at("blog"), "worktree", "add", "draft")
	git(t, away, "clone", "--separate-git-dir", at("apart.git"), project, "apart")
	git(t, at("apart"), "worktree", "add", at("of-apart"))
	must(t, os.Mkdir(at("plain"), 0o700))
	write(t, at("broken/.git"), "gitdir: nowhere")

	for dir, want := range map[string]string{
		project: project, at("linked"): project, filepath.Join(project, ".worktrees/inner"): project,
		submodule: submodule, at("lib-fix"): submodule, at("linked/vendor/my lib"): submodule,
		at("of-bare"): at("shop.git"),
		at("blog"):    at("blog"), at("blog/draft"): at("blog"),
		at("apart"): at("apart.git"), at("of-apart"): at("apart.git"),
		at("plain"): "", at("broken"): "", at("gone"): "",
	} {
		if got := Repository(dir); got != want {
			t.Errorf("Repository(%s) = %q, want %q", dir, got, want)
		}
	}
}
