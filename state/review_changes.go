package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
)

// Since returns the revision that the person knew t at, if the agent has changed it
// since: that of a held draft, or that of a review when they last looked. Otherwise it is 0.
func (s *Snapshot) Since(t *Thread) int {
	since := 0
	if r := s.Drafts.Readings[t.ID]; r != nil && r.Rev < t.Rev {
		since = r.Rev
	} else if r != nil {
		since = r.Since
	}
	if d := s.Drafts.Of(t.ID); d.Flagged(t) && (since == 0 || d.Seen < since) {
		since = d.Seen
	}
	return since
}

// Unshown reports whether the person has been shown a round of t, but not the latest. A choice that does not
// say what it was made on, as one by command, could then be meant for the earlier one.
func (s *Snapshot) Unshown(t *Thread) bool {
	shown := s.Drafts.Shown(t.ID)
	return shown > 0 && shown < t.LastRound()
}

// Shown returns the number of the latest round of a review that the person has been shown, or 0.
func (d *Drafts) Shown(id ThreadID) int {
	if r := d.Readings[id]; r != nil {
		return r.Shown
	}
	return 0
}

// Changes is what the agent has changed in a thread. Each file has all its lines
// in one hunk; [diff.File.Narrow] gives the usual context.
type Changes struct {
	// Review has the files of the document or the diff that differ between the rounds. Their
	// new lines are numbered as in the latest round, so they take comments in [InReview].
	Review []*diff.File
	// Rest names, in a sentence, what else an agent's own thread has that is not accepted.
	Rest string
	// Body is the change to the body, whose new lines are those of [InBody], or nil.
	Body *diff.File
	// Offer is the change to the title, the location and the choices, or nil.
	Offer *diff.File
	// Mockups has the earlier version of each mock-up that was revised, by its name. Wording is
	// Offer without the HTML of those, for a view that draws them.
	Mockups map[string]*Source
	Wording *diff.File
	// Pictures are those that have changed in the body and the options, and ReviewPictures those of a file under review.
	Pictures, ReviewPictures []PictureChange
	// EarlierReview and EarlierBody are the versions that were compared with. A removed line is
	// numbered as one of their new lines, and takes comments there.
	EarlierReview, EarlierBody *Source
	// Why is set for a held draft, and says in a sentence what the agent has done. Said are its messages since then.
	Why  string
	Said []Message
}

// Changes returns what has changed in t since [Snapshot.Since] or, where that
// is 0, in its body since the person answered. It reads files.
func (ts *Texts) Changes(snap *Snapshot, t *Thread) Changes {
	var c Changes
	since, before := snap.Since(t), t.AnsweredBody
	old := ts.revision(snap.Session, t, since)
	c.Mockups = ts.earlierMockups(snap, t, old)
	if old != nil {
		before = &old.Body
		c.Offer = diff.CompareLines("question", "question", old.offer(nil), t.offer(nil))
		c.Wording = diff.CompareLines("question", "question", old.offer(c.Mockups), t.offer(c.Mockups))
	}
	if before != nil {
		c.Body = diff.CompareLines("body", "body", splitLines(body.WithoutData(*before)), splitLines(body.WithoutData(t.Body)))
		c.EarlierBody = ts.newSource(Source{In: InBody, Text: withPictures(*before, nil), Format: cmp.Or(t.Format, Markdown)})
	}
	for _, r := range slices.Backward(t.Review.Rounds) {
		if r.Rev <= since {
			now := ts.Source(snap.Project, t, InReview)
			c.EarlierReview = ts.roundSource(t, r)
			c.Review = now.sorted(ts.between(c.EarlierReview, now))
			c.nameTheRest(t, now)
			break
		}
	}
	ts.comparePictures(&c, old, t)
	if d := snap.Drafts.Of(t.ID); d.Flagged(t) {
		c.explain(old, t, d)
	}
	return c
}

// offer writes out all that a thread asks, apart from its body, what it reviews and the mock-ups that are left out.
func (t *Thread) offer(leftOut map[string]*Source) []string {
	lines := []string{t.Title}
	if t.Location != "" {
		lines = append(lines, "At "+t.Location)
	}
	if len(t.Tags) > 0 {
		lines = append(lines, "Tags: "+strings.Join(t.Tags, ", "))
	}
	if t.Multi {
		lines = append(lines, "Several may be chosen.")
	}
	for _, c := range t.Choices() {
		head := fmt.Sprintf("%d. %s", c.Number, c.Label)
		if c.Option == nil {
			lines = append(lines, head)
			continue
		}
		if verdict := c.Option.Verdict(); verdict != "" && c.Option.By == AgentSide {
			head += " (" + strings.TrimSuffix(verdict+": "+c.Option.Reason, ": ") + ")"
		}
		lines = slices.Concat(lines, []string{head}, splitLines(body.WithoutData(c.Option.text())))
		if leftOut[InOption(c.Number)] == nil {
			lines = append(lines, splitLines(body.WithoutData(c.Option.Body))...)
		}
	}
	return lines
}

// AtRevision returns a review with the rounds that it had at an earlier revision, for a view
// that still shows that one. It returns t itself for any other thread or revision.
func (t *Thread) AtRevision(rev int) *Thread {
	if !t.Reviews() || rev >= t.Rev || rev < t.Review.Rounds[0].Rev {
		return t
	}
	old := t.clone()
	old.Rev = rev
	old.Review.Rounds = slices.DeleteFunc(slices.Clone(t.Review.Rounds), func(r Round) bool { return r.Rev > rev })
	return old
}
