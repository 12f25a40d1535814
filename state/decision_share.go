package state

import (
	"errors"
	"os"
	"reflect"
	"slices"
)

// Decisions belong to a repository, but the first release kept a file for each worktree, and may
// still be running there. So a worktree's sessions always number decisions as its own file does,
// and that file is kept a copy of the repository's. A copy names the repository as its project.
// The release names the worktree whenever it writes, which is how its news is noticed.

// sharedDecisions is [Store.readDecisions] after taking in what the repository's worktrees hold.
// No session's lock may be held.
func (s *Store) sharedDecisions(project string) (*decisionFile, error) {
	if err := s.gatherDecisions(project); err != nil {
		return nil, err
	}
	return s.readDecisions(project)
}

func (s *Store) gatherDecisions(project string) error {
	root := s.repositoryOf(project)
	for _, worktree := range s.worktreesAmong(root, projectsWithFiles(s.home.Decisions())) {
		if worktree != project {
			_ = s.shareDecisions(worktree, root) // It is reported in that worktree and by doctor, and must not stop the others.
		}
	}
	return s.shareDecisions(project, root)
}

// ownDecisions returns a worktree's file if it has what the repository's may lack, or else nil.
func (s *Store) ownDecisions(worktree, root string) (*decisionFile, error) {
	if worktree == root {
		return nil, nil
	}
	own, err := s.readDecisionFile(worktree)
	if err != nil || len(own.Decisions) == 0 || storedAs(own.Project, root) || s.leftByAnother(own, worktree) {
		return nil, err
	}
	return own, nil
}

// leftByAnother reports whether a project's file is the copy of another repository, whose worktree had that path.
func (s *Store) leftByAnother(b *decisionFile, project string) bool {
	return !storedAs(b.Project, project) && !dirGone(b.Project) && s.readWorktree(projectFile(project)).Repository != ""
}

// shareDecisions makes a worktree's file a copy of the repository's, once that has all that it held.
func (s *Store) shareDecisions(worktree, root string) error {
	own, err := s.ownDecisions(worktree, root)
	if err != nil || worktree == root {
		return err
	}
	if own == nil {
		s.copyDecisions(worktree, root)
		return nil
	}
	s.noteWorktree(worktree)
	if err := s.mergeDecisions(worktree, root); err != nil {
		return err
	}
	s.refreshCopies(root)
	return nil
}

// mergeDecisions writes the repository's file, then the references, and the worktree's file last.
// Each step changes nothing the second time, so the next program finishes what a kill cut short.
func (s *Store) mergeDecisions(worktree, root string) error {
	sessions := s.sessionsOf(worktree)
	for _, name := range append(slices.Clone(sessions), decisionsLock(worktree), decisionsLock(root)) {
		unlock, err := s.Lock(name)
		if err != nil {
			return err
		}
		defer unlock()
	}
	own, err := s.ownDecisions(worktree, root)
	if own == nil {
		return err
	}
	old, err := s.readDecisions(root)
	if err != nil {
		return err
	}
	merged := old.editable(root)
	moved := merged.absorb(own)
	if err := s.writeDecisions(root, merged); err != nil {
		return err
	}
	for _, id := range sessions {
		if err := s.renumberSession(id, moved); err != nil {
			return err
		}
	}
	return s.writeDecisions(worktree, merged)
}

// sessionsOf returns the ids of a project's sessions, closed ones too, sorted. It includes the
// team's, which a running server may be about to make, and those that cannot be read.
func (s *Store) sessionsOf(project string) []string {
	ids := []string{TeamSession(project).ID}
	for _, id := range slices.Concat(names(s.home.Sessions(), idPrefix(project), ".json"), names(s.home.Archive(), idPrefix(project), ".json")) {
		session, err := s.Read(Ref{ID: id})
		if err == nil && storedAs(session.Project, project) || err != nil && storedAs(projectNamedIn(s.home.Backups(id+".json")), project) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// copyDecisions brings a worktree's copy up to date, or removes it once the worktree is gone.
// Only the release reads a copy, so a failure is no reason to refuse anything.
func (s *Store) copyDecisions(worktree, root string) {
	if s.outdatedCopy(worktree, root) == nil {
		return
	}
	unlock, err := s.Lock(decisionsLock(worktree))
	if err != nil {
		return
	}
	defer unlock()
	switch shared := s.outdatedCopy(worktree, root); {
	case shared == nil:
	case len(shared.Decisions) == 0:
		_ = os.Remove(s.decisionsPath(worktree))
	default:
		_ = s.writeDecisions(worktree, shared.editable(root))
	}
}

// outdatedCopy returns what a worktree's copy should hold, or nil if the file is to be left as it is.
func (s *Store) outdatedCopy(worktree, root string) *decisionFile {
	own, ownErr := s.ownDecisions(worktree, root)
	present, presentErr := s.readDecisionFile(worktree)
	shared, sharedErr := s.readDecisions(root)
	// A copy that is ahead is all that is left of a repository's file that was lost.
	if own != nil || errors.Join(ownErr, presentErr, sharedErr) != nil ||
		storedAs(present.Project, root) && len(present.Decisions) > len(shared.Decisions) {
		return nil
	}
	if dirGone(worktree) {
		shared = noDecisions
	}
	if reflect.DeepEqual(present.Decisions, shared.Decisions) {
		return nil
	}
	return shared
}

// refreshCopies follows every change, so that the release stops giving an answer that was retired elsewhere.
func (s *Store) refreshCopies(root string) {
	for _, id := range names(s.home.Decisions(), "", ".json") {
		if record := s.readWorktree(id + ".json"); record.Repository == root && s.repositoryOf(record.Project) == root {
			s.copyDecisions(record.Project, root)
		}
	}
}
