package web

import (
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

// settle makes or supersedes a decision. Unless told to replace it, it refuses to displace another.
func (c call) settle(replace bool) ([]state.Action, error) {
	d, err := c.decision()
	if err != nil {
		return nil, err
	}
	d = d.Reworded(c.Question)
	d.Topic, d.Answer = c.Topic, c.Text
	if old, found := c.server.store.Displaced(c.page.Project, d); found && !replace {
		return nil, problemf(http.StatusConflict, "%s answers this already: “%.200s”. Replace it?", old.ID, old.Answer)
	}
	return []state.Action{state.Settle{Decision: d, Typed: present.DecisionKeys(d.ID)}}, nil
}

func (c call) forgetWording() ([]state.Action, error) {
	d, err := c.decision()
	if err != nil {
		return nil, err
	}
	if c.Number < 0 || c.Number >= len(d.Wordings) {
		return nil, problemf(http.StatusBadRequest, "%s has no such wording. Reload the page.", d.ID)
	}
	d.Wordings = slices.Delete(slices.Clone(d.Wordings), c.Number, c.Number+1)
	return []state.Action{state.Settle{Decision: d}}, nil
}

// cancelDecision drops what was typed in a decision's form.
func (c call) cancelDecision() (drops []state.Action, _ error) {
	for _, key := range present.DecisionKeys(c.Decision) {
		drops = append(drops, state.Jot{Key: key})
	}
	return drops, nil
}

func (c call) correct() (response, error) {
	told, err := c.server.store.SendCorrection(c.page.Project, state.Browser, c.Decision)
	return response{Said: present.Corrected(told)}, err
}
