package state

import (
	"fmt"
	"strings"
	"testing"
)

// talk is a comment's whole conversation.
func talk(p Placed) string {
	turns := append(p.Earlier.Turns(), Said{By: PersonSide, Text: p.Text})
	if p.Reply != "" {
		turns = append(turns, Said{By: AgentSide, Text: p.Reply})
	}
	return strings.Join(mapped(turns, func(s Said) string { return string(s.By[:1]) + ": " + s.Text }), " / ")
}

func answering(words string) Update {
	return Update{Thread: "T1", Comments: []CommentReply{{"C1", words}}}
}

func (f *fixture) question(lines, words string) (Annotate, SendQuestion) {
	key := f.key(lines, Query)
	return Annotate{Thread: "T1", Key: key, Text: words}, SendQuestion{"T1", key}
}

func TestACommentIsAConversation(t *testing.T) {
	f := reviewing(t, steps)
	f.sendAndHear(Annotate{Thread: "T1", Key: f.key("5", Strikeout), Text: "It locks."})
	f.writePlan("Intro.\n\n" + steps)
	f.play(answering("It is needed."), answering("It is needed."), answering("For billing."))
	f.play(f.remark("c1", "Then batch it."))
	f.equal("staged", talk(f.placed()[0]), "p: It locks. / a: It is needed.\n\nFor billing. / p: Then batch it.")
	f.refuses(ErrRefused, "C1 has unsent words already", Edit{Thread: "T1", Anchor: ReplyKey("C1", true), To: "?"})
	f.refuses(ErrNotFound, "no comment C7", f.remark("C7", "?"))

	f.play(Send{})
	n := f.hears("commented T1 Then batch it.").Print[0]
	f.equal("the notice", fmt.Sprint(n.Comment, " ", n.Place, " ", n.Follows, n.Again), "C1 plan.md:7 true false")
	f.play(answering("No."), Repeat{Thread: "T1", Comment: "C1"}, Send{})
	f.hears("commented T1 Then batch it.")
	f.play(Update{Thread: "T1", Message: "Well."}, Repeat{Thread: "T1", Comment: "C1"})
	f.equal("sent again twice", talk(f.placed()[0]), "p: It locks. / a: It is needed.\n\nFor billing. / p: Then batch it. / a: No. / p: Then batch it.")
	f.equal("it is one comment, and still a strike", fmt.Sprint(len(f.placed()), " ", f.placed()[0].Kind), "1 strike")
}

func TestAQuestionOnALineLeavesByItselfAndIsAnsweredThere(t *testing.T) {
	f := reviewing(t, steps)
	ask, send := f.question("5", "How many rows?")
	f.play(Viewed{Thread: "T1"}, f.remark("7", "Too soon."), choose("T1", RequestChanges), ask)
	f.equal("asked", f.do(send).Asked, "[T1]")
	f.refuses(ErrRefused, "sent or discarded already", send)
	h := f.hears("asked T1 How many rows?")
	f.equal("its place, and that it is owed", fmt.Sprint(h.Print[0].Place, " ", h.Print[0].Place.Quote, " ", len(h.Owed), len(h.Asked)), "plan.md:5 Backfill in one transaction. 1 1")

	f.writePlan(steps + "\nThe agent has gone on writing.\n")
	f.equal("the answer asks nothing", f.apply(answering("Two million.")).Results[0].Asks, "false")
	t1 := f.thread("T1")
	f.equal("the review is as it was", fmt.Sprint(t1.Rev, t1.LastRound(), t1.Unanswered(), t1.HasAnswer(), f.draft("T1").Flagged(t1)), "1 1 true false false")
	f.equal("the comments", f.comments(), "C1 answered 5; unsent 7")
	f.equal("owed", f.agent.Collect(ample).Owed, "[]")

	f.play(Annotate{Thread: "T1", Key: ReplyKey("C1", true), Text: "And a day?"}, SendQuestion{"T1", ReplyKey("C1", true)})
	f.hears("asked T1 And a day?")
	f.play(answering("Ten."), f.remark("C1", "Then batch it."), Send{})
	f.hears("replied T1 Request changes; commented T1 Then batch it.; commented T1 Too soon.")
	f.equal("the whole exchange", talk(f.placed()[0]), "p: How many rows? / a: Two million. / p: And a day? / a: Ten. / p: Then batch it.")
	f.equal("in the order of time", mapped(f.thread("T1").Conversation(), func(m Message) string { return m.Comments[0].Text }), "[How many rows? And a day? Then batch it.]")
}

func TestASendOfOnlyQuestionsIsNoAnswerAndIsNeverHeld(t *testing.T) {
	f := reviewing(t, steps)
	ask, _ := f.question("5", "Why?")
	f.play(ask)
	f.writePlan("Intro.\n\n" + steps)
	f.play(reviewPlan, Send{})
	f.equal("its line now", f.hears("asked T1 Why?").Print[0].Place, "plan.md:7")
	f.equal("the thread", fmt.Sprint(f.thread("T1").Unanswered(), f.draft("T1") == nil), "true true")
}

func TestAKillBetweenTheTwoWritesSendsAQuestionOnce(t *testing.T) {
	f := reviewing(t, steps)
	ask, send := f.question("5", "Why?")
	f.play(f.remark("7", "Too soon."), ask)
	before := content(f.file("drafts"))
	f.play(send)
	f.overwrite(f.file("drafts"), before)
	f.process().play(Send{})
	f.hears("asked T1 Why?; commented T1 Too soon.")
}

func TestAQuestionOnATurnKeepsItsThreadAndReachesTheAgent(t *testing.T) {
	a := newTurner(t, "a.go", "1\n")
	a.works(func() { a.edits("a.go", "2\n") })
	ask, send := a.question("a.go:1", "Why 2?")
	a.play(ask, send)
	a.equal("what would wake it", told(a.store.Pending(a.agent.self()).Fresh), "asked T1 Why 2?")
	a.heard()
	a.play(answering("It is even."))
	a.equal("the comment", a.comments(), "C1 answered 1")
	a.equal("still to be accepted", a.own().Unanswered(), "true")
}

func TestQuestionsTravelInAnExport(t *testing.T) {
	f := reviewing(t, steps)
	ask, send := f.question("5", "Why?")
	f.play(ask, send, answering("Speed."))
	export, err := f.store.Export(f.ref)
	f.must(err)
	data, err := export.JSON()
	f.must(err)
	other := quickFixture(t)
	other.imports(string(data))
	other.equal("imported", talk(other.placed()[0]), "p: Why? / a: Speed.")
}

func TestAQuestionOnAReplyStaysBesideItWhenTheAnswerEndsATurn(t *testing.T) {
	a := newTurner(t, "a.go", "1\n")
	a.prompt("Plan it")
	a.says("I would drop the table.")
	ask, send := a.question("1", "Which?")
	a.play(ask, send)
	a.heard()
	a.wake()
	a.play(answering("Orders."))
	a.says("I have answered there.")
	a.equal("the comment", a.comments(), "C1 answered 1")
}
