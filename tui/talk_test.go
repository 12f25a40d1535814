package tui

import (
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
)

func replyToC1(words string) state.Update {
	return state.Update{Thread: "T1", Comments: []state.CommentReply{{ID: "C1", Reply: words}}}
}

func TestACommentOnAWholeFile(t *testing.T) {
	d := changedProject(t).keys("R<enter>").keys("}}cLocked?<enter>}cToo big.<enter>").sees("✎ the whole file").seesNo("+locked")
	d.keys("c More.<enter>x").sees("That needs some lines").comments("go.sum Locked?; logo.png Too big. More.")
	d.keys("gcList<enter>").cursorOn("▾ a.go").keys("s").sees("a.go the whole file", "List")
}

func TestAnEmptiedSuggestionIsAStrike(t *testing.T) {
	d := reviewOf(t, "plan.md", smallPlan).keys("cr<enter>").comments("").keys("r<ctrl+u><enter>").comments("plan.md:1 strike")
	d.keys("jjr!<enter>").keys("c<ctrl+u><enter>").comments("plan.md:1 strike; plan.md:6 strike")
}

func TestThePaneShowsWhichWordsACommentIsOn(t *testing.T) {
	d := reviewOf(t, "plan.md", "Keep rows for **thirty** days, and logs for thirty days too.\n")
	src := d.Store.Texts.Source(d.Snap.Project, d.resting.current(), state.InReview)
	for kind, sel := range map[state.CommentKind]state.Selection{
		state.Remark:    {New: body.Line(1), Words: "thirty days", Before: new("Keep rows for thirty days, and logs for ")},
		state.Strikeout: {New: body.Line(1), Words: "Keep"},
	} {
		c, err := src.Select(kind, sel)
		check(t, err)
		_, err = d.Store.Do(d.Session, state.CLI, state.Annotate{Thread: "T1", Key: c.Key(), Text: "Why?"})
		check(t, err)
	}
	d.rest().sees("the words “thirty days”", "strike out the words “Keep”")
	before, after, _ := strings.Cut(d.View().Content, d.Underlined("thirty days"))
	if !strings.Contains(before, "logs for") || !strings.Contains(after, "too.") || !strings.Contains(before, d.Dim(d.Struck("Keep"))) {
		t.Errorf("the words are not marked in %q", d.View().Content)
	}
	d.keys("ccAll of it.<enter>").sees("✎ All of it.", "the words “thirty days”")
}

func TestBAsksToRevertAndTheNextRoundSaysWhetherItWas(t *testing.T) {
	d := changedProject(t).agentDoes(state.Post{Title: "Mine", Diff: "uncommitted"}).rest()
	d.keys("]kkB").cursorOn("✎ revert").keys("B").comments("").keys("BcIt was right.<enter>]B}}}B")
	d.comments("a.go:20 and 20 (old) revert It was right.; a.go:70 (old) revert; new.go revert")
	d.keys("2").sees("-var v20 = 20", "+var v20 = 21").keys("s").hear()
	d.file("a.go", strings.Replace(numberedCode(100), "var v70 = 70\n", "", 1)).file("new.go", "package b\n")
	d.agentDoes(state.Update{Thread: "T1", Message: "Done."}).rest()
	d.sees("1 reverted, 1 not reverted, 1 untouched", "C1 revert  reverted", "It is back as it was.", "It has changed, but is not back as it was.")
	d.keys("1").sees("Approving with 1 comment untouched, 1 change not reverted and 4 of 4")
}

func TestACommentIsAConversationBesideItsLine(t *testing.T) {
	d := reviewOf(t, "plan.md", smallPlan).keys("ccToo short.<enter>2s")
	d.hear()
	d.agentDoes(replyToC1("It is a title.")).rest()
	d.keys("cA").sees("to send again", "agent: It is a title.", "you: Too short.").keys("X")
	d.keys("cThen say where.").sees("Too short.", "agent: It is a title.", "Reply on C1").keys("<enter>2s").hear()
	d.agentDoes(replyToC1("I will.")).rest()
	const exchange = "┃ Too short.\n     ┃ agent: It is a title.\n     ┃ you: Then say where.\n     ┃ agent: I will.\n"
	if printed := d.printed("T1", 80); !strings.Contains(printed, exchange) || strings.Count(printed, "Too short.") != 1 {
		t.Errorf("want the exchange once in:\n%s", printed)
	}
}

func TestAQuestionOnALineLeavesByItselfAndIsAnsweredThere(t *testing.T) {
	d := shop(t, 80).keys("]jcLater.<enter>j").keys("QWhy one?<enter>").sees("SEND", "Only this is sent", "Why one?").seesNo("Later.").told("")
	d.keys("s").told("T1 asked Why one?").comments("api/auth.go:11 (old) Later.").cursorOn("now_api_auth").hear()
	row := d.rowOf("▌")
	d.agentDoes(replyToC1("It counts.")).rest().sees("agent: It counts.").seesNo("is answered").seesNo("New version")
	equal(t, d.rowOf("▌"), row)

	d.keys("jQAnd two?<enter>s").keys("}}}").hear()
	before := d.rowOf("▌")
	d.agentDoes(replyToC1("Also.")).rest().sees("C1 is answered, above")
	equal(t, d.rowOf("▌"), before)
	d.keys("<tab>").sees("agent: It counts.", "you: And two?", "agent: Also.").seesNo("is answered")
}
