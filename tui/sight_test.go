package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// longThread is a pane on a finding that is several windows long, with another after it.
func longThread(t *testing.T) *fixture {
	long := finding("Long")
	long.Body = longBody("The first paragraph.")
	return newFixture(t, finding("Other"), long).keys("j").sees("▸● T2", "The first paragraph.")
}

func longBody(first string) string {
	for i := range 60 {
		first += fmt.Sprintf("\n\nParagraph %d.", i)
	}
	return first
}

const toTheEnd = "<space><space><space><space><space><space><space>"

func TestAChangeCountsAsSeenOnlyOnceItHasBeenInTheWindow(t *testing.T) {
	rewritten := state.Update{Thread: "T2", Body: new(longBody("It drops the table."))}
	for name, c := range map[string]struct {
		before string
		change state.Update
		toIt   string
	}{
		"above the window": {toTheEnd, rewritten, strings.Repeat("b", 8)},
		"below the window": {"<space>b", state.Update{Thread: "T2", Message: "It drops the table."}, toTheEnd},
	} {
		changed := func() *fixture {
			return longThread(t).keys(c.before).agentDoes(c.change).rest().rest().seesNo("drops the table")
		}
		for _, answer := range []string{"1", "r", "eYes<enter>", "A1"} {
			t.Run(name+"/"+answer, func(t *testing.T) {
				d := changed().keys(answer).sees("! T2").keys("ss")
				equal(t, len(d.disk().Thread("T2").Messages), len(c.change.Message)/len("It drops the table."))
				d.sees("changed, and stayed behind", "drops the table")
			})
		}
		t.Run(name+"/seen", func(t *testing.T) {
			changed().keys(c.toIt).sees("drops the table").keys("1ss").told("T2 replied Fix")
		})
	}
}

func TestAHeldAnswerIsKeptOrGivenAgainOnlyAfterTheChangeHasShown(t *testing.T) {
	for _, key := range []string{"K", "1"} {
		d := longThread(t).keys("1j" + toTheEnd)
		d.agentDoes(state.Update{Thread: "T2", Message: "It drops the table."}).rest().rest()
		d.keys(toTheEnd).seesNo("drops the table").keys(key).sees("This is what changed", "! T2", "It drops the table.")
		d.keys(key + "ss").told("T2 replied Fix")
	}
}

func TestTakingANewVersionDoesNotVouchForWhatIsBelowTheWindow(t *testing.T) {
	d := longThread(t).keys("c")
	d.agentDoes(state.Update{Thread: "T2", Body: new(longBody("The first paragraph.") + "\n\nIt drops the table.")}).rest()
	d.keys("U").seesNo("drops the table").keys("1ss").told("")
}

func TestAKeyJustAfterAChangeToTheFixAnOptionOrTheLocationIsHeld(t *testing.T) {
	for name, change := range map[string]state.Update{
		"commit":      {Thread: "T1", Commit: "abc123"},
		"description": {Thread: "T1", Options: []state.OptionChange{{ID: "1", Description: "Needs a relay."}}},
		"location":    {Thread: "T1", Location: new("a.go:1")},
	} {
		for after, told := range map[time.Duration]string{present.Glance - time.Millisecond: "", present.Glance: "T1 selected Outbox table"} {
			t.Run(fmt.Sprint(name, after), func(t *testing.T) {
				d := newFixture(t, design(), finding("Other")).resize(80, 60).keys("G")
				d.keys("/orders<enter>").agentDoes(change).catchUp()
				d.clock = d.clock.Add(after)
				d.keys("1").keys("ss").told(told)
			})
		}
	}
}
