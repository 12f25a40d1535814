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

// drawing returns the canvas under a title, which is centred in as much of it as the width shows.
func (c *canvas) drawing(title string, width int) *Drawing {
	d := &Drawing{Nodes: c.nodes}
	if lines := wrap(title, max(width, 12), max(width, 12)); len(lines) > 0 {
		head := newCanvas(point{max(c.size.x, widest(lines)), len(lines) + 1})
		for y, line := range lines {
			head.write(point{max(min(head.size.x, width)-textWidth(line), 0) / 2, y}, line, RoleTitle)
		}
		d.addRows(head)
	}
	for i := range d.Nodes {
		d.Nodes[i].Line += len(d.Lines)
	}
	slices.SortStableFunc(d.Nodes, func(a, b Node) int { return a.Line - b.Line })
	d.addRows(c)
	return d
}

func (d *Drawing) addRows(c *canvas) {
	var text []byte
	for row := range slices.Chunk(c.cells, c.size.x) {
		var spans []Span
		for len(row) > 0 && !row[len(row)-1].covered && strings.TrimSpace(row[len(row)-1].text) == "" {
			row = row[:len(row)-1]
		}
		d.Width = max(d.Width, len(row))
		for x, cell := range row {
			if text = append(text, cell.text...); cell.text == "" && !cell.covered {
				text = append(text, ' ')
			}
			if x+1 == len(row) || row[x+1].role != cell.role {
				spans, text = append(spans, Span{string(text), cell.role}), text[:0]
			}
		}
		d.Lines = append(d.Lines, spans)
	}
}
