package web

import (
	"cmp"
	"net/http"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// The inbox is a session's page over several sessions. Its list, its send screen and its send cover them
// all, and the rest of the page is that of the open thread's session.

// screen is the sessions that a page shows.
type screen struct {
	// Snapshot is the open thread's session. In an empty inbox it is blank.
	*state.Snapshot
	// Inbox is nil on a session's own page.
	Inbox *state.Inbox
}

func (sc screen) all() *state.Inbox {
	if sc.Inbox != nil {
		return sc.Inbox
	}
	return state.InboxOf(sc.Snapshot)
}

// key is how the page names a thread, or a note: T7 on a session's page, and session/T7 in the inbox.
func (sc screen) key(it state.Item) string {
	if sc.Inbox != nil {
		return it.String()
	}
	return string(it.Thread)
}

// keyOf is [screen.key] for a thread of the open session, and "" for nil.
func (sc screen) keyOf(t *state.Thread) string {
	if t == nil {
		return ""
	}
	return sc.key(state.Item{Session: sc.ID, Thread: t.ID})
}

// loadInbox reads the inbox, with the session that a page is on if it names one that exists.
func (s *server) loadInbox(session string, last *state.Inbox) screen {
	ref, _ := s.store.FindID(session) // A session that has gone leaves the page to go on to another.
	in := s.store.LoadInbox(ref, last)
	if snap := in.Of(ref.ID); snap != nil {
		return screen{snap, in}
	}
	return screen{blankSession(), in}
}

func blankSession() *state.Snapshot {
	return &state.Snapshot{Session: new(state.Session), Drafts: new(state.Drafts)}
}

// inboxAt returns the screen and the view at the thread that is to be open. As on a session's page, only the person moves it.
func inboxAt(sc screen, v view) (screen, view) {
	filter, _ := state.ParseFilter(v.Filter) // The list says what is wrong with it.
	on := state.Item{Session: sc.ID, Thread: v.Thread}
	list := present.ListOf(sc.Inbox, filter, on)
	switch first, found := list.First(); {
	case sc.Thread(v.Thread) != nil && (!v.Follow || !found || list.Index(on) >= 0):
	case !found:
		sc.Snapshot, v.Thread = blankSession(), ""
	default:
		sc.Snapshot, v.Thread, v.Seen = sc.Inbox.Of(first.Session), first.Thread, 0
	}
	v.Session, v.Follow = sc.ID, false
	return sc, v
}

func (s *server) inboxPage(w http.ResponseWriter, r *http.Request) error {
	thread, _ := state.ParseThreadID(r.PathValue("thread")) // Without one the inbox starts at its top.
	sc, v := inboxAt(s.loadInbox(r.PathValue("session"), nil), view{Thread: thread})
	return s.writeSessionPage(w, r, sc, v, v.Thread == thread && thread != "")
}

// drawInbox is [server.draw] for a tab on the inbox.
func (s *server) drawInbox(t *tab, u *update) error {
	var last *state.Inbox
	before := t.drawnInbox.Load()
	if before != nil {
		last = before.Inbox
	}
	sc, v := inboxAt(s.loadInbox(t.view.Session, last), t.view)
	t.view = v
	t.drawnInbox.Store(&drawnInbox{screen: sc, at: time.Now()})
	if before != nil && before.ID != sc.ID {
		t.forgetThread()
	}
	// One in a tab that nobody can see would keep every agent from opening a pane.
	if v.Hidden && t.leave != nil {
		t.leave()
		t.leave = nil
	} else if !v.Hidden && t.leave == nil {
		t.leave, _ = s.store.AddViewer(state.Browser, "") // Without it an agent opens one view too many.
	}
	return s.drawScreen(t, u, sc)
}

// drawnInbox is what a tab last showed of the inbox, and when.
type drawnInbox struct {
	screen
	at time.Time
	// looked is what the hub last compared it with. Only the hub uses it.
	looked *state.Inbox
}

func (s *server) inboxChanged(drawn *drawnInbox) bool {
	if time.Since(drawn.at) > present.AgesLast {
		return true
	}
	drawn.looked = s.store.LoadInbox(drawn.Ref, cmp.Or(drawn.looked, drawn.Inbox))
	return !drawn.looked.Same(drawn.Inbox)
}

// forgetThread has the open thread drawn afresh. Two sessions' threads and their parts may have the same ids.
func (t *tab) forgetThread() {
	delete(t.regions, "thread")
	t.blocks, t.comments, t.spots, t.reading = nil, nil, nil, reading{again: t.drawAgain, drift: t.reading.drift}
}
