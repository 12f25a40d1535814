package harness

import (
	"os"
	"path/filepath"
	"testing"
)

const (
	QueueQuestion  = "Which queue should billing use?"
	DeployQuestion = "On which days may we deploy the shop?"
)

// InNewWorktree returns the same machine in a new worktree of the project, beside it.
func (w *World) InNewWorktree(branch string) *World {
	w.T.Helper()
	there := *w
	there.Project = filepath.Join(filepath.Dir(w.Project), "wt-"+branch)
	w.Git("worktree", "add", "-q", "-b", branch, there.Project)
	return &there
}

func NewRepositoryWorld(t *testing.T) *World {
	t.Helper()
	w := NewWorld(t)
	w.Put("README.md", "Shop\n")
	w.Commit("First")
	return w
}

func (w *World) AddDecision(question, answer string) {
	w.T.Helper()
	w.Run("decisions", "add", "--topic", "design", "--question", question, "--answer", answer)
}

// Unlinked runs work while a worktree passes for a project of its own. It so stores
// its own decisions and preferences, and no record of its repository, as release 7cb1dc4 did.
func (w *World) Unlinked(work func()) {
	w.T.Helper()
	link := filepath.Join(w.Project, ".git")
	pointer := ReadFile(w.T, link)
	Must(w.T, os.Remove(link))
	work()
	w.Write(link, pointer)
}

// ConflictingWorld has D1 and D2 in conflict, and D3, which is newer, in none.
func ConflictingWorld(t *testing.T) *World {
	t.Helper()
	w := NewRepositoryWorld(t)
	w.AddDecision(WhichDatabase, "Postgres")
	fix := w.InNewWorktree("fix")
	fix.Unlinked(func() { fix.AddDecision(WhichDatabase, "MySQL") })
	w.AddDecision(QueueQuestion, "Kafka")
	return w
}
