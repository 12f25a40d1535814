package tui

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
)

// fileUnder returns the listing that the cursor is in, or nil.
func (r *reading) fileUnder() *listing {
	if !r.pointing() {
		return nil
	}
	at := r.under()
	if at.kind != onComment {
		return at.file
	}
	i := slices.IndexFunc(r.page.stops, func(s stop) bool { return s.file != nil && s.in == at.in && s.path == at.path })
	if i < 0 {
		return nil
	}
	return r.page.stops[i].file
}

func (r *reading) goToFile(l *listing, how seeking) {
	r.cursor.at, r.cursor.seek = spot{kind: onFile, in: l.in, path: l.path}, how
}

// setFolded gives the person's own word on a file, or with nil takes it back.
func (r *reading) setFolded(l *listing, folded *bool) {
	o := r.openings[l.id()]
	o.folded = folded
	r.openings[l.id()] = o
}

func canShowMore(m *model) bool {
	l := m.reading.fileUnder()
	return l != nil && (l.title.folded || l.hidden > 0)
}

// showMore unfolds the file under the cursor, or shows more of it: ten lines, and then more at each press.
func (m *model) showMore() {
	r := &m.reading
	switch l := r.fileUnder(); {
	case !canShowMore(m):
		m.say("There is no more to show here.")
	case l.title.folded:
		r.setFolded(l, new(false))
	default:
		o := r.openings[l.id()]
		o.more = min(max(10, 3*o.more), 1<<24)
		r.openings[l.id()] = o
	}
}

// showLess takes the extra context away, or else folds the file.
func (m *model) showLess() {
	r := &m.reading
	switch l := r.fileUnder(); {
	case l != nil && r.openings[l.id()].more > 0:
		o := r.openings[l.id()]
		o.more = 0
		r.openings[l.id()] = o
	case l == nil || l.title.unit == nil:
		m.say("Only a file of a diff can be folded.")
	default:
		r.setFolded(l, new(true))
		r.goToFile(l, ifAway)
	}
}

func canMarkRead(m *model) bool {
	l := m.reading.fileUnder()
	return l != nil && l.mark != ""
}

// markRead marks the file under the cursor and goes to the next unread one, or takes the mark off.
func (m *model) markRead(t *state.Thread) {
	r := &m.reading
	if !canMarkRead(m) {
		m.say("Only a file of a reviewed diff can be marked as read.")
		return
	}
	l := r.fileUnder()
	wasRead := r.page.isRead(t, l)
	if m.do(state.MarkRead{Thread: t.ID, Mark: l.mark, Off: wasRead}) == nil {
		return
	}
	r.setFolded(l, nil)
	r.cursor.from = spot{}
	unread := func(s stop) bool { return s.kind == onFile && s.file != l && s.file.mark != "" && !s.file.title.read }
	switch {
	case wasRead:
	case r.under().kind == onEntry:
		m.step(1)
	case r.seekAround(1, unread):
		r.cursor.seek = toTop
	default:
		r.goToFile(l, ifAway)
		m.say("You have read every file.")
	}
}
