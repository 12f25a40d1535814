package state

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// Inbox is several sessions that one screen shows. [Store.LoadInbox] gives those that need the
// person, in every project. A view of a single session uses [InboxOf], so both follow the same rules.
type Inbox struct {
	Sessions []*Snapshot
	// Unheard are the running agents that none of the sessions lists.
	Unheard []Unheard
	// Err names the sessions that cannot be read. The others are there all the same.
	Err error

	listed Listed
	names  map[string]string
	named  time.Time
	read   map[string]readSession
}

// InboxOf returns an inbox of one session.
func InboxOf(snap *Snapshot) *Inbox { return &Inbox{Sessions: []*Snapshot{snap}} }

// OfOneSession reports whether this is an [InboxOf].
func (in *Inbox) OfOneSession() bool { return in.read == nil }

// Item names a thread among several sessions or, if that is [ThreadID.Loose], a session's note or question.
type Item struct {
	Session string
	Thread  ThreadID
}

// String returns session/T7.
func (i Item) String() string { return i.Session + "/" + string(i.Thread) }

// ParseItem reads what [Item.String] wrote. An id without a session is in that one.
func ParseItem(session, id string) Item {
	if named, thread, ok := strings.Cut(id, "/"); ok {
		return Item{named, ThreadID(thread)}
	}
	return Item{session, ThreadID(id)}
}

// Name returns what the inbox calls a session, with its branch: "shop (fix-login)". An [InboxOf] names none.
func (in *Inbox) Name(session string) string { return in.names[session] }

// Of returns the session with that id, or nil.
func (in *Inbox) Of(session string) *Snapshot {
	if i := slices.IndexFunc(in.Sessions, func(s *Snapshot) bool { return s.ID == session }); i >= 0 {
		return in.Sessions[i]
	}
	return nil
}

// With returns the inbox with snap in the place of that session.
func (in *Inbox) With(snap *Snapshot) *Inbox {
	with := *in
	with.Sessions = slices.Clone(in.Sessions)
	if i := slices.Index(with.Sessions, in.Of(snap.ID)); i >= 0 {
		with.Sessions[i] = snap
	} else {
		with.Sessions = append(with.Sessions, snap)
	}
	return &with
}

// Same reports whether a view of other would look no different. Either may be nil.
func (in *Inbox) Same(other *Inbox) bool {
	if in == nil || other == nil {
		return in == other
	}
	return slices.EqualFunc(in.Sessions, other.Sessions, (*Snapshot).Same) &&
		slices.Equal(in.Unheard, other.Unheard) && maps.Equal(in.names, other.names) && (in.Err == nil) == (other.Err == nil)
}

// Narrowed is [Filter.In] for all the sessions. A word that is a tag in one means that
// tag in all, or "low" would pick "lowercases" in another.
func (in *Inbox) Narrowed(filter Filter) Filter {
	for _, snap := range in.Sessions {
		filter = filter.In(snap.Session)
	}
	return filter
}
