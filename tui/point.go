package tui

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
)

// textCursor is the cursor in a thread's text.
type textCursor struct {
	on bool
	// at is where it is, and from where a range began. index and fromIndex are their stops on the page.
	at, from         spot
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

func (c *textCursor) ranging() bool { return c.from.kind != 0 }

// pointing reports whether the cursor is on a stop of the page.
func (r *reading) pointing() bool {
	return r.cursor.on && r.cursor.at.kind != 0 && r.page != nil && r.cursor.index < len(r.page.stops)
}

func (r *reading) under() stop { return r.page.stops[r.cursor.index] }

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
		r.cursor.from = spot{}
		return
	}
	r.cursor, r.filled, r.search = textCursor{}, false, ""
}

func (r *reading) goTo(index int, how seeking) {
	r.cursor.at, r.cursor.index, r.cursor.seek = r.page.stops[index].spot, index, how
}

func (r *reading) inView(s stop) bool {
	return max(s.first, s.last) >= r.top && s.first < r.top+r.height
}

// firstInView returns the first stop that starts on screen, or else one that reaches into it, or -1.
func (r *reading) firstInView() int {
	if i := slices.IndexFunc(r.page.stops, func(s stop) bool { return s.first >= r.top && r.inView(s) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(r.page.stops, r.inView)
}

// placeCursor finds the cursor's stop on a new page. If it has none yet, it starts where the person is reading.
func (m *model) placeCursor() {
	r, c, s := &m.reading, &m.reading.cursor, m.reading.page
	if len(s.stops) == 0 {
		*c = textCursor{}
		m.held = nil // They were meant for a text, and would answer the thread.
		m.say("%s has no text to comment on. Press e to reply.", m.threads.cursor)
		return
	}
	if c.fromIndex = s.find(c.from); c.fromIndex < 0 {
		c.from = spot{}
	}
	if c.index = s.find(c.at); c.index >= 0 {
		return
	}
	toCheck := slices.IndexFunc(s.stops, isPending)
	switch near, first := s.nearest(c.at), r.firstInView(); {
	case near >= 0:
		r.goTo(near, max(c.seek, ifAway))
	case !r.scrolled && toCheck >= 0:
		r.goTo(toCheck, ifAway)
	case first >= 0:
		r.goTo(first, 0)
	case r.top < s.stops[0].first:
		r.goTo(0, byLeast)
	default:
		r.goTo(len(s.stops)-1, byLeast)
	}
	r.scrolled = true
}

func isPending(s stop) bool { return s.comment != nil && s.comment.Pending() }

// followCursor scrolls to the cursor after it has moved, and moves it along after a scroll.
func (r *reading) followCursor(scrolled bool) {
	c, at := &r.cursor, r.under()
	switch how := c.seek; {
	case how == toTop:
		r.top = at.first - min(1, r.height/4)
	case how == ifAway && (at.first < r.top || at.last >= r.top+r.height):
		r.top = at.first - clamp(r.height-(at.last-at.first+1), 0, r.height/3)
	case how == byLeast:
		margin := min(2, r.height/4)
		r.top = min(max(r.top, at.last+margin+1-r.height), at.first-margin)
	case r.inView(at):
	case !scrolled && r.anchor == c.at:
		r.top = at.first - r.height/3 // The pane has shrunk around it.
	case scrolled && r.firstInView() >= 0:
		r.goTo(r.firstInView(), 0)
	}
	c.seek = 0
}

// step moves by one stop. A range stays among the lines of its own text.
func (m *model) step(by int) {
	r := &m.reading
	if at := r.under(); at.last-at.first >= r.height && r.inView(at) {
		// What is taller than the screen is scrolled through, and not passed over.
		if by > 0 && at.last >= r.top+r.height || by < 0 && at.first < r.top {
			m.scroll(by)
			return
		}
	}
	if !r.cursor.ranging() {
		if !r.seekStop(by, byLeast, func(stop) bool { return true }) {
			m.scroll(by)
		}
		return
	}
	r.seekStop(by, byLeast, func(s stop) bool { return sameText(s, r.page.stops[r.cursor.fromIndex]) })
}

func sameText(a, b stop) bool { return a.kind == onLines && a.in == b.in && a.path == b.path }

// seekStop goes to the next or the previous stop that is wanted, and reports whether there is one.
func (r *reading) seekStop(by int, how seeking, wanted func(stop) bool) bool {
	for i := r.cursor.index + by; 0 <= i && i < len(r.page.stops); i += by {
		if wanted(r.page.stops[i]) {
			r.goTo(i, how)
			return true
		}
	}
	return false
}

// seekAround is seekStop that goes on around the end, and last of all tries where it began.
func (r *reading) seekAround(by int, wanted func(stop) bool) bool {
	n := len(r.page.stops)
	for passed := 1; passed <= n; passed++ {
		if i := (r.cursor.index + by*passed + n) % n; wanted(r.page.stops[i]) {
			r.goTo(i, ifAway)
			return true
		}
	}
	return false
}

func (m *model) goToEnd(by int) {
	r := &m.reading
	if by < 0 {
		r.top, r.anchor = 0, spot{}
		r.goTo(0, ifAway)
		return
	}
	r.goTo(len(r.page.stops)-1, byLeast)
}

func (m *model) toggleRange() {
	r := &m.reading
	switch c := &r.cursor; {
	case c.ranging():
		c.from = spot{}
	case r.under().kind != onLines:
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
func (r *reading) selection() []stop {
	c := &r.cursor
	if !c.ranging() {
		return []stop{r.under()}
	}
	var stops []stop
	for _, s := range r.page.stops[min(c.index, c.fromIndex) : max(c.index, c.fromIndex)+1] {
		if sameText(s, r.page.stops[c.fromIndex]) {
			stops = append(stops, s)
		}
	}
	return stops
}

func startsSection(s stop) bool { return s.startsHunk || s.isHeading() }
func startsFile(s stop) bool    { return s.kind == onFile }
func isComment(s stop) bool     { return s.kind == onComment }

// has is a condition on the stops of the page.
func has(wanted func(stop) bool) func(*model) bool {
	return func(m *model) bool { return m.reading.page != nil && slices.ContainsFunc(m.reading.page.stops, wanted) }
}

// goBy moves to the next or the previous of some kind of stop.
func (m *model) goBy(by int, noun string, wanted func(stop) bool) {
	r := &m.reading
	if !r.seekStop(by, toTop, wanted) {
		m.say("There is no %s %s.", noun, map[int]string{1: "below", -1: "above"}[by])
	} else if r.under().startsHunk {
		r.top, r.cursor.seek, r.anchor = r.under().first-min(usualContext+2, r.height/3), 0, spot{}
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
	for i, s := range r.page.stops {
		if s.label == "" {
			continue
		}
		if i <= r.cursor.index {
			current = len(items)
		}
		it := item{label: s.label, pick: func(m *model) {
			m.reading.cursor.at, m.reading.cursor.seek = s.spot, toTop
		}}
		switch {
		case s.kind == onFile && s.file.title.read:
			it.status = s.file.counts + m.good("  ✓ read")
		case s.kind == onFile:
			it.status = s.file.counts
		case s.anchor != "":
			it.detail = "#" + s.anchor
		}
		it.indent = s.depth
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
	for i, s := range r.page.stops {
		if s.first <= row && row <= s.last && (found < 0 || s.cells > 0 && s.column-1 <= column && column <= s.column+s.cells) {
			found = i
		}
	}
	if found >= 0 {
		m.notice, r.cursor.on, r.scrolled, r.choice = notice{}, true, true, 0
		r.goTo(found, 0)
	}
}
