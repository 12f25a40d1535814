//go:build live

package live

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

const claudePlanDialog = "Would you like to proceed?"

// claudePlans has the model write its plan and present it, and waits for the dialog.
func (l *live) claudePlans(tn *turn, plan string) {
	l.t.Helper()
	path := regexp.MustCompile(`/\S+/\.claude/plans/\S+\.md`).FindString(tn.all)
	tn.call("Write", Object{"file_path": path, "content": plan})
	l.next().call("ExitPlanMode", Object{})
	l.claudeShowsDialog(claudePlanDialog)
}

func claudeInPlanMode(t *testing.T) (l *live, view string) {
	l = liveClaude(t)
	l.claudePlans(l.begin("--permission-mode", "plan"), firstPlan)
	return l, l.viewBeside("%0", "Faster orders", "Approve and accept edits")
}

// claudeShowsDialog waits for the dialog and pauses, since Claude Code can miss a key that comes as one appears.
func (l *live) claudeShowsDialog(words string) {
	l.See("%0", words)
	time.Sleep(500 * time.Millisecond)
}

func TestLiveClaudeRevisesAPlanAndHasItApprovedWithAComment(t *testing.T) {
	l, _ := claudeInPlanMode(t)
	l.Run("comment", "T1", "4", "--text", "Also benchmark")
	l.Run("send")
	l.claudePlans(l.next("has not approved it", "| 2. Test it", "> Also benchmark"), revisedPlan)
	Eventually(t, "the second round", func() bool { return len(l.Snapshot().Thread("T1").Review.Rounds) == 2 })

	l.Run("comment", "T1", "3", "--text", "Build it concurrently")
	l.Run("reply", "T1", "--choose", "Approve")
	approved := l.next("approved your plan", "Test and benchmark it", "| 1. Add the index", "> Build it concurrently")
	Lacks(t, approved.news, "yourcall:")
	l.finish(approved)
	Lacks(t, l.Screen("%0"), "plan mode on", "accept edits on")
	l.WantStatus(state.Resolved, "T1")
	l.hearsNothingMore()
}

func TestLiveClaudeAcceptsEditsFromThePane(t *testing.T) {
	l, view := claudeInPlanMode(t)
	l.choose(view, "T1", "2")
	l.Keys(view, "s")
	l.finish(l.next("approved your plan"))
	l.See("%0", "accept edits on")
}

func TestLiveClaudeHasAPlanApprovedInItsDialog(t *testing.T) {
	l, _ := claudeInPlanMode(t)
	l.Keys("%0", "1")
	l.finish(l.next("approved your plan"))
	l.until("T1", "resolved", "chat")
	l.hearsNothingMore()
}

func TestLiveClaudeHasAPlanTurnedDownInItsDialog(t *testing.T) {
	l, _ := claudeInPlanMode(t)
	l.Keys("%0", "3")
	l.prompt("%0", "Measure it first")
	tn := l.next("Measure it first")
	l.until("T1", "Request changes", "Measure it first", "chat")
	l.claudePlans(tn, revisedPlan)
	Eventually(t, "the second round", func() bool { return len(l.Snapshot().Thread("T1").Review.Rounds) == 2 })

	l.Keys("%0", "Escape")
	l.until("T1", "Withdrawn")
	l.untilAgent(state.AgentIdle)
	l.hearsNothingMore()
}

func TestLiveClaudeGetsAllOfALongReviewOfItsPlan(t *testing.T) {
	l := liveClaude(t)
	l.claudePlans(l.begin("--permission-mode", "plan"), longPlan)
	l.hearsAllOfALongReview(80)
}

func claudeAsks(t *testing.T) *live {
	l := liveClaude(t)
	option := func(label string) Object { return Object{"label": label, "description": "About " + label} }
	l.begin().call("AskUserQuestion", Object{"questions": []Object{
		{"question": "Which store?", "header": "Store", "multiSelect": false,
			"options": []Object{option("SQLite (Recommended)"), option("Postgres")}},
		{"question": "Which queue?", "header": "Queue", "multiSelect": false,
			"options": []Object{option("Kafka"), option("None")}},
	}})
	l.claudeShowsDialog("Which store?")
	l.until("T2", "Which queue?")
	return l
}

func TestLiveClaudeHasQuestionsAnsweredInThePane(t *testing.T) {
	l := claudeAsks(t)
	if opened := l.PanesBeside("%0"); len(opened) > 0 {
		t.Fatalf("questions opened the pane %v", opened)
	}
	view := l.openView("Which store?")
	l.choose(view, "T1", "1")
	l.See(view, "Kafka")
	l.choose(view, "T2", "2")
	l.Keys(view, "s")
	l.finish(l.next(`"Which store?"="SQLite (Recommended)"`, `"Which queue?"="None"`))
	l.WantStatus(state.Resolved, "T1", "T2")
	l.hearsNothingMore()
}

func TestLiveClaudeHasQuestionsAnsweredInItsDialog(t *testing.T) {
	l := claudeAsks(t)
	l.Keys("%0", "2")
	l.See("%0", "Kafka")
	l.Keys("%0", "1")
	l.See("%0", "Submit answers")
	l.Keys("%0", "1")
	l.finish(l.next(`"Which store?"="Postgres"`, `"Which queue?"="Kafka"`))
	l.until("T1", "resolved", "chat")
	l.until("T2", "resolved", "chat")
	l.hearsNothingMore()
}

