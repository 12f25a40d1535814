package tui

import (
	"strconv"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/editor"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/send"
)

// answers stages and sends what the person says to the threads, and leads on from each answer.
type answers struct {
	*threads
	editors *editor.Factory
	options *Options
	window  *window
	// answered is the thread that a key last answered.
	answered state.Item
	// sentAt is the time of the last send, and sentSaid its report.
	sentAt   time.Time
	sentSaid string
}

// pressDigit chooses or, where there is nothing to choose, starts the reply with that digit.
func (a *answers) pressDigit(t *state.Thread, number int) mode.Action {
	if len(t.Offering(a.Snap.Drafts.Of(t.ID)).Choices()) == 0 && !t.Finished() {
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
	c, err := present.Numbered(t, a.Snap.Drafts.Of(t.ID), number)
	if err != nil {
		return mode.Notice(err.Error())
	}
	wasHeld := a.Snap.Drafts.Of(t.ID).Flagged(t)
	return a.stage(t, state.Pick{Thread: t.ID, Choice: c.Value, Seen: a.reader.Seen(t)}, func() mode.Action {
		switch {
		case a.reader.Outdated():
			return mode.Say("The agent has a newer version, so this answer will not be sent. Press {new_version} to see what changed.")
		case wasHeld && a.reader.HasUnseen():
			return mode.Steps{a.reader.ShowUnseen, mode.Say("This is what changed. Choose again, or press {same_answer} for the same answer.")}
		case t.Multi:
			return nil
		}
		return a.moveOn
	})
}

const justChanged = "The agent changed %s, so this answer will not be sent. Read it, then press {same_answer} for the same answer."

// stage does an action that answers a thread, says so if the answer is held, and then does another.
func (a *answers) stage(t *state.Thread, action state.Action, then mode.Action) mode.Action {
	it := a.item(t.ID)
	return mode.Steps{mode.Act(action), mode.Answered(it), func() mode.Action {
		if r := a.Find(it); r.Thread != nil && r.Mark() == present.Held {
			return mode.Say(justChanged, t.ID)
		}
		return nil
	}, then}
}

// moveOn follows an answer: back to the diff that led here, to the next thread that needs one, or to the send screen.
func (a *answers) moveOn() mode.Action {
	a.reader.Marked = 0
	if a.onDetour() && a.list.Cursor == a.detour.To {
		return a.toMarkedAndBack()
	}
	if a.goToFound(a.list.Next(a.list.Cursor)) {
		return nil
	}
	return a.offerSend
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
		return mode.Steps{a.takeNewVersion, mode.Say("This is the new version. Press {same_answer} again for the same answer.")}
	case a.reader.HasUnseen():
		return mode.Steps{a.reader.ShowUnseen, mode.Say("This is what changed. Press {same_answer} again for the same answer.")}
	case a.reader.SeenToKeep() < t.Rev:
		return mode.Say("%s has only just changed again. Read it, then press {same_answer}.", t.ID)
	}
	return mode.Do{Actions: []state.Action{state.Look{Thread: t.ID, Seen: t.Rev}}, Then: func(o state.Outcomes) mode.Action {
		if o[0].Said != "" {
			return mode.Notice(o[0].Said)
		}
		return a.moveOn
	}}
}

func discard(t *state.Thread) mode.Action {
	return mode.Steps{mode.Act(state.Discard{Thread: t.ID}), mode.Say("%s Press {undo} to bring it back.", present.Discarded(t.ID))}
}

func (a *answers) undo() mode.Action {
	parts, err := a.All().Undo(a.Burst)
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
