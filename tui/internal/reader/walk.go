package reader

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// Visit asks to go to a thread that is marked in the diff on screen.
type Visit struct{ Thread state.ThreadID }

func stepOf(s page.Stop) int {
	if s.Comment == nil {
		return 0
	}
	return s.Comment.Signpost.N
}

func threadOf(s page.Stop) state.ThreadID {
	if s.Comment == nil {
		return ""
	}
	return s.Comment.Signpost.Thread
}

// HasSteps reports whether the page has a walkthrough.
func (r *Reader) HasSteps() bool { return r.page.Comments.Steps > 0 }

// nextStep goes on from the step that the person was last at. Before the first press, it goes to the first step.
func (r text) nextStep(by int) mode.Action {
	if n := stepOf(r.under()); n > 0 && (r.atStep > 0 || r.inView(r.under()) && n > 1) {
		r.atStep = n
	}
	n := max(1, r.atStep+by)
	if n > r.page.Comments.Steps {
		return r.pastLastStep()
	}
	i := slices.IndexFunc(r.page.Stops, func(s page.Stop) bool { return stepOf(s) == n })
	if i < 0 {
		return nil
	}
	r.atStep = n
	if l := r.inFile(i).File; l != nil && l.Title.Folded {
		r.setFolded(l, new(false))
	}
	r.endRange()
	r.goTo(i, toTop)
	return nil
}

// pastLastStep leads on to the files that no step mentions, so that the walk does not pass for all of the diff.
func (r text) pastLastStep() mode.Action {
	src := r.page.Source(state.InReview)
	i := slices.IndexFunc(r.page.Files, func(l *page.Listing) bool { return src.Unmentioned(l.File) })
	if i < 0 || r.atStep > r.page.Comments.Steps {
		return mode.Say("That was the last step.")
	}
	r.atStep = r.page.Comments.Steps + 1
	r.goToFile(r.page.Files[i], toTop)
	return mode.Say("That was the last step. No step mentions the files from here on.")
}

func marksThread(p *state.Placed) bool { return p.Signpost.Thread != "" }

// MarkedThread returns the other thread that is marked at the cursor, or else the first from the top of the window on, or "".
func (r *Reader) MarkedThread() state.ThreadID {
	if r.onStop() && threadOf(r.under()) != "" {
		return threadOf(r.under())
	}
	if p := (text{r}).commentUnder(marksThread); p != nil {
		return p.Signpost.Thread
	}
	if !slices.ContainsFunc(r.page.Comments.In[state.InReview], marksThread) {
		return ""
	}
	from, _ := r.page.Within(r.top, r.height)
	for _, stops := range [][]page.Stop{r.page.Stops[from:], r.page.Stops[:from]} {
		if i := slices.IndexFunc(stops, func(s page.Stop) bool { return threadOf(s) != "" }); i >= 0 {
			return threadOf(stops[i])
		}
	}
	return ""
}

// Detour is how the person was reading a review when they left it for a thread that is marked there.
type Detour struct {
	From, To state.Item
	at       page.Address
	row      int
	atStep   int
	inText   bool
	viewing  page.Viewing
}

// Leave returns what [Reader.Return] needs.
func (r *Reader) Leave(to state.Item) Detour {
	d := Detour{From: r.item(), To: to, atStep: r.atStep, inText: r.cursor.on, viewing: r.Viewing}
	if i := r.here(); i >= 0 {
		d.at, d.row = r.page.Stops[i].Address, r.page.Stops[i].First-r.top
	}
	return d
}

// Return takes up the reading of a review that has just been opened again.
func (r *Reader) Return(d Detour) {
	r.Openings, r.Filled, r.Flipped, r.LastTurn = d.viewing.Openings, d.viewing.Filled, d.viewing.Flipped, d.viewing.LastTurn
	r.opening, r.resumed, r.atStep, r.Scrolled = false, d.at, d.atStep, true
	r.resumedRow = d.row
	if d.inText {
		r.EnterText()
	}
}
