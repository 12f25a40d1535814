package diagram

import "github.com/yourcall-mcp/yourcall/state/mermaid"

// What each cell of deviation costs when items are placed across their layers.
const (
	centreWeight  = 1   // a node off the middle of its neighbours
	portWeight    = 3   // a port off its even share of the side
	frameWeight   = 4   // a frame's breadth
	breadthWeight = 6   // the drawing's breadth
	bendWeight    = 12  // a sidestep next to a box
	stretchWeight = 28  // a box broader than its text needs
	longWeight    = 30  // a sidestep in the middle of a long edge
	kinkWeight    = 120 // a sidestep of one cell; a longer one costs its share of this
	fitWeight     = 1 << 20
)

// constrain states the rules for positions across, and returns the least breadth that keeps them.
func (l *layout) constrain() int {
	l.system = system{x: make([]int, 0, 2*l.items), arcs: make([]arc, 0, 16*l.items)}
	l.origin, l.limit = l.variable(), l.variable()
	for _, layer := range l.layers {
		for i, it := range layer.items {
			if (it.kind == openWall || it.kind == closeWall) && len(it.up) > 0 {
				it.v = it.up[0].upper.v
			} else {
				it.v = l.variable()
			}
			l.addFarSide(it)
			if i == 0 {
				l.require(l.origin, it.v, 0)
			} else {
				before := layer.items[i-1]
				l.require(before.far.v, it.v, before.far.offset+l.spacing(before, it))
			}
			l.addPorts(it, it.up, true)
			l.addPorts(it, it.down, false)
		}
		last := layer.items[len(layer.items)-1]
		l.require(last.far.v, l.limit, last.far.offset)
	}
	for _, group := range l.groups {
		walls := l.walls[group][0]
		l.wish(walls[1].v, walls[0].v, 0, frameWeight)
		if !l.horizontal {
			l.require(walls[0].v, walls[1].v, titleRoom(walls[0].text))
		}
	}
	l.pack()
	return l.breadth()
}

func (l *layout) breadth() int { return l.x[l.limit] - l.x[l.origin] }

// addFarSide lets a box with several edges on one side grow, if that straightens them.
func (l *layout) addFarSide(it *item) {
	it.far = port{it.v, it.breadth}
	if it.kind != boxItem || len(it.up) < 2 && len(it.down) < 2 {
		return
	}
	give, _ := l.axes(point{6, 4})
	weight := stretchWeight
	if it.node.Shape == mermaid.Bar {
		give, weight = 60, centreWeight
	}
	it.far = port{l.variable(), 0}
	l.require(it.v, it.far.v, it.breadth)
	l.require(it.far.v, it.v, -it.breadth-give)
	l.wish(it.far.v, it.v, 0, weight)
}

// addPorts gives each segment on one side of an item a place of its own. A
// box's ports can slide along its side, which lets most edges run straight.
func (l *layout) addPorts(it *item, segments []*segment, upper bool) {
	set := func(s *segment, p port) {
		if upper {
			s.to = p
		} else {
			s.from = p
		}
	}
	if it.kind != boxItem || it.breadth == 1 || len(segments) == 0 {
		for i, s := range segments {
			offset := it.breadth / 2
			if l.horizontal {
				offset = (it.breadth-1)/2 + i
				if it.kind == turnItem {
					offset = it.breadth/2 - 1 + i
				}
			} else if it.kind == turnItem {
				offset += 4*i - 2
			}
			set(s, port{it.v, offset})
		}
		return
	}
	gaps, before := l.portGaps(it, upper), it.v
	for i, s := range segments {
		v := l.variable()
		l.require(before, v, gaps[i])
		l.align(it.v, v, it.breadth*(2*i+1)/(2*len(segments)), portWeight)
		set(s, port{v, 0})
		before = v
	}
	l.require(before, it.far.v, gaps[len(segments)]+1-it.far.offset)
}

