//go:build live

package live

import (
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

const (
	codexPlanDialog = "Implement this plan?"
	codexAsks       = `text(await tools.message_user__request_user_input({questions: [{id: "store", header: "Store",
		question: "Which store?", options: [{label: "SQLite (Recommended)", description: "A file"},
		{label: "Postgres", description: "A server"}]}]}))`
)

func proposed(plan string) string { return "<proposed_plan>\n" + plan + "</proposed_plan>" }

func codexInPlanMode(t *testing.T, settings string) (*live, *turn) {
	l := liveCodex(t)
	l.settings(settings)
	l.launch("%0")
	l.prompt("%0", "/plan")
	l.See("%0", "Plan mode")
	l.prompt("%0", "Please begin")
	return l, l.next("Please begin")
}

func TestLiveCodexGetsCommentsOnItsPlanAsFeedback(t *testing.T) {
	l, tn := codexInPlanMode(t, "")
	tn.say(proposed(firstPlan))
	l.See("%0", codexPlanDialog)
	l.viewBeside("%0", "Faster orders")
	l.Run("comment", "T1", "4", "--text", "Also benchmark")
	l.Run("send")
	l.Keys("%0", "Escape")
	l.See("%0", "Ask Codex")
	l.prompt("%0", "See my comments")
	l.use(l.next(feedbackDue), "wait_for_feedback", `{"timeout_seconds":0}`)
	l.next("| 2. Test it", "> Also benchmark").say(proposed(revisedPlan))
	l.See("%0", codexPlanDialog)
	l.enter("%0")
	l.finish(l.next("Implement the plan."))
	l.WantStatus(state.Resolved, "T1")
	l.wantOnePlanOfTwoRounds()
}

func TestLiveCodexIsAnsweredInPlaceOfItsDialogs(t *testing.T) {
	l, tn := codexInPlanMode(t, "builtin = 'all'")
	tn.call("exec", codexAsks)
	view := l.viewBeside("%0", "Which store?")
	l.choose(view, "T1", "2")
	l.Keys(view, "s")
	l.next("Question: Which store?", "Answer: Postgres").call("exec", codexAsks)

	l.until("T2", "Which store?")
	l.Run("reply", "T2", "--choose", state.UseDialog)
	l.See("%0", "None of the above")
	l.soon(state.DoingPermission, "Question: Which store?")
	l.Keys("%0", "1")
	tn = l.next("SQLite (Recommended)")
	l.soon(state.DoingWork, "")
	Lacks(t, tn.news, "yourcall")

	tn.say(proposed(firstPlan))
	l.until("T4", "Faster orders") // T3 is the agent's own.
	l.Run("comment", "T4", "4", "--text", "Also benchmark")
	l.Run("send")
	l.next("has not approved it", "| 2. Test it", "&gt; Also benchmark").say(proposed(revisedPlan))
	Eventually(t, "the second round", func() bool { return len(l.Snapshot().Thread("T4").Review.Rounds) == 2 })
	l.Run("reply", "T4", "--choose", "Approve")
	l.See("%0", codexPlanDialog)
	l.enter("%0")
	tn = l.next("Implement the plan.")
	Lacks(t, tn.news, "yourcall")
	l.finish(tn)
	l.WantStatus(state.Resolved, "T1", "T2", "T4")
}

func TestLiveCodexHearsNewsAtTheEndOfItsTurn(t *testing.T) {
	l := liveCodex(t)
	tn := l.begin()
	_, advice, _ := strings.Cut(tn.all, "- mcp__yourcall: ")
	advice, _, _ = strings.Cut(advice, "\n")
	Contains(t, advice, "three or more findings")
	tn = l.posts(tn)
	l.Run("reply", "T1", "--choose", "Fix")
	tn.say("Posted.")
	l.use(l.next(feedbackDue), "wait_for_feedback", `{"timeout_seconds":0}`)
	l.finish(l.next("[User replied 'Fix'"))
	Lacks(t, l.Screen("%0"), "error", "failed")
	if reply := l.OwnThread().Body; reply != "Posted.\n\n---\n\nThat is all." {
		t.Fatalf("the reply is %q", reply)
	}
}

func TestLiveCodexIsWokenForAnAnswerThatAWaitTookAfterItsTurn(t *testing.T) {
	l := liveCodex(t)
	l.use(l.posts(l.begin()), "wait_for_feedback", `{}`)
	l.finish(l.next("Script running"))
	l.Run("reply", "T1", "--choose", "Fix")
	l.UntilListening(0)
	l.use(l.next("[User left feedback in yourcall, about T1]"), "wait_for_feedback", `{"timeout_seconds":0}`)
	l.next("[User replied 'Fix'")
}

// Both terminals are in one directory, so the daemon gives them one server.
func TestLiveCodexInTwoTerminals(t *testing.T) {
	l := liveCodex(t)
	l.finish(l.posts(l.begin()))
	l.Tmux("kill-pane", "-t", l.viewBeside("%0", "Missing index"))

	second := l.Tmux("new-session", "-d", "-P", "-F", "#{pane_id}", "-x", "200", "-y", "50", "/bin/sh")
	l.launch(second)
	l.prompt(second, "Begin the second")
	l.posts(l.next("Begin the second"))
	view := l.viewBeside(second, "Missing index")
	l.Keys(second, "Escape") // A send then wakes nobody, which leaves that to w.
	l.See(second, "interrupted")
	if beside := l.PanesBeside("%0"); len(beside) > 0 {
		t.Fatalf("the first terminal got the pane %v", beside)
	}

	l.Run("reply", "T3", "--choose", "Skip") // T2 is the first agent's own.
	l.prompt("%0", "Anything for the first?")
	tn := l.next("Anything for the first?")
	Lacks(t, tn.news, "yourcall:")
	l.use(tn, "wait_for_feedback", `{"timeout_seconds":0}`)
	tn = l.next("No answer")
	Lacks(t, tn.news, "Skip")
	l.finish(tn)

	l.Keys(second, "-l", "also")
	l.See(second, "also")
	l.Keys(view, "w")
	l.See(second, "also [User left feedback in yourcall, about T3]")
	Lacks(t, l.Screen("%0"), "User left feedback")
	l.enter(second)
	l.use(l.next("Call wait_for_feedback."), "wait_for_feedback", `{"timeout_seconds":0}`)
	l.finish(l.next("[User replied 'Skip'"))

	l.prompt("%0", "/quit")
	Eventually(t, "the first agent to be gone, and the second idle", func() bool {
		agents := l.Snapshot().Agents
		return len(agents) == 2 && agents[0].State == state.AgentIdle && agents[1].State == state.AgentGone
	})

	// The terminal that started the daemon has quit, and the other starts a new conversation.
	l.Tmux("kill-pane", "-t", view)
	l.prompt(second, "/new")
	l.prompt(second, "Begin the third")
	l.posts(l.next("Begin the third"))
	l.viewBeside(second, "Missing index")
}

func TestLiveCodexHasAHiddenQuestionWithdrawnByEsc(t *testing.T) {
	l, tn := codexInPlanMode(t, "builtin = 'all'")
	tn.call("exec", codexAsks)
	l.viewBeside("%0", "Which store?")
	l.Keys("%0", "Escape")
	l.See("%0", "interrupted")
	l.hearsNothingMore()
	l.until("T1", "Withdrawn")
}

func TestLiveCodexIsWokenWithNoDaemon(t *testing.T) {
	l := liveCodex(t)
	l.finish(l.begin("--no-daemon"))
	l.Run("ask", "Why is the index partial?")
	l.use(l.next("Call wait_for_feedback."), "wait_for_feedback", `{"timeout_seconds":0}`)
	l.next("Why is the index partial?").say("It is smaller.")
	l.See("%0", "It is smaller.")
}

func TestLiveCodexIsNotWokenAfterNew(t *testing.T) {
	l := liveCodex(t)
	l.finish(l.begin())
	if !l.UntilDoing(state.DoingFinished, "").Wakeable {
		t.Fatal("it cannot be woken")
	}
	l.prompt("%0", "/new")
	Eventually(t, "the agent to need waking by hand", func() bool { return !l.Snapshot().Agents[0].Wakeable })
	l.Run("ask", "Why is the index partial?")
	l.prompt("%0", "Begin again")
	l.next("Begin again", "feedback is waiting")
}

func TestLiveCodexWakesOnlyTheTerminalThatWasAnswered(t *testing.T) {
	l := liveCodex(t)
	l.finish(l.begin())
	second := l.Start("/bin/sh")
	l.launch(second)
	l.prompt(second, "Begin the second")
	l.finish(l.next("Begin the second"))
	l.until("T2", "Begin the second")
	for id, pane := range map[string]string{"T1": "%0", "T2": second} {
		l.Run("reply", id, "--text", "Words for "+id)
		l.use(l.next("about "+id), "wait_for_feedback", `{"timeout_seconds":0}`)
		l.next("Words for " + id).say("Heard " + id)
		l.See(pane, "Heard "+id)
	}
}

func TestLiveCodexAsksWithoutWaiting(t *testing.T) {
	l := liveCodex(t)
	l.begin().call("request_user_input_async", Object{"questions": []Object{
		{"title": "Which store?", "options": []string{"SQLite", "Postgres"}}, {"title": "Which name?"},
	}})
	tn := l.next("accepted")
	l.See("%0", "2 questions")
	l.Keys("%0", "S-Left")
	l.See("%0", "2. Postgres")
	l.Keys("%0", "2")
	l.See("%0", "Type your answer")
	tn.say("I have asked.")
	l.finish(l.next("Postgres"))
	l.until("T1", "resolved", "chat")

	l.Run("reply", "T2", "--text", "orders")
	l.use(l.next("about T2"), "wait_for_feedback", `{"timeout_seconds":0}`)
	l.next("Which name?", "> orders")
}

func TestLiveCodexGetsAllOfALongReviewOfItsPlan(t *testing.T) {
	l, tn := codexInPlanMode(t, "builtin = 'all'")
	tn.say(proposed(longPlan))
	l.hearsAllOfALongReview(30)
}

func TestLiveCodexShowsASubagentsPromptAfterItsTurn(t *testing.T) {
	l := liveCodex(t)
	l.begin().call("collaboration.spawn_agent", Object{"task_name": "chore", "message": "Do the chore"})
	helper, agent := l.next(), l.next()
	if !strings.Contains(helper.news, "Do the chore") {
		helper, agent = agent, helper
	}
	agent.say("Started it.")
	l.soon(state.DoingFinished, "Started it.")
	l.shell(helper, "Its own words.", "touch c.txt; sleep 5", true)
	l.atPrompt("Bash: touch c.txt")
	l.Keys("%0", "1")
	l.soon(state.DoingFinished, "Started it.")
	l.next()
	if own := l.OwnThread(); own.Title != "Please begin" || own.Body != "Started it." {
		t.Fatalf("got %q with %q", own.Title, own.Body)
	}
}
