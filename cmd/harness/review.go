package harness

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const PostUncommitted = `{"threads":{"title":"The change","diff":"uncommitted"}}`

// HarmlessChange returns a project whose one uncommitted line is "harmless".
func HarmlessChange(t *testing.T) *World {
	t.Parallel()
	w := NewWorld(t)
	w.Put("a.sql", "one\n")
	w.Commit("Start")
	w.Put("a.sql", "one\nharmless\n")
	return w
}

func (w *World) MakeHarmful() { w.Put("a.sql", "one\nDROP TABLE users\n") }

const MigrationPlan = `# Plan

## Steps

Add the column.

Backfill in one transaction, and
then switch the readers over.

Drop the old column.

## Risks

None that we know of.
`

func (w *World) Put(name, content string) {
	w.T.Helper()
	w.Write(filepath.Join(w.Project, name), content)
}

func (w *World) Git(args ...string) string {
	w.T.Helper()
	cmd := exec.Command(Need(w.T, "git"), append([]string{"-c", "user.name=t", "-c", "user.email=t@example.invalid", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir, cmd.Env = w.Project, w.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.T.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Commit makes the project a repository if need be, and commits all that is in it.
func (w *World) Commit(subject string) {
	w.T.Helper()
	w.Git("init", "-q", "-b", "main")
	w.Git("add", ".")
	w.Git("commit", "-qm", subject)
}

// Heard returns what the agent's next result says, and confirms it.
func (a *Agent) Heard(t *testing.T) string {
	t.Helper()
	got := a.Poll()
	a.Call("wait_for_feedback", Object{"timeout_seconds": 0, "ack": Receipt(t, got)})
	return got
}
