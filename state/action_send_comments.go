package state

import (
	"cmp"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// sendComments returns a draft's comments in the order of the text, each as the thread
// keeps it and as its recipient hears it.
func (a *acting) sendComments(t *Thread, d *Draft) (kept []Comment, heard []Feedback) {
	placed := a.store.Texts.placeAll(a.Project, t, slices.DeleteFunc(slices.Clone(d.Comments), func(c Comment) bool { return !c.says() }))
	a.store.Texts.sortPlaced(a.Project, t, placed)
	for _, p := range placed {
		t.LastComment = max(t.LastComment, p.Pin)
	}
	sendings := t.sendings()
	for _, p := range placed {
		c := p.Comment
		c.Text, c.Rev = TrimText(c.Text), 0
		f := Feedback{Verb: c.Verb(), Text: c.Text}
		c.About, f.About = p.AboutNow, p.AboutNow
		switch {
		case p.AnchorNow != "":
			c.Anchor, c.Place = p.AnchorNow, Place{}
			f.Anchor = c.Anchor
		case c.Anchor != "":
			c.Place.Snapshot = ""
			f.Anchor, f.Place, f.Gone = c.Anchor, c.Place, true
		default:
			f.Again, f.Follows, f.Step = c.ID != "" && !c.Follows, c.Follows, clip(c.StepText)
			c.After = len(lists.Where(sendings, func(earlier Comment) bool { return earlier.ID == c.ID }))
			if p.Pin > 0 {
				c.ID = commentID(p.Pin)
			} else if c.ID == "" {
				t.LastComment++
				c.ID = commentID(t.LastComment)
			}
			f.Comment, f.Place, f.Gone = c.ID, c.Place, p.Gone() || p.OffItsPicture()
			if !p.Gone() {
				f.Place.Path, f.Place.From, f.Place.To = p.Now.Path, p.Now.From, p.Now.To
			}
			if f.Verb == VerbReverted { // The agent needs all of the old text.
				f.Place.Patch = CutQuote(cmp.Or(a.store.Texts.patchAt(t, c), c.Place.Patch), MaxText, MaxText)
			}
			f.Place.Snapshot, f.Place.Content, f.Place.Against = "", "", ""
			f.Place.Path = cmp.Or(p.path, f.Place.Path)
		}
		kept, heard = append(kept, c), append(heard, f)
	}
	return kept, heard
}
