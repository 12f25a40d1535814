package diagram

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

// layout is a graph cut into layers. "Along" is the direction of the flow and
// "across" that of a layer; "upper" and "lower" are earlier and later along it.
//
// Boxes, edge labels and the two ends of a group each have layers of their own.
// An edge has an item in every layer that it passes, and turns only in the
// channels between layers, so it cannot run through anything.
type layout struct {
	horizontal bool
	layers     []*layer
	routes     []*route
	// walls holds each group's first pair of walls and its last.
	walls   map[*node]*[2][2]*item
	groups  []*node
	items   int
	ordered bool

	system
	origin, limit int // the variables for the two sides of the drawing
}

type layer struct {
	slot         int
	items        []*item
	start, depth int
	// tracks counts the lines on which edges turn, in the channel after this layer.
	tracks, firstTrack int
}

// The slots of a rank, in order: groups open (outermost first, on even slots),
// boxes, groups close (innermost first, on even slots), labels.
const (
	boxSlot   = 2*mermaid.MaxDepth + 2
	closeSlot = 2 * boxSlot
	labelSlot = closeSlot + 1
	rankSlots = labelSlot + 8
)

func (l *layer) opens() bool  { return l.slot < boxSlot && l.slot%2 == 0 }
func (l *layer) closes() bool { return l.slot > boxSlot && l.slot <= closeSlot && l.slot%2 == 0 }

type itemKind uint8

const (
	lineItem itemKind = iota // an edge passing through
	labelItem
	turnItem   // the far end of an edge from a node to itself
	anchorItem // the end of an edge on a group's frame
	boxItem
	openWall // a group's side: its items lie between this and the closeWall
	closeWall
)

type item struct {
	kind     itemKind
	node     *node // of a box or a wall
	edge     *edge
	up, down []*segment
	layer    *layer

	pos  int     // its index in the layer
	key  float64 // what the layer is being sorted by
	span int     // the number of items from an openWall to its closeWall, both included

	text           []string
	sections       [][]string
	breadth, depth int  // its size across and along
	v              int  // the variable for its position across
	far            port // its other side, which for a box can give a little
	at, start      int
}

// segment joins items of neighbouring layers. That of two walls has no route.
type segment struct {
	upper, lower *item
	route        *route
	from, to     port
	jogs         []*jog
	// upperEnd and lowerEnd are the edge's ends, in its first and its last segment.
	upperEnd, lowerEnd mermaid.End
}

// port is a position across: the value of a variable, plus an offset.
type port struct{ v, offset int }

// route is an edge's way from its upper end to its lower. An edge from a node
// to itself is two routes that meet in a turn.
type route struct {
	edge         *edge
	upper, lower mermaid.End
	segments     []*segment
	back         *route
}

// builder cuts a ranked graph into layers. A layer's key is rank*rankSlots + slot.
type builder struct {
	*layout
	*ranking
	byKey map[int]*layer
	keys  []int
	boxes map[*node]*item
}

func (b *builder) firstKey(n *node) int {
	if n.group {
		return b.first(n)*rankSlots + 2*n.depth()
	}
	return b.first(n)*rankSlots + boxSlot
}

func (b *builder) lastKey(n *node) int {
	if n.group {
		return b.last(n)*rankSlots + closeSlot - 2*n.depth()
	}
	return b.firstKey(n)
}

// course says between which layers an edge runs, and in which its label lies.
type course struct {
	*edge
	upper, lower      *node
	first, last, text int
}

func (b *builder) course(e *edge) *course {
	c := &course{edge: e, upper: e.from, lower: e.to, text: -1}
	if b.flipped[e] {
		c.upper, c.lower = e.to, e.from
	}
	c.first, c.last = b.lastKey(c.upper), b.firstKey(c.lower)
	if e.from == e.to {
		c.last = b.last(e.from)*rankSlots + labelSlot
		if p := e.from.parent; p != nil {
			c.last = min(c.last, b.lastKey(p)-1)
		}
		c.text = c.last
	} else if c.lower.inside(c.upper) {
		c.first = b.firstKey(c.upper)
	}
	return c
}

// seatLabels picks a layer for each label: near the edge's source, shared with
// other labels where it can be, and with no more than room columns of them.
func (b *builder) seatLabels(courses []*course, room int, f fitting) {
	load := map[int]int{}
	short := func(p, q *course) int { return cmp.Compare(p.last-p.first, q.last-q.first) }
	for _, c := range slices.SortedStableFunc(slices.Values(courses), short) {
		if c.Label == "" && c.text < 0 {
			continue
		}
		need := widest(f.edgeLabel(c.Label)) + 2
		if c.text < 0 {
			c.text = c.first + 1
			best := unbreakable
			for r := c.first / rankSlots; r < c.last/rankSlots; r++ {
				key := r*rankSlots + labelSlot
				for load[key] > 0 && load[key]+need > room && (key+1)%rankSlots > 0 {
					key++
				}
				cost := load[key]/2 + 24*max(r-b.first(c.from), b.first(c.from)-1-r)
				if load[key] == 0 {
					cost += 30
				}
				if b.groupAt(c, key) != commonGroup(c.upper, c.lower) {
					cost += 60
				}
				if cost < best {
					best, c.text = cost, key
				}
			}
		}
		load[c.text] += need
	}
}

