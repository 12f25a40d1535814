package main

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

func TestAWaitingCommandGoesOnPastAnEarlierApproval(t *testing.T) {
	w := HarmlessChange(t)
	waiting := func() (printed func() string, kill func()) {
		var out strings.Builder
		cmd := w.Command("review", "--wait")
		cmd.Stdout = &out
		Must(t, cmd.Start())
		w.UntilListening(1)
		return func() string { Must(t, cmd.Wait()); return out.String() }, func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	}
	_, kill := waiting()
	kill()
	w.Run("reply", "T1", "--choose", "Approve")
	w.MakeHarmful()
	printed, _ := waiting()
	w.Run("reply", "T1", "--choose", "Request changes")
	Contains(t, printed(), "round 2 is not approved)\n[User replied 'Request changes'")
	w.WantStatus(state.Open, "T1")

	w.Put("a.sql", "one\nfine\n")
	printed, _ = waiting()
	w.Put("b.sql", "unseen\n")
	w.Run("reply", "T1", "--choose", "Approve")
	Contains(t, printed(), "T1 Uncommitted changes (changed since, and not approved: b.sql)")
	w.WantStatus(state.Open, "T1")
}

func TestReplyChoosesOnlyOnTheRoundThatWasShown(t *testing.T) {
	w, _ := QuietWorld(t)
	plan := func(step string) *RunningHook {
		return w.Dialog(w.Recorded(PlanAsked, "tool_input", Object{"plan": "# Plan " + step + "\n"}), "T1")
	}
	plan("A")
	Contains(t, w.Run("show", "T1"), "Plan A")
	h := plan("B")
	w.Fails("you were shown round 1 of T1, and it is at round 2 now", "reply", "T1", "--choose", "Approve")
	w.Fails("Not chosen", "reply", "T1", "--choose", "Approve", "--draft")
	w.Run("reply", "T1", "--choose", "Request changes", "--seen")
	if d := h.Decision(); d.Behavior != "deny" {
		t.Fatalf("a refused approval reached the hook: %+v", d)
	}

	h = plan("C")
	w.Fails("shown round 2", "reply", "T1", "--choose", "Approve")
	w.Run("show", "T1")
	w.Run("reply", "T1", "--choose", "Approve")
	if d := h.Decision(); d.Behavior != "allow" || d.UpdatedInput.Plan != "# Plan C\n" {
		t.Fatalf("%+v", d)
	}
	w.StartHook(w.Recorded(PlanRan, "permission_mode", "default")).EndsSilently()
	w.Dialog(w.Recorded(PlanAsked, "tool_input", Object{"plan": "# Plan C\n"}), "T2")
	Contains(t, w.Run("show", "T2"), "You approved this same text in T1.")
}

func TestWhatThePersonStartsGoesToTheLatestAgentOrTheNext(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Run("ask", "Why did you drop the retry?")
	first := w.Agent("one")
	Contains(t, first.Heard(t), "[User asked via cli] #1 T1\n> Why did you drop the retry?", "Owed: T1.")

	latest := w.Agent("two")
	latest.Poll()
	elsewhere := filepath.Join(w.UserDir, "notes.md")
	w.Write(elsewhere, MigrationPlan)
	StartsWith(t, w.Run("review", elsewhere), "T2\n")
	StartsWith(t, w.Run("review", elsewhere), "T2\n")
	w.Run("comment", "T2", "5", "--strike")
	w.Run("send")
	Lacks(t, first.Poll(), "struck", "T2")
	Contains(t, latest.Heard(t), "T2 C1 "+elsewhere+":5", "Owed: T2.")
	w.Write(elsewhere, strings.Replace(MigrationPlan, "Add the column.\n", "", 1))
	got := latest.Call("update_threads", `{"threads":{"id":"T2","message":"Gone."}}`)
	Contains(t, got, "round 2")
	Lacks(t, got, "Untouched")
}

func TestAReviewByCommandWaitsPrintsAndSurvivesBeingEnded(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("plan.md", MigrationPlan)
	w.Run("note", "For the real agent.")
	var out, remarks bytes.Buffer
	start := func() *exec.Cmd {
		out.Reset()
		remarks.Reset()
		cmd := w.Command("review", "plan.md", "--wait")
		cmd.Stdout, cmd.Stderr = &out, &remarks
		Must(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
		return cmd
	}
	cmd := start()
	w.UntilListening(1)
	Must(t, cmd.Process.Signal(syscall.SIGTERM))
	if cmd.Wait() == nil {
		t.Fatal("an unanswered review succeeded")
	}
	w.Run("comment", "T1", "5", "--text", "Which type?")
	w.Run("send")
	Must(t, start().Wait())
	Contains(t, out.String(), "T1 C1 plan.md:5", "| Add the column.\n> Which type?\n")
	Lacks(t, out.String(), "real agent")

	w.Put("plan.md", MigrationPlan+"\nMore.\n")
	cmd = start()
	w.UntilListening(1)
	w.Run("reply", "T1", "--choose", "1")
	Must(t, cmd.Wait())
	StartsWith(t, out.String(), "[User replied 'Approve' via cli]")
	Contains(t, remarks.String(), "Untouched: C1.")
	Contains(t, w.Agent("any").Poll(), "> For the real agent.")
}
