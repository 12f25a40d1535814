package follow

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// pair is two words in a row.
type pair [2]string

// What [Map.homesOfPairs] has for a pair that no single item holds.
const (
	nowhere = -1
	several = -2
)

// traceOrigins finds the earlier item that each unmatched line was rewrapped or reworded from, if there is one.
func (m *Map) traceOrigins() {
	m.origin = slices.Clone(m.after.match)
	words := map[int][]string{}
	for j, i := range m.after.match {
		if i < 0 {
			words[j] = m.after.wordsAcrossWraps(j)
		}
	}
	if len(words) == 0 || !slices.Contains(m.before.match, -1) {
		return
	}
	homes := m.homesOfPairs(words)
	for j, line := range words {
		m.origin[j] = m.originOf(line, homes)
	}
}

// wordsAcrossWraps returns an item's words, between the words that are next to them in its paragraph.
func (v *version) wordsAcrossWraps(i int) []string {
	words := wordsOf(v.keys[i])
	if v.wrapped(i) {
		above := wordsOf(v.keys[i-1])
		words = slices.Concat(above[max(0, len(above)-1):], words)
	}
	if v.wrapped(i + 1) {
		below := wordsOf(v.keys[i+1])
		words = append(words, below[:min(1, len(below))]...)
	}
	return words
}

// homesOfPairs returns the earlier item that holds each pair of words of those lines.
func (m *Map) homesOfPairs(lines map[int][]string) map[pair]int {
	homes := map[pair]int{}
	for _, words := range lines {
		for k := 1; k < len(words); k++ {
			homes[pair{words[k-1], words[k]}] = nowhere
		}
	}
	last := ""
	for i, key := range m.before.keys {
		if !m.before.wrapped(i) {
			last = ""
		}
		for _, word := range wordsOf(key) {
			p := pair{last, word}
			if home, wanted := homes[p]; home == nowhere {
				homes[p] = i
			} else if wanted && home != i {
				homes[p] = several
			}
			last = word
		}
	}
	return homes
}

// originOf returns an item of the paragraph that has at least half of a line's telling pairs, or -1.
func (m *Map) originOf(words []string, homes map[pair]int) int {
	var votes []int
	telling := 0
	for k := 1; k < len(words); k++ {
		home := homes[pair{words[k-1], words[k]}]
		if home != several {
			telling++
		}
		if home >= 0 && m.before.match[home] < 0 {
			votes = append(votes, home)
		}
	}
	if len(votes) == 0 {
		return -1
	}
	// Sorted, the votes for one paragraph stand together, so a majority holds the middle.
	slices.Sort(votes)
	middle := votes[len(votes)/2]
	votes = slices.DeleteFunc(votes, func(i int) bool { return m.before.paragraphOf[i] != m.before.paragraphOf[middle] })
	if len(votes) < 2 || 2*len(votes) < telling {
		return -1
	}
	return middle
}

// dropChanceFragments unmatches a line that rewrapping has made equal to a line of another paragraph.
func (m *Map) dropChanceFragments() {
	for j, i := range m.after.match {
		if i >= 0 && m.otherOrigin(j, i) >= 0 {
			m.unlink(i)
			m.origin[j] = -1
		}
	}
}

// otherOrigin returns an item of the earlier paragraph whose rewrite holds the later item j, going by
// the lines next to j as well. It returns -1 if there is none, or if that may be the paragraph of item i.
func (m *Map) otherOrigin(j, i int) int {
	other := -1
	for k := max(0, j-1); k < min(j+2, len(m.origin)); k++ {
		if m.origin[k] < 0 || m.after.paragraphOf[k] != m.after.paragraphOf[j] || k == j && m.after.match[j] >= 0 {
			continue
		}
		if m.before.paragraphOf[m.origin[k]] == m.before.paragraphOf[i] {
			return -1
		}
		if m.after.match[k] < 0 {
			other = m.origin[k]
		}
	}
	return other
}

// wordsOf returns the words of a text in lower case. Chinese and Japanese
// mark none, so there each two characters in a row count as one.
func wordsOf(text string) []string {
	words := make([]string, 0, len(text)/4)
	text = strings.ToLower(text) + " "
	start, unspaced := -1, -1 // Where the open word starts, and where the last character does if it is Chinese or Japanese.
	for at, c := range text {
		inWord := unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c)
		alone := inWord && c > unicode.MaxASCII && body.Unspaced(c)
		if start >= 0 && (!inWord || alone) {
			words = append(words, text[start:at])
			start = -1
		}
		if alone && unspaced >= 0 {
			words = append(words, text[unspaced:at+len(string(c))])
		}
		unspaced = -1
		if alone {
			unspaced = at
		} else if inWord && start < 0 {
			start = at
		}
	}
	return words
}
