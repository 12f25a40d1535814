package diagram

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

// picture reads a drawing back as a person would: from its characters and their
// colours alone, knowing nothing of the layout that made it.
type picture struct {
	cells    map[point]Span
	size     point
	outlines []*outlined
	followed map[point]bool
}

type outlined struct {
	min, max point
	text     string // without white space
	frame    bool
}

func (o *outlined) holds(p point) bool {
	return o.min.x <= p.x && p.x <= o.max.x && o.min.y <= p.y && p.y <= o.max.y
}

func (o *outlined) borders(p point) bool {
	return o.holds(p) && (p.x == o.min.x || p.x == o.max.x || p.y == o.min.y || p.y == o.max.y)
}

func squash(s string) string { return strings.Join(strings.Fields(s), "") }

func among(glyph, set string) bool { return glyph != "" && strings.Contains(set, glyph) }

func read(d *Drawing) *picture {
	p := &picture{cells: map[point]Span{}, size: point{d.Width, len(d.Lines)}, followed: map[point]bool{}}
	for y, line := range d.Lines {
		x := 0
		for _, span := range line {
			for rest := span.Text; rest != ""; {
				glyph, width := ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
				if rest = rest[len(glyph):]; glyph != " " || span.Role != RoleLabel {
					p.cells[point{x + width - 1, y}] = Span{Role: span.Role}
					p.cells[point{x, y}] = Span{glyph, span.Role}
				}
				x += width
			}
		}
	}
	for y := range p.size.y {
		for x := range p.size.x {
			p.findOutline(point{x, y})
		}
	}
	return p
}

func (p *picture) outlineAt(at point) bool {
	role := p.cells[at].Role
	return role == RoleBorder || role == RoleFrame
}

// findOutline records the outline whose top left corner is at the cell, if there is one.
func (p *picture) findOutline(at point) {
	if !p.outlineAt(at) || slices.ContainsFunc(p.outlines, func(o *outlined) bool { return o.borders(at) || !o.frame && o.holds(at) }) {
		return
	}
	o, glyph := &outlined{min: at, max: at}, p.cells[at].Text
	p.outlines = append(p.outlines, o)
	if !among(glyph, "┌╭╱╓╔◇") || !p.outlineAt(at.plus(east.step())) {
		step := point{1, 0}
		if among(glyph, "┃┠┨╂") {
			step = point{0, 1}
		} else if !among(glyph, "━┯┷┿") {
			o.text = glyph
			return
		}
		for among(p.cells[o.max.plus(step)].Text, "┃┠┨╂━┯┷┿") && p.outlineAt(o.max.plus(step)) {
			o.max = o.max.plus(step)
		}
		return
	}
	for o.max.x++; o.max.x < p.size.x && (!p.outlineAt(o.max) || !among(p.cells[o.max].Text, "┐╮╲╖╗◇")); {
		o.max.x++
	}
	for o.max.y++; o.max.y < p.size.y && (!p.outlineAt(point{at.x, o.max.y}) || !among(p.cells[point{at.x, o.max.y}].Text, "└╰╲╙╚◇")); {
		o.max.y++
	}
	for y := at.y; y < o.max.y; y++ {
		for x := at.x + 1; x < o.max.x; x++ {
			inner := point{x, y}
			o.frame = o.frame || glyph == "╔" || p.cells[at].Role == RoleFrame && y > at.y && p.outlineAt(inner)
		}
	}
	for y := at.y; y < o.max.y; y++ {
		before := o.text
		for x := at.x + 1; x < o.max.x; x++ {
			c := p.cells[point{x, y}]
			if o.frame && y > at.y && p.outlineAt(point{x, y}) {
				o.text = squash(before)
				return
			}
			if o.frame && c.Role == RoleTitle || !o.frame && !p.outlineAt(point{x, y}) {
				o.text += c.Text
			}
		}
	}
	o.text = squash(o.text)
}

// traced is a line that was followed from one outline to another.
type traced struct {
	from, to   *outlined
	tail, head string   // the tips' glyphs
	strokes    string   // the straight glyphs met on the way
	texts      []string // the runs of text that it passed through
}

const (
	uprights = "│┆┃"
	sideways = "─┄━"
)

