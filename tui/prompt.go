package tui

import (
	"cmp"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// prompt is a mode that waits for one key, under a question.
type prompt struct {
	*mode.Context
	question string
	keys     []mode.Binding
}

func ask(c *mode.Context, question string, keys ...mode.Binding) mode.Action {
	return mode.Push{Mode: &prompt{c, question, append(keys, mode.Bind("back quit", mode.Home{}).Footer("cancel", 5))}}
}

func (p *prompt) Keys() []mode.Binding { return p.keys }

func (p *prompt) Panel(width, _ int) ([]string, *tea.Cursor) {
	return look.Indent(" ", look.Wrap(p.question, width-2, p.Bold)), nil
}

// askOption returns the key that asks for the number of an option, and then applies to that. Final is set if that tells the agent at once.
func (a *answers) askOption(question string, apply func(*state.Option) mode.Action, final bool) func(*state.Thread) mode.Action {
	return func(t *state.Thread) mode.Action {
		pick := func(number int) mode.Action {
			if number < 1 || number > len(t.Options) {
				return mode.Steps{mode.Home{}, mode.Say("%s has %s.", t.ID, text.Count(len(t.Options), "option"))}
			}
			a.reader.Marked = 0
			return mode.Steps{mode.Home{}, apply(&t.Options[number-1])}
		}
		number := mode.Digits(len(t.Options), pick).Footer("option", 9)
		number.Final = final
		return ask(a.Context, question, number,
			mode.Pair("next", "previous", a.reader.Walk).FooterIf(len(t.Choices()) > 9, "walk", 4),
			mode.Pages(a.reader.ScrollPages),
			mode.Bind("confirm", func() mode.Action { return pick(a.reader.Marked) }))
	}
}

func (a *answers) eliminate(o *state.Option) mode.Action {
	if o.Status == state.Eliminated {
		return mode.Do{Actions: []state.Action{state.BringBack{Option: o.ID}}, Then: func(back state.Outcomes) mode.Action {
			i := slices.IndexFunc(back[0].Thread(o.ID.Thread()).Options, func(now state.Option) bool { return now.ID == back[0].Added })
			return mode.Say("'%s' is back, as choice %d.", o.Label, i+1)
		}}
	}
	w := a.editors.Jot(state.ReasonKey(o.ID), fmt.Sprintf("Eliminate '%s'", o.Label), "Why? (optional)", func(reason string) state.Action {
		return state.Eliminate{Option: o.ID, Reason: reason}
	})
	return mode.Steps{mode.Try{Action: state.Eliminate{Option: o.ID}}, mode.Push{Mode: w}}
}

func recommend(o *state.Option) mode.Action { return mode.Act(state.Recommend{Option: o.ID}) }

// askBulk asks for the answer to give to all that are shown now. With a mistake in the filter
// it answers none, but still takes the next key, which must not fall on one thread.
func (a *answers) askBulk(open *state.Thread) mode.Action {
	var b present.Bulk
	_, mistake := state.ParseFilter(a.list.Filter)
	if mistake == nil {
		b = a.list.Bulk()
	}
	if _, taken := b.Threads[a.item(open.ID)]; taken {
		b.Threads[a.item(open.ID)] = a.reader.Seen(open)
	}
	all := func(answer state.AnswerAll) mode.Action {
		return mode.Steps{mode.Home{}, func() mode.Action {
			parts, err := a.All().AnswerAll(b.Threads, answer)
			if err = cmp.Or(mistake, err); err != nil {
				return err
			}
			return mode.Do{Parts: parts, Then: func(o state.Outcomes) mode.Action {
				a.goToFirstNeed()
				return mode.Steps{mode.Say("%s Press {undo} to take it back.", present.AnsweredAll(o)), a.offerSend}
			}}
		}}
	}
	choices := 0
	for _, c := range b.Choices {
		choices = c.Number
	}
	return ask(a.Context, bulkQuestion(b, mistake),
		mode.Digits(choices, func(n int) mode.Action { return all(state.AnswerAll{Number: n}) }).FooterIf(choices > 0, "choice", 9),
		mode.Bind("recommend", all(state.AnswerAll{Recommendation: true})).FooterIf(b.Recommended > 0, "recommended", 6),
		mode.Bind("resolve", all(state.AnswerAll{Status: state.Resolved})).Footer("resolve", 8),
		mode.Bind("defer", all(state.AnswerAll{Status: state.Deferred})).Footer("defer", 7))
}

func bulkQuestion(b present.Bulk, mistake error) string {
	switch all := "Answer " + text.Count(b.Unanswered, "unanswered thread"); {
	case mistake != nil:
		return mistake.Error()
	case b.Unanswered+b.Finished == 0:
		return "Every thread shown has an answer already."
	case b.Finished == 0:
		return all + ":"
	case b.Unanswered == 0:
		return fmt.Sprintf("Resolve %s:", text.Count(b.Finished, "finished thread"))
	default:
		return fmt.Sprintf("%s; resolving also takes %d finished:", all, b.Finished)
	}
}
