package tui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
)

// revises has the agent hear what was sent, edit the plan, and hand the thread back.
func (d *fixture) revises(text string, replies ...state.CommentReply) *fixture {
	d.t.Helper()
	d.hear()
	return d.file("plan.md", text).agentDoes(state.Update{Thread: "T1", Message: "Revised as you asked.", Comments: replies}).rest()
}

// secondRound has a comment that was changed, one that was answered and one that was ignored.
func secondRound(t *testing.T) *fixture {
	d := reviewOf(t, "plan.md", longPlan()).keys("/step 20 <enter>cLonger<enter>/step 70 <enter>cWhy?<enter>/step 130 <enter>x2")
	d.sees("→ Request changes, with 3 comments", "plan.md:20", "on: - Step 20 is short.", "plan.md:130 strike out").keys("s")
	revised := "A new start.\n\n" + strings.Replace(longPlan(), "Step 20 is short", "Step 20 is longer", 1)
	return d.revises(revised, state.CommentReply{ID: "C2", Reply: "It has to be."})
}

func TestASecondRoundOpensOnWhatChanged(t *testing.T) {
	d := secondRound(t).resize(80, 70)
	d.sees("round 2", "1 changed, 1 answered, 1 untouched", "Revised as you asked.", "What changed since you looked", "+A new start.")
	d.sees("-- Step 20 is short.", "C1  changed", "agent: It has to be.", "C3 strike out  untouched").seesNo("Step 40 ")
	equal(t, d.rowOf("C1  changed"), d.rowOf("+- Step 20 is longer.")+1)
	equal(t, d.rowOf("C2  answered"), d.rowOf("Step 70 is short")+1)
	d.keys("cd").cursorOn("C1  changed").sees("Step 40 ", "was: - Step 20 is short.", "now: - Step 20 is longer.").keys("d").seesNo("Step 40 ")
}

func TestOneKeyAcceptsACommentAndOneSendsItAgain(t *testing.T) {
	d := secondRound(t).keys("c").cursorOn("C1").keys("a").cursorOn("C2").keys("a").cursorOn("C3").keys("A").sees("the last one to check")
	d.comments("plan.md:132 strike").keys("2s")
	last := d.disk().Feedback[len(d.disk().Feedback)-1]
	equal(t, last.Comment, "C3")
	equal(t, last.Again, true)
	printed := d.printed("T1", 80)
	for _, want := range []string{"  1  A new start.", "Step 40 ", "C1  ✓ accepted", "C3 strike out  sent", "comments in the text"} {
		if !strings.Contains(printed, want) {
			t.Errorf("want %q in:\n%s", want, printed)
		}
	}
}

func TestALineThatTheRoundRemovedTakesAComment(t *testing.T) {
	d := secondRound(t).keys("/20 is short<enter>cBring it back<enter>").sees("Bring it back")
	equal(t, d.disk().Drafts.Of("T1").Comments[0].Place.Quote, "- Step 20 is short.")
}

func TestANewRoundMovesNothingUntilItIsTaken(t *testing.T) {
	d := reviewOf(t, "plan.md", longPlan()).keys("/step 70 <enter>cHalf a")
	row := d.rowOf("Step 70 ")
	d.revises(strings.Repeat("New.\n\n", 20) + longPlan()).sees("New version").seesNo("Revised")
	equal(t, d.rowOf("Step 70 "), row)
	d.keys(" thought<enter>1").sees("will not be sent")
	equal(t, d.disk().Drafts.Of("T1").Seen, 1)
	d.keys("U").seesNo("New version").sees("What changed since you looked", "+New.").keys("<tab>").cursorOn("Half a thought")
	equal(t, d.rowOf("Half a thought"), d.rowOf("Step 70 ")+1)
	d.keys("1s")
	equal(t, d.disk().Feedback[1].Place.From, 110)
}

func TestAnApprovalOfAnOldVersionIsNotSent(t *testing.T) {
	d := reviewOf(t, "plan.md", smallPlan).revises(smallPlan + "\nDelete the backups.\n").seesNo("backups")
	d.keys("1ss").told("").sees("+Delete the backups.")
}

func TestACommentWhoseTextIsGoneShowsItsQuote(t *testing.T) {
	d := reviewOf(t, "plan.md", smallPlan).keys("/backfill<enter>cToo slow<enter>")
	d.revises(strings.Replace(smallPlan, "- Backfill in one transaction.\n", "", 1)).keys("Ud")
	d.sees("its text is gone", "was: - Backfill in one transaction.", "Too slow")
}

func TestAHeldDraftShowsWhatChanged(t *testing.T) {
	d := newFixture(t, findings(2)...).keys("1")
	d.agentDoes(state.Update{Thread: "T1", Body: new("It is worse."), QuickReplies: []string{"Fix", "Never"}}).rest().keys("k")
	d.sees("What changed", "-About Finding 1.", "+It is worse.", "+2. Never").keys("cd").seesNo("About Finding 1.").sees("It is worse.")
}

func TestABodyStaysWhileTheCursorIsInIt(t *testing.T) {
	d := newFixture(t, state.Post{Title: "Plan", Body: "One.\n\nTwo."}).keys("cj")
	d.agentDoes(state.Update{Thread: "T1", Body: new("Zero.\n\nOne.\n\nTwo.")}).rest().seesNo("Zero.").keys("x<esc>").sees("+Zero.").keys("s").sees("line 5 strike out")
}

func TestAReviewIsDrawnInTheFirstFrame(t *testing.T) {
	d := reviewOf(t, "plan.md", strings.Repeat("Some **bold** words,\nwrapped by hand.\n\n", 800))
	d.start(*d.Options)
	d.Width, d.Height = 80, 45
	d.pending = append(d.pending, d.Init())
	d.feed(tea.WindowSizeMsg{Width: 80, Height: 45})
	first := strings.Split(d.sees("  1  Some bold words, wrapped by hand.").screen(), "\n")
	whole := strings.Split(d.rest().screen(), "\n")
	d.keys("G").sees("2398  Some bold words")
	equal(t, strings.Join(first[:42], "\n"), strings.Join(whole[:42], "\n"))
}
