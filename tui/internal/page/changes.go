package page

import (
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// changes is [state.Changes], laid out.
type changes struct {
	review      []*Listing
	body, offer *Listing
	// why is the reason that a draft is held, and said counts the agent's messages since it was staged.
	why string
	// rest is [state.Changes.Rest].
	rest     string
	said     int
	pictures []state.PictureChange
}

func (c changes) Empty() bool { return len(c.review) == 0 && c.body == nil && c.offer == nil }

// gatherChanges gets what has changed since the person looked. That is shown first, and the whole on request.
// What was rewritten after they answered is the other way round.
func (s *Page) gatherChanges(t *state.Thread) {
	if s.Known == nil {
		return
	}
	known, since := s.Known, s.Known.Since(t)
	held := known.Drafts.Of(t.ID).Flagged(t)
	s.LastTurn = s.LastTurn && present.HasLastTurn(t)
	if since == 0 && t.AnsweredBody == nil && !held && !s.LastTurn {
		return
	}
	texts, lister, when, lastTurn := s.maker.Texts, s.lister(), s.forFirstFrame(), s.LastTurn
	key := cacheKey{kind: "changes", detail: fmt.Sprint(known.ID, t.ID, t.Created.UnixNano(), t.Rev, since, held, lastTurn, known.Drafts.Of(t.ID).Lost(t))}
	key.width, key.theme, key.style = s.Width, s.Theme, s.bodyStyle
	if t.AnsweredBody != nil {
		key.text = *t.AnsweredBody
	}
	s.Changes, _ = fetch(s, key, when, func() (changes, int) {
		c, size := texts.Changes(known, t), 8*len(t.Body)
		laid := changes{why: c.Why, said: len(c.Said), pictures: slices.Concat(c.Pictures, c.ReviewPictures)}
		if lastTurn {
			c = texts.LastTurn(t)
		}
		laid.rest = c.Rest
		if c.Offer != nil {
			laid.offer = lister.ofChange("", c.Offer, true)
		}
		if c.Body != nil {
			laid.body = lister.ofChange(state.InBody, c.Body, true)
			laid.body.Path, laid.body.Earlier = "", c.EarlierBody
		}
		if len(c.Review) > 0 {
			now := texts.Source(known.Project, t, state.InReview)
			laid.review, size = laidOut(when, numbered(lister.ofRounds(c, now))...), size+now.Size()
		}
		return laid, size
	})
	s.ShowsChanges = lastTurn || !s.Changes.Empty() && (since > 0) != s.Flipped
}

func (m lister) ofRounds(c state.Changes, now *state.Source) []*Listing {
	return lists.Map(c.Review, func(f *diff.File) *Listing {
		l := m.ofChange(state.InReview, f, now.Format != "")
		l.Earlier = c.EarlierReview
		return l.classify(now.File(f.ID()))
	})
}

// changesHeading says that only what changed follows, and how to see the rest.
func (s *Page) changesHeading() {
	if !s.ShowsChanges {
		return
	}
	if s.LastTurn {
		s.Gap()
		s.Add("", look.Flow([]string{s.Bold(present.LastTurnHeading), s.Accent(s.Keys().Label("last_turn")) + s.Dim(" shows all turns")}, s.Width)...)
		s.Words("", s.Changes.rest, s.Warn)
		return
	}
	hint := s.Accent(s.Keys().Label("changes")) + s.Dim(" shows the whole")
	if !s.HasCursor && !s.Filled {
		hint = s.Accent(s.Keys().Label("comment")) + s.Dim(" then ") + hint
	}
	heading := s.Bold("What changed since you looked")
	s.Gap()
	if look.Width(heading+s.Keys().Sprintf("  {comment} then {changes} shows the whole")) <= s.Width {
		heading += "  " + hint
	}
	s.Add("", look.Cut(heading, s.Width))
	s.Words("", s.Changes.rest, s.Warn)
	if s.Changes.offer != nil {
		s.listing(s.Changes.offer, nil)
	}
}

func (s *Page) begin(in string) { s.beginnings[in] = len(s.Lines) }

// RowOf returns the row that shows a place which the agent has changed, and whether the page has one.
func (s *Page) RowOf(p present.Place) (row int, found bool) {
	stop := -1
	if p.Comment != "" {
		stop = slices.IndexFunc(s.Stops, func(at Stop) bool { return at.Comment != nil && at.Comment.ID == p.Comment })
	} else if p.Line > 0 {
		stop = s.Nearest(Address{In: p.In, Line: p.Line})
	}
	if stop >= 0 {
		return s.Stops[stop].rowOf(p.Line), true
	}
	row, found = s.beginnings[p.In]
	return max(0, min(row, len(s.Lines)-1)), found
}

// rowOf returns about where in a stop one of its lines is drawn, since a paragraph may be taller than the window.
func (at Stop) rowOf(line int) int {
	lines := max(1, at.LastLine-at.Line+1)
	return at.First + look.Clamp(line-at.Line, 0, lines-1)*max(0, at.Last-at.First+1)/lines
}

// Rewrite shows how a body was rewritten. It is wrapped, since its lines are paragraphs.
func (s *Page) Rewrite(before, now string) {
	theme := s.Theme
	s.cached("", cacheKey{kind: "rewrite", text: now, detail: before}, "…", func(width int) []string {
		return render.Diff(diff.Compare("as you answered", "now", body.WithoutData(before), body.WithoutData(now)), theme, width)
	})
}
