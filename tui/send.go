package tui

import (
	"errors"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/keys"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/send"
)

// openSend opens the send screen, unless its key is the second of a pair whose first has sent.
func (a *answers) openSend() mode.Action {
	if !a.Status().Drafted && a.Now().Sub(a.sentAt) < keys.Echo {
		a.sentAt = a.Now()
		return mode.Notice(a.sentSaid)
	}
	return mode.Push{Mode: send.New(a.Context)}
}

// send sends one draft or, if only is zero, all that are not kept back.
func (a *answers) send(only state.Item) mode.Action {
	return a.sending(a.All().Send(only), func(outcomes state.Outcomes) (string, bool) { return present.Sent(a.All(), outcomes) })
}

func (a *answers) goOn() mode.Action {
	parts := []state.Part{{Session: a.Snap.Ref, Actions: []state.Action{state.GoOn{}}}}
	return a.sending(parts, func(state.Outcomes) (string, bool) { return present.WentOn, true })
}

func (a *answers) sending(parts []state.Part, report func(state.Outcomes) (said string, ok bool)) mode.Action {
	if len(parts) == 0 {
		return errors.New(present.NothingToSend) // Another view was quicker.
	}
	return mode.Do{
		Parts: parts,
		Then:  func(o state.Outcomes) mode.Action { return mode.Steps{mode.Home{}, func() { a.afterSend(o) }} },
		// A send is reported once it is on disk, and never sooner.
		Saved: func(outcomes state.Outcomes) mode.Action {
			said, ok := report(outcomes)
			if !ok {
				return errors.New(said)
			}
			a.sentSaid = said
			left, done := a.All(), a.options.OnAnswered
			for _, o := range outcomes {
				left = left.With(o.Snapshot)
			}
			if done == nil || present.StatusOf(left).Calling()+len(outcomes.Held()) > 0 {
				return mode.Notice(said)
			}
			giveBack := a.leaveWindow()
			return mode.Steps{mode.Notice(said), mode.Later(func() mode.Action {
				giveBack()
				done(outcomes.Answered())
				return nil
			})}
		},
	}
}

func (a *answers) afterSend(outcomes state.Outcomes) {
	on := a.list.Cursor
	a.sentAt, a.sentSaid = a.Now(), ""
	a.reader.Rest(slices.Contains(slices.Concat(outcomes.Sent(), outcomes.Settled()), on))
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
	} else if _, listed := a.list.First(); listed {
		a.moveBy(-look.Far)
	}
	a.list.Refold()
}
