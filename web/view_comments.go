package web

import (
	"cmp"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
)

// commentView is a comment's box. It is comparable, so that only changed boxes are drawn again.
type commentView struct {
	state.Placed
	// Box is the element's id, which stays the same while the comment's text moves.
	Box string
	// Key is set for an unsent comment.
	Key string
	// Lines is the part of its place that its neighbourhood does not tell.
	Lines string
	Gone  bool
}

// Is lists what the page's keys pick the comment by.
func (c commentView) Is() string {
	switch {
	case c.Accepted:
		return "returned accepted"
	case c.Returned && c.Key == "":
		return "returned pending " + string(c.State)
	}
	return string(c.State)
}

// comparisonHTML draws the change from one text to another.
func comparisonHTML(before, after string) template.HTML {
	lines := func(s string) []string {
		if s == "" {
			return nil
		}
		return strings.Split(s, "\n")
	}
	return changeHTML(diff.CompareLines("", "", lines(before), lines(after)))
}

// ShortQuote is enough of the quote to know it by.
func (c commentView) ShortQuote() string { return shortQuote(c.Place.Quote) }

func shortQuote(quote string) string { return state.CutQuote(quote, 6, 600) }

// spot tells the page where a comment's box goes; see [state.Placed].
type spot struct {
	Box    string `json:"box"`
	In     string `json:"in"`
	Path   string `json:"path"`
	Old    bool   `json:"old"`
	From   int    `json:"from"`
	To     int    `json:"to"`
	Under  int    `json:"under"`
	Anchor string `json:"anchor"`
	// Removed is set if nothing stands in the place of its text.
	Removed bool `json:"removed"`
	// Mark is how its lines are marked: "unsent", "strike", "sent", or "" for not at all.
	Mark string  `json:"mark"`
	Pin  pinSpot `json:"pin"`
}

// pinSpot names a pin's element in the mock-up's present version, where it is 0 if gone, and in the one that the pin was made in.
type pinSpot struct {
	Number  int    `json:"number,omitempty"`
	Version string `json:"version,omitempty"`
	Element int    `json:"element,omitempty"`
	MadeIn  string `json:"madeIn,omitempty"`
	MadeOn  int    `json:"madeOn,omitempty"`
}

// pathInPage spells a path so that it comes back from the page as it was, whatever characters it has.
func pathInPage(path string) string { return url.QueryEscape(strings.ToValidUTF8(path, "\uFFFD")) }

// comments returns a thread's comments, with the one that the person has opened even if it is still empty.
func (s *server) comments(snap *state.Snapshot, t *state.Thread, open string, shown ...*state.Source) []state.Placed {
	d := snap.Drafts.Of(t.ID)
	if open != "" && (d == nil || !slices.ContainsFunc(d.Comments, func(c state.Comment) bool { return c.Key() == open })) {
		if opened, err := s.store.Preview(snap, state.Browser, state.Write{Thread: t.ID, Anchor: open, Text: " "}); err == nil {
			d = opened.Drafts.Of(t.ID) // The preview's own copy.
			for i, c := range d.Comments {
				d.Comments[i].Text, _ = snap.Drafts.Of(t.ID).TextAt(c.Key())
			}
		}
	}
	return s.store.Texts.Comments(snap.Project, t, d, slices.DeleteFunc(shown, func(src *state.Source) bool { return src == nil })...)
}

func newCommentView(thread state.ThreadID, p state.Placed) commentView {
	// A node that only the browser can draw has no known line, and is not gone for that.
	c := commentView{Placed: p, Box: "comment-" + string(thread) + "-" + string(p.ID), Lines: p.Where(), Gone: p.Gone() && p.AnchorNow == ""}
	if p.State == state.CommentUnsent {
		c.Key = p.Key()
		c.Box = "comment-" + digest(string(thread), c.Key)
	}
	if p.Pin > 0 {
		c.Lines = cmp.Or(p.Now.Label, p.Place.Label)
	} else if p.Anchor == "" && !c.Gone {
		c.Lines = state.Place{From: p.Now.From, To: p.Now.To}.String()
		if p.Now.Old {
			c.Lines = "old " + c.Lines
		}
	}
	return c
}

func newSpot(box string, p state.Placed) spot {
	s := spot{
		Box: box, In: p.Now.In, Path: pathInPage(p.Now.Path), Old: p.Now.Old,
		From: p.Now.From, To: p.Now.To, Under: p.Under, Anchor: p.AnchorNow, Removed: p.Gone() && p.After == "",
	}
	if p.Pin > 0 {
		s.Pin = pinSpot{Number: p.Pin, Version: p.Now.Snapshot, Element: p.Now.Element, MadeIn: p.Place.Snapshot, MadeOn: p.Place.Element}
	}
	switch {
	case p.Accepted:
	case p.Kind == state.Strikeout && !p.Changed:
		s.Mark = "strike"
	case p.State == state.CommentUnsent:
		s.Mark = "unsent"
	default:
		s.Mark = "sent"
	}
	return s
}

// drawComments adds to an update the boxes that have changed, and their places if any of those has.
func (t *tab) drawComments(u *update, v *threadView) error {
	boxes, spots := map[string]commentView{}, []spot{}
	if v != nil {
		for _, p := range v.placed {
			c := newCommentView(v.ID, p)
			boxes[c.Box], spots = c, append(spots, newSpot(c.Box, p))
			if t.comments[c.Box] == c {
				continue
			}
			html, err := render("comment", c)
			if err != nil {
				return err
			}
			u.Comments = append(u.Comments, html)
		}
	}
	if t.spots == nil || !slices.Equal(spots, t.spots) {
		u.Spots = spots
	}
	t.comments, t.spots = boxes, spots
	return nil
}
