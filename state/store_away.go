package state

import (
	"os"
	"time"
)

// Pruning cannot tell a directory that was deleted from one whose disk is not mounted. So it leaves
// a mark for each unfinished session that it closes, and the session reopens if its directory comes back.
// The mark is written first, under the session's lock.

// reopenReturned reopens the marked sessions whose ids start with prefix and whose directories are back.
// No session's lock may be held.
func (s *Store) reopenReturned(prefix string) {
	for _, id := range names(s.home.Away(), prefix, "") {
		if !s.returned(id) {
			continue
		}
		// After a failure the mark stays, and the next look tries again.
		_, _ = s.amend(Ref{ID: id}, func(x *tx) {
			if !s.returned(id) {
				return // The person has just closed it for good.
			}
			if !x.Closed.IsZero() {
				x.edit()
				x.Closed = time.Time{}
			}
			x.then = func() error { return removeFiles(s.home.Away(id)) }
		})
	}
}

func (s *Store) returned(id string) bool {
	project, err := os.ReadFile(s.home.Away(id))
	return err == nil && !s.projectGone(string(project))
}
