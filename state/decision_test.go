package state

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
)

// standing sums the decisions up, as in "D1 Postgres +1; D2 retired".
func (f *fixture) standing() string {
	all, err := NewStore(f.store.Home()).Decisions(f.ref.Project)
	f.must(err)
	var list []string
	for _, d := range all {
		switch {
		case d.SupersededBy != "":
			list = append(list, fmt.Sprint(d.ID, " by ", d.SupersededBy))
		case !d.Standing():
			list = append(list, fmt.Sprint(d.ID, " retired"))
		default:
			list = append(list, fmt.Sprint(d.ID, " ", d.Answer, " +", len(d.Wordings)))
		}
	}
	return strings.Join(list, "; ")
}

func TestAnAnswerBecomesStandingOnlyWhenItIsSent(t *testing.T) {
	t.Parallel()
	f := quickFixture(t)
	f.play(design(), finding("Other"), Stand{Thread: "T1", Topic: "billing"}, choose("T1", "Outbox"), Discard{Thread: "T1"}, Undo{})
	f.equal("staged", f.standing(), "")
	f.refuses(ErrNotFound, "T9", []Action{Send{}, choose("T9", "1")})
	f.equal("after a refusal", f.standing(), "")
	f.equal("made", f.do(Send{}).Decided, "[D1]")
	f.equal("the message", f.thread("T1").Messages[0].Decision, "D1")
	f.refuses(ErrRefused, "no answer", sent(Mark{Thread: "T2", Status: Resolved}, Stand{Thread: "T2"}))
	f.play(Stand{Thread: "T2"}, Stand{Thread: "T2", Off: true}, sent(choose("T2", "Fix")))
	f.equal("unmarked", f.standing(), "D1 Outbox +0")
	f.play(sent(Stand{Thread: "T2"}), sent(Stand{Thread: "T2"}))
	f.equal("made afterwards, once", f.standing(), "D1 Outbox +0; D2 Fix +0")
}

func TestDecisionsAreSupersededAndNeverErased(t *testing.T) {
	f := newTeam(t)
	f.decide(whichDatabase, "MySQL")
	f.decide(whichDatabase, "MySQL")
	d := f.decide("what database does billing use", "Postgres")
	d.Wordings = []string{"Where do invoices live?", "where do invoices live"}
	_, err := f.store.Decide(f.ref.Project, d)
	f.must(err)
	f.equal("edited", f.standing(), "D1 by D2; D2 by D3; D3 Postgres +1")
	if _, err := f.store.Decide(f.ref.Project, Decision{ID: "D2", Topic: "t", Question: "q", Answer: "a"}); !errors.Is(err, ErrRefused) {
		t.Fatalf("editing what is superseded: %v", err)
	}
	f.decide("Where do invoices live?", "S3")
	f.do(Retire{"D4"})
	f.equal("a wording taken over", f.standing(), "D1 by D2; D2 by D3; D3 Postgres +0; D4 retired")
	f.gets(f.ask(from("ana", whichDatabase)), "answered Postgres D3")
	f.gets(f.ask(from("ana", "Where do invoices live?")), "pending")
}

func TestProcessesDecideAtOnceAndLeaveADamagedFileAlone(t *testing.T) {
	f := newTeam(t)
	var all sync.WaitGroup
	for n := range 8 {
		all.Go(func() { f.process().decide(fmt.Sprintf("Keep %d replicas?", n), "Yes") })
	}
	all.Wait()
	f.equal("decisions", strings.Count(f.standing(), "Yes"), "8")
	path := f.store.decisionsPath(f.ref.Project)
	for _, text := range []string{`{"format":1,"decisions":[`, `{"format":4}`, `{"format":1,"decisions":[{"id":"D7"}]}`} {
		f.overwrite(path, text)
		_, err := f.store.Decide(f.ref.Project, Decision{Topic: "t", Question: "q", Answer: "a"})
		if !errors.As(err, new(*FileError)) || content(path) != text {
			t.Fatalf("%s: %v", text, err)
		}
		f.gets(f.ask(from("ana", whichDatabase)), "pending")
	}
}

