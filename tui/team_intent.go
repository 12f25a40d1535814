package tui

import (
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// teamKeys come before the rows for the same keys, which would reach no teammate.
func teamKeys() []binding {
	askBack := bind(inThread|inReview, "Q", "", "", call((*model).askBack))
	askBack.only = func(m *model) bool {
		t := m.draftInView()
		return m.snap.OnlyTeammates() || t != nil && len(t.Questions) > 0
	}
	unheard := bind(inThread|inReview, "n R", "", "", call(func(m *model) { m.complain(state.ErrNobodyHears) }))
	unheard.only = func(m *model) bool { return m.snap.OnlyTeammates() && m.scope() != inText }
	return []binding{askBack, unheard}
}

// draftInView returns the thread under the cursor, of the review or of the list, or nil.
func (m *model) draftInView() *state.Thread {
	if r, reviewing := m.mode.(*review); reviewing {
		return r.thread(m)
	}
	return m.current()
}

func (m *model) askBack() {
	t := m.draftInView()
	if _, reviewing := m.mode.(*review); !reviewing {
		t = m.aimedAt()
	}
	if t == nil {
		m.complain(state.ErrNobodyHears)
	} else if text, _ := m.snap.Drafts.Of(t.ID).TextAt(""); text == "" {
		m.writeReply(t)
	} else {
		m.do(state.AskBack{Thread: t.ID, Off: m.Store.Consequence(m.snap, t).AsksBack})
	}
}

// toggleFollowing is what S does on a draft that would change a decision. It reports whether t has such a draft.
func (m *model) toggleFollowing(t *state.Thread) bool {
	c := m.Store.Consequence(m.snap, t)
	if c.Decision == "" || c.Topic != "" {
		return false
	}
	m.do(state.KeepDecision{Thread: t.ID, Off: c.Kept})
	return true
}

// replyHint is the placeholder of a reply.
func replyHint(t *state.Thread) string {
	if len(t.Questions) == 0 {
		return ""
	}
	return "Your answer, or end with ? to ask back"
}

// draftGist is [gistWithComments] for a draft, which on a teammate's question says whether it answers.
func draftGist(snap *state.Snapshot, t *state.Thread, otherwise string) string {
	switch d := snap.Drafts.Of(t.ID); {
	case len(t.Questions) == 0 || len(d.Choices) > 0 || d.Status != "":
		return otherwise
	case d.WouldAskBack(t):
		return "ask back"
	}
	return "answer"
}

// noQuestions is the team's queue while it is empty.
func (m *model) noQuestions(width int) []string {
	lines := append([]string{m.Bold("No questions yet."), ""}, look.Wrap("What your teammates' agents ask appears here, oldest first.", width, m.Dim)...)
	return append(append(lines, ""), look.Wrap("Press D to settle a question ahead of time.", width, m.Dim)...)
}
