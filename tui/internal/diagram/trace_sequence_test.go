package diagram

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// checkSequence fails unless the arrows, read from top to bottom, are the source's
// messages: between the right lifelines, with their texts, inside their blocks.
func checkSequence(t *testing.T, text string, d *Drawing) {
	t.Helper()
	src, _ := readSource(text)
	q, err := parseSequence(src)
	if err != nil {
		t.Fatal(err)
	}
	if err := read(d).compareSequence(q); err != nil {
		t.Fatalf("%v\n%s\n%s", err, text, show(d))
	}
	for _, e := range q.events {
		checkWords(t, d, e.text)
	}
}

func (p *picture) compareSequence(q *sequence) error {
	heads := map[*node]*outlined{}
	for _, n := range q.parties {
		i := slices.IndexFunc(p.outlines, func(o *outlined) bool { return !o.frame && o.text == squash(n.label) })
		if i < 0 {
			return fmt.Errorf("%q has no box", n.label)
		}
		heads[n] = p.outlines[i]
	}
	x := func(n *node) int { return (heads[n].min.x + heads[n].max.x + 1) / 2 }
	y, said := 0, ""
	for _, e := range q.events {
		if e.kind <= noteRight {
			said += squash(e.text)
		}
		if e.kind != message {
			continue
		}
		row, words := "", ""
		first, last := 0, 0
		for rows := 0; rows == 0 || e.from == e.to && !strings.HasSuffix(row, "╯"); y++ {
			if y == p.size.y {
				return fmt.Errorf("the message %q has no arrow", e.text)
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
		case e.creates && from < to:
			to = heads[e.to].min.x
		case e.creates:
			to, h = heads[e.to].max.x, west
		case from > to:
			h = west
		}
		if first != min(from, to)+1 || last != max(from, to)-1 {
			return fmt.Errorf("the arrow of %q runs from %d to %d, want between %d and %d", e.text, first, last, from, to)
		}
		head := p.cells[point{to - h.step().x, y - 1}].Text
		if (e.head != noTip) != among(head, pointing[h]) || strings.Contains(row, "┄") != (e.stroke == dotted) {
			return fmt.Errorf("the arrow of %q is %s", e.text, row)
		}
		around := 0
		for _, o := range p.outlines {
			if p.cells[o.min] == (Span{"┌", RoleFrame}) && o.holds(point{first, y - 1}) && o.holds(point{last, y - 1}) &&
				p.cells[point{o.min.x, y - 1}].Text == "│" && p.cells[point{o.max.x, y - 1}].Text == "│" {
				around++
			}
		}
		if around != e.depth {
			return fmt.Errorf("%d blocks lie around %q, want %d", around, e.text, e.depth)
		}
	}
	return nil
}
