package state

import (
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// Two standing decisions conflict if they answer one question differently, which only decisions
// from different worktrees can. It follows from what they say, and so is not stored.

func sameAnswer(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(a, "."), strings.TrimSuffix(b, "."))
}

// markConflicts sets Conflicts in the decisions that the wordings point to.
func markConflicts(wordings []wording) {
	alike := map[string][]wording{}
	for _, w := range wordings {
		outline := w.Outline()
		for _, other := range alike[outline] {
			a, b := w.decision, other.decision
			if w.Same(other.Question) && !sameAnswer(a.Answer, b.Answer) && !slices.Contains(a.Conflicts, b.ID) {
				a.Conflicts = append(a.Conflicts, b.ID)
				b.Conflicts = append(b.Conflicts, a.ID)
			}
		}
		alike[outline] = append(alike[outline], w)
	}
}

// Rivals names the decisions that d conflicts with, as in "D2 and D5". It is "" if there are none.
func (d Decision) Rivals() string {
	rivals := slices.SortedFunc(slices.Values(d.Conflicts), func(a, b DecisionID) int { return a.number() - b.number() })
	return strings.Join(mapped(rivals, func(id DecisionID) string { return string(id) }), " and ")
}

// Conflicting returns those of the decisions that have Conflicts.
func Conflicting(list []Decision) []Decision {
	return lists.Where(list, func(d Decision) bool { return len(d.Conflicts) > 0 })
}

// ConflictsFirst orders a view's list, in a stable sort: those that conflict lead, each beside its rivals.
func ConflictsFirst(a, b Decision) int {
	rank := func(d Decision) int {
		highest := 0
		for _, id := range d.Conflicts {
			highest = max(highest, id.number(), d.ID.number())
		}
		return highest
	}
	return rank(b) - rank(a)
}

// Uphold ends a conflict: the decision answers again, and supersedes those that answered its question otherwise.
type Uphold struct{ Decision DecisionID }

func (u Uphold) do(a *acting) error {
	a.decideLater(func(b *decisionFile) error {
		d, err := b.unsuperseded(u.Decision)
		switch {
		case err != nil:
			return err
		case !d.Standing():
			return refused("%s is retired, so it conflicts with nothing.", d.ID)
		case !b.uphold(*d):
			return refused("%s conflicts with no other decision, so there is nothing to pick.", d.ID)
		}
		a.outcome.Decided = append(a.outcome.Decided, d.ID)
		return nil
	})
	return nil
}

// uphold has d's rivals yield to it, and reports whether it had any.
func (b *decisionFile) uphold(d Decision) bool {
	now := (&decisionFile{Decisions: b.Decisions}).listed()
	if len(now[d.ID.number()-1].Conflicts) == 0 {
		return false
	}
	b.yield(d, stamp())
	return true
}
