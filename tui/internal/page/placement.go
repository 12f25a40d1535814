package page

import (
	"cmp"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// placement is a thread's comments, in the versions of its texts that are shown.
type placement struct {
	thread  *state.Thread
	draft   *state.Draft
	sources []*state.Source
	// signposts is the session's [state.Session.SignpostsMark].
	signposts string

	All []state.Placed
	// In has those on each of the thread's texts, after its signposts. Steps counts those of the walkthrough.
	In    map[string][]*state.Placed
	Steps int
	Tally present.Tally
	// byComment lacks a comment that is not followed: a heading's once it is sent, or one that was sent again.
	byComment map[state.Comment]*state.Placed
	// byID has each conversation, as it stands now.
	byID  map[state.CommentID]*state.Placed
	units map[*state.Placed]*Part
}

// placements spares each key the work of placing and drawing comments that have not changed.
type placements struct {
	threads map[state.ThreadID]placement
	rows    map[commentDrawing][]string
}

func (all *placements) of(s *Page, t *state.Thread, d *state.Draft, signposts string) placement {
	if p := all.threads[t.ID]; p.thread == t && p.signposts == signposts && p.draft == d && slices.Equal(p.sources, s.sources) {
		return p
	}
	const mostThreads = 64
	if all.threads == nil || len(all.threads) > mostThreads {
		all.threads = map[state.ThreadID]placement{}
	}
	p := placement{
		thread: t, draft: d, sources: s.sources, signposts: signposts, Steps: len(t.Steps()),
		In: map[string][]*state.Placed{}, byComment: map[state.Comment]*state.Placed{}, units: map[*state.Placed]*Part{},
		byID: map[state.CommentID]*state.Placed{},
	}
	p.All = s.maker.Texts.Comments(s.Snap.Project, t, d, s.sources...)
	p.Tally = present.TallyOf(p.All)
	for _, sign := range s.maker.Texts.Signposts(s.Snap.Session, t, s.Source(state.InReview)) {
		p.In[sign.Now.In] = append(p.In[sign.Now.In], &sign)
	}
	for i := range p.All {
		placed := &p.All[i]
		p.In[placed.Now.In] = append(p.In[placed.Now.In], placed)
		p.byComment[placed.Comment] = placed
		if placed.ID != "" {
			p.byID[placed.ID] = placed
		}
	}
	all.threads[t.ID] = p
	return p
}

// unitOf names a comment by its id if it has one, so that the cursor stays on it when it is staged again.
func (p placement) unitOf(c *state.Placed) *Part {
	if p.units[c] == nil {
		at := Address{Kind: OnComment, In: c.Now.In, Path: c.Now.Path, Old: c.Now.Old, Line: c.Under, name: cmp.Or(string(c.ID), c.Key())}
		if c.IsSignpost() {
			at.name = c.Signpost.Heading()
		}
		p.units[c] = &Part{Address: at, Text: c.Text + "\n" + c.Reply, Comment: c}
		for _, said := range c.Earlier.Turns() {
			p.units[c].Text += "\n" + said.Text
		}
	}
	return p.units[c]
}
