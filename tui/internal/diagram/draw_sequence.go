package diagram

import (
	"slices"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

func (c *canvas) sequence(s *chart) {
	for _, b := range s.frames {
		c.frame(b, point{})
	}
	for _, b := range s.blocks {
		c.outline(point{b.left, b.top}, point{b.right - b.left + 1, b.bottom - b.top + 1}, mermaid.Rectangle, RoleFrame)
		for _, y := range b.dividers {
			c.fill(point{b.left, y}, point{b.right, y}, "╌", RoleFrame)
			c.set(point{b.left, y}, "├", RoleFrame)
			c.set(point{b.right, y}, "┤", RoleFrame)
		}
	}
	for _, line := range s.lifelines {
		c.lifeline(line)
	}
	for _, b := range s.blocks {
		for _, title := range b.titles {
			c.write(title.at.plus(point{b.left, 0}), title.text, title.role)
		}
	}
	listed := len(c.nodes)
	for _, b := range s.feet {
		c.box(b, point{})
		c.end(point{b.at.x + b.size.x/2, b.at.y}, north, mermaid.NoTip)
	}
	c.nodes = c.nodes[:listed]
	c.scene(&scene{boxes: s.boxes, paths: s.paths, captions: s.captions}, point{})
	for _, line := range s.lifelines {
		c.end(point{line.x, line.top - 1}, south, mermaid.NoTip)
	}
}

func (c *canvas) lifeline(line lifeline) {
	for i, active := range line.active {
		switch at := (point{line.x, line.top + i}); {
		case slices.Contains(line.ends, at.y):
			c.set(at, "╳", RoleBorder)
		case active:
			c.set(at, "┃", RoleBorder)
		default:
			c.set(at, "│", RoleFrame)
		}
	}
}