// groupAt returns the group in which an edge passes a layer. It stays in its
// upper end's groups for as long as they last, so that it leaves by their ends.
func (b *builder) groupAt(c *course, key int) *node {
	common := commonGroup(c.upper, c.lower)
	for _, n := range []*node{c.upper, c.lower} {
		for p := n.parent; p != common; p = p.parent {
			if b.firstKey(p) <= key && key <= b.lastKey(p) {
				return p
			}
		}
	}
	return common
}

func buildLayers(r *ranking, f fitting) (*layout, error) {
	b := &builder{layout: &layout{horizontal: horizontal(f.dir), walls: map[*node]*[2][2]*item{}},
		ranking: r, byKey: map[int]*layer{}, boxes: map[*node]*item{}}
	var courses []*course
	for _, e := range r.g.edges {
		if e.Stroke != mermaid.Invisible || e.Label != "" {
			courses = append(courses, b.course(e))
		}
	}
	b.seatLabels(courses, cmp.Or(f.room*5/6, unbreakable), f)
	for _, c := range courses {
		b.byKey[c.text] = nil
	}
	delete(b.byKey, -1)
	for _, n := range r.g.nodes {
		b.byKey[b.firstKey(n)], b.byKey[b.lastKey(n)] = nil, nil
	}
	b.keys = slices.Sorted(maps.Keys(b.byKey))
	for _, key := range b.keys {
		b.byKey[key] = &layer{slot: key % rankSlots}
		b.layers = append(b.layers, b.byKey[key])
	}
	for _, c := range courses {
		if b.addEdge(c); b.items > maxItems {
			return nil, mermaid.ErrTooLarge
		}
	}
	for _, n := range r.g.nodes {
		b.addNode(n)
	}
	return b.layout, nil
}

// between returns the keys of the layers from first to last.
func (b *builder) between(first, last int) []int {
	i, _ := slices.BinarySearch(b.keys, first)
	j, _ := slices.BinarySearch(b.keys, last)
	return b.keys[i : j+1]
}

// put adds an item to a layer, as the last of its group.
func (b *builder) put(it *item, key int, group *node) *item {
	l := b.byKey[key]
	i := len(l.items)
	if group != nil {
		b.addNode(group)
		i = slices.IndexFunc(l.items, func(w *item) bool { return w.kind == closeWall && w.node == group })
	}
	l.items, it.layer = slices.Insert(l.items, i, it), l
	b.items++
	return it
}

func (b *builder) addNode(n *node) {
	if b.boxes[n] != nil || b.walls[n] != nil {
		return
	}
	if !n.group {
		b.boxes[n] = b.put(&item{kind: boxItem, node: n}, b.firstKey(n), n.parent)
		return
	}
	walls := new([2][2]*item)
	b.walls[n], b.groups = walls, append(b.groups, n)
	for i, key := range b.between(b.firstKey(n), b.lastKey(n)) {
		for side, kind := range []itemKind{openWall, closeWall} {
			wall := b.put(&item{kind: kind, node: n}, key, n.parent)
			if i == 0 {
				walls[0][side] = wall
			} else {
				join(walls[1][side], wall, nil)
			}
			walls[1][side] = wall
		}
	}
}

func (b *builder) terminal(n *node, key int, e *edge) *item {
	if n.group {
		return b.put(&item{kind: anchorItem, edge: e}, key, n)
	}
	b.addNode(n)
	return b.boxes[n]
}

func (b *builder) addEdge(c *course) {
	first := b.terminal(c.upper, c.first, c.edge)
	switch {
	case c.from == c.to:
		turn := b.put(&item{kind: turnItem, edge: c.edge}, c.last, c.from.parent)
		out := b.addRoute(c, first, turn, c.Tail, mermaid.End{})
		out.back = b.addRoute(c, b.terminal(c.upper, c.first, c.edge), turn, c.Head, mermaid.End{})
	case c.upper == c.from:
		b.addRoute(c, first, b.terminal(c.lower, c.last, c.edge), c.Tail, c.Head)
	default:
		b.addRoute(c, first, b.terminal(c.lower, c.last, c.edge), c.Head, c.Tail)
	}
}

func (b *builder) addRoute(c *course, first, last *item, upper, lower mermaid.End) *route {
	r := &route{edge: c.edge, upper: upper, lower: lower}
	keys := b.between(c.first, c.last)
	for _, key := range keys[1 : len(keys)-1] {
		it := b.put(&item{edge: c.edge}, key, b.groupAt(c, key))
		if key == c.text {
			it.kind = labelItem
		}
		join(first, it, r)
		first = it
	}
	join(first, last, r)
	r.segments[0].upperEnd = upper
	r.segments[len(r.segments)-1].lowerEnd = lower
	b.routes = append(b.routes, r)
	return r
}

func join(upper, lower *item, r *route) {
	s := &segment{upper: upper, lower: lower, route: r}
	upper.down, lower.up = append(upper.down, s), append(lower.up, s)
	if r != nil {
		r.segments = append(r.segments, s)
	}
}
