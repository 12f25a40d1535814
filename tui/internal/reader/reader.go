// Package reader is the thread under the list's cursor: its window, the version that is on screen, what the person
// has seen of it, and the cursor in its text. Start at [Reader.Arrange], and at [Reader.Text] for that cursor's keys.
package reader

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// Reader shows one thread of the context's session.
type Reader struct {
	*mode.Context
	editors *editor.Factory
	// Drift, if set, watches the files of the review on screen.
	Drift *state.DriftWatch
	// FirstFrame is set as the program starts, when the first screen of a thread is read and drawn at once. It lasts until that is whole.
	FirstFrame bool
	// Zoomed gives every thread the whole pane.
	Zoomed bool

	thread state.ThreadID
	// editing is the editor that is open, or nil.
	editing *editor.Editor
	// reviewsScroll is set if the person wants wide code in reviews not to wrap.
	reviewsScroll bool
	// sides, if set, is their own word on whether diffs stand side by side.
	sides  *bool
	places places
	reading
}

// unplaced is the scroll position of a thread that the cursor has only just come to.
const unplaced = -1

// blank stands for a page that has yet to be written. Nothing changes it.
var blank = &page.Page{Partial: true}

// reading is what a reader forgets when it goes to another thread.
type reading struct {
	top, left int
	// Scrolled shows that the person is reading here, even if nothing needs them.
	Scrolled bool
	page.Viewing
	// seek asks to bring the marked choice into view.
	seek bool

	// sight is what the person can have seen.
	sight present.Sight
	// viewed is the revision that has been recorded as seen, and shown the round that has been recorded as on screen.
	viewed, shown int
	// drift says which files of the review have changed since its round.
	drift string

	cursor textCursor
	tree   fileTree
	search string
	// opening is set until the place where the person left the thread has been looked up.
	opening bool
	// resumed is that place, or where their cursor last was. It stands for the cursor until they scroll.
	resumed page.Address
	// resumedRow is the row of the window that it had.
	resumedRow int
	// atStep is the step of the walkthrough that they have got to.
	atStep int
	// awaited are the questions on lines whose answers have yet to be in the window.
	awaited map[state.CommentID]bool
	inline  inlineEditor
	// anchor is something on screen and anchorRow its row. It keeps its place when rows come or go above it.
	anchor                page.Address
	anchorRow, anchorStop int
	// moved is set from a scroll until the page is arranged.
	moved bool

	// spare is the page before. A long page is written again at every key, into that one's memory.
	page, spare *page.Page
	// Ready is set if the page is complete and up to date, so that keys may act on its stops.
	Ready bool
	// height is that of the page's window. The bar follows it, so the keys never scroll away.
	height int
	bar    []string
	chips  []page.Chip
}

// New returns a reader that shows nothing yet.
func New(editors *editor.Factory) *Reader { return &Reader{Context: editors.Context, editors: editors} }

// Open goes to a thread, or for "" to none.
func (r *Reader) Open(id state.ThreadID) {
	r.thread, r.FirstFrame = id, false
	r.reading = reading{top: unplaced, page: blank, spare: blank, opening: true}
}

// Reopen has the thread placed as if the cursor had only just come to it.
func (r *Reader) Reopen() { r.top, r.anchor = unplaced, page.Address{} }

// Arrange writes the thread's page for an area, and fits the scroll position and the cursor to it.
// The editor may be nil, and covered is set if another screen hides the thread.
func (r *Reader) Arrange(width, height int, editing *editor.Editor, covered bool) mode.Action {
	r.editing = editing
	t := r.Shown()
	if t == nil {
		r.Open(r.thread)
		return mode.Steps{r.watchRound(nil, true), r.notePlace(nil)}
	}
	r.openVersion(t)
	r.resume(t)
	s := r.write(t, width, height)
	if r.unfoldResumed(s) {
		s = r.write(t, width, height)
	}
	placed := r.place(t, s, height)
	r.arrangeTree(height)
	if r.Ready && !covered && !r.treeAlone() {
		r.sight.Look(r.Now(), r.inWindow)
		r.noteAnswers()
	}
	return mode.Steps{placed, r.notePlace(t), r.watchRound(t, covered), mode.Draw(r.Pages.Colour(r.page, max(0, r.top), r.height))}
}

