package diff

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// maxComparisons bounds the work on one block of changes, in which each removed line meets each added one.
const maxComparisons = 2500

// wordedLine is a line of a hunk, cut into words.
type wordedLine struct {
	index  int
	words  []string
	sorted []string
	weight int
}

// rewrite is a removed line and the added one that it became.
type rewrite struct{ before, after wordedLine }

// rewrites pairs the removed and added lines of one block, which are given by their indexes.
func (h *Hunk) rewrites(removed, added []int) []rewrite {
	comparisons := len(removed) * len(added)
	if comparisons == 0 || comparisons > maxComparisons && len(removed) != len(added) {
		return nil
	}
	before, after := lists.Map(removed, h.worded), lists.Map(added, h.worded)
	if comparisons <= maxComparisons {
		return bestPairs(before, after)
	}
	var pairs []rewrite
	for i := range before {
		if likeness(before[i], after[i]) > 0 {
			pairs = append(pairs, rewrite{before[i], after[i]})
		}
	}
	return pairs
}

func (h *Hunk) worded(index int) wordedLine {
	words := splitWords(h.Lines[index].Text)
	sorted := slices.Clone(words)
	slices.Sort(sorted)
	return wordedLine{index: index, words: words, sorted: sorted, weight: weight(words)}
}

// bestPairs returns the pairs that are most alike in sum, among those that keep both sides in order.
func bestPairs(before, after []wordedLine) []rewrite {
	// best[i][j] is the highest sum for before[i:] and after[j:].
	best := make([][]int, len(before)+1)
	for i := range best {
		best[i] = make([]int, len(after)+1)
	}
	for i := len(before) - 1; i >= 0; i-- {
		for j := len(after) - 1; j >= 0; j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+likeness(before[i], after[j]))
		}
	}
	var pairs []rewrite
	for i, j := 0, 0; best[i][j] > 0; {
		score := likeness(before[i], after[j])
		switch {
		case score > 0 && best[i][j] == best[i+1][j+1]+score:
			pairs = append(pairs, rewrite{before[i], after[j]})
			i++
			j++
		case best[i][j] == best[i+1][j]:
			i++
		default:
			j++
		}
	}
	return pairs
}

// likeness is the share of their words that two lines have in common, in
// thousandths and whatever the order. It is 0 for lines that are not alike.
func likeness(a, b wordedLine) int {
	common := 0
	for i, j := 0, 0; i < len(a.sorted) && j < len(b.sorted); {
		switch {
		case a.sorted[i] == b.sorted[j]:
			common += weight(a.sorted[i : i+1])
			i++
			j++
		case a.sorted[i] < b.sorted[j]:
			i++
		default:
			j++
		}
	}
	if !alike(common, a.weight, b.weight) {
		return 0
	}
	return 2000 * common / (a.weight + b.weight)
}
