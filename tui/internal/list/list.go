// Package list is the threads under their headings, with the cursor among them.
package list

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// List is the threads as they are shown. Whoever moves the Cursor calls [List.Relist] if [List.Outdated].
type List struct {
	*mode.Context
	present.List
	Filter string
	// Cursor names a thread, so that it stays on it when the order changes.
	Cursor state.Item

	lines []line
	// top is the first line in view.
	top int
	// listedAt is where the cursor was when the lines were made.
	listedAt state.Item
	// folding is set if the lanes that are past show only their headings, unless the cursor is among them.
	folding bool
}

// line is a section's heading, or one of its rows. A quiet agent's one line is its row, if it has a thread.
type line struct {
	section *present.Section
	// row is an index into Rows. For a heading it is that of the first row under it.
	row             int
	heading, folded bool
}

func (n line) isRow() bool { return !n.heading }

func (n line) quiet() bool { return n.section.Group != nil && n.section.Group.Quiet }

// Relist puts the threads in order again. The cursor's row keeps its place on the screen.
// If its thread has gone, the one that has taken its place is returned, or none.
func (l *List) Relist() (instead state.Item, gone bool) {
	index, offset := l.Index(l.Cursor), l.cursorLine()-l.top
	filter, _ := state.ParseFilter(l.Filter) // A half-typed term is left out; the prompt says so.
	l.List, l.listedAt = present.ListOf(l.All(), filter, l.Cursor), l.Cursor
	l.layOut()
	switch {
	case l.Index(l.Cursor) >= 0:
		if l.top > 0 { // At the very top it stays there, so that new threads show.
			l.top = max(0, l.cursorLine()-offset)
		}
		return l.Cursor, false
	case !l.hasFirst():
		return state.Item{Session: l.Cursor.Session}, true
	}
	index = look.Clamp(index, 0, len(l.Rows)-1)
	for l.IsQuiet(l.Rows[index].Item()) && index > 0 {
		index--
	}
	return l.Rows[index].Item(), true
}

// hasFirst reports whether there is a thread to put the cursor on. Only the person goes to a quiet agent.
func (l *List) hasFirst() bool {
	_, found := l.First()
	return found
}

// TakeDrafts is a cheap [List.Relist] for when only the session's drafts have changed, which move no row of a lane.
func (l *List) TakeDrafts() {
	for i := range l.Rows {
		l.Rows[i].Snapshot = l.Snap
	}
}

func (l *List) layOut() {
	l.lines = l.lines[:0]
	first, at := 0, l.Index(l.Cursor)
	for i := range l.Sections {
		s := &l.Sections[i]
		end := first + len(s.Rows)
		folded := l.folding && l.Filter == "" && s.Lane.Past() && (at < first || at >= end)
		if s.Group != nil && (!s.Group.Quiet || len(s.Rows) == 0) || s.Group == nil && len(s.Rows) > 0 {
			l.lines = append(l.lines, line{section: s, row: first, heading: true, folded: folded})
		}
		for row := first; row < end && !folded; row++ {
			l.lines = append(l.lines, line{section: s, row: row})
		}
		first = end
	}
}

// Refold folds the lanes that are past while something needs the person. It follows a move of theirs, so that no row goes from under them.
func (l *List) Refold() {
	open := slices.ContainsFunc(l.lines, func(n line) bool { return n.section.Lane.Past() && !n.folded })
	if l.Folds != l.folding || l.Folds && open {
		l.folding = l.Folds
		l.Relist()
	}
}

// Outdated reports whether the lines must be made again for where the cursor is: it has gone
// into a folded lane or, in the inbox, has left a thread that may have stayed only for it.
func (l *List) Outdated() bool {
	if l.Cursor.Thread == "" {
		return l.Inbox != nil && (l.listedAt != l.Cursor || l.hasFirst())
	}
	return l.cursorLine() < 0 || l.Inbox != nil && l.listedAt != l.Cursor
}

func (l *List) cursorLine() int {
	at := l.Index(l.Cursor)
	return slices.IndexFunc(l.lines, func(n line) bool { return !n.heading && n.row == at })
}

// Lines counts the headings and the rows that are not folded away.
func (l *List) Lines() int { return len(l.lines) }

// Step returns the thread that many rows from the cursor, or the last that way.
func (l *List) Step(by int) (state.Item, bool) {
	if len(l.Rows) == 0 {
		return state.Item{}, false
	}
	return l.Rows[look.Clamp(l.Index(l.Cursor)+by, 0, len(l.Rows)-1)].Item(), true
}

// FirstNeed returns the first thread that needs the person.
func (l *List) FirstNeed() (state.Item, bool) {
	it, found := l.First()
	return it, found && l.Find(it).Calls()
}

// NextGroup returns the first thread under the inbox's next heading.
func (l *List) NextGroup() (state.Item, bool) {
	at := l.cursorLine()
	for i := range l.lines {
		if n := l.lines[(at+1+i)%len(l.lines)]; n.heading && len(n.section.Rows) > 0 {
			return l.Rows[n.row].Item(), true
		}
	}
	return state.Item{}, false
}

// At returns the thread on a line of the screen. A folded heading stands for its first.
func (l *List) At(y, height int) (state.Item, bool) {
	if lines := l.inView(height); y < len(lines) && (!lines[y].heading || lines[y].folded) {
		return l.Rows[lines[y].row].Item(), true
	}
	return state.Item{}, false
}

// ScrollToTop shows the first line again, as far as the cursor allows.
func (l *List) ScrollToTop() { l.top = 0 }

// Arrange keeps the cursor in view, with a line of context where there is room.
func (l *List) Arrange(height int) {
	at, margin := l.cursorLine(), min(1, (height-1)/2)
	if height > 0 {
		l.top = look.Clamp(look.Clamp(l.top, at+margin-height+1, at-margin), 0, len(l.lines)-height)
	}
}

// inView returns the lines that show. A heading stays while its threads scroll under it.
func (l *List) inView(height int) []line {
	top := min(l.top, len(l.lines))
	lines := slices.Clone(l.lines[top:min(len(l.lines), top+height)])
	if len(lines) > 2 && !lines[0].heading && !lines[0].quiet() && top != l.cursorLine() && !lines[1].heading {
		lines[0].heading = true
	}
	return lines
}
