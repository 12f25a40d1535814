package state

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func (f *team) replies(id, words string) (late bool) {
	f.t.Helper()
	_, late, err := f.inbox.Reply(id, words)
	f.must(err)
	return late
}

func (f *team) isAsked(id, want string) {
	f.t.Helper()
	f.equal("what the lead asks", f.check(id).LeadAsks, want)
}

func TestWhichWordsAskBack(t *testing.T) {
	write := func(text string) Action { return Write{Thread: "T1", Text: text} }
	for name, c := range map[string]struct {
		steps      []any
		gets, asks string
	}{
		"a question mark":  {[]any{sent(write("Which fence?\n"))}, "pending", "Which fence?"},
		"a wide one":       {[]any{sent(write("哪个？"))}, "pending", "哪个？"},
		"on purpose":       {[]any{sent(write("Say more."), AskBack{Thread: "T1"})}, "pending", "Say more."},
		"twice":            {[]any{reply("T1", "Which?"), reply("T1", "And why?")}, "pending", "Which?\n\nAnd why?"},
		"when deferred":    {[]any{sent(Mark{Thread: "T1", Status: Deferred}), reply("T1", "Still needed?")}, "pending", "Still needed?"},
		"after an answer":  {[]any{reply("T1", "Postgres"), reply("T1", "Did it work?")}, "answered Postgres", "Did it work?"},
		"meant as answer":  {[]any{sent(write("Why not both?"), AskBack{Thread: "T1", Off: true})}, "answered Why not both?", ""},
		"with a choice":    {[]any{sent(write("OK?"), choose("T1", "1"))}, "answered Postgres OK?", ""},
		"made standing":    {[]any{sent(write("Why not both?"), Stand{Thread: "T1"})}, "answered Why not both? D1", ""},
		"answered instead": {[]any{reply("T1", "Which?"), reply("T1", "Postgres")}, "answered Postgres", ""},
		"closed instead":   {[]any{reply("T1", "Which?"), sent(Mark{Thread: "T1", Status: Resolved})}, "closed", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newTeam(t)
			id := f.ask(from("ana", whichDatabase, "Postgres", "MySQL"))
			f.play(c.steps...)
			f.gets(id, c.gets)
			f.isAsked(id, c.asks)
		})
	}
}

func TestEachAskerIsAskedAndRepliesByName(t *testing.T) {
	f := newTeam(t)
	ana, bo := f.ask(from("ana", whichDatabase)), f.ask(from("bo", whichDatabase))
	f.play(reply("T1", "How many rows?"))
	for _, id := range []string{ana, bo, f.ask(from("cy", whichDatabase))} {
		r, err := f.inbox.Await(t.Context(), id, time.Hour, nil)
		f.must(err)
		f.equal("the wait", r.LeadAsks, "How many rows?")
	}
	f.equal("all told", f.thread("T1").Lane(), "Waiting on agent")

	f.replies(ana, "A million")
	f.replies(ana, "A million")
	f.isAsked(ana, "")
	f.isAsked(bo, "How many rows?")
	f.equal("after a reply", f.thread("T1").Lane(), "Needs your attention")
	f.play(Write{Thread: "T1", Text: "Postgres"})
	f.replies(bo, "Ten")
	f.equal("an answer from before bo's reply", f.do(Send{}).Held, "[T1]")
	f.play(sent(Look{Thread: "T1"}))
	f.gets(ana, "answered Postgres")

	f.equal("late", f.replies(bo, "Twenty, rather"), "true")
	f.gets(ana, "answered Postgres")
	var said []string
	for _, m := range f.thread("T1").Messages {
		said = append(said, m.From+":"+m.Text)
	}
	f.equal("the thread", strings.Join(said, "|"), ":How many rows?|ana:A million|bo:Ten|:Postgres|bo:Twenty, rather")
}

func TestTheSameWordsToANewQuestionAreANewReply(t *testing.T) {
	f := newTeam(t)
	id := f.ask(from("ana", whichDatabase))
	for _, question := range []string{"Is it large?", "Is it hot?"} {
		f.play(reply("T1", question))
		f.isAsked(id, question)
		f.replies(id, "Yes")
		f.isAsked(id, "")
	}
	for words, kind := range map[string]error{" \n": ErrInvalid, strings.Repeat("x", maxQuestion+1): ErrTooLarge} {
		if _, _, err := f.inbox.Reply(id, words); !errors.Is(err, kind) {
			t.Errorf("a reply of %d bytes: %v", len(words), err)
		}
	}
}

func TestAskingBackLeavesAnAutomaticAnswerAndItsDecision(t *testing.T) {
	f := newTeam(t)
	f.decide(whichDatabase, "Postgres")
	id := f.ask(from("ana", whichDatabase))
	f.play(reply("T1", "Is this for the ledger?"))
	f.equal("on her next result", f.inbox.Corrections(Caller{Name: "ana"})[0].LeadAsks, "Is this for the ledger?")
	f.replies(id, "No")
	f.gets(id, "answered Postgres D1")
	f.equal("decisions", f.standing(), "D1 Postgres +0")
	filter, err := ParseFilter("is:automatic")
	f.must(err)
	f.ask(from("bo", "Should we log tokens?"))
	f.equal("is:automatic", threadIDs(f.load().Lanes(filter)[AttentionLane]), "[T1]")
}

func TestWhatNoTeammateWouldGetIsRefused(t *testing.T) {
	f := newTeam(t)
	id := f.ask(from("ana", whichDatabase, "Postgres", "MySQL"))
	f.refuses(ErrRefused, "Teammates get only", Send{})
	f.refuses(ErrRefused, "Teammates get only", SendNote{Text: "Hello"})
	f.play(Recommend{Option: "T1.2", Reason: "cheaper"})
	f.equal("the recommendation", f.check(id).Recommended, "MySQL: cheaper")
	f.agent.Use(f.ref)
	f.play(finding("The lead's own"), SendNote{Text: "Hello"})
	f.hears("added a note Hello")
}
