package web

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// sendView is the send screen.
type sendView struct {
	Going, Held []draftView
	Unsent      []unsentView
	// Left counts the threads that need the person, apart from those that are held.
	Left int
	// Count is how many drafts its button sends. Only is set if the screen has just one of them, and Rest then says what stays.
	Count int
	Only  bool
	Rest  string
}

// unsentView is words that were typed and never confirmed, with their thread's revision.
type unsentView struct {
	state.Unsent
	Rev int
	// ThreadKey is their thread's, as [screen.key] gives it, and From names its session in the inbox.
	ThreadKey, From string
}

func (s *server) sendView(sc screen, status present.Status, only string) *sendView {
	r, all := &sendView{Left: status.Left(), Count: status.Going()}, sc.all()
	drafts := present.Drafts(all)
	if only != "" {
		n := len(drafts)
		drafts = slices.DeleteFunc(drafts, func(it state.Item) bool { return sc.key(it) != only })
		r.Only, r.Count, r.Rest = true, len(drafts), present.OnlyThis(n-len(drafts))
	}
	for _, snap := range all.Sessions {
		for _, u := range snap.Unsent() {
			key := sc.key(state.Item{Session: snap.ID, Thread: u.Thread})
			r.Unsent = append(r.Unsent, unsentView{u, snap.Thread(u.Thread).Rev, key, all.Name(snap.ID)})
		}
	}
	for _, it := range drafts {
		d := s.stagedView(all.Of(it.Session), it.Thread)
		d.Key, d.Session = sc.key(it), it.Session
		list := &r.Going
		if d.Flagged {
			list = &r.Held
			if all.Of(it.Session).Thread(it.Thread).Unanswered() {
				r.Left--
			}
		}
		if n := len(*list); n == 0 || (*list)[n-1].Session != it.Session {
			d.Heading = all.Name(it.Session)
		}
		*list = append(*list, d)
	}
	return r
}

// questionView is the send screen for one question on a line of the open thread, which leaves without the rest of its draft.
func questionView(sc screen, t *threadView, key string) *sendView {
	r := &sendView{Only: true}
	entry := draftView{Draft: new(state.Draft), Thread: t.ID, Title: t.Title, Alone: true}
	entry.Key, entry.Session = sc.key(state.Item{Session: sc.ID, Thread: t.ID}), sc.ID
	entry.Comments = lists.Where(t.Draft.Comments, func(c commentView) bool { return c.Key == key })
	if len(entry.Comments) > 0 {
		r.Going, r.Count, r.Rest = []draftView{entry}, 1, "Only this question is sent. The answer comes beside its line."
	}
	return r
}

// stagedView is a thread's draft as it will be sent, or the note or the question.
func (s *server) stagedView(snap *state.Snapshot, id state.ThreadID) draftView {
	t := snap.Thread(id)
	d := newDraftView(snap, id, t)
	if t == nil {
		d.Title = present.LooseTitle(snap, id)
	} else {
		placed := s.store.Texts.Comments(snap.Project, t, snap.Drafts.Of(id))
		d.list(placed)
		if t.Reviews() && present.Approving(t, d.Draft) {
			d.Unchecked = present.Unchecked(snap, t, placed, s.store.Texts.Source(snap.Project, t, state.InReview))
		}
		d.Consequence = s.consequenceView(snap, t)
		d.TurnNote = present.TurnSendNote(present.Row{Snapshot: snap, Thread: t})
	}
	return d
}
