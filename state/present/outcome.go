package present

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Sent reports a send, once it is on disk. Meant is whether it was to take drafts, and ok is false if it found none of them.
func Sent(in *state.Inbox, outcomes state.Outcomes, meant bool) (said string, ok bool) {
	what, held := text.Some(len(outcomes.Sent()), "answer"), outcomes.Held()
	if outcomes.SentNote() {
		what = join(" and ", what, "your note")
	}
	reached := slices.DeleteFunc(slices.Clone(outcomes), func(o *state.Outcome) bool { return len(o.Sent) == 0 && !o.SentNote })
	switch {
	case len(reached) > 1:
		said = fmt.Sprintf("Sent %s, to %d sessions.", what, len(reached))
	case len(reached) == 1:
		said = join(" ", "Sent "+what+".", unheard(reached[0]))
	case len(held) > 0:
		said = "Nothing was sent."
	case meant:
		return "Nothing was sent: the drafts were refused, or another view has sent them.", false
	default:
		said = "Told the agent that you have nothing to add."
	}
	if len(held) > 0 {
		names := make([]string, len(held))
		for i, it := range held {
			names[i] = join(" in ", string(it.Thread), in.Name(it.Session))
		}
		said += fmt.Sprintf(" Held back %s: %s changed, and stayed behind.", text.Count(len(held), "thread"), Names(names, 5))
	}
	for _, o := range outcomes {
		said = join(" ", said, Decided(o))
	}
	return said, true
}

// Asked reports a question to the agent.
func Asked(o *state.Outcome) string {
	return join(" ", fmt.Sprintf("Asked, as %s.", o.Started), unheard(o))
}

// unheard is a sentence for when no agent is there to take what was sent, and otherwise empty.
func unheard(o *state.Outcome) string {
	if slices.ContainsFunc(o.Agents, func(a state.AgentStatus) bool {
		return a.State == state.AgentListening || a.State == state.AgentWorking
	}) {
		return ""
	}
	return "No agent is listening; it goes with the next call."
}

// Decided reports the decisions that a call made or retired, and who still has an old answer. It is "" if there are none.
func Decided(o *state.Outcome) string {
	var said []string
	if len(o.Decided) == 1 {
		said = append(said, fmt.Sprintf("Saved as decision %s.", o.Decided[0]))
	} else if len(o.Decided) > 1 {
		said = append(said, fmt.Sprintf("Saved %d decisions.", len(o.Decided)))
	}
	for _, id := range o.Retired {
		said = append(said, fmt.Sprintf("%s is retired.", id))
	}
	if len(o.Outdated) > 0 {
		said = append(said, fmt.Sprintf("The old answer went to %s: D shows how to tell them.", Names(o.Outdated, 3)))
	}
	return join(" ", said...)
}

// Retired reports that the person has retired a decision.
func Retired(id state.DecisionID) string {
	return string(id) + " is retired, and answers nothing from now on."
}

// Restored reports that they have taken that back.
func Restored(id state.DecisionID) string { return string(id) + " is in use again." }

// Corrected reports who was sent a decision's correction.
func Corrected(told []string) string { return "Sent the correction to " + Names(told, 3) + "." }

// AnsweredAll reports an answer to all the threads shown.
func AnsweredAll(outcomes state.Outcomes) string {
	return "Staged on " + text.Count(len(outcomes.Touched()), "thread") + "."
}

// Discarded reports that a thread's draft was thrown away, or for "" the note.
func Discarded(id state.ThreadID) string {
	if id == "" {
		return "Discarded the note."
	}
	return "Discarded the answer to " + string(id) + "."
}

// Undone reports an undo.
func Undone(outcomes state.Outcomes) string {
	if len(outcomes) == 1 {
		return outcomes[0].Said
	}
	if undone := outcomes.Touched(); len(undone) > 0 {
		return "Undone on " + text.Count(len(undone), "thread") + "."
	}
	return "Nothing could be undone."
}
