package diagram

import (
	"slices"
	"strings"
)

// canvas is a grid of terminal cells.
type canvas struct {
	size  point
	cells []cell
	nodes []Node
}

// cell is blank when it has no text, unless the wide character before it covers it.
type cell struct {
	text    string
	role    Role
	covered bool
}

func newCanvas(size point) *canvas { return &canvas{size: size, cells: make([]cell, size.x*size.y)} }

func (c *canvas) at(p point) *cell {
	if p.x < 0 || p.y < 0 || p.x >= c.size.x || p.y >= c.size.y {
		return &cell{}
	}
	return &c.cells[p.y*c.size.x+p.x]
}

func (c *canvas) set(p point, glyph string, role Role) { *c.at(p) = cell{text: glyph, role: role} }

// fill sets every cell of the rectangle with the corners p and q.
func (c *canvas) fill(p, q point, glyph string, role Role) {
	for y := p.y; y <= q.y; y++ {
		for x := p.x; x <= q.x; x++ {
			c.set(point{x, y}, glyph, role)
		}
	}
}

func (c *canvas) write(p point, text string, role Role) {
	for glyph, width := range graphemes(text) {
		c.set(p, glyph, role)
		for i := 1; i < width; i++ {
			*c.at(point{p.x + i, p.y}) = cell{role: role, covered: true}
		}
		p.x += width
	}
}

// titled returns the canvas under a centred title.
func (c *canvas) titled(title string, width int) *canvas {
	lines := wrap(title, max(width, 12), max(width, 12))
	if len(lines) == 0 {
		return c
	}
	top := len(lines) + 1
	t := newCanvas(point{max(c.size.x, widest(lines)), c.size.y + top})
	for y, line := range lines {
		t.write(point{max(min(t.size.x, width)-textWidth(line), 0) / 2, y}, line, RoleTitle)
	}
	for y := range c.size.y {
		copy(t.cells[(y+top)*t.size.x:], c.cells[y*c.size.x:(y+1)*c.size.x])
	}
	for _, n := range c.nodes {
		t.nodes = append(t.nodes, Node{n.ID, n.Label, n.Line + top})
	}
	return t
}

func (c *canvas) drawing() *Drawing {
	d := &Drawing{Nodes: c.nodes, Lines: make([][]Span, c.size.y)}
	slices.SortStableFunc(d.Nodes, func(a, b Node) int { return a.Line - b.Line })
	var text []byte
	for y := range d.Lines {
		row := c.cells[y*c.size.x : (y+1)*c.size.x]
		for len(row) > 0 && !row[len(row)-1].covered && strings.TrimSpace(row[len(row)-1].text) == "" {
			row = row[:len(row)-1]
		}
		d.Width = max(d.Width, len(row))
		for x, cell := range row {
			if text = append(text, cell.text...); cell.text == "" && !cell.covered {
				text = append(text, ' ')
			}
			if x+1 == len(row) || row[x+1].role != cell.role {
				d.Lines[y], text = append(d.Lines[y], Span{string(text), cell.role}), text[:0]
			}
		}
	}
	return d
}
