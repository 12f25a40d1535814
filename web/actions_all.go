package web

import (
	"cmp"
	"net/http"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// onAll is an action that has a part in each session that the page shows. Report says what came of those that were done.
func onAll(partsFor func(call) ([]state.Part, error), report func(call, state.Outcomes) response) action {
	return action{spansSessions: true, run: func(c call) (response, error) {
		parts, err := partsFor(c)
		if err != nil {
			return response{}, err
		}
		outcomes, err := state.DoParts(parts, c.do)
		if len(outcomes) == 0 {
			return response{}, err
		}
		resp := report(c, outcomes)
		resp.Step = outcomes[0].Step
		if err != nil {
			resp.Said += " " + err.Error()
		}
		return resp, nil
	}}
}

func (c call) sent(outcomes state.Outcomes) (resp response) {
	in := c.page.all()
	resp.Said, _ = present.Sent(in, outcomes)
	for _, o := range outcomes {
		in = in.With(o.Snapshot)
	}
	filter, _ := state.ParseFilter(c.Filter) // The list says what is wrong with it.
	on := state.ParseItem(c.page.ID, string(c.Thread))
	if next, found := present.ListOf(in, filter, on).AfterSend(outcomes, on); found {
		resp.Go = c.page.key(next)
	}
	return resp
}

func (c call) undone(outcomes state.Outcomes) response {
	resp := response{Said: present.Undone(outcomes)}
	if touched := outcomes.Touched(); len(touched) > 0 {
		resp.Go = c.page.key(touched[0])
	}
	return resp
}

func (call) answeredAll(outcomes state.Outcomes) response {
	return response{Said: present.AnsweredAll(outcomes)}
}

func (c call) send() ([]state.Part, error) {
	var only state.Item
	if c.Only != nil {
		only = state.ParseItem(c.page.ID, *c.Only)
	}
	parts := c.page.all().Send(only)
	if len(parts) == 0 {
		return nil, problemf(http.StatusConflict, present.NothingToSend)
	}
	return parts, nil
}

func (c call) undo() ([]state.Part, error) {
	in := c.page.all()
	if c.Step != "" {
		return in.UndoStep(c.Step)
	}
	return in.Undo(c.Burst)
}

// answerAll answers those of the threads shown that the filter matches: the list may be from before it was typed.
func (c call) answerAll() ([]state.Part, error) {
	filter, err := state.ParseFilter(c.Filter)
	if err != nil {
		return nil, err
	}
	in, shown := c.page.all(), map[state.Item]int{}
	filter = in.Narrowed(filter)
	for key, seen := range c.Shown {
		it := state.ParseItem(c.page.ID, key)
		if t := cmp.Or(in.Of(it.Session), blankSession()).Thread(it.Thread); t != nil && filter.Match(t) {
			shown[it] = seen
		}
	}
	return in.AnswerAll(shown, state.AnswerAll{Number: c.Number, Status: c.Status, Recommendation: c.Number == 0 && c.Status == ""})
}
