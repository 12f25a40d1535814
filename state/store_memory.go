package state

import (
	"os"
	"strings"
	"sync"
	"time"
)

// upkeep keeps a process that runs for days from holding every session that it has ever read.
type upkeep struct {
	mu sync.Mutex
	// latest is the session that was read last, which a view may be showing although it is closed.
	latest string
	swept  time.Time
}

// reading notes that a session is in use.
func (s *Store) reading(id string) {
	s.upkeep.mu.Lock()
	s.upkeep.latest = id
	s.upkeep.mu.Unlock()
	s.sweepSometimes()
}

// sweepSometimes notices what other processes have closed or deleted.
func (s *Store) sweepSometimes() {
	s.upkeep.mu.Lock()
	due := age(s.upkeep.swept) > time.Second
	s.upkeep.mu.Unlock()
	if due {
		s.sweep()
	}
}

// sweep lets go of the sessions that are no longer open.
func (s *Store) sweep() {
	s.upkeep.mu.Lock()
	defer s.upkeep.mu.Unlock()
	s.upkeep.swept = clock()
	gone := func(path string) bool { _, err := os.Lstat(path); return err != nil }
	s.drafts.Drop(gone)
	held := map[string]bool{}
	s.sessions.Drop(func(path string) bool {
		id := fileID(path)
		keep := !gone(path) && (id == s.upkeep.latest || path == s.home.Sessions(id+".json"))
		held[id] = held[id] || keep
		return !keep
	})
	for id, kept := range held {
		if !kept {
			s.volumes.Drop(func(path string) bool { return strings.Contains(path, id) })
		}
	}
	for id := range s.splicer.pieces.Range {
		if !held[id.(string)] {
			s.splicer.pieces.Delete(id)
		}
	}
}
