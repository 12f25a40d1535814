package tui

import (
	"fmt"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
	"github.com/yourcall-mcp/yourcall/tui/internal/queue"
)

func (d *decisions) edit(m *model, e decisionEntry) {
	if e.given == nil {
		d.revise(m, e, "answer", e.Answer, func(next *state.Decision, text string) { next.Answer = text })
		return
	}
	// Looking brings the thread back, if it is in the archive. Keys wait for the editor.
	id := e.given.ID
	m.mode, m.waiting, m.opening = browsing{}, true, true
	m.enqueue(queue.Job{Session: d.team, Actions: []state.Action{state.Look{Thread: id}}, Then: func(_ *state.Outcome) {
		if t := m.snap.Thread(id); t != nil && m.snap.ID == d.team.ID {
			m.reveal(id)
			m.writeReply(t)
		}
	}})
}

func (d *decisions) editQuestion(m *model, e decisionEntry) {
	d.revise(m, e, "question", e.Question, func(next *state.Decision, text string) { *next = next.Reworded(text) })
	if w := m.editor(); w != nil && len(e.Wordings) > 0 {
		w.preview = "Another question drops its " + text.Count(len(e.Wordings), "other wording") + "."
	}
}

func (d *decisions) editTopic(m *model, e decisionEntry) {
	d.revise(m, e, "topic", e.Topic, func(next *state.Decision, text string) { next.Topic = text })
}

func (d *decisions) editWordings(m *model, e decisionEntry) {
	lines := make([]string, len(e.Wordings))
	for i, wording := range e.Wordings {
		lines[i] = text.OneLine(wording)
	}
	d.revise(m, e, "wordings", strings.Join(lines, "\n"), func(next *state.Decision, text string) { next.Wordings = strings.Split(text, "\n") })
}

// revise edits one part of a decision, which the result supersedes.
func (d *decisions) revise(m *model, e decisionEntry, part, text string, set func(*state.Decision, string)) {
	if e.SupersededBy != "" {
		m.say("%s has been superseded. Edit %s.", e.ID, e.SupersededBy)
		return
	}
	key := string(e.ID) + " " + part
	w := m.jot(key, fmt.Sprintf("The %s of %s", part, e.ID), map[string]string{"wordings": "One on each line"}[part], func(text string) state.Action {
		next := e.Decision
		next.Among = nil
		set(&next, text)
		return state.Settle{Decision: next, Typed: []string{key}}
	})
	if w.onSaved = d.saved; w.Text == "" {
		w.Set(text)
	}
}

func (d *decisions) saved(m *model, o *state.Outcome) {
	d.want = o.Decided[0]
	m.say("%s", decided(o))
}

// add asks for the question, the answer and the topic in turn.
func (d *decisions) add(m *model) {
	keys := []string{"D question", "D answer", "D topic"}
	ask := func(m *model, n int, placeholder string, next func(*model)) *writing {
		w := m.jot(keys[n], fmt.Sprintf("New decision: its %s", keys[n][2:]), placeholder, func(text string) state.Action {
			if typed := m.snap.Drafts.Jottings; next == nil {
				return state.Settle{Decision: state.Decision{Question: typed[keys[0]], Answer: typed[keys[1]], Topic: text}, Typed: keys}
			}
			return state.Jot{Key: keys[n], Text: text}
		})
		w.next = next
		return w
	}
	ask(m, 0, "As an agent would ask it", func(m *model) {
		warning := ""
		if old, found := m.Store.Displaced(m.snap.Project, state.Decision{Question: m.snap.Drafts.Jottings[keys[0]]}); found {
			warning = fmt.Sprintf("%s answers this already: “%s”. Replace it? Esc leaves it as it is.", old.ID, look.Beginning(old.Answer))
		}
		ask(m, 1, "", func(m *model) {
			w := ask(m, 2, "A word or two, such as database", nil)
			w.preview, w.onSaved = warning, d.saved
		}).preview = warning
	})
}

func (d *decisions) retire(m *model, e decisionEntry) {
	switch {
	case !e.Standing():
		m.say("%s is %s.", e.ID, ended(e.Decision))
	case d.retiring != e.ID:
		d.retiring = e.ID
		m.say("Press r again to retire %s.", e.ID)
	default:
		d.retiring = ""
		m.doThen(func(m *model, _ *state.Outcome) {
			m.say("%s is retired, and answers nothing from now on. u brings it back.", e.ID)
		}, state.Retire{Decision: e.ID})
	}
}

func (d *decisions) uphold(m *model, e decisionEntry) {
	switch {
	case len(e.Conflicts) == 0:
		m.say("%s conflicts with no other decision.", e.ID)
	case d.picking != e.ID:
		d.picking = e.ID
		m.say("Press p again to pick %s over %s.", e.ID, e.Rivals())
	default:
		d.picking = ""
		m.doThen(d.saved, state.Uphold{Decision: e.ID})
	}
}

func (d *decisions) restore(m *model, e decisionEntry) {
	if e.Standing() {
		m.say("%s is not retired.", e.ID)
		return
	}
	m.doThen(func(m *model, _ *state.Outcome) { m.say("%s is in use again.", e.ID) }, state.Restore{Decision: e.ID})
}

func (d *decisions) correct(m *model, e decisionEntry) {
	switch {
	case len(e.outdated) == 0:
		m.say("Nobody has an outdated answer from %s.", e.ID)
	case d.telling != e.ID:
		d.telling = e.ID
		m.say("Press c again to send the correction to %s.", page.SomeNames(state.AskersOf(e.outdated), 3))
	default:
		d.telling = ""
		store, project := m.Store, m.snap.Project
		m.later(func() result {
			told, err := store.SendCorrection(project, state.Terminal, e.ID)
			if err != nil {
				return failure(err)
			}
			return func(m *model) {
				d.load(m, func(m *model) { m.say("Sent the correction to %s.", page.SomeNames(told, 3)) })
			}
		})
	}
}

// unfinished returns the actions that drop what was typed for a new decision, or for the one under the cursor.
func (d *decisions) unfinished(m *model) []state.Action {
	var drops []state.Action
	for key := range m.snap.Drafts.Jottings {
		if id, _, _ := strings.Cut(key, " "); id == "D" || len(d.entries) > 0 && id == string(d.entries[d.at].ID) {
			drops = append(drops, state.Jot{Key: key})
		}
	}
	return drops
}

func (d *decisions) cancel(m *model) {
	if drops := d.unfinished(m); len(drops) == 0 {
		m.say("There is no unfinished edit here.")
	} else if m.do(drops...) != nil {
		m.say("The edit is cancelled.")
	}
}
