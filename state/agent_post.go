package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// Post asks the person something in a new thread. If the agent has a thread
// with that Key it is updated, its options matched by label. Without a key, an
// open thread with that title, body and location is not posted twice.
type Post struct {
	Key          string
	Title        string
	Body         string
	Format       Format
	Tags         []string
	Location     string
	QuickReplies []string
	Options      []OptionChange
	Multi        bool
	// File or Diff makes the thread a review; see [repo.Roots] and [repo.Resolve]. Subject is
	// for one that the caller has read itself. Posting the same again takes a new round.
	File, Diff string
	Subject    *Subject
	// Paths limit the Diff. They are git's pathspecs.
	Paths []string
	// Walkthrough is the agent's way through the review. If it is nil, an earlier one stays.
	Walkthrough []GivenStep
	// TitledBySubject is for a review that has no Title of its own.
	TitledBySubject bool

	read fromDisk
}

func (p Post) apply(c *changing) error {
	var in input
	p.Key, p.Title, p.Location = in.line("The key", p.Key), in.line("The title", p.Title), in.line("The location", p.Location)
	p.Body = in.text("The body", p.Body)
	if p.Title == "" {
		in.fail(invalid("A thread needs a title."))
	}
	if in.err != nil {
		return in.err
	}
	content := Update{Title: &p.Title, Format: p.Format, Tags: p.Tags, QuickReplies: p.QuickReplies, Options: p.Options, Walkthrough: p.Walkthrough, read: p.read}
	if p.Body != "" {
		content.Body = &p.Body
	}
	if p.Location != "" {
		content.Location = &p.Location
	}
	if known := c.known(p); known != nil {
		err := c.repost(known, content, p.Key, p.Multi)
		if err == nil {
			c.results[len(c.results)-1].Asks = true
		}
		return err
	}
	t := c.newThread()
	t.Key, t.Multi, t.Asker = p.Key, p.Multi, c.agent.id
	if err := content.rewrite(t); err != nil {
		return err
	}
	if len(t.Options) < len(p.Options) {
		return invalid("Two options of '%s' have the same label. Give each its own.", clip(t.Title))
	}
	c.takePictures(t, new(Thread), &p.read)
	t.Rev, c.Posted, c.grows = 1, c.now, true
	c.take(t, p.read, 0)
	if _, err := c.walk(t, p.Walkthrough, &p.read); err != nil {
		return err
	}
	warnings := slices.Concat(p.read.warnings, droppedFromMockups(nil, t), c.roundWarnings(t))
	c.results = append(c.results, Result{Thread: t.ID, Effect: Posted, Asks: true, Round: t.LastRound(), Warnings: warnings})
	return nil
}

// roundWarnings tell the agent what it may not expect of a round that it has just begun.
func (s *Session) roundWarnings(t *Thread) []string {
	if !t.Reviews() {
		return nil
	}
	var warnings []string
	if lines := t.Round().LeftOut; len(lines) > 0 {
		warnings = append(warnings, "The user is told that these are not shown: "+strings.Join(lines[:min(len(lines), mostDiffering)], "; ")+".")
	}
	if where := s.approvedBefore(t); where != "" {
		warnings = append(warnings, "The user approved this same text in "+where+".")
	}
	return warnings
}

// known returns the thread that p repeats, or nil. Another living agent's
// thread is never it: each must get its own answer.
func (c *changing) known(p Post) *Thread {
	var retitled *Thread
	for _, t := range slices.Backward(c.Threads) {
		keyed, keyless := p.Key != "" && t.Key == p.Key, p.Key == "" || t.Key == ""
		same := t.Status == Open && !t.Reviews() && t.Title == p.Title && t.Body == p.Body && t.Location == p.Location
		if p.Subject != nil {
			// Two threads of one call are two questions, though they be about one file.
			same = t.Status != Resolved && p.Subject.same(t) && !slices.ContainsFunc(c.results, func(r Result) bool { return r.Thread == t.ID })
		}
		switch {
		case t.OfTurns(), !keyed && (!keyless || !same) || t.Asker != c.agent.id && !c.agent.orphaned(t):
		case keyed || t.Title == p.Title:
			return t
		case retitled == nil:
			retitled = t
		}
	}
	return retitled
}

// repost brings a known thread up to date. A retry must not undo what has
// happened since, so it neither brings back an eliminated option nor displaces
// the person's recommendation, and it asks again only if the question changed.
func (c *changing) repost(old *Thread, content Update, key string, multi bool) error {
	content.Options = slices.Clone(content.Options)
	recommended := old.Recommendation()
	for i, change := range content.Options {
		if o := old.labelled(text.OneLine(change.Label)); o != nil {
			content.Options[i].ID = string(o.ID)
			if o.final() || old.Converged() || recommended != nil && recommended.By == PersonSide {
				content.Options[i].Status = ""
			}
		}
	}
	return c.revise(old, &content.read, func(t *Thread) (handsBack bool, err error) {
		if err := content.rewrite(t); err != nil {
			return false, fmt.Errorf("It repeats %s: %w", t.ID, err)
		}
		t.Key = cmp.Or(t.Key, key)
		if multi && !t.Multi {
			t.Multi, t.Rev = true, old.Rev+1
		}
		c.takePictures(t, old, &content.read)
		c.take(t, content.read, old.Rev)
		walked, err := c.walk(t, content.Walkthrough, &content.read)
		if err != nil {
			return false, err
		}
		if handsBack = walked || t.Rev != old.Rev || content.read.subject != nil && c.hasHeard(old); handsBack {
			t.ask()
		}
		return handsBack, nil
	})
}

// hasHeard reports whether the agent has had the person's last answer on t, so that
// posting a review unchanged hands it back, and is no retry of the post that was answered.
func (s *Session) hasHeard(t *Thread) bool {
	n := t.spoken()
	if n == 0 {
		return false
	}
	m := t.Messages[n-1]
	delivery := s.Delivery(m.Feedback)
	return delivery == Confirmed || delivery == Handed && len(m.Comments) > 0 && !t.Approves(m.Choices)
}
