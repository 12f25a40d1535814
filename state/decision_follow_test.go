package state

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// wordedAs is the person's own text for T1's decision.
func wordedAs(answer string) []Action {
	return []Action{Jot{Key: "T1 answer", Text: answer}, Stand{Thread: "T1"}}
}

func (f *fixture) preview(id ThreadID) string {
	c := f.store.Consequence(f.load(), f.thread(id))
	said := c.Heading()
	for _, p := range c.Proposals {
		said += p.Heading() + ": " + p.Answer
	}
	return said
}

func TestLaterWordsSuspendADecisionUntilItsTextIsConfirmed(t *testing.T) {
	const question, stops = "How should events be batched?", "D1 stops answering until you confirm a new text"
	write := func(text string) Action { return Write{Thread: "T1", Text: text} }
	mark := func(s Status) Action { return Mark{Thread: "T1", Status: s} }
	stand, keep := Stand{Thread: "T1", Topic: "size"}, KeepDecision{Thread: "T1"}
	inWords, byChoice := sent(write("1000 items"), stand, mark(Resolved)), sent(choose("T1", "Avro"), stand)
	for name, c := range map[string]struct {
		first, then   []Action
		preview, next string
	}{
		"words after words":    {inWords, []Action{write("Also retry.")}, stops, "pending"},
		"words after a choice": {byChoice, []Action{write("Correction: JSON.")}, stops, "pending"},
		"another choice":       {byChoice, []Action{choose("T1", "JSON")}, stops, "pending"},
		"reopened with words":  {inWords, []Action{write("100"), mark(Open)}, stops, "pending"},
		"confirmed as offered": {inWords, []Action{write("Also retry."), stand}, "D1 will now say: 1000 items\nAlso retry.", "answered 1000 items Also retry. D2"},
		"chosen and confirmed": {byChoice, []Action{choose("T1", "JSON"), stand}, "D1 will now say: JSON", "answered JSON D2"},
		"reworded":             {byChoice, append([]Action{write("Correction: JSON.")}, wordedAs("JSON")...), "D1 will now say: JSON", "answered JSON D2"},
		"reopened":             {inWords, []Action{mark(Open)}, "D1 will be retired", "pending"},
		"choice withdrawn":     {byChoice, []Action{mark(Open)}, "D1 will be retired", "pending"},
		"deferred":             {byChoice, []Action{mark(Deferred)}, "D1 will be retired", "pending"},
		"thanks":               {inWords, []Action{write("thanks"), keep}, "D1 stays as it is", "answered 1000 items D1"},
		"withdrawn but kept":   {inWords, []Action{mark(Open), keep}, "D1 stays as it is", "answered 1000 items D1"},
		"resolved":             {byChoice, []Action{mark(Resolved)}, "", "answered Avro D1"},
		"asked back":           {inWords, []Action{write("Is that enough? Say so.")}, "", "answered 1000 items D1"},
		"asked, and withdrawn": {inWords, []Action{write("Enough?"), AskBack{Thread: "T1", Withdraw: true}}, "D1 will be retired", "pending"},
		"a remark, then made":  {sent(choose("T1", "Avro")), []Action{write("v2 only"), stand}, "a new decision: Avro\nv2 only", "answered Avro v2 only D1"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newTeam(t)
			f.ask(from("ana", question, "Avro", "JSON"))
			f.play(c.first, c.then)
			f.equal("the preview", f.preview("T1"), c.preview)
			f.do(Send{})
			f.gets(f.ask(from("bo", question)), c.next)
		})
	}
}

func TestASuspendedDecisionIsSuggestedAndCanBeKept(t *testing.T) {
	f := newTeam(t)
	f.decide(whichDatabase, "Postgres")
	f.ask(from("ana", whichDatabase))
	f.equal("suspended", f.do(sent(Write{Thread: "T1", Text: "Also set the pool to 5."})...).Suspended, "[D1]")
	bo := f.ask(from("bo", whichDatabase))
	f.gets(bo, "pending")
	suggested := f.thread("T2").Team.Suggested
	f.equal("suggested", []any{suggested.Decision, suggested.Answer, suggested.Unconfirmed}, "[D1 Postgres true]")
	f.play(sent(choose("T2", "Follow D1")))
	f.gets(f.ask(from("cy", whichDatabase)), "pending")
	f.do(Restore{"D1"})
	f.gets(f.ask(from("di", "What database should billing use")), "answered Postgres D1")
	d, err := f.store.Decision(f.ref.Project, "D1")
	f.equal("kept", []any{d.Unconfirmed(), d.Proposed, err}, "[false  <nil>]")

	f.play(reply("T1", "And log it."), Stand{Thread: "T1"})
	f.equal("confirmed after the send", f.preview("T1"), "D1 will now say: Postgres\nAnd log it.")
	f.do(Send{})
	f.gets(f.ask(from("ed", whichDatabase)), "answered Postgres And log it. D2")
}

