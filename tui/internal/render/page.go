package render

import (
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// Nesting stops indenting at this room, and at this depth.
const (
	narrowest = 12
	deepest   = 12
)

// page collects the lines of a body. Markdown and HTML are both laid out on it.
type page struct {
	Options
	lines   []line
	sources []body.Span
	// from is the unit of the source that the next lines belong to.
	from    body.Span
	anchors []Anchor
	margins []margin
	indent  int  // the margins' width
	gap     bool // a blank line comes before the next one
	gapAt   int  // how many margins that blank line has

	code        syntax.Highlighter
	drawingTime time.Duration
}

// margin is what stands to the left of a nested block: a bullet, or a quote's bar.
type margin struct {
	// first is this margin alone. Rest includes the margins around it.
	first, rest span
	started     bool
}

// room is the width that is left inside the margins.
func (p *page) room() int { return p.Width - p.indent }

// space asks for one blank line between what is there and what comes next.
func (p *page) space() {
	if !p.gap || len(p.margins) < p.gapAt {
		p.gapAt = len(p.margins)
	}
	p.gap = len(p.lines) > 0
}

// add appends l as it is, however wide.
func (p *page) add(l line) {
	started := len(p.margins)
	for started > 0 && !p.margins[started-1].started {
		started--
	}
	if p.gap {
		p.lines = append(p.lines, p.continuation(min(p.gapAt, started)).trimmed())
		p.sources = append(p.sources, body.Span{})
		p.gap = false
	}
	out := p.continuation(started)
	for i := started; i < len(p.margins); i++ {
		out, p.margins[i].started = append(out, p.margins[i].first), true
	}
	p.lines = append(p.lines, append(out, l...).trimmed())
	p.sources = append(p.sources, p.from)
}

// stop is asked before each block. It reports whether the rows that were wanted are there.
func (p *page) stop() bool { return p.Rows > 0 && len(p.lines) >= p.Rows }

// continuation returns the first n margins, as on any line but their first.
func (p *page) continuation(n int) line {
	if n == 0 {
		return nil
	}
	return line{p.margins[n-1].rest}
}

// next is the index that the next line will have.
func (p *page) next() int {
	if p.gap {
		return len(p.lines) + 1
	}
	return len(p.lines)
}

// text appends l, wrapped.
func (p *page) text(l line) {
	for _, piece := range wrap(l, p.room()) {
		p.add(piece)
	}
}

// nest draws a block inside a margin. Where there is no room for one, the
// marker gets a line of its own, since it may be a number.
func (p *page) nest(first, rest span, draw func()) {
	w := width(first.text)
	if p.room()-w < narrowest || len(p.margins) == deepest {
		if first != rest {
			p.text(line{first})
		}
		draw()
		return
	}
	m := margin{first: first, rest: rest}
	for _, outer := range p.continuation(len(p.margins)) {
		m.rest.text, m.rest.fg = outer.text+rest.text, max(outer.fg, rest.fg)
	}
	p.margins, p.indent = append(p.margins, m), p.indent+w
	draw()
	if !p.margins[len(p.margins)-1].started && first != rest {
		p.add(nil)
	}
	p.margins, p.indent = p.margins[:len(p.margins)-1], p.indent-w
}

func (p *page) item(marker string, draw func()) {
	p.nest(span{marker + " ", style{fg: Muted}}, span{text: spaces(width(marker) + 1)}, draw)
}

func bullet(depth int) string { return [...]string{"•", "◦"}[depth%2] }

var quoteBar = span{"▎ ", style{fg: Faint}}

func (p *page) quote(draw func()) { p.nest(quoteBar, quoteBar, draw) }

func headingStyle(level int) style {
	if level <= 2 {
		return style{fg: Accent, bold: true}
	}
	return style{bold: true}
}

// hashes start a heading, and show its level where styles are stripped.
func hashes(level int) string { return strings.Repeat("#", level) + " " }

// heading hangs a title on its prefix. One with no id takes no comments.
func (p *page) heading(id string, prefix span, title line) {
	p.space()
	if id != "" {
		label := strings.Join(strings.Fields(title.String()), " ")
		p.anchors = append(p.anchors, Anchor{ID: id, Label: label, Line: p.next()})
	}
	p.nest(prefix, span{text: spaces(width(prefix.text))}, func() { p.text(title) })
}

func (p *page) rule() {
	p.add(line{{strings.Repeat("─", p.room()), style{fg: Faint}}})
}

// remark adds words of our own, which are not part of the body.
func (p *page) remark(before, after string) {
	quiet := style{fg: Muted, italic: true}
	p.text(slices.Concat(styled(before, quiet), line{{"o", style{fg: Accent, bold: true}}, {after, quiet}}))
}

func (p *page) doc() Doc {
	d := Doc{Lines: newPainter(p.Theme).paintAll(p.lines), Sources: p.sources, Anchors: p.anchors}
	for _, l := range p.lines {
		d.Width = max(d.Width, l.width())
	}
	return d
}
