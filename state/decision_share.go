package state

import (
	"cmp"
	"slices"
)

// A repository has one file of decisions. An older home can hold two other kinds, both named after a
// worktree: that worktree's own decisions, whose project is the worktree, and a copy of a repository's,
// whose project is that repository. Each is merged into its repository's file, and then removed.

// sharedDecisions is [Store.readDecisions] after taking in what the repository's worktrees hold.
// No session's lock may be held.
func (s *Store) sharedDecisions(project string) (*decisionFile, error) {
	if err := s.gatherDecisions(project); err != nil {
		return nil, err
	}
	return s.readDecisions(project)
}

// gatherDecisions merges the files of all the worktrees of the project's repository.
func (s *Store) gatherDecisions(project string) error {
	dirs := projectsWithFiles(s.home.Decisions())
	for _, id := range names(s.home.Decisions(), "", ".json") {
		// A copy does not say whose worktree it was made for, but the record of the same name does.
		if record := s.readWorktree(id + ".json"); record.Project != "" {
			dirs = append(dirs, record.Project)
		}
	}
	for _, worktree := range s.worktreesAmong(s.repositoryOf(project), dirs) {
		if worktree != project {
			_ = s.shareDecisions(worktree) // It is reported in that worktree and by doctor, and must not stop the others.
		}
	}
	return s.shareDecisions(project)
}

// shareDecisions merges what is misplaced under the names of a project and of its repository.
func (s *Store) shareDecisions(project string) error {
	// The repository comes first: it may lie where another's worktree left a copy.
	for _, dir := range slices.Compact([]string{s.repositoryOf(project), project}) {
		m, err := s.misplacedDecisions(dir)
		if err != nil {
			return err
		}
		if m == nil {
			continue
		}
		// A spare copy is never read, so one that cannot be removed does no harm.
		if err := s.mergeDecisions(m); err != nil && !s.spare(m) {
			return err
		}
	}
	return nil
}

// misplaced is a file of decisions that is named after dir, and belongs to another directory, root.
type misplaced struct {
	file      *decisionFile
	dir, root string
	isCopy    bool
}

// misplacedDecisions returns nil if dir has no file, or if it is a repository and the file its own.
func (s *Store) misplacedDecisions(dir string) (*misplaced, error) {
	file, err := s.readDecisionFile(dir)
	if err != nil || file == noDecisions {
		return nil, err
	}
	m := &misplaced{file: file, dir: dir, root: s.repositoryOf(dir)}
	m.isCopy = !storedAs(cmp.Or(file.Project, dir), dir)
	if m.isCopy && !storedAs(file.Project, m.root) {
		m.root = s.repositoryOf(file.Project)
	}
	if m.root == dir {
		return nil, nil
	}
	return m, nil
}

// spare reports whether m is a copy whose decisions its repository has, under the same ids.
func (s *Store) spare(m *misplaced) bool {
	shared, err := s.readDecisionFile(m.root)
	if err != nil || !m.isCopy {
		return false
	}
	moved, lacking := shared.compare(m.file)
	return len(moved) == 0 && !lacking
}

// mergeDecisions writes the repository's file, then the references, and removes the misplaced file last.
// Each step changes nothing the second time, so the next program finishes what a kill cut short.
func (s *Store) mergeDecisions(found *misplaced) error {
	if !found.isCopy {
		s.noteWorktree(found.dir)
	}
	sessions := s.sessionsNumberedBy(found)
	for _, name := range append(slices.Clone(sessions), decisionsLock(found.dir), decisionsLock(found.root)) {
		unlock, err := s.Locks.Take(name)
		if err != nil {
			return err
		}
		defer unlock()
	}
	m, err := s.misplacedDecisions(found.dir)
	if m == nil || m.root != found.root {
		return err
	}
	shared, err := s.readDecisionFile(m.root)
	if err != nil {
		return err
	}
	// A copy may be out of date, so it counts only if it has a decision that the repository's file has lost.
	moved, lacking := shared.compare(m.file)
	if lacking || !m.isCopy {
		merged := shared.editable(m.root)
		moved = merged.absorb(m.file)
		defer s.hub.Changed(s.home.Decisions())
		if err := save(s.decisionsPath(m.root), merged); err != nil {
			return err
		}
	}
	for _, id := range sessions {
		if err := s.renumberSession(id, moved); err != nil {
			return err
		}
	}
	return removeFiles(s.decisionsPath(m.dir))
}

// sessionsNumberedBy returns, sorted, the sessions that cite decisions by the ids in m. Those of a
// repository that has been moved include its worktrees'. Those of whatever lives at a copy's path now do not count.
func (s *Store) sessionsNumberedBy(m *misplaced) []string {
	if s.repositoryOf(m.dir) != m.root {
		return nil
	}
	ids := s.sessionsOf(m.dir)
	for _, record := range s.recordsOf(m.dir) {
		ids = append(ids, s.sessionsOf(record.Project)...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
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
