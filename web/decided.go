package web

import (
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// decided is what the page's keys and buttons must know of the rules, so that no script works it out from what is drawn.
type decided struct {
	// Seen is the revision that an answer to the open thread belongs to, and SeenToKeep the one for keeping its held draft.
	Seen       int `json:"seen"`
	SeenToKeep int `json:"seenToKeep"`
	// Unseen are the changes that have not been in the window. Awaited asks for a [sighting] even of none of them.
	Unseen  []present.Place `json:"unseen,omitempty"`
	Awaited bool            `json:"awaited,omitempty"`
	// Unviewed asks the page to say that the person has seen the review, once they can.
	Unviewed bool `json:"unviewed,omitempty"`
	// Newer is set if a later version waits to be taken, and Drifted if the files have changed without one.
	Newer   bool `json:"newer,omitempty"`
	Drifted bool `json:"drifted,omitempty"`
	// HasChanges is set if the review differs from the round before, and Since if that is what it shows.
	HasChanges bool `json:"hasChanges,omitempty"`
	Since      bool `json:"since,omitempty"`
	// HasLastTurn and LastTurn are those of [roundView].
	HasLastTurn bool `json:"hasLastTurn,omitempty"`
	LastTurn    bool `json:"lastTurn,omitempty"`
	// Left is where the person last was in this round, with its path spelt by [pathInPage].
	Left state.Bookmark `json:"left,omitzero"`
	// AnswersBeside is [state.Thread.AnswersBeside].
	AnswersBeside bool `json:"answersBeside,omitempty"`
	// Plan and Work are the keys of those of [turnView].
	Plan string `json:"plan,omitempty"`
	Work string `json:"work,omitempty"`
	// AtEnd is set if the thread opens at its last message.
	AtEnd bool `json:"atEnd,omitempty"`

	// Held and Ready are of the draft.
	Held  bool `json:"held,omitempty"`
	Ready bool `json:"ready,omitempty"`
	// Multi is set if a choice leaves the thread open for another. Dismissed is [present.Row.Dismissed].
	Multi     bool `json:"multi,omitempty"`
	Dismissed bool `json:"dismissed,omitempty"`
	// Next is the key of the thread that follows an answer. With none, Complete opens the send screen.
	Next     string `json:"next,omitempty"`
	Complete bool   `json:"complete,omitempty"`

	// Calling is [present.TurnsCalling].
	Calling int `json:"calling,omitempty"`
	// Drafted is set if anything is staged, Asking if a question is, and GoOn is [present.OffersGoOn].
	Drafted bool `json:"drafted,omitempty"`
	Asking  bool `json:"asking,omitempty"`
	GoOn    bool `json:"goOn,omitempty"`
	// Options is set if the open thread has any, and Team is [present.Teammates]. The help goes by them.
	Options bool `json:"options,omitempty"`
	Team    bool `json:"team,omitempty"`

	// Teammates is set if words on the open thread go to teammates, and OnlyTeammates if the session has nobody else.
	Teammates     bool `json:"teammates,omitempty"`
	OnlyTeammates bool `json:"onlyTeammates,omitempty"`
	Folds         bool `json:"folds,omitempty"`
	// Bulk is [present.Bulk.Threads] by their keys, while that menu is open.
	Bulk map[string]int `json:"bulk,omitzero"`
}

// sighting is a tab's word that it has drawn a revision of a thread, and which of the unseen places have been in its window.
type sighting struct {
	Thread string          `json:"thread"`
	Rev    int             `json:"rev"`
	Places []present.Place `json:"places"`
}

func (p *sessionView) decide(list present.List, v view, r *reading, now time.Time) {
	d := &p.Decided
	d.OnlyTeammates, d.Folds, d.Complete = p.OnlyTeammates(), list.Folds, p.Status.Complete()
	d.Teammates, d.Team = d.OnlyTeammates, present.Teammates(p.all())
	d.Drafted, d.Asking = p.Status.Drafted, p.Question.Staged()
	d.GoOn = v.Sending && v.Question == "" && present.OffersGoOn(p.all())
	d.Calling = present.TurnsCalling(p.all())
	var open state.Item
	if t := p.Thread; t != nil {
		open = state.Item{Session: p.ID, Thread: t.ID}
		d.see(r, p.key(open), v.Saw, now)
		d.ofThread(p.Snapshot, t)
		d.Plan, d.Work = p.keyOf(t.OfAgent.Plan), p.keyOf(t.OfAgent.Work)
		d.Dismissed = present.Row{Snapshot: p.Snapshot, Thread: t.Thread}.Dismissed(p.Status)
		t.Overlooked = len(d.Unseen) > 0 && !d.Awaited && !d.Held && d.Unseen[0].In != present.InReason
	}
	if next, found := list.Next(open); found {
		d.Next = p.key(next)
	}
	if v.Bulk {
		d.Bulk = map[string]int{}
		for it, rev := range p.Bulk.Threads {
			if it == open {
				rev = min(rev, d.Seen)
			}
			d.Bulk[p.key(it)] = rev
		}
	}
}

// see gives the tab's word on its window to the sight, and takes from that which revision an answer belongs to.
func (d *decided) see(r *reading, thread string, saw sighting, now time.Time) {
	sight := &r.sight
	rev := sight.Shown().Rev
	reported := saw.Thread == thread && saw.Rev == rev
	if reported {
		sight.Look(now, func(p present.Place) bool { return slices.Contains(saw.Places, p) })
	}
	d.Seen, d.SeenToKeep, d.Unseen = sight.Rev(now), sight.RevToKeep(now), sight.Unseen()
	d.Awaited = !reported && d.Seen < rev
	if settles := sight.Settles(); settles.After(now) && !settles.Equal(r.settles) {
		r.settles = settles
		time.AfterFunc(settles.Sub(now), r.again)
	}
}

func (d *decided) ofThread(snap *state.Snapshot, t *threadView) {
	d.Unviewed, d.Newer, d.Drifted = present.Unviewed(snap, t.Thread), t.Newer != nil, t.Drift != ""
	if t.Shown != nil {
		d.HasChanges, d.Since = t.Shown.HasChanges, t.Shown.Since
		d.HasLastTurn, d.LastTurn = t.Shown.HasLastTurn, t.Shown.LastTurn
	}
	if left, found := snap.Drafts.PlaceIn(t.Thread); found {
		d.Left = left
		d.Left.Path = pathInPage(left.Path)
	}
	d.AnswersBeside = t.AnswersBeside()
	d.Options = len(t.Options) > 0
	d.AtEnd = !t.Reviews() && !t.Finished() && !t.OfTurns()
	d.Held, d.Multi = t.Draft.Flagged, t.Multi
	d.Ready = t.Draft.Staged() && !d.Held
	d.Teammates = d.Teammates || len(t.Askers()) > 0
	d.Folds = d.Folds && (!present.LaneOf(t.Thread).Past() || t.OfAgent.Prompting)
}
