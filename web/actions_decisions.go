package web

import (
	"net/http"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// onDecision is an action on the request's decision, which is blank if it names none.
func onDecision(run func(call, state.Decision) (response, error)) action {
	return action{run: func(c call) (response, error) {
		if c.Decision == "" {
			return run(c, state.Decision{})
		}
		d, err := c.server.store.Decision(c.page.Project, c.Decision)
		if err != nil {
			return response{}, err
		}
		d.Among = nil
		return run(c, d)
	}}
}

// shownFirst is an action on a decision that is done only once the person has confirmed what show says of it.
func shownFirst(show func(state.Decision) present.Change, of func(state.DecisionID) state.Action) action {
	return onDecision(func(c call, d state.Decision) (response, error) {
		if c.Confirmed {
			return c.apply(of(d.ID))
		}
		return response{Change: new(show(d))}, nil
	})
}

// settle makes a decision, or supersedes one, once the person has confirmed it. Typed is as in [state.Settle].
func (c call) settle(d state.Decision, typed ...string) (response, error) {
	if c.Confirmed {
		return c.apply(state.Settle{Decision: d, Typed: typed})
	}
	displaced, _ := c.server.store.Displaced(c.page.Project, d)
	return response{Change: new(present.Settling(d, displaced))}, nil
}

func (c call) saveForm(d state.Decision) (response, error) {
	d = d.Reworded(c.Question)
	d.Topic, d.Answer = c.Topic, c.Text
	return c.settle(d, present.DecisionKeys(d.ID)...)
}

func (c call) forgetWording(d state.Decision) (response, error) {
	if c.Number < 0 || c.Number >= len(d.Wordings) {
		return response{}, problemf(http.StatusBadRequest, "%s has no such wording. Reload the page.", d.ID)
	}
	d.Wordings = slices.Delete(slices.Clone(d.Wordings), c.Number, c.Number+1)
	return c.settle(d)
}

// cancelDecision drops what was typed in a decision's form.
func (c call) cancelDecision() (response, error) {
	return c.apply(lists.Map(present.DecisionKeys(c.Decision), func(key string) state.Action { return state.Jot{Key: key} })...)
}

func (c call) correct(d state.Decision) (response, error) {
	if !c.Confirmed {
		outdated, err := c.server.store.Outdated(c.page.Project)
		return response{Change: new(present.Correcting(d, outdated[d.ID]))}, err
	}
	told, err := c.server.store.SendCorrection(c.page.Project, state.Browser, d.ID)
	return response{Said: present.Corrected(told)}, err
}
