package tui

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// fileUnder returns the listing that the cursor is in, or nil.
func (r *reading) fileUnder() *page.Listing {
	if !r.pointing() {
		return nil
	}
	at := r.under()
	if at.Kind != page.OnComment {
		return at.File
	}
	i := slices.IndexFunc(r.page.Stops, func(s page.Stop) bool { return s.File != nil && s.In == at.In && s.Path == at.Path })
	if i < 0 {
		return nil
	}
	return r.page.Stops[i].File
}

func (r *reading) goToFile(l *page.Listing, how seeking) {
	r.cursor.at, r.cursor.seek = page.Address{Kind: page.OnFile, In: l.In, Path: l.Path}, how
}

// setFolded gives the person's own word on a file, or with nil takes it back.
func (r *reading) setFolded(l *page.Listing, folded *bool) {
	o := r.openings[l.ID()]
	o.Folded = folded
	r.openings[l.ID()] = o
}

func canShowMore(m *model) bool {
	l := m.reading.fileUnder()
	return l != nil && (l.Title.Folded || l.Hidden > 0)
}

// showMore unfolds the file under the cursor, or shows more of it: ten lines, and then more at each press.
func (m *model) showMore() {
	r := &m.reading
	switch l := r.fileUnder(); {
	case !canShowMore(m):
		m.say("There is no more to show here.")
	case l.Title.Folded:
		r.setFolded(l, new(false))
	default:
		o := r.openings[l.ID()]
		o.More = min(max(10, 3*o.More), 1<<24)
		r.openings[l.ID()] = o
	}
}

// showLess takes the extra context away, or else folds the file.
func (m *model) showLess() {
	r := &m.reading
	switch l := r.fileUnder(); {
	case l != nil && r.openings[l.ID()].More > 0:
		o := r.openings[l.ID()]
		o.More = 0
		r.openings[l.ID()] = o
	case l == nil || l.Title.Unit == nil:
		m.say("Only a file of a diff can be folded.")
	default:
		r.setFolded(l, new(true))
		r.goToFile(l, ifAway)
	}
}

func canMarkRead(m *model) bool {
	l := m.reading.fileUnder()
	return l != nil && l.Mark != ""
}

// markRead marks the file under the cursor and goes to the next unread one, or takes the mark off.
func (m *model) markRead(t *state.Thread) {
	r := &m.reading
	if !canMarkRead(m) {
		m.say("Only a file of a reviewed diff can be marked as read.")
		return
	}
	l := r.fileUnder()
	wasRead := r.page.IsRead(t, l)
	if m.do(state.MarkRead{Thread: t.ID, Mark: l.Mark, Off: wasRead}) == nil {
		return
	}
	r.setFolded(l, nil)
	r.cursor.from = page.Address{}
	unread := func(s page.Stop) bool {
		return s.Kind == page.OnFile && s.File != l && s.File.Mark != "" && !s.File.Title.Read
	}
	switch {
	case wasRead:
	case r.under().Kind == page.OnEntry:
		m.step(1)
	case r.seekAround(1, unread):
		r.cursor.seek = toTop
	default:
		r.goToFile(l, ifAway)
		m.say("You have read every file.")
	}
}
