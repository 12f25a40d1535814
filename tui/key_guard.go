package tui

import (
	"fmt"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/send"
)

// frame is the longest from a change to its being on the screen.
const frame = 12 * time.Millisecond

// keyGuard remembers the last change under the cursor that the person did not make.
// A key that follows it too closely was aimed at what was there before.
type keyGuard struct {
	until time.Time
	// before is the thread as it was, or nil if there was none in this session.
	before *state.Thread
	// edited is set if that thread changed and kept the cursor. Keys on other threads are then not guarded.
	edited bool
	// resting holds from a send until the next key: the person is waiting for
	// something new, and is not about to answer what they have just sent.
	resting bool
	// following is set while the pane, by itself, opens another session.
	following bool
}

// note guards the keys for a [mode.Reflex], or if calm, when no key is likely to be on its way, only for a frame.
func (g *keyGuard) note(before *state.Thread, cursor state.ThreadID, now time.Time, calm bool) {
	if now.After(g.until) {
		g.before, g.edited = before, true
	}
	g.edited = g.edited && before != nil && before.ID == cursor && before.ID == g.before.ID
	g.until = now.Add(mode.Reflex)
	if calm {
		g.until = now.Add(frame)
	}
}

func (g *keyGuard) lift() { g.until = time.Time{} }

// aim is the thread that a key means, as the person saw it. If there is none, missing says why and the thread is blank.
type aim struct {
	present.Row
	missing string
}

func aimAt(r present.Row) aim {
	if r.Thread == nil {
		return aim{present.Row{Snapshot: &state.Snapshot{Session: new(state.Session), Drafts: new(state.Drafts)}, Thread: new(state.Thread)}, "There is no thread here."}
	}
	return aim{Row: r}
}

// onScreen is what the footer speaks of.
func (s *threads) onScreen() aim {
	if screen, ok := s.modes.Top().(*send.Screen); ok {
		return aimAt(s.Find(screen.Under()))
	}
	return aimAt(present.Row{Snapshot: s.Snap, Thread: s.reader.Shown()})
}

// aimedAt is what a key that is pressed now means.
func (s *threads) aimedAt() aim {
	a, before := s.onScreen(), s.guard.before
	switch {
	case a.missing != "" || len(*s.modes) > 0 || s.reader.Outdated() || s.reader.InText() || s.Now().After(s.guard.until):
	case s.guard.edited && before.ID != a.ID:
	case before == nil || s.Snap.Thread(before.ID) == nil:
		a.missing = fmt.Sprintf("%s has only just arrived, so that key did nothing.", a.ID)
	default:
		a.Thread = before
	}
	return a
}

// at returns the action of a key on the thread that it means, which gets the cursor. The send screen's leaves the list's alone.
func (s *threads) at(a aim, do func(*state.Thread) mode.Action) func() mode.Action {
	return func() mode.Action {
		if a.missing != "" {
			return mode.Notice(a.missing)
		}
		if len(*s.modes) == 0 || a.Snapshot.ID != s.Snap.ID {
			s.goTo(a.Item())
		}
		return do(a.Thread)
	}
}
