package state

import "testing"

func TestAnOptionOfOnesOwnIsStagedAndCanBeChosenBeforeItIsSent(t *testing.T) {
	f := newFixture(t)
	f.play(design(), AddOption{Thread: "T1", Label: "Batch", Description: "Nightly"}, AddOption{Thread: "T1", Label: "Poll"})
	f.equal("before the send", []int{len(f.thread("T1").Options), len(f.load().Feedback)}, "[3 0]")
	f.refuses(ErrRefused, "already", AddOption{Thread: "T1", Label: "batch"})
	f.refuses(ErrRefused, "already", AddOption{Thread: "T1", Label: "outbox"})
	f.play(choose("T1", "5"), AddOption{Thread: "T1", Label: "Poll", Off: true})
	f.equal("the choice goes with its option", f.draft("T1").Choices, "[]")
	f.play(Undo{}, Send{})
	f.hears("added option T1 Batch Nightly; added option T1 Poll; selected T1 Poll")
	f.equal("the options", statuses(f.thread("T1")), "[live live live live selected]")
}

func TestAnOptionThatIsSentAloneLeavesTheChoiceToThePerson(t *testing.T) {
	f := newFixture(t)
	f.play(design(), AddOption{Thread: "T1", Label: "Batch"}, Send{})
	f.equal("the thread", []any{f.thread("T1").Unanswered(), len(f.thread("T1").Messages), f.load().Feedback[0].Sent}, "[true 0 true]")
}

func TestAQuestionIsStagedLikeAnyAnswer(t *testing.T) {
	f := newFixture(t)
	f.play(findings(1, 1), choose("T1", "Fix"), Write{Thread: Asking, Text: "Stray"}, Undo{})
	f.equal("staged", f.load().Drafted(), "[T1]")
	f.do(Write{Thread: Asking, Text: "Why now?"})
	f.equal("before the send", []int{len(f.load().Threads), len(f.load().Feedback)}, "[1 0]")
	f.equal("started", f.do(Send{Threads: []ThreadID{Asking}}).Started, "T2")
	f.hears("asked T2 Why now?")
	f.equal("left", f.load().Drafted(), "[T1]")
}

func TestWhatIsKeptBackStaysUntilItIsNamedOrGetsItsVerdict(t *testing.T) {
	f := newFixture(t)
	f.play(findings(1, 3), choose("T1", "Fix"), Write{Thread: "T2", Text: "Half"}, Write{Thread: "T3", Text: "Soon"}, Write{Text: "A note"})
	f.play(KeepBack{Thread: "T1"}, Undo{}, KeepBack{Thread: "T2"}, KeepBack{Thread: "T3"}, KeepBack{})
	sent := f.do(Send{})
	f.equal("sent and kept", []any{sent.Sent, sent.Kept}, "[[T1] [T2 T3 ]]")
	f.do(Send{})
	f.equal("a second send, which is no empty one", len(f.load().Feedback), "1")
	f.play(Write{Thread: "T3", Text: "Sooner", Base: f.draft("T3").Rev}, choose("T2", "Skip"), Send{}, Send{Threads: []ThreadID{""}})
	f.hears("replied T1 Fix; replied T2 Skip Half; added a note A note")
	f.equal("left", f.load().Drafted(), "[T3]")
}

func TestADecisionOfAnAnswerThatWasSentWaitsForASend(t *testing.T) {
	f := newFixture(t)
	f.play(findings(1, 1), sent(choose("T1", "Fix")))
	f.equal("decided", f.do(Stand{Thread: "T1", Topic: "stray"}).Decided, "[]")
	f.do(Undo{})
	f.equal("after an undo", f.load().Drafted(), "[]")
	f.do(Stand{Thread: "T1", Topic: "fixes"})
	outcome := f.do(Send{})
	f.equal("decided", []any{outcome.Decided, outcome.Sent, len(f.thread("T1").Messages)}, "[[D1] [] 1]")
	f.hears("replied T1 Fix")
}

func TestOneUndoTakesBackABurstAndNothingBeforeIt(t *testing.T) {
	f := newFixture(t)
	in := func(burst string, action Action) []Action { return []Action{InBurst(burst), action} }
	undo := func() {
		parts, err := InboxOf(f.load()).Undo("")
		f.must(err)
		f.do(parts[0].Actions...)
	}
	f.play(findings(1, 2), in("a", Edit{Thread: "T1", To: "Meant"}), in("b", Edit{Thread: "T1", From: "Meant", To: "Meantven so"}),
		in("b", Toggle{Thread: "T2", Status: Resolved}), in("c", choose("T2", "Fix")))
	undo()
	f.equal("after one", []any{f.draft("T1").Text, f.draft("T2").Status, f.draft("T2").Choices}, "[Meantven so resolved []]")
	undo()
	f.equal("after two", []any{f.draft("T1").Text, f.load().Drafted(), f.load().Drafts.Undone("T1", "")}, "[Meant [T1] ven so]")
}

func TestAChangeOfMindIsOneCorrection(t *testing.T) {
	several := design()
	several.Multi = true
	for name, c := range map[string]struct {
		steps []any
		want  string
	}{
		"another reply":     {[]any{findings(1, 1), sent(choose("T1", "Fix")), choose("T1", "Skip")}, "[[Skip T1 Fix]]"},
		"after some words":  {[]any{findings(1, 1), sent(choose("T1", "Fix")), sent(Write{Thread: "T1", Text: "Hm"}), choose("T1", "Skip")}, "[[Skip T1 Fix]]"},
		"the same again":    {[]any{findings(1, 1), sent(choose("T1", "Fix")), choose("T1", "Fix")}, "[[Fix  ]]"},
		"to a new question": {[]any{findings(1, 1), sent(choose("T1", "Fix")), Update{Thread: "T1", Message: "And the test?"}, choose("T1", "Skip")}, "[[Skip  ]]"},
		"one of several": {
			[]any{several, sent(Choose{Thread: "T1", Choices: []string{"1", "2"}}), Choose{Thread: "T1", Choices: []string{"1", "3"}}},
			"[[Outbox, Direct T1 Outbox, Events]]",
		},
	} {
		f := newFixture(t)
		f.play(c.steps...)
		before := f.load().LastFeedback
		var got [][]string
		for _, told := range f.do(Send{}).Feedback {
			if told.N > before {
				got = append(got, []string{told.Label, string(told.Corrects), told.InsteadOf})
			}
		}
		f.equal(name, got, c.want)
	}
}

func TestAHalfTypedQuestionOfFormat2IsKeptAndGoesWithNoSendUnasked(t *testing.T) {
	var d Drafts
	if err := decode("drafts.json", []byte(`{"format": 2, "rev": 0, "jottings": {"ask": "Why is", "T1": "Batch"}}`), &d); err != nil {
		t.Fatal(err)
	}
	if q := d.Question; q == nil || q.Text != "Why is" || !q.KeptBack || len(d.Jottings) != 1 {
		t.Fatalf("got %+v", d)
	}
}
