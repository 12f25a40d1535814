package diff

import (
	"cmp"
	"slices"
	"strings"
)

// Renames pairs the contents of files that are gone with those of new files that have at least half
// of their bytes in the same lines. It returns, by the index of a new file, that of the one it was.
func Renames(gone, made []string) map[int]int {
	was := map[int]int{}
	if len(gone) == 0 || len(made) == 0 {
		return was
	}
	taken := map[int]bool{}
	equal := map[string][]int{}
	for i, content := range gone {
		equal[content] = append(equal[content], i)
	}
	for j, content := range made {
		if twins := equal[content]; len(twins) > 0 && content != "" {
			was[j], equal[content] = twins[0], twins[1:]
			taken[twins[0]] = true
		}
	}
	for _, m := range likePairs(gone, made, taken, was) {
		if _, paired := was[m.made]; !paired && !taken[m.gone] {
			was[m.made] = m.gone
			taken[m.gone] = true
		}
	}
	return was
}

type likePair struct {
	gone, made int
	share      float64
}

// likePairs returns the pairs that are alike enough among the files that have none yet, the most alike first.
func likePairs(gone, made []string, taken map[int]bool, was map[int]int) []likePair {
	// A line that very many files have, such as a closing brace, says nothing and would take most of the time.
	const mostHolders = 200
	type holder struct{ file, times int }
	holders := map[string][]holder{}
	for i, content := range gone {
		if !taken[i] {
			for line, times := range countLines(content) {
				holders[line] = append(holders[line], holder{i, times})
			}
		}
	}
	var pairs []likePair
	for j, content := range made {
		if _, paired := was[j]; paired {
			continue
		}
		common := map[int]int{}
		for line, times := range countLines(content) {
			if len(holders[line]) <= mostHolders {
				for _, h := range holders[line] {
					common[h.file] += len(line) * min(times, h.times)
				}
			}
		}
		for i, bytes := range common {
			if share := float64(bytes) / float64(max(len(gone[i]), len(content))); share >= 0.5 {
				pairs = append(pairs, likePair{i, j, share})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b likePair) int { return cmp.Or(cmp.Compare(b.share, a.share), a.made-b.made, a.gone-b.gone) })
	return pairs
}

func countLines(content string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(content) {
		counts[line]++
	}
	return counts
}
