package diagram

import "slices"

// system finds whole numbers that keep the rules of the form x[b]-x[a] >= gap,
// and break wishes of the same form as cheaply as possible. Both ranks and
// positions are such problems. Each is the dual of a minimum-cost circulation,
// which solve finds by successive shortest paths: the potentials are the answer.
type system struct {
	x    []int
	arcs []arc
}

// arc costs weight for each unit by which x[to]-x[from] falls short of gap.
type arc struct{ from, to, gap, weight, flow int }

const unbreakable = 1 << 30

func (s *system) variable() int {
	s.x = append(s.x, 0)
	return len(s.x) - 1
}

// require adds the rule x[b]-x[a] >= gap. The rules must not contradict each other.
func (s *system) require(a, b, gap int) { s.wish(a, b, gap, unbreakable) }

func (s *system) wish(a, b, gap, weight int) {
	s.arcs = append(s.arcs, arc{from: a, to: b, gap: gap, weight: weight})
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
			if a := &s.arcs[i]; a.weight == unbreakable && s.slack(a) < 0 {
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
	f := flow{system: s, excess: make([]int, n), first: slices.Repeat([]int{-1}, n), next: make([]int, 2*len(s.arcs)),
		dist: make([]int, n), via: make([]int, n), seen: make([]int, n)}
	for i := range s.arcs {
		a := &s.arcs[i]
		if slack := s.slack(a); slack > 0 {
			a.flow = 0
		} else if slack < 0 {
			a.flow = a.weight
		}
		f.excess[a.to] += a.flow
		f.excess[a.from] -= a.flow
		f.next[2*i], f.first[a.from] = f.first[a.from], 2*i
		f.next[2*i+1], f.first[a.to] = f.first[a.to], 2*i+1
	}
	for v := range n {
		for f.excess[v] > 0 {
			f.augment(v, f.nearestDeficit(v))
		}
	}
}

// flow is the state of one solve. Step 2i runs along arc i, and step 2i+1 against it.
type flow struct {
	*system
	excess          []int
	first, next     []int // the steps from each variable, as linked lists
	dist, via, seen []int
	round           int
	queue           []reached // a binary heap
	level, settled  []int
}

type reached struct{ v, dist int }

// nearestDeficit is Dijkstra's search. It also shifts the values so that the path found has no slack.
func (f *flow) nearestDeficit(source int) int {
	f.round++
	f.seen[source], f.dist[source] = f.round, 0
	f.queue, f.settled, f.level = f.queue[:0], f.settled[:0], append(f.level[:0], source)
	for i := 0; ; i++ {
		// Most steps cost nothing, and those skip the heap.
		for i == len(f.level) {
			if r := f.pop(); r.dist == f.dist[r.v] {
				f.level = append(f.level, r.v)
			}
		}
		v := f.level[i]
		if f.excess[v] < 0 {
			for _, u := range f.settled {
				f.x[u] += f.dist[v] - f.dist[u]
			}
			return v
		}
		f.settled = append(f.settled, v)
		for step := f.first[v]; step >= 0; step = f.next[step] {
			a := &f.arcs[step/2]
			to, cost, room := a.to, f.slack(a), a.weight-a.flow
			if step%2 == 1 {
				to, cost, room = a.from, -cost, a.flow
			}
			d := f.dist[v] + cost
			if room == 0 || f.seen[to] == f.round && f.dist[to] <= d {
				continue
			}
			f.seen[to], f.dist[to], f.via[to] = f.round, d, step
			if cost == 0 {
				f.level = append(f.level, to)
			} else {
				f.push(reached{to, d})
			}
		}
	}
}

func (f *flow) augment(source, sink int) {
	amount := min(f.excess[source], -f.excess[sink])
	for v := sink; v != source; {
		if a := &f.arcs[f.via[v]/2]; f.via[v]%2 == 0 {
			amount, v = min(amount, a.weight-a.flow), a.from
		} else {
			amount, v = min(amount, a.flow), a.to
		}
	}
	for v := sink; v != source; {
		if a := &f.arcs[f.via[v]/2]; f.via[v]%2 == 0 {
			a.flow, v = a.flow+amount, a.from
		} else {
			a.flow, v = a.flow-amount, a.to
		}
	}
	f.excess[source] -= amount
	f.excess[sink] += amount
}

// push and pop are written out because container/heap allocates for each element.
func (f *flow) push(r reached) {
	q := append(f.queue, r)
	for i := len(q) - 1; i > 0 && q[i].dist < q[(i-1)/2].dist; i = (i - 1) / 2 {
		q[i], q[(i-1)/2] = q[(i-1)/2], q[i]
	}
	f.queue = q
}

func (f *flow) pop() reached {
	top, last := f.queue[0], len(f.queue)-1
	f.queue[0] = f.queue[last]
	q := f.queue[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && q[child+1].dist < q[child].dist {
			child++
		}
		if q[i].dist <= q[child].dist {
			break
		}
		q[i], q[child] = q[child], q[i]
	}
	f.queue = q
	return top
}