func (r *Reader) place(t *state.Thread, s *page.Page, height int) (said mode.Action) {
	r.Ready = !s.Partial
	if s.Partial && !r.page.Partial && r.keeps(t) {
		r.spare, r.height = s, min(r.height, height-len(r.bar))
		r.placeEditor()
		return nil // What is being read stays until its next drawing is ready.
	}
	r.spare, r.page = r.page, s
	r.height = height
	r.setBar(t, height)
	last := max(0, len(s.Lines)-r.height)
	if i := slices.IndexFunc(s.Lines, func(l page.Line) bool { return l.Choice == r.Marked }); r.seek && i >= 0 && (i < r.top || i+3 > r.top+r.height) {
		r.top = min(i, last)
	}
	r.seek = false
	if s.Partial {
		r.cursor.index, r.inline = look.Far, inlineEditor{}
		return nil // The page is not its true length yet.
	}
	r.FirstFrame = false
	if r.top == unplaced && r.resumedStop() >= 0 {
		r.top = s.Stops[r.resumedStop()].First - r.resumedRow
	}
	// A thread opens at the agent's new message, unless there is a warning to see first.
	if r.top == unplaced && t.Unanswered() && !r.Snap.Drafts.Of(t.ID).Flagged(t) && s.Latest+2 > r.height {
		r.top = s.Latest
	}
	if i := s.FindAgain(r.anchor, r.anchorStop); i >= 0 {
		r.top += s.Stops[i].First - r.anchorRow
	}
	r.top, r.left = look.Clamp(r.top, 0, last), look.Clamp(r.left, 0, s.Wide-s.Width)
	if r.cursor.on {
		said = r.placeCursor()
	}
	if r.onStop() {
		r.followCursor(r.moved)
		r.top = look.Clamp(r.top, 0, last)
	}
	r.placeEditor()
	r.moved = false
	r.dropAnchor()
	return said
}

// newPage starts the page for a thread. Code in a review wraps unless the person says otherwise, so that nothing is approved unseen.
func (r *Reader) newPage(row present.Row, width int) *page.Page {
	s := r.NewPage(width)
	s.Snap, s.Known = row.Snapshot, row.Snapshot
	s.Origin = present.Origin(r.All(), row, s.Now)
	s.TakesTree, s.Sides = true, r.sides
	if row.Reviews() {
		s.WrapCode = !r.reviewsScroll
	}
	return s
}

// DrawAhead has the drawings made of a thread that the next key may go to.
func (r *Reader) DrawAhead(row present.Row, width int) {
	s := r.newPage(row, width)
	s.Ahead = true
	s.Thread(row.Thread)
}

func (r *Reader) write(t *state.Thread, width, height int) *page.Page {
	s := r.newPage(present.Row{Snapshot: r.Snap, Thread: t}, width)
	s.Lines, s.Stops = r.spare.Lines[:0], r.spare.Stops[:0]
	if r.Openings == nil {
		r.Openings = map[page.FileID]page.Opening{}
	}
	s.Viewing, s.HasCursor = r.Viewing, r.cursor.on
	if r.editing != nil {
		s.Editing = &r.editing.Slot
	}
	if r.FirstFrame {
		s.FirstRows = height
	}
	return s.Thread(t)
}

// dropAnchor picks the address that is to stay where it is: the cursor's, or else the first on screen.
func (r *Reader) dropAnchor() {
	i := r.firstInView()
	if r.onStop() && r.inView(r.under()) {
		i = r.cursor.index
	} else if r.top == 0 {
		i = -1
	}
	r.anchor = page.Address{}
	if i >= 0 {
		r.anchor, r.anchorRow = r.page.Stops[i].Address, r.page.Stops[i].First
		r.anchorStop = i
	}
}

// Whole reports whether the thread has the pane to itself.
func (r *Reader) Whole() bool { return r.Zoomed || r.Filled }

func (r *Reader) isLong() bool { return len(r.page.Lines) > r.height }

// FillIfWanted gives a long thread the whole pane once the cursor has gone into it, and reports whether it did.
func (r *Reader) FillIfWanted() bool {
	if !r.Ready || !r.cursor.fills {
		return false
	}
	r.cursor.fills = false
	fills := !r.Filled && r.isLong()
	r.Filled = r.Filled || fills
	return fills
}

