package repo

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// ResolveCommit returns the full hash of a commit, and the root of the work tree of
// the first of dirs whose repository has it. If none has, a hash is also looked for
// in their submodules. A name such as main is not, since it means something else there.
func ResolveCommit(name string, dirs ...string) (root, hash string, err error) {
	name = strings.TrimSpace(name)
	var roots []string
	for _, dir := range dirs {
		if root := workTree(dir); root != "" && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	if len(roots) == 0 {
		return "", "", noRepository(dirs...)
	}
	var trouble error // The first repository that fails must not hide a later one that has the commit.
	for i := 0; i < len(roots); i++ {
		hash, err := commitHash(roots[i], name)
		if err == nil {
			return roots[i], hash, nil
		}
		if !errors.Is(err, refusal.ErrNotFound) {
			trouble = cmp.Or(trouble, err)
		}
		if LooksLikeHash(name) {
			known := func(submodule string) bool { return slices.Contains(roots, submodule) }
			roots = append(roots, slices.DeleteFunc(submodules(roots[i]), known)...)
		}
	}
	return "", "", cmp.Or(trouble, unknownRevision(name))
}

// commitHash returns the full hash of a commit in one repository.
func commitHash(root, name string) (string, error) {
	// To git, a leading ^ means all but that commit.
	if name == "" || strings.ContainsAny(name[:1], "-^") || strings.ContainsFunc(name, unicode.IsControl) {
		return "", unknownRevision(name)
	}
	hash, err := query(root, "rev-parse", "--verify", "--quiet").line(name + "^{commit}")
	if err == nil && LooksLikeHash(hash) {
		return hash, nil
	}
	_, refused := errors.AsType[gitRefusal](err)
	switch {
	case err == nil || errors.Is(err, errGitSaysNo):
		return "", unknownRevision(name)
	case !refused:
		return "", err
	}
	// Git has words for some names, such as a tree's. It is the name that is wrong if the repository is sound.
	if _, err := query(root, "rev-parse", "--git-dir").run(); err != nil {
		return "", explained(root, err)
	}
	return "", refusal.New(refusal.ErrNotFound,
		"%q is not a commit (%v). Give a hash from `git log`, a branch or a tag.", text.Clip(name), err)
}

// LooksLikeHash reports whether a name could be the start of a commit's hash.
func LooksLikeHash(name string) bool {
	const shortest = 4
	return len(name) >= shortest && strings.Trim(name, "0123456789abcdefABCDEF") == ""
}

// submodules returns the roots of those of a work tree's own submodules that are checked out.
func submodules(root string) []string {
	if info, err := os.Stat(filepath.Join(root, ".gitmodules")); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	// A file that git cannot read names none.
	entries, _ := query(root, "config", "--file=.gitmodules", "--null", "--get-regexp", `^submodule\..*\.path$`).run()
	var roots []string
	for _, entry := range splitNames(entries) {
		_, path, _ := strings.Cut(entry, "\n")
		if dir, err := RealPath(filepath.Join(root, path)); err == nil && serves(root, dir) && isWorkTree(dir) {
			roots = append(roots, dir)
		}
	}
	return roots
}

// splitNames cuts what git prints with -z.
func splitNames(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}

func unknownRevision(name string) error {
	return refusal.New(refusal.ErrNotFound,
		"The repository has no commit %q. Give a hash from `git log`, a branch or a tag.", text.Clip(name))
}

// noRepository names the last of the directories, which is the most general.
func noRepository(dirs ...string) error {
	name := "The project"
	for _, dir := range dirs {
		if workspace := jjWorkspace(dir); workspace != "" {
			return refusal.New(refusal.ErrRefused,
				"%s is a jj workspace, whose changes git cannot see. Run `jj diff --git | yourcall review -` there.", clipPath(workspace))
		}
		name = cmp.Or(clipPath(dir), name)
	}
	return refusal.New(refusal.ErrNotFound,
		"%s is not in a git repository, so it has no commits or changes. Give a file instead, or run `git init`.", name)
}

// emptyTree returns what a first commit is compared with. Its hash depends on the repository's format.
func emptyTree(root string) (string, error) {
	return query(root, "hash-object", "-t", "tree", "--stdin").line()
}

// firstParent returns the empty tree for a root commit. It reads the commit
// itself, because to other commands the oldest of a shallow clone is a root.
func firstParent(root, hash string) (string, error) {
	commit, err := query(root, "cat-file", "commit", hash).run()
	if err != nil {
		return "", err
	}
	_, afterTree, _ := strings.Cut(commit, "\n")
	second, _, _ := strings.Cut(afterTree, "\n")
	if parent, found := strings.CutPrefix(second, "parent "); found {
		return parent, nil
	}
	return emptyTree(root)
}

// mergeBase returns the latest commit that the first has in common with any of the others.
func mergeBase(root string, commits ...string) (string, error) {
	// The commits are hashes and full names of refs, so none is an option.
	base, err := query(root, append([]string{"merge-base"}, commits...)...).line()
	if errors.Is(err, errGitSaysNo) {
		return "", refusal.New(refusal.ErrNotFound, "%s and %s have no commit in common. "+
			"In a shallow clone run `git fetch --unshallow`; otherwise give a range A..B.",
			text.Clip(commits[0]), text.Clip(commits[1]))
	}
	return base, err
}
