package web

import (
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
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
	// Picture is set if it is one.
	Picture bool
	// HasChanges is set if it differs from the round that the person last saw, and Since if that is what is shown.
	HasChanges, Since bool
	// HasLastTurn is set for an agent's changes, and LastTurn if that turn is shown alone. Heading then says so.
	HasLastTurn, LastTurn bool
	Heading               string
	// Rest is [state.Changes.Rest], while only a part is shown.
	Rest string
}

func (x *texts) round(changes changesSince) *roundView {
	t, src := x.thread, x.source(state.InReview)
	v := &roundView{Round: t.Round(), Number: t.LastRound(), HasChanges: len(changes.Review) > 0}
	v.Picture = src.IsPicture()
	if v.Picture {
		v.HasChanges = len(changes.ReviewPictures) > 0
	}
	v.HasLastTurn = present.HasLastTurn(t)
	v.LastTurn = v.HasLastTurn && x.view.LastTurn
	v.Since = v.HasChanges && !x.view.Whole && !v.LastTurn
	switch {
	case v.Picture && v.Since:
		v.Text = x.picture(src, changes.ReviewPictures)
	case v.Picture:
		v.Text = x.picture(src, nil)
	case v.LastTurn:
		v.Heading = present.LastTurnHeading
		last := x.reading.lastTurnIn(x.store, t)
		v.Rest = last.Rest
		if len(last.Review) > 0 {
			v.Files = x.files(src, last)
		} else {
			v.Text = x.blocks.add(x.blockID(src.In), "no file", func() string { return textHTML(src, "listed", aside(present.LastTurnEmpty)) })
		}
	case v.Since && src.Format == state.Markdown:
		v.Text, v.Outlined = x.revised(src, changes.Changes), true
	case v.Since:
		v.Files, v.Rest = x.files(src, &changes.Changes), changes.Rest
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
