package present

import (
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestCopyHasTheWholeThreadAndNothingThatActs(t *testing.T) {
	d := newOffice(t).posts("shop", "claude")
	d.apply(design())
	d.apply(state.Update{Thread: "T1", Location: new("a.go:1"), Message: "Now\x1b[2J"})
	d.equal("copied", Copy(d.row("T1").Thread), "T1 Billing\na.go:1\n\nHow?\n\nAnd when?\n\n1. Outbox\n\n2. Events\n\nagent: Now␛[2J")
}

func TestADigitOnAFinishedThreadMeansNoQuickReply(t *testing.T) {
	d := newOffice(t).posts("shop", "claude", "a", "b")
	d.finishes("T1")
	_, finished := Numbered(d.row("T1").Thread, nil, 1)
	_, beyond := Numbered(d.row("T2").Thread, nil, 3)
	d.equal("refusals", []error{finished, beyond}, "[T1 is done. Resolve it, or write a reply. T2 has no choice 3. It has 2 choices.]")
}

func TestTheActionsClearTheWordsUnderTheseKeys(t *testing.T) {
	d := newOffice(t).posts("shop", "claude")
	d.apply(design())
	d.do(state.Jot{Key: state.ReasonKey("T1.1"), Text: "Slow"}, state.Jot{Key: state.LabelKey("T1"), Text: "Batch"})
	d.equal("unconfirmed", len(d.load().Unsent()), "2")
	d.do(state.Eliminate{Option: "T1.1"}, state.AddOption{Thread: "T1", Label: "Batch"})
	d.equal("left", d.load().Drafts.Jottings, "map[]")
}

func TestTheTallyCountsWhatIsYetToBeChecked(t *testing.T) {
	returned := state.Comment{Returned: true}
	newOffice(t).equal("the tally", TallyOf([]state.Placed{
		{Comment: returned, State: state.CommentUntouched}, {Comment: returned, State: state.CommentChanged}, {Comment: returned, State: state.CommentChanged},
		{Comment: state.Comment{Returned: true, Accepted: true}, State: state.CommentMoved}, {State: state.CommentSent},
	}), "{3 1 [{changed 2} {untouched 1}]}")
}

func TestDecisionsThatNeedThePersonComeFirst(t *testing.T) {
	all := []state.Decision{
		{ID: "D1", Conflicts: []state.DecisionID{"D2"}}, {ID: "D2", Conflicts: []state.DecisionID{"D1"}},
		{ID: "D3", SupersededBy: "D5", Retired: time.Now()}, {ID: "D4", SupersededBy: "D5", Retired: time.Now()}, {ID: "D5"},
	}
	var ids []state.DecisionID
	for _, d := range Decisions(all, nil, map[state.DecisionID][]*state.Thread{"D3": {{}}}, "") {
		ids = append(ids, d.ID)
	}
	newOffice(t).equal("the order", ids, "[D2 D1 D5 D3 D4]")
}
