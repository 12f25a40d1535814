package present

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Turn says whose turn it is, in the words of the top bar. It is "" where nothing has been asked yet.
type Turn string

// The turns. The first that applies is the one shown.
const (
	Closed       Turn = "closed"
	YourTurn     Turn = "your turn"
	AgentsTurn   Turn = "agent's turn"
	ReadyToCheck Turn = "ready to check"
	AllDone      Turn = "all done"
)

// Status is what the top bar says of the sessions on screen.
type Status struct {
	Turn Turn
	// Unanswered counts the threads that are the person's turn, with a draft or without, and ToCheck is of [Row.ToCheck].
	Unanswered, ToCheck int
	// Ready counts the drafts that a send would take, and Of also the threads that still need the person.
	Ready, Of int
	// Loose counts the notes and questions that it would take, and Blocked the agents that are [Blocked].
	Loose, Blocked int
	// Prompting counts the agents that ask for a permission.
	Prompting int
	// Drafted is set if anything is staged, whether or not a send would take it.
	Drafted bool
}

// StatusOf sums up the sessions on screen.
func StatusOf(in *state.Inbox) Status {
	var s Status
	owed, alone := 0, in.OfOneSession()
	for _, snap := range in.Sessions {
		for _, t := range snap.Threads {
			if r := (Row{snap, t}); alone || r.inInbox() {
				s.add(r)
			}
			if alone && t.Owed() {
				owed++
			}
		}
		for _, id := range snap.Drafts.Loose() {
			s.Drafted = true
			if !snap.Drafts.Of(id).KeptBack {
				s.Loose++
			}
		}
		for _, a := range snap.Agents {
			if a.Doing == state.DoingPermission && a.Thread != "" {
				s.Prompting++
			} else if a.Doing != state.DoingPermission && Blocked(snap, a) {
				s.Blocked++
			}
		}
	}
	switch {
	case alone && !in.Sessions[0].Closed.IsZero():
		s.Turn = Closed
	case s.Calling() > 0:
		s.Turn = YourTurn
	case owed > 0:
		s.Turn = AgentsTurn
	case s.ToCheck > 0:
		s.Turn = ReadyToCheck
	case alone && slices.ContainsFunc(in.Sessions[0].Threads, func(t *state.Thread) bool { return !t.OfTurns() }):
		s.Turn = AllDone
	}
	return s
}

func (s *Status) add(r Row) {
	s.Drafted = s.Drafted || r.Draft().Staged()
	kept := r.Draft().Staged() && r.Draft().KeptBack
	ready := r.Mark() == Staged && !kept
	if ready {
		s.Ready++
	}
	if ready || r.Unanswered() && !kept {
		s.Of++
	}
	if r.Unanswered() {
		s.Unanswered++
	}
	if r.ToCheck() {
		s.ToCheck++
	}
}

// Calling counts what is the person's turn: the unanswered threads and the permission prompts.
func (s Status) Calling() int { return s.Unanswered + s.Prompting }

// Stuck says which agents can do nothing without the person, or is "".
func (s Status) Stuck() string {
	blocked, prompting := text.Some(s.Blocked, "agent"), ""
	if blocked != "" {
		blocked += " blocked"
	}
	if s.Prompting > 0 {
		prompting = fmt.Sprint(s.Prompting, " asking permission")
	}
	return join(" · ", blocked, prompting)
}

// Going counts what a send would take, the notes and questions included.
func (s Status) Going() int { return s.Ready + s.Loose }

// Left counts the threads that still need the person.
func (s Status) Left() int { return s.Of - s.Ready }

// Complete reports whether there is something to send and nothing left to answer, so that the send screen opens by itself.
func (s Status) Complete() bool { return s.Left() == 0 && s.Going() > 0 }

// Waits counts the threads of a listed session that wait for the person, to answer or to check.
func Waits(l state.Listing) int {
	if !l.Closed.IsZero() {
		return 0
	}
	return l.Unanswered + l.Turns + l.Prompting + l.ToCheck()
}

// Need is what a list of sessions says of one.
type Need struct {
	Mark  Mark
	Words string
}

// NeedOf returns the most pressing thing that there is to say of a session.
func NeedOf(l state.Listing) Need {
	switch {
	case l.Error != "":
		return Need{Held, "cannot be read"}
	case !l.Closed.IsZero():
		return Need{Resolved, "closed"}
	case l.Prompting > 0:
		return Need{Prompting, "asks permission"}
	case l.Unanswered+l.Turns > 0:
		return Need{Unread, fmt.Sprint(l.Unanswered+l.Turns, " for you")}
	case l.Drafts > 0:
		return Need{Staged, fmt.Sprint(l.Drafts, " staged")}
	case l.ToCheck() > 0:
		return Need{Done, fmt.Sprint(l.ToCheck(), " to check")}
	case l.Owed > 0:
		return Need{Waiting, fmt.Sprint(l.Owed, " with the agent")}
	case l.Deferred > 0:
		return Need{Deferred, fmt.Sprint(l.Deferred, " deferred")}
	}
	return Need{Resolved, "nothing waiting"}
}
