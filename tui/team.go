package tui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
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
		w.oneLine, w.onSaved = true, func(m *model, o *state.Outcome) {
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
	return fmt.Sprintf("The old answer went to %s: D shows how to tell them.", someNames(o.Outdated, 3))
}

// askers is who asked a thread, in the place of its tags.
func (l look) askers(t *state.Thread) string {
	names := t.Askers()
	if len(names) > 1 {
		return l.dim(fmt.Sprintf("%s +%d", cut(clean(names[0]), 8), len(names)-1))
	}
	return l.dim(cut(clean(names[0]), 20))
}

// teamFacts says who asked and when, and who has the answer.
func (s *page) teamFacts(t *state.Thread) []string {
	var facts []string
	if names := t.Askers(); len(names) > 0 {
		facts = append(wrap("from "+someNames(names, 5), s.width, s.dim), s.dim("asked "+s.when(t.Created)))
	}
	if len(t.Questions) > 1 && len(t.Messages) > 0 {
		facts = append(facts, s.dim(fmt.Sprintf("%d of %d told", t.Told(), len(t.Questions))))
	}
	if t.Team.Escalated {
		facts = append(facts, s.warn("wants your own answer"))
	}
	return facts
}

// citations writes the decision that answered a thread, and the one that is on offer.
func (s *page) citations(t *state.Thread) {
	cite := func(heading string, c state.Citation) {
		s.gap()
		s.add("", flow([]string{heading, s.dim(clean(c.Topic))}, s.width)...)
		s.words(s.faint("│ "), c.Matched, s.dim)
		s.words(s.faint("│ "), c.Answer, plain)
	}
	if c := t.Team.Automatic; c.Decision != "" {
		cite(s.bold("§ Answered automatically by "+string(c.Decision)), c)
		if !t.Overruled() {
			s.words("", "To overrule it, reply: the asker gets a correction.", s.dim)
		}
	}
	if c := t.Team.Suggested; c.Decision != "" && !t.HasAnswer() && len(t.QuickReplies) > 0 {
		cite(s.accent(s.bold(fmt.Sprint(len(t.Options)+1)))+" "+s.bold(string(c.Decision)+" may answer this"), c)
	} else if c := t.Team.Followed; c.Decision != "" {
		cite(s.bold("§ "+string(c.Decision)), c)
	}
}