var (
	teesTowards = [...]string{north: "┴╧┷┿", south: "┬╤┯┿", west: "┤╢┨╂┼", east: "├╟┠╂┼"}
	pointing    = [...]string{north: "▲△○×◆◇", south: "▼▽○×◆◇", west: "◀◁○×◆◇", east: "▶▷○×◆◇"}
	// opening holds the corners that have an arm in each direction.
	opening = [...]string{north: "╯┛╰┗", south: "╮┓╭┏", west: "╯┛╮┓", east: "╰┗╭┏"}
)

// starts reports whether a line leaves the outline from that cell with that heading.
func (p *picture) starts(o *outlined, at point, h heading) bool {
	first := at.plus(h.step())
	next, after := p.cells[first], p.cells[first.plus(h.step())]
	joins := opening[h.reverse()] + pointing[h] + [...]string{uprights, sideways}[h/2]
	switch {
	case !p.outlineAt(at) || o.borders(first) || !o.frame && o.holds(first):
		return false
	case among(p.cells[at].Text, teesTowards[h]):
		return true
	case next.Role != RoleLine:
		return false
	case among(next.Text, "○×◆◇"): // these point nowhere, so what lies behind them must tell
		if after.Role == RoleLine {
			return among(after.Text, joins) && !among(after.Text, "○×◆◇")
		}
		return after.Role == RoleEdgeLabel && h < west || among(after.Text, teesTowards[h.reverse()])
	}
	return among(next.Text, pointing[h.reverse()]) || o.min == o.max && among(next.Text, joins)
}

func (p *picture) follow(from *outlined, at point, h heading) (*traced, error) {
	t, teed := &traced{from: from}, among(p.cells[at].Text, teesTowards[h])
	for steps := 0; ; steps++ {
		at = at.plus(h.step())
		c, drawn := p.cells[at]
		switch {
		case !drawn:
			return nil, fmt.Errorf("a line from %q breaks off at %v", from.text, at)
		case p.outlineAt(at):
			i := slices.IndexFunc(p.outlines, func(o *outlined) bool { return o.borders(at) })
			if t.to = p.outlines[i]; t.head == "" && t.to.min != t.to.max && !among(c.Text, teesTowards[h.reverse()]) {
				return nil, fmt.Errorf("a line from %q runs into an outline at %v", from.text, at)
			}
			return t, nil
		case t.head != "":
			return nil, fmt.Errorf("a tip points at nothing at %v", at)
		case c.Role == RoleEdgeLabel:
			if run := p.run(at); h <= south || p.cells[at.plus(h.reverse().step())].Role != RoleEdgeLabel {
				t.texts = append(t.texts, run)
			}
			continue
		case c.Role != RoleLine:
			return nil, fmt.Errorf("a line from %q runs into text at %v", from.text, at)
		case steps == 0 && !teed && among(c.Text, pointing[h.reverse()]):
			t.tail = c.Text
		case among(c.Text, pointing[h]):
			t.head = c.Text
		case among(c.Text, opening[h.reverse()]):
			for turn := range heading(4) {
				if turn/2 != h/2 && among(c.Text, opening[turn]) {
					h = turn
					break
				}
			}
		case h >= west && among(c.Text, uprights):
			continue // a crossing, where the upright line passes over
		case among(c.Text, [...]string{uprights, sideways}[h/2]):
			t.strokes += c.Text
		default:
			return nil, fmt.Errorf("a line from %q meets %s at %v", from.text, c.Text, at)
		}
		p.followed[at] = true
	}
}

// run returns the edge label's text around a cell, in its row.
func (p *picture) run(at point) (text string) {
	for p.cells[point{at.x - 1, at.y}].Role == RoleEdgeLabel {
		at.x--
	}
	for ; p.cells[at].Role == RoleEdgeLabel; at.x++ {
		text += p.cells[at].Text
	}
	return squash(text)
}

// lines follows every line from both of its ends.
func (p *picture) lines() ([]*traced, error) {
	var all []*traced
	for _, o := range p.outlines {
		for y := o.min.y; y <= o.max.y; y++ {
			for x := o.min.x; x <= o.max.x; x++ {
				for h := range heading(4) {
					if at := (point{x, y}); o.borders(at) && p.starts(o, at, h) {
						t, err := p.follow(o, at, h)
						if err != nil {
							return nil, err
						}
						all = append(all, t)
					}
				}
			}
		}
	}
	for at, c := range p.cells {
		if c.Role == RoleLine && !p.followed[at] {
			return nil, fmt.Errorf("the %s at %v is part of no edge", c.Text, at)
		}
	}
	return all, nil
}

