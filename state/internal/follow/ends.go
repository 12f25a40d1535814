package follow

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// InSharedEnd finds lines of code without the cost of a [Map], if all that has changed lies on one side
// of them and the first has no twin. That holds for most comments in most rounds.
func InSharedEnd(before, after []string, lines body.Span) (Result, bool) {
	shift := len(after) - len(before)
	switch first := lines.First - 1; {
	case lines.Last <= len(after) && slices.Equal(before[:lines.Last], after[:lines.Last]):
		shift = 0
	case first+shift >= 0 && slices.Equal(before[first:], after[first+shift:]):
	default:
		return Result{}, false
	}
	at := body.Span{First: lines.First + shift, Last: lines.Last + shift}
	line := after[at.First-1]
	alone := slices.Index(after, line) == at.First-1 && !slices.Contains(after[at.First:], line) &&
		slices.Index(before, line) == lines.First-1 && !slices.Contains(before[lines.First:], line)
	return Result{At: at, Near: at.Last}, alone
}
