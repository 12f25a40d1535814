package web

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// indexView is what the list of sessions shows.
type indexView struct {
	Title        string
	Turn         state.Side
	Open, Closed []sessionEntry
}

// sessionEntry is a session on the index or in the picker.
type sessionEntry struct {
	state.Listing
	Branch  string
	Current bool
}

func (s *server) indexView() indexView {
	v := indexView{Title: "yourcall"}
	unanswered := 0
	for _, e := range entries(s.store.List(true), "") {
		if !e.Closed.IsZero() {
			v.Closed = append(v.Closed, e)
			continue
		}
		v.Open, unanswered = append(v.Open, e), unanswered+e.Unanswered
	}
	if unanswered > 0 {
		v.Turn = state.PersonSide
		v.Title = tabTitle("yourcall", v.Turn, unanswered)
	}
	return v
}

// entries puts the sessions that need the person first.
func entries(list []state.Listing, current string) []sessionEntry {
	var needing, others []sessionEntry
	for _, l := range list {
		e := sessionEntry{Listing: l, Current: l.ID == current}
		if e.Summary = brief(l.Summary); l.Error == "" && l.Closed.IsZero() {
			e.Branch = repo.Branch(l.Project)
		}
		if l.Unanswered > 0 {
			needing = append(needing, e)
		} else {
			others = append(others, e)
		}
	}
	return slices.Concat(needing, others)
}
