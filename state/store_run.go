package state

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/dircache"
	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
)

// showAlive makes a presence file, which comes back if run/ or the whole home is deleted.
// It first sweeps away those beside it that have had no owner for longer than keep.
func (s *Store) showAlive(path string, keep time.Duration) (*liveness.File, error) {
	sweep(filepath.Dir(path), keep)
	return liveness.Keep(path, filepath.Dir(s.Home()))
}

// returnsWithin is how long a living process may take to restore its presence.
const returnsWithin = 3 * liveness.RestoreEvery

// ended reports whether an agent is gone, for a caller that would take what is its own. Just
// after run/ was deleted a living one has no file either, so it is given the time to make one.
func (s *Store) ended(id string) bool {
	if !safeID(id) {
		return true
	}
	for deadline := time.Now().Add(returnsWithin); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		info, err := os.Stat(s.home.Agents(id))
		absent := errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0
		if !absent || !s.runIsNew() {
			break
		}
	}
	return !s.alive(id)
}

// runIsNew reports whether run/ may just have been made. A lock's file is never written or removed, so it dates the directory.
func (s *Store) runIsNew() bool {
	recent := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && time.Since(info.ModTime()).Abs() < returnsWithin
	}
	if !recent(s.home.Run()) {
		return false
	}
	locks, _ := new(dircache.Names).Read(s.home.Locks())
	return !slices.ContainsFunc(locks, func(name string) bool { return !recent(s.home.Locks(name)) })
}

// roll knows which files in run/agents are of agents that have ended. An id is never
// used twice, so each is probed until that is known, and then by no process again.
type roll struct {
	dir dircache.Names

	mu      sync.Mutex
	version int
	// ended and others are the directory's ids at that version, in order.
	ended, others []string
	unsaved       int
}

// livingAgents returns the ids of the agents that are alive.
func (s *Store) livingAgents() []string {
	const worthSaving = 64
	r, saved := &s.roll, s.home.Cache("ended-"+summaryVersion)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.version == 0 {
		r.ended = dircache.Load[[]string](saved)
	}
	if all, version := r.dir.Read(s.home.Agents()); version != r.version {
		known := r.ended
		r.version, r.ended, r.others = version, make([]string, 0, len(known)), nil
		for _, id := range all {
			for len(known) > 0 && known[0] < id {
				known = known[1:]
			}
			if len(known) > 0 && known[0] == id {
				r.ended = append(r.ended, id)
			} else if safeID(id) {
				r.others = append(r.others, id)
			}
		}
	}
	var alive []string
	before := len(r.ended)
	r.others = slices.DeleteFunc(r.others, func(id string) bool {
		// A file that has just come back from a backup is not locked yet, though its agent may live.
		switch path := s.home.Agents(id); {
		case liveness.Alive(path):
			alive = append(alive, id)
		case dircache.Unchanged(path, 2*returnsWithin) && liveness.Ended(path):
			r.ended = append(r.ended, id)
			return true
		}
		return false
	})
	if len(r.ended) > before {
		slices.Sort(r.ended)
		r.unsaved += len(r.ended) - before
	}
	if r.unsaved >= worthSaving {
		dircache.Save(saved, r.ended)
		r.unsaved = 0
	}
	return alive
}

// sweep removes presence files in dir whose owners have been gone for longer than keep. Each
// caller is about to add one and looks at a few dozen, so that a start costs the same in any home.
func sweep(dir string, keep time.Duration) {
	const atMost = 64
	all := names(dir, "", "")
	rand.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	for _, name := range all[:min(len(all), atMost)] {
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err != nil || time.Since(info.ModTime()) < min(keep, time.Minute) || !liveness.Ended(path) {
			continue
		}
		// Most conversations never call, and a client that kills its servers would leave a file for each.
		if last := new(Presence); time.Since(info.ModTime()) > keep || liveness.Read(path, last) && last.LastCall.IsZero() {
			_ = os.Remove(path) // Another process may be sweeping too.
			_ = os.Remove(path + hooksSuffix)
		}
	}
}
