package tui

import (
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

const (
	// glance is the least time in which a person sees something new and acts on it.
	glance = 300 * time.Millisecond
	// frame is the longest from a change to its being on the screen.
	frame = 12 * time.Millisecond
)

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

// noteArrivals runs after the files changed. was is the thread that had the cursor, and at its place.
func (m *model) noteArrivals(old *state.Inbox, was *state.Thread, at state.Item) {
	_, free := m.mode.(browsing)
	idle := free && !m.reading.scrolled && old.Unanswered() == 0 &&
		!slices.ContainsFunc(old.Sessions, func(s *state.Snapshot) bool { return len(s.Drafts.Threads) > 0 })
	if idle && slices.ContainsFunc(m.threads.shown, m.needs) {
		m.moveToFirstNeed()
		m.fillIfAlone()
		m.reading.top, m.reading.anchor, m.threads.top = unplaced, page.Address{}, 0
		if !m.notice.bad {
			m.notice = notice{}
		}
	}
	switch now := m.current(); {
	case now == nil:
	case at.Session != m.snap.ID:
		m.guardKeys(nil, was == nil || m.keyGuard.resting)
	case was == nil || was.ID != now.ID:
		m.guardKeys(was, was == nil || m.keyGuard.resting)
	case was.Rev != now.Rev:
		m.guardKeys(was, m.keyGuard.resting || m.snap.Drafts.Of(now.ID).Staged())
	}
}

// guardKeys guards the keys for a glance, or only for a frame if no key is likely to be on its way.
func (m *model) guardKeys(before *state.Thread, calm bool) {
	if m.now().After(m.keyGuard.until) {
		m.keyGuard.before, m.keyGuard.edited = before, true
	}
	m.keyGuard.edited = m.keyGuard.edited && before != nil && before.ID == m.threads.cursor && before.ID == m.keyGuard.before.ID
	m.keyGuard.until = m.now().Add(glance)
	if calm {
		m.keyGuard.until = m.now().Add(frame)
	}
}

// aimedAt returns the thread that a key means, as the person saw it, or nil.
func (m *model) aimedAt() *state.Thread {
	t := m.shown()
	if t == nil || m.outdated() || m.reading.cursor.on || m.now().After(m.keyGuard.until) {
		return t
	}
	before := m.keyGuard.before
	if m.keyGuard.edited && before.ID != t.ID {
		return t
	}
	if before == nil || m.snap.Thread(before.ID) == nil {
		m.say("%s has only just arrived, so that key did nothing.", t.ID)
		return nil
	}
	m.moveTo(before.ID)
	return before
}
