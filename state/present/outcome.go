package present

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// Sent reports a send, once it is on disk. Ok is false if it found nothing to take or to leave behind.
func Sent(in *state.Inbox, outcomes state.Outcomes) (said string, ok bool) {
	var reached []*state.Outcome
	var note, question, decided string
	for _, o := range outcomes {
		if o.SentNote {
			note = "your note"
		}
		if o.Started != "" {
			question = "your question, as " + string(o.Started)
		}
		if len(o.Asked) > 0 && o.Started == "" {
			question = "your question"
		}
		if len(o.Sent)+len(o.Asked) > 0 || o.SentNote || o.Started != "" {
			reached = append(reached, o)
		}
		decided = join(" ", decided, Decided(o))
	}
	what := join(" and ", text.Some(len(outcomes.Sent()), "answer"), note, question)
	left := join(" ", leftBehind(in, outcomes.Held(), "%s changed, and stayed behind."), leftBehind(in, outcomes.Kept(), "Kept back: %s."))
	decided = join(" ", Settled(in, outcomes), decided)
	switch {
	case len(reached) > 1:
		said = fmt.Sprintf("Sent %s, to %d sessions.", what, len(reached))
	case len(reached) == 1:
		said = join(" ", "Sent "+what+".", unheard(reached[0]))
	case left == "" && decided == "":
		return NothingToSend, false
	case decided == "":
		said = "Nothing was sent."
	}
	return join(" ", said, left, decided), true
}

// NothingToSend is for a send that finds nothing staged, and WentOn for a [state.GoOn].
const (
	NothingToSend = "Nothing is staged, so nothing was sent."
	WentOn        = "Told the agent to go on without an answer."
)

func leftBehind(in *state.Inbox, items []state.Item, format string) string {
	if len(items) == 0 {
		return ""
	}
	names := lists.Map(items, func(it state.Item) string { return join(" in ", it.Thread.Name(), in.Name(it.Session)) })
	return fmt.Sprintf(format, Names(names, 5))
}

// unheard is a sentence for when no agent is there to take what was sent, and otherwise empty.
func unheard(o *state.Outcome) string {
	answered := state.Outcomes{o}.Answered()
	if i := slices.IndexFunc(o.Agents, func(a state.AgentStatus) bool { return slices.Contains(answered, a.ID) && NeedsWaking(o.Snapshot, a) }); i >= 0 {
		return o.Agents[i].Client + " is idle, and needs waking."
	}
	if slices.ContainsFunc(o.Agents, func(a state.AgentStatus) bool {
		hears := a.State == state.AgentListening || a.State == state.AgentWorking || a.Wakeable || a.Doing == state.DoingPermission
		return hears && (a.Thread == "" || slices.Contains(answered, a.ID))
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
	for _, id := range o.Suspended {
		said = append(said, fmt.Sprintf("%s answers nobody until you confirm its text.", id))
	}
	for _, id := range o.Retired {
		said = append(said, fmt.Sprintf("%s is retired.", id))
	}
	if len(o.Outdated) > 0 {
		said = append(said, fmt.Sprintf("The old answer went to %s: the decisions show how to tell them.", Names(o.Outdated, 3)))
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
	var answers []string
	for _, o := range outcomes {
		for _, id := range o.Touched {
			d := o.Drafts.Of(id)
			answers = append(answers, cmp.Or(Verb(d.Status), Labels(o.Thread(id), d.Choices)))
		}
	}
	slices.Sort(answers)
	return fmt.Sprintf("Staged %s on %s.", Names(slices.Compact(answers), 3), text.Count(len(outcomes.Touched()), "thread"))
}

// Discarded reports that a thread's draft was thrown away, or the note or the question.
func Discarded(id state.ThreadID) string {
	if id.Loose() {
		return "Discarded " + id.Name() + "."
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

// OnlyThis heads a send screen that has only the question, where that many other drafts stay.
func OnlyThis(others int) string {
	if others == 0 {
		return ""
	}
	return "Only this is sent. The rest stays staged."
}

// Added reports that an option is staged on a thread, whose draft is now d.
func Added(t *state.Thread, d *state.Draft) string {
	return fmt.Sprintf("Staged, as choice %d. It goes with your next send.", len(t.Offering(d).Choices()))
}

// WillStand reports that a thread's answer is marked as a decision.
func WillStand(id state.ThreadID, comment string) string {
	if comment != "" {
		return "That comment becomes a rule for every later agent with your next send."
	}
	return "The answer to " + string(id) + " becomes a standing decision with your next send."
}
