package diagram

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

// fitting is one way to try to make a graph fit.
type fitting struct {
	dir mermaid.Direction
	// wrap is the width at which labels wrap, and longest that at which a word is cut.
	wrap, longest int
	// whole, unless zero, is the width past which a word breaks at its joints, such as a slash.
	whole int
	// room, unless zero, is the width past which a rank is split into several.
	room     int
	stacking stacking
}

// stacking says which groups are kept from standing beside what they are linked to.
type stacking uint8

const (
	stackNone  stacking = iota
	stackTiers          // two groups, if the edges between them mostly run one way
	stackAll
)

// longestWord is the width past which a word is cut in any layout.
func longestWord(width int) int { return min(max(width-4, 12), 64) }

// fittings lists the ways to try, from the most faithful to the tightest.
func fittings(g *graph, width int) []fitting {
	var list []fitting
	longest := longestWord(width)
	grouped := slices.ContainsFunc(g.nodes, func(n *node) bool { return n.group })
	add := func(f fitting, wraps ...int) {
		if f.longest = cmp.Or(f.longest, longest); !grouped {
			f.stacking = stackNone
		}
		for _, wrap := range wraps {
			if f.wrap = min(wrap, f.longest); !slices.Contains(list, f) {
				list = append(list, f)
			}
		}
	}
	dir := g.dir
	if horizontal(dir) {
		add(fitting{dir: dir, stacking: stackTiers}, 32, 22)
		add(fitting{dir: dir}, 22, 15, 11)
		dir = mermaid.Down
	}
	add(fitting{dir: dir, stacking: stackTiers}, 36, 26, 20, 15)
	add(fitting{dir: dir, stacking: stackAll}, 26, 20, 15, 12)
	add(fitting{dir: dir, stacking: stackAll, whole: 20}, 20, 12)
	add(fitting{dir: dir, stacking: stackAll, room: width}, 16)
	add(fitting{dir: dir, stacking: stackAll, room: width * 5 / 6, whole: 20}, 12)
	add(fitting{dir: dir, stacking: stackAll, room: width * 2 / 3, whole: 16, longest: min(longest, max(width/3, 16))}, 10)
	// A node with very many edges is too wide for any rank, but may well be that tall.
	if !horizontal(g.dir) {
		add(fitting{dir: mermaid.Right}, 22, 12)
	}
	return list
}

// layOut returns the first layout that fits the width, or failing that a narrow one.
func layOut(g *graph, width int) (*scene, error) {
	if err := foldGroups(g, width); err != nil {
		return nil, err
	}
	for i, n := range g.nodes {
		n.index = i
	}
	type attempt struct {
		*layout
		fitting
		width int
	}
	var misses []attempt
	var l *layout
	var last fitting
	for _, f := range fittings(g, width) {
		// Splitting ranks makes edges longer, which a large graph cannot afford again and again.
		if f.room > 0 && last.room > 0 && l.items > maxItems/4 {
			continue
		}
		if f.dir != last.dir || f.room != last.room || f.stacking != last.stacking {
			next, err := cutIntoLayers(g, f)
			if err != nil && l == nil {
				return nil, err
			} else if err != nil {
				continue
			}
			l, last = next, f
		}
		s, needed := l.try(f, width)
		if s != nil {
			return s, nil
		}
		if !l.horizontal {
			misses = append(misses, attempt{l, f, needed})
		}
	}
	// The drawing will scroll anyway, so a tighter fitting has to earn its cost in looks.
	best := attempt{l, last, unbreakable}
	for _, a := range misses {
		if a.width < best.width-best.width/12 {
			best = a
		}
	}
	best.measure(best.fitting)
	s := best.finish(best.arrange())
	if s.size.x*s.size.y > maxCells {
		return nil, mermaid.ErrTooLarge
	}
	return s, nil
}

func cutIntoLayers(g *graph, f fitting) (*layout, error) {
	r, err := rank(g, f)
	if err != nil {
		return nil, err
	}
	if f.room > 0 {
		widths := make([]int, len(g.nodes))
		for i, n := range g.nodes {
			widths[i] = f.box(n).size.x
		}
		r.squeeze(f.room, widths)
	}
	return buildLayers(r, f)
}

