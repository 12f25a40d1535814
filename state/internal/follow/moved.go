package follow

import (
	"math"
	"slices"
	"strings"
)

// landmark is a piece of text that both versions have, by its index in each. Only
// such text can tell an order: what was inserted or deleted has just one place.
type landmark struct{ before, after int }

// landmarks are those of a text at three scales.
type landmarks struct {
	lines []landmark
	// blocks has the first of each paragraph, table and block of code.
	blocks   []landmark
	headings []landmark
}

func (m *Map) findLandmarks() landmarks {
	origin := slices.Clone(m.origin)
	for _, l := range m.strays {
		if m.before.match[l.before] < 0 && origin[l.after] < 0 {
			origin[l.after] = l.before
		}
	}
	var all landmarks
	lastBlock := -1
	for j, i := range origin {
		form := m.after.item(j)
		// Fences, rules and the line under a table's head are all alike, and tell no order.
		if i < 0 || m.prose && (form.setting == "" || strings.HasSuffix(form.setting, fence)) {
			continue
		}
		l := landmark{i, j}
		all.lines = append(all.lines, l)
		if form.block != lastBlock {
			all.blocks = append(all.blocks, l)
		}
		if form.block != lastBlock && form.level > 0 {
			all.headings = append(all.headings, l)
		}
		lastBlock = form.block
	}
	return all
}

// moved reports whether a text has changed places with the text around it.
//
// If A and B swap, nothing says which of them was moved, so both were. But a small block that goes
// past a long stretch moves only those parts of it that are nearer to the block than it is long.
func (m *Map) moved(own, found run) bool {
	lines := passingOf(m.landmarks.lines, own, found)
	if lines.passed == 0 || !m.prose {
		return lines.near()
	}
	otherBlocks := slices.DeleteFunc(slices.Clone(m.landmarks.blocks), func(l landmark) bool {
		return m.after.item(l.after).block == m.after.item(found.from).block
	})
	return lines.near() || passingOf(otherBlocks, own, found).near() || m.sectionMoved(own, found)
}

// sectionMoved reports whether a section around a text has passed as many
// sections as went with it. All of its lines have then moved, however many they are.
func (m *Map) sectionMoved(own, found run) bool {
	for level := 1; level <= deepestHeading; level++ {
		headings := slices.DeleteFunc(slices.Clone(m.landmarks.headings), func(l landmark) bool { return m.after.item(l.after).level > level })
		p := passingOf(headings, own, found)
		company := p.apartBefore + p.apartAfter
		if slices.ContainsFunc(headings, func(l landmark) bool { return found.holds(l.after) }) {
			company++
		}
		if p.passed > 0 && company <= p.passed {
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

func passingOf(marks []landmark, own, found run) passing {
	var passed []landmark
	for _, l := range marks {
		if l.before < own.from && l.after >= found.to || l.before >= own.to && l.after < found.from {
			passed = append(passed, l)
		}
	}
	if len(passed) == 0 {
		return passing{}
	}
	return passing{
		passed:      len(passed),
		apartBefore: apart(own, passed, marks, func(l landmark) int { return l.before }),
		apartAfter:  apart(found, passed, marks, func(l landmark) int { return l.after }),
	}
}

// apart counts the marks between a text and the nearest that passed it, in the version that index reads.
func apart(text run, passed, marks []landmark, index func(landmark) int) int {
	above, below := -1, math.MaxInt
	for _, l := range passed {
		if at := index(l); at < text.from {
			above = max(above, at)
		} else {
			below = min(below, at)
		}
	}
	count := func(between run) (n int) {
		for _, l := range marks {
			if between.holds(index(l)) {
				n++
			}
		}
		return n
	}
	least := len(marks)
	if above >= 0 {
		least = count(run{above + 1, text.from})
	}
	if below < math.MaxInt {
		least = min(least, count(run{text.to, below}))
	}
	return least
}