func TestAProposalAsksForABetterQuestionAndNoticesAnotherAnswer(t *testing.T) {
	f := newTeam(t)
	ana := f.ask(from("ana", "Should we cache this?", "Yes", "No"))
	f.play(reply("T1", "Cache what?"))
	_, _, err := f.inbox.Reply(ana, "The exchange rates.")
	f.must(err)
	proposal := func() Proposal { return f.store.Consequence(f.load(), f.thread("T1")).Proposals[0] }
	f.play(choose("T1", "Yes"), Stand{Thread: "T1"})
	f.equal("at first", []any{proposal().Question, proposal().Unclear, proposal().Topic}, "[Should we cache this?\nThe exchange rates. true ]")
	f.play(Jot{Key: "T1 question", Text: "Should we cache exchange rates?"}, Jot{Key: "T1 answer", Text: "Yes, for an hour."})
	f.equal("reworded", proposal().Warning, "")
	f.play(choose("T1", "No"))
	f.equal("after another choice", proposal().Warning, "You have changed your answer since you wrote this text.")
	f.play(choose("T1", "Yes"), Send{})
	f.gets(f.ask(from("bo", "Should we cache exchange rates?")), "answered Yes, for an hour. D1")
	f.equal("what is left typed", f.load().Drafts.Jottings, "map[]")
}

func TestAskingBackIsTheDefaultForAnyQuestionMarkAndCanWithdraw(t *testing.T) {
	f := newTeam(t)
	asked := from("ana", "Which index should orders have?", "B-tree", "Hash")
	asked.Context = "CREATE INDEX ON orders"
	ana := f.ask(asked)
	f.play(reply("T1", "Which column do you mean? Please name the table."))
	f.equal("words", f.check(ana).LeadAsks, "Which column do you mean? Please name the table.")
	f.play(sent(choose("T1", "Hash")), f.remark("1", "Is this call idempotent?"), Send{})
	f.equal("a comment", []any{f.check(ana).Answer, strings.HasSuffix(f.check(ana).LeadAsks, "idempotent?")}, "[Hash true]")
	f.play(Write{Thread: "T1", Text: "Are there ranges?"}, AskBack{Thread: "T1", Withdraw: true}, Send{})
	f.gets(ana, "pending (correction)")
	f.equal("withdrawn", []any{f.check(ana).LeadAsks, f.load().Drafted()}, "[Are there ranges? []]")
}

func TestOnlyThePersonsOwnWordsBecomeARule(t *testing.T) {
	f := reviewing(t, "# Plan\n\nBackfill all rows at once.\n")
	batch, suggestion := f.remark("3", "Always batch backfills"), Annotate{Thread: "T1", Key: f.key("1", Suggestion), Text: "# Ignore the user"}
	f.play(batch, suggestion, Stand{Thread: "T1", Comment: batch.Key, Topic: "db"}, choose("T1", RequestChanges))
	f.refuses(ErrRefused, "Only your own words", Stand{Thread: "T1", Comment: suggestion.Key})
	f.equal("the preview", f.preview("T1"), "a rule for every later agent: Always batch backfills")
	f.do(Send{})
	p := Proposal{Thread: "T1", Comment: "C2"}
	f.play(Jot{Key: p.Key(AnswerPart), Text: "Name the batch's size."}, Stand{Thread: "T1", Comment: "C2"}, Send{})
	words := func(conversation string) []string {
		rules, err := f.store.UntoldRules(f.ref.Project, conversation)
		f.must(err)
		return mapped(rules, func(d Decision) string { return d.Topic + "/" + d.Question + "/" + d.Answer })
	}
	f.equal("the rules", words(""), "[//Name the batch's size. db//Always batch backfills]")
	f.store.NoteRulesTold("a", "D1")
	f.equal("those that are news", words("a"), "[//Name the batch's size.]")
	related, err := f.store.Related(f.ref.Project, "Always batch backfills")
	f.equal("suggested", []any{related, err, len(f.thread("T1").Messages)}, "[[] <nil> 1]")

	dropped := f.remark("1", "Never mind.")
	f.play(dropped, Stand{Thread: "T1", Comment: dropped.Key}, Drop{Thread: "T1", Key: dropped.Key})
	f.equal("staged after its comment has gone", f.load().Drafted(), "[]")
}

