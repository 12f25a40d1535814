package state

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// ReadWithin reads a document whose path is held to the project, its work trees and the saved plans, as an agent's is.
func (s *Store) ReadWithin(project, path string) (*Subject, error) {
	found, err := s.roots(project).Find(path)
	if err != nil {
		return nil, err
	}
	return ReadFile(project, found)
}

// ReadNamed reads what a person typed into a view's one field: a file, as
// [Store.ReadWithin] does, or else changes. Nothing at all means what is uncommitted.
func (s *Store) ReadNamed(project, name string) (*Subject, error) {
	name = cmp.Or(strings.TrimSpace(name), "uncommitted")
	if slices.Contains([]string{"uncommitted", "staged", "branch"}, strings.ToLower(name)) {
		return ReadDiff(project, project, name)
	}
	found, noFile := s.roots(project).Find(name)
	if noFile == nil {
		return ReadFile(project, found)
	}
	subject, noDiff := ReadDiff(project, project, name)
	switch {
	case noDiff == nil:
		return subject, nil
	case !errors.Is(noFile, ErrNotFound):
		return nil, noFile // There is something at that path, so that is what was meant.
	}
	return nil, notFound("The project has no file %s. As changes: %v", clip(name), noDiff)
}
