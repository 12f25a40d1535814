package state

import (
	"slices"
	"strings"
)

// A selection is final in its thread. To take it back or to correct it, the thread is asked again in a new one.

// askAgain withdraws t's choice without rewriting its history: t is resolved,
// and a new thread asks the same with the selected options live again.
func (a *acting) askAgain(t *Thread) {
	again := a.newThread()
	fresh := *again
	// It starts as a whole copy, so that a new field comes along. What follows is what t's history alone has.
	*again = *t.clone()
	again.ID, again.Post, again.Rev = fresh.ID, fresh.Post, fresh.Rev
	again.Created, again.Updated = fresh.Created, fresh.Updated
	again.Messages, again.Asides, again.AnsweredBody = nil, nil, nil
	again.dropMessagePictures()
	again.Dialog.After, again.Dialog.Gave = 0, ""
	again.Commit, again.Repository, again.Origin, again.LastComment = "", "", "", 0
	again.Fix, again.Baseline = Fix{}, Baseline{}
	if t.Reviews() {
		round := t.Round()
		round.Rev, round.Steps = again.Rev, t.Steps()
		again.Review.Rounds = []Round{round}
	}
	again.ask()
	again.askTeamAgain()
	for i, o := range again.Options {
		if o.Status == Selected {
			o = o.fresh()
		}
		o.ID, o.Feedback = again.ID.Option(i+1), nil
		again.Options[i] = o
	}
	t.Status, t.AskedAgain, t.Key = Resolved, again.ID, ""
}

// reselects reports whether sending d would withdraw the options that are selected on t.
func (d *Draft) reselects(t *Thread) bool {
	return t.Converged() && t.AskedAgain == "" && slices.ContainsFunc(d.Choices, func(value string) bool { return t.Option(OptionID(value)) != nil })
}

// Replaces returns the labels of the choices that the person has sent and that d, which may be nil, would correct, or "".
func (d *Draft) Replaces(t *Thread) string {
	if d == nil || len(d.Choices) == 0 {
		return ""
	}
	var earlier []string
	for _, o := range t.Options {
		if o.Status == Selected && d.reselects(t) {
			earlier = append(earlier, o.Label)
		}
	}
	if earlier == nil && !t.Unanswered() && !slices.Equal(t.lastReplies(), d.Choices) {
		earlier = t.lastReplies()
	}
	return strings.Join(earlier, ", ")
}

// lastReplies returns the quick replies that the person sent last, unless the agent has written or taken a round since.
func (t *Thread) lastReplies() []string {
	for _, m := range slices.Backward(t.Messages) {
		if m.By == AgentSide || m.Status == Open || t.roundOf(m) < t.LastRound() {
			break
		}
		if len(m.Choices) > 0 {
			return slices.DeleteFunc(slices.Clone(m.Choices), func(value string) bool { return t.Option(OptionID(value)) != nil })
		}
	}
	return nil
}

// chooseAgain asks t again, and moves its draft to the new thread, which it returns with that draft.
func (a *acting) chooseAgain(t *Thread, d *Draft) (*Thread, *Draft) {
	t.Messages = append(t.Messages, Message{By: PersonSide, Via: a.via, At: a.now, Status: Open})
	a.askAgain(t)
	again, moved := a.touchThread(a.Thread(t.AskedAgain)), d.clone()
	moved.Choices = slices.Clone(d.Choices)
	for i, value := range d.Choices {
		if n := slices.IndexFunc(t.Options, func(o Option) bool { return string(o.ID) == value }); n >= 0 {
			moved.Choices[i] = string(again.Options[n].ID)
		}
	}
	if moved.Status == Open {
		moved.Status = ""
	}
	a.moveDraft(t, again, moved)
	return again, moved
}

func (a *acting) moveDraft(from, to *Thread, d *Draft) {
	a.editDrafts()
	a.drafts.put(to.ID, d)
	a.drafts.put(from.ID, nil)
	a.drafts.forget(from.ID)
	a.step = a.step.without(from.ID)
}
