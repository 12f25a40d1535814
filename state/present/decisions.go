package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// Decision is a standing decision, with what has come of it.
type Decision struct {
	state.Decision
	// Given are its automatic answers, and Outdated the threads whose askers still have an earlier answer.
	Given, Outdated []*state.Thread
	// Conflicting are the decisions that answer its question otherwise.
	Conflicting []state.Decision
}

// Past reports whether the decision answers nothing, and leaves nobody to tell.
func (d Decision) Past() bool { return !d.Standing() && len(d.Outdated) == 0 }

// Ended says why the decision no longer stands, or is "".
func (d Decision) Ended() string {
	switch {
	case d.SupersededBy != "":
		return "superseded by " + string(d.SupersededBy)
	case !d.Standing():
		return "retired"
	}
	return ""
}

// Decisions returns those that query finds: first those that conflict, last those that are past, and otherwise the newest first.
func Decisions(all []state.Decision, given, outdated map[state.DecisionID][]*state.Thread, query string) []Decision {
	var list []Decision
	for _, found := range slices.Backward(state.FilterDecisions(all, query)) {
		d := Decision{Decision: found, Given: given[found.ID], Outdated: outdated[found.ID]}
		for _, id := range d.Conflicts {
			d.Conflicting = append(d.Conflicting, all[slices.IndexFunc(all, func(other state.Decision) bool { return other.ID == id })])
		}
		list = append(list, d)
	}
	current := lists.Where(list, func(d Decision) bool { return !d.Past() })
	slices.SortStableFunc(current, func(a, b Decision) int { return state.ConflictsFirst(a.Decision, b.Decision) })
	return append(current, lists.Where(list, Decision.Past)...)
}

// Topics returns one standing decision for each topic, in the order of their [state.Decision.TopicTerm].
func Topics(all []state.Decision) []state.Decision {
	list := lists.Where(all, state.Decision.Standing)
	slices.SortFunc(list, func(a, b state.Decision) int { return strings.Compare(a.TopicTerm(), b.TopicTerm()) })
	return slices.CompactFunc(list, func(a, b state.Decision) bool { return a.TopicTerm() == b.TopicTerm() })
}

// Change is what the person is shown of a change to the decisions, before they confirm it as they would a send.
type Change struct {
	Title string `json:"title"`
	// Lines are paragraphs: what the decision says, and what follows from the change.
	Lines []string `json:"lines"`
}

// Settling shows a new decision, or one that takes the place of that with its id. Displaced has an id if the question has an answer already.
func Settling(next, displaced state.Decision) Change {
	c := Change{"Add this decision?", append(quoted(next), "Topic: "+next.Topic)}
	if next.ID != "" {
		c.Title = fmt.Sprintf("Change %s to this?", next.ID)
	}
	for _, wording := range next.Wordings {
		c.Lines = append(c.Lines, "Also asked as: "+wording)
	}
	if displaced.ID != "" {
		c.Lines = append(c.Lines, fmt.Sprintf("It replaces %s, which answers this already: “%s”", displaced.ID, Brief(displaced.Answer)))
	}
	return c
}

// Retiring shows a [state.Retire].
func Retiring(d state.Decision) Change {
	return Change{fmt.Sprintf("Retire %s?", d.ID), append(quoted(d), "It then answers nobody.")}
}

// Restoring shows a [state.Restore].
func Restoring(d state.Decision) Change {
	return Change{fmt.Sprintf("Put %s back in use?", d.ID), quoted(d)}
}

// Upholding shows a [state.Uphold].
func Upholding(d state.Decision) Change {
	return Change{fmt.Sprintf("Pick %s over %s?", d.ID, d.Rivals()), quoted(d)}
}

// Correcting shows a [state.Store.SendCorrection] to the askers of those threads.
func Correcting(d state.Decision, outdated []*state.Thread) Change {
	who := Names(state.AskersOf(outdated), 3)
	if !d.Standing() {
		return Change{fmt.Sprintf("Withdraw %s from %s?", d.ID, who), append(quoted(d), "Their questions then need you again.")}
	}
	return Change{fmt.Sprintf("Send the correction to %s?", who), quoted(d)}
}

func quoted(d state.Decision) []string {
	return []string{"Question: " + d.Question, "Answer: " + d.Answer}
}
