package state

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// Change is something that an agent does: [Post], [Update], [SetSummary] or [SetActivity].
type Change interface{ apply(*changing) error }

// Effect is what a [Post] or an [Update] came to.
type Effect int

// The effects. A retried call is Unchanged.
const (
	Posted Effect = iota
	Updated
	Unchanged
)

// Result is the effect of one [Post] or [Update].
type Result struct {
	Thread ThreadID
	Effect Effect
	// Added are the options that are new.
	Added []OptionID
	// Asks is whether the change puts a question to the person: a post, a
	// message, a reopening or a rewrite. A new tag does not.
	Asks bool
	// Round is the number of the review's round, if the change began one.
	Round int
	// Untouched are the comments that the change hands back, neither acted on nor answered.
	Untouched []CommentID
	// Unreverted are the requests to revert whose lines it has changed in another way, with no reply.
	Unreverted []CommentID
	// Warnings say what the person will not be shown, and why.
	Warnings []string

	handedBack bool
}

// Applied is what came of a call to [Agent.Apply].
type Applied struct {
	*Session
	// Results has an entry for each Post and Update, in order.
	Results []Result
	// Warnings are those about the summary; see [Result].
	Warnings []string
}

// changing is a tx on behalf of an agent.
type changing struct {
	*tx
	agent   *Agent
	results []Result
}

// Apply makes the agent's changes in order: all of them or, with an error, none.
// A call is safe to retry.
func (a *Agent) Apply(ref Ref, changes ...Change) (*Applied, error) {
	changes, err := a.readFor(ref, changes)
	if err != nil {
		return nil, err
	}
	c := &changing{agent: a}
	session, err := a.store.update(ref, func(x *tx) error { return c.run(x, ref, changes) })
	if err != nil {
		return nil, err
	}
	a.entered(session)
	for i, r := range c.results {
		t := session.Thread(r.Thread)
		if t != nil && r.handedBack {
			c.results[i].Untouched, c.results[i].Unreverted = a.store.Texts.untouched(session.Project, t)
		}
		if t != nil && r.Effect != Unchanged {
			c.results[i].Warnings = slices.Concat(r.Warnings, a.store.Texts.undrawn(session.Project, c.before.Thread(t.ID), t, r.Round > 0))
		}
	}
	applied := &Applied{Session: session, Results: c.results}
	if session.Summary != c.before.Summary {
		applied.Warnings = summaryWarnings(session.Summary)
	}
	return applied, nil
}

// Check returns the error that Apply would, and writes nothing. It lets a call
// that spans sessions be refused whole.
func (a *Agent) Check(ref Ref, changes ...Change) error {
	session, err := a.store.Read(ref)
	if err == nil {
		changes, err = a.readFor(ref, changes)
	}
	if err != nil {
		return err
	}
	return (&changing{agent: a}).run(a.store.begin(session), ref, changes)
}

func (c *changing) run(x *tx, ref Ref, changes []Change) error {
	c.tx = x
	c.agent.inherit(x)
	for i, change := range changes {
		if err := change.apply(c); err != nil {
			return inCall(changes, i, err)
		}
	}
	if !x.edited() {
		return nil
	}
	if n := x.unresolved(); n > maxUnresolved && n > x.before.unresolved() {
		return tooLarge("The session would have %d unresolved threads; the limit is 2,000. Resolve some, or use another session.", n)
	}
	if ref.Label != "" {
		x.Label = clip(ref.Label)
	}
	c.agent.enter(x)
	x.endUndo()
	return nil
}

func threadsIn(changes []Change) int {
	threads := 0
	for _, change := range changes {
		switch change.(type) {
		case Post, Update:
			threads++
		}
	}
	return threads
}

// inCall says which of several posts an error is about, since it has no id yet.
func inCall(changes []Change, i int, err error) error {
	if _, isPost := changes[i].(Post); isPost && threadsIn(changes) > 1 {
		return fmt.Errorf("Thread %d of the call: %w", i+1, err)
	}
	return err
}

func (s *Session) unresolved() int {
	c := s.Counts()
	return c.Unanswered + c.Waiting + c.Deferred
}

// SetSummary replaces the text that is pinned above the lanes.
type SetSummary struct{ Text string }

func (s SetSummary) apply(c *changing) error {
	var in input
	if text := in.text("The summary", s.Text); in.err == nil && text != c.Summary {
		c.touch()
		c.Summary, c.grows = text, c.grows || len(text) > len(c.Summary)
	}
	return in.err
}

// SetActivity replaces the agent's line of progress; "" clears it.
type SetActivity struct {
	Text string
	// Finished marks a line that tells of work that is over.
	Finished bool
}

func (s SetActivity) apply(c *changing) error {
	var in input
	text, old := in.line("The activity", s.Text), cmp.Or(c.asker(c.agent.id), new(Asker))
	finished := s.Finished && text != ""
	if in.err == nil && (text != old.Activity || finished != old.Finished) {
		c.touch()
		me := c.agent.enter(c.tx)
		me.Activity, me.Finished = text, finished
	}
	return in.err
}

// undrawn says what the browser will not draw of the texts that a change wrote, so that
// the agent can mend them before the person looks. Before is nil for a new thread.
func (ts *Texts) undrawn(project string, before, t *Thread, newRound bool) []string {
	var warnings []string
	for _, name := range t.rewrittenSince(before, t.writtenSources()) {
		content, format := t.written(name)
		switch part, n := splitSourceName(name); {
		case part == inOptionText: // It is shown as plain text.
		case n > 0:
			warnings = append(warnings, body.Undrawable(content, body.Format(format), fmt.Sprint(part, " ", n))...)
		default:
			warnings = append(warnings, body.Undrawable(content, body.Format(format), "the body")...)
		}
	}
	if newRound {
		warnings = append(warnings, ts.unshownInDiff(project, t)...)
	}
	if newRound && t.Review.IsMarkdown() {
		warnings = append(warnings, body.Undrawable(ts.Source(project, t, InReview).Text, body.Markdown, t.Review.Name())...)
	}
	return warnings
}
