package web

import "github.com/yourcall-mcp/yourcall/state"

type reviewView struct {
	Going, Held []draftView
	Unsent      []unsentView
	// Left counts the unanswered threads that have no draft.
	Left int
}

// unsentView is words that were typed and never confirmed, with their thread's revision.
type unsentView struct {
	state.Unsent
	Rev int
	// ThreadKey is their thread's, as [screen.key] gives it, and From names its session in the inbox.
	ThreadKey, From string
}

func (s *server) reviewView(sc screen) *reviewView {
	r, all := new(reviewView), sc.all()
	for _, snap := range all.Sessions {
		for _, u := range snap.Unsent() {
			words := unsentView{Unsent: u, ThreadKey: sc.key(state.Item{Session: snap.ID, Thread: u.Thread}), From: all.Name(snap.ID)}
			if t := snap.Thread(u.Thread); t != nil {
				words.Rev = t.Rev
			}
			r.Unsent = append(r.Unsent, words)
		}
		for _, t := range snap.Threads {
			if t.Unanswered() && !snap.Drafts.Of(t.ID).Staged() {
				r.Left++
			}
		}
	}
	for _, it := range all.Staged() {
		d := s.stagedView(all.Of(it.Session), it.Thread)
		d.Key, d.Session = sc.key(it), it.Session
		list := &r.Going
		if d.Flagged {
			list = &r.Held
		}
		if n := len(*list); n == 0 || (*list)[n-1].Session != it.Session {
			d.Heading = all.Name(it.Session)
		}
		*list = append(*list, d)
	}
	return r
}

// stagedView is a thread's draft as it will be sent, or for "" the note.
func (s *server) stagedView(snap *state.Snapshot, id state.ThreadID) draftView {
	t := snap.Thread(id)
	d := newDraftView(t, snap.Drafts.Of(id))
	if t != nil {
		d.list(t, s.store.Texts.Comments(snap.Project, t, snap.Drafts.Of(id)))
		d.Consequence = s.consequenceView(snap, t)
	}
	return d
}
