package state

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const maxSteps = 50

// step is how things stood before one call to Do.
type step struct {
	ID string `json:"id,omitempty"`
	// Burst is shared by the steps that one [Inbox.Undo] takes back together; see [InBurst].
	Burst string `json:"burst,omitempty"`
	Picks []pick `json:"picks,omitempty"`
	Move  []move `json:"moves,omitempty"`

	unknown
}

// pick is a draft's choices and status. Its words are part of it only if the step
// wrote them, since undoing a key press must never take them away.
type pick struct {
	Thread  ThreadID `json:"thread,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Status  Status   `json:"status,omitempty"`
	Seen    int      `json:"seen,omitempty"`
	// Marks are those of the draft, if the step changed them.
	Marks *Draft `json:"marks,omitempty"`
	// Discarded is the draft whole if it was thrown away, or a draft of the one comment that was.
	Discarded *Draft `json:"discarded,omitempty"`
	// Added is the comment that the key press staged. It goes again unless its words have been edited.
	Added Comment `json:"added,omitzero"`
	// Wrote is set if the step wrote a text: the comment with that Key, or else the reply. Before is what that was.
	Wrote  bool   `json:"wrote,omitempty"`
	Key    string `json:"key,omitempty"`
	Before string `json:"before,omitempty"`

	unknown
}

// marks returns a draft of only what d stages beside its answer.
func (d *Draft) marks() *Draft {
	return &Draft{Options: d.Options, Decides: d.Decides, Topic: d.Topic, Stands: d.Stands, Rules: d.Rules, KeepDecision: d.KeepDecision, KeptBack: d.KeptBack}
}

// InBurst names the burst of keys that the other actions of its call belong to. For typed words, that is the one which opened their field.
type InBurst string

func (b InBurst) do(a *acting) error {
	a.step.Burst = clip(string(b))
	return nil
}

// move is a thread's options before the person moved one.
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

// newStepID sorts by time, so that an inbox can tell which of its sessions has the latest step.
func newStepID() string { return fmt.Sprintf("%014x%s", time.Now().UnixMicro(), randomID(3)) }

func nothingToUndo() error { return refused("There is nothing to undo.") }

func stepIsGone() error { return refused("That has been sent or undone already.") }

func (s step) empty() bool { return len(s.Picks) == 0 && len(s.Move) == 0 }

// onlyWrote reports whether the step did nothing but write one text, which is the same as p's.
func (s step) onlyWrote(p pick) bool {
	return len(s.Move) == 0 && !slices.ContainsFunc(s.Picks, func(q pick) bool { return !q.Wrote || q.Thread != p.Thread || q.Key != p.Key })
}

func (a *acting) pushStep() {
	if a.step.empty() {
		return
	}
	a.editDrafts()
	steps, s := a.drafts.Steps, a.step
	s.ID = cmp.Or(s.ID, newStepID())
	if n := len(steps) - 1; n >= 0 && len(s.Picks) > 0 && s.Burst == steps[n].Burst && s.onlyWrote(s.Picks[0]) && steps[n].onlyWrote(s.Picks[0]) {
		steps, s = steps[:n], steps[n] // Typing on is the same step.
		p := s.Picks[0]
		if text, _ := a.drafts.Of(p.Thread).TextAt(p.Key); text == p.Before {
			a.drafts.Steps = steps
			return
		}
	}
	steps = append(steps, s)
	a.drafts.Steps, a.outcome.Step = steps[max(0, len(steps)-maxSteps):], s.ID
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
// one call to Do staged, the words typed into one text, or a move of an option together with the
// recommendation that it displaced. A move can be taken back until any agent's next result in
// the session; after that Undo only passes over it, and says so in [Outcome.Said].
// Words that it takes back are kept; see [Drafts.Undone].
type Undo struct{}

func (Undo) do(a *acting) error {
	last := len(a.drafts.Steps) - 1
	if last < 0 {
		return nothingToUndo()
	}
	if a.outcome.Said = a.canUndo(last); a.outcome.Said != "" {
		a.editDrafts()
		a.drafts.Steps = a.drafts.Steps[:last]
		return nil
	}
	return a.undo(last)
}

// UndoStep is [Undo] for the step that an [Outcome.Step] names, which need not be the last.
type UndoStep struct{ Step string }

func (u UndoStep) do(a *acting) error {
	i := slices.IndexFunc(a.drafts.Steps, func(s step) bool { return s.ID == u.Step })
	if i < 0 || u.Step == "" {
		return stepIsGone()
	}
	if why := a.canUndo(i); why != "" {
		return refused("%s", why)
	}
	return a.undo(i)
}

func (s step) threads() []ThreadID {
	moved := mapped(s.Move, func(m move) ThreadID { return m.Thread })
	return append(moved, mapped(s.Picks, func(p pick) ThreadID { return p.Thread })...)
}

// canUndo returns why the step at i cannot be undone, or "".
func (a *acting) canUndo(i int) string {
	s := a.drafts.Steps[i]
	for _, later := range a.drafts.Steps[i+1:] {
		for _, id := range later.threads() {
			if slices.Contains(s.threads(), id) {
				return fmt.Sprintf("You have changed %s since then. Undo that first.", id.Name())
			}
		}
	}
	for j, m := range s.Move {
		movedAgain := slices.ContainsFunc(s.Move[j+1:], func(next move) bool { return next.Thread == m.Thread })
		if !a.undoable(m) || !movedAgain && a.movedSince(m) {
			return fmt.Sprintf("Too late to undo: the agent may have seen that you %s.", m.What)
		}
	}
	return ""
}

func (a *acting) undo(i int) error {
	a.editDrafts()
	s := a.drafts.Steps[i]
	a.drafts.Steps = slices.Delete(a.drafts.Steps, i, i+1)
	for _, m := range slices.Backward(s.Move) {
		a.unmove(m)
	}
	for _, p := range slices.Backward(s.Picks) {
		if err := a.stage(p.Thread, 0, func(t *Thread, d *Draft) error { a.unpick(p, t, d); return nil }); err != nil {
			return err
		}
	}
	for _, id := range s.threads() {
		if !id.Loose() && !slices.Contains(a.outcome.Touched, id) {
			a.outcome.Touched = append(a.outcome.Touched, id)
		}
	}
	switch touched := a.outcome.Touched; {
	case len(touched) > 1:
		a.outcome.Said = fmt.Sprintf("Undone on %d threads.", len(touched))
	case len(s.Move) > 0:
		a.outcome.Said = "Undone: " + s.Move[0].What + "."
	case s.onlyWrote(s.Picks[0]):
		a.outcome.Said = fmt.Sprintf("Undone: what you wrote in %s.", s.Picks[0].Thread.Name())
	default:
		a.outcome.Said = fmt.Sprintf("Undone on %s.", s.Picks[0].Thread.Name())
	}
	return nil
}

func (a *acting) undoable(m move) bool {
	t := a.Thread(m.Thread)
	return t != nil && len(t.Options) >= len(m.Options) &&
		!slices.ContainsFunc(m.Feedback, func(n int) bool { f := a.feedback(n); return f == nil || !f.Undoable })
}

// movedSince reports whether m's thread has a later move, whose own step never reached the disk.
func (a *acting) movedSince(m move) bool {
	return slices.ContainsFunc(a.Feedback, func(f Feedback) bool {
		return f.Thread == m.Thread && f.Undoable && !slices.ContainsFunc(m.Feedback, func(n int) bool { return n >= f.N })
	})
}

func (a *acting) unmove(m move) {
	t := a.touchThread(a.Thread(m.Thread))
	a.atOnce = true
	t.Options = t.Options[:len(m.Options)]
	for i, was := range m.Options {
		o := &t.Options[i]
		o.Status, o.By, o.Reason, o.Feedback = was.Status, was.By, was.Reason, was.Feedback
	}
	a.Feedback = slices.DeleteFunc(a.Feedback, func(f Feedback) bool { return slices.Contains(m.Feedback, f.N) })
}

func (a *acting) unpick(p pick, t *Thread, d *Draft) {
	d.Choices, d.Status, d.Seen = p.Choices, p.Status, p.Seen
	if m := p.Marks; m != nil {
		d.Options, d.KeptBack = m.Options, m.KeptBack
		d.Decides, d.Topic, d.Stands = m.Decides, m.Topic, m.Stands
		d.Rules, d.KeepDecision = m.Rules, m.KeepDecision
	}
	if t != nil && !d.Flagged(t) {
		d.Choices = t.Offering(d).stillOpen(d.Choices)
	}
	if i := d.indexOf(p.Added.Key()); i >= 0 && d.Comments[i].Text == p.Added.Text {
		d.Comments = slices.Delete(d.Comments, i, i+1)
	}
	if p.Discarded != nil {
		a.restore(d, p.Discarded)
	}
	if p.Wrote {
		a.unwrite(p, t, d)
	}
}
