package state

import (
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// In the actions below, Seen is the thread's Rev as the person had it on
// screen, or 0 for the thread as it is now. If the agent's edit crossed the key
// press, the draft is flagged.

// Choose stages a thread's choices in place of those staged; none clears them.
// Each is a [Choice]'s value, label or number.
type Choose struct {
	Thread  ThreadID
	Choices []string
	Seen    int
}

func (c Choose) do(a *acting) error {
	return a.stageThread(c.Thread, c.Seen, func(t *Thread, d *Draft) error {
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

// Write sets a draft's text: the reply, the comment at Anchor, or with no
// Thread the note. Base is the text's revision that the writer last saw (see
// [Draft.TextAt]). If another view has written since, both texts are kept, and
// the writer must take up the result.
type Write struct {
	Thread ThreadID
	Anchor string
	Text   string
	Base   int
	Seen   int
}

func (w Write) do(a *acting) error {
	var in input
	text := in.text("The text", strings.ReplaceAll(w.Text, "\r\n", "\n"))
	anchor := body.NodeAnchor(in.line("The anchor", w.Anchor))
	if w.Anchor != "" && (anchor == "" || w.Thread == "") {
		in.fail(invalid("A comment needs a thread and the id of a heading or node, as in T7#data-model."))
	}
	if in.err != nil {
		return in.err
	}
	return a.stage(w.Thread, w.Seen, func(_ *Thread, d *Draft) error {
		stored, rev := d.TextAt(anchor)
		if rev != w.Base {
			text = keepBoth(stored, text)
		}
		if text != stored {
			a.drafts.Rev++
			d.setText(anchor, text, a.drafts.Rev)
		}
		return nil
	})
}

func (d *Draft) setText(anchor, text string, rev int) {
	i := slices.IndexFunc(d.Comments, func(c Comment) bool { return c.Anchor == anchor })
	switch {
	case anchor == "":
		d.Text, d.Rev = text, rev
	case i < 0:
		d.Comments = append(d.Comments, Comment{anchor, text, rev})
	case text == "":
		d.Comments = slices.Delete(d.Comments, i, i+1)
	default:
		d.Comments[i] = Comment{anchor, text, rev}
	}
}

// Jot keeps half-typed words that are not an answer, in [Drafts.Jottings]. The
// key is an option's id for the reason to eliminate it, and a thread's id for
// the label of a new option; [Eliminate] and [AddOption] clear theirs.
type Jot struct{ Key, Text string }

func (j Jot) do(a *acting) error {
	var in input
	key, text := in.line("The key", j.Key), in.text("The text", j.Text)
	if in.err != nil || a.drafts.Jottings[key] == text {
		return in.err
	}
	a.editDrafts()
	if a.drafts.Jottings[key] = text; text == "" {
		delete(a.drafts.Jottings, key)
	}
	return nil
}

// Attach stages an image on a thread, or with no Thread on the note.
type Attach struct {
	Thread ThreadID
	Image  Image
}

func (at Attach) do(a *acting) error {
	if err := a.store.checkImage(at.Image); err != nil {
		return err
	}
	return a.stage(at.Thread, 0, func(_ *Thread, d *Draft) error {
		if !slices.Contains(d.Images, at.Image) {
			d.Images = append(d.Images, at.Image)
		}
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
		d.Images = slices.DeleteFunc(d.Images, func(i Image) bool { return i == de.Image })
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

// AnswerAll stages one answer on those of Threads that have no draft and that
// it fits: the choice with that Number, each one's Recommendation, or a Status.
// While any of them is unanswered, a choice leaves the others alone.
type AnswerAll struct {
	// Threads are those shown, each with the revision seen.
	Threads        map[ThreadID]int
	Number         int
	Recommendation bool
	Status         Status
}

func (all AnswerAll) do(a *acting) error {
	var shown []*Thread
	for id := range all.Threads {
		t, err := a.thread(id)
		if err != nil {
			return err
		}
		shown = append(shown, t)
	}
	slices.SortFunc(shown, byID)
	onlyUnanswered := slices.ContainsFunc(shown, (*Thread).Unanswered)
	for _, t := range shown {
		var action Action
		switch {
		case a.drafts.Of(t.ID).Staged():
		case all.Status != "":
			if t.Status != all.Status && t.Status != Resolved {
				action = Mark{t.ID, all.Status, all.Threads[t.ID]}
			}
		case t.Unanswered() || !onlyUnanswered:
			for _, c := range t.Choices() {
				if c.Open && (c.Number == all.Number || all.Recommendation && c.Option != nil && c.Option.Status == Recommended) {
					action = Choose{t.ID, []string{c.Value}, all.Threads[t.ID]}
				}
			}
		}
		if action == nil {
			continue
		}
		if err := action.do(a); err != nil {
			return err
		}
		a.outcome.Touched = append(a.outcome.Touched, t.ID)
	}
	if len(a.outcome.Touched) == 0 {
		return refused("That answer fits none of the threads shown that have no draft.")
	}
	return nil
}

// Look says that the person has read a thread again and stands by its flagged
// draft. Staged choices that are no longer on offer are dropped.
type Look struct {
	Thread ThreadID
	Seen   int
}

func (l Look) do(a *acting) error {
	return a.stageThread(l.Thread, l.Seen, func(t *Thread, d *Draft) error {
		d.Choices = t.stillOpen(d.Choices)
		d.look(t, l.Seen)
		return nil
	})
}

// Discard throws away a thread's draft, or with no Thread the note. [Undo] brings it back.
type Discard struct{ Thread ThreadID }

func (di Discard) do(a *acting) error {
	return a.stage(di.Thread, 0, func(_ *Thread, d *Draft) error {
		if d.Staged() {
			a.step.Picks = append(a.step.Picks, pick{di.Thread, d.Choices, d.Status, d.Seen, d.clone()})
		}
		*d = Draft{}
		return nil
	})
}
