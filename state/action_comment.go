package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// maxComments is the most that one draft holds.
const maxComments = 1000

// commentAt returns the index in d of the comment with that key or on that anchor.
// If d lacks it, it is added with no text.
func (a *acting) commentAt(t *Thread, d *Draft, name string) (int, error) {
	var err error
	if !strings.HasPrefix(name, keyPrefix) {
		// Words are kept even on an anchor that the thread lacks. A caller that can still ask checks with AnchorKey.
		key, _ := a.store.Texts.AnchorKey(a.Project, t, d, name)
		name = cmp.Or(key, body.NodeAnchor(name))
	}
	c := Comment{Anchor: name}
	if strings.HasPrefix(name, keyPrefix) {
		if c, err = parseKey(name); err != nil {
			return 0, err
		}
	}
	if i := d.indexOf(c.Key()); i >= 0 {
		return i, nil
	}
	if len(d.Comments) >= maxComments {
		return 0, tooLarge("One answer has at most 1,000 comments. Send these first.")
	}
	if c.Follows {
		c, err = a.reply(t, d, c)
	} else {
		err = a.quoteChanges(t, &c)
	}
	if err != nil {
		return 0, err
	}
	d.Comments = append(d.Comments, c)
	return len(d.Comments) - 1, nil
}

// quoteChanges is quote, with the patch of a comment that has one.
func (a *acting) quoteChanges(t *Thread, c *Comment) error {
	if c.StepText = t.stepText(c.Step); c.Step != "" && c.Place.Whole {
		return nil // A step may be on a file that the diff lacks.
	}
	if err := a.quote(t, &c.Place); err != nil {
		return err
	}
	c.Place.Patch = CutQuote(a.store.Texts.patchAt(t, *c), mostNamed, maxQuote)
	return nil
}

// quote gives a place its quote, and has the version that it is in stored. If nobody
// has that version any more, the place stays without one: the person's words still count.
func (a *acting) quote(t *Thread, p *Place) error {
	if p.Snapshot == "" {
		return nil
	}
	src := a.store.Texts.versionOf(a.Project, t, *p)
	if src == nil {
		return nil
	}
	if src.files == nil {
		a.keepFileOf(t, p.Snapshot, withPictures(src.Text, src.Pictures), true)
	}
	if p.Figure > 0 {
		if err := a.quotePicture(t, src, p); err != nil {
			return err
		}
	}
	if p.Element > 0 {
		pin, ok := a.store.Texts.pinPlace(p.In, p.Snapshot, p.Element)
		if !ok || pin.From != p.From || pin.To != p.To {
			return notFound("There is no such element at %s in %s.", p, t.ID)
		}
		p.Label, p.Quote = pin.Label, pin.Quote
		return nil
	}
	if p.Whole {
		if src.Diff != nil && src.File(p.Path) == nil && p.Against == "" {
			return notFound("There is no %s in %s.", p, t.ID)
		}
		return nil
	}
	side := src.side(src.entryOf(*p), p.Old)
	rows, ok := side.rowsOf(*p)
	if !ok {
		return notFound("There is no %s in %s.", p, t.ID)
	}
	p.Quote = CutQuote(side.text(rows), mostNamed, maxQuote)
	if src.files != nil && !p.Old {
		p.Content = src.File(p.Path).NewID
	}
	if p.End > 0 {
		return p.quotePhrase(side, rows)
	}
	return nil
}

func (d *Draft) indexOf(key string) int {
	return slices.IndexFunc(d.Comments, func(c Comment) bool { return c.Key() == key })
}

// Annotate stages a comment in one go, as a command does. Key is from [Texts.PointerKey].
// Words are added to those of an unsent comment on the same lines, and a suggestion replaces one.
// A suggestion of nothing strikes the lines out, so a view does this too when the person confirms one that they have emptied.
type Annotate struct {
	Thread    ThreadID
	Key, Text string
	Seen      int
}

func (an Annotate) do(a *acting) error {
	c, err := parseKey(an.Key)
	switch {
	case err != nil:
		return err
	case !c.needsWords():
		if err := (Strike{Thread: an.Thread, Key: an.Key, Seen: an.Seen}).do(a); err != nil || blank(an.Text) {
			return err
		}
	case blank(an.Text) && c.Kind == Suggestion:
		if d := a.drafts.Of(an.Thread); d != nil && d.indexOf(an.Key) >= 0 {
			err = Drop{Thread: an.Thread, Key: an.Key}.do(a)
		}
		c.Kind = Strikeout
		return cmp.Or(err, Strike{Thread: an.Thread, Key: c.Key(), Seen: an.Seen}.do(a))
	case blank(an.Text):
		return invalid("The comment is empty. Give its text.")
	}
	edit := Edit{Thread: an.Thread, Anchor: an.Key, To: an.Text, Seen: an.Seen}
	if c.Kind == Suggestion {
		edit.From, _ = a.drafts.Of(an.Thread).TextAt(an.Key)
	}
	return edit.do(a)
}

// Strike stages a comment that needs no words. Key is that of a [Strikeout] or a [Reversal]; see [Source.Select].
// With Toggle it takes a staged one off again. A [Write] to the key adds a reason.
type Strike struct {
	Thread ThreadID
	Key    string
	Toggle bool
	Seen   int
}

