package present

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
)

// Lane is one of the headings of a session's list.
type Lane int

// The lanes, in the order that they are shown.
const (
	AttentionLane Lane = iota
	ToCheckLane
	WaitingLane
	DeferredLane
	ResolvedLane
	// TurnsLane has the agents' own threads while they are at rest.
	TurnsLane
)

func (l Lane) String() string {
	return [...]string{"Needs your attention", "Ready to check", "Waiting on agent", "Deferred", "Resolved", "Last turns"}[l]
}

// Past reports whether the lane is dealt with, and so folds away; see [List.Folds].
func (l Lane) Past() bool { return l >= DeferredLane }

// LaneOf returns the lane that a thread is listed in.
func LaneOf(t *state.Thread) Lane {
	if t.Finished() {
		return ToCheckLane
	} else if atRest(t) {
		return TurnsLane
	}
	return [...]Lane{AttentionLane, WaitingLane, DeferredLane, ResolvedLane}[t.Lane()]
}

// List is the threads on screen, in order.
type List struct {
	// Sections are all the lanes of a session, or the groups of the inbox.
	Sections []Section
	Rows     []Row
	// Folds is set if the lanes that are past show only their headings, since something else waits for the person.
	Folds bool
}

// Section is a heading and its rows. Group is nil for a lane.
type Section struct {
	Lane  Lane
	Group *Group
	Rows  []Row
}

// ListOf lists the threads that match filter. The thread that the person is on stays in the inbox; see [Groups].
func ListOf(in *state.Inbox, filter state.Filter, on state.Item) List {
	var l List
	if in.OfOneSession() {
		l.Sections = lanes(in.Sessions[0], filter)
		waiting := len(l.Sections[AttentionLane].Rows) + len(l.Sections[ToCheckLane].Rows)
		// A lead's lanes never fold, because the automatic answers are there.
		l.Folds = waiting > 0 && filter.Empty() && !in.Sessions[0].OnlyTeammates()
	} else {
		for _, g := range Groups(in, filter, on) {
			l.Sections = append(l.Sections, Section{Group: &g, Rows: g.Rows})
		}
	}
	for _, s := range l.Sections {
		l.Rows = append(l.Rows, s.Rows...)
	}
	return l
}

func lanes(snap *state.Snapshot, filter state.Filter) []Section {
	sections := make([]Section, TurnsLane+1)
	for i := range sections {
		sections[i].Lane = Lane(i)
	}
	for _, threads := range snap.Lanes(filter) {
		for _, t := range threads {
			r, s := Row{snap, t}, &sections[LaneOf(t)]
			if r.Prompting() {
				s = &sections[AttentionLane]
			}
			s.Rows = append(s.Rows, r)
		}
	}
	return sections
}

// Index returns a thread's place among the rows, or -1.
func (l List) Index(it state.Item) int {
	return slices.IndexFunc(l.Rows, func(r Row) bool { return r.Item() == it })
}

// First returns the thread that a view opens on: the first that needs the person, or else the first of all that is no quiet line.
func (l List) First() (state.Item, bool) {
	return l.seek(0, len(l.Rows), Row.Calls, func(r Row) bool { return !l.IsQuiet(r.Item()) })
}

// IsQuiet reports whether a thread is listed only as the line of an agent that needs nothing.
func (l List) IsQuiet(it state.Item) bool {
	return slices.ContainsFunc(l.Sections, func(s Section) bool {
		return s.Group != nil && s.Group.Quiet && len(s.Rows) > 0 && s.Rows[0].Item() == it
	})
}

// Next returns the thread that follows an answer to from: another that needs
// the person or, after a finished fix, first another fix. It goes around the end.
func (l List) Next(from state.Item) (state.Item, bool) {
	at, others := l.Index(from), len(l.Rows)
	if at >= 0 {
		others--
	}
	if at >= 0 && l.Rows[at].Finished() {
		return l.seek(at+1, others, Row.ToCheck, Row.Needs)
	}
	return l.seek(at+1, others, Row.Needs)
}

// AfterSend returns the thread to show once a send is done, if there is one to go to. The list is from after the send.
func (l List) AfterSend(sent state.Outcomes, on state.Item) (state.Item, bool) {
	at := l.Index(on)
	for _, o := range sent {
		if asked := (state.Item{Session: o.ID, Thread: o.Started}); l.Index(asked) >= 0 && (at < 0 || !l.Rows[at].Needs()) {
			return asked, true
		}
	}
	if held := sent.Held(); len(held) > 0 && !slices.Contains(held, on) {
		return held[0], true
	}
	if slices.Contains(sent.Held(), on) || at >= 0 && l.Rows[at].Needs() {
		return on, true
	}
	if it, found := l.seek(0, len(l.Rows), Row.Calls); found {
		return it, true
	}
	if at >= 0 {
		// A corrected choice goes on in a new thread.
		if again := (state.Item{Session: on.Session, Thread: l.Rows[at].AskedAgain}); slices.Contains(sent.Sent(), again) && l.Index(again) >= 0 {
			return again, true
		}
	}
	return l.seek(0, len(l.Rows), Row.ToCheck)
}

// seek looks at n rows from that index on, and around the end, for each kind of row in turn.
func (l List) seek(from, n int, kinds ...func(Row) bool) (state.Item, bool) {
	for _, wanted := range kinds {
		for i := range n {
			if r := l.Rows[(from+i)%len(l.Rows)]; wanted(r) {
				return r.Item(), true
			}
		}
	}
	return state.Item{}, false
}
