package state

import (
	"path/filepath"
	"sync/atomic"
	"time"
)

// upkeep keeps a process that runs for days from holding every session that it has ever read.
type upkeep struct {
	// latest is the id of the session that was read last, which a view may be showing although it is closed.
	latest atomic.Value
	// swept is when sessions were last let go of, and turnsTidied when old turns were.
	swept, turnsTidied atomic.Pointer[time.Time]
}

// sweepSometimes notices what other processes have closed or deleted.
func (s *Store) sweepSometimes() {
	if swept := s.upkeep.swept.Load(); swept == nil || age(*swept) > time.Second {
		s.sweep()
	}
}

// sweep lets go of the sessions that are no longer open.
func (s *Store) sweep() {
	s.upkeep.swept.Store(new(clock()))
	s.drafts.Drop(func(path string) bool { return !exists(path) })
	held := map[string]bool{}
	s.sessions.Drop(func(path string) bool {
		id := fileID(path)
		keep := exists(path) && (id == s.upkeep.latest.Load() || path == s.home.Sessions(id+".json"))
		held[id] = held[id] || keep
		return !keep
	})
	s.volumes.Drop(func(path string) bool { return !held[filepath.Base(filepath.Dir(path))] })
	for id := range s.splicer.pieces.Range {
		if !held[id.(string)] {
			s.splicer.pieces.Delete(id)
		}
	}
}
