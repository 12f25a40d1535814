package state

import (
	"fmt"
	"slices"
)

const maxSteps = 50

// step is how things stood before one call to Do.
type step struct {
	Picks []pick `json:"picks,omitempty"`
	Move  []move `json:"moves,omitempty"`

	unknown
}

// pick is a draft's choices and status. Its words are not part of it, since
// undoing a key press must never take them away.
type pick struct {
	Thread  ThreadID `json:"thread,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Status  Status   `json:"status,omitempty"`
	Seen    int      `json:"seen,omitempty"`
	// Discarded is the draft whole if it was thrown away, or a draft of the one comment that was.
	Discarded *Draft `json:"discarded,omitempty"`
	// Added is the comment that the key press staged. It goes again unless its words have been edited.
	Added Comment `json:"added,omitzero" since:"2"`

	unknown
}

// move is a thread's options before the person moved or added one.
type move struct {
	Thread   ThreadID      `json:"thread"`
	Options  []optionState `json:"options,omitempty"`
	Feedback []int         `json:"feedback"`
	What     string        `json:"what"`

	unknown
}

type optionState struct {
	Status   OptionStatus `json:"status"`
	By       Side         `json:"by,omitempty"`
	Reason   string       `json:"reason,omitempty"`
	Feedback []int        `json:"feedback,omitempty"`

	unknown
}

func (s step) empty() bool { return len(s.Picks) == 0 && len(s.Move) == 0 }

func (a *acting) pushStep() {
	if !a.step.empty() {
		a.editDrafts()
		steps := append(a.drafts.Steps, a.step)
		a.drafts.Steps = steps[max(0, len(steps)-maxSteps):]
	}
}

// without returns the step without what it holds of a thread, or of the note for "".
func (s step) without(id ThreadID) step {
	s.Picks = slices.DeleteFunc(slices.Clone(s.Picks), func(p pick) bool { return p.Thread == id })
	s.Move = slices.DeleteFunc(slices.Clone(s.Move), func(m move) bool { return m.Thread == id })
	return s
}

// forget drops the steps of a thread that has been sent: a send is final.
func (d *Drafts) forget(id ThreadID) {
	for i, s := range d.Steps {
		d.Steps[i] = s.without(id)
	}
	d.Steps = slices.DeleteFunc(d.Steps, step.empty)
}

// Undo takes back the person's last step, in whichever view it was made: what
// one call to Do staged, or a move of an option together with the recommendation
// that it displaced. A move can be taken back until any agent's next result in
// the session; after that Undo only passes over it, and says so in [Outcome.Said].
type Undo struct{}

func (Undo) do(a *acting) error {
	if len(a.drafts.Steps) == 0 {
		return refused("There is nothing to undo.")
	}
	a.editDrafts()
	last := a.drafts.Steps[len(a.drafts.Steps)-1]
	a.drafts.Steps = a.drafts.Steps[:len(a.drafts.Steps)-1]
	for _, m := range last.Move {
		if !a.undoable(m) || a.movedSince(m.Thread, last.Move[len(last.Move)-1]) {
			a.outcome.Said = fmt.Sprintf("Too late to undo: the agent may have seen that you %s.", m.What)
			return nil
		}
	}
	for _, m := range slices.Backward(last.Move) {
		a.unmove(m)
	}
	for _, p := range slices.Backward(last.Picks) {
		if err := a.stage(p.Thread, 0, func(t *Thread, d *Draft) error { a.unpick(p, t, d); return nil }); err != nil {
			return err
		}
		if p.Thread != "" && !slices.Contains(a.outcome.Touched, p.Thread) {
			a.outcome.Touched = append(a.outcome.Touched, p.Thread)
		}
	}
	slices.Reverse(a.outcome.Touched)
	switch touched := a.outcome.Touched; {
	case len(last.Move) > 0:
		a.outcome.Said, a.outcome.Touched = "Undone: "+last.Move[0].What+".", []ThreadID{last.Move[0].Thread}
	case len(touched) == 0:
		a.outcome.Said = "The note is back."
	case len(touched) == 1:
		a.outcome.Said = fmt.Sprintf("Undone on %s.", touched[0])
	default:
		a.outcome.Said = fmt.Sprintf("Undone on %d threads.", len(touched))
	}
	return nil
}

func (a *acting) undoable(m move) bool {
	t := a.Thread(m.Thread)
	return t != nil && len(t.Options) >= len(m.Options) &&
		!slices.ContainsFunc(m.Feedback, func(n int) bool { f := a.feedback(n); return f == nil || !f.Undoable })
}

// movedSince reports whether a thread has a move after m, whose own step never reached the disk.
func (a *acting) movedSince(id ThreadID, m move) bool {
	return slices.ContainsFunc(a.Feedback, func(f Feedback) bool {
		return f.Thread == id && f.Undoable && !slices.ContainsFunc(m.Feedback, func(n int) bool { return n >= f.N })
	})
}

func (a *acting) unmove(m move) {
	t := a.touchThread(a.Thread(m.Thread))
	a.unmoved = true
	t.Options = t.Options[:len(m.Options)]
	for i, was := range m.Options {
		o := &t.Options[i]
		o.Status, o.By, o.Reason, o.Feedback = was.Status, was.By, was.Reason, was.Feedback
	}
	a.Feedback = slices.DeleteFunc(a.Feedback, func(f Feedback) bool { return slices.Contains(m.Feedback, f.N) })
}

func (a *acting) unpick(p pick, t *Thread, d *Draft) {
	d.Choices, d.Status, d.Seen = p.Choices, p.Status, p.Seen
	if t != nil && !d.Flagged(t) {
		d.Choices = t.stillOpen(d.Choices)
	}
	if i := d.indexOf(p.Added.Key()); i >= 0 && d.Comments[i].Text == p.Added.Text {
		d.Comments = slices.Delete(d.Comments, i, i+1)
	}
	if p.Discarded != nil {
		a.restore(d, p.Discarded)
	}
}
