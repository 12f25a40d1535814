package present

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Prompting reports whether the row is the own thread of an agent that asks for a permission in its terminal.
func (r Row) Prompting() bool { return r.OfTurns() && r.ownAgent().Doing == state.DoingPermission }

// ownAgent returns the living agent whose own thread the row is, or the zero status.
func (r Row) ownAgent() state.AgentStatus {
	if a := r.Snapshot.AgentOf(r.Thread); a.Thread == r.ID {
		return a
	}
	return state.AgentStatus{}
}

// atRest reports whether the thread is an agent's own, and neither side owes anything on it.
func atRest(t *state.Thread) bool { return t.OfTurns() && t.Status == state.Resolved }

// Line is the row's words in the inbox. An agent's own thread has what the agent last said or now asks, and its heading has the prompt.
func (r Row) Line() string {
	if !r.OfTurns() {
		return r.Title
	}
	if a := r.ownAgent(); a.Doing != state.DoingWork && a.Doing != state.DoingSilent {
		return cmp.Or(a.Detail, r.Title)
	}
	return r.Title
}

// NeedsWaking reports whether an agent whose turns are seen has an answer waiting, and nothing will start its next turn.
func NeedsWaking(snap *state.Snapshot, a state.AgentStatus) bool {
	return a.Thread != "" && sleepsOn(snap, a, a.ID)
}

// OffersWaking reports whether waking would bring something that was sent to an agent, even one that has no hooks or is not its recipient yet.
func OffersWaking(snap *state.Snapshot) bool {
	return slices.ContainsFunc(snap.Agents, func(a state.AgentStatus) bool { return sleepsOn(snap, a, a.ID) || sleepsOn(snap, a, "") })
}

// sleepsOn reports whether an agent stays idle while something that was sent waits for that recipient.
func sleepsOn(snap *state.Snapshot, a state.AgentStatus, recipient string) bool {
	return a.State == state.AgentIdle && !a.Wakeable && a.Doing != state.DoingPermission &&
		slices.ContainsFunc(snap.Feedback, func(f state.Feedback) bool { return f.To == recipient && f.Sent && !f.Handed })
}

// ToWake returns the session whose agents the key for waking means: the one on screen, unless only another has an agent that needs it.
func ToWake(in *state.Inbox, on *state.Snapshot) *state.Snapshot {
	for _, snap := range append([]*state.Snapshot{on}, in.Sessions...) {
		if slices.ContainsFunc(snap.Agents, func(a state.AgentStatus) bool { return NeedsWaking(snap, a) }) {
			return snap
		}
	}
	return on
}

// StateOf says what an agent is at and for how long: "working 3m", or "finished 12m ago".
func StateOf(a state.AgentStatus, now time.Time) string {
	format := map[state.Doing]string{
		state.DoingWork: "working %s", state.DoingSilent: "silent for %s", state.DoingWait: "blocked %s",
		state.DoingPermission: "asks permission %s", state.DoingFinished: "finished %s ago", state.DoingFailed: "stopped by an error %s ago",
		state.DoingInterrupted: "interrupted %s ago", state.DoingNothing: "idle %s",
	}[a.Doing]
	if format == "" {
		return string(a.State)
	}
	return fmt.Sprintf(format, shortAge(now.Sub(a.Since)))
}

// TurnNote is a sentence at the top of an agent's own thread.
type TurnNote struct {
	Text string
	// Warns is set if the person should not overlook it.
	Warns bool
}

