package state

import (
	"os"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// Pruning cannot tell a directory that was deleted from one whose disk is not mounted. So it leaves
// a mark for each unfinished session that it closes, and the session reopens if its directory comes back.

// markAway must come before the session is closed, under its lock.
func (s *Store) markAway(ref Ref) error {
	return refusal.NotSaved(atomicfile.Write(s.home.Away(ref.ID), []byte(ref.Project), 0o600))
}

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
