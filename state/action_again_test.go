package state

import "testing"

func TestChoosingAgainIsOneCorrection(t *testing.T) {
	f := newFixture(t)
	f.apply(design())
	f.do(choose("T1", "Outbox"), Send{})
	f.hears("selected T1 Outbox")
	f.refuses(ErrRefused, "your answer on T1 already", choose("T1", "Outbox"))

	f.do(Pick{Thread: "T1", Choice: "T1.3"}, Write{Thread: "T1", Text: "Simpler"})
	f.equal("what it corrects", f.draft("T1").Replaces(f.thread("T1")), "Outbox")
	f.equal("sent", f.do(Send{}).Sent, "[T2]")
	notice := f.hears("selected T2 Direct Simpler").Print[0]
	f.equal("the correction", []any{notice.Option, notice.Corrects, notice.InsteadOf}, "[T2.3 T1 Outbox]")
	f.equal("the old options", statuses(f.thread("T1")), "[selected live live]")
	f.equal("the new options", statuses(f.thread("T2")), "[live live selected]")
	f.equal("the answers", []any{f.thread("T1").Answer().Withdrawn, f.thread("T2").Answer()}, "[true Direct]")
	f.equal("drafts", len(f.load().Drafts.Threads), "0")
	f.refuses(ErrRefused, "goes on as T2", choose("T1", "Events"))
}

func TestAnswerAllCorrectsNothing(t *testing.T) {
	f := newFixture(t)
	f.apply(design())
	f.play(sent(choose("T1", "Outbox")), Update{Thread: "T1", Message: "Now?"})
	f.refuses(ErrRefused, "fits none", AnswerAll{Threads: map[ThreadID]int{"T1": 0}, Number: 2})
}

func TestTheAgentMayReviseTheChosenOptionAlone(t *testing.T) {
	f := newFixture(t)
	f.apply(design())
	f.play(sent(choose("T1", "Outbox")), Update{Thread: "T1", Options: []OptionChange{{ID: "1", Body: "Revised"}}})
	f.equal("the option", []any{f.thread("T1").Options[0].Body, f.thread("T1").Options[0].Status}, "[Revised selected]")
	f.refuses(ErrRefused, "fixed", Update{Thread: "T1", Options: []OptionChange{{ID: "1", Label: "Another"}}})
	f.refuses(ErrRefused, "fixed", Update{Thread: "T1", Options: []OptionChange{{ID: "2", Body: "Revised"}}})
}

func TestBringingBackStraightAwayIsAnUndo(t *testing.T) {
	f := newFixture(t)
	f.apply(design(), finding("Index"))
	f.play(Eliminate{Option: "T1.2"}, choose("T2", "Fix"), BringBack{"T1.2"})
	f.equal("the options", statuses(f.thread("T1")), "[live live live]")
	f.equal("the other draft", f.draft("T2").Choices, "[Fix]")
	f.hears("")
}

func TestAnEmptySendAnswersOnlyWhatWasThenPosted(t *testing.T) {
	f := newFixture(t)
	f.do(Send{})
	if _, end := f.agent.Wait(t.Context(), 0, ample); end != TimedOut {
		t.Fatal("a send on an empty session ended a wait")
	}
	f = newFixture(t)
	f.play(finding("Old"), Send{}, finding("New"))
	f.hears("")
	f.do(Send{})
	if _, end := f.agent.Wait(t.Context(), 0, ample); end != Answered {
		t.Fatal("the wait went on")
	}
}
