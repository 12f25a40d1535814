package tui

import (
	"errors"
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

func (m *model) send() {
	parts, meant := m.all().Send(), hasDrafts(m)
	if !meant && m.inbox != nil {
		m.say("Nothing is staged, so nothing was sent.")
		return
	} else if !meant {
		parts = []state.Part{{Session: m.snap.Ref, Actions: []state.Action{state.Send{}}}}
	}
	outcomes := m.doParts(func(o state.Outcomes) { m.sent(o, meant) }, parts, nil)
	if outcomes == nil {
		return
	}
	m.browse()
	m.reading.cursor, m.reading.filled, m.reading.search = textCursor{}, false, ""
	if onReview(m) && slices.Contains(outcomes.Sent(), m.here()) {
		m.reading.restart()
	}
	m.keyGuard.resting, m.reading.scrolled = true, false
	if m.inbox != nil { // What was sent leaves it.
		m.moveTo("")
		m.relist()
	}
	if !slices.ContainsFunc(m.threads.shown, m.needs) {
		m.setFilter("") // It has done its job, and would hide what comes next.
		m.moveBy(-look.Far)
	}
	m.moveToNext(0, m.toAccept)
	m.moveToFirstNeed()
	if held := outcomes.Held(); len(held) > 0 {
		m.revealItem(held[0])
		m.takeNewVersion()
	}
	m.refold()
}

// sent reports a send once it is on disk, and never sooner. It was meant to take drafts, or else to be empty.
func (m *model) sent(outcomes state.Outcomes, meant bool) {
	var what []string
	sent, held := len(outcomes.Sent()), len(outcomes.Held())
	if sent > 0 {
		what = append(what, text.Count(sent, "answer"))
	}
	if outcomes.SentNote() {
		what = append(what, "your note")
	}
	said := "Sent " + look.Join(" and ", what...) + "."
	switch {
	case len(what) == 0 && held > 0:
		said = "Nothing was sent."
	case len(what) == 0 && meant:
		m.complain(errors.New("Nothing was sent: the drafts were refused, or another view has sent them."))
		return
	case len(what) == 0:
		said = "Sent: nothing to add."
	case len(outcomes) == 1:
		said = look.Join(" ", said, unheard(outcomes[0]))
	default:
		said = fmt.Sprintf("Sent %s, to %d sessions.", look.Join(" and ", what...), len(outcomes))
	}
	if held > 0 {
		said += fmt.Sprintf(" Held back %s that the agent changed: look again.", text.Count(held, "thread"))
	}
	left := m.all()
	for _, o := range outcomes {
		said, left = look.Join(" ", said, decided(o), outdatedHint(o)), left.With(o.Snapshot)
	}
	m.say("%s", said)
	if left.Unanswered()+held == 0 {
		m.done(outcomes.Answered())
	}
}

func (m *model) done(answered []string) {
	if onAnswered := m.OnAnswered; onAnswered != nil {
		m.later(func() result { onAnswered(answered); return nil })
	}
}

// unheard is a sentence for when no agent is there to take what was sent, and otherwise empty.
func unheard(o *state.Outcome) string {
	listens := slices.ContainsFunc(o.Agents, func(a state.AgentStatus) bool {
		return a.State == state.AgentListening || a.State == state.AgentWorking
	})
	if listens {
		return ""
	}
	return "No agent is listening; it goes with the next call."
}
