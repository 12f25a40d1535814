package state

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// A session's id follows from its directory's path, and a worktree's path is often used again, as ../hotfix
// is. Before anything else works there, what the removed worktree stored is set aside under a path that
// does not exist, such as ../hotfix~1. From then on it is a removed worktree like any other.

// tenancy is what has become of a recorded worktree's path.
type tenancy int

const (
	// sameTenant means that the worktree is still there, or that nothing is.
	sameTenant tenancy = iota
	// repositoryMoved means that the worktree is still there, and that its repository has another path.
	repositoryMoved
	// newTenant means that the worktree is gone, and that something else has its path.
	newTenant
	// settledTenant is a newTenant that an older program has let work under the path. What is
	// stored there cannot be told apart any more, so it stays, and the record no longer counts.
	settledTenant
)

// tenancyOf also returns the path's record, or the zero one if it has none that counts.
func (s *Store) tenancyOf(project string) (tenancy, worktreeRecord) {
	record := s.readWorktree(projectFile(project))
	if record.Repository == "" {
		return sameTenant, record
	}
	root := repo.Spelling(cmp.Or(repo.Repository(project), project))
	linked := root != repo.Spelling(project)
	switch {
	case record.Aside != "":
		return newTenant, record
	case storedAs(record.Repository, root), dirGone(project), repo.Stranded(project):
		return sameTenant, record
	case linked && dirGone(record.Repository) && madeBeforeChangeOf(project, s.home.Worktrees(projectFile(project))):
		return repositoryMoved, record
	case !linked && record.Format == 0 && s.usedSinceMade(project): // An older program kept the record up to date only for a worktree.
		return settledTenant, worktreeRecord{}
	}
	return newTenant, record
}

// madeBeforeChangeOf reports whether the work tree at project was there when a file was last written.
func madeBeforeChangeOf(project, file string) bool {
	made, known := repo.Made(project)
	info, err := os.Stat(file)
	return known && err == nil && made.Before(info.ModTime())
}

// usedSinceMade reports whether the directory now at a path may have stored anything under it.
func (s *Store) usedSinceMade(project string) bool {
	made, known := repo.Made(project)
	if !known || madeBeforeChangeOf(project, s.decisionsPath(project)) || madeBeforeChangeOf(project, s.preferencesPath(project)) {
		return true
	}
	return slices.ContainsFunc(s.sessionsOf(project), func(id string) bool {
		session, err := s.Read(Ref{ID: id})
		return err != nil || session.Updated.After(made)
	})
}

// projectGone reports whether the directory that a project's sessions were made in is no longer at its path.
func (s *Store) projectGone(project string) bool {
	tenant, _ := s.tenancyOf(project)
	return tenant == newTenant || dirGone(project)
}

// claimPaths makes what is stored under the paths of a project and of its repository
// belong to the directories that are there now. No session's lock may be held.
func (s *Store) claimPaths(project string) error {
	if root := repo.Repository(project); root != "" && root != project {
		if err := s.claimPath(repo.Spelling(root)); err != nil {
			return err
		}
	}
	return s.claimPath(project)
}

func (s *Store) claimPath(project string) error {
	if tenant, _ := s.tenancyOf(project); tenant == sameTenant {
		return nil
	}
	unlock, err := s.Locks.Take(ProjectLock("worktree", project))
	if err != nil {
		return err
	}
	defer unlock()
	switch tenant, record := s.tenancyOf(project); tenant {
	case repositoryMoved:
		return s.adopt(record.Repository, repo.Spelling(repo.Repository(project)))
	case newTenant:
		return s.setAside(project, record)
	case settledTenant:
		return removeFiles(s.home.Worktrees(projectFile(project)))
	default:
		return nil
	}
}

// setAside moves a removed worktree's sessions and preferences to an unused path. It records
// that path first and removes the record last, so the next program finishes what a kill cut short.
func (s *Store) setAside(project string, record worktreeRecord) error {
	if err := s.shareDecisions(project); err != nil {
		return err
	}
	record.Project = project
	record.Aside = cmp.Or(record.Aside, s.unusedSuffix(project))
	if err := s.writeWorktree(record); err != nil {
		return err
	}
	aside := project + record.Aside
	if err := s.writeWorktree(worktreeRecord{Project: aside, Repository: record.Repository, Branch: record.Branch}); err != nil {
		return err
	}
	for _, id := range s.sessionsOf(project) {
		if err := s.moveSession(id, aside); err != nil {
			return err
		}
	}
	if err := s.movePreferences(project, aside); err != nil {
		return err
	}
	return removeFiles(s.home.Worktrees(projectFile(project)))
}

func (s *Store) unusedSuffix(project string) string {
	for n := 1; ; n++ {
		suffix := fmt.Sprint("~", n)
		if !exists(project+suffix) && s.readWorktree(projectFile(project+suffix)).Repository == "" {
			return suffix
		}
	}
}

// moveSession gives a session, with its old threads and its drafts, the id that it has in another project.
// A damaged one stays, for doctor to restore.
func (s *Store) moveSession(id, project string) error {
	unlock, err := s.Locks.Take(id)
	if err != nil {
		return err
	}
	defer unlock()
	session, dir, err := s.read(Ref{ID: id})
	if isNewer(err) {
		return err
	}
	if err != nil || !session.Exists() {
		return nil
	}
	defer s.hub.Changed(s.home.Sessions())
	moved := session.clone()
	moved.ID = sessionID(project, session.Name)
	moved.Project = project
	from, to := id+".json", moved.ID+".json"
	if err := encode(moved, func(data []byte) error { return atomicfile.Write(filepath.Join(dir, to), data, 0o600) }); err != nil {
		return refusal.NotSaved(err)
	}
	for old, next := range map[string]string{s.home.Archive(id): s.home.Archive(moved.ID), s.home.Drafts(from): s.home.Drafts(to)} {
		if err := atomicfile.Move(old, next); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return refusal.NotSaved(err)
		}
	}
	return removeFiles(s.home.Due(id), s.home.Away(id), s.home.Backups(from), filepath.Join(dir, from))
}

// removeFiles removes, in order, those of the files that exist.
func removeFiles(paths ...string) error {
	for _, path := range paths {
		if err := atomicfile.Remove(path); err != nil {
			return refusal.NotSaved(err)
		}
	}
	return nil
}
