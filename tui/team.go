package tui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// makeStanding marks the answer under the cursor. A digit moves the cursor on,
// so where that has none it takes the answer just given.
func (m *model) makeStanding() {
	var t *state.Thread
	if r, reviewing := m.mode.(*review); reviewing {
		t = r.thread(m)
	} else if t = m.aimedAt(); t != nil && m.snap.Needs(t) && m.isStaged(m.answered) {
		if m.answered.Session != m.snap.ID {
			m.revealItem(m.answered)
		}
		t = m.snap.Thread(m.answered.Thread)
	}
	switch {
	case t != nil && m.toggleFollowing(t):
	case t != nil && m.snap.Drafts.Topic(t.ID) != "":
		if m.do(state.Stand{Thread: t.ID, Off: true}) != nil {
			m.say("The answer to %s is a one-off again.", t.ID)
		}
	case t == nil || !m.snap.Drafts.Of(t.ID).Staged() && !t.HasAnswer():
		m.say("Answer first. S then makes that answer a standing decision.")
	default:
		w := m.jot(state.Stand{Thread: t.ID}.JotKey(), fmt.Sprintf("Make the answer to %s standing", t.ID), "Topic, such as database (optional)",
			func(topic string) state.Action { return state.Stand{Thread: t.ID, Topic: topic} })
		if !m.snap.Drafts.Of(t.ID).Staged() {
			w.preview = "The decision will say:\n" + t.WouldStand()
		}
		w.OneLine, w.onSaved = true, func(m *model, o *state.Outcome) {
			m.say("%s", cmp.Or(decided(o), fmt.Sprintf("The answer to %s becomes a standing decision once it is sent.", t.ID)))
		}
	}
}

// decided reports the decisions that a call made or retired, or is "".
func decided(o *state.Outcome) string {
	var said []string
	if len(o.Decided) == 1 {
		said = append(said, fmt.Sprintf("Saved as decision %s.", o.Decided[0]))
	} else if len(o.Decided) > 1 {
		said = append(said, fmt.Sprintf("Saved %d decisions.", len(o.Decided)))
	}
	for _, id := range o.Retired {
		said = append(said, fmt.Sprintf("%s is retired.", id))
	}
	return strings.Join(said, " ")
}

// outdatedHint names those who still have the answer that a send has changed, or is "".
func outdatedHint(o *state.Outcome) string {
	if len(o.Outdated) == 0 {
		return ""
	}
	return fmt.Sprintf("The old answer went to %s: D shows how to tell them.", page.SomeNames(o.Outdated, 3))
}
