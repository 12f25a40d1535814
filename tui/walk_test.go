package tui

import (
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

func walkedProject(t *testing.T) *fixture {
	return changedProject(t).agentDoes(state.Post{Title: "Mine", Diff: "uncommitted", Walkthrough: []state.GivenStep{
		{Location: "new.go", Text: "Start here."}, {Location: "a.go:45", Text: "Then far down."}, {Location: "a.go:20", Text: "And back up."},
	}}).rest()
}

func TestOneKeyWalksTheStepsInTheirOrderAndThenTheRest(t *testing.T) {
	d := walkedProject(t).sees("a walkthrough of 3 steps", "> walkthrough")
	d.keys(">").cursorOn("Step 1 of 3").sees("file 1 of 4", "agent: Start here.")
	d.keys("jj>").cursorOn("Step 2 of 3").sees("file 2 of 4", "var v45")
	d.keys(">").cursorOn("Step 3 of 3").keys("<").cursorOn("Step 2 of 3")
	d.keys(">>").cursorOn("go.sum").sees("No step mentions the files from here on.").keys("o").sees("Not in the walkthrough")
}

func TestAReplyToAStepStaysWithItAndSaysWhichItAnswers(t *testing.T) {
	d := walkedProject(t).keys(">>>c").sees("Reply to step 3 of 3").keys("Why 21?<enter>").comments("a.go:20 Why 21?").keys("2s")
	if got := d.Snap.Feedback; len(got) != 2 || got[1].Step != "And back up." || got[1].Place.Quote != "var v20 = 21" {
		t.Fatalf("the agent is to hear %+v", got)
	}
	d.hear()
	d.file("a.go", "// A new first line.\n"+strings.Replace(numberedCode(100), "v20 = 20", "v20 = 22", 1))
	d.agentDoes(replyToC1("It is 22 now.")).rest().keys(">>>").sees("These lines have changed since this was written.", "agent: It is 22 now.")
	d.agentDoes(state.Update{Thread: "T1", Walkthrough: []state.GivenStep{{Location: "a.go:1", Text: "A heading."}}}).rest()
	d.keys("U<tab>").sees("agent: And back up.", "you: Why 21?").seesNo("Step 3")
}

func TestAThreadIsMarkedInTheDiffAndOneKeyGoesThereAndBack(t *testing.T) {
	d := changedProject(t).agentDoes(state.Post{Title: "Is 21 right?", Location: "a.go:20", QuickReplies: []string{"Yes"}},
		state.Post{Title: "Elsewhere", Location: "b.go:1"})
	d.file("a.go", "// One.\n// Two.\n"+strings.Replace(numberedCode(100), "v20 = 20", "v20 = 21", 1))
	d.keys("R<enter>").keys("]]j").cursorOn("+var v20 = 21").sees("T1 Is 21 right?", "T go to T1").seesNo("T2 Elsewhere")
	d.keys("T").sees("Now at a.go:22", "T back to T3").keys("1").cursorOn("+var v20 = 21")
	d.keys("j").cursorOn("T1 Is 21 right?").keys("<enter>").sees("Now at a.go:22").keys("T").cursorOn("T1 Is 21 right?")
	d.agentDoes(state.Update{Thread: "T1", Status: state.Resolved}).rest().seesNo("Is 21 right?")
}
