package web

import (
	"github.com/yourcall-mcp/yourcall/state"
)

// roundView is the round of a review that is on screen.
type roundView struct {
	state.Round
	Number int
	Text   *block
	// Files is set if it is shown as a diff.
	Files *filesView
	// Outlined is set for a document that is drawn.
	Outlined bool
	// HasChanges is set if it differs from the round that the person last saw, and Since if that is what is shown.
	HasChanges, Since bool
}

func (x *texts) round(changes changesSince) *roundView {
	t, src := x.thread, x.source(state.InReview)
	v := &roundView{Round: t.Round(), Number: t.LastRound(), HasChanges: len(changes.Review) > 0}
	v.Since = v.HasChanges && !x.view.Whole
	switch {
	case v.Since:
		v.Files = x.files(src, &changes)
	case src.Diff != nil:
		v.Files = x.files(src, nil)
	default:
		v.Text, v.Outlined = x.document(src), src.Format == state.Markdown
	}
	if v.Files != nil {
		v.Text = v.Files.Block
	}
	return v
}
