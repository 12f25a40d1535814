package present

import (
	"maps"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
)

// The parts of a thread that are no text of it.
const (
	// InHead is the title, with the tags, the location and the status.
	InHead = "head"
	// InReplies is the quick replies.
	InReplies = "replies"
	// InReason is where a view says why a draft is held, and shows what was rewritten. It is there only while one is.
	InReason = "reason"
)

// Place is somewhere in a thread that the agent has changed.
type Place struct {
	// In is one of the parts above, or the name of a [state.Source]. An option's card goes by [state.InOptionText].
	In string `json:"in,omitempty"`
	// Line is a line of that text, or 0 for the start of the part. For one that is not drawn, the nearest that is stands in.
	Line int `json:"line,omitempty"`
	// Comment is set, in place of both, for the agent's reply to a comment.
	Comment state.CommentID `json:"comment,omitempty"`
}

// inReason reports whether the change also shows where a view says why a draft is held. A message or a fix does not.
func (p Place) inReason() bool {
	return p.Comment == "" && p.In != state.InFix && !strings.HasPrefix(p.In, "message")
}

// changedPlaces returns where t differs from old, which is at least one place.
func changedPlaces(old, t *state.Thread) []Place {
	var places []Place
	add := func(changed bool, in string) {
		if changed {
			places = append(places, Place{In: in})
		}
	}
	closed := t.Status != old.Status && t.Status != state.Open
	add(t.Title != old.Title || t.Location != old.Location || !slices.Equal(t.Tags, old.Tags) || closed ||
		t.LastRound() != old.LastRound() || t.WalkMark() != old.WalkMark(), InHead)
	places = append(places, changedLines(state.InBody, old.Body, t.Body, t.Format)...)
	for i, o := range t.Options {
		var was state.Option
		if i < len(old.Options) {
			was = old.Options[i]
		}
		add(o.Label != was.Label || o.Status != was.Status || o.Reason != was.Reason || o.Description != was.Description ||
			!slices.Equal(o.Pros, was.Pros) || !slices.Equal(o.Cons, was.Cons), state.InOptionText(i+1))
		places = append(places, changedLines(state.InOption(i+1), was.Body, o.Body, o.Format)...)
	}
	for i, m := range t.Messages {
		isNew := i >= len(old.Messages)
		add(isNew && m.By == state.AgentSide, state.InMessage(i+1))
		for j, c := range m.Comments {
			if c.Reply != "" && (isNew || j >= len(old.Messages[i].Comments) || c.Reply != old.Messages[i].Comments[j].Reply) {
				places = append(places, Place{Comment: c.ID})
			}
		}
	}
	places = append(places, changedPictures(old, t)...)
	add(t.FixName() != old.FixName() && t.FixName() != "", state.InFix)
	add(!slices.Equal(t.QuickReplies, old.QuickReplies) && len(Offered(t, nil)) > 0, InReplies)
	add(len(places) == 0, InHead)
	return places
}

// changedPictures returns the line of each picture that has changed under the same address.
func changedPictures(old, t *state.Thread) (places []Place) {
	for _, in := range slices.Sorted(maps.Keys(t.Pictures)) {
		for _, p := range t.Pictures[in] {
			if was, n := state.PictureAt(old.Pictures[in], p.Address); n > 0 && was.Asset != p.Asset {
				places = append(places, Place{In: in, Line: p.Line})
			}
		}
	}
	return places
}

// changedLines returns the first line of each run of changes in a text. A mock-up is judged as it is drawn, and so has no lines.
func changedLines(in, before, after string, format state.Format) []Place {
	switch {
	case before == after:
		return nil
	case strings.TrimSpace(after) == "":
		return []Place{{In: InHead}}
	case format == state.HTML:
		return []Place{{In: in}}
	}
	var places []Place
	above, inRun := 0, false
	for _, h := range diff.CompareLines("", "", strings.Split(before, "\n"), strings.Split(after, "\n")).Hunks() {
		for _, l := range h.Lines {
			changed := l.Kind != diff.Context
			if changed && !inRun {
				places = append(places, Place{In: in, Line: above + 1})
			}
			above, inRun = max(above, l.New), changed
		}
	}
	return places
}
