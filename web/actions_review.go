package web

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
)

// pointed is lines that the person has pointed at, in the version that the page showed.
type pointed struct {
	In, Snapshot string
	// Path is spelt by [pathInPage].
	Path     string
	Old      bool
	From, To int
	Kind     state.CommentKind
	// Element is set in place of lines, for a pin on a mock-up.
	Element int
}

// point returns the key of the comment on a heading, a node, an element or some lines, and the
// text that a new suggestion starts with. An unsent comment that is there already is the one meant.
func (c call) point(t *state.Thread) (key, start string, err error) {
	texts, snap := c.server.store.Texts, c.page.Snapshot
	t, d := t.AtRevision(cmp.Or(c.Rev, c.Seen)), snap.Drafts.Of(t.ID)
	if c.Anchor != "" {
		key, err = texts.AnchorKey(snap.Project, t, d, c.Anchor)
		return key, "", err
	}
	at := c.At
	if at.Element > 0 {
		mockup, err := texts.Mockup(t, at.In, at.Snapshot)
		if err == nil {
			key, err = texts.PinKey(d, mockup, at.Element)
		}
		return key, "", err
	}
	path, err := url.QueryUnescape(at.Path)
	if err != nil || !slices.Contains(t.Sources(), at.In) {
		return "", "", problemf(http.StatusBadRequest, "%s has no such text. Reload the page.", t.ID)
	}
	src, lines := *texts.Source(snap.Project, t, at.In), body.Span{First: at.From, Last: at.To}
	if src.Snapshot != at.Snapshot && at.In == state.InReview {
		earlier := texts.LastTurn(t).EarlierReview
		if earlier == nil || earlier.Snapshot != at.Snapshot {
			earlier = texts.Changes(snap, t).EarlierReview
		}
		if earlier != nil {
			src = *earlier // The line is one that this round removed.
		}
	}
	if src.Snapshot != at.Snapshot {
		src.Snapshot = at.Snapshot // It has changed this instant. The words belong to what was on screen.
		return src.Key(at.Kind, path, at.Old, lines), "", nil
	}
	key = src.Key(at.Kind, path, at.Old, lines)
	for _, p := range texts.Comments(snap.Project, t, d) {
		if p.State == state.CommentUnsent && p.Anchor == "" && (state.Comment{Kind: p.Kind, Place: p.Now}).Key() == key {
			return p.Key(), "", nil
		}
	}
	if at.Kind == state.Suggestion {
		start = src.Lines(path, at.Old, lines)
	}
	return key, start, nil
}

// openComment changes nothing: a comment is made by its first word.
func (c call) openComment(t *state.Thread) (response, error) {
	key, start, err := c.point(t)
	return response{Key: key, Text: start, Undone: c.page.Drafts.Undone(c.Thread, key)}, err
}

func (c call) strike(t *state.Thread) (response, error) {
	c.At.Kind = state.Strikeout
	key, _, err := c.point(t)
	if err != nil {
		return response{}, err
	}
	resp, err := c.apply(state.Strike{Thread: c.Thread, Key: key, Toggle: true, Seen: c.Seen})
	resp.Key = key
	return resp, err
}

func (c call) nextRound(t *state.Thread) (response, error) {
	subject, err := c.server.store.Texts.ReadAgain(c.page.Project, t)
	if err != nil {
		return response{}, err
	}
	return c.apply(state.NextRound{Thread: t.ID, Subject: subject})
}

func (c call) startReview() (response, error) {
	subject, err := c.server.store.ReadNamed(c.page.Ref, state.Browser, c.Text)
	if err != nil {
		return response{}, err
	}
	return c.apply(state.StartReview{Subject: subject})
}
