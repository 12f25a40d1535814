package follow

import (
	"slices"
	"strings"
)

// find is the later items in which a text was found.
type find struct {
	run
	// lead and trail are what else the first and the last of them hold.
	lead, trail string
	// addedTo is set if that is not what stood around the text before.
	addedTo bool
}

// search finds a text whose lines were broken anew.
func (m *Map) search(own run) (found find) {
	const mostTries = 1000
	old, now := m.before.stream(), m.after.stream()
	start, end := old.starts[own.from], old.ends[own.to-1]
	quote := old.text[start:end]
	lead, trail := old.text[max(0, start-distinctive):start], old.text[end:min(len(old.text), end+distinctive)]
	alone := len(quote) >= distinctive && strings.Count(old.text, quote) == 1

	for at, tries := 0, 0; tries < mostTries; at, tries = at+1, tries+1 {
		i := strings.Index(now.text[at:], quote)
		if i < 0 {
			return found
		}
		at += i
		above, below := now.text[:at], now.text[at+len(quote):]
		last, endsLine := slices.BinarySearch(now.ends, at+len(quote))
		first, startsLine := slices.BinarySearch(now.starts, at)
		if !startsLine {
			first--
		}
		lines := run{first, last + 1}
		whole := (startsLine || m.breaks(above, quote)) && (endsLine || m.breaks(quote, below))
		sameLead := strings.HasSuffix(above, lead) && (lead != "" || above == "")
		sameTrail := strings.HasPrefix(below, trail) && (trail != "" || below == "")
		undisturbed := (sameLead || startsLine) && (sameTrail || endsLine)
		knownByContext := undisturbed && (sameLead || sameTrail) && m.otherOrigin(first, own.from) < 0
		if !whole || !m.free(lines, own) || !alone && !knownByContext {
			continue
		}
		if !found.empty() {
			break // It could be either.
		}
		found = find{lines, above[now.starts[first]:], now.text[at+len(quote) : now.ends[last]], !undisturbed}
	}
	return find{}
}

// breaks reports whether a line of prose could end between two texts. Code is found in whole lines only.
func (m *Map) breaks(left, right string) bool {
	return m.prose && (strings.HasSuffix(left, " ") || strings.HasPrefix(right, " ") || !spaced(left, right))
}

// free reports whether none of the later version's lines is known to be another than own.
func (m *Map) free(lines, own run) bool {
	return !slices.ContainsFunc(m.after.match[lines.from:lines.to], func(i int) bool { return i >= 0 && !own.holds(i) })
}
