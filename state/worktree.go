package state

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/jsonfile"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// worktreeRecord says whose worktree a directory is, for the time when git no longer can.
type worktreeRecord struct {
	// Format is 0 in a record from before format 3.
	Format     int    `json:"format,omitempty"`
	Project    string `json:"project"`
	Repository string `json:"repository"`
	Branch     string `json:"branch,omitempty"`
	// Aside is the suffix of the path that its files are being moved to; see [Store.setAside].
	Aside string `json:"aside,omitempty"`
}

// projectFile is the name of a project's file in each directory that has one.
func projectFile(project string) string { return sessionID(project, "") + ".json" }

// readWorktree returns the zero record for one that is missing or damaged.
func (s *Store) readWorktree(file string) worktreeRecord {
	var record worktreeRecord
	data, err := os.ReadFile(s.home.Worktrees(file))
	if err != nil || json.Unmarshal(data, &record) != nil {
		return worktreeRecord{}
	}
	return record
}

func (s *Store) writeWorktree(record worktreeRecord) error {
	record.Format = presentFormat
	if s.readWorktree(projectFile(record.Project)) == record {
		return nil
	}
	data, err := json.Marshal(record)
	if err == nil {
		err = atomicfile.Write(s.home.Worktrees(projectFile(record.Project)), data, 0o600)
	}
	return refusal.NotSaved(err)
}

// noteWorktree is [Store.Whereabouts] that also records them, if the project is a worktree.
func (s *Store) noteWorktree(project string) Whereabouts {
	at := s.Whereabouts(project)
	if tenant, _ := s.tenancyOf(project); at.Worktree && tenant == sameTenant {
		// Git still knows, and the next change tries again.
		_ = s.writeWorktree(worktreeRecord{Project: project, Repository: at.Repository, Branch: at.Branch})
	}
	return at
}

// recordsOf returns the records of a repository's worktrees.
func (s *Store) recordsOf(root string) []worktreeRecord {
	var records []worktreeRecord
	for _, id := range names(s.home.Worktrees(), "", ".json") {
		if record := s.readWorktree(id + ".json"); record.Repository == root && s.repositoryOf(record.Project) == root {
			records = append(records, record)
		}
	}
	return records
}

// repositoryOf is the Repository of [Store.Whereabouts]. Where git and a worktree's record disagree,
// the record holds until [Store.claimPaths]: what is stored under the path is the recorded worktree's.
func (s *Store) repositoryOf(project string) string {
	root := repo.Spelling(cmp.Or(repo.Repository(project), project))
	_, record := s.tenancyOf(project)
	switch recorded := record.Repository; {
	case recorded != "" && !storedAs(recorded, root):
		return repo.Spelling(recorded)
	case recorded == "" && dirGone(project):
		return repo.Spelling(cmp.Or(repo.Enclosing(project), project))
	}
	return root
}

// worktreesAmong returns those of the projects that are, or were, other worktrees of a repository,
// or that are another spelling of its path.
func (s *Store) worktreesAmong(root string, projects []string) []string {
	removed := repo.Removed(root)
	var found []string
	for _, project := range slices.Compact(slices.Sorted(slices.Values(projects))) {
		if branch, known := removed[project]; known && dirGone(project) && s.repositoryOf(project) == project {
			// Git still knows, and the next look tries again.
			_ = s.writeWorktree(worktreeRecord{Project: project, Repository: root, Branch: branch})
		}
		if project != root && s.repositoryOf(project) == root {
			s.noteWorktree(project)
			found = append(found, project)
		}
	}
	return found
}

// NoteRemoved ties to their repositories the worktrees of a list that were deleted
// before anything recorded them, and that git still remembers.
func (s *Store) NoteRemoved(list []Listing) {
	var unplaced []string
	roots := map[string]bool{}
	for _, l := range list {
		if root := s.Whereabouts(l.Project).Repository; l.Gone && root == l.Project {
			unplaced = append(unplaced, l.Project)
		} else if root != "" {
			roots[root] = true
		}
	}
	for root := range roots {
		s.worktreesAmong(root, unplaced)
	}
}

// projectsWithFiles returns the projects that have a file of their own in a directory of the home.
func projectsWithFiles(dir string) []string {
	var projects []string
	for _, path := range jsonFiles(dir) {
		if project := projectNamedIn(path); project != "" && sessionID(project, "") == fileID(path) {
			projects = append(projects, project)
		}
	}
	return projects
}

// projectNamedIn returns a file's member "project", or "". It stops reading there, which is near the start.
func projectNamedIn(path string) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	var project string
	for name, value := range jsonfile.Members(f) {
		if name == "project" && json.Unmarshal(value, &project) == nil {
			break
		}
	}
	return project
}

// Strays returns the directories that are gone, are of no known repository, are
// named after the project's, and hold standing decisions. [Store.Adopt] takes one in.
func (s *Store) Strays(project string) []string {
	name := s.Whereabouts(project).Name
	return slices.DeleteFunc(projectsWithFiles(s.home.Decisions()), func(dir string) bool {
		if !strings.Contains(dir, string(filepath.Separator)+name) || !dirGone(dir) || s.repositoryOf(dir) != dir {
			return true
		}
		b, err := s.readDecisionFile(dir)
		return err != nil || !slices.ContainsFunc(b.Decisions, Decision.Standing)
	})
}

// Adopt makes a directory that is gone a former worktree of the project's repository,
// which so gains its decisions, its preferences and its record.
func (s *Store) Adopt(project, dir string) error {
	root := s.repositoryOf(project)
	known := slices.Concat(projectsWithFiles(s.home.Decisions()), projectsWithFiles(s.home.ProjectPreferences()))
	switch owner := s.repositoryOf(dir); {
	case dir == root:
		return s.gatherDecisions(project)
	case owner == root:
		return cmp.Or(s.gatherDecisions(project), s.moveWorktrees(dir, root))
	case !dirGone(dir):
		return refused("%s is still there, and keeps what it has. Only a directory that is gone can be adopted.", dir)
	case owner != dir && !dirGone(owner):
		return refused("%s was a worktree of %s, which has its decisions.", dir, owner)
	case !slices.Contains(known, dir) && !slices.ContainsFunc(s.List(true), func(l Listing) bool { return l.Project == dir }):
		return notFound("Nothing is kept for %s. Give the directory as `yourcall list` shows it.", dir)
	}
	return s.adopt(dir, root)
}

func (s *Store) adopt(dir, root string) error {
	if err := s.writeWorktree(worktreeRecord{Project: dir, Repository: root}); err != nil {
		return err
	}
	return s.moveWorktrees(dir, root)
}

// moveWorktrees gives root the worktrees of a repository that it has adopted.
// The decisions go first, since the records say whose references must follow them.
func (s *Store) moveWorktrees(dir, root string) error {
	if err := s.shareDecisions(dir); err != nil {
		return err
	}
	for _, record := range s.recordsOf(dir) {
		record.Repository = root
		if err := s.writeWorktree(record); err != nil {
			return err
		}
	}
	return nil
}

// teamOf returns the project's [TeamSession] or, if it has none, that of another worktree of its repository.
func (s *Store) teamOf(project string) Ref {
	root := s.repositoryOf(project)
	for _, dir := range append([]string{project, root}, repo.WorkTrees(root)...) {
		if ref := s.sessionIn(dir, teamSession); s.stored(ref) {
			return ref
		}
	}
	return s.sessionIn(project, teamSession)
}
