package harness

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

// StagedAnswers writes out every staged draft.
func (w *World) StagedAnswers() string {
	snap, all := w.Snapshot(), ""
	for _, t := range snap.Staged() {
		d := snap.Drafts.Of(t.ID)
		all += fmt.Sprintf("%s %v %q %s %d; ", t.ID, d.Choices, d.Text, d.Status, len(d.Comments))
	}
	if snap.Drafts.Note.Staged() {
		all += "note " + snap.Drafts.Note.Text
	}
	return all
}

// DiscardDrafts leaves nothing staged or half typed.
func (w *World) DiscardDrafts() {
	w.T.Helper()
	snap := w.Snapshot()
	var actions []state.Action
	for _, id := range snap.Drafted() {
		actions = append(actions, state.Discard{Thread: id})
	}
	for key := range snap.Drafts.Jottings {
		actions = append(actions, state.Jot{Key: key})
	}
	_, err := state.NewStore(w.Home).Do(snap.Ref, state.CLI, actions...)
	Must(w.T, err)
}

func (w *World) UntilStaged(want string) {
	w.T.Helper()
	Eventually(w.T, fmt.Sprintf("the drafts to go from %q to %q", w.StagedAnswers(), want), func() bool { return w.StagedAnswers() == want })
}

// Asked is a world where an agent has posted one finding.
func Asked(t *testing.T) (*World, *Agent) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("claude-code")
	a.Call("post_threads", OneFinding)
	return w, a
}

func (w *World) WantStatus(want state.Status, ids ...state.ThreadID) {
	w.T.Helper()
	for _, id := range ids {
		if got := w.Snapshot().Thread(id).Status; got != want {
			w.T.Fatalf("%s is %s, not %s", id, got, want)
		}
	}
}

func (w *World) Faults(args ...string) string {
	w.T.Helper()
	out, code := w.Try(append([]string{"doctor"}, args...)...)
	if code != 1 {
		w.T.Fatalf("doctor exited with %d:\n%s", code, out)
	}
	return out
}

// WithResolved returns a world whose session has that many resolved threads.
func WithResolved(t *testing.T, n int) *World {
	w := NewWorld(t)
	threads := make([]string, n)
	for i := range threads {
		threads[i] = fmt.Sprintf(`{"id":"T%d","title":"Old finding no%dx","body":"%s","status":"resolved"}`, i+1, i+1, strings.Repeat("Some detail. ", 30))
	}
	path := filepath.Join(w.UserDir, "old.json")
	w.Write(path, `{"format":1,"threads":[`+strings.Join(threads, ",")+`]}`)
	w.Run("import", path)
	return w
}

func (w *World) Fails(want string, args ...string) {
	w.T.Helper()
	if out, code := w.Try(args...); code == 0 || !strings.Contains(out, want) {
		w.T.Fatalf("%v: exit %d, and no %q in:\n%s", args, code, want, out)
	}
}
