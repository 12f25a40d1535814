package diff

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// Range is the bytes of a line's Text from Start up to End.
type Range struct{ Start, End int }

// ChangedWords returns, for each of the hunk's lines, what differs from the line
// that it replaces or that replaces it, in order. A line that was not rewritten
// has nothing. It is computed at each call, so ask only for hunks that are drawn.
func (h *Hunk) ChangedWords() [][]Range {
	changed := make([][]Range, len(h.Lines))
	for i := 0; i < len(h.Lines); {
		removed, middle := h.run(i, Removed)
		added, end := h.run(middle, Added)
		for _, pair := range h.rewrites(removed, added) {
			changed[pair.before.index], changed[pair.after.index] = contrast(pair.before.words, pair.after.words)
		}
		i = max(end, i+1)
	}
	return changed
}

// run returns the indexes of the lines of one kind that start at i, and where they end.
func (h *Hunk) run(i int, kind Kind) (indexes []int, end int) {
	for ; i < len(h.Lines); i++ {
		if h.Lines[i].Kind == kind {
			indexes = append(indexes, i)
		} else if h.Lines[i].Kind != NoNewline {
			break
		}
	}
	return indexes, i
}

// contrast returns what differs in each of two lines, unless so little is left that marks would not help.
func contrast(before, after []string) (removed, added []Range) {
	beforeAt, afterAt := offsets(before), offsets(after)
	common := weight(before)
	for _, edit := range lcs.DiffLines(before, after) {
		removed = addRange(removed, before, beforeAt, edit.Start, edit.End)
		added = addRange(added, after, afterAt, edit.ReplStart, edit.ReplEnd)
		common -= weight(before[edit.Start:edit.End])
	}
	if !alike(common, weight(before), weight(after)) {
		return nil, nil
	}
	return removed, added
}

// offsets returns where each word starts, and then where the last one ends.
func offsets(words []string) []int {
	at := make([]int, len(words)+1)
	for i, word := range words {
		at[i+1] = at[i] + len(word)
	}
	return at
}

// addRange marks words[from:to]. Marks with only a space between them become one, which reads as a phrase.
func addRange(ranges []Range, words []string, at []int, from, to int) []Range {
	if from == to {
		return ranges
	}
	if last := len(ranges) - 1; last >= 0 {
		touches := ranges[last].End == at[from]
		if touches || ranges[last].End == at[from-1] && words[from-1] == " " {
			ranges[last].End = at[to]
			return ranges
		}
	}
	return append(ranges, Range{at[from], at[to]})
}

// weight is the size of the words without their white space, which any two lines share.
func weight(words []string) int {
	size := 0
	for _, word := range words {
		size += len(strings.TrimSpace(word))
	}
	return size
}

// alike reports whether a third of the shorter line is in the other too.
func alike(common, before, after int) bool { return common > 0 && 3*common >= min(before, after) }

// splitWords cuts s into runs of letters and digits, runs of white space, and single other characters.
// An accent or a skin tone stays with the character that it is drawn on.
func splitWords(s string) []string {
	var words []string
	start := 0
	previous := utf8.RuneError
	for characters := graphemes.FromString(s); characters.Next(); {
		i := characters.Start()
		r, _ := utf8.DecodeRuneInString(s[i:])
		if i > 0 && !sameWord(previous, r) {
			words = append(words, s[start:i])
			start = i
		}
		previous = r
	}
	if s != "" {
		words = append(words, s[start:])
	}
	return words
}

func sameWord(a, b rune) bool {
	return inWord(a) && inWord(b) || unicode.IsSpace(a) && unicode.IsSpace(b)
}

// inWord leaves out the scripts that put no space between words, where a run would be a whole sentence.
func inWord(r rune) bool {
	if r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Thai, unicode.Lao, unicode.Khmer) {
		return false
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}
