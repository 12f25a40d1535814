package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

func TestABurstOfDigitsAndOneSSendsEachToItsThread(t *testing.T) {
	d, done := newFixture(t, findings(30)...), 0
	d.OnAnswered = func([]string) { done++ }
	d.burst(strings.Repeat("123", 10)).sees("SEND", "30 of 30 staged", "Fix on 10 threads  Later on 10 threads  Skip on 10 threads").staged("")
	d.burst("s").seesNo("Sent").rest().sees("Sent 30 answers.", "WAITING ON AGENT 30")
	var want []string
	for i := range 30 {
		want = append(want, fmt.Sprintf("T%d replied %s", i+1, []string{"Fix", "Later", "Skip"}[i%3]))
	}
	d.told(strings.Join(want, "; "))
	equal(t, done, 1)
}

func TestAReportFromBehindDoesNotTakeKeysBack(t *testing.T) {
	d := newFixture(t, findings(3)...).burst("1")
	behind, _ := d.queue.Step()
	d.burst("2").feed(behind)
	d.sees("2 of 3 staged").keys("3").staged("T1=Fix T2=Later T3=Skip")
}

func TestSkipEveryLowAndFixTheRest(t *testing.T) {
	d := newFixture(t, review30(t)...)
	d.keys("/low").sees("12 of 30").keys("<enter>A3").sees("Staged Skip on 12 threads")
	d.keys("u").staged("")
	d.keys("A3<esc>A1").sees("SEND", "Fix on 18 threads  Skip on 12 threads").keys("s")
	for _, thread := range d.disk().Threads {
		equal(t, thread.Messages[0].Choices[0], map[bool]string{true: "Skip", false: "Fix"}[thread.Tags[0] == "low"])
	}
}

func TestKeysAndWhatTheyLeave(t *testing.T) {
	multi := design()
	multi.Multi = true
	many := state.Post{Title: "Many", QuickReplies: strings.Fields("a b c d e f g h i j k l")}
	two := []state.Change{design(), finding("Finding")}
	for name, c := range map[string]struct {
		posts                    []state.Change
		keys, staged, told, sees string
	}{
		"nothing is preselected":    {two, "s", "", "", "Nothing is staged"},
		"an empty send":             {two, "s>", "", "had nothing to add", "go on without an answer"},
		"no habit is an empty send": {two, "ss<enter>ssss", "", "", "Nothing is staged"},
		"keep one back":             {two, "11-s", "T1=T1.1", "T2 replied Fix", "Kept back: T1."},
		"send only one":             {two, "11j>", "T1=T1.1", "T2 replied Fix", "Sent 1 answer."},
		"a question goes alone":     {two, "1QWhy?<enter>s", "T1=T1.1", "T3 asked Why?", "Sent your question, as T3."},
		"choose an added option":    {two, "aA queue<enter>4ss", "", "T1 added option A queue; T1 selected A queue", ""},
		"a number out of range":     {two, "7", "", "", "T1 has no choice 7"},
		"a partial send":            {two, "1ss", "", "T1 selected Outbox table", "▸● T2"},
		"eliminate with a reason":   {two, "x2Too much<enter>", "", "T1 eliminated Event sourcing approach Too much", "✗ eliminated (you)"},
		"eliminate and undo":        {two, "x2<enter>u", "", "", "Undone: eliminated"},
		"a reason is kept":          {two, "x2Too<esc>jkx2 much<enter>", "", "T1 eliminated Event sourcing approach Too much", "“Too much”"},
		"an eliminated is refused":  {two, "x2<enter>2", "", "T1 eliminated Event sourcing approach", "which is final"},
		"bring back":                {two, "x2<enter>x22", "T1=T1.2", "", ""},
		"recommend":                 {two, "+3", "", "T1 recommended Direct HTTP call", "★ recommended (you)"},
		"add an option":             {two, "aA queue<enter>4", "T1=A queue", "", ""},
		"an option needs a label":   {two, "a<enter>", "", "", "needs a label"},
		"all recommendations":       {two, "A+", "T1=T1.1", "", "Staged Outbox table on 1 thread"},
		"resolve and defer":         {two, "rjd", "T1=resolved T2=deferred", "", "SEND"},
		"resolve twice":             {two, "rr", "", "", ""},
		"reopen":                    {two, "rss<left>Grss", "", "T1 resolved; T1 reopened", "NEEDS YOUR ATTENTION 2"},
		"write on the last":         {findings(3), "2Eafter the release<enter>1", "T1=Later+after the release T2=Fix", "", "▸● T3"},
		"write from the review":     {findings(1), "2Esoon<enter>s", "", "T1 replied Later soon", ""},
		"change in the review":      {findings(2), "11j3s", "", "T1 replied Fix; T2 replied Skip", ""},
		"undo goes back":            {findings(2), "12u3", "T1=Fix T2=Skip", "", "SEND"},
		"Esc keeps the words":       {two, "eone<ctrl+j>two<esc>", "T1=one\ntwo", "", "✎ staged"},
		"Esc and a key together":    {two, "eone<alt+j>1", "T1=one T2=Fix", "", ""},
		"discard":                   {two, "eone<esc>X", "", "", "Discarded"},
		"discard and undo":          {two, "eone<esc>Xu", "T1=one", "", ""},
		"a note":                    {nil, "nHello<enter>s", "", "added a note Hello", "Sent your note"},
		"multi toggles and stays":   {[]state.Change{multi}, "1231", "T1=T1.2,T1.3", "", "[x] Direct"},
		"Tab reaches the twelfth":   {[]state.Change{many}, "<shift+tab><enter>", "T1=l", "", ""},
		"Tab picks for x":           {two, "x<tab><tab><enter><enter>", "", "T1 eliminated Event sourcing approach", ""},
		"no match":                  {two, "/zebra<enter>1", "", "", "No thread matches"},
		"choose while comparing":    {two, "v3", "T1=T1.3", "", "▸● T2"},
	} {
		// The outcome must not depend on whether the disk keeps up with the keys.
		for _, pace := range []string{"burst", "slow"} {
			t.Run(name+"/"+pace, func(t *testing.T) {
				d := newFixture(t, c.posts...)
				for _, key := range keysOf(c.keys) {
					if d.feed(key); pace == "slow" {
						d.rest()
					}
				}
				d.rest().staged(c.staged).told(c.told).sees(c.sees)
			})
		}
	}
}

