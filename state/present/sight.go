package present

import (
	"cmp"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// Glance is how long after a change a key may still have been aimed at what was there before.
const Glance = time.Second

// Sight is what the person can have seen of the open thread. An answer belongs to that, so a change counts
// only once each of its places has been in the window. Until then an answer carries the earlier revision, and is held.
//
// A view starts with the zero Sight whenever the person opens a thread.
// At each drawing it asks for the [Sight.Version], calls [Sight.Show] with that, and then [Sight.Look].
type Sight struct {
	// shown is the version on screen, known the latest that was seen whole, and unseen where the two differ.
	shown, known *state.Thread
	unseen       []Place
	// held is the revision of a held draft, and resumed one from before this Sight began. What has changed
	// since those shows only at [InReason], and explained is the revision at which that was last in the window.
	held, resumed, explained int
	// crossed is the revision that a key is aimed at until that time. The time is zero until the change has been drawn.
	crossed int
	until   time.Time
}

// Resumed returns the Sight of a view that has lost its own, and knows only what it shows and the revision that was seen.
func Resumed(shown *state.Thread, seen int) Sight {
	s := Sight{shown: shown, known: shown}
	if seen < shown.Rev {
		s.resumed = seen
	}
	return s
}

// Attention is how far the person is into the open thread.
type Attention int

// Resting has not touched the thread since it was sent, and Pointing has a cursor that a new text would move.
const (
	Resting Attention = iota
	Reading
	Pointing
)

// Version returns the version of live that belongs on screen. A review or a turn that is being read stays as it was opened,
// and so does any text that is pointed at, until the person takes the new version or answers in another view.
func (s *Sight) Version(live *state.Thread, a Attention) *state.Thread {
	if s.Keeps(live, a) && s.shown.Rev < live.Rev {
		return s.shown.WithAsidesOf(live)
	}
	return live
}

// Keeps reports whether the version on screen would stay if the agent changed the thread.
func (s *Sight) Keeps(live *state.Thread, a Attention) bool {
	if s.shown == nil || s.shown.ID != live.ID || !s.shown.Answered().Equal(live.Answered()) {
		return false
	}
	return a == Pointing || a == Reading && s.shown.OfTurns() || s.shown.Reviews() && (a == Reading || s.shown.Unanswered())
}

// Take puts the agent's new version in the place of the one that has stayed on screen. A review opens on what
// has changed. Any other thread shows no such thing, so its changes have still to come into the window.
func (s *Sight) Take(live *state.Thread, d *state.Draft, now time.Time) {
	if live.Reviews() || live.OfTurns() {
		*s = Sight{}
		return
	}
	s.Show(live, d, now)
	s.crossed = 0 // The person asked for it, so no key crosses it.
}

// Shown returns the version that was last shown, or nil.
func (s *Sight) Shown() *state.Thread { return s.shown }

// Show takes note of the version that is being drawn, and of its draft.
func (s *Sight) Show(t *state.Thread, d *state.Draft, now time.Time) {
	switch old := s.shown; {
	case old == nil || old.ID != t.ID || t.Rev < old.Rev,
		t.Rev == old.Rev && t.Answered().After(old.Answered()): // The person has sent an answer to this very version.
		*s = Resumed(t, t.Rev)
	case t.Rev > old.Rev:
		// No key is on its way to a thread that was the agent's turn, or has been answered meanwhile.
		if (old.Unanswered() || old.Finished()) && t.Answered().Equal(old.Answered()) {
			s.crossed, s.until = s.Rev(now), time.Time{}
		}
		s.unseen = changedPlaces(s.known, t)
	}
	s.shown, s.held = t, 0
	if d.Flagged(t) {
		s.held = d.Seen
	} else if d.Staged() { // The person has answered this very version, here or in another view.
		s.unseen, s.resumed = nil, 0
	}
	if len(s.unseen) == 0 {
		s.known = t
	}
}

// Look takes note of what is in the window. A view does not call it while the thread is covered or out of sight.
func (s *Sight) Look(now time.Time, inWindow func(Place) bool) {
	if s.shown == nil {
		return
	}
	if s.crossed > 0 && s.until.IsZero() {
		s.until = now.Add(Glance)
	}
	if s.unexplained() > 0 && inWindow(Place{In: InReason}) {
		s.explained, s.resumed = s.shown.Rev, 0
	}
	s.unseen = slices.DeleteFunc(slices.Clone(s.unseen), func(p Place) bool {
		return s.explained == s.shown.Rev && p.inReason() || inWindow(p)
	})
	if len(s.unseen) == 0 {
		s.known = s.shown
	}
}

// unexplained returns the revision that the person knows until [InReason] has been in the window, or 0.
func (s *Sight) unexplained() int {
	if s.shown == nil || s.explained == s.shown.Rev {
		return 0
	}
	return cmp.Or(s.held, s.resumed)
}

// Unseen returns what has yet to be in the window, from the top down.
func (s *Sight) Unseen() []Place {
	if s.unexplained() > 0 {
		return append([]Place{{In: InReason}}, s.unseen...)
	}
	return s.unseen
}

// seen returns the latest revision of which nothing is unseen, or 0 if no thread is shown.
func (s *Sight) seen() int {
	if s.known == nil {
		return 0
	}
	return min(s.known.Rev, cmp.Or(s.unexplained(), s.known.Rev))
}

// Rev returns the revision that an answer given now belongs to, which is an action's Seen.
func (s *Sight) Rev(now time.Time) int {
	if s.crossed > 0 && (s.until.IsZero() || now.Before(s.until)) {
		return min(s.crossed, s.seen())
	}
	return s.seen()
}

// RevToKeep is [Sight.Rev] for keeping a held draft. That key is offered only after the change that holds the draft, so it cannot cross that one.
func (s *Sight) RevToKeep(now time.Time) int {
	if s.held >= s.crossed {
		return s.seen()
	}
	return s.Rev(now)
}

// Settles returns when [Sight.Rev] moves on by itself. It is not after now if no such time is coming.
func (s *Sight) Settles() time.Time { return s.until }

// Unviewed reports whether a view should record, with [state.Viewed], that the person has seen this version of a review.
func Unviewed(snap *state.Snapshot, t *state.Thread) bool {
	read := snap.Drafts.Readings[t.ID]
	return t.Reviews() && !t.Over() && (read == nil || read.Rev < t.Rev || read.Shown < t.LastRound())
}
