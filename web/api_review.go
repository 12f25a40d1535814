package web

import (
	"cmp"
	"net/http"

	"github.com/yourcall-mcp/yourcall/state"
)

func (s *server) postComment(w http.ResponseWriter, r *http.Request, snap *state.Snapshot, t *state.Thread) error {
	var body struct {
		Lines, Words        string
		Option              int
		Old, Strike, Revert bool
		Text, Suggest       *string
	}
	if err := readJSON(r, &body); err != nil {
		return err
	}
	var kind state.CommentKind
	words := *cmp.Or(body.Suggest, body.Text, new(string))
	switch {
	case body.Suggest != nil && body.Text == nil && !body.Strike && !body.Revert:
		kind = state.Suggestion
	case body.Suggest != nil, body.Strike && body.Revert, body.Text == nil && !body.Strike && !body.Revert:
		return problemf(http.StatusBadRequest, "Give one of text, strike, revert and suggest. With strike and revert, text is the reason.")
	case body.Strike:
		kind = state.Strikeout
	case body.Revert:
		kind = state.Reversal
	}
	at := state.Pointer{Lines: body.Lines, Old: body.Old, Words: body.Words}
	if body.Option != 0 {
		at.Option = t.ID.Option(body.Option)
	}
	key, err := s.store.Texts.PointerKey(snap.Project, t, at, kind)
	if err != nil {
		return err
	}
	// A script's words are an answer, even with a question mark.
	return s.doAndAnswer(w, snap.Ref, state.Annotate{Thread: t.ID, Key: key, Text: words}, state.AskBack{Thread: t.ID, Off: true})
}

func (s *server) postReview(w http.ResponseWriter, r *http.Request, ref state.Ref) error {
	var body struct {
		File, Diff string
		Paths      []string
	}
	if err := readJSON(r, &body); err != nil {
		return err
	}
	var subject *state.Subject
	var err error
	switch {
	case body.File != "" && (body.Diff != "" || len(body.Paths) > 0):
		err = problemf(http.StatusBadRequest, "Give a file or a diff, not both.")
	case body.File != "":
		subject, err = s.store.Texts.ReadWithin(ref.Project, body.File)
	default:
		subject, err = s.store.ReadDiff(ref, ref.Project, cmp.Or(body.Diff, "uncommitted"), body.Paths...)
	}
	if err != nil {
		return err
	}
	return s.doAndAnswer(w, ref, state.StartReview{Subject: subject})
}

func (s *server) postAsk(w http.ResponseWriter, r *http.Request, ref state.Ref) error {
	var body struct{ Text string }
	if err := readJSON(r, &body); err != nil {
		return err
	}
	return s.doAndAnswer(w, ref, state.AskAgent{Text: body.Text})
}
