package state

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func (a *turner) doing() string {
	s := a.status()
	return strings.TrimSpace(fmt.Sprint(s.Doing, " ", s.Detail))
}

func TestAnAgentsStateFollowsItsEvents(t *testing.T) {
	a := newTurner(t)
	ask := func(call, subagent string) {
		a.hears(TurnEvent{Kind: AskedPermission, Calls: []string{call}, Text: "Bash: " + call, Subagent: subagent})
	}
	a.hears(TurnEvent{Kind: AgentStarted})
	a.equal("at the start", a.doing(), "idle")
	a.prompt("Mend the build")
	a.equal("after a prompt", a.doing(), "working Mend the build")
	advance(3 * time.Minute)
	a.equal("with no sign", a.doing(), "silent Mend the build")
	ask("make", "")
	ask("rm", "helper")
	a.hears(TurnEvent{Kind: UsedTool, Calls: []string{"a call beside it"}})
	a.equal("at a prompt", fmt.Sprint(a.doing(), " ", a.status().State), "permission Bash: make idle")
	a.hears(TurnEvent{Kind: UsedTool, Calls: []string{"make"}})
	a.says("I have started.\n\n```\nmake\n```")
	a.equal("at its helper's", a.doing(), "permission Bash: rm")
	a.hears(TurnEvent{Kind: SubagentEnded, Subagent: "helper"})
	a.equal("at the end", a.doing(), "finished make")
	a.prompt("Again")
	a.hears(TurnEvent{Kind: TurnFailed, Text: "API Error: 429"})
	a.equal("after an error", fmt.Sprint(a.doing(), " ", a.own().Unanswered(), " ", a.own().Body), "failed API Error: 429 true **Stopped:** API Error: 429")
	a.prompt("Once more")
	ask("make", "")
	a.hears(TurnEvent{Kind: TurnInterrupted})
	a.equal("after Esc", fmt.Sprint(a.doing(), " ", a.own().Unanswered()), "interrupted false")
	a.prompt("Ask me")
	a.apply(Post{Title: "Which?"})
	a.says("I have asked.")
	a.equal("with a thread posted", fmt.Sprint(a.doing(), " ", a.own().Unanswered()), "waiting I have asked. false")
}

func TestEventsMayComeTwiceLateOrNotAtAll(t *testing.T) {
	a := newTurner(t)
	a.turn = 1
	first, end := a.event(TurnEvent{Kind: Prompted, Typed: true, Text: "First"}), a.event(saying("One."))
	tool := a.event(TurnEvent{Kind: UsedTool, Calls: []string{"x"}})
	permission := a.event(TurnEvent{Kind: AskedPermission, Calls: []string{"x"}, Text: "Bash: x"})
	replay := func(events ...TurnEvent) {
		for _, e := range events {
			tick()
			e.At = clock()
			a.must(a.store.Observe(e))
		}
	}
	shown := func() string {
		return fmt.Sprint(a.doing(), " / ", a.own().Title, " / ", a.own().Body, " / ", a.own().Unanswered())
	}
	replay(end, first, tool, permission, end, first)
	a.equal("in any order", shown(), "finished One. / First / One. / true")
	a.equal("its revision", a.own().Rev, "2")

	a.prompt("Second")
	late := a.event(saying("Two."))
	a.prompt("Third")
	replay(late, end, first)
	a.equal("an end after the next prompt", shown(), "working Third / First / Two. / false")
	a.says("Three.")

	a.turn++
	a.Write("a.txt", "mine\n")
	a.edits("b.txt", "B\n")
	a.equal("without its prompt", a.doing(), "working Third")
	a.says("Four.")
	a.equal("its changes", a.changes(), "a.txt -a +mine (it may be from between turns); b.txt -b +B")
}

func TestATurnThatWasNotTypedAddsToAnUnreadReply(t *testing.T) {
	a := newTurner(t)
	a.prompt("Plan the index")
	a.says("1. Which table?\n2. Which column?")
	a.wake()
	a.equal("it still needs the person", a.own().Unanswered(), "true")
	a.commentOn("", 2, "email")
	a.says("The helper is done.")
	a.equal("the thread", a.own().Title+": "+a.own().Body, "Plan the index: 1. Which table?\n2. Which column?\n\n---\n\nThe helper is done.")

	a.prompt("Go on")
	a.equal("after a typed prompt", a.own().Unanswered(), "false")
	a.says("Anything else?")
	a.equal("the next reply", a.own().Title+": "+a.own().Body, "Go on: Anything else?")
	a.do(Look{Thread: "T1"}, Send{})
	a.equal("the draft, with its quote", a.heard(), "[commented 2. Which column?|email]")

	a.wake()
	a.says("It is on email.")
	own := a.own()
	a.equal("after a wake", own.Title+": "+own.Body, "Go on: It is on email.")
	a.equal("comments in the new reply", len(a.store.Texts.Comments(a.Dir, own, nil)), "0")
	a.equal("the old comment", own.Messages[0].Comments[0].InWords(), "On “2. Which column?”: email")
}

