package reader

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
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
	// side is the one that it keeps to, in a diff that stands side by side.
	side page.Side
	// staged is the key of a comment that it is to go to, once the page has that.
	staged string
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

// onStop reports whether the cursor is on a stop of the page.
func (r *Reader) onStop() bool {
	return r.cursor.on && r.cursor.at.Kind != 0 && r.cursor.index < len(r.page.Stops)
}

func (r *Reader) under() page.Stop { return r.page.Stops[r.cursor.index] }

// InText reports whether the cursor is in the text.
func (r *Reader) InText() bool { return r.cursor.on }

// EnterText puts the cursor in the text. It finds its place once the page is drawn.
func (r *Reader) EnterText() {
	r.cursor = textCursor{on: true, fills: true}
	r.Ready, r.Marked = false, 0
}

// Seek has the cursor go to an address, and that to the top of the window.
func (r *Reader) Seek(at page.Address) { r.cursor.at, r.cursor.seek = at, toTop }

// LeaveText takes the cursor out of the text, and brings the list back.
func (r *Reader) LeaveText() {
	if r.onStop() && r.OnReview() {
		r.resumed = r.cursor.at
	}
	r.cursor = textCursor{}
	r.Filled, r.search = false, ""
	r.tree.leave()
}

func (r *Reader) endRange() { r.cursor.from = page.Address{} }

func (r *Reader) goTo(index int, how seeking) {
	r.cursor.at, r.cursor.index, r.cursor.seek = r.page.Stops[index].Address, index, how
}

func (r *Reader) inView(s page.Stop) bool {
	return max(s.First, s.Last) >= r.top && s.First < r.top+r.height
}

// firstInView returns the first stop that starts on screen, or else one that reaches into it, or -1.
func (r *Reader) firstInView() int {
	from, to := r.page.Within(r.top, r.height)
	for _, wanted := range []func(page.Stop) bool{func(s page.Stop) bool { return s.First >= r.top }, r.inView} {
		if i := slices.IndexFunc(r.page.Stops[from:to], wanted); i >= 0 {
			return from + i
		}
	}
	return -1
}

// placeCursor finds the cursor's stop on a new page. If it has none yet, it starts where the person is reading.
func (r *Reader) placeCursor() mode.Action {
	c, s := &r.cursor, r.page
	if len(s.Stops) == 0 {
		*c = textCursor{}
		// Keys that wait were meant for a text, and would answer the thread.
		return mode.Steps{mode.DropInput{}, mode.Say("%s has no text to comment on. Press {reply} to reply.", r.thread)}
	}
	c.fromIndex = s.FindAgain(c.from, c.fromIndex)
	if c.fromIndex < 0 {
		c.from = page.Address{}
	}
	if key := c.staged; key != "" {
		c.staged = ""
		if i := slices.IndexFunc(s.Stops, func(at page.Stop) bool { return IsComment(at) && isUnsent(at.Comment) && at.Comment.Key() == key }); i >= 0 {
			r.goTo(i, byLeast)
		}
	}
	c.index = s.FindAgain(c.at, c.index)
	if c.index >= 0 {
		return nil
	}
	toCheck, resumed := slices.IndexFunc(s.Stops, isPending), r.resumedStop()
	r.resumed = page.Address{}
	switch near, first := s.Nearest(c.at), r.firstInView(); {
	case near >= 0:
		r.goTo(near, max(c.seek, ifAway))
	case resumed >= 0:
		r.goTo(resumed, ifAway)
	case !r.Scrolled && toCheck >= 0:
		r.goTo(toCheck, ifAway)
	case first >= 0:
		r.goTo(first, 0)
	case r.top < s.Stops[0].First:
		r.goTo(0, byLeast)
	default:
		r.goTo(len(s.Stops)-1, byLeast)
	}
	r.Scrolled = true
	return nil
}

func isPending(s page.Stop) bool { return s.Comment != nil && s.Comment.Pending() }

// followCursor scrolls to the cursor after it has moved, and moves it along after a scroll.
func (r *Reader) followCursor(scrolled bool) {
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

func sameText(a, b page.Stop) bool { return a.Kind == page.OnLines && a.In == b.In && a.Path == b.Path }

// seekStop goes to the next or the previous stop that is wanted, and reports whether there is one.
func (r *Reader) seekStop(by int, how seeking, wanted func(page.Stop) bool) bool {
	for i := r.cursor.index + by; 0 <= i && i < len(r.page.Stops); i += by {
		if wanted(r.page.Stops[i]) {
			r.goTo(i, how)
			return true
		}
	}
	return false
}

// seekAround is seekStop that goes on around the end, and last of all tries where it began.
func (r *Reader) seekAround(by int, wanted func(page.Stop) bool) bool {
	n := len(r.page.Stops)
	for passed := 1; passed <= n; passed++ {
		if i := (r.cursor.index + by*passed + n) % n; wanted(r.page.Stops[i]) {
			r.goTo(i, ifAway)
			return true
		}
	}
	return false
}

// selection returns the stops that a comment would be on: the cursor's, or those of the range.
func (r *Reader) selection() []page.Stop {
	c := &r.cursor
	if !c.ranging() {
		return []page.Stop{r.under()}
	}
	from, to := r.page.Stops[c.fromIndex], r.under()
	first, last := min(c.index, c.fromIndex), max(c.index, c.fromIndex)
	// Side by side, a range that begins and ends on one side has only that. Any other has all of its rows.
	oneSide := from.Side != page.WholeRow && from.Side == to.Side
	first, last = min(first, r.beside(first)), max(last, r.beside(last))
	return lists.Where(r.page.Stops[first:last+1], func(s page.Stop) bool {
		return sameText(s, from) && (!oneSide || s.Side == from.Side || s.Side == page.WholeRow)
	})
}

// beside returns the index of the line on the other side of a stop's row or, if there is none, its own.
func (r *Reader) beside(index int) int {
	stops, other := r.page.Stops, index
	switch stops[index].Side {
	case page.OldSide:
		other++
	case page.NewSide:
		other--
	}
	if other < 0 || other == len(stops) || stops[other].First != stops[index].First || stops[other].Side == page.WholeRow {
		return index
	}
	return other
}

// crossRow goes to the right or the left side of the cursor's row, and reports whether that was a move.
func (r *Reader) crossRow(by int) bool {
	if !r.onStop() || r.beside(r.cursor.index) != r.cursor.index+by {
		return false
	}
	r.goTo(r.cursor.index+by, 0)
	return true
}

// Click puts the cursor on what is at a point of the thread's area. The text stays where it is.
func (r *Reader) Click(x, y int) {
	if !r.Ready {
		return
	}
	if r.TreeHolds(x) {
		r.clickTree(y)
		return
	}
	x -= r.page.TreeWidth
	found, row, column := -1, r.top+y, x-1+r.left
	from, to := r.page.Within(row, 1)
	for i := from; i < to && y < r.height; i++ {
		s := r.page.Stops[i]
		nearer := s.Cells > 0 && s.Column-1 <= column && column <= s.Column+s.Cells || s.Side == page.NewSide && x > r.page.Width/2
		if row <= s.Last && (found < 0 || nearer) {
			found = i
		}
	}
	if found >= 0 {
		r.pointAt(found, 0)
	}
}

// pointAt takes the cursor to a stop, from wherever the keys were.
func (r *Reader) pointAt(index int, how seeking) {
	r.cursor.on, r.Scrolled = true, true
	r.Marked, r.resumed = 0, page.Address{}
	r.tree.leave()
	r.goTo(index, how)
}
