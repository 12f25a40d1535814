package tree

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Turn is a stretch of an agent's work, whose changes [Store.Follow] finds.
//
// A moment is a [State] that has a Head, and of each uncommitted file only its new version.
type Turn struct {
	// Start is the moment at which it began. Without one, all that is uncommitted counts, and what has been committed since Began.
	Start *State
	Began time.Time
	// Doubt returns why a change to that path may not be the agent's, or "". With none, only the present moment is taken.
	Doubt func(path string) string
	// Named are the paths that the agent's edit tools gave.
	Named []string
	// Earlier are the changes that the turn's will be added to, or nil.
	Earlier *State
}

// Work is what a turn did.
type Work struct {
	// Now is the moment at its end.
	Now *State
	// changes has each path that it changed, and present the versions of those of [Turn.Earlier].
	changes map[string]File
	present map[string]Version
	// away has the paths that it committed and then left behind with a checkout, each with that branch.
	away    map[string]string
	leftOut []LeftOut
}

// The reasons that a change may not be the agent's own.
const (
	alsoPulled   = "a pull also changed it"
	alsoSwitched = "a checkout also changed it"
	cameMixed    = "it came with a merge, a rebase or a reset"
	notReadAtAll = "it was not read before"
	betweenTurns = "it changed between turns"
)

// Follow takes the present moment of a work tree, and finds what has changed in a turn, committed or not.
// It gives up at until, and writes nothing.
func (s *Store) Follow(root string, until time.Time, turn Turn) (*Work, error) {
	scope, err := repo.Present(root, until)
	if err != nil {
		return nil, err
	}
	start, earlier := cmp.Or(turn.Start, new(State)), cmp.Or(turn.Earlier, new(State))
	f := &following{Turn: turn, survey: newSurvey(append(start.paths(), earlier.paths()...)), start: start}
	defer f.close()
	top, err := f.open(scope)
	if err != nil {
		return nil, err
	}
	log, err := f.open(scope) // A reader is for one goroutine.
	if err != nil {
		return nil, err
	}
	var head repo.Head
	var unmoved error
	var moving sync.WaitGroup
	moving.Go(func() {
		from, began := start.Head, turn.Began
		if turn.Doubt == nil {
			from, began = repo.Head{}, time.Time{}
		}
		head, f.moves, unmoved = log.MovesSince(from, began)
	})
	f.top, err = f.lookWith(top, "")
	moving.Wait()
	if err = cmp.Or(err, unmoved); err != nil {
		return nil, err
	}
	maps.Copy(f.described, s.stillStored(start))
	maps.Copy(f.described, s.stillStored(earlier))
	return f.work(&State{Format: listFormat, Head: head, Files: []File{}, LeftOut: f.leftOut(), store: s, unsaved: f.contents})
}

type following struct {
	Turn
	*survey
	start *State
	top   *place
	moves []repo.Move
}

// course is what a turn did to one path.
type course struct {
	foundPath
	// own is set once the path is known to have been worked on, and doubt says why that may not be all.
	own   bool
	doubt string
	// committed is its entry after the last commit that changed it, and left the branch that has that, if a checkout has taken it away.
	committed *repo.Entry
	left      string
}

func (f *following) work(now *State) (*Work, error) {
	courses := map[string]*course{}
	if f.Doubt != nil {
		courses = f.courses()
		if err := f.setAsideIncoming(courses); err != nil {
			return nil, err
		}
	}
	wanted := map[*place][]repo.Entry{}
	for _, found := range f.paths {
		if found.Old != found.New || f.Doubt != nil {
			wanted[found.in] = append(wanted[found.in], found.New)
		}
	}
	for _, c := range courses {
		wanted[c.in] = append(wanted[c.in], c.Old, c.New)
	}
	for p, entries := range wanted {
		if err := p.load(entries); err != nil {
			return nil, err
		}
	}
	w := &Work{Now: now, changes: map[string]File{}, present: map[string]Version{}, away: map[string]string{}, leftOut: f.leftOutMeanwhile(now)}
	for _, path := range slices.Sorted(maps.Keys(f.paths)) {
		found := f.paths[path]
		if w.present[path] = f.version(found.New); found.Old != found.New {
			now.Files = append(now.Files, File{Path: path, New: f.version(found.New)})
		}
	}
	generated, err := f.top.Generated(slices.Collect(maps.Keys(courses)))
	if err != nil {
		return nil, err
	}
	for path, c := range courses {
		if c.left != "" {
			w.away[path] = c.left
		}
		onlyUnread := !c.New.Exists() && c.left == "" && f.isOnDisk(path) // It is left out now, or ignored.
		if c.Old != c.New && !onlyUnread {
			w.changes[path] = File{Path: path, Old: f.version(c.Old), New: f.version(c.New), Doubt: cmp.Or(c.doubt, f.Doubt(path)), Declared: declared(generated, path)}
		}
	}
	w.leftOut = append(w.leftOut, f.ignored(now)...)
	return w, nil
}

