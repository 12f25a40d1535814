package web

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// turnView is what an agent's turns add to the head of the open thread.
type turnView struct {
	Notes []present.TurnNote
	// Prompting is set while the thread's agent asks for a permission, and Asleep while it has to be woken.
	Prompting, Asleep bool
	// Plan is the approved plan that the agent's own thread carries out. On that plan, Work leads back.
	Plan, Work *state.Thread
}

// newTurnView is given the version of the thread that is on screen.
func newTurnView(r present.Row) turnView {
	return turnView{
		Notes: present.TurnNotes(r), Plan: present.PlanOf(r), Work: present.WorkOn(r),
		Prompting: r.Prompting(), Asleep: r.OfTurns() && present.NeedsWaking(r.Snapshot, r.Snapshot.AgentOf(r.Thread)),
	}
}

// sameTurns reports whether two lists of agents would draw the agents' own threads alike.
func sameTurns(before, now []state.AgentStatus) bool {
	return slices.EqualFunc(before, now, func(a, b state.AgentStatus) bool {
		return a == b || a.ID == b.ID && a.Thread == "" && b.Thread == ""
	})
}
