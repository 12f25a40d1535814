package present

import (
	"slices"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// watcher is a view of T1, with a stopped clock.
type watcher struct {
	desk
	sight Sight
	now   time.Time
}

func watch(t *testing.T, post state.Post) *watcher {
	w := &watcher{desk: newOffice(t).posts("shop", "claude"), now: time.Now()}
	w.apply(post)
	return w.draws()
}

// draws draws the thread with those places in the window.
func (w *watcher) draws(window ...Place) *watcher {
	r := w.row("T1")
	w.sight.Show(w.sight.Version(r.Thread, Reading), r.Draft(), w.now)
	w.sight.Look(w.now, func(p Place) bool { return slices.Contains(window, p) })
	return w
}

func (w *watcher) revAfter(d time.Duration) int {
	w.now = w.now.Add(d)
	return w.sight.Rev(w.now)
}

func TestAChangeIsSeenOnceItsPlaceHasBeenInTheWindow(t *testing.T) {
	for name, c := range map[string]struct {
		update state.Update
		places []Place
	}{
		"a paragraph":    {state.Update{Body: new("How?\n\nAnd why?")}, []Place{{In: state.InBody, Line: 3}}},
		"two paragraphs": {state.Update{Body: new("Who?\n\nAnd why?")}, []Place{{In: state.InBody, Line: 1}, {In: state.InBody, Line: 3}}},
		"no body":        {state.Update{Body: new("")}, []Place{{In: InHead}}},
		"a message":      {state.Update{Message: "Also"}, []Place{{In: state.InMessage(1)}}},
		"the location":   {state.Update{Location: new("a.go:1")}, []Place{{In: InHead}}},
		"quick replies":  {state.Update{QuickReplies: []string{"Delete it"}}, []Place{{In: InReplies}}},
		"a description":  {state.Update{Options: []state.OptionChange{{ID: "T1.2", Description: "Slow"}}}, []Place{{In: state.InOptionText(2)}}},
	} {
		t.Run(name, func(t *testing.T) {
			w := watch(t, design())
			c.update.Thread = "T1"
			w.apply(c.update)
			if got := w.draws().sight.Unseen(); !slices.Equal(got, c.places) {
				t.Fatalf("unseen are %v, want %v", got, c.places)
			}
			for _, p := range c.places {
				w.equal("while it is out of the window", w.revAfter(time.Hour), "1")
				w.draws(p)
			}
			w.equal("once it has been there", w.draws().revAfter(0), "2")
		})
	}
}

func TestAKeyThatCrossesAChangeBelongsToTheVersionBefore(t *testing.T) {
	w := watch(t, design())
	w.apply(state.Update{Thread: "T1", Title: new("Refunds")})
	w.draws(Place{In: InHead})
	w.equal("at once, and after a glance", []int{w.revAfter(Glance - 1), w.revAfter(1)}, "[1 2]")

	w.do(choose("T1", "1"), state.Send{})
	w.draws().apply(state.Update{Thread: "T1", Message: "Sure?"})
	w.equal("when it was the agent's turn", w.draws(Place{In: state.InMessage(2)}).revAfter(0), "3")
}

func TestAHeldDraftIsKeptOnlyOnceItsReasonHasBeenInTheWindow(t *testing.T) {
	w := watch(t, design())
	w.do(choose("T1", "1"))
	w.apply(state.Update{Thread: "T1", Body: new("Other"), Message: "See above"})
	w.equal("with the reason", w.draws(Place{In: InReason}).sight.Unseen(), "[{message-1 0 }]")
	w.equal("without the message", w.sight.RevToKeep(w.now), "1")
	w.equal("with both, at once", w.draws(Place{In: state.InMessage(1)}).sight.RevToKeep(w.now), "2")

	w.sight = Sight{}
	w.equal("opened afresh", w.draws().revAfter(time.Hour), "1")
	w.equal("and looked at", w.draws(Place{In: InReason}).revAfter(0), "2")
}

func TestAnAnswerFromAnotherViewVouchesForItsVersion(t *testing.T) {
	w := watch(t, design())
	w.apply(state.Update{Thread: "T1", Message: "Also"})
	w.draws().do(choose("T1", "1"), state.Send{})
	w.equal("seen", w.draws().revAfter(0), "2")
}

func TestAViewThatLostItsSightVouchesForNoChange(t *testing.T) {
	w := watch(t, design())
	w.apply(state.Update{Thread: "T1", Body: new("Other")})
	w.sight = Resumed(w.row("T1").Thread, 1)
	w.equal("seen", w.draws(Place{In: InHead}, Place{In: state.InBody, Line: 1}).revAfter(time.Hour), "1")
}

func TestWhichVersionStaysOnScreen(t *testing.T) {
	rounds := state.Review{Rounds: []state.Round{{}}}
	asked := state.Thread{ID: "T1", Rev: 1, Status: state.Open, Turn: state.PersonSide}
	review, sentReview := asked, asked
	review.Review = rounds
	sentReview.Review, sentReview.Turn = rounds, state.AgentSide
	for name, c := range map[string]struct {
		shown state.Thread
		stays []bool
	}{
		"a finding":     {asked, []bool{false, false, true}},
		"a review":      {review, []bool{true, true, true}},
		"a sent review": {sentReview, []bool{false, true, true}},
	} {
		live := c.shown
		live.Rev++
		answered := live
		answered.Messages = []state.Message{{By: state.PersonSide, At: time.Now()}}
		s := Resumed(&c.shown, 1)
		for a, want := range c.stays {
			if stays := s.Version(&live, Attention(a)) == &c.shown; stays != want || s.Version(&answered, Attention(a)) != &answered {
				t.Errorf("%s, at attention %d: stays is %v, want %v, and never once it is answered", name, a, stays, want)
			}
		}
	}
}
