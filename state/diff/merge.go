package diff

import (
	"slices"
	"strings"
)

// edit puts lines in the place of those from one index of a text up to another.
type edit struct {
	from, to int
	lines    []string
}

func edits(before, after []string) []edit {
	var list []edit
	var next pair
	for _, p := range append(sharedLines(before, after), pair{len(before), len(after)}) {
		if p != next {
			list = append(list, edit{next.before, p.before, after[next.after:p.after]})
		}
		next = pair{p.before + 1, p.after + 1}
	}
	return list
}

// clashes reports whether two edits touch the same lines, or are the same insertion.
func (e edit) clashes(other edit) bool {
	same := e.from == other.from && e.to == other.to && slices.Equal(e.lines, other.lines)
	return same || e.from < other.to && other.from < e.to
}

// Merge returns ours with the edits that turn base into theirs. Where both edit the same lines, ours stay.
func Merge(base, ours, theirs string) string {
	lines := wholeLines(base)
	own := edits(lines, wholeLines(ours))
	all := slices.DeleteFunc(edits(lines, wholeLines(theirs)), func(e edit) bool { return slices.ContainsFunc(own, e.clashes) })
	all = append(all, own...) // Of two insertions at one place ours comes second, as after a rebase.
	slices.SortStableFunc(all, func(a, b edit) int { return slices.Compare([]int{a.from, a.to}, []int{b.from, b.to}) })
	var merged []string
	next := 0
	for _, e := range all {
		merged = append(append(merged, lines[next:e.from]...), e.lines...)
		next = e.to
	}
	return strings.Join(append(merged, lines[next:]...), "")
}
