package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// Write sets a draft's text: the reply, the comment on the heading or node Anchor, the
// comment whose [Comment.Key] is given there, or with no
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
	edit := Edit{Thread: w.Thread, Anchor: w.Anchor, To: w.Text, Seen: w.Seen}
	if stored, rev := a.drafts.Of(w.Thread).TextAt(w.Anchor); rev == w.Base {
		edit.From = stored
	}
	return edit.do(a)
}

// Edit is [Write] for a writer that knows the text that it started from and not
// its revision, because its last write may still be on the way.
type Edit struct {
	Thread   ThreadID
	Anchor   string
	From, To string
	Seen     int
}

func (e Edit) do(a *acting) error {
	var in input
	e.To = in.typed("The text", e.To)
	if !strings.HasPrefix(e.Anchor, keyPrefix) {
		in.line("The anchor", e.Anchor)
	}
	if e.Anchor != "" && (body.NodeAnchor(e.Anchor) == "" || e.Thread.Loose()) {
		in.fail(invalid("A comment needs a thread and the id of a heading or node, as in T7#data-model."))
	}
	if in.err != nil {
		return in.err
	}
	return a.stage(e.Thread, e.Seen, func(t *Thread, d *Draft) error {
		key, before, after, err := a.rewrite(t, d, e.Anchor, e.merge)
		if err == nil && after != before {
			a.step.Picks = append(a.step.Picks, pick{Thread: e.Thread, Choices: d.Choices, Status: d.Status, Seen: d.Seen, Wrote: true, Key: key, Before: before})
			delete(a.drafts.Jottings, undoneKey(e.Thread, key))
		}
		return err
	})
}

// merge returns what the edit makes of the stored text.
func (e Edit) merge(stored string) string {
	if stored == e.From {
		return e.To
	}
	// An earlier write of this text has already been joined to another view's.
	if theirs, joined := strings.CutSuffix(stored, "\n"+e.From); joined && e.From != "" {
		return theirs + "\n" + e.To
	}
	return keepBoth(stored, e.To)
}

// rewrite changes the reply in d, or the comment with that key or anchor, whose key it returns.
func (a *acting) rewrite(t *Thread, d *Draft, anchor string, change func(stored string) string) (key, before, after string, err error) {
	if anchor == "" {
		before = d.Text
		a.setText(&d.Text, &d.Rev, change(d.Text))
		return "", before, d.Text, nil
	}
	i, err := a.commentAt(t, d, anchor)
	if err != nil {
		return "", "", "", err
	}
	c := &d.Comments[i]
	key, before = c.Key(), c.Text
	a.setText(&c.Text, &c.Rev, change(c.Text))
	if after = c.Text; after == "" && c.needsWords() {
		d.Comments = slices.Delete(d.Comments, i, i+1)
	}
	return key, before, after, nil
}

// unwrite puts a text back as it was before p, and keeps what it has said since.
func (a *acting) unwrite(p pick, t *Thread, d *Draft) {
	key, undone, _, err := a.rewrite(t, d, p.Key, func(string) string { return p.Before })
	if jot := undoneKey(p.Thread, key); err == nil && !strings.Contains(p.Before, undone) && !strings.Contains(a.drafts.Jottings[jot], undone) {
		a.drafts.Jottings[jot] = undone
	}
}

// setText gives a draft's text a new value, and with it a new revision.
func (a *acting) setText(stored *string, rev *int, value string) {
	if value != *stored {
		a.drafts.Rev++
		*stored, *rev = value, a.drafts.Rev
	}
}

// keepBoth joins two texts that were each written without sight of the other.
func keepBoth(stored, incoming string) string {
	switch {
	case strings.HasPrefix(incoming, stored):
		return incoming
	case blank(incoming) || strings.HasSuffix(stored, "\n"+incoming):
		return stored
	}
	return stored + "\n" + incoming
}

// restore brings a discarded draft back into d, and keeps what was written since.
func (a *acting) restore(d, discarded *Draft) {
	since := *d
	*d = *discarded.clone()
	d.ID, d.Topic = since.ID, cmp.Or(since.Topic, d.Topic)
	d.Choices, d.Status, d.Seen = since.Choices, since.Status, since.Seen
	d.Options = slices.Concat(d.Options, since.Options)
	d.Stands, d.KeptBack = d.Stands || since.Stands, d.KeptBack || since.KeptBack
	d.Decides, d.Rules = d.Decides || since.Decides, slices.Concat(d.Rules, since.Rules)
	// Each text that comes back gets a new revision, so that a view which had the empty one takes it up.
	a.drafts.Rev++
	d.Rev = since.Rev
	if d.Text != "" {
		d.Rev = a.drafts.Rev
	}
	for i := range d.Comments {
		d.Comments[i].Rev = a.drafts.Rev
	}
	d.Text = keepBoth(d.Text, since.Text)
	for _, c := range since.Comments {
		if i := d.indexOf(c.Key()); i >= 0 {
			d.Comments[i].Text = keepBoth(d.Comments[i].Text, c.Text)
		} else {
			d.Comments = append(d.Comments, c)
		}
	}
	for _, image := range since.Images {
		d.attach(image)
	}
}

// Jot keeps half-typed words that are not an answer, in [Drafts.Jottings]. [Eliminate] and [AddOption] clear theirs.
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
	a.noteWording(key)
	return nil
}
