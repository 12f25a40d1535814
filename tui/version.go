package tui

import "github.com/yourcall-mcp/yourcall/state"

// shown returns the thread under the cursor as it is on screen. While the person reads a review,
// or has the cursor in any text, that is the version which they opened, whatever the agent has done since.
func (m *model) shown() *state.Thread {
	live, opened := m.current(), m.reading.opened
	if live != nil && m.holdsVersion(live) && opened.Rev < live.Rev {
		return opened
	}
	return live
}

// holdsVersion reports whether the person is still busy with the version that they opened. A send ends that.
func (m *model) holdsVersion(live *state.Thread) bool {
	r := &m.reading
	if r.opened == nil || r.opened.ID != live.ID || !r.opened.Answered().Equal(live.Answered()) {
		return false
	}
	return r.cursor.on || r.opened.Reviews() && (r.opened.Unanswered() || r.scrolled || m.editor() != nil)
}

// outdated reports whether the agent has a newer version than the one on screen.
func (m *model) outdated() bool { return m.shown() != m.current() }

// openVersion notes which version is on screen, and what the person knew when it came there.
func (m *model) openVersion(t *state.Thread) {
	r := &m.reading
	if r.opened != nil && r.opened.Rev != t.Rev && t.Reviews() {
		r.restart()
	}
	if !m.holdsVersion(t) || r.known == nil {
		r.known = m.snap
	}
	r.opened = t
}

// restart forgets the place in a thread, which then opens at its top.
func (r *reading) restart() {
	*r = reading{top: unplaced, zoomed: r.zoomed, filled: r.filled, search: r.search, cursor: textCursor{on: r.cursor.on}}
}

// takeNewVersion shows the thread as it is now, and with it what has changed.
func (m *model) takeNewVersion() {
	if m.outdated() {
		m.reading.restart()
		m.keyGuard.until = m.now().Add(-1)
	}
}

// renew shows the agent's newer version or, if the files have changed without one, takes a round of them.
func (m *model) renew() {
	if m.outdated() || m.drift == "" {
		m.takeNewVersion()
		return
	}
	store, project, t := m.Store, m.snap.Project, m.current()
	m.waiting = true
	m.later(func() result {
		subject, err := store.Texts.ReadAgain(project, t)
		return func(m *model) {
			m.release()
			if err != nil {
				m.complain(err)
			} else if m.do(state.NextRound{Thread: t.ID, Subject: subject}) != nil {
				m.takeNewVersion()
			}
		}
	})
}

// watchRound follows the review on screen: whether its files change, and that its round has been shown.
func (m *model) watchRound() {
	t := m.shown()
	m.drift = m.driftWatch.Of(m.snap.Ref, t)
	r := &m.reading
	if _, covered := m.mode.(cover); t == nil || covered || !r.ready || t.Status == state.Resolved {
		return
	}
	// It is tried once, and in silence: nobody has asked for it.
	if round := len(t.Review.Rounds); round > max(r.shown, m.snap.Drafts.Shown(t.ID)) {
		r.shown = round
		store, session := m.Store, m.snap.Ref
		m.later(func() result {
			_, _ = store.Do(session, state.Terminal, state.Shown{Thread: t.ID, Round: round})
			return nil
		})
	}
}

// noteViewed records that the person has seen the review on screen. It takes a key or a click:
// a round that came and went in a pane that nobody watched is still news.
func (m *model) noteViewed() {
	_, covered := m.mode.(cover)
	t := m.reading.opened
	if t == nil || covered || !t.Reviews() || t.ID != m.threads.cursor || t.Status == state.Resolved {
		return
	}
	// It is tried once, or a home that cannot be written would complain at every key.
	if r := m.snap.Drafts.Readings[t.ID]; m.reading.viewed < t.Rev && (r == nil || r.Rev < t.Rev) {
		m.reading.viewed = t.Rev
		m.do(state.Viewed{Thread: t.ID, Seen: t.Rev})
	}
}

func hasChanges(m *model) bool   { return m.reading.page != nil && !m.reading.page.Changes.Empty() }
func showsChanges(m *model) bool { return m.reading.page != nil && m.reading.page.ShowsChanges }

// flip switches between what changed and the whole.
func (m *model) flip() {
	r := &m.reading
	if r.page.Changes.Empty() {
		m.say("Nothing has changed since you last looked.")
		return
	}
	r.flipped = !r.flipped
}
