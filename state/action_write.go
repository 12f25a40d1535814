package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
)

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
	return a.write(w, func(stored string, rev int, incoming string) string {
		if rev == w.Base {
			return incoming
		}
		return keepBoth(stored, incoming)
	})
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
	return a.write(Write{Thread: e.Thread, Anchor: e.Anchor, Text: e.To, Seen: e.Seen}, func(stored string, _ int, incoming string) string {
		if stored == e.From {
			return incoming
		}
		// An earlier write of this text has already been joined to another view's.
		if theirs, joined := strings.CutSuffix(stored, "\n"+e.From); joined && e.From != "" {
			return theirs + "\n" + incoming
		}
		return keepBoth(stored, incoming)
	})
}

// write stores what merge makes of the stored text and the incoming one.
func (a *acting) write(w Write, merge func(stored string, rev int, incoming string) string) error {
	var in input
	incoming := in.text("The text", strings.ReplaceAll(w.Text, "\r\n", "\n"))
	anchor := body.NodeAnchor(in.line("The anchor", w.Anchor))
	if w.Anchor != "" && (anchor == "" || w.Thread == "") {
		in.fail(invalid("A comment needs a thread and the id of a heading or node, as in T7#data-model."))
	}
	if in.err != nil {
		return in.err
	}
	return a.stage(w.Thread, w.Seen, func(_ *Thread, d *Draft) error {
		stored, rev := d.TextAt(anchor)
		a.setText(d, anchor, merge(stored, rev, incoming))
		return nil
	})
}

// setText gives the reply, or the comment at anchor, a new text and a new revision.
func (a *acting) setText(d *Draft, anchor, text string) {
	if stored, _ := d.TextAt(anchor); text == stored {
		return
	}
	a.drafts.Rev++
	i := slices.IndexFunc(d.Comments, func(c Comment) bool { return c.Anchor == anchor })
	switch {
	case anchor == "":
		d.Text, d.Rev = text, a.drafts.Rev
	case i < 0:
		d.Comments = append(d.Comments, Comment{Anchor: anchor, Text: text, Rev: a.drafts.Rev})
	case text == "":
		d.Comments = slices.Delete(d.Comments, i, i+1)
	default:
		d.Comments[i].Text, d.Comments[i].Rev = text, a.drafts.Rev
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
	d.ID, d.Choices, d.Topic = since.ID, since.Choices, cmp.Or(since.Topic, d.Topic)
	// Every text gets a new revision, so that a view which had the empty one takes it up.
	a.drafts.Rev++
	d.Rev = a.drafts.Rev
	for i := range d.Comments {
		d.Comments[i].Rev = a.drafts.Rev
	}
	a.setText(d, "", keepBoth(d.Text, since.Text))
	for _, c := range since.Comments {
		if old, _ := d.TextAt(c.Anchor); old != "" {
			a.setText(d, c.Anchor, keepBoth(old, c.Text))
		} else {
			d.Comments = append(d.Comments, c)
		}
	}
	for _, image := range since.Images {
		d.attach(image)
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