func TestAReplyIsCutInTheMiddle(t *testing.T) {
	a := newTurner(t)
	a.prompt(strings.Repeat("é", 900))
	a.says("First. " + strings.Repeat("é", MaxText) + " Last.")
	own := a.own()
	if len(own.Body) > MaxText || !strings.HasPrefix(own.Body, "First.") || !strings.HasSuffix(own.Body, "Last.") || len([]rune(own.Title)) > maxLine {
		t.Fatalf("a title of %d and a body of %d bytes", len(own.Title), len(own.Body))
	}
}

func TestCommentsOnTheDiffAreTrackedPastAnAcceptance(t *testing.T) {
	a := newTurner(t)
	a.works(func() { a.Write("a.txt", "A\n", "b.txt", "B\n") })
	a.commentOn("a.txt", 1, "Lower case")
	a.commentOn("b.txt", 1, "This too")
	a.accept()
	a.equal("heard", a.heard(), "[commented A|Lower case commented B|This too]")
	a.wake()
	a.Write("a.txt", "x\n")
	a.says("Done.")
	states := mapped(a.process().store.Texts.Comments(a.Dir, a.own(), nil), func(p Placed) CommentState { return p.State })
	a.equal("what became of them", fmt.Sprint(a.changes(), states), "a.txt -A +x[changed untouched]")
}

func TestTheOwnThreadStaysOutOfTheWay(t *testing.T) {
	a := newTurner(t)
	a.works(func() { a.Write("a.txt", "A\n") })
	h := a.another("two").agent.Collect(ample)
	pending := a.store.Pending(a.agent.self())
	a.equal("in results", fmt.Sprint(pending.Unanswered, pending.Owed, h.Orphans), "0 [] []")
	a.equal("the counts", fmt.Sprintf("%+v", a.load().Counts()), "{Unanswered:0 Waiting:0 Owed:0 Deferred:0 Resolved:0 Turns:1}")
	a.refuses(ErrRefused, "fits none", AnswerAll{Threads: map[ThreadID]int{"T1": 0}, Status: Resolved})
	a.refuses(ErrRefused, "has written nothing there", Update{Thread: "T1", Status: Resolved})
	traces := func() string {
		log, err := a.store.Log(LogQuery{})
		a.must(err)
		export, err := a.store.Export(a.ref)
		a.must(err)
		read, err := a.agent.Read(a.ref)
		a.must(err)
		return fmt.Sprint(len(log), len(export.Threads), len(read.Threads))
	}
	a.do(Mark{Thread: "T1", Status: Resolved}, Send{})
	a.works(func() {})
	a.equal("resolving accepts nothing", a.changes(), "a.txt -a +A")
	a.accept()
	a.equal("without a word", fmt.Sprint(traces(), a.heard()), "0 0 0[]")
	a.do(Edit{Thread: "T1", To: "Thanks"}, Send{})
	a.equal("with one", traces(), "1 1 1")
	a.refuses(ErrRefused, "your own turns", Update{Thread: "T1", Body: new("Something else")})

	a.must(a.store.CloseSession(a.ref))
	a.works(func() {})
	a.equal("a closed session", fmt.Sprint(a.load().Closed.IsZero(), len(a.store.LoadInbox(Ref{}, nil).Sessions)), "false 1")
}

