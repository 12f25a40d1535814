package tree

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// MaxDiff is the most bytes of changed lines that can be reviewed.
const MaxDiff = 16 << 20

// maxContents is the most bytes that are read for one state.
const maxContents = 1 << 30

// Take reads the state of a scope's files, and writes nothing. Earlier, which may be nil, is the last state of
// the same review. Its paths are read also if they no longer differ from the base, and so are those of also.
func (s *Store) Take(scope repo.Scope, earlier *State, also ...string) (*State, error) {
	earlier = cmp.Or(earlier, new(State))
	known := map[string]File{}
	for _, f := range slices.Concat(earlier.Files, earlier.Unchanged) {
		known[f.Path] = f
	}
	found := newSurvey(append(earlier.paths(), also...))
	defer found.close()
	top, outside, err := found.lookAt(scope)
	if err != nil {
		return nil, err
	}
	state := &State{Format: listFormat, Files: []File{}, LeftOut: found.leftOut(), Outside: found.countOutside(outside), store: s, unsaved: found.contents}
	files, err := found.versions(s.stillStored(earlier))
	if err != nil {
		return nil, err
	}
	changedBytes := 0
	for _, f := range withRenames(state.setAsideUnchanged(files), state.content) {
		if was := known[f.Path]; was.From == f.From && was.Old == f.Old && was.New == f.New {
			state.Files = append(state.Files, was)
			continue
		}
		lines := f.compared(state.content)
		if changedBytes += bytesChanged(lines); changedBytes > MaxDiff {
			return nil, errTooLarge
		}
		state.Files = append(state.Files, f.counted(lines))
	}
	generated, err := top.Generated(slices.Collect(maps.Keys(files)))
	for i, f := range state.Files {
		state.Files[i].Declared = declared(generated, f.Path)
	}
	return state, err
}

// setAsideUnchanged takes the files that are the same on both sides into the state, and returns the others.
func (s *State) setAsideUnchanged(files map[string]File) map[string]File {
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if f := files[path]; f.Old == f.New {
			s.Unchanged = append(s.Unchanged, f)
			delete(files, path)
		}
	}
	return files
}

var errTooLarge = refusal.New(refusal.ErrTooLarge,
	"The diff is over 16 MiB, the most that can be reviewed. Limit it to some paths, or give one commit.")

func bytesChanged(f *diff.File) int {
	size := 0
	for l := range (&diff.Diff{Files: []*diff.File{f}}).Lines() {
		if l.Kind == diff.Added || l.Kind == diff.Removed {
			size += len(l.Text) + len("+\n")
		}
	}
	return size
}

// stillStored returns, by their hashes, those of a state's versions that need not be read again.
func (s *Store) stillStored(state *State) map[string]Version {
	versions := map[string]Version{}
	for _, v := range state.versions() {
		if !v.kept() || s.markUsed(v.Hash) {
			versions[v.Hash] = v
		}
	}
	return versions
}

// Differences returns the paths at which a scope's files are no longer as the state has them. It reads only what is on disk.
func (s *State) Differences(scope repo.Scope) ([]string, error) {
	found := newSurvey(s.paths())
	defer found.close()
	if _, _, err := found.lookAt(scope); err != nil {
		return nil, err
	}
	paths := leftOutSince(s.LeftOut, found.leftOut())
	was := s.sides()
	for path, f := range was {
		if found.paths[path].New != f.New.entry() {
			paths = append(paths, path)
		}
	}
	for path := range found.paths {
		if _, known := was[path]; !known {
			paths = append(paths, path)
		}
	}
	slices.SortFunc(paths, strings.Compare)
	return slices.Compact(paths), nil
}
