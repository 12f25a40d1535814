package reader

import (
	"maps"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// restAfter is how long a place must have stayed the same before it is written.
const restAfter = time.Second

// places are where the person has been in reviews, on their way to the disk.
type places struct {
	unwritten map[state.Item]place
	// last is the latest that was noted, and moves counts those.
	last  place
	moves int
	// due is set while a look at whether they have come to rest is on its way.
	due bool
}

type place struct {
	session state.Ref
	state.KeepPlace
}

func (p place) item() state.Item { return state.Item{Session: p.session.ID, Thread: p.Thread} }

// resume takes up how the person last looked at a review that has just been opened. What is news to them comes first, and so stays at the top.
func (r *Reader) resume(t *state.Thread) {
	if !r.opening {
		return
	}
	r.opening = false
	at, _ := r.Snap.Drafts.PlaceIn(t)
	if p, waits := r.places.unwritten[r.item()]; waits {
		at = p.At
	}
	if !t.Reviews() || at.Round != t.LastRound() || present.Unviewed(r.Snap, t) && !t.Over() || r.Snap.Drafts.Of(t.ID).Flagged(t) {
		return
	}
	r.Flipped, r.LastTurn = at.Whole && r.Snap.Since(t) > 0, at.LastTurn
	r.resumed = page.Address{Kind: page.OnLines, In: at.In, Path: at.Path, Old: at.Old, Line: at.Line}
	if at.Line == 0 {
		r.resumed.Kind = page.OnFile
	}
}

// unfoldResumed unfolds the file that the person was reading when they left, and reports whether the page had it folded.
func (r *Reader) unfoldResumed(s *page.Page) bool {
	if r.top != unplaced || s.Partial || r.resumed.Line == 0 {
		return false
	}
	i := s.Find(page.Address{Kind: page.OnFile, In: r.resumed.In, Path: r.resumed.Path})
	if i < 0 || !s.Stops[i].File.Title.Folded {
		return false
	}
	r.setFolded(s.Stops[i].File, new(false))
	return true
}

func (r *Reader) item() state.Item { return state.Item{Session: r.Snap.ID, Thread: r.thread} }

// resumedStop returns the stop that stands best for the place where the person left the review, or -1.
func (r *Reader) resumedStop() int {
	if r.resumed.In == "" {
		return -1
	}
	if i := r.page.Find(r.resumed); i >= 0 {
		return i
	}
	return r.page.Nearest(r.resumed)
}

func (r *Reader) bookmark(t *state.Thread) state.Bookmark {
	b := state.Bookmark{Round: t.LastRound(), Whole: r.Flipped && r.Known.Since(t) > 0, LastTurn: r.LastTurn}
	if i := r.here(); i >= 0 && r.top > 0 {
		if at := r.inFile(i); at.Kind == page.OnLines || at.Kind == page.OnNode || StartsFile(at) {
			b.In, b.Path, b.Old, b.Line = at.In, at.Path, at.Old, at.Line
		}
	}
	return b
}

// notePlace follows the person through a review, which may be nil. It has a place written once they rest there, or have gone to another thread.
func (r *Reader) notePlace(t *state.Thread) mode.Action {
	all := &r.places
	var left mode.Action
	if all.last.Thread != "" && all.last.item() != r.item() {
		all.last = place{}
		left = r.writePlaces()
	}
	if t != nil && t.Reviews() && r.Ready && (r.Scrolled || r.LastTurn) && !r.tree.focused {
		r.keepPlace(r.bookmark(t))
	}
	if all.due || len(all.unwritten) == 0 || all.last.Thread == "" {
		return left
	}
	all.due = true
	moves := all.moves
	return mode.Steps{left, mode.After{Delay: restAfter, Action: func() mode.Action {
		if all.moves != moves {
			all.due = false
			return nil
		}
		return r.writePlaces()
	}}}
}

func (r *Reader) keepPlace(at state.Bookmark) {
	all, now := &r.places, place{r.Snap.Ref, state.KeepPlace{Thread: r.thread, At: at}}
	if now == all.last {
		return
	}
	if all.unwritten == nil {
		all.unwritten = map[state.Item]place{}
	}
	all.last, all.unwritten[now.item()] = now, now
	all.moves++
}

func (r *Reader) writePlaces() mode.Action {
	all, store, taken := &r.places, r.editors.Store, maps.Clone(r.places.unwritten)
	if len(taken) == 0 {
		all.due = false
		return nil
	}
	return mode.Later(func() mode.Action {
		write(store, taken)
		return func() {
			all.due = false
			maps.DeleteFunc(all.unwritten, func(it state.Item, p place) bool { return taken[it] == p })
		}
	})
}

// KeepPlaces writes those that are still on their way. It is for when the pane has ended.
func (r *Reader) KeepPlaces() { write(r.editors.Store, r.places.unwritten) }

func write(store editor.Store, all map[state.Item]place) {
	for _, p := range all {
		_, _ = store.Do(p.session, state.Terminal, p.KeepPlace) // It is tried once, and in silence: nobody has asked for it.
	}
}
