package repo

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// withSubmodule returns a project, and its submodule, which has a commit that the project has not recorded.
func withSubmodule(t *testing.T) (project, submodule string) {
	t.Helper()
	lib := committed(t, map[string]string{"lib.txt": "one\n"})
	project = committed(t, map[string]string{"api/a.txt": "one\n"})
	git(t, project, "-c", "protocol.file.allow=always", "submodule", "add", lib, "vendor/my lib")
	git(t, project, "commit", "-m", "Add lib")
	submodule = filepath.Join(project, "vendor/my lib")
	write(t, filepath.Join(submodule, "lib.txt"), "two\n")
	git(t, submodule, "commit", "-am", "Fix")
	return project, submodule
}

func TestResolveCommit(t *testing.T) {
	project, submodule := withSubmodule(t)
	git(t, project, "tag", "-am", "Tag", "v1")
	git(t, submodule, "tag", "only-there")
	head, fix := git(t, project, "rev-parse", "HEAD"), git(t, submodule, "rev-parse", "HEAD")
	broken := tree(t, map[string]string{".git": "gitdir: nowhere"})
	for _, c := range []struct {
		name       string
		dirs       []string
		root, hash string
	}{
		{"HEAD", []string{"", t.TempDir(), project + "/api"}, project, head},
		{"HEAD", []string{submodule, project}, submodule, fix},
		{"HEAD", []string{submodule + "/deleted/since", project}, submodule, fix},
		{"v1", []string{broken, submodule, project}, project, head},
		{fix[:7], []string{project}, submodule, fix},
	} {
		if root, hash, err := ResolveCommit(c.name, c.dirs...); root != c.root || hash != c.hash {
			t.Errorf("%+v: got %s, %s and %v", c, root, hash, err)
		}
	}
	for _, name := range []string{
		"only-there", "", "--all", "^HEAD", "HEAD~..HEAD", "HEAD^{tree}", "api", "a\x00b", "@{u}", strings.Repeat("1", 40),
	} {
		if _, hash, err := ResolveCommit(name, project); !errors.Is(err, refusal.ErrNotFound) {
			t.Errorf("%q gave %q and %v", name, hash, err)
		}
	}
	if _, _, err := ResolveCommit("HEAD", broken); !errors.Is(err, refusal.ErrRefused) {
		t.Errorf("a broken repository gave %v", err)
	}
}
