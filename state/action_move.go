package state

import (
	"slices"
	"strings"
)

// The actions in this file take effect at once. They ride on the agent's next
// result and do not end a wait: the person may still be thinking.

// Eliminate rules an option out.
type Eliminate struct {
	Option OptionID
	Reason string
}

func (e Eliminate) do(a *acting) error {
	a.clearJottings(ReasonKey(e.Option))
	err := a.moveOption(e.Option, Eliminated, VerbEliminated, e.Reason)
	if d := a.drafts.Of(e.Option.Thread()); err != nil || d == nil || !slices.Contains(d.Choices, string(e.Option)) {
		return err
	}
	return a.stageThread(e.Option.Thread(), 0, func(_ *Thread, d *Draft) error {
		d.Choices = slices.DeleteFunc(slices.Clone(d.Choices), func(c string) bool { return c == string(e.Option) })
		return nil
	})
}

// Recommend makes an option its thread's one recommendation.
type Recommend struct {
	Option OptionID
	Reason string
}

func (r Recommend) do(a *acting) error {
	return a.moveOption(r.Option, Recommended, VerbRecommended, r.Reason)
}

// BringBack undoes an elimination that no agent can have seen. After that it
// adds a copy of the option, which itself stays eliminated.
type BringBack struct{ Option OptionID }

func (b BringBack) do(a *acting) error {
	t, o, err := a.option(b.Option)
	if err != nil {
		return err
	}
	if o.Status != Eliminated {
		return refused("%s '%s' is not eliminated, so there is nothing to bring back.", o.ID, o.Label)
	}
	for i, s := range slices.Backward(a.drafts.Steps) {
		if len(s.Move) == 1 && s.Move[0].Thread == t.ID && slices.Equal(s.Move[0].Feedback, o.Feedback) && a.canUndo(i) == "" {
			a.outcome.Added = o.ID
			return a.undo(i)
		}
	}
	if err := t.checkOwnOption(o.Label); err != nil {
		return err
	}
	t = a.beginMove(t)
	if o, err = t.addOption(*o, PersonSide); err != nil {
		return err
	}
	a.endMove(t, o, VerbAdded, o.Description)
	a.outcome.Added = o.ID
	return nil
}

// checkUndecided is the person's form of [Thread.checkNotConverged].
func (t *Thread) checkUndecided() error {
	if o := t.optionWith(Selected); o != nil {
		return refused("'%s' is chosen on %s, so its options stay as they are. You can still choose another.", o.Label, t.ID)
	}
	return nil
}

func (a *acting) option(id OptionID) (*Thread, *Option, error) {
	t, err := a.thread(id.Thread())
	if err != nil {
		return nil, nil, err
	}
	if o := t.Option(id); o != nil {
		return t, o, nil
	}
	return nil, nil, t.unknownOption(string(id))
}

func (a *acting) moveOption(id OptionID, to OptionStatus, verb Verb, reason string) error {
	t, o, err := a.option(id)
	if err != nil || o.Status == to {
		return err
	}
	if err := t.checkUndecided(); err != nil {
		return err
	}
	var in input
	if reason = strings.TrimSpace(in.text("The reason", reason)); in.err != nil {
		return in.err
	}
	t = a.beginMove(t)
	o = t.Option(id)
	if err := t.move(to, PersonSide, reason, o); err != nil {
		return err
	}
	a.endMove(t, o, verb, reason)
	return nil
}

// beginMove notes for Undo how t's options stand, and returns t to edit.
func (a *acting) beginMove(t *Thread) *Thread {
	options := mapped(t.Options, func(o Option) optionState {
		return optionState{Status: o.Status, By: o.By, Reason: o.Reason, Feedback: o.Feedback}
	})
	a.step.Move = append(a.step.Move, move{Thread: t.ID, Options: options})
	return a.touchThread(t)
}

func (a *acting) endMove(t *Thread, o *Option, verb Verb, text string) {
	o.Feedback = a.record(t.recipients(), Feedback{Verb: verb, Thread: t.ID, Option: o.ID, Label: o.Label, Text: text, Undoable: true})
	m := &a.step.Move[len(a.step.Move)-1]
	m.Feedback, m.What = o.Feedback, string(verb)+" '"+o.Label+"'"
}
