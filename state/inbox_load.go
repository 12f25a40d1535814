package state

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"
)

// namesLast is how long an inbox keeps its names while files change, as they do at each key. Only a change of branch outdates them.
const namesLast = 5 * time.Second

// readSession is a session as an inbox read it, with the summaries that its files had just before.
// A summary is replaced whenever its file may have changed.
type readSession struct {
	summary *sessionSummary
	drafts  *draftsSummary
	snap    *Snapshot
	err     error
}

// LoadInbox reads the sessions that need the person or have a running agent, and also the one that the view is
// on, unless that is the zero Ref. It takes what it can from last, which may be nil.
func (s *Store) LoadInbox(on Ref, last *Inbox) *Inbox {
	last = cmp.Or(last, new(Inbox))
	agents := s.company()
	if agents.missing {
		s.tidyTurns()
	}
	// Drafts first: a send that falls between the reads then shows as sent, not as vanished.
	drafts, sessions := s.summaries.drafts.All(), s.summaries.open.All()
	in := &Inbox{read: map[string]readSession{}, listed: last.listed.again(s, sessions, drafts, mayBelongInInbox)}
	refs, abandoned := map[string]Ref{}, s.Abandoned()
	for _, l := range in.listed.Sessions {
		switch {
		case abandoned(l):
		case l.Error != "":
			in.Err = cmp.Or(in.Err, errors.New(l.Error))
		default:
			refs[l.ID] = l.Ref
		}
	}
	for _, l := range s.closedWithDrafts(sessions, drafts) {
		refs[l.ID] = l.Ref
	}
	in.Unheard = s.unheard(agents)
	for _, ref := range agents.sessions() {
		refs[ref.ID] = cmp.Or(refs[ref.ID], ref)
	}
	if on.ID != "" {
		refs[on.ID] = on
	}

	ids := slices.Sorted(maps.Keys(refs))
	read := make([]readSession, len(ids))
	var loading sync.WaitGroup
	for i, id := range ids {
		r, old := &read[i], last.read[id]
		r.summary, r.drafts = sessions[id], drafts[id]
		// A closed session has no summary here, and is in the inbox for a running agent or a draft.
		if id != on.ID && old.snap != nil && old.snap.Closed.IsZero() && old.summary == r.summary && old.drafts == r.drafts {
			r.snap = &Snapshot{old.snap.Session, old.snap.Drafts, s.agentsAmong(agents, old.snap.Session)}
			continue
		}
		agentsOf := func(session *Session) []AgentStatus {
			if old.snap != nil && session == old.snap.Session {
				return s.agentsAmong(agents, session)
			}
			return s.agentsOf(session) // It may have changed this instant, by an agent that has only just come.
		}
		loading.Go(func() { r.snap, r.err = s.loadWith(refs[id], agentsOf) })
	}
	loading.Wait()
	for i, r := range read {
		if r.err != nil {
			in.Err = cmp.Or(in.Err, r.err)
			continue
		}
		in.Sessions, in.read[ids[i]] = append(in.Sessions, r.snap), r
	}

	unnamed := func(snap *Snapshot) bool { return last.names[snap.ID] == "" }
	if in.listed.at.Sub(last.named) < namesLast && !slices.ContainsFunc(in.Sessions, unnamed) {
		in.names, in.named = last.names, last.named
	} else {
		in.names, in.named = s.namesWithBranches(in.Sessions, sessions), clock()
	}
	return in
}

func mayBelongInInbox(l *Listing) bool {
	return l.Drafts > 0 || l.Closed.IsZero() && (l.Error != "" || l.Unanswered+l.Turns+l.ToCheck() > 0)
}

// closedWithDrafts lists the sessions that have moved to the archive with words of the person's still unsent.
func (s *Store) closedWithDrafts(open map[string]*sessionSummary, drafts map[string]*draftsSummary) []Listing {
	var ids []string
	for id, d := range drafts {
		if len(*d) > 0 && open[id] == nil {
			ids = append(ids, id)
		}
	}
	return listings(s.summaries.closed.Some(ids), drafts, func(l *Listing) bool { return l.Drafts > 0 })
}

// namesWithBranches also tells each session from its open namesakes, so that it keeps its name as they come and go.
func (s *Store) namesWithBranches(sessions []*Snapshot, open map[string]*sessionSummary) map[string]string {
	var refs []Ref
	places, titles := map[string]Whereabouts{}, map[string]bool{}
	for _, snap := range sessions {
		places[snap.ID] = s.Whereabouts(snap.Project)
		titles[places[snap.ID].Title(snap.Ref)] = true
		refs = append(refs, snap.Ref)
	}
	for id, summary := range open {
		if _, shown := places[id]; !shown && titles[summary.Listing.Title()] {
			refs = append(refs, summary.Listing.Ref)
		}
	}
	names := s.sessionNames(refs)
	for id, place := range places {
		if branch := place.OwnBranch(); branch != "" {
			names[id] += " (" + branch + ")"
		}
	}
	return names
}
