package present

import (
	"fmt"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestRowsHaveALaneAMarkAndAGist(t *testing.T) {
	d := newOffice(t).posts("shop", "claude", "unread", "staged", "held", "waiting", "working", "done", "deferred", "resolved")
	d.finishes("T6")
	d.do(choose("T4", "Fix"), choose("T5", "Fix"), state.Mark{Thread: "T7", Status: state.Deferred},
		choose("T8", "Skip"), state.Mark{Thread: "T8", Status: state.Resolved}, state.Send{})
	d.do(choose("T2", "Fix"), state.Write{Thread: "T2", Text: "and\ntest it"}, choose("T3", "Skip"))
	d.apply(state.Update{Thread: "T3", Message: "Wait"}, state.Update{Thread: "T5", Progress: state.Working})
	got := ""
	for _, s := range d.list().Sections {
		for _, r := range s.Rows {
			g := r.Gist()
			got += fmt.Sprintf("\n%s: %s %s [%s] [%s] %v", s.Lane, r.ID, r.Mark(), g.Short, g.Long, g.More)
		}
	}
	d.equal("the list", got, `
Needs your attention: T3 flagged [changed] [Skip] false
Needs your attention: T2 staged [Fix] [Fix · and test it] true
Needs your attention: T1 unread [] [] false
Ready to check: T6 done [done] [Fix] false
Waiting on agent: T5 working [working] [Fix] false
Waiting on agent: T4 waiting [Fix] [Fix] false
Deferred: T7 deferred [] [] false
Resolved: T8 resolved [Skip] [Skip] false`)
	d.equal("folds", d.list().Folds, "true")
	d.equal("the status", fmt.Sprintf("%+v", StatusOf(state.InboxOf(d.load()))), "{Turn:your turn Unanswered:3 ToCheck:1 Ready:1 Of:3 Loose:0 Blocked:0 Prompting:0 Drafted:true}")
}

func TestAnAnswerLeadsToTheNextOfItsKind(t *testing.T) {
	d := newOffice(t).posts("shop", "claude", "a", "b", "c", "d", "e")
	d.finishes("T1", "T2")
	next := func(from state.ThreadID) state.ThreadID { it, _ := d.list().Next(d.item(from)); return it.Thread }
	d.equal("around the end", next("T3"), "T5")
	d.equal("after a fix", next("T1"), "T2")
	d.do(state.Mark{Thread: "T2", Status: state.Resolved}, choose("T5", "Fix"))
	d.equal("after the last fix", next("T1"), "T4")
	d.do(choose("T4", "Fix"))
	d.equal("after the last", next("T3"), "")
}

func TestASendLeadsToWhatWasHeldThenToWhatIsAskedThenToAFix(t *testing.T) {
	d := newOffice(t).posts("shop", "claude", "fix", "held", "sent", "asked")
	d.finishes("T1")
	after := func(actions ...state.Action) state.ThreadID {
		sent := d.do(append(actions, state.Send{})...)
		it, _ := d.list().AfterSend(sent, d.item("T3"))
		return it.Thread
	}
	d.do(choose("T2", "Fix"))
	d.apply(state.Update{Thread: "T2", Message: "Wait"})
	d.equal("first", after(choose("T3", "Fix")), "T2")
	d.equal("then", after(choose("T2", "Fix")), "T4")
	d.equal("last", after(choose("T4", "Fix")), "T1")
}

func TestAnswerAllTakesOnlyWhatItCounted(t *testing.T) {
	d := newOffice(t).posts("shop", "claude", "fix", "drafted", "a", "b")
	d.finishes("T1")
	d.do(choose("T2", "Fix"))
	d.apply(state.Post{Title: "other", QuickReplies: []string{"Fix", "Later"}})
	b := d.list().Bulk()
	d.equal("the counts", []any{b.Unanswered, b.Finished, b.Recommended, b.Choices}, "[3 1 0 [{1 3 Fix} {2 3 Each one's choice 2}]]")
	d.posts("shop", "codex", "late")
	d.equal("said", AnsweredAll(d.doParts(state.InboxOf(d.load()).AnswerAll(b.Threads, state.AnswerAll{Number: 1}))), "Staged Fix on 3 threads.")
}

func TestACorrectedChoiceIsWithdrawnAndNotDone(t *testing.T) {
	d := newOffice(t).posts("shop", "claude")
	d.apply(design())
	d.do(choose("T1", "Outbox"), state.Send{})
	sent := d.do(choose("T1", "Events"), state.Send{})
	old, agent := d.row("T1"), d.load().Agents[0]
	d.equal("the old thread", []any{old.Gist().Short, OptionStatus(old.Thread, &old.Options[0])}, "[withdrawn, now T2 withdrawn]")
	d.equal("done of", []int{agent.Done, agent.Total}, "[0 1]")
	it, _ := d.list().AfterSend(sent, d.item("T1"))
	d.equal("the thread after the send", it.Thread, "T2")
}