func (r *Reader) offered(t *state.Thread) []state.Choice {
	return present.Offered(t, r.Snap.Drafts.Of(t.ID))
}

// setBar puts the quick replies on the bar, and the options too if their cards may be out of sight.
func (r *Reader) setBar(t *state.Thread, height int) {
	s, choices, most := r.page, r.offered(t), look.Clamp(height/5, 1, 3)
	replies := choices[len(t.Options):]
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
func (r *Reader) barRow(area int) int {
	return min(len(r.page.Lines)+len(r.inline.rows)+1, area-len(r.bar))
}

// ChoiceAt returns the number of the choice at a point of the thread's area, or 0.
func (r *Reader) ChoiceAt(x, y, height int) int {
	if r.TreeHolds(x) {
		return 0
	}
	x -= r.page.TreeWidth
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

// Walk moves the mark through the choices, for those that no digit reaches.
func (r *Reader) Walk(by int) {
	t := r.Shown()
	if t == nil || len(r.offered(t)) == 0 {
		return
	}
	n := len(r.offered(t))
	if r.Marked == 0 && by < 0 {
		by = 0
	}
	r.Marked, r.seek = (r.Marked+by+n-1)%n+1, true
}

// Scroll moves the window by rows.
func (r *Reader) Scroll(by int) {
	r.top = max(0, max(0, r.top)+by)
	r.Scrolled, r.moved = true, true
	r.resumed = page.Address{}
	if r.editing != nil {
		r.editing.Inline = false // It goes to the bottom, where it stays in view.
	}
}

// ScrollPages moves it by windows.
func (r *Reader) ScrollPages(by int) { r.Scroll(by * max(1, r.height-1)) }

// ScrollHalves moves it by half a window.
func (r *Reader) ScrollHalves(by int) { r.Scroll(by * max(1, r.height/2)) }

// ReadOn is [Reader.ScrollPages] from the list, which also gives a long review the whole pane.
func (r *Reader) ReadOn(by int) {
	if r.tree.focused {
		browse{r}.move(by * r.tree.height)
		return
	}
	r.ScrollPages(by)
	r.Filled = r.Filled || by > 0 && !r.cursor.on && r.OnReview() && r.isLong()
}

// Pan moves what is too wide.
func (r *Reader) Pan(by int) { r.left = max(0, r.left+by*page.PanStep) }

// Sideways is the keys for left and right. They fold in the tree, and go to the other side of a row before they pan.
func (r *Reader) Sideways(by int) {
	switch {
	case r.tree.focused:
		browse{r}.fold(by < 0)
	case by < 0 && r.left > 0, !r.crossRow(by):
		r.Pan(by)
	}
}

// SideBySide reports whether diffs stand side by side, and FitsSides whether they can.
func (r *Reader) SideBySide() bool { return r.page.SideBySide }
func (r *Reader) FitsSides() bool  { return r.page.FitsSides() }

// SwitchSides goes between one column and two.
func (r *Reader) SwitchSides() { r.sides, r.left = new(!r.page.SideBySide), 0 }

// ToggleWrap wraps wide code, or stops.
func (r *Reader) ToggleWrap() {
	if r.OnReview() {
		r.reviewsScroll = !r.reviewsScroll
	} else {
		r.Pages.WrapCode = !r.Pages.WrapCode
	}
}

// Wide reports whether some of the thread is wider than its place.
func (r *Reader) Wide() bool { return r.page.Wide > r.page.Width }

// OnReview reports whether the thread is a review.
func (r *Reader) OnReview() bool { return r.live() != nil && r.live().Reviews() }

// Has reports whether the page has such a stop.
func (r *Reader) Has(wanted func(page.Stop) bool) bool {
	return slices.ContainsFunc(r.page.Stops, wanted)
}

// HasComments reports whether the page has a comment.
func (r *Reader) HasComments() bool { return r.page.HasComments }

// ToCheck reports whether the thread has comments that the agent has had its turn with.
func (r *Reader) ToCheck() bool { return r.page.Comments.Tally.Pending > 0 }
