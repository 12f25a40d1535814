package diagram

import (
	"cmp"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
	"github.com/yourcall-mcp/yourcall/state/text"
)

// outlineGlyphs returns a shape's glyphs, row by row: three for the top, two for the sides, three for the bottom.
func outlineGlyphs(s mermaid.Shape) []string {
	return strings.Split([...]string{
		mermaid.Rectangle:  "┌─┐││└─┘",
		mermaid.Rounded:    "╭─╮││╰─╯",
		mermaid.Stadium:    "╭─╮()╰─╯",
		mermaid.Diamond:    "◇─◇││◇─◇",
		mermaid.Hexagon:    "╱─╲││╲─╱",
		mermaid.Cylinder:   "╭═╮││╰─╯",
		mermaid.Subroutine: "╓─╖║║╙─╜",
		mermaid.Slanted:    "┌─┐╱╱└─┘",
		mermaid.Banner:     "┌─┐>│└─┘",
		mermaid.Note:       "┌╌┐╎╎└╌┘",
		mermaid.Dot:        "╭─╮││╰─╯",
		mermaid.Bar:        "┏━┓┃┃┗━┛",
		mermaid.Frame:      "╔═╗║║╚═╝",
		mermaid.Region:     "┌╌┐╎╎└╌┘",
	}[s], "")
}

// heading is a step of one cell, and an index into the glyph tables.
type heading uint8

const (
	north heading = iota
	south
	west
	east
)

func (h heading) step() point      { return [...]point{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}[h] }
func (h heading) reverse() heading { return h ^ 1 }

func towards(p, q point) heading {
	switch {
	case q.y < p.y:
		return north
	case q.y > p.y:
		return south
	case q.x < p.x:
		return west
	}
	return east
}

func tipGlyph(t mermaid.Tip, h heading) string {
	return [...][4]string{
		mermaid.ArrowTip:       {"▲", "▼", "◀", "▶"},
		mermaid.CircleTip:      {"○", "○", "○", "○"},
		mermaid.CrossTip:       {"×", "×", "×", "×"},
		mermaid.TriangleTip:    {"△", "▽", "◁", "▷"},
		mermaid.FullDiamondTip: {"◆", "◆", "◆", "◆"},
		mermaid.OpenDiamondTip: {"◇", "◇", "◇", "◇"},
	}[t][h]
}

// lineGlyph returns the piece of line that joins two sides of a cell.
func lineGlyph(s mermaid.Stroke, a, b heading) string {
	set := [...][6]string{
		mermaid.Solid:  {"│", "─", "╯", "╰", "╮", "╭"},
		mermaid.Dotted: {"┆", "┄", "╯", "╰", "╮", "╭"},
		mermaid.Thick:  {"┃", "━", "┛", "┗", "┓", "┏"},
	}[s]
	if a, b = min(a, b), max(a, b); a == b.reverse() {
		return set[a/2]
	}
	return set[2*a+b]
}

// tee returns an outline's glyph with a line leaving it.
func tee(glyph string, h heading) string {
	switch glyph {
	case "─", "╌", "│", "╎", "(", ")", ">", "╱":
		return [...]string{"┴", "┬", "┤", "├"}[h]
	case "═", "║":
		return [...]string{"╧", "╤", "╢", "╟"}[h]
	case "━", "┃":
		return [...]string{"┷", "┯", "┨", "┠"}[h]
	case "┷", "┯":
		return "┿"
	case "┨", "┠":
		return "╂"
	case "├", "┤":
		return "┼"
	}
	return glyph
}

func (c *canvas) scene(s *scene, origin point) {
	for _, b := range s.frames {
		c.frame(b, origin)
	}
	for _, b := range s.boxes {
		c.box(b, origin)
	}
	for _, p := range s.paths {
		c.path(p, origin)
	}
	for _, t := range s.captions {
		c.write(t.at.plus(origin), t.text, t.role)
	}
}

func (c *canvas) outline(at, size point, s mermaid.Shape, role Role) {
	g, far := outlineGlyphs(s), at.plus(size).plus(point{-1, -1})
	c.fill(at, point{far.x, at.y}, g[1], role)
	c.fill(point{at.x, far.y}, far, g[6], role)
	c.fill(at, point{at.x, far.y}, g[3], role)
	c.fill(point{far.x, at.y}, far, g[4], role)
	c.set(at, g[0], role)
	c.set(point{far.x, at.y}, g[2], role)
	c.set(point{at.x, far.y}, g[5], role)
	c.set(far, g[7], role)
}

