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

// LoadInbox reads the sessions that need the person, and also the one that the view is
// on, unless that is the zero Ref. It takes what it can from last, which may be nil.
func (s *Store) LoadInbox(on Ref, last *Inbox) *Inbox {
	last = cmp.Or(last, new(Inbox))
	// Drafts first: a send that falls between the reads then shows as sent, not as vanished.
	drafts, sessions, agents := s.summaries.drafts.All(), s.summaries.open.All(), s.Agents()
	in := &Inbox{read: map[string]readSession{}, listed: last.listed.again(s, sessions, drafts, mayBelongInInbox)}
	refs, abandoned := map[string]Ref{}, s.Abandoned()
	for _, l := range in.listed.Sessions {
		switch {
		case abandoned(l):
		case l.Error != "":
			in.Err = cmp.Or(in.Err, errors.New(l.Error))
		case l.Unanswered+l.Drafts > 0 || attended(l.ID, agents): // Finished fixes are shown only while their agent runs.
			refs[l.ID] = l.Ref
		}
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
		if id != on.ID && old.snap != nil && old.summary == r.summary && old.drafts == r.drafts {
			r.snap = &Snapshot{old.snap.Session, old.snap.Drafts, s.agentsAmong(agents, old.snap.Session)}
		} else {
			loading.Go(func() { r.snap, r.err = s.Load(refs[id]) })
		}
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
		in.names, in.named = s.namesWithBranches(in.Sessions), time.Now()
	}
	return in
}

func mayBelongInInbox(l *Listing) bool {
	return l.Closed.IsZero() && (l.Error != "" || l.Unanswered+l.Drafts > 0 || l.Waiting > l.Owed)
}

func (s *Store) namesWithBranches(sessions []*Snapshot) map[string]string {
	refs := make([]Ref, len(sessions))
	for i, snap := range sessions {
		refs[i] = snap.Ref
	}
	names := s.sessionNames(refs)
	for _, ref := range refs {
		if branch := s.Whereabouts(ref.Project).OwnBranch(); branch != "" {
			names[ref.ID] += " (" + branch + ")"
		}
	}
	return names
}
