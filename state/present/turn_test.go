package present

import (
	"fmt"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

// tells takes in an event of the desk's agent.
func (d desk) tells(e state.TurnEvent) {
	d.Helper()
	e.Client, e.Conversation, e.Session, e.Server = "claude", d.agent.ID(), d.ref, state.Presence{ID: d.agent.ID()}
	d.must(d.store.Observe(e))
}

func TestEachPromptAndFinishedTurnCalls(t *testing.T) {
	o := newOffice(t)
	shop, blog := o.posts("shop", "claude"), o.posts("blog", "claude")
	calls := func() string {
		var warned []string
		for _, g := range Agents(o.inbox()) {
			if g.Warns() {
				warned = append(warned, g.Name)
			}
		}
		return fmt.Sprint(TurnsCalling(o.inbox()), warned)
	}
	shop.tells(state.TurnEvent{Kind: state.Prompted, Typed: true, Text: "Mend it"})
	o.equal("at work", calls(), "0 []")
	shop.tells(state.TurnEvent{Kind: state.TurnEnded})
	o.equal("at its end", calls(), "1 []")
	blog.tells(state.TurnEvent{Kind: state.AskedPermission, Calls: []string{"make"}, Text: "Bash: make"})
	o.equal("beside a prompt", calls(), "2 [blog]")
	needs := map[string]string{}
	for _, l := range o.store.WithPrompts(o.store.List(false)) {
		needs[l.Title()] = fmt.Sprint(Waits(l), " ", NeedOf(l).Words)
	}
	o.equal("in a list of sessions", needs, "map[blog:1 asks permission shop:1 1 for you]")
}

func TestAPlanLeadsBackToTheWorkOnIt(t *testing.T) {
	plan, work := &state.Thread{ID: "T1"}, &state.Thread{ID: "T2", Turns: state.Turns{Client: "claude", Plan: "T1"}}
	snap := &state.Snapshot{Session: &state.Session{Threads: []*state.Thread{plan, work}}}
	if from, none := WorkOn(Row{snap, plan}), WorkOn(Row{snap, work}); from != work || none != nil {
		t.Fatalf("the plan leads to %v, and the work to %v", from, none)
	}
}