func (c *canvas) list(n *node, line int) {
	if !n.Unnamed {
		label := cmp.Or(strings.Join(strings.Fields(n.Label), " "), text.Visible(n.ID))
		if n.Shape == mermaid.Dot {
			label = text.Visible(n.ID)
		}
		c.nodes = append(c.nodes, Node{ID: n.ID, Label: label, Line: line})
	}
}

func (c *canvas) frame(b box, origin point) {
	at := b.at.plus(origin)
	c.outline(at, b.size, b.node.Shape, cmp.Or(b.node.status, RoleFrame))
	for i, line := range b.text {
		c.write(at.plus(point{b.indent - 1, i}), " "+line+" ", cmp.Or(b.node.status, RoleTitle))
	}
	c.list(b.node, at.y)
}

func (c *canvas) box(b box, origin point) {
	n, at := b.node, b.at.plus(origin)
	border, role := cmp.Or(n.status, RoleBorder), n.status
	switch {
	case n.inner != nil:
		c.frame(b, origin)
		top := max(len(b.text), 1)
		c.scene(n.inner, at.plus(point{(b.size.x - n.inner.size.x) / 2, top + (b.size.y-top-1-n.inner.size.y)/2}))
		return
	case b.size == point{1, 1}:
		c.set(at, n.Label, border)
		c.list(n, at.y)
		return
	case b.size.x == 1 || b.size.y == 1:
		h := towards(point{1, 1}, b.size)
		c.fill(at, at.plus(b.size).plus(point{-1, -1}), lineGlyph(mermaid.Thick, h, h.reverse()), border)
		c.list(n, at.y)
		return
	case n.Shape == mermaid.Note:
		border, role = cmp.Or(n.status, RoleFrame), cmp.Or(n.status, RoleEdgeLabel)
	}
	c.fill(at, at.plus(b.size).plus(point{-1, -1}), "", RoleLabel)
	c.outline(at, b.size, n.Shape, border)
	y := at.y + 1
	if len(b.sections) == 0 {
		y = at.y + (b.size.y-len(b.text))/2
	}
	c.list(n, y)
	for _, line := range b.text {
		x := (b.size.x - textWidth(line)) / 2
		if n.Shape == mermaid.Note {
			x = (b.size.x - widest(b.text)) / 2
		}
		c.write(point{at.x + x, y}, line, role)
		y++
	}
	for _, section := range b.sections {
		c.write(point{at.x, y}, "├"+strings.Repeat("─", b.size.x-2)+"┤", border)
		for i, line := range section {
			c.write(point{at.x + 2, y + 1 + i}, line, RoleLabel)
		}
		y += 1 + len(section)
	}
}

// path draws an edge. Edges never join, and where two cross the upright one
// passes over the other, so that a crossing cannot be taken for a junction.
func (c *canvas) path(p path, origin point) {
	last := len(p.points) - 1
	for i := range last {
		from, to := p.points[i].plus(origin), p.points[i+1].plus(origin)
		h := towards(from, to)
		if i > 0 {
			c.set(from, lineGlyph(p.stroke, towards(p.points[i], p.points[i-1]), h), RoleLine)
		}
		for at := from.plus(h.step()); at != to; at = at.plus(h.step()) {
			if h <= south || c.at(at).role != RoleLine {
				c.set(at, lineGlyph(p.stroke, h, h.reverse()), RoleLine)
			}
		}
	}
	c.end(p.points[0].plus(origin), towards(p.points[0], p.points[1]), p.first)
	c.end(p.points[last].plus(origin), towards(p.points[last], p.points[last-1]), p.last)
}

// end draws how an edge meets the outline at p, which it leaves with the heading h.
func (c *canvas) end(p point, h heading, t mermaid.Tip) {
	if t == mermaid.NoTip {
		c.at(p).text = tee(c.at(p).text, h)
		return
	}
	c.set(p.plus(h.step()), tipGlyph(t, h.reverse()), RoleLine)
}