func (s Strike) do(a *acting) error {
	if c, err := parseKey(s.Key); err != nil || c.needsWords() {
		return invalid("%q is not the key of lines to strike out or to revert.", clip(s.Key))
	}
	if d := a.drafts.Of(s.Thread); s.Toggle && d != nil && d.indexOf(s.Key) >= 0 {
		return Drop{Thread: s.Thread, Key: s.Key}.do(a)
	}
	return a.stageThread(s.Thread, s.Seen, func(t *Thread, d *Draft) error {
		before := len(d.Comments)
		i, err := a.commentAt(t, d, s.Key)
		if err == nil && i == before {
			a.noteAdded(t, d, d.Comments[i])
		}
		return err
	})
}

// noteAdded lets Undo take away a comment that one key press staged.
func (a *acting) noteAdded(t *Thread, d *Draft, c Comment) {
	a.step.Picks = append(a.step.Picks, pick{Thread: t.ID, Choices: d.Choices, Status: d.Status, Seen: d.Seen, Added: c})
}

// Drop takes an unsent comment out of a draft. [Undo] brings it back.
type Drop struct {
	Thread ThreadID
	Key    string
}

func (dr Drop) do(a *acting) error {
	return a.stageThread(dr.Thread, 0, func(t *Thread, d *Draft) error {
		i := d.indexOf(dr.Key)
		if i < 0 {
			return notFound("%s has no unsent comment there.", t.ID)
		}
		dropped := &Draft{ID: d.ID, Comments: []Comment{d.Comments[i]}}
		a.step.Picks = append(a.step.Picks, pick{Thread: t.ID, Choices: d.Choices, Status: d.Status, Seen: d.Seen, Discarded: dropped})
		d.Comments = slices.Delete(d.Comments, i, i+1)
		return nil
	})
}

// Accept says that a sent comment is dealt with or, with Off, that it is not after all.
// It takes effect at once, and the agent does not hear of it.
type Accept struct {
	Thread  ThreadID
	Comment CommentID
	Off     bool
}

func (ac Accept) do(a *acting) error {
	t, err := a.thread(ac.Thread)
	if err != nil {
		return err
	}
	sent, err := t.sentComment(ac.Comment)
	if err != nil || sent.Accepted != ac.Off {
		return err
	}
	a.touchThread(t).editComments(func(_ Message, c *Comment) {
		if c.ID == sent.ID {
			c.Accepted = !ac.Off
		}
	})
	return nil
}

func (t *Thread) sentComment(id CommentID) (Comment, error) {
	sent := t.lineComments()
	if len(sent) == 0 {
		return Comment{}, notFound("There is no comment %s: none has been sent on the lines of %s.", clip(string(id)), t.ID)
	}
	if c := firstWhere(sent, func(c Comment) bool { return c.ID.number() == id.number() }); c != nil {
		return *c, nil
	}
	valid := mapped(sent, func(c Comment) string { return string(c.ID) })
	return Comment{}, notFound("%s has no comment %s. Valid ones: %s.", t.ID, clip(string(id)), someOf(valid))
}

// Repeat stages a sent comment to be sent again, under its id, on its lines as they
// are now or else on those that replaced them. Its words can be edited as any draft's.
type Repeat struct {
	Thread  ThreadID
	Comment CommentID
	Seen    int
}

func (r Repeat) do(a *acting) error {
	return a.stageThread(r.Thread, r.Seen, func(t *Thread, d *Draft) error {
		c, err := t.sentComment(r.Comment)
		if err != nil || slices.ContainsFunc(d.Comments, func(staged Comment) bool { return staged.ID == c.ID }) {
			return err
		}
		if c.Place, err = a.placeAgain(t, c.Kind, c.Place); err != nil {
			return err
		}
		if d.indexOf(c.Key()) >= 0 {
			return refused("Those lines have an unsent comment already. Add to that one, or drop it.")
		}
		a.drafts.Rev++
		c.Rev, c.Returned, c.Reply, c.Accepted = a.drafts.Rev, false, "", false
		d.Comments = append(d.Comments, c)
		a.noteAdded(t, d, c)
		return nil
	})
}

// placeAgain returns where a comment goes that is sent again. It stays where it was made if nothing stands
// for its text any more, if it is on a picture, and if it is to be reverted, since that is to the old text which the person saw there.
func (a *acting) placeAgain(t *Thread, kind CommentKind, p Place) (Place, error) {
	ts := a.store.Texts
	now := ts.Source(a.Project, t, p.In)
	var again Place
	switch {
	case kind == Reversal, p.Figure > 0:
	case p.Element > 0:
		again = ts.followPin(p, now)
	case p.Whole:
		again = ts.placeAll(a.Project, t, []Comment{{Place: p}})[0].Now
	default:
		now = cmp.Or(now.live, now)
		found := ts.follow(p, now)
		again = now.place(found.path, p.Old, cmp.Or(found.At, found.Instead))
		again.Start, again.End = found.words.Start, found.words.End
	}
	if again.From == 0 && !again.Whole || again.Snapshot == p.Snapshot {
		return p, nil
	}
	return again, a.quote(t, &again)
}
