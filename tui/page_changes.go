package tui

import (
	"fmt"

	"github.com/yourcall-mcp/yourcall/state"
)

// changes is [state.Changes], laid out.
type changes struct {
	review      []*listing
	body, offer *listing
	// why is the reason that a draft is held, and said counts the agent's messages since it was staged.
	why  string
	said int
}

func (c changes) empty() bool { return len(c.review) == 0 && c.body == nil && c.offer == nil }

// gatherChanges gets what has changed since the person looked. That is shown first, and the whole on request.
// What was rewritten after they answered is the other way round.
func (s *page) gatherChanges(t *state.Thread) {
	if s.known == nil {
		return
	}
	known, since := s.known, s.known.Since(t)
	held := known.Drafts.Of(t.ID).Flagged(t)
	if since == 0 && t.AnsweredBody == nil && !held {
		return
	}
	store, lister, when := s.store, s.lister(), s.forFirstFrame()
	key := docKey{kind: "changes", detail: fmt.Sprint(known.ID, t.ID, t.Created.UnixNano(), t.Rev, since, held, known.Drafts.Of(t.ID).Lost(t))}
	key.width, key.theme, key.style = s.width, s.theme, s.bodyStyle
	if t.AnsweredBody != nil {
		key.text = *t.AnsweredBody
	}
	s.changes, _ = fetch(s, key, when, func() (changes, int) {
		c, size := store.Texts.Changes(known, t), 8*len(t.Body)
		laid := changes{why: c.Why, said: len(c.Said)}
		if c.Offer != nil {
			laid.offer = lister.ofChange("", c.Offer, true)
		}
		if c.Body != nil {
			laid.body = lister.ofChange(state.InBody, c.Body, true)
			laid.body.path, laid.body.earlier = "", c.EarlierBody
		}
		if len(c.Review) > 0 {
			now := store.Texts.Source(known.Project, t, state.InReview)
			laid.review, size = laidOut(when, lister.ofRounds(c, now)...), size+now.Size()
		}
		return laid, size
	})
	s.showsChanges = !s.changes.empty() && (since > 0) != s.flipped
}

func (m lister) ofRounds(c state.Changes, now *state.Source) []*listing {
	files := make([]*listing, len(c.Review))
	for i, f := range c.Review {
		files[i] = m.ofChange(state.InReview, f, now.Format != "")
		files[i].earlier = c.EarlierReview
		if whole := now.File(f.ID()); whole != nil {
			files[i].classify(whole)
		}
	}
	return files
}

// changesHeading says that only what changed follows, and how to see the rest.
func (s *page) changesHeading() {
	if !s.showsChanges {
		return
	}
	hint := s.accent("d") + s.dim(" shows the whole")
	if !s.pointedAt && !s.filled {
		hint = s.accent("c") + s.dim(" then ") + hint
	}
	heading := s.bold("What changed since you looked")
	s.gap()
	if cellWidth(heading)+2+len("c then d shows the whole") <= s.width {
		heading += "  " + hint
	}
	s.add("", cut(heading, s.width))
	if s.changes.offer != nil {
		s.listing(s.changes.offer, nil)
	}
}
