package state

import "github.com/yourcall-mcp/yourcall/state/repo"

// Excerpt is the code at a thread's location, with a few lines around it.
//
// Deprecated: Use [repo.Excerpt].
type Excerpt struct {
	// Path is relative to the project.
	Path string
	// From and To are the lines that the location names.
	From, To int
	// First is the number of Lines[0].
	First int
	Lines []string
}

// ReadExcerpt reads path:12 or path:12-20, only ever from inside the project.
//
// Deprecated: Use [repo.ReadExcerpt].
func ReadExcerpt(project, location string) (*Excerpt, error) {
	e, err := repo.ReadExcerpt(project, location)
	if err != nil {
		return nil, err
	}
	return &Excerpt{Path: e.Path, From: e.From, To: e.To, First: e.First, Lines: e.Lines}, nil
}

// Project returns the root of dir's git work tree, or else dir itself.
//
// Deprecated: Use [repo.Project].
func Project(dir string) (string, error) { return repo.Project(dir) }

// Branch returns the project's git branch, the short commit if it is detached, or "".
//
// Deprecated: Use [repo.Branch].
func Branch(project string) string { return repo.Branch(project) }
