package present

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Offered returns the choices that a view puts on keys and buttons, the last of which are the options that d stages.
// The quick replies of a finished thread are left out: they asked what to do, and that is done.
func Offered(t *state.Thread, d *state.Draft) []state.Choice {
	if t.Finished() && !t.OfTurns() {
		return t.Choices()[:len(t.Options)]
	}
	return t.Offering(d).Choices()
}

// Numbered returns the choice that a digit means, or says why there is none.
func Numbered(t *state.Thread, d *state.Draft, number int) (state.Choice, error) {
	choices := Offered(t, d)
	switch {
	case 1 <= number && number <= len(choices):
		return choices[number-1], nil
	case t.Finished():
		return state.Choice{}, fmt.Errorf("%s is done. Resolve it, or write a reply.", t.ID)
	case len(choices) == 0:
		return state.Choice{}, fmt.Errorf("%s has no choices. Write a reply.", t.ID)
	}
	return state.Choice{}, fmt.Errorf("%s has no choice %d. It has %s.", t.ID, number, text.Count(len(choices), "choice"))
}

// SuggestionNumber is the number that follows the suggested decision, or 0 if none is on offer.
func SuggestionNumber(t *state.Thread) int {
	if t.Team.Suggested.Decision == "" || t.HasAnswer() || len(t.QuickReplies) == 0 {
		return 0
	}
	return len(t.Options) + 1
}

// Withdrawn is the status of an option that was selected in a thread which has been asked again. No file has it.
const Withdrawn state.OptionStatus = "withdrawn"

// OptionStatus returns where an option stands for the person.
func OptionStatus(t *state.Thread, o *state.Option) state.OptionStatus {
	if o.Status == state.Selected && t.AskedAgain != "" {
		return Withdrawn
	}
	return o.Status
}

// Lead returns the index of the agent's last word on a round or on finished work, which is shown first, or -1.
func Lead(t *state.Thread) int {
	last := len(t.Messages) - 1
	if last < 0 || t.Messages[last].By != state.AgentSide || t.Messages[last].At.Before(t.Turns.Ended) || !t.Reviews() && !t.Finished() {
		return -1
	}
	return last
}

// WhyHeld says why a draft stays behind, or is "" if it does not. Cause is [state.Changes.Why], or "" until that has been read.
func WhyHeld(t *state.Thread, d *state.Draft, cause string) string {
	if !d.Flagged(t) {
		return ""
	}
	if lost := t.LostDecision(d); lost != "" {
		return lost + " Your answer is not sent until you give it again, and then it is only your words."
	}
	if len(t.Questions) > 0 {
		cause = "There is news here since you answered."
	}
	return cmp.Or(cause, "The agent changed this since the version that you answered.") + " Your answer is not sent until you give it again."
}

// ClosedNote tells the person what becomes of their draft in a session that has been closed, or is "".
func ClosedNote(r Row) string {
	if r.Snapshot.Closed.IsZero() || !r.Draft().Staged() {
		return ""
	}
	return "This session has been closed. Your answer stays staged, and sending it opens the session again."
}

// Copy is a thread as text for the clipboard. Nothing in it can act on the terminal that it is pasted into.
func Copy(t *state.Thread) string {
	parts := []string{join("\n", string(t.ID)+" "+t.Title, t.Location), t.Body}
	for i, o := range t.Options {
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%d. %s\n%s", i+1, o.Label, o.Description)))
	}
	for _, m := range t.Messages {
		if m.Text != "" {
			parts = append(parts, fmt.Sprintf("%s: %s", m.By, m.Text))
		}
	}
	return text.Visible(join("\n\n", parts...))
}

// Tally counts the comments that the person has yet to check, by what the agent made of them, and those that they have accepted.
type Tally struct {
	Pending, Accepted int
	// Kinds are the parts of Pending that are not empty.
	Kinds []TallyKind
}

// TallyKind is how many comments are in one state.
type TallyKind struct {
	State state.CommentState
	N     int
}

// TallyOf counts a thread's comments.
func TallyOf(comments []state.Placed) Tally {
	var tally Tally
	pending := map[state.CommentState]int{}
	for _, p := range comments {
		if p.Accepted {
			tally.Accepted++
		} else if p.Pending() {
			pending[p.State]++
			tally.Pending++
		}
	}
	for _, kind := range []state.CommentState{
		state.CommentChanged, state.CommentReverted, state.CommentMoved, state.CommentAnswered, state.CommentUnreverted, state.CommentUntouched,
	} {
		if pending[kind] > 0 {
			tally.Kinds = append(tally.Kinds, TallyKind{kind, pending[kind]})
		}
	}
	return tally
}

// FixHeading stands above the changes of a thread's fix.
func FixHeading(t *state.Thread) string {
	if t.Commit == "" {
		return "The fix, as it was reported"
	}
	return "The fix"
}
