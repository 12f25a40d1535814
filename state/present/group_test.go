package present

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

func (o office) titles(filter string, on state.Item) (titles []string) {
	f, err := state.ParseFilter(filter)
	o.must(err)
	for _, r := range ListOf(o.store.LoadInbox(state.Ref{ID: on.Session}, nil), f, on).Rows {
		titles = append(titles, r.Title)
	}
	return titles
}

func (o office) firstGroup() Group { return Groups(o.inbox(), state.Filter{}, state.Item{})[0] }

func TestFixesWaitInTheInboxAfterTheirAgentHasGone(t *testing.T) {
	d := newOffice(t).posts("shop", "claude", "a", "b")
	d.finishes("T1", "T2")
	d.must(d.agent.Close())
	s, listed := StatusOf(d.inbox()), d.store.Active()[0]
	d.equal("the inbox", []any{d.titles("", state.Item{}), s.Turn, s.ToCheck}, "[[a b] ready to check 2]")
	d.equal("the index", []any{NeedOf(listed), Waits(listed)}, "[{done 2 to check} 2]")
}

func TestAClosedSessionStaysInTheInboxForItsDraft(t *testing.T) {
	d := newOffice(t).posts("shop", "claude", "typed on", "untouched")
	d.do(state.Write{Thread: "T1", Text: "Half a"})
	d.must(d.store.CloseSession(d.ref))
	d.equal("the inbox", []any{d.titles("", state.Item{}), d.firstGroup().About(time.Now()), StatusOf(d.inbox()).Of}, "[[typed on] claude · session closed 1]")
	d.equal("the note", ClosedNote(d.row("T1")), "This session has been closed. Your answer stays staged, and sending it opens the session again.")
	said, _ := Sent(d.inbox(), d.doParts(d.inbox().Send(state.Item{}), nil))
	d.equal("the send", []any{said, d.titles("", state.Item{})}, "[Sent 1 answer. [untouched]]")
}

func TestNamesakesKeepNamesOfTheirOwn(t *testing.T) {
	o := newOffice(t)
	w, x := o.posts("w/api", "claude", "a"), o.posts("x/api", "claude", "b")
	for _, d := range []desk{w, x} {
		d.do(choose("T1", "Fix"))
		d.apply(state.Update{Thread: "T1", Message: "Wait"})
	}
	said, _ := Sent(o.inbox(), o.doParts(o.inbox().Send(state.Item{}), nil))
	o.equal("the send", said == "Nothing was sent. T1 in w/api, T1 in x/api changed, and stayed behind." ||
		said == "Nothing was sent. T1 in x/api, T1 in w/api changed, and stayed behind.", "true")
	x.do(choose("T1", "Fix"), state.Send{})
	o.equal("alone in the inbox", []any{o.titles("", state.Item{}), o.firstGroup().Name}, "[[a] w/api]")
}

func TestANoteGoesToTheAgentThatItWasWrittenBeside(t *testing.T) {
	o := newOffice(t)
	claude, codex := o.posts("shop", "claude", "a"), o.posts("shop", "codex", "b")
	o.equal("with nothing staged", NoteTo(claude.load(), ""), "whichever agent calls next")
	claude.do(choose("T1", "Fix"))
	o.equal("with an answer staged", NoteTo(claude.load(), ""), "claude (T1)")
	o.equal("beside a thread", NoteTo(claude.load(), "T2"), "codex (T2)")
	claude.do(state.Write{Text: "Slow down"}, state.Beside{Thread: "T2"})
	o.equal("once it is written", NoteTo(claude.load(), ""), "codex (T2)")
	claude.do(state.Send{})
	heard := func(d desk) (texts []string) {
		for _, n := range d.agent.Collect(roomForAll()).Print {
			texts = append(texts, n.Label+n.Text)
		}
		return texts
	}
	o.equal("heard", [][]string{heard(claude), heard(codex)}, "[[Fix] [Slow down]]")
}

