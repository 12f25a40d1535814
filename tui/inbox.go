package tui

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
)

// The inbox is the pane's own screen over several sessions. The model's snapshot is then that of
// the thread under the cursor, so every key that acts on one thread works as it does elsewhere.

// all returns the sessions on screen.
func (m *model) all() *state.Inbox {
	if m.inbox != nil {
		return m.inbox
	}
	return state.InboxOf(m.snap)
}

// of returns the session of one of the list's threads.
func (m *model) of(t *state.Thread) *state.Snapshot {
	if session, listed := m.threads.owners[t]; listed {
		return m.inbox.Of(session)
	}
	return m.snap
}

func (m *model) item(t *state.Thread) state.Item {
	return state.Item{Session: m.of(t).ID, Thread: t.ID}
}

// here is where the cursor is.
func (m *model) here() state.Item { return state.Item{Session: m.snap.ID, Thread: m.threads.cursor} }

// find returns a thread with its session. The thread is nil for a note, and both are if the session is not on screen.
func (m *model) find(it state.Item) (*state.Snapshot, *state.Thread) {
	snap := m.all().Of(it.Session)
	if snap == nil {
		return nil, nil
	}
	return snap, snap.Thread(it.Thread)
}

// isStaged reports whether a thread on screen has a draft.
func (m *model) isStaged(it state.Item) bool {
	snap, t := m.find(it)
	return t != nil && snap.Drafts.Of(t.ID).Staged()
}

func (m *model) needs(t *state.Thread) bool { return m.of(t).Needs(t) }

// goTo is moveTo for a thread that may be in another of the inbox's sessions.
func (m *model) goTo(it state.Item) {
	if snap := m.all().Of(it.Session); snap != nil && snap.ID != m.snap.ID {
		m.moveTo("")
		m.snap, m.threads.session, m.written = snap, snap.ID, nil
		m.keyGuard.until = m.now().Add(-1) // What it remembers is of the other session.
		m.enqueue(queue.Job{})             // The queue must go on reading this one.
	}
	m.moveTo(it.Thread)
}

// inboxRows returns a heading for each agent, over its threads.
func (m *model) inboxRows(filter state.Filter) (rows []row, shown []*state.Thread, owners map[*state.Thread]string) {
	rows, owners = []row{}, map[*state.Thread]string{}
	for _, g := range m.inbox.Groups(filter, m.here()) {
		rows = append(rows, row{group: &g})
		for _, t := range g.Threads {
			rows, owners[t] = append(rows, row{thread: t}), g.Snapshot.ID
		}
		shown = append(shown, g.Threads...)
	}
	return rows, shown, owners
}

// toggleInbox opens the inbox, or goes back to the session that it was opened from. Keys wait for either.
func (m *model) toggleInbox() {
	if m.inbox == nil {
		m.beforeInbox, m.waiting, m.opening = m.snap.Ref, true, true
		m.enqueue(queue.Job{Session: m.snap.Ref, Inbox: true})
	} else if m.beforeInbox.ID != "" {
		m.open(m.beforeInbox)
	} else {
		m.open(m.snap.Ref)
	}
}

// nextAgent goes to the first thread under the inbox's next heading.
func (m *model) nextAgent() {
	rows, at := m.threads.rows, m.threads.row()
	for i := range rows {
		heading := (at + 1 + i) % len(rows)
		if next := heading + 1; rows[heading].group != nil && next < len(rows) && rows[next].thread != nil {
			m.goTo(m.item(rows[next].thread))
			return
		}
	}
	m.say("No agent needs you.")
}

// showAgent takes the person to the terminal of the thread's agent.
func (m *model) showAgent(t *state.Thread) {
	show, agent := m.ShowAgent, m.snap.AgentOf(t)
	if show == nil {
		m.say("No agent's terminal can be reached from here.")
		return
	}
	// Through the queue: a popup ends with this, and the keys before it must be on disk.
	m.enqueue(queue.Job{Then: func(_ *state.Outcome) {
		m.report(func() (string, error) { return "", show(agent) })
	}})
}

// inboxKeys come before the rows for the same keys, which need a session.
func inboxKeys() []binding {
	nowhere := bind(inList|inReview, "n R Q D", "", "", call(func(m *model) {
		m.say("That goes to one project, and no thread is open here. Press p to pick a session.")
	}))
	nowhere.only = func(m *model) bool { return m.inbox != nil && !hasThread(m) }
	next := bind(inList, "]", "", "", call((*model).nextAgent))
	next.only = func(m *model) bool { return m.inbox != nil }
	return []binding{nowhere, next}
}

func (m *model) groupHeading(g *state.Group, width int) string {
	style := m.Dim
	if g.Blocked {
		style = m.Warn
	}
	about := style(look.Clean(g.About(m.now())))
	if g.Note {
		about = look.Join(m.Faint(" · "), about, m.Good("✎ note"))
	}
	name := look.Cut(look.Clean(g.Name), max(width/2, width-look.Width(about)-4))
	return " " + look.Cut(m.Accent(m.Bold(name))+"  "+about, width-2)
}

func (m *model) inboxHeading() heading {
	h := heading{name: "Inbox", staged: stagedWords(m.inbox)}
	if m.inbox.Unanswered() > 0 {
		h.turn = m.Accent("your turn")
	}
	blocked := 0
	for _, r := range m.threads.rows {
		if r.group != nil && r.group.Blocked {
			blocked++
		}
	}
	if blocked > 0 {
		h.agents = m.Warn(text.Count(blocked, "agent") + " blocked")
	}
	h.brief = h.agents
	return h
}

func (m *model) emptyInbox(width int) []string {
	return slices.Concat([]string{m.Bold("Nothing needs you."), ""},
		look.Wrap("Whatever an agent asks, in any project, appears here. While this is on screen, no other pane opens.", width, m.Dim))
}
