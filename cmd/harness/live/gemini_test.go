//go:build live

package live

import (
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

const geminiPlanDialog = "Ready to start implementation?"

func geminiInPlanMode(t *testing.T, settings string) (*live, *turn) {
	l := liveGemini(t)
	l.settings(settings)
	return l, l.begin("--approval-mode", "plan")
}

func (l *live) geminiPlans(tn *turn, plan string) {
	l.t.Helper()
	tn.call("write_file", Object{"file_path": "orders.md", "content": plan})
	l.next("Successfully").call("exit_plan_mode", Object{"plan_filename": "orders.md"})
}

func TestLiveGeminiGetsCommentsOnItsPlanAsFeedback(t *testing.T) {
	l, tn := geminiInPlanMode(t, "")
	l.geminiPlans(tn, firstPlan)
	l.See("%0", geminiPlanDialog)
	l.viewBeside("%0", "Faster orders")
	l.Run("comment", "T1", "4", "--text", "Also benchmark")
	l.Run("send")
	l.See("%0", "Type your feedback")
	l.Keys("%0", "3")
	l.See("%0", "Enter to submit")
	l.Tmux("set-buffer", "See my comments", ";", "paste-buffer", "-p", "-d", "-t", "%0") // This field drops keys that come fast.
	l.See("%0", "See my comments")
	l.enter("%0")
	l.use(l.next("See my comments", feedbackDue), "wait_for_feedback", `{"timeout_seconds":0}`)
	l.geminiPlans(l.next("| 2. Test it", "> Also benchmark"), revisedPlan)
	l.See("%0", geminiPlanDialog, "Test and benchmark it", "Type your feedback")
	l.enter("%0")
	l.finish(l.next("Plan approved"))
	l.until("T1", "resolved", "See my comments")
	l.wantOnePlanOfTwoRounds()
}

func TestLiveGeminiIsAnsweredInPlaceOfItsDialogs(t *testing.T) {
	l, tn := geminiInPlanMode(t, "builtin = 'all'")
	asks := Object{"questions": []Object{{"question": "Keep the old index?", "header": "Index", "type": "yesno"}}}
	tn.call("ask_user", asks)
	view := l.viewBeside("%0", "Keep the old index?")
	l.choose(view, "T1", "2")
	l.Keys(view, "s")
	l.next("Question: Keep the old index?", "Answer: No").call("ask_user", asks)

	l.until("T2", "Keep the old index?")
	l.Run("reply", "T2", "--choose", state.UseDialog)
	l.See("%0", "Enter to select")
	l.soon(state.DoingPermission, "Question: Keep the old index?")
	l.enter("%0")
	tn = l.next("Yes")
	l.soon(state.DoingWork, "")
	Lacks(t, tn.news, "yourcall")

	l.geminiPlans(tn, firstPlan)
	l.until("T4", "Faster orders") // T3 is the agent's own.
	l.Run("comment", "T4", "4", "--text", "Also benchmark")
	l.Run("send")
	l.geminiPlans(l.next("has not approved it", "| 2. Test it", "> Also benchmark"), revisedPlan)
	Eventually(t, "the second round", func() bool { return len(l.Snapshot().Thread("T4").Review.Rounds) == 2 })
	l.Run("reply", "T4", "--choose", "Approve")
	l.See("%0", geminiPlanDialog, "Type your feedback")
	l.enter("%0")
	tn = l.next("Plan approved")
	Lacks(t, tn.news, "yourcall")
	l.finish(tn)
	l.WantStatus(state.Resolved, "T1", "T2", "T4")
}

func TestLiveGeminiPostsInPlanModeAndHearsNewsAtTheEndOfItsTurn(t *testing.T) {
	l, tn := geminiInPlanMode(t, "")
	tn = l.posts(tn)
	l.Run("reply", "T1", "--choose", "Fix")
	tn.say("Posted.")
	tn = l.next(feedbackDue)
	l.See("%0", "Nothing has failed")
	l.soon(state.DoingWork, "Please begin")
	l.use(tn, "wait_for_feedback", `{"timeout_seconds":0}`)
	l.finish(l.next("[User replied 'Fix'"))
	if reply := l.OwnThread().Body; reply != "Posted.\n\n---\n\nThat is all." {
		t.Fatalf("the reply is %q", reply)
	}
}

func TestLiveGeminiHasAHiddenQuestionWithdrawnByEsc(t *testing.T) {
	l, tn := geminiInPlanMode(t, "builtin = 'all'")
	tn.call("ask_user", Object{"questions": []Object{{"question": "Which name?", "header": "Name", "type": "text"}}})
	l.viewBeside("%0", "Which name?")
	l.Keys("%0", "Escape")
	l.untilAgent(state.AgentIdle)
	l.hearsNothingMore()
	l.until("T1", "Withdrawn")
}