func TestLiveClaudeHasQuestionsWithdrawnByEsc(t *testing.T) {
	l := claudeAsks(t)
	l.Keys("%0", "Escape")
	l.until("T1", "Withdrawn")
	l.until("T2", "Withdrawn")
	l.hearsNothingMore()
}

func TestLiveClaudeIsWokenOnce(t *testing.T) {
	l := liveClaude(t)
	l.settings("inject = true")
	l.finish(l.posts(l.begin()))
	l.Run("reply", "T1", "--choose", "Fix")
	woken := l.next(feedbackDue)
	Lacks(t, woken.news, "error")
	l.finish(woken) // Without calling yourcall.
	Lacks(t, l.See("%0", "Your feedback from yourcall"), "error", "[User")
	l.prompt("%0", "Anything else")
	Lacks(t, l.next("Anything else").news, "task-notification")
}

func TestLiveClaudeHearsNewsAtTheEndOfItsTurn(t *testing.T) {
	l := liveClaude(t)
	tn := l.posts(l.begin())
	l.Run("reply", "T1", "--choose", "Fix")
	tn.say("Posted.")
	l.use(l.next(feedbackDue), "wait_for_feedback", `{"timeout_seconds":0}`)
	l.finish(l.next("[User replied 'Fix'"))
	Lacks(t, l.Screen("%0"), "error", "problem")
	if reply := l.OwnThread().Body; reply != "Posted.\n\n---\n\nThat is all." {
		t.Fatalf("the reply is %q", reply)
	}
}

func TestLiveClaudeIsWokenAfterAResume(t *testing.T) {
	l := liveClaude(t)
	l.finish(l.posts(l.begin()))
	conversation := state.NewStore(l.Home).Agents()[0].Conversation
	l.prompt("%0", "/exit")
	l.untilAgent(state.AgentGone)
	l.untilShell("%0")
	l.launch("%0", "--resume", conversation)
	l.untilAgent(state.AgentIdle)
	l.Run("reply", "T1", "--choose", "Fix")
	l.use(l.next(feedbackDue), "wait_for_feedback", `{"timeout_seconds":0}`)
	l.next("[User replied 'Fix'")
}

func TestLiveClaudeIsWokenAfterEscInAWait(t *testing.T) {
	l := liveClaude(t)
	l.use(l.posts(l.begin()), "wait_for_feedback", `{}`)
	l.untilAgent(state.AgentListening)
	l.Keys("%0", "Escape")
	l.untilAgent(state.AgentIdle)
	l.Run("reply", "T1", "--choose", "Fix")
	l.use(l.next(feedbackDue), "wait_for_feedback", `{"timeout_seconds":0}`)
	l.next("[User replied 'Fix'")
}

func TestLiveClaudeEndsALongWaitBeforeItMovesToTheBackground(t *testing.T) {
	l := liveClaude(t)
	l.use(l.posts(l.begin()), "wait_for_feedback", `{"timeout_seconds":600}`)
	l.use(l.nextWithin(3*time.Minute, "No answer yet", "you will be woken"), "wait_for_feedback", `{}`)
	l.untilAgent(state.AgentListening)
	l.Run("reply", "T1", "--choose", "Fix")
	Lacks(t, l.next("[User replied 'Fix'").news, "task-notification", "background")
}

func TestLiveClaudeHasTheRoundsToolsAndPostsInPlanMode(t *testing.T) {
	l := liveClaude(t)
	tn := l.begin("--permission-mode", "plan")
	for tool, loaded := range map[string]bool{
		"post_threads": true, "wait_for_feedback": true, "update_threads": true, "save_plan": false,
	} {
		if slices.Contains(tn.tools, "mcp__yourcall__"+tool) != loaded {
			t.Errorf("%s should be loaded: %v. The tools are %v", tool, loaded, tn.tools)
		}
	}
	l.posts(tn) // Nobody answers a prompt.
}

func TestLiveClaudeIsWokenByAskThoughItHasNeverCalled(t *testing.T) {
	l := liveClaude(t)
	l.finish(l.begin())
	l.Run("ask", "Why is the index partial?")
	l.use(l.next("yourcall: The user's feedback is waiting (T2)"), "wait_for_feedback", `{"timeout_seconds":0}`)
	l.next("Why is the index partial?")
}

func TestLiveClaudeShowsASubagentsPromptAfterItsTurn(t *testing.T) {
	l := liveClaude(t)
	l.begin().call("Agent", Object{"description": "Helper", "prompt": "Do the chore", "subagent_type": "general-purpose"})
	helper, agent := l.next(), l.next()
	if strings.Contains(helper.news, "agent launched") {
		helper, agent = agent, helper
	}
	agent.say("Started it.")
	l.soon(state.DoingFinished, "Started it.")
	l.shell(helper, "Its own words.", "touch c.txt; sleep 5", true)
	l.atPrompt("Bash: touch c.txt")
	l.Keys("%0", "1")
	l.soon(state.DoingFinished, "Started it.")
	l.next().say("The chore is done.")
	l.next("task-notification").say("All done.")
	l.soon(state.DoingFinished, "All done.")
	if own := l.OwnThread(); own.Title != "Please begin" || own.Body != "Started it.\n\n---\n\nAll done." {
		t.Fatalf("got %q with %q", own.Title, own.Body)
	}
}
