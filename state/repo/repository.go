package repo

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Repository returns the directory that stands for the repository of a work tree, and is the same
// for all of them: the main work tree or, where git records none, the repository's own directory.
// A submodule is a repository of its own, and the same one in every work tree of its parent.
//
// It returns "" if project is no work tree, or no longer one. It starts no git.
func Repository(project string) string {
	if !isWorkTree(project) {
		return ""
	}
	if gitDir(project) == filepath.Join(project, ".git") {
		return project
	}
	common, err := RealPath(CommonDir(project))
	if err != nil {
		return ""
	}
	parent := filepath.Dir(common)
	if SameFile(gitDir(parent), common) { // It is the parent's .git, or a .bare that the parent's .git names.
		return parent
	}
	main := configuredWorkTree(common)
	if main == "" {
		return common
	}
	if outer := workTree(filepath.Dir(main)); outer != "" && strings.Contains(filepath.ToSlash(common), "/worktrees/") {
		inside, err := filepath.Rel(outer, main)
		if root := Repository(outer); err == nil && root != "" {
			return filepath.Join(root, inside)
		}
	}
	return main
}

// Stranded reports whether a linked work tree cannot reach its repository, which was moved or is not mounted.
func Stranded(project string) bool { return isWorkTree(project) && Repository(project) == "" }

// Made returns when git made a work tree, if that can be told. It goes by
// a file that git writes once, and leaves alone when a work tree is moved or repaired.
func Made(project string) (at time.Time, known bool) {
	for _, name := range []string{"commondir", "description"} { // A linked work tree has the first, and any other the second.
		if info, err := os.Stat(filepath.Join(gitDir(project), name)); err == nil {
			return info.ModTime(), true
		}
	}
	return time.Time{}, false
}

// configuredWorkTree returns the real path in a repository's core.worktree, which a submodule has, or "".
func configuredWorkTree(common string) string {
	config, _ := os.ReadFile(filepath.Join(common, "config")) // One that cannot be read sets nothing.
	for line := range strings.Lines(string(config)) {
		key, path, _ := strings.Cut(line, "=")
		if !strings.EqualFold(strings.TrimSpace(key), "worktree") {
			continue
		}
		if path = strings.Trim(strings.TrimSpace(path), `"`); !filepath.IsAbs(path) {
			path = filepath.Join(common, path)
		}
		if real, err := RealPath(path); err == nil {
			return real
		}
	}
	return ""
}

// Removed returns, by its path, the branch of each work tree of a repository
// whose directory was deleted without telling git.
func Removed(repository string) map[string]string {
	records := filepath.Join(CommonDir(repository), "worktrees")
	removed := map[string]string{}
	entries, _ := os.ReadDir(records) // Most repositories have none.
	for _, entry := range entries {
		dir := filepath.Join(records, entry.Name())
		if link := readPointer(dir, "gitdir"); link != "" && !isWorkTree(filepath.Dir(link)) {
			removed[filepath.Dir(link)] = branchIn(dir)
		}
	}
	return removed
}

// Enclosing returns the repository in whose folder of work trees, such as .worktrees
// or .claude/worktrees, a directory lies or lay, or "".
func Enclosing(dir string) string {
	folder := filepath.Dir(dir)
	outer := workTree(folder)
	if outer == "" || outer == folder || !strings.Contains(strings.ToLower(filepath.Base(folder)), "worktree") {
		return ""
	}
	return Repository(outer)
}