func TestASuggestionIsAcceptedWithOneChoiceAndTaught(t *testing.T) {
	f := newTeam(t)
	const reworded, qualified = "Which DB should we pick for billing?", "Which database should billing use in tests?"
	first, second := f.ask(from("ana", reworded)), f.ask(from("ana", qualified))
	f.process().decide("Which DB should billing use?", "Postgres")
	f.eventually("the decision was suggested", func() bool { return f.thread("T2").Team.Suggested.Decision == "D1" })
	f.gets(first, "pending")
	f.play(sent(choose("T1", "1"), choose("T2", "Follow D1"), Write{Thread: "T2", Text: "in a container"}))
	f.gets(first, "answered Postgres D1")
	f.gets(second, "answered Postgres in a container D1")
	f.equal("the wording that matched", f.check(f.ask(from("bo", reworded))).Matched, reworded)
	f.gets(f.ask(from("bo", qualified)), "pending")

	f.play(choose("T4", "1"))
	f.do(Retire{"D1"})
	f.eventually("the suggestion was withdrawn", func() bool { return f.thread("T4").QuickReplies == nil })
	f.equal("held", f.do(Send{}).Held, "[T4]")
}

func TestOptionsThatADecisionNeverSawAreNotAnsweredAutomatically(t *testing.T) {
	f := newTeam(t)
	f.ask(from("ana", whichDatabase, "Postgres", "MySQL"))
	f.play(sent(choose("T1", "1"), Stand{Thread: "T1"}))
	f.decide("Should we log tokens?", "No, never.")
	f.gets(f.ask(from("bo", whichDatabase, "mysql", "postgres")), "answered Postgres D1")
	f.gets(f.ask(from("bo", whichDatabase, "Postgres", "Spanner")), "pending")
	f.gets(f.ask(from("bo", "Should we log tokens?", "Yes", "No")), "answered No, never. D2")
	f.gets(f.ask(from("bo", "Should we log tokens?", "Hashed", "Truncated")), "pending")
}

func TestOverrulingReachesThatAskerAlone(t *testing.T) {
	f := newTeam(t)
	f.decide(whichDatabase, "Postgres")
	ana, bo := f.ask(from("ana", whichDatabase)), f.ask(from("bo", whichDatabase))
	f.ask(from("ana", whichDatabase))
	f.equal("counts", f.load().Counts(), "{0 0 0 0 2 0}")
	f.play(sent(Write{Thread: "T1", Text: "Use the ledger"}, KeepDecision{Thread: "T1"}))
	f.equal("bo's corrections", f.inbox.Corrections(Caller{Name: "bo"}), "[]")
	f.equal("nobody's", f.inbox.Corrections(Caller{}), "[]")
	f.equal("ana's", gist(f.inbox.Corrections(Caller{Name: "ana"})[0]), "answered Use the ledger (correction)")
	f.equal("ana's again", f.inbox.Corrections(Caller{Name: "ana"}), "[]")
	f.gets(ana, "answered Use the ledger (correction)")
	f.gets(bo, "answered Postgres D1")
	_, given, err := f.store.AutomaticAnswers(f.ref.Project)
	f.must(err)
	f.equal("listed", []any{threadIDs(given["D1"]), given["D1"][0].Overruled(), given["D1"][1].Overruled()}, "[[T2 T1] false true]")

	f.gets(f.ask(from("cy", whichDatabase)), "pending")
	f.play(sent(choose("T3", "Follow D1")))
	f.gets(f.ask(from("di", whichDatabase)), "answered Postgres D1")
	f.play(sent(Mark{Thread: "T2", Status: Open}))
	f.gets(bo, "pending (correction)")
}

func TestEscalatingQueuesTheQuestionUnderBothIDs(t *testing.T) {
	f := newTeam(t)
	f.decide(whichDatabase, "Postgres")
	first := f.ask(from("ana", whichDatabase))
	second := f.ask(Ask{Caller: Caller{Name: "ana"}, Question: whichDatabase, Context: "It runs offline.", Escalate: true})
	f.gets(first, "pending")
	f.gets(f.ask(from("bo", whichDatabase)), "answered Postgres D1")
	f.equal("for the lead", []any{f.thread("T2").Team.Escalated, f.thread("T2").QuickReplies}, "[true [Follow D1]]")
	f.play(reply("T2", "SQLite"))
	f.gets(first, "answered SQLite")
	f.gets(second, "answered SQLite")
}

func TestSearchingDecisions(t *testing.T) {
	t.Parallel()
	f := quickFixture(t)
	f.decide(whichDatabase, "Postgres, behind a pool")
	f.decide("How big should the pool be?", "20")
	for query, want := range map[string]string{"": "D2 D1", "pools": "D2 D1", "postgres": "D1", "d1": "D1", "the databases": "D1", "kafka": ""} {
		found, err := f.store.SearchDecisions(f.ref.Project, query)
		f.must(err)
		var ids []string
		for _, d := range found {
			ids = append(ids, string(d.ID))
		}
		f.equal(query, strings.Join(ids, " "), want)
	}
}
