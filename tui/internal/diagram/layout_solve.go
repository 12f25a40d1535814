package diagram

import (
	"slices"
	"sort"
)

// system finds whole numbers that keep the rules of the form x[b]-x[a] >= gap,
// and break wishes of the same form as cheaply as possible. Both ranks and
// positions are such problems. Each is the dual of a minimum-cost circulation,
// which solve finds by successive shortest paths: the potentials are the answer.
type system struct {
	x []int
	// arcs come in pairs: a wish at an even index, and then the way back along it.
	arcs []arc
	// latest has each variable's latest arc, from which next leads to its others. They end at -1.
	latest []int
}

// arc asks for x[to]-x[from] >= gap. Room is how much more it can carry, which starts as its weight.
type arc struct {
	from, to, gap, room, next int
	rule                      bool
}

const unbreakable = 1 << 30

func (s *system) variable() int {
	s.x = append(s.x, 0)
	s.latest = append(s.latest, -1)
	return len(s.x) - 1
}

// require adds the rule x[b]-x[a] >= gap. The rules must not contradict each other.
func (s *system) require(a, b, gap int) { s.wish(a, b, gap, unbreakable) }

// wish costs weight for each unit by which x[b]-x[a] falls short of gap.
func (s *system) wish(a, b, gap, weight int) {
	s.add(arc{from: a, to: b, gap: gap, room: weight, rule: weight == unbreakable})
	s.add(arc{from: b, to: a, gap: -gap})
}

func (s *system) add(a arc) {
	a.next, s.latest[a.from] = s.latest[a.from], len(s.arcs)
	s.arcs = append(s.arcs, a)
}

// align adds the wish x[b]-x[a] == gap.
func (s *system) align(a, b, gap, weight int) {
	s.wish(a, b, gap, weight)
	s.wish(b, a, -gap, weight)
}

func (s *system) slack(a *arc) int { return s.x[a.to] - s.x[a.from] - a.gap }

// pack raises values just enough to keep the rules.
func (s *system) pack() {
	for range s.x {
		moved := false
		for i := range s.arcs {
			if a := &s.arcs[i]; a.rule && s.slack(a) < 0 {
				s.x[a.to], moved = s.x[a.from]+a.gap, true
			}
		}
		if !moved {
			return
		}
	}
}

// solve finds the best values. After more arcs are added, it goes on from the last answer.
func (s *system) solve() {
	s.pack()
	n := len(s.x)
	f := flow{system: s, excess: make([]int, n), dist: make([]int, n), via: make([]int, n), seen: make([]int, n)}
	for i := range s.arcs {
		if a := &s.arcs[i]; s.slack(a) < 0 {
			f.send(i, a.room)
		}
	}
	for v := range n {
		for f.excess[v] > 0 {
			f.augment(v, f.nearestDeficit(v))
		}
	}
}

// flow is the state of one solve.
type flow struct {
	*system
	excess, dist, via, seen []int
	round                   int
	queue                   []reached // the nearest last
	// level has the variables whose distance is known, in the order of that.
	level []int
}

type reached struct{ v, dist int }

// nearestDeficit is Dijkstra's search. It also shifts the values so that the path found has no slack.
func (f *flow) nearestDeficit(source int) int {
	f.round++
	f.seen[source], f.dist[source] = f.round, 0
	f.queue, f.level = f.queue[:0], append(f.level[:0], source)
	for i := 0; ; i++ {
		// Most steps cost nothing, and those skip the queue.
		for ; i == len(f.level); f.queue = f.queue[:len(f.queue)-1] {
			if r := f.queue[len(f.queue)-1]; r.dist == f.dist[r.v] {
				f.level = append(f.level, r.v)
			}
		}
		v := f.level[i]
		if f.excess[v] < 0 {
			for _, u := range f.level[:i] {
				f.x[u] += f.dist[v] - f.dist[u]
			}
			return v
		}
		for step := f.latest[v]; step >= 0; step = f.arcs[step].next {
			a := &f.arcs[step]
			d := f.dist[v] + f.slack(a)
			if a.room == 0 || f.seen[a.to] == f.round && f.dist[a.to] <= d {
				continue
			}
			f.seen[a.to], f.dist[a.to], f.via[a.to] = f.round, d, step
			if d == f.dist[v] {
				f.level = append(f.level, a.to)
			} else {
				at := sort.Search(len(f.queue), func(k int) bool { return f.queue[k].dist < d })
				f.queue = slices.Insert(f.queue, at, reached{a.to, d})
			}
		}
	}
}

func (f *flow) augment(source, sink int) {
	amount := min(f.excess[source], -f.excess[sink])
	for v := sink; v != source; v = f.arcs[f.via[v]].from {
		amount = min(amount, f.arcs[f.via[v]].room)
	}
	for v := sink; v != source; v = f.arcs[f.via[v]].from {
		f.send(f.via[v], amount)
	}
}

// send moves an amount along an arc, which makes room for as much on the way back.
func (f *flow) send(i, amount int) {
	a := &f.arcs[i]
	a.room -= amount
	f.arcs[i^1].room += amount
	f.excess[a.from] -= amount
	f.excess[a.to] += amount
}
