package web

import (
	"cmp"
	"net/http"

	"github.com/yourcall-mcp/yourcall/state"
)

func (s *server) postComment(w http.ResponseWriter, r *http.Request, snap *state.Snapshot, t *state.Thread) error {
	var body struct {
		Lines         string
		Option        int
		Old, Strike   bool
		Text, Suggest *string
	}
	if err := readJSON(r, &body); err != nil {
		return err
	}
	var kind state.CommentKind
	var words string
	switch {
	case body.Text != nil && body.Suggest == nil && !body.Strike:
		words = *body.Text
	case body.Suggest != nil && body.Text == nil && !body.Strike:
		kind, words = state.Suggestion, *body.Suggest
	case body.Strike && body.Text == nil && body.Suggest == nil:
		kind = state.Strikeout
	default:
		return problemf(http.StatusBadRequest, "Give one of text, strike and suggest.")
	}
	at := state.Pointer{Lines: body.Lines, Old: body.Old}
	if body.Option != 0 {
		at.Option = t.ID.Option(body.Option)
	}
	key, err := s.store.Texts.PointerKey(snap.Project, t, at, kind)
	if err != nil {
		return err
	}
	return s.doAndAnswer(w, snap.Ref, state.Annotate{Thread: t.ID, Key: key, Text: words})
}

func (s *server) postReview(w http.ResponseWriter, r *http.Request, ref state.Ref) error {
	var body struct{ File, Diff string }
	if err := readJSON(r, &body); err != nil {
		return err
	}
	var subject *state.Subject
	var err error
	switch {
	case body.File != "" && body.Diff != "":
		err = problemf(http.StatusBadRequest, "Give a file or a diff, not both.")
	case body.File != "":
		subject, err = s.store.Texts.ReadWithin(ref.Project, body.File)
	default:
		subject, err = s.store.ReadDiff(ref, ref.Project, cmp.Or(body.Diff, "uncommitted"))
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
