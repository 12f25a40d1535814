// Package repo reads the person's project: where its root is, its branch, the
// files that an agent may name, and its commits and changes as patches. It writes nothing there.
package repo

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Project returns the project that dir belongs to: the root of its git work
// tree, or else dir itself, by its [RealPath].
func Project(dir string) (string, error) {
	abs, err := RealPath(dir)
	if info, statErr := os.Stat(abs); err != nil || statErr != nil || !info.IsDir() {
		return "", refusal.New(refusal.ErrInvalid, "%q is not a directory. Give the project's directory.", dir)
	}
	return cmp.Or(nearest(abs, func(root string) bool { return exists(root, ".git") }), abs), nil
}

// Branch returns the project's git branch, the short commit if it is detached,
// or "". It reads the files itself, which is far cheaper than starting git.
func Branch(project string) string { return branchIn(gitDir(project)) }

func branchIn(gitDir string) string {
	content, _ := os.ReadFile(filepath.Join(gitDir, "HEAD")) // Outside git there is no branch.
	head := string(content)
	if strings.TrimSpace(head) == "ref: refs/heads/.invalid" { // Reftable's placeholder.
		head = reftableHead(gitDir)
	}
	if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok {
		return text.OneLine(branch)
	}
	return text.OneLine(head[:min(7, len(head))])
}
