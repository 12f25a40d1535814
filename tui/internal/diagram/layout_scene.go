package diagram

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

// scene is a finished layout, in the screen's columns and rows.
type scene struct {
	size          point
	frames, boxes []box
	paths         []path
	captions      []caption
}

type point struct{ x, y int }

func (p point) plus(q point) point { return point{p.x + q.x, p.y + q.y} }

// box is a node's outline with its wrapped text. For a frame the text is the title.
type box struct {
	node     *node
	at, size point
	text     []string
	sections [][]string
	// indent is the distance from a frame's corner to its title.
	indent int
}

// path is an edge, from a cell of one outline to a cell of another by way of its corners.
type path struct {
	points      []point
	stroke      mermaid.Stroke
	first, last mermaid.Tip
}

// caption is one line of text that is painted over the paths.
type caption struct {
	at   point
	text string
	role Role
}

func (l *layout) scene() *scene {
	last := l.layers[len(l.layers)-1]
	s, breadth := &scene{}, l.breadth()
	for _, group := range l.groups {
		first, last := l.walls[group][0][0], l.walls[group][1][1]
		b := box{node: group, text: first.text, at: l.point(first.at, first.start),
			size: l.point(last.at-first.at+1, last.start-first.start+1)}
		column, _ := l.titleStart(group)
		b.indent = column - b.at.x
		s.frames = append(s.frames, b)
	}
	for _, layer := range l.layers {
		for _, it := range layer.items {
			switch it.kind {
			case boxItem:
				s.boxes = append(s.boxes, box{node: it.node, text: it.text, sections: it.sections, indent: 3,
					at: l.point(it.at, it.start), size: l.point(it.breadth, it.depth)})
			case labelItem, turnItem:
				l.addLabel(s, it)
			}
		}
	}
	for i := 0; i < len(l.routes); i++ {
		r := l.routes[i]
		p := path{points: l.points(r), stroke: r.edge.Stroke, first: r.upper.Tip, last: r.lower.Tip}
		l.addEndText(s, r.upper, p.points[0], 1)
		l.addEndText(s, r.lower, p.points[len(p.points)-1], -1)
		if r.back != nil {
			back := l.points(r.back)
			l.addEndText(s, r.back.upper, back[0], 1)
			slices.Reverse(back)
			p.points, p.last = append(p.points, back...), r.back.upper.Tip
			i++
		}
		for _, corner := range p.points {
			across, _ := l.axes(corner)
			breadth = max(breadth, across+1)
		}
		if p.stroke != mermaid.Invisible {
			s.paths = append(s.paths, p)
		}
	}
	s.size = l.point(breadth, last.start+last.depth)
	return s
}

func (l *layout) points(r *route) []point {
	first, last := r.segments[0], r.segments[len(r.segments)-1]
	points := []point{l.point(l.across(first.from), first.upper.start+first.upper.depth-1)}
	for _, s := range r.segments {
		for _, j := range s.jogs {
			points = append(points, l.point(j.from, l.trackAt(j)), l.point(j.to, l.trackAt(j)))
		}
	}
	return append(points, l.point(l.across(last.to), last.lower.start))
}

// addLabel writes a label into its edge's line, so that it can belong to no
// other, or against the turn of an edge that leads back to its own node.
func (l *layout) addLabel(s *scene, it *item) {
	for i, line := range it.text {
		w := textWidth(line)
		at := point{it.at + it.breadth/2 - w/2, it.start + i}
		switch {
		case l.horizontal && it.kind == turnItem:
			at = point{it.start + 2, it.at + i}
		case l.horizontal:
			at, line = point{it.start + (it.depth-w-2)/2, it.at + i}, " "+line+" "
		case it.kind == turnItem:
			at.y++
		}
		s.captions = append(s.captions, caption{at, line, RoleEdgeLabel})
	}
}

// addEndText writes a cardinality into the line, next to the outline at p.
func (l *layout) addEndText(s *scene, e mermaid.End, p point, away int) {
	if e.Text == "" {
		return
	}
	w, reach := textWidth(e.Text), l.endLength(e)
	at := point{p.x - w/2, p.y + away*reach}
	if l.horizontal {
		if at = (point{p.x - reach, p.y}); away > 0 {
			at.x = p.x + reach - w + 1
		}
	}
	s.captions = append(s.captions, caption{at, e.Text, RoleEdgeLabel})
}
