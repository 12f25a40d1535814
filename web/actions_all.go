package web

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
)

// onAll is an action that has a part in each session that the page shows.
func onAll(partsFor func(call) ([]state.Part, error)) action {
	return action{spansSessions: true, run: func(c call) (response, error) {
		parts, err := partsFor(c)
		if err != nil {
			return response{}, err
		}
		outcomes, err := state.DoParts(parts, c.do)
		if len(outcomes) == 0 {
			return response{}, err
		}
		resp := response{
			Touched: c.page.keys(outcomes.Touched()), Sent: c.page.keys(outcomes.Sent()), Held: c.page.keys(outcomes.Held()),
			Note: outcomes.SentNote(), Step: outcomes[0].Step,
		}
		if c.Do == "undo" {
			resp.Said = outcomes.Said()
		}
		if err != nil {
			resp.Failed = err.Error()
		}
		for _, o := range outcomes {
			resp.addDecisions(o)
		}
		return resp, nil
	}}
}

func (c call) send() ([]state.Part, error) {
	if c.page.Inbox == nil {
		return []state.Part{{Session: c.page.Ref, Actions: []state.Action{state.Send{}}}}, nil
	}
	parts := c.page.Inbox.Send()
	if len(parts) == 0 {
		return nil, problemf(http.StatusConflict, "Nothing is staged, so nothing was sent.")
	}
	return parts, nil
}

func (c call) undo() ([]state.Part, error) {
	in := c.page.all()
	if c.Step != "" {
		return in.UndoStep(c.Step)
	}
	return in.Undo(sentenceSteps(in.Steps(), c.Steps))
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

// sentenceSteps counts the steps to take back: the last one, together with the rest of its sentence.
func sentenceSteps(steps, sentence []string) int {
	n := 0
	for n < len(steps) && slices.Contains(sentence, steps[len(steps)-1-n]) {
		n++
	}
	return max(1, n)
}
