package follow

import "maps"

// widest is how many lines are looked at for the rewrite of one, on either side of where it is expected.
const widest = 40

// gone says what stands where own was, among the lines between its old neighbours.
func (m *Map) gone(own run) Result {
	gap := own // The earlier items around it that have no match either.
	for gap.from > 0 && m.before.match[gap.from-1] < 0 {
		gap.from--
	}
	for gap.to < len(m.before.keys) && m.before.match[gap.to] < 0 {
		gap.to++
	}
	// If the neighbours have parted, there is a place after one and another before the other.
	under := m.freeAround(m.matchOf(gap.from-1)+1, own)
	over := m.freeAround(m.matchOf(gap.to), own)
	reach := widest + own.size()
	c := m.newContest(own, gap.around(own.from, reach))
	expected := under.around(under.from+own.from-gap.from, reach)

	var instead run
	if under == over {
		instead = c.inPlace(expected, gap)
	}
	if instead.empty() {
		instead = c.alike(c.inOrder(expected, gap))
	}
	if instead.empty() {
		instead = c.alike(c.inOrder(over.around(over.to-gap.to+own.to, reach), gap))
	}
	if left := m.leftOf(own); instead.empty() && left >= 0 {
		instead = c.alike(m.freeAround(left, own).around(left, reach))
	}
	if instead.empty() {
		return Result{Changed: true, Near: c.lineAbove(expected)}
	}
	span := m.after.span(instead)
	return Result{Changed: true, Instead: span, Near: span.Last}
}

// freeAround returns the later items above and from j on that are not known to be another text than own.
func (m *Map) freeAround(j int, own run) run {
	r := run{j, j}
	for r.from > 0 && m.free(run{r.from - 1, r.from}, own) {
		r.from--
	}
	for r.to < len(m.after.keys) && m.free(run{r.to, r.to + 1}, own) {
		r.to++
	}
	return r
}

// leftOf returns the later index of a distinctive line of own that is still there, or -1.
func (m *Map) leftOf(own run) int {
	for i := own.from; i < own.to; i++ {
		if m.before.match[i] >= 0 && m.before.longKey(i) != "" {
			return m.before.match[i]
		}
	}
	return -1
}

// around returns the part of r within reach of i, or of the end of r that is nearest to i.
func (r run) around(i, reach int) run {
	i = max(r.from, min(i, r.to))
	return run{max(r.from, i-reach), min(r.to, i+reach)}
}

// inPlace returns the lines between what became of own's two neighbours, if they can be
// its replacement. They need not be like it: their place says what they are.
func (c *contest) inPlace(place, gap run) run {
	place = c.betweenNeighbours(place, gap)
	// Lines that were added to a neighbour's paragraph are the neighbour's.
	for !place.empty() && c.after.wrapped(place.from) && !c.before.wrapped(c.own.from) {
		place.from++
	}
	for !place.empty() && c.after.wrapped(place.to) && !c.before.wrapped(c.own.to) {
		place.to--
	}
	if place.empty() || place.size() > 3*c.own.size()+5 {
		return run{}
	}
	was, is := c.before.item(c.own.from), c.after.item(place.from)
	plausible := was.setting == is.setting && was.marker == is.marker
	for j := place.from; j < place.to; j++ {
		if c.isAnothers(j) {
			return run{}
		}
		plausible = plausible || c.isOwn(j)
	}
	if !plausible {
		return run{}
	}
	return place
}

// betweenNeighbours narrows a place to what lies between the rewrites of own's
// unmatched neighbours. It returns none if one of them has left no trace there.
func (c *contest) betweenNeighbours(place, gap run) run {
	between := place
	foundAbove, foundBelow := gap.from == c.own.from, gap.to == c.own.to
	for j := place.from; j < place.to; j++ {
		switch source := c.source(j); {
		case source < 0 || !gap.holds(source):
		case source < c.own.from && c.before.paragraphOf[source] == c.before.paragraphOf[c.own.from-1]:
			between.from = j + 1
			foundAbove = true
		case source >= c.own.to && c.before.paragraphOf[source] == c.before.paragraphOf[c.own.to] && !foundBelow:
			between.to = j
			foundBelow = true
		}
	}
	if !foundAbove || !foundBelow {
		return run{}
	}
	return between
}

// inOrder narrows a place to the lines that are below what came of the gap's
// earlier paragraphs, and above what came of its later ones.
func (c *contest) inOrder(place, gap run) run {
	narrow := place
	for j := place.from; j < place.to; j++ {
		switch i := c.origin[j]; {
		case !gap.holds(i) || c.inOwnParagraphs(i):
		case i < c.own.from:
			narrow.from = j + 1
		default:
			narrow.to = min(narrow.to, j)
		}
	}
	return narrow
}

// alike returns the line of a place that has the most of own's words, with the lines near it that have the rest.
func (c *contest) alike(place run) run {
	best, most := -1, 0
	for j := place.from; j < place.to; j++ {
		if shared := len(c.shared(j)); shared > most && c.isOwn(j) {
			best, most = j, shared
		}
	}
	if best < 0 {
		return run{}
	}
	covered := c.shared(best)
	last := c.extend(best, 1, place, covered)
	first := c.extend(best, -1, place, covered)
	found := run{first, last + 1}
	if 3*len(covered) < len(c.words) && !found.holds(c.leftOf(c.own)) {
		return run{}
	}
	return found
}

// extend goes on from a line, up or down, and returns the last one that is a part of own's rewrite.
// It takes only lines that add to the covered words, since the lines of a list are all alike.
func (c *contest) extend(from, step int, place run, covered map[string]bool) int {
	const mostBetween = 2
	end := from
	for j := from + step; place.holds(j) && !c.isAnothers(j); j += step {
		known := len(covered)
		if c.isOwn(j) && (j-end)*step <= mostBetween+1 {
			maps.Copy(covered, c.shared(j))
		}
		if len(covered) > known || c.after.match[j] >= 0 {
			end = j
		}
	}
	return end
}

// lineAbove returns the last line of what came before own, or 0 for the top.
func (c *contest) lineAbove(place run) int {
	end := place.from
	for j := place.from; j < place.to; j++ {
		cameBefore := c.isAnothers(j) && c.source(j) < c.own.from
		goesOn := j == end && c.after.wrapped(j) && !c.before.wrapped(c.own.from)
		if cameBefore || goesOn {
			end = j + 1
		}
	}
	if end == 0 {
		return 0
	}
	return c.after.numbers[end-1]
}
