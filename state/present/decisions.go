package present

import (
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
)

// Decision is a standing decision, with what has come of it.
type Decision struct {
	state.Decision
	// Given are its automatic answers, and Outdated the threads whose askers still have an earlier answer.
	Given, Outdated []*state.Thread
	// Conflicting are the decisions that answer its question otherwise.
	Conflicting []state.Decision
}

// Past reports whether the decision answers nothing, and leaves nobody to tell.
func (d Decision) Past() bool { return !d.Standing() && len(d.Outdated) == 0 }

// Ended says why the decision no longer stands, or is "".
func (d Decision) Ended() string {
	switch {
	case d.SupersededBy != "":
		return "superseded by " + string(d.SupersededBy)
	case !d.Standing():
		return "retired"
	}
	return ""
}

// Decisions returns those that query finds: first those that conflict, last those that are past, and otherwise the newest first.
func Decisions(all []state.Decision, given, outdated map[state.DecisionID][]*state.Thread, query string) []Decision {
	var current, past []Decision
	for _, found := range slices.Backward(state.FilterDecisions(all, query)) {
		d := Decision{Decision: found, Given: given[found.ID], Outdated: outdated[found.ID]}
		for _, id := range d.Conflicts {
			d.Conflicting = append(d.Conflicting, all[slices.IndexFunc(all, func(other state.Decision) bool { return other.ID == id })])
		}
		if d.Past() {
			past = append(past, d)
		} else {
			current = append(current, d)
		}
	}
	slices.SortStableFunc(current, func(a, b Decision) int { return state.ConflictsFirst(a.Decision, b.Decision) })
	return append(current, past...)
}

// Topics returns one standing decision for each topic, in the order of their [state.Decision.TopicTerm].
func Topics(all []state.Decision) []state.Decision {
	list := slices.DeleteFunc(slices.Clone(all), func(d state.Decision) bool { return !d.Standing() })
	slices.SortFunc(list, func(a, b state.Decision) int { return strings.Compare(a.TopicTerm(), b.TopicTerm()) })
	return slices.CompactFunc(list, func(a, b state.Decision) bool { return a.TopicTerm() == b.TopicTerm() })
}
