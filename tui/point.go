package tui

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// textCursor is the cursor in a thread's text.
type textCursor struct {
	on bool
	// at is where it is, and from where a range began. index and fromIndex are their stops on the page.
	at, from         page.Address
	index, fromIndex int
	// seek says how to bring it into view, after it has moved.
	seek seeking
	// fills asks for the whole pane, if the thread turns out to be long.
	fills bool
}

type seeking uint8

const (
	// byLeast scrolls as little as will do, ifAway only to a stop that is out of sight, and toTop always.
	byLeast seeking = iota + 1
	ifAway
	toTop
)

func (c *textCursor) ranging() bool { return c.from.Kind != 0 }

// pointing reports whether the cursor is on a stop of the page.
func (r *reading) pointing() bool {
	return r.cursor.on && r.cursor.at.Kind != 0 && r.page != nil && r.cursor.index < len(r.page.Stops)
}

func (r *reading) under() page.Stop { return r.page.Stops[r.cursor.index] }

// point puts the cursor in the text. It finds its place once the page is drawn.
func (m *model) point(*state.Thread) {
	r := &m.reading
	r.cursor = textCursor{on: true, fills: true}
	r.ready, r.choice = false, 0
}

// pointAnd is for a key of the text that also works from the list, on a review.
func pointAnd(m *model, _ string) {
	if t := m.aimedAt(); t != nil {
		m.point(t)
		m.reading.scrolled = true // The key says where to go, so the cursor starts on screen.
		m.held = slices.Insert(m.held, 0, m.pressed)
	}
}

// leaveText ends a range, or else goes back to the list.
func (m *model) leaveText() {
	r := &m.reading
	if r.cursor.ranging() {
		r.cursor.from = page.Address{}
		return
	}
	r.cursor, r.filled, r.search = textCursor{}, false, ""
}

func (r *reading) goTo(index int, how seeking) {
	r.cursor.at, r.cursor.index, r.cursor.seek = r.page.Stops[index].Address, index, how
}

func (r *reading) inView(s page.Stop) bool {
	return max(s.First, s.Last) >= r.top && s.First < r.top+r.height
}