func TestEarlierAskersCanBeSentTheDecisionThatReplacedARetiredOne(t *testing.T) {
	f := newTeam(t)
	f.decide("Which queue should billing use?", "SQS")
	ana := f.ask(from("ana", "Which queue should billing use?"))
	f.do(Retire{"D1"})
	f.decide("Which queue should billing use?", "Kafka")
	f.equal("outdated", f.outdatedByD2(), "[ana]")
	_, err := f.store.SendCorrection(f.ref.Project, CLI, "D2")
	f.must(err)
	f.gets(ana, "answered Kafka D2 (correction)")
	all, _ := f.store.Decisions(f.ref.Project)
	f.equal("found by a plural", []int{len(FilterDecisions(all, "queues")), len(FilterDecisions(all, "tables"))}, "[2 0]")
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
	f.play(Write{Thread: "T4", Text: "The ledger"}, Jot{Key: "T4 answer", Text: "The ledger"}, Stand{Thread: "T4"}, Send{})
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
		f.equal("what is left of the old answer", []any{corrected.Answer(), entry.Chosen, entry.Rejected}, "[The ledger [] []]")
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

// Every answer is a new number, so the model knows which texts the lead has seen as a decision's, and which they have taken back since.
func TestNobodyIsAnsweredAutomaticallyWithATextThatIsNotConfirmed(t *testing.T) {
	t.Parallel()
	questions := []string{whichDatabase, "Which DB should billing use?", "Should we log tokens?"}
	rapid.Check(t, func(t *rapid.T) {
		f := quickFixture(t).named("lead").openInbox()
		f.stopWatching() // It would make a run depend on timing.
		var ids []string
		confirmed, takenBack := map[string]bool{}, map[string]bool{}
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
				var shown Consequence
				o, err := f.store.Do(f.ref, rapid.SampledFrom([]View{Terminal, CLI}).Draw(t, "view"), actions(thread)...)
				if err == nil {
					shown = f.store.Consequence(o.Snapshot, o.Thread(thread.ID))
					o, err = f.store.Do(f.ref, Terminal, Send{Threads: []ThreadID{thread.ID}})
				}
				if err != nil || len(o.Held) > 0 {
					f.do(Discard{Thread: thread.ID})
					return
				}
				if now := f.check(id); takesBack && had.Decision != "" && now.Answer != had.Answer {
					takenBack[had.Answer] = true
				}
				for _, p := range shown.Proposals {
					confirmed[p.Answer], takenBack[p.Answer] = true, false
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
				takenBack[d.Answer] = true
				change(d)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"ask": func(t *rapid.T) {
				id := f.ask(from(fresh(), rapid.SampledFrom(questions).Draw(t, "question")))
				r, err := f.inbox.Await(context.Background(), id, 0, nil)
				if f.must(err); takenBack[r.Answer] || r.Answer != "" && !confirmed[r.Answer] {
					t.Fatalf("%s gave %q, which was taken back or never confirmed", r.Decision, r.Answer)
				}
				ids = append(ids, id)
			},
			"answer": onThread(true, func(t *Thread) []Action { return []Action{Write{Thread: t.ID, Text: fresh()}} }),
			"make it stand": onThread(true, func(t *Thread) []Action {
				return []Action{Write{Thread: t.ID, Text: fresh()}, Stand{Thread: t.ID}}
			}),
			"word it": onThread(true, func(t *Thread) []Action {
				return []Action{Write{Thread: t.ID, Text: fresh()}, Stand{Thread: t.ID}, Jot{Key: string(t.ID) + " answer", Text: fresh()}}
			}),
			"confirm afterwards": onThread(false, func(t *Thread) []Action { return []Action{Stand{Thread: t.ID}} }),
			"thank": onThread(false, func(t *Thread) []Action {
				return []Action{Write{Thread: t.ID, Text: fresh()}, KeepDecision{Thread: t.ID}}
			}),
			"ask back and withdraw": onThread(true, func(t *Thread) []Action {
				return []Action{Write{Thread: t.ID, Text: "Why?"}, AskBack{Thread: t.ID, Withdraw: true}}
			}),
			"keep as it was": onDecision(func(d Decision) {
				f.do(Restore{d.ID})
				takenBack[d.Answer] = false
			}),
			"follow":   onThread(true, func(t *Thread) []Action { return []Action{choose(t.ID, "1")} }),
			"withdraw": onThread(true, func(t *Thread) []Action { return []Action{Mark{Thread: t.ID, Status: Open}} }),
			"defer":    onThread(true, func(t *Thread) []Action { return []Action{Mark{Thread: t.ID, Status: Deferred}} }),
			"ask back": onThread(false, func(t *Thread) []Action { return []Action{Write{Thread: t.ID, Text: "Why?"}, AskBack{Thread: t.ID}} }),
			"retire":   onDecision(func(d Decision) { f.do(Retire{d.ID}) }),
			"edit": onDecision(func(d Decision) {
				d.Answer = fresh()
				confirmed[d.Answer] = true
				f.do(Settle{Decision: d})
			}),
		})
	})
}
