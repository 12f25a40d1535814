package diagram

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// order arranges each layer so that few edges cross: sweeps that sort by the
// neighbours' mean position, then swaps, from the source's order and from a few
// shuffled ones. The effort is counted in items, so the result never depends on the clock.
func (l *layout) order() {
	if l.ordered {
		return
	}
	l.ordered = true
	for _, layer := range l.layers {
		layer.index()
	}
	var best [][]*item
	fewest := unbreakable
	random := rand.New(rand.NewPCG(1, 2))
	for start := range min(max(1500/l.items, 1), 12) {
		if start > 0 {
			l.shuffle(random)
		}
		for sweep, last, stale := 0, unbreakable, 0; sweep < 8 && stale < 2 && fewest > 0; sweep++ {
			l.sweep(sweep%2 == 0)
			l.transpose(sweep > 0)
			n := l.crossings()
			if stale++; n < last {
				last, stale = n, 0
			}
			if n < fewest {
				fewest, best = n, best[:0]
				for _, layer := range l.layers {
					best = append(best, slices.Clone(layer.items))
				}
			}
		}
		if fewest == 0 {
			break
		}
	}
	for i, layer := range l.layers {
		layer.items = best[i]
		layer.index()
	}
	for _, layer := range l.layers {
		for _, it := range layer.items {
			// The sort is stable, so parallel edges have the same order at both ends.
			slices.SortStableFunc(it.up, func(a, b *segment) int { return a.upper.pos - b.upper.pos })
			slices.SortStableFunc(it.down, func(a, b *segment) int { return a.lower.pos - b.lower.pos })
		}
	}
}

func (l *layer) index() {
	var open []*item
	for i, it := range l.items {
		it.pos, it.span = i, 1
		switch it.kind {
		case openWall:
			open = append(open, it)
		case closeWall:
			wall := open[len(open)-1]
			wall.span, open = i-wall.pos+1, open[:len(open)-1]
		}
	}
}

// shuffle leaves the groups in no consistent order. The next sweep restores that.
func (l *layout) shuffle(random *rand.Rand) {
	for _, layer := range l.layers {
		sortUnits(layer.items, func([]*item) (float64, bool) { return random.Float64(), true }, nil)
		layer.index()
	}
}

func (l *layout) sweep(downwards bool) {
	neighbours := func(it *item) (sum, n int) {
		if downwards {
			for _, s := range it.up {
				sum += s.upper.pos
			}
			return sum, len(it.up)
		}
		for _, s := range it.down {
			sum += s.lower.pos
		}
		return sum, len(it.down)
	}
	mean := func(unit []*item) (float64, bool) {
		sum, n := 0, 0
		for _, it := range unit {
			s, k := neighbours(it)
			sum, n = sum+s, n+k
		}
		return float64(sum) / float64(max(n, 1)), n > 0
	}
	for i := 1; i < len(l.layers); i++ {
		layer := l.layers[i]
		if !downwards {
			layer = l.layers[len(l.layers)-1-i]
		}
		sortUnits(layer.items, mean, neighbours)
		layer.index()
	}
}

// sortUnits sorts a run of items, moving each group as one unit. A unit without
// a key keeps its place. Groups that go on from the neighbouring layer keep
// the order that they have there, since frames cannot cross.
func sortUnits(items []*item, key func([]*item) (float64, bool), neighbours func(*item) (int, int)) {
	var buffer [16][]*item
	units := buffer[:0]
	for i := 0; i < len(items); i += items[i].span {
		unit := items[i : i+items[i].span]
		if len(unit) > 3 {
			sortUnits(unit[1:len(unit)-1], key, neighbours)
		}
		units = append(units, unit)
	}
	sortSome(units, key)
	if neighbours != nil && len(units) < len(items) {
		sortSome(units, func(unit []*item) (float64, bool) {
			pos, n := neighbours(unit[0])
			return float64(pos), len(unit) > 1 && n > 0
		})
	}
	sorted := make([]*item, 0, 32)
	for _, unit := range units {
		sorted = append(sorted, unit...)
	}
	copy(items, sorted)
}

// sortSome sorts the units that have a key among the places that they hold.
func sortSome(units [][]*item, key func([]*item) (float64, bool)) {
	places, some := make([]int, 0, 16), make([][]*item, 0, 16)
	for i, unit := range units {
		if k, ok := key(unit); ok {
			unit[0].key, places, some = k, append(places, i), append(some, unit)
		}
	}
	slices.SortStableFunc(some, func(a, b []*item) int { return cmp.Compare(a[0].key, b[0].key) })
	for i, place := range places {
		units[place] = some[i]
	}
}

// transpose swaps neighbours while that helps. Swaps that leave as many
// crossings move them along the edges, to where a later swap may undo them.
func (l *layout) transpose(sideways bool) {
	for round := range 6 {
		better := false
		for _, layer := range l.layers {
			better = layer.transpose(sideways && round < 2) || better
		}
		if !better {
			return
		}
	}
}

func (l *layer) transpose(sideways bool) (better bool) {
	for i := 0; i < len(l.items); i++ {
		j := i + l.items[i].span
		if j >= len(l.items) || l.items[i].kind == closeWall || l.items[j].kind == closeWall {
			continue
		}
		a, b := l.items[i:j], l.items[j:j+l.items[j].span]
		if len(a) > 1 && len(b) > 1 {
			continue
		}
		if now, swapped := crossingsOf(a, b); swapped < now || sideways && now > 0 && swapped == now {
			slices.Reverse(a)
			slices.Reverse(b)
			both := l.items[i : j+len(b)]
			slices.Reverse(both)
			for k, it := range both {
				it.pos = i + k
			}
			better = better || swapped < now
		}
	}
	return better
}

// crossingsOf counts the crossings between two units' segments, as they stand and if swapped.
func crossingsOf(a, b []*item) (now, swapped int) {
	count := func(s, t *segment, order int) {
		if order > 0 {
			now += crossingCost(s, t)
		} else if order < 0 {
			swapped += crossingCost(s, t)
		}
	}
	for _, p := range a {
		for _, q := range b {
			for _, s := range p.up {
				for _, t := range q.up {
					count(s, t, s.upper.pos-t.upper.pos)
				}
			}
			for _, s := range p.down {
				for _, t := range q.down {
					count(s, t, s.lower.pos-t.lower.pos)
				}
			}
		}
	}
	return now, swapped
}

// crossingCost makes an edge rather cross other edges than go through a frame's side.
func crossingCost(s, t *segment) int {
	if s.route == nil || t.route == nil {
		return 2
	}
	return 1
}

func (l *layout) crossings() (n int) {
	var earlier []*segment
	for _, layer := range l.layers {
		earlier = earlier[:0]
		for _, it := range layer.items {
			for _, t := range it.down {
				for _, s := range earlier {
					if s.lower.pos > t.lower.pos {
						n += crossingCost(s, t)
					}
				}
			}
			earlier = append(earlier, it.down...)
		}
	}
	return n
}