// firstInView returns the first stop that starts on screen, or else one that reaches into it, or -1.
func (r *reading) firstInView() int {
	if i := slices.IndexFunc(r.page.Stops, func(s page.Stop) bool { return s.First >= r.top && r.inView(s) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(r.page.Stops, r.inView)
}

// placeCursor finds the cursor's stop on a new page. If it has none yet, it starts where the person is reading.
func (m *model) placeCursor() {
	r, c, s := &m.reading, &m.reading.cursor, m.reading.page
	if len(s.Stops) == 0 {
		*c = textCursor{}
		m.held = nil // They were meant for a text, and would answer the thread.
		m.say("%s has no text to comment on. Press e to reply.", m.threads.cursor)
		return
	}
	if c.fromIndex = s.Find(c.from); c.fromIndex < 0 {
		c.from = page.Address{}
	}
	if c.index = s.Find(c.at); c.index >= 0 {
		return
	}
	toCheck := slices.IndexFunc(s.Stops, isPending)
	switch near, first := s.Nearest(c.at), r.firstInView(); {
	case near >= 0:
		r.goTo(near, max(c.seek, ifAway))
	case !r.scrolled && toCheck >= 0:
		r.goTo(toCheck, ifAway)
	case first >= 0:
		r.goTo(first, 0)
	case r.top < s.Stops[0].First:
		r.goTo(0, byLeast)
	default:
		r.goTo(len(s.Stops)-1, byLeast)
	}
	r.scrolled = true
}

func isPending(s page.Stop) bool { return s.Comment != nil && s.Comment.Pending() }

// followCursor scrolls to the cursor after it has moved, and moves it along after a scroll.
func (r *reading) followCursor(scrolled bool) {
	c, at := &r.cursor, r.under()
	switch how := c.seek; {
	case how == toTop:
		r.top = at.First - min(1, r.height/4)
	case how == ifAway && (at.First < r.top || at.Last >= r.top+r.height):
		r.top = at.First - look.Clamp(r.height-(at.Last-at.First+1), 0, r.height/3)
	case how == byLeast:
		margin := min(2, r.height/4)
		r.top = min(max(r.top, at.Last+margin+1-r.height), at.First-margin)
	case r.inView(at):
	case !scrolled && r.anchor == c.at:
		r.top = at.First - r.height/3 // The pane has shrunk around it.
	case scrolled && r.firstInView() >= 0:
		r.goTo(r.firstInView(), 0)
	}
	c.seek = 0
}

// step moves by one stop. A range stays among the lines of its own text.
func (m *model) step(by int) {
	r := &m.reading
	if at := r.under(); at.Last-at.First >= r.height && r.inView(at) {
		// What is taller than the screen is scrolled through, and not passed over.
		if by > 0 && at.Last >= r.top+r.height || by < 0 && at.First < r.top {
			m.scroll(by)
			return
		}
	}
	if !r.cursor.ranging() {
		if !r.seekStop(by, byLeast, func(page.Stop) bool { return true }) {
			m.scroll(by)
		}
		return
	}
	r.seekStop(by, byLeast, func(s page.Stop) bool { return sameText(s, r.page.Stops[r.cursor.fromIndex]) })
}

func sameText(a, b page.Stop) bool { return a.Kind == page.OnLines && a.In == b.In && a.Path == b.Path }

// seekStop goes to the next or the previous stop that is wanted, and reports whether there is one.
func (r *reading) seekStop(by int, how seeking, wanted func(page.Stop) bool) bool {
	for i := r.cursor.index + by; 0 <= i && i < len(r.page.Stops); i += by {
		if wanted(r.page.Stops[i]) {
			r.goTo(i, how)
			return true
		}
	}
	return false
}

// seekAround is seekStop that goes on around the end, and last of all tries where it began.
func (r *reading) seekAround(by int, wanted func(page.Stop) bool) bool {
	n := len(r.page.Stops)
	for passed := 1; passed <= n; passed++ {
		if i := (r.cursor.index + by*passed + n) % n; wanted(r.page.Stops[i]) {
			r.goTo(i, ifAway)
			return true
		}
	}
	return false
}

func (m *model) goToEnd(by int) {
	r := &m.reading
	if by < 0 {
		r.top, r.anchor = 0, page.Address{}
		r.goTo(0, ifAway)
		return
	}
	r.goTo(len(r.page.Stops)-1, byLeast)
}

func (m *model) toggleRange() {
	r := &m.reading
	switch c := &r.cursor; {
	case c.ranging():
		c.from = page.Address{}
	case r.under().Kind != page.OnLines:
		m.say("A range starts on a line of the text.")
	default:
		c.from, c.fromIndex = c.at, c.index
	}
}

func (m *model) extendRange(by int) {
	if !m.reading.cursor.ranging() {
		m.toggleRange()
	}
	if m.reading.cursor.ranging() {
		m.step(by)
	}
}

// selection returns the stops that a comment would be on: the cursor's, or those of the range.
func (r *reading) selection() []page.Stop {
	c := &r.cursor
	if !c.ranging() {
		return []page.Stop{r.under()}
	}
	var stops []page.Stop
	for _, s := range r.page.Stops[min(c.index, c.fromIndex) : max(c.index, c.fromIndex)+1] {
		if sameText(s, r.page.Stops[c.fromIndex]) {
			stops = append(stops, s)
		}
	}
	return stops
}

func startsSection(s page.Stop) bool { return s.StartsHunk || s.IsHeading() }
func startsFile(s page.Stop) bool    { return s.Kind == page.OnFile }
func isComment(s page.Stop) bool     { return s.Kind == page.OnComment }

// has is a condition on the stops of the page.
func has(wanted func(page.Stop) bool) func(*model) bool {
	return func(m *model) bool { return m.reading.page != nil && slices.ContainsFunc(m.reading.page.Stops, wanted) }
}

// goBy moves to the next or the previous of some kind of stop.
func (m *model) goBy(by int, noun string, wanted func(page.Stop) bool) {
	r := &m.reading
	if !r.seekStop(by, toTop, wanted) {
		m.say("There is no %s %s.", noun, map[int]string{1: "below", -1: "above"}[by])
	} else if r.under().StartsHunk {
		r.top, r.cursor.seek, r.anchor = r.under().First-min(page.UsualContext+2, r.height/3), 0, page.Address{}
	}
}

func (m *model) goToComment(by int) {
	if !m.reading.seekAround(by, isComment) {
		m.say("There are no comments here yet. Press c to write one.")
	}
}

// openOutline lists the headings, the nodes and the files.
func (m *model) openOutline() {
	r := &m.reading
	var items []item
	current := 0
	for i, s := range r.page.Stops {
		if s.Label == "" {
			continue
		}
		if i <= r.cursor.index {
			current = len(items)
		}
		it := item{label: s.Label, pick: func(m *model) {
			m.reading.cursor.at, m.reading.cursor.seek = s.Address, toTop
		}}
		switch {
		case s.Kind == page.OnFile && s.File.Title.Read:
			it.status = s.File.Counts + m.Good("  ✓ read")
		case s.Kind == page.OnFile:
			it.status = s.File.Counts
		case s.Anchor != "":
			it.detail = "#" + s.Anchor
		}
		it.indent = s.Depth
		items = append(items, it)
	}
	if len(items) == 0 {
		m.say("This text has no headings or files.")
		return
	}
	m.openMenu("Outline", items).at = current
}

// click puts the cursor on what is at a point of the thread's area. The text stays where it is.
func (m *model) click(x, y int) {
	r := &m.reading
	if !r.ready || y >= r.height {
		return
	}
	found, row, column := -1, r.top+y, x-1+r.left
	for i, s := range r.page.Stops {
		if s.First <= row && row <= s.Last && (found < 0 || s.Cells > 0 && s.Column-1 <= column && column <= s.Column+s.Cells) {
			found = i
		}
	}
	if found >= 0 {
		m.notice, r.cursor.on, r.scrolled, r.choice = notice{}, true, true, 0
		r.goTo(found, 0)
	}
}
