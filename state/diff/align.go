package diff

import (
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// pair is an index into each of two texts.
type pair struct{ before, after int }

// sharedLines returns the lines that stay from one text to the other, in order.
func sharedLines(before, after []string) []pair {
	// Most files change in one place. The ends that they share need no search.
	most := min(len(before), len(after))
	head, tail := 0, 0
	for head < most && before[head] == after[head] {
		head++
	}
	for head+tail < most && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	shared := make([]pair, 0, most)
	for i := range head {
		shared = append(shared, pair{i, i})
	}
	for _, p := range searchShared(before[head:len(before)-tail], after[head:len(after)-tail]) {
		shared = append(shared, pair{head + p.before, head + p.after})
	}
	for i := tail; i > 0; i-- {
		shared = append(shared, pair{len(before) - i, len(after) - i})
	}
	slide(shared, before, after)
	return shared
}

func searchShared(before, after []string) []pair {
	// Each distinct line gets a number, which is cheaper to compare. They are runes because package lcs takes those.
	numbers := make(map[string]rune, len(before))
	numberOf := func(line string) rune {
		id, known := numbers[line]
		if !known {
			id = rune(len(numbers))
			numbers[line] = id
		}
		return id
	}
	oldIDs, newIDs := lists.Map(before, numberOf), lists.Map(after, numberOf)

	// A line that only one text has cannot stay, and would only use up the search's depth.
	a := aligner{budget: alignBudget}
	var oldIndexes, newIndexes []int
	a.before, oldIndexes = alsoIn(oldIDs, newIDs, len(numbers))
	a.after, newIndexes = alsoIn(newIDs, oldIDs, len(numbers))
	a.align(pair{}, pair{len(a.before), len(a.after)})
	for i, p := range a.shared {
		a.shared[i] = pair{oldIndexes[p.before], newIndexes[p.after]}
	}
	return a.shared
}

// alsoIn returns those of the lines that the other text has too, and their indexes.
func alsoIn(lines, other []rune, distinct int) (kept []rune, indexes []int) {
	present := make([]bool, distinct)
	for _, id := range other {
		present[id] = true
	}
	kept = make([]rune, 0, len(lines))
	indexes = make([]int, 0, len(lines))
	for i, id := range lines {
		if present[id] {
			kept = append(kept, id)
			indexes = append(indexes, i)
		}
	}
	return kept, indexes
}

const (
	// exactEdits is how far package lcs searches. Past it, it gives up on the middle of the texts.
	exactEdits = 100
	// alignBudget bounds the lines that are visited, and so the time. What is left then counts as replaced.
	alignBudget = 4 << 20
)

// aligner cuts two texts into parts that differ little enough for package lcs.
type aligner struct {
	before, after []rune
	shared        []pair
	budget        int
}

// align adds the shared lines from one pair of indexes up to another.
func (a *aligner) align(from, to pair) {
	// Most parts between two anchors are equal, and need no search.
	for from.before < to.before && from.after < to.after && a.before[from.before] == a.after[from.after] {
		a.shared = append(a.shared, from)
		from = pair{from.before + 1, from.after + 1}
	}
	before, after := a.before[from.before:to.before], a.after[from.after:to.after]
	if len(before) == 0 || len(after) == 0 || a.budget < 0 {
		return
	}
	size := len(before) + len(after)
	a.budget -= size
	found := commonSubsequence(before, after)
	exact := size-2*len(found) <= exactEdits
	if !exact {
		places := uniqueLines(before, after)
		if anchors := InOrder(places); len(anchors) > len(found)/2 {
			found = lists.Map(anchors, func(i int) pair { return pair{i, places[i]} })
		}
	}
	if len(found) == 0 {
		return
	}
	next := from
	for _, p := range found {
		p = pair{from.before + p.before, from.after + p.after}
		if !exact {
			a.align(next, p)
		}
		a.shared = append(a.shared, p)
		next = pair{p.before + 1, p.after + 1}
	}
	if !exact {
		a.align(next, to)
	}
}

func commonSubsequence(before, after []rune) []pair {
	var common []pair
	var next pair
	end := lcs.Diff{Start: len(before)}
	for _, edit := range append(lcs.DiffRunes(before, after), end) {
		for i := range edit.Start - next.before {
			common = append(common, pair{next.before + i, next.after + i})
		}
		next = pair{edit.End, edit.ReplEnd}
	}
	return common
}

// uniqueLines returns where the second text has each line of the first, or -1 unless each has it exactly once.
func uniqueLines(before, after []rune) []int {
	const repeated = -1
	index := func(lines []rune) map[rune]int {
		at := make(map[rune]int, len(lines))
		for i, id := range lines {
			if _, seen := at[id]; seen {
				i = repeated
			}
			at[id] = i
		}
		return at
	}
	oldAt, newAt := index(before), index(after)
	places := slices.Repeat([]int{-1}, len(before))
	for i, id := range before {
		if j, found := newAt[id]; found && oldAt[id] != repeated {
			places[i] = j
		}
	}
	return places
}

// InOrder takes where each line of a text is in a later one, or -1, and returns the indexes
// of the most lines that have kept their order: a longest increasing subsequence.
func InOrder(places []int) []int {
	var ends []int // ends[n] is the line that ends the best run of n+1 so far.
	previous := make([]int, len(places))
	for i, place := range places {
		if place < 0 {
			continue
		}
		n := sort.Search(len(ends), func(n int) bool { return places[ends[n]] > place })
		if n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	for n := len(ends) - 1; n > 0; n-- {
		ends[n-1] = previous[ends[n]]
	}
	return ends
}
