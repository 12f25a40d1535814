package workspace

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func gitIn(t testing.TB, dir string, args ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("skipped: git is not installed")
	}
	if out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v: %s", args, err, out)
	}
}

func TestEachKindOfIgnoreSettingKeepsFilesPrivate(t *testing.T) {
	const list = "secret*\n"
	// Each has the files of the home and of the repository, and the repository's settings.
	for name, c := range map[string]struct{ home, top, config []string }{
		"gitignore":    {top: []string{".gitignore", list}},
		"info/exclude": {top: []string{".git/info/exclude", list}},
		"default list": {home: []string{".config/git/ignore", list}},
		"ignoreCase":   {top: []string{".gitignore", "SECRET*\n"}, config: []string{"core.ignoreCase", "true"}},
		"gitconfig":    {home: []string{".gitconfig", "[core]\nexcludesFile=~/list\n", "list", list}},
		"XDG config":   {home: []string{".gitconfig", "[user]\nname=a\n", ".config/git/config", "[core]\nexcludesFile=~/list\n", "list", list}},
		"own config":   {home: []string{"list", list}, config: []string{"core.excludesFile", "~/list"}},
		"own, by path": {top: []string{".list", list}, config: []string{"core.excludesFile", ".list"}},
		"includeIf":    {home: []string{".gitconfig", "[includeIf \"gitdir:**\"]\npath=more\n", "more", "[core]\nexcludesFile=~/list\n", "list", list}},
	} {
		t.Run(name, func(t *testing.T) {
			home, top := t.TempDir(), filepath.Join(t.TempDir(), "repo")
			t.Setenv("HOME", home)
			t.Setenv("XDG_CONFIG_HOME", "")
			gitIn(t, home, "init", "-q", top)
			files := []string{":odd.md", "a.md", "secret-tracked.md", "secret.md", "secrets/b.md", "sub/c.md", "sub/secret.md"}
			for _, file := range files {
				write(t, top, "docs/"+file, "text")
			}
			gitIn(t, top, "add", "docs/secret-tracked.md", "docs/a.md")
			write(t, home, c.home...)
			write(t, top, c.top...)
			if c.config != nil {
				gitIn(t, top, append([]string{"config"}, c.config...)...)
			}
			want := strings.Join(slices.DeleteFunc(files, func(file string) bool {
				return exec.Command("git", "-C", top, "check-ignore", "--no-index", "docs/"+file).Run() == nil
			}), " ")
			equal(t, want, ":odd.md a.md sub/c.md")
			equal(t, listed(open(t, filepath.Join(top, "docs"))), want)

			// The same holds under a root that is itself ignored, and for a repository inside the root.
			write(t, top, "outer/.gitignore", "/inner\n", "outer/inner/a.md", "text", "outer/inner/secret.md", "text")
			equal(t, listed(open(t, filepath.Join(top, "outer", "inner"))), "a.md")
			equal(t, listed(open(t, filepath.Dir(top))), "repo/docs/:odd.md repo/docs/a.md repo/docs/sub/c.md")
		})
	}
}

func TestAnOuterRepositorysRulesHoldInAnInnerOne(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	top := t.TempDir()
	write(t, top, ".gitignore", "*.key\n", "lib/a.md", "text", "lib/b.key", "text", "lib/c.md", "text", "lib/.list", "c.md\n")
	gitIn(t, top, "init", "-q")
	gitIn(t, top, "init", "-q", "lib")
	gitIn(t, filepath.Join(top, "lib"), "config", "core.excludesFile", ".list")
	equal(t, listed(open(t, top)), "lib/a.md")
}

func TestTheSettingsOfARepositoryThatGitRefusesStillHold(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	top := t.TempDir()
	write(t, top, "a.md", "text", "Secret.md", "text", ".list", "secret.md\n")
	gitIn(t, top, "init", "-q")
	gitIn(t, top, "config", "core.excludesFile", ".list")
	gitIn(t, top, "config", "core.ignoreCase", "true")
	gitIn(t, top, "config", "core.repositoryFormatVersion", "99") // Git refuses it as it does another owner's.
	equal(t, listed(open(t, top)), "a.md")
}
