//go:build live

package main

import (
	"testing"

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
	tn.call("write_file", object{"file_path": "orders.md", "content": plan})
	l.next("Successfully").call("exit_plan_mode", object{"plan_filename": "orders.md"})
}

func TestLiveGeminiGetsCommentsOnItsPlanAsFeedback(t *testing.T) {
	l, tn := geminiInPlanMode(t, "")
	l.geminiPlans(tn, firstPlan)
	l.see("%0", geminiPlanDialog)
	l.viewBeside("%0", "Faster orders")
	l.run("comment", "T1", "4", "--text", "Also benchmark")
	l.run("send")
	l.see("%0", "Type your feedback")
	l.keys("%0", "3")
	l.see("%0", "Enter to submit")
	l.tmux("set-buffer", "See my comments", ";", "paste-buffer", "-p", "-d", "-t", "%0") // This field drops keys that come fast.
	l.see("%0", "See my comments")
	l.enter("%0")
	l.use(l.next("See my comments", feedbackDue), "wait_for_feedback", `{"timeout_seconds":0}`)
	l.geminiPlans(l.next("| 2. Test it", "> Also benchmark"), revisedPlan)
	l.see("%0", geminiPlanDialog, "Test and benchmark it", "Type your feedback")
	l.enter("%0")
	l.finish(l.next("Plan approved"))
	l.until("T1", "resolved", "See my comments")
	if threads := l.snapshot().Threads; len(threads) != 1 || len(threads[0].Review.Rounds) != 2 {
		t.Fatalf("want round 2 of one thread:\n%s", l.run("list"))
	}
}

func TestLiveGeminiIsAnsweredInPlaceOfItsDialogs(t *testing.T) {
	l, tn := geminiInPlanMode(t, "builtin = 'all'")
	asks := object{"questions": []object{{"question": "Keep the old index?", "header": "Index", "type": "yesno"}}}
	tn.call("ask_user", asks)
	view := l.viewBeside("%0", "Keep the old index?")
	l.choose(view, "T1", "2")
	l.keys(view, "s")
	l.next("Question: Keep the old index?", "Answer: No").call("ask_user", asks)

	l.until("T2", "Keep the old index?")
	l.run("reply", "T2", "--choose", state.UseDialog)
	l.see("%0", "Enter to select")
	l.enter("%0")
	tn = l.next("Yes")
	lacks(t, tn.news, "yourcall")

	l.geminiPlans(tn, firstPlan)
	l.until("T3", "Faster orders")
	l.run("comment", "T3", "4", "--text", "Also benchmark")
	l.run("send")
	l.geminiPlans(l.next("has not approved it", "| 2. Test it", "> Also benchmark"), revisedPlan)
	eventually(t, "the second round", func() bool { return len(l.snapshot().Thread("T3").Review.Rounds) == 2 })
	l.run("reply", "T3", "--choose", "Approve")
	l.see("%0", geminiPlanDialog, "Type your feedback")
	l.enter("%0")
	tn = l.next("Plan approved")
	lacks(t, tn.news, "yourcall")
	l.finish(tn)
	l.wantStatus(state.Resolved, "T1", "T2", "T3")
}

func TestLiveGeminiPostsInPlanModeAndHearsNewsAtTheEndOfItsTurn(t *testing.T) {
	l, tn := geminiInPlanMode(t, "")
	tn = l.posts(tn)
	l.run("reply", "T1", "--choose", "Fix")
	tn.say("Posted.")
	l.use(l.next(feedbackDue), "wait_for_feedback", `{"timeout_seconds":0}`)
	l.finish(l.next("[User replied 'Fix'"))
	l.see("%0", "Nothing has failed")
}

func TestLiveGeminiHasAHiddenQuestionWithdrawnByEsc(t *testing.T) {
	l, tn := geminiInPlanMode(t, "builtin = 'all'")
	tn.call("ask_user", object{"questions": []object{{"question": "Which name?", "header": "Name", "type": "text"}}})
	l.viewBeside("%0", "Which name?")
	l.keys("%0", "Escape")
	l.untilAgent(state.AgentIdle)
	l.hearsNothingMore()
	l.until("T1", "Withdrawn")
}
