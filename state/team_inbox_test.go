package state

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"
)

// team is a fixture in the lead's session, with its inbox open.
type team struct {
	*fixture
	inbox *Desk
}

func newTeam(t *testing.T) *team {
	t.Parallel()
	return quickFixture(t).named("lead").openInbox()
}

func (f *fixture) openInbox() *team {
	inbox, err := f.store.OpenDesk(f.ref.Project)
	f.must(err)
	f.t.Cleanup(inbox.Close)
	return &team{f, inbox}
}

const whichDatabase = "Which database should billing use?"

func from(name, question string, options ...string) Ask {
	return Ask{Caller: Caller{Name: name}, Question: question, Options: options}
}

func (f *team) ask(a Ask) string {
	f.t.Helper()
	asked, err := f.inbox.Ask(a)
	f.must(err)
	return asked.ID
}

func (f *team) check(id string) Response {
	f.t.Helper()
	r, err := f.inbox.Await(context.Background(), id, 0, nil)
	f.must(err)
	return r
}

// gist sums a response up, as in "answered Postgres D1 (correction)".
func gist(r Response) string {
	words := append([]string{string(r.Status), r.Answer, string(r.Decision), r.Remark}, append(r.Earlier, r.RuledOut...)...)
	if r.Deferred {
		words = append(words, "(deferred)")
	}
	if r.Correction {
		words = append(words, "(correction)")
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func (f *team) gets(id, want string) {
	f.t.Helper()
	f.equal("the response", gist(f.check(id)), want)
}

func (f *fixture) decide(question, answer string) Decision {
	f.t.Helper()
	d, err := f.store.Decide(f.ref.Project, Decision{Topic: "topic", Question: question, Answer: answer})
	f.must(err)
	return d
}

func TestWhatTheAskerGetsForEachThingThatTheLeadDoes(t *testing.T) {
	mark := func(s Status) Action { return Mark{Thread: "T1", Status: s} }
	write := func(text string) Action { return Write{Thread: "T1", Text: text} }
	for want, steps := range map[string][]any{
		"pending":                                     {choose("T1", "1"), write("only a draft")},
		"answered Postgres":                           {sent(choose("T1", "1"))},
		"answered MySQL with replicas":                {sent(choose("T1", "2"), write("with replicas"))},
		"answered On #costs: too high":                {sent(Write{Thread: "T1", Anchor: "costs", Text: "too high"})},
		"answered Neither":                            {sent(write("Neither"), mark(Resolved))},
		"answered Mine":                               {AddOption{Thread: "T1", Label: "Mine"}, sent(choose("T1", "3"))},
		"answered Kept":                               {reply("T1", "Kept"), sent(mark(Resolved))},
		"closed":                                      {sent(mark(Resolved))},
		"pending after the audit (deferred)":          {sent(write("after the audit"), mark(Deferred))},
		"closed MySQL":                                {sent(write("later"), mark(Deferred)), Eliminate{Option: "T1.2"}, sent(mark(Resolved))},
		"pending MySQL: no licence":                   {Eliminate{Option: "T1.2", Reason: "no licence"}, Recommend{Option: "T1.1"}},
		"answered Second First (correction)":          {reply("T1", "First"), reply("T1", "Second")},
		"pending (correction)":                        {sent(write("First"), mark(Resolved)), sent(mark(Open))},
		"closed (correction)":                         {sent(write("First"), mark(Resolved)), sent(mark(Open)), sent(mark(Resolved))},
		"answered MySQL (correction)":                 {sent(choose("T1", "1")), sent(mark(Open)), sent(choose("T2", "2"))},
		"pending on hold (deferred) (correction)":     {reply("T1", "First"), sent(write("on hold"), mark(Deferred))},
		"answered Image: https://example.com/erd.png": {sent(Attach{Thread: "T1", Image: Image{URL: "https://example.com/erd.png"}})},
	} {
		t.Run(want, func(t *testing.T) {
			f := newTeam(t)
			id := f.ask(from("ana", whichDatabase, "Postgres", "MySQL"))
			f.play(steps...)
			f.gets(id, want)
			f.gets(id, want)
		})
	}
}

func TestOnlyQuestionsThatAreSafelyTheSameShareAThread(t *testing.T) {
	with := func(a Ask, context string) Ask { a.Context = context; return a }
	for name, c := range map[string]struct {
		first, second Ask
		threads       string
	}{
		"reworded":            {from("ana", whichDatabase), from("bo", "what database does billing use"), "1"},
		"options reordered":   {from("ana", whichDatabase, "A", "B"), from("bo", whichDatabase, "B", "A"), "1"},
		"long":                {with(from("ana", strings.Repeat("why\n", 200)), "c"), with(from("bo", strings.Repeat("why\n", 200)), "c"), "1"},
		"leaning, in context": {with(from("ana", "Is this OK?"), "a diff"), with(from("bo", "Is this OK?"), "a diff"), "1"},
		"a retry":             {from("ana", "Is this OK?"), from("ana", "Is this OK?"), "1"},
		"leaning":             {from("ana", "Is this OK?"), from("bo", "Is this OK?"), "2"},
		"other context":       {with(from("ana", whichDatabase), "for tests"), with(from("bo", whichDatabase), "for production"), "2"},
		"other options":       {from("ana", whichDatabase, "A", "B"), from("bo", whichDatabase, "A", "C"), "2"},
		"negated":             {from("ana", "Should we log tokens?"), from("ana", "Should we not log tokens?"), "2"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newTeam(t)
			f.ask(c.first)
			f.ask(c.second)
			f.equal("threads", len(f.load().Threads), c.threads)
		})
	}
}

func TestTicksAndLanesFollowTheAskers(t *testing.T) {
	f := newTeam(t)
	ana, bo := f.ask(from("ana", whichDatabase)), f.ask(from("bo", whichDatabase))
	f.play(reply("T1", "Postgres"))
	standing := func() []any {
		s := f.load()
		return []any{s.Threads[0].Lane(), s.Threads[0].Told(), s.Delivery(s.Threads[0].Messages[0].Feedback), s.DeliveryOf(s.Threads[0], 0)}
	}
	f.check(ana)
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := f.inbox.Await(gone, bo, time.Hour, nil)
	f.must(err)
	f.equal("one told, one hung up", standing(), "[Waiting on agent 1 0 0]")
	f.gets(f.ask(from("bo", whichDatabase)), "answered Postgres")
	f.equal("both told", standing(), "[Resolved 2 1 1]")
	f.gets(f.ask(from("cy", whichDatabase)), "pending") // The answer was a one-off.
}

func TestADeferralEndsOneWait(t *testing.T) {
	f := newTeam(t)
	id := f.ask(from("ana", whichDatabase))
	f.play(sent(Mark{Thread: "T1", Status: Deferred}))
	r, err := f.inbox.Await(t.Context(), id, time.Hour, nil)
	f.must(err)
	f.equal("the first wait", gist(r), "pending (deferred)")
	answered := make(chan Response)
	go func() { r, _ := f.inbox.Await(t.Context(), id, patience, nil); answered <- r }()
	f.process().play(reply("T1", "Postgres"))
	f.equal("the second", gist(<-answered), "answered Postgres")
}

func TestAnIDFindsItsAnswerInTheArchiveAndIsInNoFile(t *testing.T) {
	f := newTeam(t)
	var ids []string
	var answers []Action
	for n := 1; n <= 230; n++ {
		ids = append(ids, f.ask(from(fmt.Sprint("agent ", n), fmt.Sprintf("Should we keep %d replicas?", n))))
		answers = append(answers, Write{Thread: threadID(n), Text: fmt.Sprint("Answer ", n)})
	}
	if _, secret, _ := strings.Cut(ids[0], "-"); len(secret) < 26 || strings.Contains(content(f.file("sessions")), secret) {
		t.Fatalf("%s is short, or in the session's file", ids[0])
	}
	f.play(sent(answers...))
	_, err := f.store.update(f.ref, func(x *tx) error {
		for _, thread := range x.Threads {
			old := x.editThread(thread)
			old.Messages = []Message{old.Messages[0]}
			old.Messages[0].At = x.now.Add(-waitForAskers - time.Minute)
		}
		return nil
	})
	f.must(err)
	f.eventually("unfetched answers were archived", func() bool { return f.load().Archived == 30 })
	f.equal("records left", len(f.load().Feedback), "200")
	again := f.process().openInbox()
	again.gets(ids[0], "answered Answer 1")
	for _, wrong := range []string{"", "T1", "q1", "q1-", "q999-x", "q2" + ids[0][2:], f.thread("T230").Questions[0].ID, "q230-" + f.thread("T230").Questions[0].Keys[0]} {
		if _, err := again.inbox.Await(t.Context(), wrong, 0, nil); !errors.Is(err, ErrNotFound) {
			t.Errorf("%q: %v", wrong, err)
		}
	}
}

func TestALocalAgentNeverGetsATeammatesQuestion(t *testing.T) {
	f := newTeam(t)
	id := f.ask(from("ana", whichDatabase))
	f.agent.Use(f.ref)
	f.refuses(ErrRefused, "teammate's question", Update{Thread: "T1", Status: Resolved})
	f.equal("its own post", f.apply(Post{Title: whichDatabase}).Results[0].Thread, "T2")
	f.play(reply("T1", "Postgres"))
	f.equal("orphans", f.hears("").Orphans, "[]")
	f.gets(id, "answered Postgres")
}

func TestLimitsOnQuestions(t *testing.T) {
	f := newTeam(t)
	refused := func(a Ask, words string) {
		t.Helper()
		before := content(f.file("sessions"))
		if _, err := f.inbox.Ask(a); err == nil || !strings.Contains(err.Error(), words) || content(f.file("sessions")) != before {
			t.Fatalf("got %v, want %q and no change", err, words)
		}
	}
	f.ask(Ask{Question: "Why?", Context: strings.Repeat("x", maxQuestion-4)})
	refused(Ask{Question: "Why?", Context: strings.Repeat("x", maxQuestion-3)}, "64 KiB")
	refused(from("ana", " \n"), "empty")
	refused(from(strings.Repeat("n", 101), "Why?"), "limit is 100")
	refused(from("ana", "Why?", make([]string, 51)...), "limit is 50")
	for _, caller := range []Caller{{Name: "ana"}, {Line: "one connection"}} {
		for n := range maxPending {
			f.ask(Ask{Caller: caller, Question: fmt.Sprintf("Should we keep %d replicas?", n)})
		}
		refused(Ask{Caller: caller, Question: whichDatabase}, "100 questions pending")
		f.ask(Ask{Caller: caller, Question: "Should we keep 7 replicas?"})
	}
	f.ask(from("bo", whichDatabase))
	f.equal("filtered by asker", threadIDs(f.load().Lanes(Filter{terms: []func(*Thread) bool{func(t *Thread) bool { return t.mentions("bo") }}})[AttentionLane]), "[T102]")
	f.decide("Should we squash commits?", "Yes")
	f.inbox.automatic = allowance{clock(), maxAutomatic - 1}
	f.ask(from("cy", "Should we squash commits?"))
	_, err := f.inbox.Ask(from("di", "Should we squash commits?"))
	f.equal("past the automatic answers' limit", errors.Is(err, ErrTooLarge), "true")
}

func TestAFloodUnderManyNamesMeetsTheSessionsLimit(t *testing.T) {
	f := newTeam(t)
	var flood sync.WaitGroup
	errs := make([]error, maxUnresolved+1)
	for n := range errs {
		flood.Go(func() { _, errs[n] = f.inbox.Ask(from(fmt.Sprint(n), fmt.Sprintf("Keep %d replicas?", n))) })
	}
	flood.Wait()
	f.equal("refusals", errors.Join(errs...), "The lead has 2,000 unresolved questions, which is the limit. Ask again later.")
	f.equal("threads", len(f.load().Threads), "2000")
}
