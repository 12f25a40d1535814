// Package tree takes the state of a work tree's changed files, stores it, and compares two.
// Start at [Store.Take] and [Compare], and for an agent's turns at [Store.Follow].
//
// A state names the content on each side of each changed path. The store keeps those contents,
// so that nothing later depends on the project's objects. Lines are computed when they are wanted.
package tree

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// State is the changed files of a work tree, an index or a commit, against a base. It never changes.
// Its paths are spelt by [text.EscapePath].
type State struct {
	Format int `json:"format"`
	// Files are in the order of their paths.
	Files []File `json:"files"`
	// Unchanged are the paths that an earlier state had among its files, and that are now as the base has them.
	Unchanged []File    `json:"unchanged,omitempty"`
	LeftOut   []LeftOut `json:"left_out,omitempty"`
	// Head is set only in a moment; see [Turn].
	Head repo.Head `json:"head,omitzero"`
	// Outside counts the changed files that lie outside the paths that it was taken for. It is not stored.
	Outside int `json:"-"`

	store *Store
	// unsaved has the contents that were read for it, until it is saved.
	unsaved *contents
}

// File is one path on both sides.
type File struct {
	Path string `json:"path"`
	// From is the path that the old version has, if the file was renamed.
	From string  `json:"from,omitempty"`
	Old  Version `json:"old,omitzero"`
	New  Version `json:"new,omitzero"`
	// Doubt says why a change of an agent's turns may not be its own, and Branch where that was made.
	// Away is set if that is not checked out, so that the change is not on disk.
	Doubt  string `json:"doubt,omitempty"`
	Branch string `json:"branch,omitempty"`
	Away   bool   `json:"away,omitempty"`
	// Declared is "generated" or "written" if the repository's attributes say which it is.
	Declared string `json:"declared,omitempty"`

	// These follow from the contents, and spare a list of the files from reading any.
	Added     int    `json:"added,omitempty"`
	Removed   int    `json:"removed,omitempty"`
	Generated bool   `json:"generated,omitempty"`
	NotUTF8   bool   `json:"not_utf8,omitempty"`
	Endings   string `json:"endings,omitempty"`
}

// Version is one side of a file. The zero value is no file.
type Version struct {
	Mode string `json:"mode"`
	// Hash is git's name for the content or, for a submodule, its commit.
	Hash   string `json:"hash"`
	Size   int64  `json:"size,omitempty"`
	Binary bool   `json:"binary,omitempty"`
}

// The most bytes of a content that is kept. Of a larger one there is only the hash and the size.
const (
	maxBinary = 10 << 20
	maxText   = 64 << 20
)

func (v Version) exists() bool      { return v.Mode != "" }
func (v Version) entry() repo.Entry { return repo.Entry{Mode: v.Mode, ID: v.Hash} }

// kept reports whether the store has the version's content.
func (v Version) kept() bool {
	return v.exists() && v.Mode != repo.Submodule && v.Size <= maxText && (!v.Binary || v.Size <= maxBinary)
}

func (v Version) hasLines() bool { return !v.Binary && v.Size <= maxText }

// LeftOut is a change that a state does not hold.
type LeftOut struct {
	Path string `json:"path"`
	Why  string `json:"why"`
	// InIndex is set if it is only git's own record that differs from the disk, which the next `git add` ends.
	InIndex bool `json:"in_index,omitempty"`
	// When says which of an agent's turns changed it.
	When string `json:"when,omitempty"`
}

func (l LeftOut) String() string {
	if l.When != "" {
		return l.Path + ", changed " + l.When + ": " + l.Why
	}
	return l.Path + ": " + l.Why
}

// from returns the file with another old side, and without what follows from the two.
func (f File) from(old Version) File {
	return File{Path: f.Path, Old: old, New: f.New, Doubt: f.Doubt, Branch: f.Branch, Away: f.Away, Declared: f.Declared}
}

// declared returns a path's [File.Declared], from what [repo.Reader.Generated] found.
func declared(generated map[string]bool, path string) string {
	if is, said := generated[path]; said {
		return map[bool]string{true: "generated", false: "written"}[is]
	}
	return ""
}

func (f File) oldPath() string { return cmp.Or(f.From, f.Path) }

// sides returns each path's two versions, with a renamed file as one that is gone and one that is new.
func (s *State) sides() map[string]File {
	sides := map[string]File{}
	for _, f := range slices.Concat(s.Files, s.Unchanged) {
		if f.From != "" {
			sides[f.From] = File{Path: f.From, Old: f.Old, Branch: f.Branch, Away: f.Away}
			f = f.from(Version{})
		}
		sides[f.Path] = f
	}
	return sides
}

// versions returns each side of each file that exists.
func (s *State) versions() (all []Version) {
	for _, f := range slices.Concat(s.Files, s.Unchanged) {
		all = append(all, f.Old, f.New)
	}
	return lists.Where(all, Version.exists)
}

// paths returns every path that the state knows.
func (s *State) paths() []string { return slices.Collect(maps.Keys(s.sides())) }

// Repeats reports whether s holds the same changes as an earlier state.
func (s *State) Repeats(earlier *State) bool {
	same := func(a, b File) bool { return a.Path == b.Path && a.From == b.From && a.Old == b.Old && a.New == b.New }
	return slices.EqualFunc(s.Files, earlier.Files, same) && len(leftOutSince(earlier.LeftOut, s.LeftOut)) == 0
}

// leftOutSince returns the paths that have come to be left out, or have ceased to be.
func leftOutSince(earlier, now []LeftOut) []string {
	var paths []string
	lacks := func(list []LeftOut, l LeftOut) bool {
		return !slices.ContainsFunc(list, func(other LeftOut) bool { return other.Path == l.Path })
	}
	for _, l := range slices.Concat(now, earlier) {
		if lacks(earlier, l) || !l.InIndex && lacks(now, l) {
			paths = append(paths, l.Path)
		}
	}
	return paths
}

// Diff returns the changed files, and those that have ceased to be. Each reads its contents when its lines are first wanted.
func (s *State) Diff() (changed, unchanged []*diff.File) {
	lazily := func(files []File) (list []*diff.File) {
		for _, f := range files {
			if f.Old.exists() || f.New.exists() {
				list = append(list, f.header().WithHunks(func() []*diff.Hunk { return f.compared(s.content).Hunks() }))
			}
		}
		return list
	}
	return lazily(s.Files), lazily(s.Unchanged)
}

// content returns a version's bytes, and whether they are to be had.
func (s *State) content(v Version) (string, bool) {
	switch {
	case !v.exists():
		return "", true
	case v.Mode == repo.Submodule:
		return "Subproject commit " + v.Hash + "\n", true
	}
	if content, ok := s.unsaved.get(v.Hash); ok {
		return content, true
	}
	return s.store.Content(v.Hash)
}
