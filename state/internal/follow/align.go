package follow

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state/diff"
)

// align matches the items of the two versions. A line that stands once in each is
// the same line. One that stands more often, such as a closing brace, is known only
// by its neighbours, so that it is never taken for one of its twins.
func (m *Map) align() {
	before, after := run{0, len(m.before.keys)}, run{0, len(m.after.keys)}
	m.matchUnique(before, after, (*version).key)
	m.spreadWithinParagraphs()
	if m.prose {
		// A neighbour that was rewrapped has no match, but its words still tell twins apart.
		m.matchUnique(before, after, (*version).withWordsAfter)
		m.matchUnique(before, after, (*version).withWordsBefore)
	}
	m.spread()
	inOrder := diff.InOrder(m.before.match)
	m.dropChanceMatches(inOrder)

	// Between two matches that kept their order, a line need only stand once there.
	last := -1
	for _, i := range append(inOrder, before.to) {
		if i > last+1 {
			m.matchUnique(run{last + 1, i}, run{m.matchOf(last) + 1, m.matchOf(i)}, (*version).key)
		}
		last = i
	}
	m.spread()
	// What is left has moved, if it is long enough to be known alone.
	m.matchUnique(before, after, (*version).longKey)
	m.spread()
}

// matchOf also matches the start and the end of the text, at -1 and past the last item.
func (m *Map) matchOf(i int) int {
	switch {
	case i < 0:
		return -1
	case i == len(m.before.keys):
		return len(m.after.keys)
	}
	return m.before.match[i]
}

func (m *Map) link(i, j int) { m.before.match[i], m.after.match[j] = j, i }

func (m *Map) unlink(i int) {
	m.after.match[m.before.match[i]] = -1
	m.before.match[i] = -1
}

// matchUnique matches the keys that stand once among the unmatched items of each run. An empty key matches nothing.
func (m *Map) matchUnique(before, after run, keyOf func(*version, int) string) {
	if before.empty() || after.empty() {
		return
	}
	theirs := m.after.unique(after, keyOf)
	for key, i := range m.before.unique(before, keyOf) {
		if j, ok := theirs[key]; ok && i >= 0 && j >= 0 && key != "" {
			m.link(i, j)
		}
	}
}

// unique returns the index of each unmatched key in r, or -1 for one that is there twice.
func (v *version) unique(r run, keyOf func(*version, int) string) map[string]int {
	places := map[string]int{}
	for i := r.from; i < r.to; i++ {
		if v.match[i] >= 0 {
			continue
		}
		key := keyOf(v, i)
		if _, twice := places[key]; twice {
			places[key] = -1
		} else {
			places[key] = i
		}
	}
	return places
}

// spread lets each match take its equal neighbours. It first stays within a
// paragraph. Across an empty line it goes up first, since a heading belongs to what follows it.
func (m *Map) spread() {
	m.spreadWithinParagraphs()
	m.spreadUp(true)
	m.spreadDown(true)
}

func (m *Map) spreadWithinParagraphs() {
	m.spreadDown(false)
	m.spreadUp(false)
}

// spreadDown also starts from the top of the text, which counts as an empty line.
func (m *Map) spreadDown(acrossBlanks bool) {
	for i := -1; i < len(m.before.keys)-1; i++ {
		if j := m.matchOf(i); j >= 0 || i < 0 && acrossBlanks {
			m.takeNeighbour(i, j, 1, acrossBlanks)
		}
	}
}

func (m *Map) spreadUp(acrossBlanks bool) {
	for i := len(m.before.keys); i > 0; i-- {
		if j := m.matchOf(i); j >= 0 && (acrossBlanks || i < len(m.before.keys)) {
			m.takeNeighbour(i, j, -1, acrossBlanks)
		}
	}
}

func (m *Map) takeNeighbour(i, j, step int, acrossBlanks bool) {
	p, q := i+step, j+step
	if q < 0 || q >= len(m.after.keys) || m.before.match[p] >= 0 || m.after.match[q] >= 0 || m.before.keys[p] != m.after.keys[q] {
		return
	}
	if acrossBlanks || m.before.numbers[p]-m.before.numbers[i] == step && m.after.numbers[q]-m.after.numbers[j] == step {
		m.link(p, q)
	}
}

// dropChanceMatches unmatches what would have moved, but is too short to be known for the same text.
func (m *Map) dropChanceMatches(inOrder []int) {
	for from := 0; from < len(m.before.keys); {
		to, size := from+1, len(m.before.keys[from])
		for ; to < len(m.before.keys) && m.before.match[from] >= 0 && m.before.match[to] == m.before.match[to-1]+1; to++ {
			size += len(m.before.keys[to])
		}
		if _, stayed := slices.BinarySearch(inOrder, from); m.before.match[from] >= 0 && !stayed && size < distinctive {
			for i := from; i < to; i++ {
				m.strays = append(m.strays, landmark{i, m.before.match[i]})
				m.unlink(i)
			}
		}
		from = to
	}
}
