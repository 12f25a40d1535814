package follow

import (
	"math"
	"slices"
	"strings"
)

// landmark is a piece of text that both versions have, by its index in each. Only
// such text can tell an order: what was inserted or deleted has just one place.
type landmark struct{ before, after int }

// scale is the landmarks of one size, such as lines or paragraphs.
type scale struct {
	marks []landmark
	// before and after have their indices in each version, in ascending order.
	before, after []int
}

type landmarks struct {
	lines scale
	// blocks has the first of each paragraph, table and block of code.
	blocks scale
	// sections has, for each level of heading, those of that level and above.
	sections [deepestHeading]scale
}

func (m *Map) findLandmarks() landmarks {
	origin := slices.Clone(m.origin)
	for _, l := range m.strays {
		// The end of a wrapped sentence is too often the same by chance.
		if !m.before.wrapped(l.before) && m.before.match[l.before] < 0 && origin[l.after] < 0 {
			origin[l.after] = l.before
		}
	}
	var lines, blocks []landmark
	var sections [deepestHeading][]landmark
	lastBlock := -1
	for j, i := range origin {
		form := m.after.item(j)
		// Fences, rules and the line under a table's head are all alike, and tell no order.
		if i < 0 || m.prose && (form.setting == "" || strings.HasSuffix(form.setting, fence)) {
			continue
		}
		l := landmark{i, j}
		lines = append(lines, l)
		if form.block == lastBlock {
			continue
		}
		lastBlock = form.block
		blocks = append(blocks, l)
		for level := form.level; 0 < level && level <= deepestHeading; level++ {
			sections[level-1] = append(sections[level-1], l)
		}
	}
	all := landmarks{lines: newScale(lines), blocks: newScale(blocks)}
	for k, headings := range sections {
		all.sections[k] = newScale(headings)
	}
	return all
}

// newScale takes landmarks in the order of the later version.
func newScale(marks []landmark) scale {
	s := scale{marks: marks}
	for _, l := range marks {
		s.before = append(s.before, l.before)
		s.after = append(s.after, l.after)
	}
	slices.Sort(s.before)
	return s
}

// moved reports whether a text has changed places with the text around it.
//
// If A and B swap, nothing says which of them was moved, so both were. But a small block that goes
// past a long stretch moves only those parts of it that are nearer to the block than it is long.
func (m *Map) moved(own, found run) bool {
	lines := m.landmarks.lines.passing(own, found)
	if lines.near() {
		return true
	}
	return m.prose && lines.passed > 0 && (m.blockMoved(own, found) || m.sectionMoved(own, found))
}

// blockMoved measures from the start of the text's block, so that a long paragraph moves as a whole.
func (m *Map) blockMoved(own, found run) bool {
	for own.from > 0 && m.before.item(own.from-1).block == m.before.item(own.from).block {
		own.from--
	}
	for found.from > 0 && m.after.item(found.from-1).block == m.after.item(found.from).block {
		found.from--
	}
	return m.landmarks.blocks.passing(own, found).near()
}

// sectionMoved reports whether a section around a text has passed as many
// sections as went with it. All of its lines have then moved, however many they are.
func (m *Map) sectionMoved(own, found run) bool {
	for _, headings := range m.landmarks.sections {
		p := headings.passing(own, found)
		together := p.apartBefore + countIn(headings.after, found) + p.apartAfter
		if p.passed > 0 && together <= p.passed {
			return true
		}
	}
	return false
}

// passing is how a text stands to the landmarks that are now on its other side.
type passing struct {
	passed int
	// apartBefore and apartAfter count the landmarks between the text and the nearest of those, in each version.
	apartBefore, apartAfter int
}

func (p passing) near() bool { return min(p.apartBefore, p.apartAfter) < p.passed }

func (s scale) passing(own, found run) passing {
	passed := 0
	// In each version, how far it is from the text to the nearest landmark that passed it, on either side.
	was, is := endless, endless
	for _, l := range s.marks {
		switch {
		case l.before < own.from && l.after >= found.to:
			passed++
			was.from = max(was.from, l.before+1)
			is.to = min(is.to, l.after)
		case l.before >= own.to && l.after < found.from:
			passed++
			was.to = min(was.to, l.before)
			is.from = max(is.from, l.after+1)
		}
	}
	return passing{passed, apart(s.before, own, was), apart(s.after, found, is)}
}

// endless reaches past both ends of any text.
var endless = run{-1, math.MaxInt}

// apart counts the indices between a text and the nearer end of its reach.
func apart(indices []int, text, reach run) int {
	least := len(indices)
	if reach.from != endless.from {
		least = countIn(indices, run{reach.from, text.from})
	}
	if reach.to != endless.to {
		least = min(least, countIn(indices, run{text.to, reach.to}))
	}
	return least
}

func countIn(ascending []int, r run) int {
	from, _ := slices.BinarySearch(ascending, r.from)
	to, _ := slices.BinarySearch(ascending, r.to)
	return to - from
}
