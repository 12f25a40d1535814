package state

import (
	"context"
	"fmt"
	"testing"

	"pgregory.net/rapid"
)

func TestADecisionFollowsItsAnswer(t *testing.T) {
	write := func(text string) Action { return Write{Thread: "T1", Text: text} }
	mark := func(s Status) Action { return Mark{Thread: "T1", Status: s} }
	stand, keep := Stand{Thread: "T1", Topic: "size"}, KeepDecision{Thread: "T1"}
	inWords, byChoice := sent(write("1000 items"), stand, mark(Resolved)), sent(choose("T1", "Avro"), stand)
	for name, c := range map[string]struct {
		first, then     []Action
		preview, stands string
	}{
		"words replace words":  {inWords, []Action{write("100")}, "D1 will now answer 100", "D1 by D2; D2 100 +0"},
		"words join a choice":  {byChoice, []Action{write("with a registry")}, "D1 will now answer Avro\nwith a registry", "D1 by D2; D2 Avro\nwith a registry +0"},
		"a choice after words": {inWords, []Action{choose("T1", "JSON")}, "D1 will now answer JSON", "D1 by D2; D2 JSON +0"},
		"another choice":       {byChoice, []Action{choose("T1", "JSON")}, "D1 will now answer JSON", "D1 by D2; D2 JSON +0"},
		"marked again":         {inWords, []Action{write("100"), stand}, "D1 will now answer 100", "D1 by D2; D2 100 +0"},
		"reopened with words":  {inWords, []Action{write("100"), mark(Open)}, "D1 will now answer 100", "D1 by D2; D2 100 +0"},
		"reopened":             {inWords, []Action{mark(Open)}, "D1 will be retired ", "D1 retired"},
		"choice withdrawn":     {byChoice, []Action{mark(Open)}, "D1 will be retired ", "D1 retired"},
		"deferred":             {byChoice, []Action{mark(Deferred)}, "D1 will be retired ", "D1 retired"},
		"thanks":               {inWords, []Action{write("thanks"), keep}, "D1 stays as it is ", "D1 1000 items +0"},
		"withdrawn but kept":   {inWords, []Action{mark(Open), keep}, "D1 stays as it is ", "D1 1000 items +0"},
		"resolved":             {byChoice, []Action{mark(Resolved)}, " ", "D1 Avro +0"},
		"asked back":           {inWords, []Action{write("Is that enough?")}, " ", "D1 1000 items +0"},
		"a remark, then made":  {sent(choose("T1", "Avro")), []Action{write("v2 only"), stand}, "new decision: size Avro\nv2 only", "D1 Avro\nv2 only +0"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newTeam(t)
			f.ask(from("ana", "How should events be batched?", "Avro", "JSON"))
			f.play(c.first, c.then)
			preview := f.store.Consequence(f.load(), f.thread("T1"))
			f.equal("the preview", preview.Heading()+" "+preview.Answer, c.preview)
			f.do(Send{})
			f.equal("the decisions", f.standing(), c.stands)
		})
	}
}

func TestTalkWithOnesOwnAgentLeavesTheDecision(t *testing.T) {
	t.Parallel()
	f := quickFixture(t)
	f.play(design(), sent(choose("T1", "Outbox"), Stand{Thread: "T1"}), reply("T1", "How far are you?"))
	f.play(Update{Thread: "T1", Message: "Add a test too?"}, reply("T1", "Yes"), sent(Mark{Thread: "T1", Status: Deferred}))
	f.equal("the decisions", f.standing(), "D1 Outbox +0")
}

func (f *team) outdatedByD2() []string {
	outdated, err := f.store.Outdated(f.ref.Project)
	f.must(err)
	return AskersOf(outdated["D2"])
}

func TestAllWhoGotTheOldAnswerAreCorrectedAtOnce(t *testing.T) {
	f := newTeam(t)
	const reworded = "Which DB should billing use?"
	ana := f.ask(from("ana", whichDatabase, "Postgres", "MySQL"))
	f.play(sent(choose("T1", "1"), Stand{Thread: "T1"}))
	bo := f.ask(from("bo", reworded))
	f.play(sent(choose("T2", "Follow D1")))
	cy := f.ask(from("cy", whichDatabase))
	f.ask(from("di", whichDatabase))
	f.play(reply("T4", "The ledger"))
	f.gets(f.ask(from("ed", reworded)), "answered The ledger D2")
	f.equal("outdated", f.outdatedByD2(), "[cy bo ana]")

	f.play(Write{Thread: "T3", Text: "a draft"})
	told, err := f.store.SendCorrection(f.ref.Project, CLI, "D2")
	f.must(err)
	f.equal("told, left, and the draft", []any{told, f.outdatedByD2(), f.draft("T3").Text}, "[[cy bo ana] [] a draft]")
	f.gets(ana, "answered The ledger D2 Postgres (correction)")
	f.gets(cy, "answered The ledger D2 (correction)")
	for _, id := range []ThreadID{"T1", "T2", "T3"} { // An option, a quick reply and an automatic answer.
		corrected := f.thread(id)
		entry, _ := corrected.LogEntry()
		f.equal("what is left of the old answer", []any{corrected.Answer(), corrected.WouldStand(), entry.Chosen, entry.Rejected}, "[The ledger The ledger [] []]")
	}

	f.do(Retire{"D2"})
	f.equal("after retiring", f.outdatedByD2(), "[ed di cy bo ana]")
	f.do(Restore{"D2"})
	f.equal("restored", []any{f.standing(), f.outdatedByD2()}, "[D1 by D2; D2 The ledger +1 []]")
	f.do(Retire{"D2"})
	_, err = f.store.SendCorrection(f.ref.Project, CLI, "D2")
	f.must(err)
	for _, id := range []string{ana, bo, cy} {
		f.gets(id, "pending (correction)")
	}
	f.decide(whichDatabase, "SQLite")
	f.stopWatching() // Or it would suggest D3 on the reopened threads, in the middle of the next step.
	f.refuses(ErrRefused, "D3 answers that question now", Restore{"D2"})
}

