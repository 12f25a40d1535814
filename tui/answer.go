package tui

import (
	"errors"
	"slices"
	"strconv"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/send"
)

// answers stages and sends what the person says to the threads, and leads on from each answer.
type answers struct {
	*threads
	editors *editor.Factory
	// answered is the thread that a key last answered.
	answered state.Item
}

// pressDigit chooses or, where there is nothing to choose, starts the reply with that digit.
func (a *answers) pressDigit(t *state.Thread, number int) mode.Action {
	if len(t.Choices()) == 0 && !t.Finished() {
		w := a.reply(t)
		return mode.Steps{mode.Push{Mode: w}, w.Put(strconv.Itoa(number))}
	}
	return a.choose(t, number)
}

func (a *answers) enter(t *state.Thread) mode.Action {
	if a.reader.Marked > 0 {
		return a.choose(t, a.reader.Marked)
	}
	return a.writeReply(t)
}

func (a *answers) choose(t *state.Thread, number int) mode.Action {
	c, err := present.Numbered(t, number)
	if err != nil {
		return mode.Notice(err.Error())
	}
	wasHeld := a.Snap.Drafts.Of(t.ID).Flagged(t)
	return a.stage(t, state.Pick{Thread: t.ID, Choice: c.Value, Seen: a.reader.Seen(t)}, func() mode.Action {
		switch {
		case a.reader.Outdated():
			return mode.Say("Staged, but held back: the agent has a newer version. Press U to see what changed.")
		case wasHeld && a.reader.HasUnseen():
			return mode.Steps{a.reader.ShowUnseen, mode.Say("This is what changed. Choose again, or press K to keep your answer.")}
		case t.Multi:
			return nil
		}
		return a.moveOn
	})
}

// stage does an action that answers a thread, says so if the answer is held, and then does another.
func (a *answers) stage(t *state.Thread, action state.Action, then mode.Action) mode.Action {
	it := a.item(t.ID)
	return mode.Steps{mode.Act(action), mode.Answered(it), func() mode.Action {
		if r := a.Find(it); r.Thread != nil && r.Mark() == present.Held {
			return mode.Say("Staged, but held back: the agent changed %s. Read it, then press K to keep your answer.", t.ID)
		}
		return nil
	}, then}
}

// moveOn follows an answer: to the next thread that needs one, with the field open if that takes only words, or to the send screen.
func (a *answers) moveOn() mode.Action {
	from := a.current()
	a.reader.Marked = 0
	if !a.goToFound(a.list.Next(a.list.Cursor)) {
		return a.offerSend
	}
	// After an answer to a teammate the next key is often S, and a topic.
	mayStand := from != nil && len(from.Questions) > 0
	t := a.current()
	if mayStand || !a.Snap.Needs(t) || len(t.Choices()) > 0 || a.Snap.Drafts.Of(t.ID) != nil {
		return nil
	}
	w := a.reply(t)
	w.Placeholder, w.Opening.Unasked = "Your answer. Esc leaves it for later", a.Now()
	return mode.Push{Mode: w}
}

// offerSend opens the send screen once every unanswered thread has a draft.
func (a *answers) offerSend() mode.Action {
	if !a.Status().Complete() {
		return nil
	}
	return mode.Steps{mode.Home{}, mode.Push{Mode: send.Unasked(a.Context)}}
}

// toggle returns the key that stages a status, or takes it back.
func (a *answers) toggle(status state.Status) func(*state.Thread) mode.Action {
	return func(t *state.Thread) mode.Action {
		return a.stage(t, state.Toggle{Thread: t.ID, Status: status, Seen: a.reader.Seen(t)}, func() mode.Action {
			if a.Find(a.answered).Dismissed(a.Status()) {
				return a.moveOn
			}
			return nil
		})
	}
}

// keep lets a held draft go with the next send, once all that has changed has been in the window.
func (a *answers) keep(t *state.Thread) mode.Action {
	switch {
	case a.reader.Outdated():
		return mode.Steps{a.takeNewVersion, mode.Say("This is the new version. Press K again to keep your answer.")}
	case a.reader.HasUnseen():
		return mode.Steps{a.reader.ShowUnseen, mode.Say("This is what changed. Press K again to keep your answer.")}
	case a.reader.SeenToKeep() < t.Rev:
		return mode.Say("%s has only just changed again. Read it, then press K.", t.ID)
	}
	return mode.Do{Actions: []state.Action{state.Look{Thread: t.ID, Seen: t.Rev}}, Then: func(o state.Outcomes) mode.Action {
		if o[0].Said != "" {
			return mode.Notice(o[0].Said)
		}
		return a.moveOn
	}}
}

func discard(t *state.Thread) mode.Action {
	return mode.Steps{mode.Act(state.Discard{Thread: t.ID}), mode.Say("%s Press u to bring it back.", present.Discarded(t.ID))}
}

// undo is the key for that. The shell knows how many steps it takes back.
type undo struct{}

func (a *answers) undo(steps int) mode.Action {
	parts, err := a.All().Undo(steps)
	if err != nil {
		return err
	}
	// Only the disk knows whether an agent has seen a move by now, so its word is the last.
	say := func(o state.Outcomes) mode.Action { return mode.Notice(present.Undone(o)) }
	return mode.Do{Parts: parts, Saved: say, Then: func(o state.Outcomes) mode.Action {
		if len(o.Touched()) == 0 {
			return say(o)
		}
		return mode.Steps{say(o), mode.Home{}, func() { a.reveal(o.Touched()[0]) }}
	}}
}

// send sends every draft or, with none, says that the person has nothing to add. Done is told who was answered if nothing is left.
func (a *answers) send(done func(agents []string)) mode.Action {
	parts, meant := a.All().Send(), hasDrafts(a.All())
	if !meant {
		parts = []state.Part{{Session: a.Snap.Ref, Actions: []state.Action{state.Send{}}}}
	}
	return mode.Do{
		Parts: parts,
		Then:  func(o state.Outcomes) mode.Action { return mode.Steps{mode.Home{}, func() { a.afterSend(o) }} },
		// A send is reported once it is on disk, and never sooner.
		Saved: func(outcomes state.Outcomes) mode.Action {
			left := a.All()
			said, ok := present.Sent(left, outcomes, meant)
			if !ok {
				return errors.New(said)
			}
			for _, o := range outcomes {
				left = left.With(o.Snapshot)
			}
			if done == nil || present.StatusOf(left).Unanswered+len(outcomes.Held()) > 0 {
				return mode.Notice(said)
			}
			return mode.Steps{mode.Notice(said), mode.Later(func() mode.Action { done(outcomes.Answered()); return nil })}
		},
	}
}

func (a *answers) afterSend(outcomes state.Outcomes) {
	on := a.list.Cursor
	a.reader.Rest(slices.Contains(outcomes.Sent(), on))
	a.guard.resting = true
	if a.Inbox != nil { // What was sent leaves it.
		a.goTo(a.item(""))
		a.relist()
	}
	if _, needed := a.list.FirstNeed(); !needed {
		a.setFilter("") // It has done its job, and would hide what comes next.
	}
	if next, found := a.list.AfterSend(outcomes, on); found {
		a.visit(next)
	} else {
		a.moveBy(-look.Far)
	}
	a.list.Refold()
}