func TestAnAgentHasOneWordForWhatItDoes(t *testing.T) {
	o := newOffice(t)
	asks, idles := o.posts("shop", "claude", "a"), o.posts("blog", "codex", "b")
	idles.apply(state.Update{Thread: "T1", Status: state.Resolved})
	asks.waits()
	idles.waits()
	doing := func(d desk) string { return Doing(d.load(), d.load().Agents[0]) }
	o.equal("the words", []any{doing(asks), o.firstGroup().About(time.Now()), doing(idles), StatusOf(o.inbox()).Blocked}, "[blocked claude · blocked <1m listening 1]")
}

func TestTheAgentBlockedLongestIsFirstAndTheOthersOldestFirst(t *testing.T) {
	o := newOffice(t)
	o.posts("blog", "codex", "oldest", "second")
	early, late := o.posts("shop", "claude", "early"), o.posts("shop", "gemini", "late")
	o.posts("docs", "claude", "newest")
	o.equal("at first", o.titles("", state.Item{}), "[oldest second early late newest]")

	// A wait that times out and is renewed has been blocked all along.
	late.agent.Wait(t.Context(), time.Millisecond, roomForAll())
	stop := early.waits()
	late.waits()
	o.equal("with two blocked", o.titles("", state.Item{}), "[late early oldest second newest]")
	o.equal("the first", o.firstGroup().About(time.Now().Add(12*time.Minute)), "gemini · blocked 12m")
	stop()
	o.equal("with one", o.titles("", state.Item{}), "[late oldest second early newest]")
}

func TestTheInboxHasWhatNeedsThePersonAndTheThreadThatTheyAreOn(t *testing.T) {
	o := newOffice(t)
	shop := o.posts("shop", "claude", "owed", "finished", "deferred")
	shop.do(choose("T1", "Fix"), choose("T2", "Fix"), state.Mark{Thread: "T3", Status: state.Deferred}, state.Send{})
	o.equal("after the send", o.titles("", state.Item{}), "[]")
	o.equal("on a thread", o.titles("", shop.item("T1")), "[owed]")
	shop.apply(state.Update{Thread: "T2", Progress: state.Done})
	o.equal("with a fix", o.titles("", state.Item{}), "[finished]")
	shop.do(state.Mark{Thread: "T2", Status: state.Resolved}, state.Send{}, state.Write{Thread: "T3", Text: "On second thoughts"})
	o.equal("with a draft", o.titles("", state.Item{}), "[deferred]")

	moved := o.posts("moved", "claude", "in a directory that goes")
	o.must(os.Remove(moved.ref.Project))
	o.equal("while its agent runs", o.titles("directory", state.Item{}), "[in a directory that goes]")
	o.must(moved.agent.Close())
	o.equal("once that has gone", o.titles("directory", state.Item{}), "[]")
}

func TestATagOfOneSessionMeansTheTagInAllTheInbox(t *testing.T) {
	o := newOffice(t)
	o.posts("blog", "claude", "It lowercases names")
	o.posts("shop", "claude").apply(state.Post{Title: "A nit", Tags: []string{"low"}})
	o.equal("found", o.titles("low", state.Item{}), "[A nit]")
}

func TestUndoInTheInboxGoesBackThroughEverySession(t *testing.T) {
	o := newOffice(t)
	shop, blog := o.posts("shop", "claude", "a", "b"), o.posts("blog", "codex", "c", "d")
	shop.do(choose("T1", "Fix"))
	blog.do(choose("T1", "Fix"))
	o.doParts(o.inbox().AnswerAll(map[state.Item]int{shop.item("T2"): 0, blog.item("T2"): 0}, state.AnswerAll{Number: 2}))
	o.equal("staged", len(Drafts(o.inbox())), "4")
	o.equal("said", Undone(o.doParts(o.inbox().Undo(""))), "Undone on 2 threads.")
	o.equal("left", len(Drafts(o.inbox())), "2")
	o.equal("undone next", o.doParts(o.inbox().Undo("")).Touched(), fmt.Sprint([]state.Item{blog.item("T1")}))
}