func TestAnEditAfterStagingHoldsTheDraftUntilItIsKept(t *testing.T) {
	d := newFixture(t, findings(2)...).keys("11")
	d.agentDoes(state.Update{Thread: "T1", Body: new("It is worse than I thought.")}).rest().sees("changed, so not sent")
	d.keys("s").told("T2 replied Fix").sees("changed, and stayed behind", "worse than I thought", "K same answer")
	d.keys("Ks").told("T2 replied Fix; T1 replied Fix")
}

func TestAKeyThatCrossesAnEditIsFlagged(t *testing.T) {
	edit := state.Update{Thread: "T1", QuickReplies: []string{"Delete everything", "Fix"}}
	for name, cross := range map[string]func(*fixture){
		"not yet on screen":   func(d *fixture) { d.agentDoes(edit) },
		"on screen, not seen": func(d *fixture) { d.agentDoes(edit).catchUp() },
	} {
		t.Run(name, func(t *testing.T) {
			d := newFixture(t, findings(2)...)
			cross(d)
			d.keys("1").staged("T1=Fix").keys("ss").told("").sees("Nothing was sent")
		})
	}
}

func TestDigitsAfterOneThatCrossedAnEditGoToTheNextThreads(t *testing.T) {
	d := newFixture(t, findings(3)...)
	d.agentDoes(state.Update{Thread: "T1", Message: "One more thing."}).catchUp().keys("123").staged("T1=Fix T2=Later T3=Skip").sees("! T1")
}