func TestTheOwnThreadSurvivesAClearAndAResume(t *testing.T) {
	a := newTurner(t)
	a.works(func() { a.Write("a.txt", "A\n") })
	a.hears(TurnEvent{Kind: AgentQuit, Continues: true})
	a.conversation = "cleared"
	a.hears(TurnEvent{Kind: AgentStarted, Continues: true})
	a.works(func() { a.Write("b.txt", "B\n") })
	a.must(a.agent.Close())
	a.equal("once it has gone", fmt.Sprint(a.load().Orphaned(a.thread("T1"))), "true false")
	a.do(Edit{Thread: "T1", To: "Add a test"}, Send{})

	resumed := a.another("cleared")
	resumed.hears(TurnEvent{Kind: AgentStarted, Continues: true})
	a.equal("it hears", resumed.heard(), "[replied |Add a test]")
	resumed.turn = a.turn
	resumed.works(func() {})
	a.equal("one thread", fmt.Sprint(len(a.load().Threads), " ", resumed.changes()), "1 a.txt -a +A; b.txt -b +B")
}

func TestAnAgentThatRanBesideItDoesNotInherit(t *testing.T) {
	a := newTurner(t)
	beside := a.another("two")
	a.works(func() {})
	a.must(a.agent.Close())
	a.do(Edit{Thread: "T1", To: "Add a test"}, Send{})
	a.equal("the one beside", beside.heard(), "[]")
	later := a.another("three")
	a.equal("an heir is named", fmt.Sprint(a.load().Orphaned(a.thread("T1"))), "true true")
	a.equal("the later one", later.heard(), "[replied |Add a test]")
}

func TestAnHeirGetsOnlyWhatItsAgentDidNotFinishATurnWith(t *testing.T) {
	for name, c := range map[string]struct {
		then func(*turner)
		want string
	}{
		"finished":    {func(a *turner) { a.says("Added.") }, "[]"},
		"failed":      {func(a *turner) { a.hears(TurnEvent{Kind: TurnFailed, Text: "Overloaded"}) }, "[replied |Add a test]"},
		"interrupted": {func(a *turner) { a.hears(TurnEvent{Kind: TurnInterrupted}) }, "[replied |Add a test]"},
		"killed":      {func(*turner) {}, "[replied |Add a test]"},
		"written to again": {func(a *turner) {
			a.says("Added.")
			a.do(Edit{Thread: "T1", To: "And docs"}, Send{})
		}, "[replied |And docs]"},
	} {
		for _, conversation := range []string{"one", "another"} { // The first is a resume.
			t.Run(name+"/"+conversation, func(t *testing.T) {
				a := newTurner(t)
				a.works(func() {})
				a.do(Edit{Thread: "T1", To: "Add a test"}, Send{})
				a.wake()
				a.equal("read, and never confirmed", len(a.agent.Collect(ample).Print), "1")
				c.then(a)
				a.must(a.agent.Close())
				tick()
				heir := a.another(conversation)
				heir.hears(TurnEvent{Kind: AgentStarted})
				a.equal("the heir", heir.heard(), c.want)
			})
		}
	}
}

func TestTheLogSaysWhichCommentedTurnsWereAccepted(t *testing.T) {
	a := newTurner(t)
	for _, content := range []string{"first\n", "second\n"} {
		a.works(func() { a.Write("a.txt", content) })
		a.commentOn("a.txt", 1, "No")
		a.do(Send{})
		a.heard()
		a.works(func() { a.Write("a.txt", "better "+content) })
		if content == "first\n" {
			a.accept()
		}
	}
	log, err := a.store.Log(LogQuery{})
	a.must(err)
	a.equal("newest first", mapped(log, func(e LogEntry) bool { return e.Accepted }), "[false true]")
}

func TestAnApprovedPlanStaysWithItsWork(t *testing.T) {
	a := newTurner(t)
	a.prompt("Plan it")
	post, err := PlanPost("# Plan", "", Approve)
	a.must(err)
	request := DialogRequest{Kind: PlanDialog, Client: "claude", Conversation: "one", Agent: a.agent.self(), Posts: []Post{post}, Names: []string{""}}
	_, err = a.store.PostDialog(a.ref, request)
	a.must(err)
	a.says("Here it is.")
	a.equal("while the plan waits", fmt.Sprint(a.own().Unanswered(), a.own().Turns.Plan), "false")
	a.must(a.store.AnsweredInChat(a.ref, "one", PlanDialog, []ChatAnswer{{Labels: []string{Approve}}}))
	a.works(func() { a.Write("a.txt", "A\n") })
	a.equal("once it is approved", fmt.Sprint(a.own().Unanswered(), a.own().Turns.Plan), "trueT1")
}