// TurnNotes says what the agent of its own thread is at now, and what to know of the turn that is shown.
func TurnNotes(r Row) []TurnNote {
	if !r.OfTurns() {
		return nil
	}
	var notes []TurnNote
	add := func(holds, warns bool, format string, args ...any) {
		if holds {
			notes = append(notes, TurnNote{fmt.Sprintf(format, args...), warns})
		}
	}
	a, client := r.ownAgent(), r.Turns.Client
	add(a.Doing == state.DoingPermission, true, "%s asks for a permission, which only its own terminal can give. %s", client, a.Detail)
	add(a.Doing == state.DoingWork || a.Doing == state.DoingSilent, false, "%s is in a later turn%s", client, cmp.Or(ifOther(a.Detail, r.Title), "."))
	add(a.Doing == state.DoingInterrupted, false, "%s was interrupted.", client)
	add(NeedsWaking(r.Snapshot, a), true, "%s is idle, and gets your answer once it is woken.", client)
	add(a.ID == "", false, "%s", WhoGets(r))
	add(r.Turns.Unsure != "", true, "%s", r.Turns.Unsure)
	add(r.Accepted(), false, "You have accepted these changes. The next turn starts afresh.")
	if r.Turns.Ended.IsZero() {
		return slices.DeleteFunc(notes, func(n TurnNote) bool { return !n.Warns && a.Doing == state.DoingWork }) // It is still in its first.
	}
	return notes
}

func ifOther(prompt, title string) string {
	if prompt == "" || prompt == title {
		return ""
	}
	return ": " + prompt
}

// WhoGets says who gets what is sent on the own thread of an agent that has gone. For any other thread it is "".
func WhoGets(r Row) string {
	switch gone, heir := r.Snapshot.Orphaned(r.Thread); {
	case !gone:
		return ""
	case heir:
		return fmt.Sprintf("This %[1]s has gone. What you write goes to the %[1]s that has been started in %s since.", r.Turns.Client, r.Snapshot.Title())
	}
	return fmt.Sprintf("This %[1]s has gone. What you write goes to the next %[1]s that you resume or start in %s.", r.Turns.Client, r.Snapshot.Title())
}

// TurnSendNote is for the send screen, under a draft on an agent's own thread. For any other it is "".
func TurnSendNote(r Row) string {
	d := r.Draft()
	if !r.OfTurns() || !d.Staged() {
		return ""
	}
	accepts, hears := "", WhoGets(r)
	if slices.Contains(d.Choices, state.AcceptTurns) && r.Reviews() && r.Turns.Files > 0 {
		accepts = "This accepts all its changes, in " + text.Count(r.Turns.Files, "file") + "."
	}
	if !d.HasWords() {
		hears = "The agent is told nothing."
	}
	return join(" ", accepts, hears)
}

// PlanOf returns the approved plan that an agent's own thread carries out, or nil.
func PlanOf(r Row) *state.Thread { return r.Snapshot.Thread(r.Turns.Plan) }

// WorkOn returns the agent's own thread that carries out the row's plan, or nil.
func WorkOn(r Row) *state.Thread {
	for _, t := range slices.Backward(r.Snapshot.Threads) {
		if t.Turns.Plan == r.ID {
			return t
		}
	}
	return nil
}

// TurnsCalling counts the permission prompts and the finished turns that wait for the person.
// A view that rings does so for each further one, though it was the person's turn already.
func TurnsCalling(in *state.Inbox) (n int) {
	for _, snap := range in.Sessions {
		for _, a := range snap.Agents {
			own := snap.Thread(a.Thread)
			if own != nil && (a.Doing == state.DoingPermission || own.Unanswered()) {
				n++
			}
		}
	}
	return n
}

// HasLastTurn reports whether a thread has a diff of which the last turn can be shown alone; see [state.Texts.LastTurn].
func HasLastTurn(t *state.Thread) bool { return t.OfTurns() && t.Reviews() && t.Round().Before != "" }

// The words over the last turn alone.
const (
	LastTurnHeading = "What the last turn changed"
	LastTurnEmpty   = "The last turn changed no file."
)

// turnGist is the size of what an agent's own thread has to be accepted.
func turnGist(t *state.Thread) Gist {
	words := text.Some(t.Turns.Files, "file")
	if t.Accepted() {
		words = "accepted"
	}
	return Gist{Short: words, Long: words}
}

// Settled reports the agents' own threads that a send has dealt with by itself.
func Settled(in *state.Inbox, outcomes state.Outcomes) string {
	accepted := outcomes.Accepted()
	others := slices.DeleteFunc(outcomes.Settled(), func(it state.Item) bool { return slices.Contains(accepted, it) })
	return join(" ", leftBehind(in, accepted, "Accepted %s."), leftBehind(in, others, "Done with %s, and the agent was told nothing."))
}
