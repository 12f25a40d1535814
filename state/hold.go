package state

import (
	"fmt"
	"slices"
	"strings"
)

// An answer belongs to what the person saw. A draft records the thread's Rev, which
// counts all that the agent says or changes there, apart from its progress. While the
// two differ the draft is held: a send leaves it behind.

// Flagged reports whether d is held, because the agent has changed t since it was staged.
// A send leaves such a draft behind until the person has looked; see [Look].
func (d *Draft) Flagged(t *Thread) bool { return d.Staged() && d.Seen != t.Rev }

// tellsMore reports whether t has news for someone who has read old, though it asks the same.
func (t *Thread) tellsMore(old *Thread) bool {
	return len(t.Messages) > len(old.Messages) || t.Status != old.Status || t.FixName() != old.FixName() || t.WalkMark() != old.WalkMark() ||
		!slices.Equal(t.Tags, old.Tags) ||
		!slices.EqualFunc(t.Options, old.Options, func(a, b Option) bool { return a.Status == b.Status && a.Reason == b.Reason }) ||
		t.LastComment > 0 && !slices.EqualFunc(t.lineComments(), old.lineComments(), func(a, b Comment) bool { return a.Reply == b.Reply || t.isAside(a) })
}

// Lost returns the labels of d's choices that t no longer offers.
func (d *Draft) Lost(t *Thread) []string {
	if d == nil {
		return nil
	}
	var lost []string
	open := t.Offering(d).stillOpen(d.Choices)
	for _, value := range d.Choices {
		if !slices.Contains(open, value) {
			lost = append(lost, t.Label(value))
		}
	}
	return lost
}

// Look says that the person has read a thread again and stands by its held draft.
// A choice that is no longer on offer cannot stand. It is dropped, [Outcome.Said]
// asks for another, and the rest of the draft stays held, since it was meant to go with that choice.
type Look struct {
	Thread ThreadID
	Seen   int
}

func (l Look) do(a *acting) error {
	return a.stageThread(l.Thread, l.Seen, func(t *Thread, d *Draft) error {
		if lost := d.Lost(t); len(lost) > 0 {
			d.Choices = t.Offering(d).stillOpen(d.Choices)
			a.outcome.Said = fmt.Sprintf("%s no longer offers “%s”. Choose again.", t.ID, clip(strings.Join(lost, ", ")))
			return nil
		}
		d.look(t, l.Seen)
		return nil
	})
}

// explain says what the agent has done to t since it was as in old, which is nil if that is not known.
func (c *Changes) explain(old, t *Thread, d *Draft) {
	for _, m := range slices.Backward(t.Messages) {
		if m.By != AgentSide || m.At.Before(t.Turns.Ended) || old != nil && !m.At.After(old.Updated) || old == nil && len(c.Said) > 0 {
			break
		}
		c.Said = slices.Insert(c.Said, 0, m)
	}
	var deeds []string
	add := func(holds bool, deed string) {
		if holds {
			deeds = append(deeds, deed)
		}
	}
	newTurn := t.OfTurns() && len(c.Said) == 0
	add(newTurn, "finished another turn")
	add(len(c.Review) > 0 && !newTurn, "sent a new version")
	add(c.Body != nil, "rewrote the text")
	add(len(c.Pictures)+len(c.ReviewPictures) > 0, "changed a picture")
	add(c.Offer != nil, "changed the question or its choices")
	add(old != nil && old.FixName() != t.FixName() && t.FixName() != "", "attached a fix")
	add(old != nil && old.WalkMark() != t.WalkMark() && len(c.Review) == 0, "changed the walkthrough")
	add(len(c.Said) > 0, "wrote to you")
	if t.Status != Open && !t.OfTurns() && (old == nil || old.Status != t.Status) {
		deeds = append(deeds, string(t.Status)+" the thread")
	}
	add(len(deeds) == 0, "changed this")
	last := len(deeds) - 1
	c.Why = "The agent " + strings.TrimPrefix(strings.Join(deeds[:last], ", ")+" and ", " and ") + deeds[last] + " since the version that you answered."
	if lost := d.Lost(t); len(lost) > 0 {
		c.Why += " “" + clip(strings.Join(lost, ", ")) + "” is no longer offered."
	}
}