// try returns the scene if it fits, and else the width that it needs at least.
// Each step costs more than the last, so it gives up as early as it can.
func (l *layout) try(f fitting, width int) (*scene, int) {
	l.measure(f)
	if least := l.leastWidth(); least > width {
		return nil, least + least/8
	}
	least, room := l.arrange(), width
	if l.horizontal {
		room = unbreakable
	} else if least > width {
		return nil, least
	}
	s := l.finish(room)
	if s.size.x > width || s.size.x*s.size.y > maxCells {
		return nil, s.size.x
	}
	return s, s.size.x
}

// arrange orders the measured layers, and returns their least breadth.
func (l *layout) arrange() int {
	l.order()
	return l.constrain()
}

func (l *layout) finish(room int) *scene {
	l.place(room)
	l.route()
	return l.scene()
}

// foldGroups lays out by itself each group that has a direction of its own, and
// leaves it in the graph as one box. As in Mermaid, a group whose members have
// edges to the outside follows the direction of the whole instead.
func foldGroups(g *graph, width int) error {
	outermostFirst := slices.SortedStableFunc(slices.Values(g.nodes), func(a, b *node) int { return a.depth() - b.depth() })
	for _, group := range outermostFirst {
		if !group.group || group.Direction == mermaid.Inherited || group.Direction == g.dir || !slices.Contains(g.nodes, group) ||
			slices.ContainsFunc(g.edges, func(e *edge) bool { return e.from.inside(group) != e.to.inside(group) }) {
			continue
		}
		inner := &graph{dir: group.Direction}
		inner.nodes, g.nodes = partition(g.nodes, func(n *node) bool { return n.inside(group) })
		inner.edges, g.edges = partition(g.edges, func(e *edge) bool { return e.from.inside(group) })
		for _, n := range inner.nodes {
			if n.parent == group {
				n.parent = nil
			}
		}
		s, err := layOut(inner, max(width-4*(group.depth()+1), 1))
		if err != nil {
			return err
		}
		group.group, group.inner = false, s
	}
	return nil
}

func partition[T any](all []T, test func(T) bool) (yes, no []T) {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !test(v) }), slices.DeleteFunc(all, test)
}

// lines wraps a label. A sideways chart had better turn than have labels of many short lines.
func (f fitting) lines(text string, width int) []string {
	if horizontal(f.dir) {
		width = max(width, min(widest(strings.Split(text, "\n"))/2, 22, f.longest))
	}
	return wrapAtJoints(text, width, cmp.Or(f.whole, f.longest), f.longest)
}

func (f fitting) edgeLabel(label string) []string { return f.lines(label, min(f.wrap, 28)) }

func (f fitting) title(group *node) []string {
	return wrapAtJoints(group.caption(), min(f.wrap*3/2, f.longest), cmp.Or(f.whole, f.longest), f.longest)
}

// box wraps a node's text, and returns the least box around it.
func (f fitting) box(n *node) box {
	b := box{node: n}
	if n.inner != nil {
		b.text = f.title(n)
		b.size = point{max(n.inner.size.x+4, titleRoom(b.text)+1), n.inner.size.y + max(len(b.text), 1) + 1}
		return b
	}
	width := f.wrap
	if n.Shape == mermaid.Note {
		width = min(f.wrap*3/2, f.longest)
	}
	b.text = f.lines(n.caption(), width)
	b.size = point{widest(b.text), max(len(b.text), 1)}
	for _, section := range n.Sections {
		var lines []string
		for _, row := range section {
			lines = append(lines, hang(row, min(2*f.wrap+4, f.longest), f.longest)...)
		}
		b.sections = append(b.sections, lines)
		b.size = point{max(b.size.x, widest(lines)), b.size.y + 1 + len(lines)}
	}
	b.size = b.size.plus(point{4, 2})
	return b
}