// place settles the positions across, within room cells if the rules allow it.
func (l *layout) place(room int) {
	l.wish(l.limit, l.origin, 0, breadthWeight)
	l.wish(l.limit, l.origin, -max(room, l.breadth()), fitWeight)
	for _, r := range l.routes {
		for _, s := range r.segments {
			weight := bendWeight
			if s.upper.kind != boxItem && s.lower.kind != boxItem {
				weight = longWeight
			}
			l.align(s.from.v, s.to.v, s.from.offset-s.to.offset, weight)
		}
	}
	l.solve()
	// Middles and the gaps for titles depend on where things came to lie.
	for _, layer := range l.layers {
		for _, it := range layer.items {
			l.centre(it)
		}
	}
	if !l.horizontal {
		for _, group := range l.groups {
			l.makeTitleRoom(l.walls[group][0][0])
		}
	}
	l.solve()
	l.straighten()
	l.solve()
	if !l.horizontal && l.part() {
		l.solve()
	}
	for _, layer := range l.layers {
		for _, it := range layer.items {
			it.at = l.across(port{v: it.v})
			it.breadth = l.across(it.far) - it.at
		}
	}
}

// straighten pulls hardest on the shortest sidesteps. The eye counts bends, not
// cells, so one long sidestep is better than two short ones.
func (l *layout) straighten() {
	for _, r := range l.routes {
		for _, s := range r.segments {
			d := l.across(s.to) - l.across(s.from)
			if weight := kinkWeight / max(d, -d, 1); weight > bendWeight/2 {
				l.align(s.from.v, s.to.v, s.from.offset-s.to.offset, weight)
			}
		}
	}
}

// part reports whether two edges cross right beside a corner of one, where it is
// hard to see which goes where, and wishes a blank column between them.
func (l *layout) part() (found bool) {
	for _, layer := range l.layers {
		var segments []*segment
		for _, it := range layer.items {
			segments = append(segments, it.down...)
		}
		for i, s := range segments {
			for _, t := range segments[i+1:] {
				if l.across(s.to) <= l.across(t.to) {
					continue
				}
				for _, ends := range [][2]port{{s.from, t.to}, {s.to, t.from}} {
					a, b := ends[0], ends[1]
					if l.across(a) > l.across(b) {
						a, b = b, a
					}
					if l.across(b)-l.across(a) < 2 {
						l.wish(a.v, b.v, 2+a.offset-b.offset, 2*kinkWeight)
						found = true
					}
				}
			}
		}
	}
	return found
}

func (l *layout) across(p port) int { return l.x[p.v] + p.offset - l.x[l.origin] }

func (l *layout) centre(it *item) {
	between := func(first, last port) {
		l.align(first.v, it.v, first.offset+(l.across(last)-l.across(first))/2-it.breadth/2, centreWeight)
	}
	if n := len(it.down); n > 1 {
		between(it.down[0].to, it.down[n-1].to)
	}
	if n := len(it.up); n > 1 {
		between(it.up[0].from, it.up[n-1].from)
	}
	if it.kind == openWall && it.span == 3 && it.layer.items[it.pos+1].kind != lineItem {
		inner, far := it.layer.items[it.pos+1], it.layer.items[it.pos+2]
		l.align(it.v, inner.v, (l.x[far.v]-l.x[it.v]+1-inner.breadth)/2, centreWeight)
	}
}

// makeTitleRoom widens the widest gap between the edges that cross a frame's top, to hold its title.
func (l *layout) makeTitleRoom(wall *item) {
	top := wall.layer.items[wall.pos : wall.pos+wall.span]
	need, best := titleRoom(wall.text), 0
	gap := func(i int) int { return min(l.x[top[i+1].v]-l.x[top[i].v], need) }
	for i := range len(top) - 1 {
		if gap(i) > gap(best)+2 || gap(i) == need && gap(best) < need {
			best = i
		}
	}
	l.require(top[best].v, top[best+1].v, need)
}
