package repo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Roots is where an agent's paths may lead: into the project, any work tree of its repository, or Also.
type Roots struct {
	Project string
	// Dir is the server's working directory, or empty. Relative paths start there, but it permits nothing more.
	Dir string
	// Also are further directories, such as that of the saved plans.
	Also []string
}

// Find returns the real, absolute path of a regular file inside the roots, and outside any .git.
// A relative path is tried under Dir, the project and Also, in that order, and
// then in the other work trees, of which only one may have it.
func (r Roots) Find(path string) (abs string, err error) {
	if strings.TrimSpace(path) == "" {
		return "", refusal.New(refusal.ErrInvalid, "The path is empty. Give a file's path in the project.")
	}
	s := search{Roots: r, name: clipPath(path)}
	s.worktrees = sync.OnceValue(func() []string {
		if r.Project == "" {
			return nil
		}
		return WorkTrees(r.Project)
	})
	path, _ = ExpandHome(path) // Without a home it is not found.
	if filepath.IsAbs(path) {
		return s.check(path)
	}
	return s.findRelative(path)
}

// search is one call of Find.
type search struct {
	Roots
	// name is the path as errors give it.
	name string
	// worktrees are read only for a path that needs them.
	worktrees func() []string
}

func (s search) findRelative(path string) (string, error) {
	var notAFile error
	for _, base := range append([]string{s.Dir, s.Project}, s.Also...) {
		if base == "" {
			continue
		}
		abs, err := s.check(filepath.Join(base, path))
		switch {
		case errors.Is(err, refusal.ErrNotFound):
		case errors.Is(err, refusal.ErrInvalid):
			notAFile = err
		case err != nil && base == s.Dir && !s.holds(s.Dir):
			// A server that was started elsewhere says nothing about which file is meant.
		default:
			// After a refusal too: another file of that name would be the wrong one.
			return abs, err
		}
	}
	if notAFile != nil {
		return "", notAFile
	}
	return s.findInWorktrees(path)
}

func (s search) findInWorktrees(path string) (string, error) {
	var found []string
	for _, root := range s.worktrees() {
		if abs, err := s.check(filepath.Join(root, path)); err == nil && !slices.Contains(found, abs) {
			found = append(found, abs)
		}
	}
	switch len(found) {
	case 0:
		return "", s.missing()
	case 1:
		return found[0], nil
	}
	return "", refusal.New(refusal.ErrInvalid, "%s is in %d worktrees. Give its full path, such as %s or %s.",
		s.name, len(found), text.OneLine(found[0]), text.OneLine(found[1]))
}

// check returns the real path of a file, if that may be served.
func (s search) check(path string) (string, error) {
	info, err := os.Stat(path)
	if err == nil {
		path, err = RealPath(path)
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		return "", unreadable(s.name, err)
	case err != nil:
		return "", s.missing()
	case s.holds(path):
		if err := requireRegular(s.name, info); err != nil {
			return "", err
		}
		return path, nil
	case inGitDir(path):
		return "", refusal.New(refusal.ErrRefused, "%s is one of git's own files. Give a file outside .git.", s.name)
	}
	return "", refusal.New(refusal.ErrRefused,
		"%s leads outside the project and its worktrees. Give a file inside %s.", s.name, text.OneLine(s.Project))
}

func (s search) missing() error {
	return refusal.New(refusal.ErrNotFound,
		"%s is not in the project or its worktrees. Give its path from %s.", s.name, text.OneLine(s.Project))
}

// holds reports whether a path is inside the roots.
func (s search) holds(path string) bool {
	if serves(s.Project, path) {
		return true
	}
	servesOnceResolved := func(root string) bool {
		real, err := RealPath(root)
		return root != "" && err == nil && serves(real, path)
	}
	return servesOnceResolved(s.Project) || slices.ContainsFunc(s.Also, servesOnceResolved) ||
		slices.ContainsFunc(s.worktrees(), func(root string) bool { return serves(root, path) })
}

// serves reports whether path is under root, with no .git between them.
func serves(root, path string) bool {
	relative, err := filepath.Rel(root, path)
	return err == nil && filepath.IsLocal(relative) && !inGitDir(relative)
}

// inGitDir ignores letter case, as some file systems do.
func inGitDir(path string) bool {
	return strings.Contains("/"+strings.ToLower(filepath.ToSlash(path))+"/", "/.git/")
}

// clipPath returns a path on one line, short enough for an error. It keeps the end, which names the file.
func clipPath(path string) string {
	const most = 120
	line := []rune(text.OneLine(path))
	if len(line) > most {
		return "…" + string(line[len(line)-most:])
	}
	return string(line)
}
