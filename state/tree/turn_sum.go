package tree

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

const inLastTurn = "in the last turn"

// LeaveOut names a change of the turn's that cannot be shown.
func (w *Work) LeaveOut(path, why string) {
	w.leftOut = append(w.leftOut, LeftOut{Path: path, Why: why})
}

// Changed reports whether the turn changed any file.
func (w *Work) Changed() bool { return len(w.changes)+len(w.leftOut) > 0 }

// Save stores the moment and the contents that were read. It gives up at until, and what it has stored by then need not be again.
func (w *Work) Save(until time.Time) error {
	const atOnce = 32
	store, files := w.Now.store, map[string]string{}
	needed := slices.Concat(w.Now.versions(), slices.Collect(maps.Values(w.present)))
	for _, f := range w.changes {
		needed = append(needed, f.Old, f.New)
	}
	for _, v := range needed {
		if content, read := w.Now.unsaved.get(v.Hash); read && !store.markUsed(v.Hash) {
			files[v.Hash] = content
		}
		if len(files) < atOnce {
			continue
		}
		if err := store.Put(files); err != nil {
			return err
		} else if time.Now().After(until) {
			return repo.ErrLate
		}
		clear(files)
	}
	w.Now.unsaved.Clear()
	if name := w.Now.Name() + ListSuffix; !store.markUsed(name) {
		files[name] = w.Now.list()
	}
	if len(files) == 0 {
		return nil
	}
	return store.Put(files)
}

// AddTo returns earlier changes, which may be nil, with the turn's added. Before is the same paths as they were
// when the turn began, so that [Compare] gives the turn alone.
func (w *Work) AddTo(earlier *State) (sum, before *State) {
	earlier = cmp.Or(earlier, new(State))
	files := earlier.sides()
	uncommitted := w.Now.sides()
	for path, f := range files {
		_, dirty := uncommitted[path]
		_, changed := w.changes[path]
		f.Branch = cmp.Or(w.away[path], f.Branch)
		f.Away = false
		switch {
		case changed, w.Now.leavesOut(path):
		case w.present[path] == f.New:
			f.Branch = w.Now.Head.Branch
		case dirty, f.Branch == w.Now.Head.Branch:
			f.New, f.Branch, f.Doubt = w.present[path], w.Now.Head.Branch, cmp.Or(f.Doubt, betweenTurns)
		default:
			f.Away = true // The work is still where it was made.
		}
		files[path] = f
	}
	atStart := maps.Clone(files)
	for path, change := range w.changes {
		f, known := files[path]
		if !known || f.Old == f.New {
			f = File{Path: path, Old: change.Old, New: change.Old}
		} else if f.New != change.Old && f.New != change.New {
			f.Doubt = cmp.Or(f.Doubt, betweenTurns)
		}
		f.New = change.Old
		atStart[path] = f
		f.New, f.Doubt, f.Declared = change.New, cmp.Or(f.Doubt, change.Doubt), change.Declared
		f.Branch, f.Away = cmp.Or(w.away[path], w.Now.Head.Branch), w.away[path] != ""
		files[path] = f
	}
	sum, before = w.Now.holding(files, earlier), w.Now.holding(atStart, earlier)
	for i, l := range slices.Concat(w.leftOut, earlier.LeftOut) {
		l.When = "in an earlier turn"
		if i < len(w.leftOut) {
			l.When = inLastTurn
		}
		_, shown := w.changes[l.Path]
		if !shown && !slices.ContainsFunc(sum.LeftOut, func(have LeftOut) bool { return have.Path == l.Path }) {
			sum.LeftOut = append(sum.LeftOut, l)
		}
	}
	slices.SortFunc(sum.LeftOut, func(a, b LeftOut) int { return strings.Compare(a.Path, b.Path) })
	return sum, before
}

// holding returns a state of those files, whose contents are where s has them. Lines are counted only where known lacks the file.
func (s *State) holding(files map[string]File, known *State) *State {
	state := &State{Format: listFormat, Files: []File{}, store: s.store, unsaved: s.unsaved}
	counted := map[[2]Version]File{}
	for _, f := range known.Files {
		counted[[2]Version{f.Old, f.New}] = f
	}
	for _, f := range withRenames(state.setAsideUnchanged(files), state.content) {
		if was, same := counted[[2]Version{f.Old, f.New}]; same && was.Path == f.Path {
			state.Files = append(state.Files, f.counted(was.header()))
		} else {
			state.Files = append(state.Files, f.counted(f.compared(state.content)))
		}
	}
	return state
}

// Afresh returns what is left once the changes are accepted: those paths, as they were shown.
func (s *State) Afresh(paths []string) *State {
	files := s.sides()
	for path, f := range files {
		files[path] = File{Path: path, Old: f.New, New: f.New, Branch: f.Branch}
	}
	maps.DeleteFunc(files, func(path string, _ File) bool { return !slices.Contains(paths, path) })
	return s.holding(files, s)
}

// Since returns, for another store, the changes from an earlier state of the same paths to s.
func (s *State) Since(earlier *State, in *Store) *State {
	files, was := s.sides(), earlier.sides()
	for path, f := range files {
		f.Old = was[path].New
		files[path] = f
	}
	maps.DeleteFunc(files, func(_ string, f File) bool { return f.Old == f.New })
	since := s.holding(files, s)
	since.LeftOut = lists.Where(s.LeftOut, func(l LeftOut) bool { return l.When == inLastTurn })
	return since.CopyFor(in)
}

// CopyFor returns the state with its contents read, to be saved in another store.
func (s *State) CopyFor(in *Store) *State {
	c := *s
	c.store, c.unsaved = in, new(contents)
	for _, v := range s.versions() {
		if content, ok := s.content(v); ok && v.kept() {
			c.unsaved.Store(v.Hash, content)
		}
	}
	return &c
}

// Content returns what the file of that name holds in the state's own store.
func (s *State) Content(name string) (string, bool) { return s.store.Content(name) }

// Empty reports whether the state has nothing to show or to name.
func (s *State) Empty() bool { return len(s.Files)+len(s.Unchanged)+len(s.LeftOut) == 0 }

// Keep removes every file of the store but those of the names. The name of a state also keeps its contents.
func (s *Store) Keep(names map[string]bool) {
	entries, _ := os.ReadDir(s.Dir) // A missing directory holds nothing.
	kept := maps.Clone(names)
	for _, e := range entries {
		if name, isList := strings.CutSuffix(e.Name(), ListSuffix); isList && names[name] {
			kept[e.Name()] = true
			for _, hash := range cmp.Or(s.Load(name), new(State)).Contents() {
				kept[hash] = true
			}
		}
	}
	for _, e := range entries {
		if !kept[e.Name()] {
			_ = os.Remove(filepath.Join(s.Dir, e.Name())) // It is tried again after the next turn.
		}
	}
}
