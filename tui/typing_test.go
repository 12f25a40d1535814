package tui

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/yourcall-mcp/yourcall/cmd/harness/typist"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/keys"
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
	for _, before := range []string{"", "s", "c", "?", "v", "A", "x", "+", "D", "Dr", "I", "2"} {
		t.Run("after "+before, func(t *testing.T) {
			d := newFixture(t, finding("First"), design())
			d.Wake = func(state.Ref) (string, error) { t.Error("the agent was woken"); return "", nil }
			d.keys("DaShould we squash?<enter>Yes<enter>git<enter>").keys("s").keys("<esc>1")
			decisions := func() string { all, _ := d.Store.Decisions(d.Session.Project); return fmt.Sprint(all) }
			decided := decisions()
			for _, sentence := range slices.Concat(typist.Named, typist.Corpus) {
				if strings.Contains("x+", before) && before != "" && unicode.IsDigit(rune(sentence[0])) {
					continue // Those are the very keys that eliminate and recommend.
				}
				staged, steps := fmt.Sprint(d.keys(before).disk().Drafted()), len(d.Snap.Drafts.Steps)
				d.types(sentence + "<enter>")
				if got := fmt.Sprint(d.disk().LastFeedback, len(d.disk().Threads), d.out, decisions()); got != fmt.Sprint(0, 2, []string{}, decided) {
					t.Fatalf("%q left %s:\n%s", sentence, got, d.screen())
				}
				if d.keys("<esc><esc><esc><esc>"); len(d.Snap.Drafts.Steps) > steps {
					d.keys("u")
				}
				if got := fmt.Sprint(d.disk().Drafted()); got != staged || !slices.Equal(d.disk().Drafts.Of("T1").Choices, []string{"Fix"}) {
					t.Fatalf("after %q and an undo, %s are staged and not %s", sentence, got, staged)
				}
				if before == "2" {
					d.keys("u")
				} else if d.model.Inbox != nil {
					d.keys("I")
				}
				d.keys("G")
			}
		})
	}
}

func TestKeysWorkAgainAfterASentenceOrASlip(t *testing.T) {
	newFixture(t, findings(2)...).keys("yes it is 1").staged("").sees("Typing is").keys("1").staged("T1=Fix")
	newFixture(t, findings(2)...).keys("m1").staged("").sees(`"m" is no key here`).keys("m<esc>12s").told("T1 replied Fix; T2 replied Later")
	newFixture(t, findings(2)...).resize(200, 30).keys("2 more").sees("u takes back what was just staged").keys("u").staged("")
	newFixture(t, design()).resize(200, 30).keys("+1 looks good").sees("straight after 1,", "Nothing was staged").keys("2").told("").staged("T1=T1.2")
	newFixture(t, findings(3)...).keys("1").keys("2").keys("3").keys("uu").staged("T1=Fix")
}

func TestSSSendsOnceAtAnySpeed(t *testing.T) {
	for _, gap := range []time.Duration{0, 100 * time.Millisecond, 300 * time.Millisecond, time.Second, time.Minute} {
		for open, digits := range map[bool]string{false: "1", true: "11"} {
			d := newFixture(t, findings(2)...).keys(digits)
			for range 4 {
				if d.burst("s"); gap > keys.Moment {
					d.catchUp()
				}
				d.clock = d.clock.Add(gap)
			}
			d.rest().told(map[bool]string{false: "T1 replied Fix", true: "T1 replied Fix; T2 replied Fix"}[open])
			if gap <= time.Second {
				d.sees("Sent").seesNo("SEND")
			}
		}
	}
	newFixture(t, findings(2)...).keys("1").keys("ss<enter>").told("T1 replied Fix")
}

func TestOtherLayouts(t *testing.T) {
	newFixture(t, findings(2)...).keys("уда１<enter>２ы").told("T1 replied да１; T2 replied Later")
}

func TestAQuestionWithoutChoicesTakesWords(t *testing.T) {
	fresh := func() *fixture {
		return newFixture(t, finding("First"), state.Post{Title: "How many?"}, finding("Last"))
	}
	fresh().keys("1esend six<enter>2").staged("T1=Fix T2=send six T3=Later")
	fresh().keys("j42 rows<enter>").staged("T2=42 rows").sees("▸● T3")
	fresh().keys("1E").keys("soon<enter>").staged("T1=Fix+soon")
	fresh().keys("1Esoon<enter>").staged("T1=Fix+soon")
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
	newFixture(t, findings(2)...).keys("eWords<enter>u").staged("").keys("e").sees("Ctrl-y brings back").keys("<ctrl+y>!<enter>").staged("T1=Words!")
	newFixture(t, findings(2)...).keys("eStray<enter>u").keys("eMeant<enter>").staged("T1=Meant")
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
	d.rest().sees("READY TO CHECK 3", "r resolve").seesNo("2 Later").keys("1").staged("")
	d.keys("rrr").staged("T1=resolved T2=resolved T3=resolved")
	d.rest().keys("2").sees("is done").staged("T1=resolved T2=resolved T3=resolved") // On the review screen, as in the list.
	d.keys("s").sees("RESOLVED 3", "Finding 3")
	// The lane folds at the person's next move, and opens when the cursor comes to it.
	d.keys("j").agentDoes(finding("Fifth")).catchUp().sees("Finding 3")
	d.rest().keys("j").sees("RESOLVED 3 …").seesNo("Finding 3").keys("j").sees("Finding 3")
}
