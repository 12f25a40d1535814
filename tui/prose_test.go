package tui

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// types presses keys at a typist's pace, which is too fast for a waiting key to run.
func (d *fixture) types(text string) *fixture {
	for _, key := range keysOf(text) {
		waiting := d.typing.waiting
		if d.feed(key); d.typing.waiting == nil || d.typing.waiting == waiting {
			d.catchUp()
		}
		d.clock = d.clock.Add(150 * time.Millisecond)
	}
	return d.rest()
}

func TestAStraySentenceTellsNothingAndOneUndoTakesItBack(t *testing.T) {
	for _, sentence := range []string{
		"it is missing", "sorry, wrong window", "yes please", "add a test for this", "have a look", "Quick question about this",
		"run the tests", "red is better", "use the other one", "does it pass", "2 rows are missing", "wait a second", "quite so",
		"Add some docs", "see above", "can you fix this", "ok", "привет, как дела",
	} {
		for _, before := range []string{"", "s", "c"} {
			t.Run(before+"/"+sentence, func(t *testing.T) {
				d := newFixture(t, finding("First"), design(), finding("Last"))
				d.Wake = func(state.Ref) (string, error) { t.Error("the agent was woken"); return "", nil }
				d.keys("1").keys(before).types(sentence + "<enter>").told("")
				equal(t, fmt.Sprint(d.out), "[]")
				if d.editor() != nil {
					d.keys("<esc>")
				}
				if len(d.Snap.Drafts.Steps) > 1 {
					d.keys("u")
				}
				d.staged("T1=Fix").told("")
			})
		}
	}
}

func TestKeysWorkAgainAfterASentenceOrASlip(t *testing.T) {
	newFixture(t, findings(2)...).keys("this is 1").staged("").sees("reads as a sentence").keys("1").staged("T1=Fix")
	newFixture(t, findings(2)...).keys("m").sees(`"m" is no key here`).keys("m12s").told("T1 replied Fix; T2 replied Later")
	newFixture(t, design()).keys("aredis<enter>").told("T1 added option redis")
	newFixture(t, design()).keys("add a queue<enter>").told("").sees("Enter again").keys("<enter>").told("T1 added option dd a queue")
}

func TestOtherLayouts(t *testing.T) {
	newFixture(t, findings(2)...).keys("уда１<enter>２ы").told("T1 replied да１; T2 replied Later")
}

func TestAQuestionWithoutChoicesTakesWords(t *testing.T) {
	fresh := func() *fixture {
		return newFixture(t, finding("First"), state.Post{Title: "How many?"}, finding("Last"))
	}
	fresh().keys("1send six<enter>2").staged("T1=Fix T2=send six T3=Later")
	fresh().keys("j42 rows<enter>").staged("T2=42 rows").sees("▸● T3")
	fresh().keys("1E").keys("soon<enter>").staged("T1=Fix+soon")
	fresh().keys("1Esoon<enter>").staged("T1=Fix+soon")
	fresh().keys("1").burst("Every row").keys("<enter>").staged("T1=Fix T2=Every row")
	fresh().keys("1ss").told("T1 replied Fix").staged("")
}

func TestSeveralChoicesShowTheirOrder(t *testing.T) {
	ranked := design()
	ranked.Multi = true
	d := newFixture(t, ranked).keys("3").seesNo("1st").keys("1")
	if screen := d.screen(); !regexp.MustCompile(`(?s)\n 1 \[x\][^\n]*2nd.*\n 3 \[x\][^\n]*1st`).MatchString(screen) {
		t.Fatalf("the order does not show:\n%s", screen)
	}
}

func TestEnterNeverAcceptsAChange(t *testing.T) {
	d := newFixture(t, findings(1)...).keys("1")
	d.agentDoes(state.Update{Thread: "T1", Message: "Correction: it drops the table."}).rest()
	d.keys("eGo on<enter>").keys("s").told("").sees("wrote to you since the version that you answered", "it drops the table")
	d.agentDoes(state.Update{Thread: "T1", QuickReplies: []string{"Drop it", "Skip"}}).rest()
	d.keys("K").sees("no longer offers “Fix”").keys("2s").told("T1 replied Skip Go on")
}

func TestKeepingShowsAReasonThatWasOutOfSight(t *testing.T) {
	long := finding("Long")
	long.Body = strings.Repeat("A paragraph.\n\n", 60)
	d := newFixture(t, long).keys("1<esc><space>")
	d.agentDoes(state.Update{Thread: "T1", Message: "Correction."}).rest().seesNo("Correction.")
	d.keys("K").sees("Correction.", "K again").keys("Ks").told("T1 replied Fix")
}

func TestBulkSaysHowManyAndRefusesABadFilter(t *testing.T) {
	d := newFixture(t, findings(3)...).keys("1A").sees("Answer 2 unanswered threads", "1-3 choice")
	d.keys("<esc>/is:o<enter>A3").sees("is not a filter").staged("T1=Fix")
}

func TestNoWordsAreDropped(t *testing.T) {
	d := newFixture(t, design()).keys("x2Too much<esc>1").sees("not part of this send", "Too much")
	d.keys("+s").told("T1 selected Outbox table A reason against “Event sourcing approach”: Too much")
	newFixture(t, findings(2)...).keys("nbilling<enter>ntests<enter>n<esc>ss").told("added a note billing\n\ntests")
	newFixture(t, findings(2)...).keys("eWords<enter>u").staged("").keys("e!<enter>").staged("T1=Words!")
}

func TestChoosingAgainIsADigitAndASend(t *testing.T) {
	d := newFixture(t, design()).keys("1s").sees("1-3 choose again").keys("3").sees("instead of “Outbox table”").keys("s")
	d.told("T1 selected Outbox table; T2 selected Direct HTTP call").sees("now T2")
}

func TestFinishedFixesAreAcceptedWithAKeyEach(t *testing.T) {
	d := newFixture(t, findings(4)...).keys("1112s")
	for _, id := range []state.ThreadID{"T1", "T2", "T3"} {
		d.agentDoes(state.Update{Thread: id, Progress: state.Done})
	}
	d.rest().sees("READY TO CHECK 3", "r accept").seesNo("2 Later").keys("1").staged("")
	d.keys("rrr").staged("T1=resolved T2=resolved T3=resolved")
	d.rest().keys("2").sees("is done").staged("T1=resolved T2=resolved T3=resolved") // On the review screen, as in the list.
	d.keys("s").sees("RESOLVED 3", "Finding 3")
	// The lane folds at the person's next move, and opens when the cursor comes to it.
	d.keys("j").agentDoes(finding("Fifth")).catchUp().sees("Finding 3")
	d.rest().keys("j").sees("RESOLVED 3 …").seesNo("Finding 3").keys("j").sees("Finding 3")
}
