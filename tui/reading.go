package tui

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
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
	openings map[page.FileID]page.Opening
	cursor   textCursor
	search   string
	editor   inlineEditor
	// anchor is a spot on screen and anchorRow its row. It keeps its place when rows come or go above it.
	anchor    page.Address
	anchorRow int
	// moved is set from a scroll until the page is arranged.
	moved bool

	// spare is the page before. A long page is written again at every key, into that one's memory.
	page, spare *page.Page
	// ready is set if the page is complete and up to date, so that keys may act on its stops.
	ready bool
	// height is that of the page's window. The bar follows it, so the keys never scroll away.
	height int
	bar    []string
	chips  []page.Chip
}

func (m *model) arrangeThread(area rect) {
	r, t := &m.reading, m.shown()
	if t == nil {
		*r = reading{zoomed: r.zoomed}
		return
	}
	m.openVersion(t)
	s := m.writeThread(t, area)
	r.ready = !s.Partial
	if s.Partial && r.page != nil && !r.page.Partial && m.holdsVersion(t) {
		r.spare, r.height = s, min(r.height, area.height-len(r.bar))
		m.placeEditor()
		return // What is being read stays until its next drawing is ready.
	}
	r.spare, r.page, r.height = r.page, s, area.height
	r.setBar(t, area.height)

	last := max(0, len(s.Lines)-r.height)
	if i := slices.IndexFunc(s.Lines, func(l page.Line) bool { return l.Choice == r.choice }); r.seek && i >= 0 && (i < r.top || i+3 > r.top+r.height) {
		r.top = min(i, last)
	}
	r.seek = false
	if s.Partial {
		r.cursor.index, r.editor = look.Far, inlineEditor{}
		return // The page is not its true length yet.
	}
	m.drewThread = true
	// A thread opens at the agent's new message, unless there is a warning to see first.
	if r.top == unplaced && t.Unanswered() && !m.snap.Drafts.Of(t.ID).Flagged(t) && s.Latest+2 > r.height {
		r.top = s.Latest
	}
	if i := s.Find(r.anchor); i >= 0 {
		r.top += s.Stops[i].First - r.anchorRow
	}
	r.top, r.left = look.Clamp(r.top, 0, last), look.Clamp(r.left, 0, s.Wide-s.Width)
	if r.cursor.on {
		m.placeCursor()
	}
	if r.pointing() {
		r.followCursor(r.moved)
		r.top = look.Clamp(r.top, 0, last)
	}
	m.placeEditor()
	if _, covered := m.mode.(cover); r.top == 0 && !covered {
		r.topSeen = t.Rev
	}
	r.moved = false
	r.dropAnchor()
}

func (m *model) writeThread(t *state.Thread, area rect) *page.Page {
	r, s := &m.reading, m.threadPage(t, area.width)
	if r.spare != nil {
		s.Lines, s.Stops = r.spare.Lines[:0], r.spare.Stops[:0]
	}
	if r.openings == nil {
		r.openings = map[page.FileID]page.Opening{}
	}
	s.Known, s.Openings = r.known, r.openings
	s.Flipped, s.Filled, s.HasCursor = r.flipped, r.filled, r.cursor.on
	if s.Marked = r.choice; m.editor() != nil {
		s.Editing = &m.editor().Slot
	}
	if !m.drewThread {
		s.FirstRows = area.height
	}
	return s.Thread(t)
}

// dropAnchor picks the spot that is to stay where it is: the cursor's, or else the first on screen.
func (r *reading) dropAnchor() {
	i := r.firstInView()
	if r.pointing() && r.inView(r.under()) {
		i = r.cursor.index
	} else if r.top == 0 {
		i = -1
	}
	if r.anchor = (page.Address{}); i >= 0 {
		r.anchor, r.anchorRow = r.page.Stops[i].Address, r.page.Stops[i].First
	}
}

// whole reports whether the thread has the pane to itself.
func (r *reading) whole() bool { return r.zoomed || r.filled }

func (r *reading) isLong() bool { return r.page != nil && len(r.page.Lines) > r.height }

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
	return append(look.Fit(lines, r.barRow(height)), look.Indent(" ", r.bar)...)
}

func (r *reading) more() string {
	if r.page == nil {
		return ""
	}
	return r.page.More(max(0, r.top), r.height)
}

// choiceAt returns the number of the choice at a point of the thread's area, or 0.
func (r *reading) choiceAt(x, y, height int) int {
	if r.page == nil {
		return 0
	}
	for _, c := range r.chips {
		if y == r.barRow(height)+c.Row && c.From < x && x <= c.To {
			return c.Number
		}
	}
	if i := max(0, r.top) + y; y < r.height && i < len(r.page.Lines) {
		return r.page.Lines[i].Choice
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
		m.pages.WrapCode = !m.pages.WrapCode
	}
}

// scrollsSideways reports whether some of the thread is wider than its place.
func (r *reading) scrollsSideways() bool { return r.page != nil && r.page.Wide > r.page.Width }

// threadPage starts the page for a thread. Code in a review wraps unless the person says
// otherwise, so that nothing is approved unseen.
func (m *model) threadPage(t *state.Thread, width int) *page.Page {
	s := m.newPage(width)
	s.Snap = m.of(t)
	s.Known, s.Origin = s.Snap, m.all().Origin(s.Snap, t, s.Now)
	if t.Reviews() {
		s.WrapCode = !m.reviewsScroll
	}
	return s
}

// setBar puts the quick replies on the bar, and the options too if their cards may be out of sight.
func (r *reading) setBar(t *state.Thread, height int) {
	s, choices, most := r.page, t.Choices(), look.Clamp(height/5, 1, 3)
	replies := choices[len(t.Options):]
	if t.Finished() {
		replies = nil // They asked what to do, and that is done.
	}
	r.bar, r.chips = s.Bar(t, replies, look.Far)
	if len(r.bar) > most || slices.ContainsFunc(replies, func(c state.Choice) bool { return look.Width(look.Clean(c.Label))+6 > s.Width }) {
		s.Replies(t)
		r.bar, r.chips = nil, nil
	}
	if len(s.Lines)+len(r.bar)+min(1, len(r.bar)) > height && len(t.Options) > 0 && !t.Converged() && !t.Finished() {
		// The labels grow for as long as they fit.
		for label := 10; label <= 40; label += 2 {
			bar, chips := s.Bar(t, choices, label)
			if len(bar) > most {
				break
			}
			r.bar, r.chips = bar, chips
		}
	}
	if len(r.bar) > 0 && height > 2 {
		// The empty line above the bar is given up if that lets the whole page show.
		if r.height = height - len(r.bar); len(s.Lines) > r.height || r.cursor.on {
			r.height -= min(1, height/7)
		}
	} else {
		r.bar, r.chips = nil, nil
	}
}

// barRow is where the bar begins: one line under a short page, else at the bottom.
func (r *reading) barRow(area int) int {
	return min(len(r.page.Lines)+len(r.editor.rows)+1, area-len(r.bar))
}