// stopWatching leaves the files to themselves, as when no team server runs.
func (f *team) stopWatching() {
	f.inbox.stop()
	f.inbox.stop = func() {}
}

func TestFollowingARetiredDecisionIsHeldWithNoServerRunning(t *testing.T) {
	f := newTeam(t)
	f.decide("Which DB should billing use?", "Postgres")
	f.ask(from("ana", whichDatabase))
	f.stopWatching()
	f.play(choose("T1", "Follow D1"), Write{Thread: "T1", Text: "in a container"}, Retire{"D1"})
	f.equal("held", f.do(Send{}).Held, "[T1]")
	f.equal("why", f.thread("T1").LostDecision(f.draft("T1")), "Your answer follows D1, which has been retired or replaced since.")
}

func TestANewQuestionDropsTheOldWordings(t *testing.T) {
	d := Decision{Question: whichDatabase, Wordings: []string{"Where do invoices live?"}}
	for question, want := range map[string]int{"Which queue should billing use?": 0, "what database does billing use": 1} {
		if got := len(d.Reworded(question).Wordings); got != want {
			t.Errorf("%q keeps %d wordings, want %d", question, got, want)
		}
	}
}

// Every answer is a new number, so the model knows which of them the lead has taken back.
func TestNobodyIsAnsweredByADecisionThatWasCorrectedOrWithdrawn(t *testing.T) {
	t.Parallel()
	questions := []string{whichDatabase, "Which DB should billing use?", "Should we log tokens?"}
	rapid.Check(t, func(t *rapid.T) {
		f := quickFixture(t).named("lead").openInbox()
		f.stopWatching() // It would make a run depend on timing.
		var ids []string
		takenBack := map[string]bool{}
		count := 0
		fresh := func() string { count++; return fmt.Sprint("answer ", count) }
		// onThread acts on some asker's thread. If that takes an answer back, the model notes it.
		onThread := func(takesBack bool, actions func(*Thread) []Action) func(*rapid.T) {
			return func(t *rapid.T) {
				if len(ids) == 0 {
					t.Skip()
				}
				id := rapid.SampledFrom(ids).Draw(t, "asker")
				session, err := f.store.Read(f.ref)
				f.must(err)
				thread, _, err := f.store.question(session, id)
				f.must(err)
				had := f.check(id)
				if o, err := f.store.Do(f.ref, CLI, sent(actions(thread)...)...); err != nil || len(o.Held) > 0 {
					f.do(Discard{Thread: thread.ID})
				} else if now := f.check(id); takesBack && had.Decision != "" && now.Answer != had.Answer {
					takenBack[had.Answer] = true
				}
			}
		}
		onDecision := func(change func(Decision)) func(*rapid.T) {
			return func(t *rapid.T) {
				standing, err := f.store.SearchDecisions(f.ref.Project, "")
				if f.must(err); len(standing) == 0 {
					t.Skip()
				}
				d := rapid.SampledFrom(standing).Draw(t, "decision")
				change(d)
				takenBack[d.Answer] = true
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"ask": func(t *rapid.T) {
				id := f.ask(from(fresh(), rapid.SampledFrom(questions).Draw(t, "question")))
				r, err := f.inbox.Await(context.Background(), id, 0, nil)
				if f.must(err); takenBack[r.Answer] {
					t.Fatalf("%s gave %q, which was taken back", r.Decision, r.Answer)
				}
				ids = append(ids, id)
			},
			"answer": onThread(true, func(t *Thread) []Action { return []Action{Write{Thread: t.ID, Text: fresh()}} }),
			"make it stand": onThread(true, func(t *Thread) []Action {
				return []Action{Write{Thread: t.ID, Text: fresh()}, Stand{Thread: t.ID}}
			}),
			"follow":   onThread(true, func(t *Thread) []Action { return []Action{choose(t.ID, "1")} }),
			"withdraw": onThread(true, func(t *Thread) []Action { return []Action{Mark{Thread: t.ID, Status: Open}} }),
			"defer":    onThread(true, func(t *Thread) []Action { return []Action{Mark{Thread: t.ID, Status: Deferred}} }),
			"ask back": onThread(false, func(t *Thread) []Action { return []Action{Write{Thread: t.ID, Text: "Why?"}, AskBack{Thread: t.ID}} }),
			"retire":   onDecision(func(d Decision) { f.do(Retire{d.ID}) }),
			"edit": onDecision(func(d Decision) {
				d.Answer = fresh()
				f.do(Settle{Decision: d})
			}),
		})
	})
}
