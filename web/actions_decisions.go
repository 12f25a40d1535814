package web

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
)

// decision returns the one to change, which is blank if the request names none.
func (c call) decision() (d state.Decision, err error) {
	if c.Decision != "" {
		d, err = c.server.store.Decision(c.page.Project, c.Decision)
	}
	d.Among = nil
	return d, err
}

// shownFirst is an action on a decision that is done only once the person has confirmed what show says of it.
func shownFirst(show func(state.Decision) present.Change, a action) action {
	return action{run: func(c call) (response, error) {
		if c.Confirmed {
			return a.run(c)
		}
		d, err := c.decision()
		return response{Change: new(show(d))}, err
	}}
}

// settling is [shownFirst] for making a decision, or superseding one by what change makes of it.
func settling(change func(call, state.Decision) (state.Settle, error)) action {
	return action{run: func(c call) (response, error) {
		d, err := c.decision()
		if err != nil {
			return response{}, err
		}
		settle, err := change(c, d)
		if err != nil {
			return response{}, err
		}
		if c.Confirmed {
			return c.apply(settle)
		}
		displaced, _ := c.server.store.Displaced(c.page.Project, settle.Decision)
		return response{Change: new(present.Settling(settle.Decision, displaced))}, nil
	}}
}

func (c call) typedDecision(d state.Decision) (state.Settle, error) {
	d = d.Reworded(c.Question)
	d.Topic, d.Answer = c.Topic, c.Text
	return state.Settle{Decision: d, Typed: present.DecisionKeys(d.ID)}, nil
}

func (c call) withoutWording(d state.Decision) (state.Settle, error) {
	if c.Number < 0 || c.Number >= len(d.Wordings) {
		return state.Settle{}, problemf(http.StatusBadRequest, "%s has no such wording. Reload the page.", d.ID)
	}
	d.Wordings = slices.Delete(slices.Clone(d.Wordings), c.Number, c.Number+1)
	return state.Settle{Decision: d}, nil
}

// cancelDecision drops what was typed in a decision's form.
func (c call) cancelDecision() (drops []state.Action, _ error) {
	for _, key := range present.DecisionKeys(c.Decision) {
		drops = append(drops, state.Jot{Key: key})
	}
	return drops, nil
}

func (c call) correct() (response, error) {
	if !c.Confirmed {
		d, unknown := c.decision()
		outdated, unread := c.server.store.Outdated(c.page.Project)
		return response{Change: new(present.Correcting(d, outdated[d.ID]))}, cmp.Or(unknown, unread)
	}
	told, err := c.server.store.SendCorrection(c.page.Project, state.Browser, c.Decision)
	return response{Said: present.Corrected(told)}, err
}
