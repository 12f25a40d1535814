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
	return a.stageThread(c.Thread, c.Seen, func(t *Thread, d *Draft) error { return d.choose(t, c.Choices, c.Seen) })
}

func (d *Draft) choose(t *Thread, refs []string, seen int) error {
	t = t.Offering(d)
	var values []string
	for _, ref := range refs {
		choice, err := t.choice(ref)
		if err != nil {
			return err
		}
		values = append(values, choice.Value)
	}
	if d.Choices = t.stillOpen(values); len(d.Choices) > 1 && !t.Multi {
		return refused("%s takes one choice, not %d. Choose one.", t.ID, len(d.Choices))
	}
	d.look(t, seen)
	return nil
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
	return a.stageThread(p.Thread, p.Seen, func(t *Thread, d *Draft) error {
		values, staged := d.otherChoices(t, p.Choice)
		if !staged || !t.Multi && !p.Toggle {
			values = append(values, p.Choice)
		}
		return d.choose(t, values, p.Seen)
	})
}

// Reword puts a choice's label at the start of the reply, to be edited, and takes the choice itself off.
type Reword struct {
	Thread ThreadID
	// Choice is a [Choice]'s value.
	Choice string
	Seen   int
}

func (r Reword) do(a *acting) error {
	edit := Edit{Thread: r.Thread, Seen: r.Seen}
	err := a.stageThread(r.Thread, r.Seen, func(t *Thread, d *Draft) error {
		edit.From, edit.To = d.Text, t.Label(r.Choice)+" "+d.Text
		values, _ := d.otherChoices(t, r.Choice)
		return d.choose(t, values, r.Seen)
	})
	if err != nil {
		return err
	}
	return edit.do(a)
}

// otherChoices returns the staged choices that may stay beside value, and whether value is staged.
func (d *Draft) otherChoices(t *Thread, value string) (others []string, staged bool) {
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
// those that the agent has finished. No choice is ever staged on a review, and nothing on an agent's own thread.
func (all AnswerAll) Takes(t *Thread, d *Draft) bool { return all.actionFor(t, d) != nil }

func (all AnswerAll) actionFor(t *Thread, d *Draft) Action {
	if d.Staged() || t.OfTurns() || !t.Unanswered() && (all.Status != Resolved || !t.Finished()) {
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
