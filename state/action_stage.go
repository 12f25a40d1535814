package state

import "slices"

// Attach stages an image on a thread, or with no Thread on the note.
type Attach struct {
	Thread ThreadID
	Image  Image
	Seen   int
}

func (at Attach) do(a *acting) error {
	if err := a.store.checkImage(at.Image); err != nil {
		return err
	}
	return a.stage(at.Thread, at.Seen, func(_ *Thread, d *Draft) error {
		d.attach(at.Image)
		if len(d.Images) > maxList {
			return tooLarge("One answer has at most %d images. Send these first.", maxList)
		}
		return nil
	})
}

// Detach takes a staged image away.
type Detach Attach

func (de Detach) do(a *acting) error {
	return a.stage(de.Thread, 0, func(_ *Thread, d *Draft) error {
		d.Images = slices.DeleteFunc(d.Images, de.Image.same)
		return nil
	})
}

// Mark stages resolving, deferring or, with Open, reopening; "" unstages it.
// Reopening a converged thread withdraws the choice and asks again in a new thread.
type Mark struct {
	Thread ThreadID
	Status Status
	Seen   int
}

func (m Mark) do(a *acting) error {
	var in input
	status := oneOf(&in, "status", m.Status, Open, Resolved, Deferred)
	if in.err != nil {
		return in.err
	}
	return a.stageThread(m.Thread, m.Seen, func(t *Thread, d *Draft) error {
		if status == Open && t.Status == Open && !t.canAskAgain() {
			return refused("%s is open already.", t.ID)
		}
		d.Status = status
		return nil
	})
}

// canAskAgain reports whether reopening t withdraws its choice. Taking up a
// deferred thread again only resumes it.
func (t *Thread) canAskAgain() bool {
	return t.Converged() && t.AskedAgain == "" && t.Status != Deferred
}

// Toggle is what the keys for resolve and defer do. It stages Status, or
// reopening if the thread has that status, and pressed again unstages it. On a
// converged thread the resolve key goes on to reopening first.
type Toggle Mark

func (to Toggle) do(a *acting) error {
	t, err := a.thread(to.Thread)
	if err != nil {
		return err
	}
	cycle := []Status{to.Status, ""}
	if t.Status == to.Status {
		cycle = []Status{Open, ""}
	} else if to.Status == Resolved && t.canAskAgain() {
		cycle = []Status{Resolved, Open, ""}
	}
	next := 0
	if d := a.drafts.Of(t.ID); d != nil {
		next = (slices.Index(cycle, d.Status) + 1) % len(cycle)
	}
	return Mark{t.ID, cycle[next], to.Seen}.do(a)
}

// KeepBack leaves a draft out of the sends that do not name it, until its thread gets a choice or a status. Off ends that.
type KeepBack struct {
	Thread ThreadID
	Off    bool
}

func (k KeepBack) do(a *acting) error {
	return a.stageStep(k.Thread, 0, func(_ *Thread, d *Draft) error {
		d.KeptBack = !k.Off
		return nil
	})
}

// Discard throws away a thread's draft, or with no Thread the note. [Undo] brings it back.
type Discard struct{ Thread ThreadID }

func (di Discard) do(a *acting) error {
	return a.stage(di.Thread, 0, func(_ *Thread, d *Draft) error {
		if d.Staged() {
			a.step.Picks = append(a.step.Picks, pick{Thread: di.Thread, Choices: d.Choices, Status: d.Status, Seen: d.Seen, Discarded: d.clone()})
		}
		*d = Draft{}
		return nil
	})
}
