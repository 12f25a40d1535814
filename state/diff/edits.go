package diff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Edit is some words of a line, and those that have taken their place. Either may be empty.
type Edit struct{ Old, New Range }

// Rewrite is a removed line and the added one that it became, by their indexes in a hunk.
type Rewrite struct {
	Old, New int
	Edits    []Edit
}

// Rewrites is [Hunk.ChangedWords] for a view that draws a rewritten line only once.
func (h *Hunk) Rewrites() []Rewrite {
	var all []Rewrite
	for i := 0; i < len(h.Lines); {
		removed, middle := h.run(i, Removed)
		added, end := h.run(middle, Added)
		for _, pair := range h.rewrites(removed, added) {
			all = append(all, Rewrite{pair.before.index, pair.after.index, wordEdits(pair.before.words, pair.after.words)})
		}
		i = max(end, i+1)
	}
	return all
}

// wordEdits joins those that have only a space or a short word between them, so that each reads as a phrase.
func wordEdits(before, after []string) []Edit {
	const shortest = 4
	beforeAt, afterAt := offsets(before), offsets(after)
	var list []Edit
	passed := 0
	for _, e := range lcs.DiffLines(before, after) {
		next := Edit{Range{beforeAt[e.Start], beforeAt[e.End]}, Range{afterAt[e.ReplStart], afterAt[e.ReplEnd]}}
		if last := len(list) - 1; last >= 0 && len(strings.TrimSpace(strings.Join(before[passed:e.Start], ""))) < shortest {
			list[last].Old.End, list[last].New.End = next.Old.End, next.New.End
		} else {
			list = append(list, next)
		}
		passed = e.End
	}
	return list
}