func TestAPostMovesNeitherCursorNorScrollNorText(t *testing.T) {
	long := finding("Long")
	for i := range 100 {
		long.Body += fmt.Sprintf("\n\nParagraph %d.", i)
	}
	d := newFixture(t, finding("First"), long).keys("j<space><space>eHalf a sen")
	// The warning adds rows above, so it is the text at the top that must stay, and not its row's number.
	top := func() string { return strings.Join(strings.Split(d.screen(), "\n")[d.layout().thread.y:][:2], "\n") }
	before := top()
	d.agentDoes(finding("Newcomer"), state.Update{Thread: "T2", Message: "Any news?"}).rest().sees("Newcomer", "▸! T2", "Half a sen")
	equal(t, top(), before)
	d.seesNo("Paragraph 0.")
	d.keys("tence<enter>").staged("T2=Half a sentence")
}

func TestADigitNeverAnswersAThreadThatOnlyJustArrived(t *testing.T) {
	d := newFixture(t)
	d.agentDoes(finding("First")).catchUp().keys("1").staged("").sees("only just arrived")
	d.keys("1s").keys("j")
	d.agentDoes(finding("Second")).catchUp().sees("▸● T2").keys("3").staged("T1=Skip")
	d.keys("2s")
	d.agentDoes(finding("Third")).rest().keys("1").staged("T3=Fix")
}

func TestAChoiceRefusedOnDiskIsReportedEvenAfterASend(t *testing.T) {
	d := newFixture(t, design(), finding("Finding"))
	d.agentDoes(state.Update{Thread: "T1", Options: []state.OptionChange{{ID: "2", Status: state.Eliminated}}})
	d.keys("21s").told("T2 replied Fix").sees("is eliminated", "▸● T1")
}

func TestASendWhoseOnlyDraftWasRefusedSaysNothingToTheAgent(t *testing.T) {
	d := newFixture(t, design())
	d.agentDoes(state.Update{Thread: "T1", Options: []state.OptionChange{{ID: "2", Status: state.Eliminated}}})
	d.keys("2s").told("").sees("is eliminated")
}

func TestAnEmptyReviewGivesWay(t *testing.T) {
	d := newFixture(t, findings(1)...).keys("1").sees("SEND")
	_, err := d.Store.Do(d.Session, state.Browser, state.Send{})
	check(t, err)
	d.rest().seesNo("SEND").keys("s").sees("SEND")
	d.agentDoes(finding("Next")).rest().keys("2").staged("T2=Later")
}

func TestUndoSaysWhenItIsTooLate(t *testing.T) {
	d := newFixture(t, design()).keys("x2<enter>")
	d.agentDoes(state.SetSummary{Text: "Seen"}).keys("u").sees("Too late to undo", "✗ eliminated")
}

func TestTheMouseMovesAndChooses(t *testing.T) {
	d := newFixture(t, findings(3)...)
	click := func(text string) {
		t.Helper()
		d.sees(text)
		for y, line := range strings.Split(d.screen(), "\n") {
			if before, _, ok := strings.Cut(line, text); ok {
				d.feed(tea.MouseClickMsg{X: look.Width(before), Y: y, Button: tea.MouseLeft})
				break
			}
		}
		d.rest()
	}
	click("Finding 2")
	click("3 Skip")
	d.resize(130, 20)
	click("2 Later")
	d.staged("T2=Skip T3=Later")
	equal(t, d.View().MouseMode, tea.MouseModeNone)
}

func TestADoubleClickAnswersOnce(t *testing.T) {
	d := newFixture(t, findings(3)...)
	y := slices.IndexFunc(strings.Split(d.screen(), "\n"), func(line string) bool { return strings.HasPrefix(line, " 1 Fix") })
	for range 2 {
		d.feed(tea.MouseClickMsg{X: 4, Y: y, Button: tea.MouseLeft})
	}
	d.rest().staged("T1=Fix")
}

func TestADigitTooManyLeavesTheFirstAnswerAlone(t *testing.T) {
	d := newFixture(t, findings(3)...).burst("133")
	for range 20 { // A key that is held down repeats for longer than a glance.
		d.clock = d.clock.Add(mode.Reflex / 10)
		d.burst("3")
	}
	d.rest().sees("SEND", "did nothing").staged("T1=Fix T2=Skip T3=Skip")
	d.keys("2").staged("T1=Later T2=Skip T3=Skip")
}
