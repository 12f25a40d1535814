package tree

import (
	"maps"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// A review may be limited to some paths. What lies outside them is only counted, so none of the limits on a diff's size applies to it.

// setAsideUntracked comes before the untracked files are read, so that those outside take no room from those within.
func (p *place) setAsideUntracked() error {
	if len(p.Paths) == 0 || len(p.Untracked) == 0 {
		return nil
	}
	within, err := p.Matching(lists.Map(p.Untracked, func(path string) string { return strings.TrimSuffix(path, "/") }))
	all := len(p.Untracked)
	p.Untracked = lists.Where(p.Untracked, func(path string) bool { return within[strings.TrimSuffix(path, "/")] })
	p.outside += all - len(p.Untracked)
	return err
}

// limit takes the paths outside the scope's out of the survey, and returns those of them that have changed.
func (s *survey) limit(top *repo.Reader) (map[string]foundPath, error) {
	if len(top.Paths) == 0 {
		return nil, nil
	}
	left := lists.Map(s.left, func(l LeftOut) string { return strings.TrimSuffix(l.Path, "/") })
	within, err := top.Matching(slices.AppendSeq(left, maps.Keys(s.paths)))
	outside := map[string]foundPath{}
	for path, found := range s.paths {
		if !within[path] && found.Old != found.New {
			outside[path] = found
		}
	}
	maps.DeleteFunc(s.paths, func(path string, _ foundPath) bool { return !within[path] })
	// A directory that cannot be shown may hold files that are within.
	s.left = lists.Where(s.left, func(l LeftOut) bool { return within[l.Path] || strings.HasSuffix(l.Path, "/") })
	return outside, err
}

// countOutside counts a renamed file once, if the contents that tell so can be read.
func (s *survey) countOutside(outside map[string]foundPath) int {
	var gone, made []string
	for path, found := range outside {
		if !found.New.Exists() {
			gone = append(gone, path)
		} else if !found.Old.Exists() {
			made = append(made, path)
		}
	}
	count := s.outside + len(outside)
	if len(gone) == 0 || len(made) == 0 {
		return count
	}
	defer func(size int64) { s.size = size }(s.size) // These contents are not kept.
	wanted := map[*place][]repo.Entry{}
	for _, path := range slices.Concat(gone, made) {
		found := outside[path]
		wanted[found.in] = append(wanted[found.in], found.Old, found.New)
	}
	for p, entries := range wanted {
		if p.load(entries) != nil {
			return count
		}
	}
	files := map[string]File{}
	for _, path := range slices.Concat(gone, made) {
		files[path] = File{Path: path, Old: s.version(outside[path].Old), New: s.version(outside[path].New)}
	}
	return count - len(files) + len(withRenames(files, s.read))
}

// Limited returns those of the state's changes that lie in a scope's paths.
func (s *State) Limited(scope repo.Scope) (*State, error) {
	reader, err := repo.Open(scope)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	within, err := reader.Matching(append(s.paths(), lists.Map(s.LeftOut, func(l LeftOut) string { return strings.Trim(l.Path, "/") })...))
	files := s.sides()
	maps.DeleteFunc(files, func(path string, _ File) bool { return !within[path] })
	limited := s.holding(files, s)
	limited.LeftOut = lists.Where(s.LeftOut, func(l LeftOut) bool { return within[l.Path] || strings.HasSuffix(l.Path, "/") })
	limited.Outside = len(lists.Where(s.Files, func(f File) bool { return !within[f.Path] || !within[f.oldPath()] }))
	return limited, err
}

// Unmatched is [repo.Reader.Unmatched] for the state's changes.
func (s *State) Unmatched(scope repo.Scope) (string, error) {
	reader, err := repo.Open(scope)
	if err != nil {
		return "", err
	}
	defer reader.Close()
	return reader.Unmatched(append(s.paths(), lists.Map(s.LeftOut, func(l LeftOut) string { return strings.Trim(l.Path, "/") })...))
}
