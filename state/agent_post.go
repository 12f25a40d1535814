package state

import (
	"cmp"
	"fmt"
	"slices"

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
	content := Update{Title: &p.Title, Format: p.Format, Tags: p.Tags, QuickReplies: p.QuickReplies, Options: p.Options}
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
	t.Rev, c.Posted, c.grows = 1, c.now, true
	c.results = append(c.results, Result{Thread: t.ID, Effect: Posted, Asks: true})
	return nil
}

// known returns the thread that p repeats, or nil. Another living agent's
// thread is never it: each must get its own answer.
func (c *changing) known(p Post) *Thread {
	for _, t := range slices.Backward(c.Threads) {
		same := p.Key != "" && t.Key == p.Key ||
			(p.Key == "" || t.Key == "") && t.Status == Open && t.Title == p.Title && t.Body == p.Body && t.Location == p.Location
		if same && (t.Asker == c.agent.id || c.agent.orphaned(t)) {
			return t
		}
	}
	return nil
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
	return c.revise(old, func(t *Thread) error {
		if err := content.rewrite(t); err != nil {
			return fmt.Errorf("It repeats %s: %w", t.ID, err)
		}
		t.Key = cmp.Or(t.Key, key)
		if multi && !t.Multi {
			t.Multi, t.Rev = true, old.Rev+1
		}
		if t.Rev != old.Rev {
			t.ask()
		}
		return nil
	})
}
