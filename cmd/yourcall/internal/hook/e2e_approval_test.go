package hook_test

import (
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestAnApprovalThatNoHookTookIsForItsOwnPlan(t *testing.T) {
	w, _ := QuietWorld(t)
	killed := w.Dialog(w.Recorded(PlanAsked, "tool_input", Object{"plan": "# Plan A\n"}), "T1")
	Must(t, killed.Cmd.Process.Kill())
	w.Run("reply", "T1", "--choose", "Approve")
	h := w.Dialog(w.Recorded(PlanAsked, "tool_input", Object{"plan": "# Plan B\n"}), "T1")
	h.Terminate() // It looks for an answer before it heeds the signal.
	log := w.Run("log")
	Contains(t, log, "Plan A → Approve (for round 1; round 2 is not approved)")
	Lacks(t, log, "Plan B")
}

func TestOneAnswerToTwoLikeDialogsIsLoggedOnce(t *testing.T) {
	w, _ := QuietWorld(t)
	input := Object{"questions": []Object{{"question": "Which?", "options": []Object{{"label": "Yes"}, {"label": "No"}}}}}
	first := w.Dialog(w.Recorded(QuestionsAsked, "tool_input", input), "T1")
	second := w.Dialog(w.Recorded(QuestionsAsked, "tool_input", input), "T2")
	w.Run("reply", "T1", "--choose", "Yes")
	input["answers"] = first.Decision().UpdatedInput.Answers
	w.StartHook(w.Recorded("claude-PostToolUse-AskUserQuestion-by-hook", "tool_input", input, "tool_response", input)).EndsSilently()
	if log := w.Run("log"); strings.Count(log, "Yes") != 1 {
		t.Fatal(log)
	}
	w.Run("reply", "T2", "--choose", "No")
	if got := second.Decision().UpdatedInput.Answers["Which?"]; got != "No" {
		t.Fatalf("the second dialog got %q, not its own answer", got)
	}
}
