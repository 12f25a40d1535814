package state

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
)

// Project returns the project that dir belongs to: the root of its git work
// tree, or else dir itself, with symlinks resolved.
func Project(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if info, statErr := os.Stat(abs); err != nil || statErr != nil || !info.IsDir() {
		return "", invalid("%q is not a directory. Give the project's directory.", dir)
	}
	for root := abs; ; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, ".git")); err == nil {
			return root, nil
		}
		if root == filepath.Dir(root) {
			return abs, nil
		}
	}
}

// Branch returns the project's git branch, the short commit if it is detached,
// or "". It reads the files itself, which is far cheaper than starting git.
func Branch(project string) string {
	gitDir := filepath.Join(project, ".git")
	if link, err := os.ReadFile(gitDir); err == nil { // A linked work tree or a submodule.
		gitDir = strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:"))
		if !filepath.IsAbs(gitDir) {
			gitDir = filepath.Join(project, gitDir)
		}
	}
	head, err := os.ReadFile(filepath.Join(gitDir, "HEAD"))
	if err != nil {
		return ""
	}
	if branch, ok := strings.CutPrefix(string(head), "ref: refs/heads/"); ok {
		if branch = OneLine(branch); branch != ".invalid" { // Reftable's placeholder.
			return branch
		}
		return ""
	}
	return OneLine(string(head[:min(7, len(head))]))
}

// sessionID is the same for the same project and name, which keeps URLs stable.
// With no name it also names the project's own files.
func sessionID(project, name string) string {
	sum := sha256.Sum256([]byte(project + "\x00" + strings.ToLower(name)))
	id := idPrefix(project)
	if s := slug(name); s != "" {
		id += s + "-"
	}
	return id + hex.EncodeToString(sum[:3])
}

// idPrefix starts the id of every session of a project.
func idPrefix(project string) string {
	if s := slug(filepath.Base(project)); s != "" {
		return s + "-"
	}
	return "project-"
}

func slug(s string) string {
	s = strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !idRune(r) }), "-")
	return strings.TrimRight(s[:min(len(s), 40)], "-")
}

func idRune(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' }

// safeID reports whether id can be a file's name without leading anywhere else.
func safeID(id string) bool {
	return id != "" && len(id) <= 100 && !strings.ContainsFunc(id, func(r rune) bool { return !idRune(r) && r != '-' })
}
