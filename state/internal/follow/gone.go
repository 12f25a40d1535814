package follow

import (
	"strings"
	"unicode"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// widest is how many lines are looked at for the rewrite of one, on either side of where it is expected.
const widest = 40

// gone says what stands where own was: the new lines between its old neighbours.
func (m *Map) gone(own run) Result {
	above, below := own.from-1, own.to
	for above >= 0 && m.before.match[above] < 0 {
		above--
	}
	for below < len(m.before.keys) && m.before.match[below] < 0 {
		below++
	}
	isNew := func(j int) bool { return j >= 0 && j < len(m.after.keys) && m.free(run{j, j + 1}, own) }
	// If the neighbours have parted, there is a place after one and another before the other.
	under := run{m.matchOf(above) + 1, m.matchOf(above) + 1}
	for isNew(under.to) {
		under.to++
	}
	over := run{m.matchOf(below), m.matchOf(below)}
	for over != under && isNew(over.from-1) {
		over.from--
	}

	words := wordsOf(m.before.text(m.before.span(own))...)
	reach := widest + own.to - own.from
	instead := m.alike(words, under.around(under.from+own.from-above-1, reach))
	if instead.empty() && over != under {
		instead = m.alike(words, over.around(over.to-below+own.to, reach))
	}
	replacedAlone := above == own.from-1 && below == own.to
	if over == under && (instead.empty() || replacedAlone && under.to-under.from <= reach) {
		instead = under
	}

	r := Result{Changed: true}
	if !instead.empty() {
		r.Instead = m.after.span(instead)
		r.Near = r.Instead.Last
	} else if under.from > 0 {
		r.Near = m.after.numbers[under.from-1]
	}
	return r
}

// around returns the part of r within reach of i, or of the end of r that is nearest to i.
func (r run) around(i, reach int) run {
	i = max(r.from, min(i, r.to))
	return run{max(r.from, i-reach), min(r.to, i+reach)}
}

// alike returns the line of r that has the most of those words, with the like lines next to it.
func (m *Map) alike(words map[string]bool, r run) run {
	const enough = 0.4
	likeness := map[int]float64{}
	best := r.from
	for j := r.from; j < r.to; j++ {
		theirs, shared := wordsOf(m.after.lines[m.after.numbers[j]-1]), 0
		for word := range theirs {
			if words[word] {
				shared++
			}
		}
		likeness[j] = 2 * float64(shared) / float64(max(1, len(theirs)+min(len(theirs), len(words))))
		if likeness[j] > likeness[best] {
			best = j
		}
	}
	if likeness[best] < enough {
		return run{}
	}
	found, size := run{best, best + 1}, func(r run) int { return len(wordsOf(m.after.text(m.after.span(r))...)) }
	// It grows only while it is shorter than what it replaces, since the lines of a list are all alike.
	for size(found) < len(words)*3/4 && max(likeness[found.from-1], likeness[found.to]) >= enough {
		if likeness[found.to] >= likeness[found.from-1] {
			found.to++
		} else {
			found.from--
		}
	}
	return found
}

// wordsOf takes each character of Chinese or Japanese for a word.
func wordsOf(lines ...string) map[string]bool {
	words := map[string]bool{}
	for _, line := range lines {
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool {
			if r > unicode.MaxASCII && body.Unspaced(r) {
				words[string(r)] = true
				return true
			}
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		}) {
			words[word] = true
		}
	}
	return words
}
