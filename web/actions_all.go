package web

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
)

// spansSessions reports whether an action concerns all that a page shows, which in the inbox is several sessions.
func spansSessions(do string) bool { return do == "send" || do == "all" || do == "undo" }

func (s *server) actOnAll(w http.ResponseWriter, r *http.Request, sc screen, req request) error {
	parts, err := partsFor(sc, req)
	if err != nil {
		return err
	}
	outcomes, err := state.DoParts(parts, func(p state.Part) (*state.Outcome, error) { return s.do(r, p.Session, p.Actions...) })
	if len(outcomes) == 0 {
		return err
	}
	resp := response{
		Touched: sc.keys(outcomes.Touched()), Sent: sc.keys(outcomes.Sent()), Held: sc.keys(outcomes.Held()),
		Note: outcomes.SentNote(), Step: outcomes[0].Step,
	}
	if req.Do == "undo" {
		resp.Said = outcomes.Said()
	}
	if err != nil {
		resp.Failed = err.Error()
	}
	for _, o := range outcomes {
		resp.addDecisions(o)
	}
	return writeJSON(w, http.StatusOK, resp)
}

func partsFor(sc screen, r request) ([]state.Part, error) {
	switch in := sc.all(); {
	case r.Do == "all":
		return answerAll(sc, r)
	case r.Do == "undo" && r.Step != "":
		return in.UndoStep(r.Step)
	case r.Do == "undo":
		return in.Undo(sentenceSteps(in.Steps(), r.Steps))
	case r.Do != "send":
		return nil, problemf(http.StatusBadRequest, "%q is done in one session, and not in the inbox.", r.Do)
	case sc.Inbox == nil:
		return []state.Part{{Session: sc.Ref, Actions: []state.Action{state.Send{}}}}, nil
	case len(in.Send()) == 0:
		return nil, problemf(http.StatusConflict, "Nothing is staged, so nothing was sent.")
	default:
		return in.Send(), nil
	}
}

// answerAll answers those of the threads shown that the filter matches: the list may be from before it was typed.
func answerAll(sc screen, r request) ([]state.Part, error) {
	filter, err := state.ParseFilter(r.Filter)
	if err != nil {
		return nil, err
	}
	in, shown := sc.all(), map[state.Item]int{}
	filter = in.Narrowed(filter)
	for key, seen := range r.Shown {
		it := state.ParseItem(sc.ID, key)
		if t := cmp.Or(in.Of(it.Session), blankSession()).Thread(it.Thread); t != nil && filter.Match(t) {
			shown[it] = seen
		}
	}
	return in.AnswerAll(shown, state.AnswerAll{Number: r.Number, Status: r.Status, Recommendation: r.Number == 0 && r.Status == ""})
}

// sentenceSteps counts the steps to take back: the last one, together with the rest of its sentence.
func sentenceSteps(steps, sentence []string) int {
	n := 0
	for n < len(steps) && slices.Contains(sentence, steps[len(steps)-1-n]) {
		n++
	}
	return max(1, n)
}
