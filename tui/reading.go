package tui

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
)

const (
	// unplaced is the scroll position of a thread that the cursor has only just come to.
	unplaced = -1
	panStep  = 8
)

// reading is the thread under the cursor as it is on screen.
type reading struct {
	top, left int
	// scrolled shows that the person is reading here, even if nothing needs them.
	scrolled bool
	// zoomed gives every thread the whole pane, and filled only this one.
	zoomed, filled bool
	// choice is the one that Tab has marked, and seek asks to bring it into view.
	choice int
	seek   bool

	// opened is the version that is on screen, and known the session as it was when that came there.
	opened *state.Thread
	known  *state.Snapshot
	// viewed is the revision that has been recorded as seen, and shown the round that has been recorded as on screen.
	viewed, shown int
	// topSeen is the revision whose first rows, which say why a draft is held, have been on screen.
	topSeen int
	// flipped is set if the person has switched between what changed and the whole.
	flipped  bool
	openings map[fileID]opening
	cursor   textCursor
	search   string
	editor   inlineEditor
	// anchor is a spot on screen and anchorRow its row. It keeps its place when rows come or go above it.
	anchor    spot
	anchorRow int
	// moved is set from a scroll until the page is arranged.
	moved bool

	// spare is the page before. A long page is written again at every key, into that one's memory.
	page, spare *page
	// ready is set if the page is complete and up to date, so that keys may act on its stops.
	ready bool
	// height is that of the page's window. The bar follows it, so the keys never scroll away.
	height int
	bar    []string
	chips  []chip
}

func (m *model) arrangeThread(area rect) {
	r, t := &m.reading, m.shown()
	if t == nil {
		*r = reading{zoomed: r.zoomed}
		return
	}
	m.openVersion(t)
	s := m.writeThread(t, area)
	r.ready = !s.partial
	if s.partial && r.page != nil && !r.page.partial && m.holdsVersion(t) {
		r.spare, r.height = s, min(r.height, area.height-len(r.bar))
		m.placeEditor()
		return // What is being read stays until its next drawing is ready.
	}
	r.spare, r.page, r.height = r.page, s, area.height
	r.setBar(t, area.height)

	last := max(0, len(s.lines)-r.height)
	if i := slices.IndexFunc(s.lines, func(l line) bool { return l.choice == r.choice }); r.seek && i >= 0 && (i < r.top || i+3 > r.top+r.height) {
		r.top = min(i, last)
	}
	r.seek = false
	if s.partial {
		r.cursor.index, r.editor = far, inlineEditor{}
		return // The page is not its true length yet.
	}
	m.drewThread = true
	// A thread opens at the agent's new message, unless there is a warning to see first.
	if r.top == unplaced && t.Unanswered() && !m.snap.Drafts.Of(t.ID).Flagged(t) && s.latest+2 > r.height {
		r.top = s.latest
	}
	if i := s.find(r.anchor); i >= 0 {
		r.top += s.stops[i].first - r.anchorRow
	}
	r.top, r.left = clamp(r.top, 0, last), clamp(r.left, 0, s.wide-s.width)
	if r.cursor.on {
		m.placeCursor()
	}
	if r.pointing() {
		r.followCursor(r.moved)
		r.top = clamp(r.top, 0, last)
	}
	m.placeEditor()
	if _, covered := m.mode.(cover); r.top == 0 && !covered {
		r.topSeen = t.Rev
	}
	r.moved = false
	r.dropAnchor()
}

func (m *model) writeThread(t *state.Thread, area rect) *page {
	r, s := &m.reading, m.threadPage(t, area.width)
	if r.spare != nil {
		s.lines, s.stops = r.spare.lines[:0], r.spare.stops[:0]
	}
	if r.openings == nil {
		r.openings = map[fileID]opening{}
	}
	s.known, s.openings = r.known, r.openings
	s.flipped, s.filled, s.pointedAt = r.flipped, r.filled, r.cursor.on
	if s.marked = r.choice; m.editor() != nil {
		s.editing = &m.editor().place
	}
	if !m.drewThread {
		s.firstRows = area.height
	}
	return s.thread(t)
}

// dropAnchor picks the spot that is to stay where it is: the cursor's, or else the first on screen.
func (r *reading) dropAnchor() {
	i := r.firstInView()
	if r.pointing() && r.inView(r.under()) {
		i = r.cursor.index
	} else if r.top == 0 {
		i = -1
	}
	if r.anchor = (spot{}); i >= 0 {
		r.anchor, r.anchorRow = r.page.stops[i].spot, r.page.stops[i].first
	}
}

// whole reports whether the thread has the pane to itself.
func (r *reading) whole() bool { return r.zoomed || r.filled }

func (r *reading) isLong() bool { return r.page != nil && len(r.page.lines) > r.height }

// fillIfWanted gives a long thread the whole pane once the cursor has gone into it, and reports whether it did.
func (r *reading) fillIfWanted() bool {
	if !r.ready || !r.cursor.fills {
		return false
	}
	r.cursor.fills = false
	fills := !r.filled && r.isLong()
	r.filled = r.filled || fills
	return fills
}

// fillIfAlone gives a review the whole pane if nothing else needs the person.
func (m *model) fillIfAlone() {
	if t := m.current(); t != nil && t.Reviews() && t.Unanswered() && m.all().Unanswered() == 1 {
		m.reading.filled = true
	}
}

func (m *model) drawThread(height int) []string {
	r := &m.reading
	if r.page == nil {
		return nil
	}
	lines := m.drawText()
	if len(r.bar) == 0 {
		return lines
	}
	return append(fit(lines, r.barRow(height)), indent(" ", r.bar)...)
}

func (r *reading) more() string {
	if r.page == nil {
		return ""
	}
	return r.page.more(max(0, r.top), r.height)
}

// choiceAt returns the number of the choice at a point of the thread's area, or 0.
func (r *reading) choiceAt(x, y, height int) int {
	if r.page == nil {
		return 0
	}
	for _, c := range r.chips {
		if y == r.barRow(height)+c.row && c.from < x && x <= c.to {
			return c.number
		}
	}
	if i := max(0, r.top) + y; y < r.height && i < len(r.page.lines) {
		return r.page.lines[i].choice
	}
	return 0
}

func (m *model) scroll(by int) {
	r := &m.reading
	r.top, r.scrolled, r.moved = max(0, max(0, r.top)+by), true, true
	if w := m.editor(); w != nil {
		w.inline = false // It goes to the bottom, where it stays in view.
	}
}

// scrollPages also gives a long review the whole pane.
func (m *model) scrollPages(by int) {
	r := &m.reading
	m.scroll(by * max(1, r.height-1))
	r.filled = r.filled || by > 0 && m.scope() == inList && onReview(m) && r.isLong()
}

func (m *model) pan(by int) { m.reading.left = max(0, m.reading.left+by*panStep) }

func (m *model) toggleWrap() {
	if onReview(m) && m.scope() != inPager {
		m.reviewsScroll = !m.reviewsScroll
	} else {
		m.bodyStyle.wrapCode = !m.bodyStyle.wrapCode
	}
}

// scrollsSideways reports whether some of the thread is wider than its place.
func (r *reading) scrollsSideways() bool { return r.page != nil && r.page.wide > r.page.width }
