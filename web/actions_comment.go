package web

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// pointed is what the person has pointed at, in the version that the page showed; see [state.Selection].
type pointed struct {
	In, Snapshot string
	// Since is the snapshot of an earlier round, if the page showed what changed since that.
	Since string
	// Path is spelt by [pathInPage].
	Path     string
	New, Old body.Span
	Words    string
	Before   *string
	Kind     state.CommentKind
	// Element is set in place of lines, for a pin on a mock-up, and Width is that of its screen.
	Element, Width int
	// Step is set in place of all that, for a reply to a step of the walkthrough.
	Step string
	// Figure is the key of a picture, and Position where that or the element's was clicked.
	Figure   string
	Position *state.Position
}

// sight is a text as a page showed it. Files are those of its diff, or of what changed in it since earlier.
type sight struct {
	src, earlier *state.Source
	files        []*diff.File
	// path is the one that was pointed at.
	path string
}

// shown returns the version of a thread that the page showed.
func (c call) shown(t *state.Thread) *state.Thread { return t.AtRevision(cmp.Or(c.Rev, c.Seen)) }

func (c call) sightOf(shown *state.Thread) (sight, error) {
	texts, at := c.server.store.Texts, c.At
	path, err := url.QueryUnescape(at.Path)
	if err != nil || !slices.Contains(shown.Sources(), at.In) {
		return sight{}, problemf(http.StatusBadRequest, "%s has no such text. Reload the page.", shown.ID)
	}
	s := sight{src: texts.Source(c.page.Project, shown, at.In), path: path}
	if at.Since == "" {
		if s.src.Diff != nil {
			s.files = s.src.Diff.Files
		}
		return s, nil
	}
	s.earlier, s.files = texts.ChangesSince(shown, at.Since)
	if s.earlier == nil {
		return sight{}, problemf(http.StatusConflict, "The round that this is compared with is no longer stored. Switch to the whole, and try there.")
	}
	return s, nil
}

// file returns the one that was pointed at, or nil. What changed in a document is one file, whatever the page calls it.
func (s sight) file() *diff.File {
	if i := slices.IndexFunc(s.files, func(f *diff.File) bool { return s.src.Diff == nil || pathInPage(f.ID()) == pathInPage(s.path) }); i >= 0 {
		return s.files[i]
	}
	return nil
}

// point returns the key of the comment that the request is about, and the text that a new
// suggestion starts with. An unsent comment that is there already is the one meant.
func (c call) point(t *state.Thread) (key, start string, err error) {
	texts, project := c.server.store.Texts, c.page.Project
	d := c.page.Drafts.Of(t.ID)
	switch {
	case c.Comment != "":
		key = state.ReplyKey(c.Comment, c.At.Kind == state.Query)
		_, err = c.server.store.Preview(c.page.Snapshot, state.Browser, state.Write{Thread: t.ID, Anchor: key, Text: " "})
		return key, "", err
	case c.At.Step != "":
		key, err = c.replyToStep(c.shown(t), d)
		return key, "", err
	case c.Anchor != "":
		key, err = texts.AnchorKey(project, c.shown(t), d, c.Anchor)
		return key, "", err
	case c.At.Figure != "" && c.At.Position != nil:
		key, err = texts.PinOn(project, t, c.At.Figure, *c.At.Position)
		return key, "", err
	case c.At.Element > 0:
		key, err = c.pointAtElement(c.shown(t), d)
		return key, "", err
	}
	return c.pointAtText(c.shown(t), d)
}

func (c call) replyToStep(shown *state.Thread, d *state.Draft) (key string, err error) {
	texts, project := c.server.store.Texts, c.page.Project
	for _, p := range texts.Signposts(c.page.Session, shown, texts.Source(project, shown, state.InReview)) {
		if p.Step == c.At.Step {
			return p.StepReply(c.At.Kind).KeyAmong(texts.Comments(project, shown, d)), nil
		}
	}
	return "", problemf(http.StatusConflict, "The agent has just replaced that step. Write it as a reply.")
}

func (c call) pointAtElement(shown *state.Thread, d *state.Draft) (string, error) {
	texts, at := c.server.store.Texts, c.At
	mockup, err := texts.Mockup(shown, at.In, at.Snapshot)
	if err != nil {
		return "", err
	}
	if at.Position != nil {
		if key, onPicture := texts.PinInMockup(mockup, at.Element, at.Width, *at.Position); onPicture {
			return key, nil
		}
	}
	return texts.PinKey(d, mockup, at.Element, at.Width)
}

func (c call) pointAtText(shown *state.Thread, d *state.Draft) (key, start string, err error) {
	s, err := c.sightOf(shown)
	if err != nil {
		return "", "", err
	}
	at := c.At
	if s.src.Snapshot != at.Snapshot {
		// It has changed this instant. The words belong to what was on screen.
		was := *s.src
		was.Snapshot = at.Snapshot
		return was.Key(at.Kind, s.path, at.New.First == 0 && at.Old.First > 0, cmp.Or(at.New, at.Old)), "", nil
	}
	sel := state.Selection{File: s.file(), Earlier: s.earlier, New: at.New, Old: at.Old, Words: at.Words, Before: at.Before}
	sel.NoHunks = s.src.Format == state.Markdown // What changed in it is drawn as prose.
	comment, err := s.src.Select(at.Kind, sel)
	if err != nil && sel.Words != "" {
		// Some of what is drawn is not in the source, such as the mark of an invisible character. The lines then stand for it.
		sel.Words = ""
		comment, err = s.src.Select(at.Kind, sel)
	}
	if err != nil {
		return "", "", err
	}
	key = comment.KeyAmong(c.server.store.Texts.Comments(c.page.Project, shown, d))
	if written, _ := d.TextAt(key); at.Kind == state.Suggestion && written == "" {
		start = s.src.TextAt(comment.Place)
	}
	return key, start, nil
}

// openComment changes nothing: a comment is made by its first word.
func (c call) openComment(t *state.Thread) (response, error) {
	key, start, err := c.point(t)
	return response{Key: key, Text: start, Undone: c.page.Drafts.Undone(c.Thread, key)}, err
}

// strike stages a comment that needs no words, which is a strike or a revert, or takes it off again.
func (c call) strike(t *state.Thread) (response, error) {
	key, _, err := c.point(t)
	if err != nil {
		return response{}, err
	}
	resp, err := c.apply(state.Strike{Thread: c.Thread, Key: key, Toggle: true, Seen: c.Seen})
	resp.Key = key
	return resp, err
}

func (c call) sendQuestion() (response, error) {
	resp, err := c.apply(state.SendQuestion{Thread: c.Thread, Key: c.Key})
	if err == nil {
		resp.Said, _ = present.Sent(c.page.all(), state.Outcomes{resp.outcome})
	}
	return resp, err
}
