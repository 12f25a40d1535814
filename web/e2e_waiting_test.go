package web_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func inNewDirectory(w *World, name string) *World {
	dir := filepath.Join(filepath.Dir(w.Project), name)
	Must(w.T, os.MkdirAll(dir, 0o700))
	return w.At(dir)
}

func toInbox(b *Tab) {
	b.T.Helper()
	b.Visit(b.Eval(`location.origin`) + "/inbox")
	b.UntilLive()
}

func TestFixesAreCountedAndKeptAfterTheirAgentHasGone(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(Finding("One"), Finding("Two"))
	for _, id := range []string{"T1", "T2"} {
		w.Run("reply", id, "--choose", "1")
		changeThread(claude, Object{"id": id, "progress": "done"})
	}
	claude.Kill()
	Contains(t, w.Run("status"), "◆ 2 to check")
	b.Visit(b.Eval(`location.origin`))
	b.See("#index .session", "2 to check")
	b.See("#inbox-link", "2")
	toInbox(b)
	b.See("#status", "2 to check")
	b.See("#lanes", "One", "Two")
}

func TestANoteInTheInboxGoesToTheOpenThreadsAgent(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(Finding("Of claude"))
	codex := w.Agent("codex")
	codex.Call("post_threads", Object{"threads": []Object{Finding("Of codex")}})
	codex.Start("wait_for_feedback", Object{})
	w.UntilListening(1)
	toInbox(b)
	b.See("#lanes", "codex · blocked")
	b.See("#status", "1 agent blocked")
	b.Keys("j")
	b.See("#note-to", "Goes to claude (T1)")
	b.Keys("nSlow down\x1bk")
	b.See("#title", "Of codex")
	b.See("#note-to", "Goes to claude (T1).")
	b.Keys("1s")
	b.See("#sending", "Note to claude (T1)")
	b.Keys("s")
	b.See("#toast", "Sent 1 answer and your note")
	Contains(t, claude.Poll(), "Slow down")
	Lacks(t, codex.Poll(), "Slow down")
}

func TestAReplyOutlivesItsSessionsClosingInTheInbox(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(Finding("Closing"))
	inNewDirectory(w, "blog").Agent("codex").Call("post_threads", Object{"threads": []Object{Finding("Another")}})
	toInbox(b)
	b.Keys("eHalf a")
	w.UntilStaged(`T1 [] "Half a"  0; `)
	w.Run("close")
	b.See("#closed-note", "Your answer stays staged")
	b.Keys(" thought\r")
	b.See("#title", "Another")
	b.See("#lanes", "session closed", "Half a thought")
	b.Keys("ss")
	b.See("#toast", "Sent 1 answer")
	Contains(t, claude.Poll(), "Half a thought")
}

func TestNamesakesAreToldApartInTheInbox(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	first, second := inNewDirectory(w, "w/api"), inNewDirectory(w, "x/api")
	for _, at := range []*World{first, second} {
		agent := at.Agent("claude-code")
		agent.Call("post_threads", Object{"threads": []Object{Finding("One")}})
		at.Run("reply", "T1", "--choose", "1", "--draft")
		changeThread(agent, Object{"id": "T1", "message": "Wait."})
	}
	w.Mirror()
	b := w.Browser()
	toInbox(b)
	b.Keys("ss")
	b.See("#toast", "T1 in w/api", "T1 in x/api")
	second.Run("reply", "T1", "--choose", "1")
	toInbox(b)
	b.See("#lanes", "w/api")
	Lacks(t, b.Eval(`$$("#lanes li:not(.resting)").map(li => li.innerText)`), "x/api")
	b.See("#lanes .resting", "x/api")
}