// courses returns the paths that were worked on, each with its entry before and after.
// A path that only a pull or a checkout changed is not among them.
func (f *following) courses() map[string]*course {
	all := map[string]*course{}
	for name, found := range f.paths {
		all[name] = &course{foundPath: found, own: found.Old != found.New}
	}
	for _, move := range f.moves {
		for path, pair := range move.Files {
			name := text.EscapePath(path)
			if all[name] == nil {
				all[name] = &course{foundPath: foundPath{repo.Pair{Old: f.top.old(path), New: f.top.new(path)}, f.top}}
			}
			all[name].moved(move, pair)
		}
	}
	for _, was := range f.start.Files {
		if all[was.Path] == nil {
			all[was.Path] = &course{foundPath: foundPath{in: f.top}}
		}
		all[was.Path].Old, all[was.Path].own = was.New.entry(), true
	}
	for name, c := range all {
		dirty := f.paths[name].Old != f.paths[name].New
		if dirty {
			c.left = ""
		} else if c.left != "" {
			c.New = *c.committed
		}
		if f.start.leavesOut(name) {
			c.doubt = notReadAtAll
		}
		if !c.own || c.Old == c.New && c.left == "" {
			delete(all, name)
		}
	}
	return all
}

// moved takes in one move of HEAD. What came before the first commit to the path is part of its base.
func (c *course) moved(move repo.Move, pair repo.Pair) {
	switch {
	case c.left != "" && pair.New == *c.committed:
		c.left = "" // It is back, by a checkout or by a merge of its own branch.
		return
	case move.Cause == repo.Switched && c.committed != nil && pair.New != *c.committed:
		c.left = cmp.Or(c.left, move.Left)
		return
	case move.Cause == repo.Switched:
		return
	case move.Cause == repo.Brought:
		c.doubt, c.left = alsoPulled, ""
		return
	case c.committed == nil:
		c.Old = pair.Old
	case c.left != "":
		c.doubt = alsoSwitched
	}
	if move.Cause == repo.Mixed {
		c.doubt = cmp.Or(c.doubt, cameMixed)
	}
	c.own, c.committed, c.left = true, &pair.New, ""
}

// setAsideIncoming takes out what an unfinished merge has put on disk.
func (f *following) setAsideIncoming(courses map[string]*course) error {
	if f.top.Merging == "" || f.top.Merging == f.start.Head.Merging {
		return nil
	}
	incoming, err := f.top.Incoming()
	for path, pair := range incoming {
		name := text.EscapePath(path)
		if c := courses[name]; c != nil && c.Pair == pair && c.committed == nil {
			delete(courses, name)
		} else if c != nil {
			c.doubt = alsoPulled
		}
	}
	return err
}

func (f *following) isOnDisk(path string) bool {
	info, err := f.top.lstat(path)
	return err == nil && !info.IsDir()
}

// leftOutMeanwhile returns those of the files that cannot be shown which the turn may have changed.
func (f *following) leftOutMeanwhile(now *State) (list []LeftOut) {
	const tick = 20 * time.Millisecond // A file's time lags behind the clock.
	for _, l := range now.LeftOut {
		info, err := os.Lstat(filepath.Join(f.top.Root, l.Path))
		if !l.InIndex && (!f.start.leavesOut(l.Path) || err == nil && info.ModTime().After(f.Began.Add(-tick)) && f.Start != nil) {
			list = append(list, l)
		}
	}
	return list
}

// ignored names the files that an edit tool gave and that git does not list.
func (f *following) ignored(now *State) (list []LeftOut) {
	for _, path := range f.Named {
		name := text.EscapePath(path)
		_, listed := f.top.disk[path]
		inSubmodule := slices.ContainsFunc(parents(path), func(dir string) bool { return f.top.new(strings.TrimSuffix(dir, "/")).Exists() })
		if !listed && !inSubmodule && !f.top.new(path).Exists() && !now.leavesOut(name) && f.isOnDisk(path) {
			list = append(list, LeftOut{Path: name, Why: "git ignores it"})
		}
	}
	return list
}

// leavesOut reports whether the state lacks that path only because it was not read.
func (s *State) leavesOut(path string) bool {
	return slices.ContainsFunc(s.LeftOut, func(l LeftOut) bool {
		return !l.InIndex && (l.Path == path || strings.HasSuffix(l.Path, "/") && strings.HasPrefix(path, l.Path))
	})
}
