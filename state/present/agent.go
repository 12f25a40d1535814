package present

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
)

// Blocked reports whether an agent does nothing until the person answers one of its threads in the session.
func Blocked(snap *state.Snapshot, a state.AgentStatus) bool {
	return !a.Blocked.IsZero() && snap.Closed.IsZero() &&
		slices.ContainsFunc(snap.Threads, func(t *state.Thread) bool { return t.Unanswered() && !t.OfTurns() && snap.AgentOf(t).ID == a.ID })
}

// Doing says what an agent is at: "blocked", "working on T3", or else its state.
func Doing(snap *state.Snapshot, a state.AgentStatus) string {
	switch {
	case a.Doing == state.DoingPermission:
		return "asks permission"
	case Blocked(snap, a):
		return "blocked"
	case a.Doing == state.DoingFailed:
		return "stopped by an error"
	case a.Doing == state.DoingInterrupted, a.Doing == state.DoingSilent && a.Process != 0:
		return string(a.Doing)
	case a.State == state.AgentWorking && a.On != "":
		return "working on " + string(a.On)
	}
	return string(a.State)
}

// NoteTo names who gets a session's note. On is the thread that more of it would be written beside, or "".
// Where the session has several agents, each is told apart by a thread of its own: "claude (T3)".
func NoteTo(snap *state.Snapshot, on state.ThreadID) string {
	var ids, names []string
	for _, t := range snap.NoteFollows(on) {
		a := snap.AgentOf(t)
		if slices.Contains(ids, a.ID) {
			continue
		}
		name := cmp.Or(a.Client, "the agent")
		if len(snap.Agents) > 1 {
			name += " (" + string(t.ID) + ")"
		}
		ids, names = append(ids, a.ID), append(names, name)
	}
	switch {
	case len(names) > 0:
		return strings.Join(names, " and ")
	case len(snap.Agents) == 1 && snap.Agents[0].State != state.AgentGone:
		return cmp.Or(snap.Agents[0].Client, "the agent")
	}
	return "whichever agent calls next"
}

// OneAgentHears reports whether the screen is about an agent of the person's, who could be told to go on.
func OneAgentHears(in *state.Inbox) bool { return in.OfOneSession() && !in.Sessions[0].OnlyTeammates() }

// LooseTitle heads the note or the question on the send screen.
func LooseTitle(snap *state.Snapshot, id state.ThreadID) string {
	if id == state.Asking {
		return "Question to the agent"
	}
	return "Note to " + NoteTo(snap, "")
}

// Teammates reports whether any session on screen has a teammate's question, or is there for them.
func Teammates(in *state.Inbox) bool {
	return slices.ContainsFunc(in.Sessions, func(snap *state.Snapshot) bool { return snap.ID == state.TeamSession(snap.Project).ID })
}

// OffersGoOn reports whether the send screen offers to let the agent go on without an answer. No key of a habit does that.
func OffersGoOn(in *state.Inbox) bool { return OneAgentHears(in) && len(in.Sessions[0].Drafted()) == 0 }
