package state

import (
	"maps"
	"slices"
)

// Choose stages a thread's choices in place of those staged; none clears them.
// Each is a [Choice]'s value, label or number.
type Choose struct {
	Thread  ThreadID
	Choices []string
	Seen    int
}

func (c Choose) do(a *acting) error {
	return a.stageThread(c.Thread, c.Seen, func(t *Thread, d *Draft) error {
		t = t.Offering(d)
		var values []string
		for _, ref := range c.Choices {
			choice, err := t.choice(ref)
			if err != nil {
				return err
			}
			values = append(values, choice.Value)
		}
		if d.Choices = t.stillOpen(values); len(d.Choices) > 1 && !t.Multi {
			return refused("%s takes one choice, not %d. Choose one.", t.ID, len(d.Choices))
		}
		d.look(t, c.Seen)
		return nil
	})
}

// Pick is what a choice's key or button does. Where several may be chosen it
// stages that one after the others, or takes it off if it is staged. Elsewhere it
// stages that one alone, and takes it off only with Toggle.
type Pick struct {
	Thread ThreadID
	// Choice is a [Choice]'s value.
	Choice string
	Toggle bool
	Seen   int
}

func (p Pick) do(a *acting) error {
	t, err := a.thread(p.Thread)
	if err != nil {
		return err
	}
	values, staged := a.otherChoices(t, p.Choice)
	if !staged || !t.Multi && !p.Toggle {
		values = append(values, p.Choice)
	}
	return Choose{Thread: t.ID, Choices: values, Seen: p.Seen}.do(a)
}

// Reword puts a choice's label at the start of the reply, to be edited, and takes the choice itself off.
type Reword struct {
	Thread ThreadID
	// Choice is a [Choice]'s value.
	Choice string
	Seen   int
}

func (r Reword) do(a *acting) error {
	t, err := a.thread(r.Thread)
	if err != nil {
		return err
	}
	values, _ := a.otherChoices(t, r.Choice)
	if err := (Choose{Thread: t.ID, Choices: values, Seen: r.Seen}).do(a); err != nil {
		return err
	}
	reply, rev := a.drafts.Of(t.ID).TextAt("")
	return Write{Thread: t.ID, Text: t.Label(r.Choice) + " " + reply, Base: rev, Seen: r.Seen}.do(a)
}

// otherChoices returns the staged choices that may stay beside value, and whether value is staged.
func (a *acting) otherChoices(t *Thread, value string) (others []string, staged bool) {
	d := a.drafts.Of(t.ID)
	if d == nil {
		return nil, false
	}
	others = t.Offering(d).stillOpen(d.Choices)
	staged = slices.Contains(others, value)
	return slices.DeleteFunc(others, func(other string) bool { return other == value || !t.Multi }), staged
}

// AnswerAll stages one answer on those of Threads that it takes: the choice with
// that Number, each one's Recommendation, or a Status. See [AnswerAll.Takes].
type AnswerAll struct {
	// Threads are those shown, each with the revision seen.
	Threads        map[ThreadID]int
	Number         int
	Recommendation bool
	Status         Status
}

// Takes reports whether the answer would be staged on t, whose draft is d. It takes
// the unanswered threads that have no draft and that it fits. Resolving also takes
// those that the agent has finished. No choice is ever staged on a review.
func (all AnswerAll) Takes(t *Thread, d *Draft) bool { return all.actionFor(t, d) != nil }

func (all AnswerAll) actionFor(t *Thread, d *Draft) Action {
	if d.Staged() || !t.Unanswered() && (all.Status != Resolved || !t.Finished()) {
		return nil
	}
	if all.Status != "" {
		return Mark{t.ID, all.Status, all.Threads[t.ID]}
	}
	if t.Reviews() {
		return nil // Each must be read to be approved.
	}
	for _, c := range t.Choices() {
		if c.Option != nil && t.Converged() {
			continue // That would correct a selection.
		}
		if c.Open && (c.Number == all.Number || all.Recommendation && c.Option != nil && c.Option.Status == Recommended) {
			return Choose{t.ID, []string{c.Value}, all.Threads[t.ID]}
		}
	}
	return nil
}

func (all AnswerAll) do(a *acting) error {
	for _, id := range slices.SortedFunc(maps.Keys(all.Threads), func(p, q ThreadID) int { return p.Number() - q.Number() }) {
		t, err := a.thread(id)
		if err != nil {
			return err
		}
		if action := all.actionFor(t, a.drafts.Of(id)); action != nil {
			if err := action.do(a); err != nil {
				return err
			}
			a.outcome.Touched = append(a.outcome.Touched, id)
		}
	}
	if len(a.outcome.Touched) == 0 {
		return fitsNone()
	}
	return nil
}

func fitsNone() error {
	return refused("That answer fits none of the threads shown that are unanswered and have nothing staged.")
}