func shownText(n *node) string {
	if n.Shape == mermaid.Bar {
		return ""
	}
	return squash(n.Label + strings.Join(slices.Concat(n.Sections...), ""))
}

// is reports whether the traced line is the edge, read from its source.
func (t *traced) is(e *edge) bool {
	tipIs := func(glyph string, want mermaid.Tip) bool {
		return glyph == "" && want == mermaid.NoTip ||
			among(glyph, [...]string{"", "▲▼◀▶", "○", "×", "△▽◁▷", "◆", "◇"}[want])
	}
	if t.from.text != shownText(e.from) || t.to.text != shownText(e.to) || !tipIs(t.tail, e.Tail.Tip) || !tipIs(t.head, e.Head.Tip) ||
		strings.Trim(t.strokes, [...]string{"│─", "┆┄", "┃━"}[e.Stroke]) != "" || e.Stroke != mermaid.Solid && t.strokes == "" && e.from != e.to {
		return false
	}
	texts := t.texts
	if e.Tail.Text != "" {
		if len(texts) == 0 || texts[0] != squash(e.Tail.Text) {
			return false
		}
		texts = texts[1:]
	}
	if e.Head.Text != "" {
		if len(texts) == 0 || texts[len(texts)-1] != squash(e.Head.Text) {
			return false
		}
		texts = texts[:len(texts)-1]
	}
	// A sideways line meets only one row of a wrapped label, and a loop's label lies beside it.
	return (len(texts) > 0) == (e.Label != "" && e.from != e.to) &&
		!slices.ContainsFunc(texts, func(run string) bool { return !strings.Contains(squash(e.Label), run) })
}

// compare reports the first difference between the picture and the graph.
func (p *picture) compare(g *graph) error {
	var want, got []string
	for _, n := range g.nodes {
		name := shownText(n)
		for group := n.parent; group != nil; group = group.parent {
			name += " in " + shownText(group)
		}
		want = append(want, name)
	}
	for i, o := range p.outlines {
		name := o.text
		for _, outer := range slices.Backward(p.outlines[:i]) {
			if outer.holds(o.min) && outer.holds(o.max) {
				name += " in " + outer.text
			} else if outer.min.x <= o.max.x && o.min.x <= outer.max.x && outer.min.y <= o.max.y && o.min.y <= outer.max.y {
				return fmt.Errorf("%q overlaps %q", o.text, outer.text)
			}
		}
		got = append(got, name)
	}
	if slices.Sort(want); !slices.Equal(want, slices.Sorted(slices.Values(got))) {
		return fmt.Errorf("the boxes are %q, want %q", slices.Sorted(slices.Values(got)), want)
	}
	lines, err := p.lines()
	if err != nil {
		return err
	}
	for _, e := range g.edges {
		if e.Stroke == mermaid.Invisible {
			continue
		}
		reversed := &edge{&mermaid.Edge{Tail: e.Head, Head: e.Tail, Label: e.Label, Stroke: e.Stroke}, e.to, e.from}
		for _, view := range []*edge{e, reversed} {
			i := slices.IndexFunc(lines, func(t *traced) bool { return t.is(view) })
			if i < 0 {
				return fmt.Errorf("no line shows the edge from %q to %q, labelled %q", e.from.Label, e.to.Label, e.Label)
			}
			lines = slices.Delete(lines, i, i+1)
		}
	}
	if len(lines) > 0 {
		return fmt.Errorf("a line joins %q and %q, but no edge does", lines[0].from.text, lines[0].to.text)
	}
	return nil
}

// checkGraph fails unless the drawing, traced back, is the graph in the source.
func checkGraph(t *testing.T, text string, g *graph, d *Drawing) {
	t.Helper()
	if err := read(d).compare(g); err != nil {
		t.Fatalf("%v\n%s\n%s", err, text, show(d))
	}
	for _, e := range g.edges {
		checkWords(t, d, e.Label)
	}
}
