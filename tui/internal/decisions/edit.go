package decisions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

func (d *Screen) overrule(e entry) mode.Action { return Overrule{d.team, e.answer.ID} }

func (d *Screen) editAnswer(e entry) mode.Action {
	return mode.Push{Mode: d.revise(e, "answer", present.AnswerToEdit(e.Decision.Decision), func(next *state.Decision, text string) { next.Answer = text })}
}

func (d *Screen) editQuestion(e entry) mode.Action {
	w := d.revise(e, "question", e.Question, func(next *state.Decision, text string) { *next = next.Reworded(text) })
	if len(e.Wordings) > 0 {
		w.Preview = "Another question drops its " + text.Count(len(e.Wordings), "other wording") + "."
	}
	return mode.Push{Mode: w}
}

func (d *Screen) editTopic(e entry) mode.Action {
	return mode.Push{Mode: d.revise(e, "topic", e.Tag(), func(next *state.Decision, text string) { next.Topic = text })}
}

func (d *Screen) editWordings(e entry) mode.Action {
	lines := strings.Join(lists.Map(e.Wordings, text.OneLine), "\n")
	w := d.revise(e, "wordings", lines, func(next *state.Decision, text string) { next.Wordings = strings.Split(text, "\n") })
	w.Placeholder = "One on each line"
	return mode.Push{Mode: w}
}

// revise returns an editor of one part of a decision, which the result supersedes.
func (d *Screen) revise(e entry, part, text string, set func(*state.Decision, string)) *editor.Editor {
	key := present.DecisionKey(e.ID, part)
	w := d.editors.Jot(key, fmt.Sprintf("The %s of %s", part, e.ID), "", func(text string) state.Action { return state.Jot{Key: key, Text: text} })
	w.Confirmed = func() mode.Action {
		next := e.Decision.Decision
		next.Among = nil
		set(&next, w.Text)
		return d.settle(state.Settle{Decision: next, Typed: []string{key}})
	}
	w.Set(cmp.Or(w.Text, text))
	return w
}

func (d *Screen) saved(o state.Outcomes) mode.Action {
	d.want = o[0].Decided[0]
	return mode.Notice(present.Decided(o[0]))
}

// settle shows a decision, with any that it would displace, and makes it once that is confirmed.
func (d *Screen) settle(s state.Settle) mode.Action {
	store, project := d.store, d.Snap.Project
	return mode.Steps{mode.Try{Action: s}, func() mode.Action {
		return mode.Await(func() mode.Action {
			displaced, _ := store.Displaced(project, s.Decision)
			return d.confirm(present.Settling(s.Decision, displaced), mode.Do{Actions: []state.Action{s}, Saved: d.saved}, s.Typed...)
		})
	}}
}

// add asks for the question, the answer and the topic in turn.
func (d *Screen) add() mode.Action {
	settle := func() mode.Action {
		made := state.Decision{Question: d.typed("question"), Answer: d.typed("answer"), Topic: d.typed("topic")}
		return d.settle(state.Settle{Decision: made, Typed: present.DecisionKeys("")})
	}
	return d.askPart("question", "As an agent would ask it, or nothing for a rule", func() mode.Action {
		return d.askPart("answer", "", func() mode.Action { return d.askPart("topic", "Such as database (optional)", settle) })
	})
}

// typed returns a part of the new decision.
func (d *Screen) typed(part string) string {
	return d.Snap.Drafts.Jottings[present.DecisionKey("", part)]
}

func (d *Screen) askPart(part, placeholder string, next func() mode.Action) mode.Action {
	key := present.DecisionKey("", part)
	w := d.editors.Jot(key, "New decision: its "+part, placeholder, func(text string) state.Action { return state.Jot{Key: key, Text: text} })
	w.Confirmed = next
	return mode.Push{Mode: w}
}

// doAndSay says its words once the action is on disk.
func doAndSay(action state.Action, format string, a ...any) mode.Action {
	return mode.Do{Actions: []state.Action{action}, Saved: func(state.Outcomes) mode.Action { return mode.Say(format, a...) }}
}

func (d *Screen) retire(e entry) mode.Action {
	return d.confirm(present.Retiring(e.Decision.Decision), doAndSay(state.Retire{Decision: e.ID}, "%s {restore} brings it back.", present.Retired(e.ID)))
}

func (d *Screen) uphold(e entry) mode.Action {
	return d.confirm(present.Upholding(e.Decision.Decision), mode.Do{Actions: []state.Action{state.Uphold{Decision: e.ID}}, Saved: d.saved})
}

func (d *Screen) restore(e entry) mode.Action {
	return d.confirm(present.Restoring(e.Decision.Decision), doAndSay(state.Restore{Decision: e.ID}, "%s", present.Restored(e.ID)))
}

func (d *Screen) correct(e entry) mode.Action {
	store, project := d.store, d.Snap.Project
	return d.confirm(present.Correcting(e.Decision.Decision, e.Outdated), mode.Later(func() mode.Action {
		told, err := store.SendCorrection(project, state.Terminal, e.ID)
		if err != nil {
			return err
		}
		return func() mode.Action { return d.Load(mode.Notice(present.Corrected(told))) }
	}))
}

// unfinished returns the actions that drop what was typed for a new decision, or for that one.
func (d *Screen) unfinished(id state.DecisionID) (drops []state.Action) {
	for key := range d.Snap.Drafts.Jottings {
		if slices.Contains(present.DecisionKeys(""), key) || slices.Contains(present.DecisionKeys(id), key) {
			drops = append(drops, state.Jot{Key: key})
		}
	}
	return drops
}
