package diagram

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

// checkSequence fails unless the arrows, read from top to bottom, are the source's
// messages: between the right lifelines, with their texts, inside their blocks.
func checkSequence(t *testing.T, text string, q *graph, d *Drawing) {
	t.Helper()
	if err := read(d).compareSequence(q); err != nil {
		t.Fatalf("%v\n%s\n%s", err, text, show(d))
	}
	for _, e := range q.events {
		checkWords(t, d, e.Label)
	}
}

func (p *picture) compareSequence(q *graph) error {
	heads := map[*node]*outlined{}
	for _, n := range q.nodes {
		i := slices.IndexFunc(p.outlines, func(o *outlined) bool { return !o.frame && o.text == squash(n.Label) })
		if i < 0 {
			return fmt.Errorf("%q has no box", n.Label)
		}
		heads[n] = p.outlines[i]
	}
	x := func(n *node) int { return (heads[n].min.x + heads[n].max.x + 1) / 2 }
	y, said := 0, ""
	for _, e := range q.events {
		if e.Kind <= mermaid.NoteRight {
			said += squash(e.Label)
		}
		if e.Kind != mermaid.Message {
			continue
		}
		row, words := "", ""
		first, last := 0, 0
		for rows := 0; rows == 0 || e.from == e.to && !strings.HasSuffix(row, "╯"); y++ {
			if y == p.size.y {
				return fmt.Errorf("the message %q has no arrow", e.Label)
			}
			line := ""
			for col := range p.size.x {
				switch c := p.cells[point{col, y}]; c.Role {
				case RoleEdgeLabel:
					words += c.Text
				case RoleLine:
					if last = col; line == "" {
						first = col
					}
					line += c.Text
				}
			}
			if line != "" {
				row, rows = line, rows+1
			}
		}
		if squash(words) != said {
			return fmt.Errorf("the arrow in row %d follows the text %q, want %q", y-1, squash(words), said)
		}
		said = ""
		from, to, h := x(e.from), x(e.to), east
		switch {
		case e.from == e.to:
			from, h = to+4, west
		case e.Creates && from < to:
			to = heads[e.to].min.x
		case e.Creates:
			to, h = heads[e.to].max.x, west
		case from > to:
			h = west
		}
		if first != min(from, to)+1 || last != max(from, to)-1 {
			return fmt.Errorf("the arrow of %q runs from %d to %d, want between %d and %d", e.Label, first, last, from, to)
		}
		head := p.cells[point{to - h.step().x, y - 1}].Text
		if (e.Head.Tip != mermaid.NoTip) != among(head, pointing[h]) || strings.Contains(row, "┄") != (e.Stroke == mermaid.Dotted) {
			return fmt.Errorf("the arrow of %q is %s", e.Label, row)
		}
		around := 0
		for _, o := range p.outlines {
			if p.cells[o.min] == (Span{"┌", RoleFrame}) && o.holds(point{first, y - 1}) && o.holds(point{last, y - 1}) &&
				p.cells[point{o.min.x, y - 1}].Text == "│" && p.cells[point{o.max.x, y - 1}].Text == "│" {
				around++
			}
		}
		if around != e.Depth {
			return fmt.Errorf("%d blocks lie around %q, want %d", around, e.Label, e.Depth)
		}
	}
	return nil
}
