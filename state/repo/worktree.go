package repo

import (
	"os"
	"path/filepath"
	"strings"
)

// gitDir returns the directory that holds a work tree's HEAD and index.
func gitDir(root string) string {
	if linked := readPointer(root, ".git"); linked != "" { // A linked work tree or a submodule.
		return linked
	}
	return filepath.Join(root, ".git")
}

// CommonDir returns the directory that all the work trees of a repository share.
func CommonDir(root string) string {
	dir := gitDir(root)
	if common := readPointer(dir, "commondir"); common != "" {
		return common
	}
	if !exists(dir) && exists(root, "HEAD") && exists(root, "objects") { // A bare repository.
		return root
	}
	return dir
}

// readPointer returns the path that one of git's small files holds, or "" if there is no such file.
func readPointer(dir, name string) string {
	file := filepath.Join(dir, name)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := os.ReadFile(file) // One that cannot be read points nowhere.
	path := strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:"))
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// WorkTrees returns the real root of every work tree of the project's repository, or of a bare one.
// It reads the files itself, which is far cheaper than starting git.
func WorkTrees(project string) []string {
	common := CommonDir(project)
	var roots []string
	// Git remembers a work tree that was deleted, and something else may be in its place by now.
	addIfOwner := func(root, dir string) {
		if real, err := RealPath(root); err == nil && SameFile(gitDir(real), dir) {
			roots = append(roots, real)
		}
	}
	addIfOwner(filepath.Dir(common), common)
	entries, _ := os.ReadDir(filepath.Join(common, "worktrees")) // Most repositories have none.
	for _, entry := range entries {
		dir := filepath.Join(common, "worktrees", entry.Name())
		if link := readPointer(dir, "gitdir"); link != "" {
			addIfOwner(filepath.Dir(link), dir)
		}
	}
	return roots
}

// workTree returns the real root of the work tree that dir is in, or "" if it is in none.
// A directory that has been deleted counts as where it was.
func workTree(dir string) string {
	if dir == "" {
		return ""
	}
	root, err := RealPath(dir)
	if err != nil {
		if parent := filepath.Dir(dir); parent != dir && parent != "." {
			return workTree(parent)
		}
		return ""
	}
	return nearest(root, isWorkTree)
}

// nearest returns the first that passes of dir and the directories around it, or "".
func nearest(dir string, passes func(dir string) bool) string {
	for !passes(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// exists follows a link.
func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// isWorkTree passes over a .git directory that holds no repository, as git does.
func isWorkTree(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git", "HEAD"))
	return err == nil || readPointer(dir, ".git") != ""
}

// merging returns the commit that is being merged in a work tree, or "". Git keeps it in a file, whatever holds its refs.
func merging(root string) string {
	heads, _ := os.ReadFile(filepath.Join(gitDir(root), "MERGE_HEAD"))
	if first, _, _ := strings.Cut(string(heads), "\n"); LooksLikeHash(first) {
		return first
	}
	return ""
}
