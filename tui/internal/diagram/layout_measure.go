package diagram

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

// measure wraps every item's text, and sizes the items and the layers.
func (l *layout) measure(f fitting) {
	for _, layer := range l.layers {
		layer.depth = 1
		for _, it := range layer.items {
			l.measureItem(it, f)
			layer.depth = max(layer.depth, it.depth)
		}
	}
}

func (l *layout) measureItem(it *item, f fitting) {
	it.breadth, it.depth = 1, 1
	switch it.kind {
	case labelItem, turnItem:
		it.text = f.edgeLabel(it.edge.Label)
		w, h := widest(it.text), len(it.text)
		switch {
		case it.kind == labelItem && l.horizontal:
			it.breadth, it.depth = h, w+2
		case it.kind == labelItem:
			it.breadth, it.depth = w, h
		case l.horizontal:
			it.breadth, it.depth = max(h, 2), w+2
		default:
			it.breadth, it.depth = max(w, 5), h+1
		}
	case openWall:
		if len(it.up) == 0 { // A group's first wall holds its title.
			it.text = f.title(it.node)
			if !l.horizontal {
				it.depth = len(it.text)
			}
		}
	case boxItem:
		l.measureBox(it, f)
	}
}

func (l *layout) measureBox(it *item, f fitting) {
	n := it.node
	b := f.box(n)
	it.text, it.sections = b.text, b.sections
	if n.badge == "" && (n.Shape == mermaid.Bar || n.Shape == mermaid.Dot && len(it.up) < 2 && len(it.down) < 2) {
		b.size = point{1, 1}
		if n.Shape == mermaid.Dot {
			return
		}
	}
	it.breadth, it.depth = l.axes(b.size)
	if n.Shape == mermaid.Bar && !l.horizontal {
		it.breadth = max(it.breadth, 9)
	}
	for _, upper := range []bool{true, false} {
		it.breadth = max(it.breadth, sum(l.portGaps(it, upper))+1)
	}
}

// portGaps returns the least distances from a box's corner to the first port of
// one side, between its ports, and from the last port to the other corner.
func (l *layout) portGaps(it *item, upper bool) []int {
	segments, end := it.down, func(s *segment) string { return s.upperEnd.Text }
	if upper {
		segments, end = it.up, func(s *segment) string { return s.lowerEnd.Text }
	}
	if l.horizontal {
		return slices.Repeat([]int{1}, len(segments)+1)
	}
	gaps := slices.Repeat([]int{2}, len(segments)+1)
	for i, s := range segments {
		if w := textWidth(end(s)); w > 0 {
			gaps[i] += w / 2
			gaps[i+1] += (w-1)/2 + 1
		}
	}
	if upper && it.node.inner != nil {
		gaps[0] += titleRoom(it.text) - 2
	}
	return gaps
}

// titleRoom is the distance that a title needs between two things on its frame's top.
func titleRoom(title []string) int {
	if len(title) == 0 {
		return 2
	}
	return widest(title) + 5
}

// spacing returns the blank cells between neighbours in a layer.
func (l *layout) spacing(a, b *item) int {
	wide := func(it *item) bool { return it.kind == boxItem || it.kind == labelItem || it.kind == turnItem }
	tall := func(it *item) bool { return it.kind != boxItem && wide(it) && it.breadth > 1 }
	switch {
	case !l.horizontal && wide(a) && wide(b):
		return 2
	case !l.horizontal:
		return 1
	case a.kind == openWall:
		return max(len(l.walls[a.node][0][0].text)-1, 0)
	case tall(a) || tall(b), a.kind == boxItem && a.node.Shape == mermaid.Bar && b.kind == boxItem:
		return 1
	}
	return 0
}

// leastWidth is a bound on the width that is known before the layers are ordered.
func (l *layout) leastWidth() (width int) {
	for _, layer := range l.layers {
		if l.horizontal {
			width += layer.depth + 1
			continue
		}
		sum := 0
		for _, it := range layer.items {
			sum += it.breadth + 1
		}
		width = max(width, sum)
	}
	return width - 1
}

// axes turns a size on the screen into sizes across and along; point does the reverse.
func (l *layout) axes(p point) (across, along int) {
	if l.horizontal {
		return p.y, p.x
	}
	return p.x, p.y
}

func (l *layout) point(across, along int) point {
	if l.horizontal {
		return point{along, across}
	}
	return point{across, along}
}
