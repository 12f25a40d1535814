package tui

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// threadList is the lanes as they are shown, and the cursor in them.
type threadList struct {
	filter string
	// searched is set once a filter has looked in the archive, which it may have brought back whole.
	searched bool
	shown    []*state.Thread
	rows     []row
	// cursor is an id, so that it stays on its thread when the order changes.
	cursor state.ThreadID
	// In the inbox, session is the cursor's, owners has each thread's, and listedAt is where the cursor was when the rows were made.
	session  string
	owners   map[*state.Thread]string
	listedAt state.Item

	top int // the first row in view
	// folds is set if the deferred and the resolved show only their headings, unless the cursor is among them.
	folds bool
}

// row is a thread, or with none the heading of a lane or of a group in the inbox.
type row struct {
	thread *state.Thread
	group  *state.Group
	lane   state.Lane
	count  int
	// ready heads the threads of the waiting lane that the agent has finished.
	ready, folded bool
}

func rowsOf(session *state.Session, filter state.Filter) (rows []row, shown []*state.Thread) {
	rows = []row{}
	add := func(heading row, threads []*state.Thread) {
		if heading.count = len(threads); len(threads) > 0 {
			rows = append(rows, heading)
		}
		for _, t := range threads {
			rows = append(rows, row{thread: t})
		}
		shown = append(shown, threads...)
	}
	for lane, threads := range session.Lanes(filter) {
		unfinished := func(t *state.Thread) bool { return !t.Finished() }
		add(row{lane: state.Lane(lane), ready: true}, slices.DeleteFunc(slices.Clone(threads), unfinished))
		add(row{lane: state.Lane(lane)}, slices.DeleteFunc(threads, (*state.Thread).Finished))
	}
	return rows, shown
}

// refold folds the lanes that are dealt with while something needs the person. It follows a move of theirs, so that no row goes from under them.
// A lead's lanes never fold: the automatic answers are there.
func (m *model) refold() {
	l := &m.threads
	folds := m.inbox == nil && !m.snap.OnlyTeammates() && slices.ContainsFunc(l.shown, func(t *state.Thread) bool { return t.Unanswered() || t.Finished() })
	open := slices.ContainsFunc(l.rows, func(r row) bool { return r.lane >= state.DeferredLane && !r.folded })
	if folds != l.folds || folds && open {
		l.folds = folds
		m.relist()
	}
}

// fold takes the threads of the folded lanes out of the rows.
func (l *threadList) fold() {
	if !l.folds || l.filter != "" {
		return
	}
	folded := func(lane state.Lane) bool { i := l.index(); return i < 0 || l.shown[i].Lane() != lane }
	for i, r := range l.rows {
		if r.lane >= state.DeferredLane && folded(r.lane) {
			l.rows[i].folded = true
		}
	}
	hidden := false
	l.rows = slices.DeleteFunc(l.rows, func(r row) bool {
		if r.thread == nil {
			hidden = r.folded
		}
		return hidden && r.thread != nil
	})
}

// relist puts the threads in order again. The cursor keeps its thread, and that row its place on the screen.
func (m *model) relist() {
	l := &m.threads
	index, offset := l.index(), l.row()-l.top
	filter, _ := state.ParseFilter(l.filter) // A half-typed term is left out; the prompt says so.
	if m.inbox != nil {
		l.session, l.listedAt = m.snap.ID, m.here()
		l.rows, l.shown, l.owners = m.inboxRows(filter)
	} else {
		l.rows, l.shown = rowsOf(m.snap.Session, filter)
	}
	l.fold()
	switch {
	case l.index() >= 0:
		if l.top > 0 { // At the very top it stays there, so that new threads show.
			l.top = max(0, l.row()-offset)
		}
	case len(l.shown) == 0:
		m.moveTo("")
	case m.inbox == nil || m.mode.scope()&(inList|inFilter) != 0: // A field or a prompt belongs to its session.
		m.goTo(m.item(l.shown[look.Clamp(index, 0, len(l.shown)-1)]))
	}
}

// isAt reports whether the cursor is on t, which may be nil.
func (l *threadList) isAt(t *state.Thread) bool {
	return t != nil && t.ID == l.cursor && l.owners[t] == l.session
}

func (l *threadList) index() int { return slices.IndexFunc(l.shown, l.isAt) }

// listOutdated reports whether the rows must be made again for where the cursor is: it has gone
// into a folded lane or, in the inbox, has left a thread that may have stayed only for it.
func (m *model) listOutdated() bool {
	l := &m.threads
	return l.cursor != "" && l.row() < 0 || m.inbox != nil && (l.listedAt != m.here() || l.cursor == "" && len(l.shown) > 0)
}

func (l *threadList) row() int {
	return slices.IndexFunc(l.rows, func(r row) bool { return l.isAt(r.thread) })
}

// current returns the thread under the cursor, or nil.
func (m *model) current() *state.Thread { return m.snap.Thread(m.threads.cursor) }

func (m *model) moveTo(id state.ThreadID) {
	if id != m.threads.cursor {
		m.threads.cursor, m.reading = id, reading{zoomed: m.reading.zoomed, top: unplaced}
		if m.mode.scope()&(inJump|inSearch) != 0 {
			m.browse() // Their text has gone.
		}
	}
}

// reveal is moveTo for a thread that the filter may hide.
func (m *model) reveal(id state.ThreadID) { m.revealItem(state.Item{Session: m.snap.ID, Thread: id}) }

func (m *model) revealItem(it state.Item) {
	if m.goTo(it); m.threads.index() < 0 {
		m.threads.filter = ""
		m.searchArchive()
		m.relist()
	}
}

func (m *model) moveBy(n int) {
	if l := &m.threads; len(l.shown) > 0 {
		m.goTo(m.item(l.shown[look.Clamp(l.index()+n, 0, len(l.shown)-1)]))
		m.keyGuard.until = m.now().Add(-1)
	}
}

// moveToNeed goes to the first thread shown that needs the person, from that index on and around the end.
func (m *model) moveToNeed(from int) { m.moveToNext(from, m.needs) }

// moveToNext is moveToNeed for any kind of thread, and reports whether there is one.
func (m *model) moveToNext(from int, wanted func(*state.Thread) bool) bool {
	shown := m.threads.shown
	for i := range shown {
		if t := shown[(from+i)%len(shown)]; wanted(t) {
			m.goTo(m.item(t))
			return true
		}
	}
	return false
}

func (m *model) moveToFirstNeed() { m.moveToNeed(0) }
