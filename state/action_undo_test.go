package state

import (
	"strings"
	"testing"
)

func TestUndoTakesAMoveBackWhole(t *testing.T) {
	f := newFixture(t)
	f.play(design(), setOption("T1.1", Recommended, "cheapest"), choose("T1", "3"))
	f.play(Recommend{Option: "T1.2"}, Eliminate{Option: "T1.3"})
	f.equal("the eliminated choice", f.draft("T1"), "<nil>")
	f.do(AddOption{Thread: "T1", Label: "Mine"})
	f.process().play(Undo{}, Undo{}, Undo{})
	got := f.thread("T1")
	f.equal("options", []any{statuses(got), got.Options[0].By, got.Options[0].Reason}, "[[recommended live live] agent cheapest]")
	f.equal("the choice", f.draft("T1").Choices, "[T1.3]")
	f.hears("")
}

func TestUndoEndsWithAnyAgentsNextResult(t *testing.T) {
	for name, result := range map[string]func(*fixture){
		"the asker's":      func(f *fixture) { f.agent.Collect(ample) },
		"one without room": func(f *fixture) { f.agent.Collect(roomFor(0)) },
		"another agent's":  func(f *fixture) { f.start("codex").Collect(ample) },
		"a read":           func(f *fixture) { _, err := f.start("codex").Read(f.ref); f.must(err) },
		"a post":           func(f *fixture) { f.apply(finding("B")) },
	} {
		f := newFixture(t)
		f.play(design(), Eliminate{Option: "T1.2"})
		result(f)
		said := f.do(Undo{}).Said
		f.equal(name, []any{strings.HasPrefix(said, "Too late"), statuses(f.thread("T1"))}, "[true [live eliminated live]]")
	}
}

func TestUndoTakesABulkAnswerBackAndLosesNoWords(t *testing.T) {
	f := newFixture(t)
	f.play(findings(1, 3), AnswerAll{Threads: map[ThreadID]int{"T1": 0, "T2": 0, "T3": 0}, Number: 2}, Write{Thread: "T2", Text: "because"}, Undo{})
	f.equal("touched", f.do(Undo{}).Touched, "[T1 T2 T3]")
	f.equal("left", []any{threadIDs(f.load().Staged()), f.load().Drafts.Undone("T2", "")}, "[[] because]")
	f.refuses(ErrRefused, "nothing to undo", Undo{})
}

func TestUndoBringsADiscardedDraftBackBesideNewWords(t *testing.T) {
	f := newFixture(t)
	f.apply(finding("A"))
	f.do(choose("T1", "Fix"), Write{Thread: "T1", Text: "old"}, Write{Thread: "T1", Anchor: "a", Text: "hm"}, Attach{Thread: "T1", Image: Image{URL: "http://e.example"}})
	f.play(Discard{"T1"}, Write{Thread: "T1", Text: "new"}, Undo{}, Undo{})
	f.play(Write{Thread: "T1", Text: f.load().Drafts.Undone("T1", "")}, Send{})
	f.hears("replied T1 Fix old\nnew; commented T1 a hm; attached an image T1 http://e.example")
}

func TestASendIsFinal(t *testing.T) {
	f := newFixture(t)
	f.play(design(), Eliminate{Option: "T1.2"}, choose("T1", "1"), Send{})
	f.refuses(ErrRefused, "nothing to undo", Undo{})
}

func TestUndoDoesNotReachPastAMoveWhoseStepWasLost(t *testing.T) {
	f := newFixture(t)
	f.play(design(), Eliminate{Option: "T1.1"})
	steps := content(f.file("drafts"))
	f.do(Eliminate{Option: "T1.2"})
	f.overwrite(f.file("drafts"), steps) // As after a kill between the two writes.
	f.do(Undo{})
	f.equal("statuses", statuses(f.thread("T1")), "[eliminated eliminated live]")
	f.hears("eliminated T1 Outbox; eliminated T1 Events")
}
