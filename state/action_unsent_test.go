package state

import "testing"

func TestUndoTakesTheLastThingDoneAndKeepsItsWords(t *testing.T) {
	f := newFixture(t)
	f.apply(findings(1, 2)...)
	f.play(choose("T1", "Fix"), Edit{Thread: "T2", To: "Not"}, Edit{Thread: "T2", From: "Not", To: "Not now"}, Undo{})
	f.equal("the drafts", []any{f.draft("T1").Choices, f.draft("T2") == nil}, "[[Fix] true]")
	f.equal("the field", f.load().Drafts.Undone("T2", ""), "Not now")
	f.do(Edit{Thread: "T2", To: "Not now, thanks"})
	f.equal("left to bring back", f.load().Drafts.Undone("T2", ""), "")

	// Words that were typed and deleted again are no step.
	f.play(choose("T2", "Skip"), Edit{Thread: "T1", To: "x"}, Edit{Thread: "T1", From: "x"}, Undo{}, Send{})
	f.hears("replied T1 Fix; replied T2 Not now, thanks")
}

func TestAStepIsUndoneByItsName(t *testing.T) {
	f := newFixture(t)
	f.apply(findings(1, 2)...)
	first := f.do(choose("T1", "Fix")).Step
	second := f.do(choose("T2", "Fix")).Step
	f.do(choose("T2", "Skip"))
	f.refuses(ErrRefused, "changed T2 since", UndoStep{second})
	f.do(UndoStep{first})
	f.refuses(ErrRefused, "already", UndoStep{first})
	f.do(Send{})
	f.hears("replied T2 Skip")
}

func TestAllThatOneCallDidIsUndoneInOneStep(t *testing.T) {
	f := newFixture(t)
	f.apply(append(findings(1, 2), design())...)
	f.play(choose("T1", "Fix"), []Action{
		Toggle{Thread: "T2", Status: Deferred}, Eliminate{Option: "T3.1"}, Toggle{Thread: "T1", Status: Resolved},
	}, Undo{}, Send{})
	f.hears("replied T1 Fix")
}

func TestUnconfirmedWordsAreShownAndCanBeSent(t *testing.T) {
	f := newFixture(t)
	f.apply(design())
	f.play(Jot{Key: "T1.2", Text: "Too much"}, Jot{Key: "T1", Text: "Batch"}, Write{Thread: "T1", Text: "This one."}, choose("T1", "Outbox"))
	f.equal("unsent", f.load().Unsent(), "[{T1.2 T1 A reason against “Events” Too much} {T1 T1 An option of my own Batch}]")
	f.play(Include{Key: "T1.2"}, Jot{Key: "T1"}, Send{})
	f.hears("selected T1 Outbox This one.\n\nA reason against “Events”: Too much")
	f.equal("unsent", f.load().Unsent(), "[]")
	f.do(Jot{Key: DescriptionKey("T1"), Text: "Every night"})
	f.equal("a description", f.load().Unsent(), "[{T1 description T1 About an option of my own Every night}]")
}

func TestAFilterMeansWhatItSays(t *testing.T) {
	f := newFixture(t)
	f.apply(finding("It lowercases names", "high"), finding("A typo", "low"), finding("Lowest first"))
	for text, want := range map[string]string{"low": "[T2]", "LOW": "[T2]", "lowe": "[T1 T3]", "is:low": "[]", "is:unans": "[T1 T2 T3]", "is:res": "[]"} {
		filter, _ := ParseFilter(text)
		f.equal(text, threadIDs(f.load().Lanes(filter)[AttentionLane]), want)
	}
}
