package present

import (
	"cmp"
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

// Ended says why the decision is not in use, or is "".
func (d Decision) Ended() string {
	switch {
	case d.SupersededBy != "":
		return "superseded by " + string(d.SupersededBy)
	case !d.Standing():
		return "retired"
	case d.Unconfirmed():
		return "suspended"
	}
	return ""
}

// Decisions returns those that query finds: first those that conflict or are suspended, last those that are past, and otherwise the newest first.
func Decisions(all []state.Decision, given, outdated map[state.DecisionID][]*state.Thread, query string) []Decision {
	var list []Decision
	for _, found := range slices.Backward(state.FilterDecisions(all, query)) {
		d := Decision{Decision: found, Given: given[found.ID], Outdated: outdated[found.ID]}
		for _, id := range d.Conflicts {
			d.Conflicting = append(d.Conflicting, all[slices.IndexFunc(all, func(other state.Decision) bool { return other.ID == id })])
		}
		list = append(list, d)
	}
	current := lists.Ahead(lists.Where(list, func(d Decision) bool { return !d.Past() }), Decision.Unconfirmed)
	slices.SortStableFunc(current, func(a, b Decision) int { return state.ConflictsFirst(a.Decision, b.Decision) })
	return append(current, lists.Where(list, Decision.Past)...)
}

// Topics returns one standing decision for each topic, in the order of their [state.Decision.TopicTerm].
func Topics(all []state.Decision) []state.Decision {
	list := lists.Where(all, func(d state.Decision) bool { return d.Standing() && d.Tag() != "" })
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
	c := Change{"Add this decision?", quoted(next)}
	if next.ID != "" {
		c.Title = fmt.Sprintf("Change %s to this?", next.ID)
	}
	if next.Tag() != "" {
		c.Lines = append(c.Lines, "Topic: "+next.Tag())
	}
	if next.NeedsContext() {
		c.Lines = append(c.Lines, NeedsContext)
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

// What the views say of a decision that answers nobody by itself.
const (
	NeedsContext = "Its question cannot be understood by itself, so it is only ever suggested."
	Suspended    = "You added to its answer, so it answers nobody until you confirm its text."
	RuleNote     = "It is a rule: every later agent is told it, and it answers nobody."
)

// Title is a decision's question or, for a rule, its words.
func (d Decision) Title() string { return cmp.Or(d.Question, d.Answer) }

// AnswerToEdit is what editing a decision's answer starts with.
func AnswerToEdit(d state.Decision) string { return cmp.Or(d.Proposed, d.Answer) }

func quoted(d state.Decision) []string {
	if d.IsRule() {
		return []string{"Rule: " + d.Answer, RuleNote}
	}
	return []string{"Question: " + d.Question, "Answer: " + d.Answer}
}

// Meaning is one of the things that words on a teammate's question can be.
type Meaning struct {
	Label  string
	Chosen bool
	Action state.AskBack
}

// Meanings returns those that a view offers side by side, which are none unless the draft could ask back.
func Meanings(t *state.Thread, c state.Consequence) []Meaning {
	if !c.CanAskBack {
		return nil
	}
	all := []Meaning{
		{"Answer", !c.AsksBack, state.AskBack{Thread: t.ID, Off: true}},
		{"Ask back", c.AsksBack && !c.Withdraws, state.AskBack{Thread: t.ID}},
	}
	if c.CanWithdraw {
		all = append(all, Meaning{"Ask back, and withdraw my answer", c.Withdraws, state.AskBack{Thread: t.ID, Withdraw: true}})
	}
	return all
}

// NextMeaning is what the one key for them does.
func NextMeaning(t *state.Thread, c state.Consequence) state.AskBack {
	all := Meanings(t, c)
	if len(all) == 0 {
		return state.AskBack{Thread: t.ID} // It is refused with the reason.
	}
	return all[(slices.IndexFunc(all, func(m Meaning) bool { return m.Chosen })+1)%len(all)].Action
}

// OneOff is what the key for that does: it takes back making a decision, or else leaves alone the one that the draft bears on. It may be nil.
func OneOff(t *state.Thread, c state.Consequence) state.Action {
	switch {
	case c.Decides():
		return state.Stand{Thread: t.ID, Off: true}
	case c.Fate != 0:
		return state.KeepDecision{Thread: t.ID, Off: c.Fate == state.Kept}
	case len(c.Proposals) > 0:
		return state.Stand{Thread: t.ID, Comment: c.Proposals[len(c.Proposals)-1].Comment, Off: true}
	}
	return nil
}

// ImagesStay says that the askers will not get a draft's images, or is "".
func ImagesStay(t *state.Thread, c state.Consequence) string {
	if !c.KeepsImages {
		return ""
	}
	return Names(t.Askers(), 3) + " cannot get an attached image, which stays on this machine. Say it in words, or give its URL."
}

// NoDecisionStaged answers the key of [OneOff] where that is nil.
func NoDecisionStaged(id state.ThreadID) string {
	return "Nothing that is staged on " + string(id) + " makes or changes a decision."
}

// FirstPart is the part of a proposal that most needs the person, and so is edited first.
func FirstPart(p state.Proposal) string {
	switch {
	case p.Unclear:
		return state.QuestionPart
	case p.ID != "" || p.Warning != "":
		return state.AnswerPart
	}
	return state.TopicPart
}
