package tui

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/tui/internal/render"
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
	zoomed   bool
	// choice is the one that Tab has marked, and seek asks to bring it into view.
	choice int
	seek   bool

	page *page
	// height is that of the page's window. The bar follows it, so the keys never scroll away.
	height int
	bar    []string
	chips  []chip
}

func (m *model) arrangeThread(area rect) {
	r, t := &m.reading, m.current()
	s := m.newPage(area.width)
	if r.page != nil {
		s.lines = r.page.lines[:0] // A long page is written again at every key, into the same memory.
	}
	if r.page, r.bar, r.chips = nil, nil, nil; t == nil {
		return
	}
	if s.marked = r.choice; m.editor() != nil {
		s.editing = &m.editor().place
	}
	r.page, r.height = s.thread(t), area.height
	r.setBar(t, area.height)

	last := max(0, len(s.lines)-r.height)
	if i := slices.IndexFunc(s.lines, func(l line) bool { return l.choice == r.choice }); r.seek && i >= 0 && (i < r.top || i+3 > r.top+r.height) {
		r.top = min(i, last)
	}
	r.seek = false
	if s.partial {
		return // The page is not its true length yet.
	}
	// A thread opens at the agent's new message, unless there is a warning to see first.
	if r.top == unplaced && t.Unanswered() && !m.snap.Drafts.Of(t.ID).Flagged(t) && s.latest+2 > r.height {
		r.top = s.latest
	}
	r.top, r.left = clamp(r.top, 0, last), clamp(r.left, 0, s.wide-s.width)
}

func (r *reading) draw(height int) []string {
	if r.page == nil {
		return nil
	}
	lines := r.page.view(r.top, r.left, r.height)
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

// showAnchor scrolls to the heading or node that is being commented on.
func (r *reading) showAnchor(id string) {
	if r.page == nil {
		return
	}
	if i := slices.IndexFunc(r.page.anchors, func(a render.Anchor) bool { return a.ID == id }); i >= 0 {
		r.top = max(0, r.page.anchors[i].Line-1)
	}
}

func (m *model) scroll(by int) {
	m.reading.top, m.reading.scrolled = max(0, max(0, m.reading.top)+by), true
}

func (m *model) scrollPages(by int) { m.scroll(by * max(1, m.reading.height-1)) }

func (m *model) pan(by int) { m.reading.left = max(0, m.reading.left+by*panStep) }

func (m *model) toggleWrap() { m.bodyStyle.wrapCode = !m.bodyStyle.wrapCode }

// scrollsSideways reports whether some of the thread is wider than its place.
func (r *reading) scrollsSideways() bool { return r.page != nil && r.page.wide > r.page.width }
