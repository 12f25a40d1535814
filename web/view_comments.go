package web

import (
	"cmp"
	"fmt"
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
	// Rule is set if the draft makes it one.
	Rule bool
}

// Is lists what the page's keys pick the comment by.
func (c commentView) Is() string {
	is := string(c.State)
	switch {
	case c.Accepted:
		is = "returned accepted"
	case c.Returned && c.Key == "":
		is = "returned pending " + is
	case c.Key != "" && !c.Gone && !c.Follows && c.Step == "" && c.Place.Words == "" && c.Kind != state.Reversal && c.Kind != state.Query:
		is += " by-its-lines" // The key that made it opens it again from there.
	}
	if c.Reply != "" {
		is += " replied"
	}
	return is
}

// OnPicture reports whether it is a pin on a picture that the page itself draws, and not a mock-up.
func (c commentView) OnPicture() bool { return c.Place.Figure > 0 && c.Place.Element == 0 }

// Conversation is what was said before its latest words.
func (c commentView) Conversation() []state.Said { return c.Earlier.Turns() }

// asksFor names what a comment asks for, where that is more than its words say.
func asksFor(c state.Comment) string {
	if (c.Follows || c.Step != "") && c.Kind != state.Query {
		return "Reply"
	}
	return map[state.CommentKind]string{state.Strikeout: "Strike out", state.Suggestion: "Replace", state.Reversal: "Revert", state.Query: "Question"}[c.Kind]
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

// shortQuote is enough of a quote to know it by.
func shortQuote(quote string) string { return state.CutQuote(quote, 6, 600) }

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

// boxOf returns the id of a comment's box. A sent comment keeps its box while the person adds to it.
func boxOf(thread state.ThreadID, p state.Placed) string {
	if p.IsSignpost() {
		return fmt.Sprint("signpost-", thread, "-", p.Signpost.Thread, "-", p.Signpost.N)
	}
	if p.ID == "" {
		return "comment-" + digest(string(thread), p.Key())
	}
	return "comment-" + string(thread) + "-" + string(p.ID)
}

func newCommentView(thread state.ThreadID, p state.Placed) commentView {
	// A node that only the browser can draw has no known line, and is not gone for that.
	c := commentView{Placed: p, Box: boxOf(thread, p), Lines: p.Where(), Gone: p.Gone() && p.AnchorNow == ""}
	if p.State == state.CommentUnsent {
		c.Key = p.Key()
	}
	switch now := p.Now; {
	case p.Place.Figure > 0:
		c.Lines = fmt.Sprintf("x %d, y %d", p.Place.X, p.Place.Y)
	case p.Pin > 0:
		c.Lines = strings.TrimSpace(cmp.Or(now.Label, p.Place.Label) + " " + p.Place.Part())
	case p.AboutNow != "":
		c.Lines = p.AboutNow
	case p.Place.Words != "":
		c.Lines = "“" + state.CutQuote(strings.Join(strings.Fields(p.Place.Words), " "), 1, 60) + "”"
	case p.Anchor != "" || c.Gone:
	case now.Whole:
		c.Lines = now.Part()
	case now.Old:
		c.Lines = "old " + state.Place{From: now.From, To: now.To}.String()
	default:
		c.Lines = state.Place{From: now.From, To: now.To, OldFrom: now.OldFrom, OldTo: now.OldTo}.String()
	}
	return c
}

// drawComments adds to an update the boxes that have changed, and their places if any of those has.
func (t *tab) drawComments(u *update, v *threadView) error {
	boxes, spots := map[string]commentView{}, []spot{}
	if v != nil {
		spots = v.spots
		for _, p := range v.placed {
			c := newCommentView(v.ID, p)
			c.Rule = v.Draft.MakesRule(p)
			boxes[c.Box] = c
			if t.comments[c.Box] == c {
				continue
			}
			html, err := render(map[bool]string{false: "comment", true: "signpost"}[c.IsSignpost()], c)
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