func TestOnlyTheRoundsThatAreNeededAreKept(t *testing.T) {
	a := newTurner(t)
	turns := func(from, to int) {
		for n := from; n <= to; n++ {
			a.works(func() { a.Write("a.txt", fmt.Sprintln("turn", n)) })
		}
	}
	turns(1, 2)
	a.do(Viewed{Thread: "T1"})
	turns(3, 6)
	few := a.stored()
	turns(7, 12)
	later := a.stored()
	a.equal("the files", len(later), fmt.Sprint(len(few)))
	a.equal("the rounds", mapped(a.own().Review.Rounds, func(r Round) int { return r.N }), "[2 11 12]")
	a.equal("since the person looked", changedLines(a.process().store.Texts.Changes(a.load(), a.own()).Review), "a.txt -turn 2 +turn 12")
}

func TestADayAfterItsAgentAThreadGoesUnlessItWasWrittenOn(t *testing.T) {
	for _, drafted := range []bool{false, true} {
		a := newTurner(t)
		a.works(func() { a.Write("a.txt", "A\n") })
		a.works(func() {})
		a.do(Viewed{Thread: "T1"})
		if drafted {
			a.commentOn("a.txt", 1, "Why?")
		}
		advance(2 * keepTurns)
		a.process().store.List(false)
		a.equal("while it lives", a.own().Body, "Done.")
		a.must(a.agent.Close())
		a.process().store.List(false)
		advance(keepTurns - time.Hour)
		a.process().store.List(false)
		a.equal("within the day", a.thread("T1").Body, "Done.")
		advance(2 * time.Hour)
		a.process().store.List(false)

		paths := a.stored()
		if !drafted {
			a.equal("what is left", paths, "[]")
			continue
		}
		a.equal("its folder is left", strings.Contains(fmt.Sprint(paths), "turns/"), "false")
		texts := a.process().store.Texts
		a.equal("its diff", changedLines(texts.Source(a.Dir, a.thread("T1"), InReview).Diff.Files), "a.txt -a +A")
		a.equal("its draft", texts.Comments(a.Dir, a.thread("T1"), a.draft("T1"))[0].Now, "a.txt:1")
	}
}

func TestNothingCanBeAcceptedBesideAPermissionPrompt(t *testing.T) {
	a := newTurner(t)
	a.works(func() { a.Write("a.txt", "A\n") })
	a.prompt("More")
	a.hears(TurnEvent{Kind: AskedPermission, Calls: []string{"edit"}, Text: "Edit: b.txt"})
	a.refuses(nil, "T1", Choose{Thread: "T1", Choices: []string{AcceptTurns}})
	a.hears(TurnEvent{Kind: PermissionAnswered})
	a.accept()
	a.equal("afterwards", a.own().Accepted(), "true")
}

func TestTheLogHasWhatWasWrittenOnEachTurn(t *testing.T) {
	a := newTurner(t)
	for _, prompt := range []string{"First", "Second", "Third"} {
		a.prompt(prompt)
		a.says("Which one?")
		if prompt != "Third" {
			a.do(Edit{Thread: "T1", To: "On " + prompt}, Send{})
		}
	}
	log, err := a.store.Log(LogQuery{})
	a.must(err)
	a.equal("the log", mapped(log, func(e LogEntry) string { return e.Question + ": " + e.Words }), "[Second: On Second First: On First]")
}

func TestResumingAnothersConversationLeavesOneAgent(t *testing.T) {
	a := newTurner(t)
	a.works(func() {})
	a.must(a.agent.Close())
	b := a.another("two")
	b.works(func() {})
	b.hears(TurnEvent{Kind: AgentQuit, Continues: true})
	b.conversation = "one"
	b.hears(TurnEvent{Kind: AgentStarted, Continues: true})
	a.equal("the agents' threads", mapped(a.load().Agents, func(s AgentStatus) ThreadID { return s.Thread }), "[T1]")
}

func TestAConversationThatIsResumedInAnotherProjectShowsThatOnesChanges(t *testing.T) {
	a := newTurner(t)
	a.works(func() { a.Write("a.txt", "A\n") })
	a.must(a.agent.Close())
	elsewhere := *a.fixture
	clone := a.Clone()
	elsewhere.ref = a.store.sessionIn(clone.Dir, "")
	b := &turner{fixture: elsewhere.as(elsewhere.start("claude")), Repo: clone, conversation: "one", turn: a.turn}
	b.hears(TurnEvent{Kind: AgentStarted, Continues: true})
	b.works(func() { b.Write("b.txt", "B\n") })
	a.equal("its changes", b.changes(), "b.txt -b +B")
}
