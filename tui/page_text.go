package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// written adds a text that is in the thread itself, such as its body or a message, with its comments.
func (s *page) written(prefix string, t *state.Thread, in, text string, format state.Format, marks map[string]render.Mark) {
	if text == "" {
		return
	}
	store, project := s.store, s.snap.Project
	key := docKey{kind: "text " + string(format), text: text, detail: in + fmt.Sprint(marks)}
	s.drawn(prefix, t, key, drawnText{in: in, text: text, format: format, marks: marks}, func() *state.Source {
		return store.Texts.Source(project, t, in)
	})
}

// document adds a reviewed Markdown file.
func (s *page) document(t *state.Thread, src *state.Source) {
	key := docKey{kind: "document", text: src.Snapshot, detail: src.Path}
	text := drawnText{in: src.In, path: src.Path, text: src.Text, format: src.Format, isFile: true}
	s.drawn("", t, key, text, func() *state.Source { return src })
}

// drawnText is Markdown, Mermaid or HTML to be drawn.
type drawnText struct {
	look
	in, path, text string
	format         state.Format
	marks          map[string]render.Mark
	// isFile is set for a reviewed file, whose paragraphs are reflowed and numbered.
	isFile bool
}

func (s *page) drawn(prefix string, t *state.Thread, key docKey, d drawnText, source func() *state.Source) {
	d.look = s.look
	store := s.store
	o := render.Options{Width: s.room(prefix), Theme: s.theme, Prose: s.prose, WrapCode: s.wrapCode, Marks: d.marks, Reflow: d.isFile}
	key.width, key.theme, key.style = o.Width, s.theme, s.bodyStyle
	b, ready := fetch(s, key, later, func() (*block, int) {
		b := d.draw(o, store.Texts.Parts(t, source()))
		return b, b.size()
	})
	switch {
	case s.ahead:
	case ready:
		s.weave(prefix, b, s.comments.in(d.in))
	case s.firstRows > len(s.lines):
		// The first frame does not wait for the rest, which is drawn meanwhile.
		// Parsing is most of its cost, so it takes little more text than a screen can hold.
		enough := 2 * s.firstRows * o.Width
		screenful := o
		screenful.Rows, key.kind = s.firstRows, "start of "+key.kind
		b, _ = fetch(s, key, atOnce, func() (*block, int) { return d.start(enough).draw(screenful, nil), 0 })
		s.copyRows(prefix, b, 0, len(b.lines))
	case len(s.lines) < 200:
		s.add(prefix, render.Plain(start(d.text), o.Width)...)
	}
}

// start returns about that many bytes of the text. The numbers keep their width, so nothing moves when the rest comes.
func (d drawnText) start(size int) drawnText {
	if len(d.text) > size {
		d.text = d.text[:runeStart(d.text, size)] + strings.Repeat("\n", strings.Count(d.text[size:], "\n"))
	}
	return d
}

func (b *block) size() int {
	size := 256 * len(b.stops)
	for _, l := range b.lines {
		size += len(l.text) + 64
	}
	return size
}

func (d drawnText) draw(o render.Options, parts []body.Part) *block {
	source := strings.Split(d.text, "\n")
	gutter := 0
	if d.isFile && o.Width >= 30 {
		gutter = max(3, len(fmt.Sprint(len(source)))) + 2
	}
	o.Width -= gutter
	doc := measure(render.Body(d.text, d.format, o), o.Width)
	b := &block{indent: gutter}
	if doc.Width > o.Width {
		b.wide = doc.Width + gutter
	}
	for i, text := range doc.Lines {
		b.lines = append(b.lines, line{prefix: spaces(gutter), text: text, slides: doc.wide[i]})
	}
	for first := 0; first < len(doc.Lines); first++ {
		span, last := doc.Sources[first], first
		if span.First == 0 {
			continue
		}
		// Spacing within a unit, as in a table's tall row, belongs to it.
		for i := first + 1; i < len(doc.Lines) && (doc.Sources[i] == span || doc.Sources[i].First == 0); i++ {
			if doc.Sources[i] == span {
				last = i
			}
		}
		u := &unit{spot: spot{kind: onLines, in: d.in, path: d.path, line: span.First}, lastLine: span.Last, indent: gutter}
		// A search finds the words as they are shown, and as they were written.
		u.text = strings.Join(strings.Fields(ansi.Strip(strings.Join(doc.Lines[first:last+1], " "))), " ")
		if n := len(b.stops); n > 0 && b.stops[n-1].line == u.line {
			u.name = fmt.Sprint(n) // HTML may have many on one line.
		} else if span.Last <= len(source) && d.format != state.HTML {
			u.text += "\n" + strings.Join(source[span.First-1:span.Last], " ")
		}
		if gutter > 0 {
			b.lines[first].prefix = d.faint(fmt.Sprintf("%*d  ", gutter-2, span.First))
		}
		b.stops = append(b.stops, stop{u, first, last})
		first = last
	}
	d.addParts(b, doc.Anchors, parts, gutter)
	return b
}

// addParts names the headings, and gives each node of a diagram a stop of its own.
func (d drawnText) addParts(b *block, anchors []render.Anchor, parts []body.Part, gutter int) {
	var nodes []stop
	for _, a := range anchors {
		at, _ := slices.BinarySearchFunc(b.stops, a.Line, func(s stop, row int) int { return cmp.Compare(s.last, row) })
		if at == len(b.stops) {
			continue
		}
		around := b.stops[at]
		i := slices.IndexFunc(parts, func(p body.Part) bool {
			within := around.line <= p.First && p.First <= around.lastLine
			return within && (p.Node == a.ID || p.Node == "" && strings.HasSuffix(p.Anchor, a.ID))
		})
		switch {
		case i < 0:
		case parts[i].Node == "":
			around.label = a.Label
			shown := ansi.Strip(b.lines[a.Line].text)
			around.depth = max(0, len(shown)-len(strings.TrimLeft(shown, "#"))-1)
			if !d.isFile {
				around.anchor = parts[i].Anchor
			}
		default:
			p := parts[i]
			u := &unit{spot: spot{kind: onNode, in: d.in, path: d.path, line: p.First, name: p.Anchor}, lastLine: p.Last}
			u.anchor, u.label, u.text = p.Anchor, a.Label, a.Label+"\n"+p.Anchor
			u.column, u.cells = labelIn(ansi.Strip(b.lines[a.Line].text), a.Label)
			u.column += gutter
			nodes = append(nodes, stop{u, a.Line, a.Line})
		}
	}
	slices.SortStableFunc(nodes, func(a, b stop) int { return cmp.Compare(a.column, b.column) })
	b.stops = append(b.stops, nodes...)
	slices.SortStableFunc(b.stops, func(a, b stop) int { return cmp.Compare(a.first, b.first) })
}

// labelIn returns the cells of a row that hold the start of a node's label, which may go on below.
func labelIn(row, label string) (column, cells int) {
	for ; label != ""; label = label[:runeStart(label, len(label)-1)] {
		// Another node's label may begin with the same words.
		for _, after := range []string{"  ", " │", " ", ""} {
			if i := strings.Index(row, " "+label+after); i >= 0 {
				return cellWidth(row[:i]) + 1, cellWidth(label)
			}
		}
	}
	return 0, 0
}

// suggestionRow returns the row at which the body's first diff begins, with the words that lead up to it, or -1.
func (s *page) suggestionRow(t *state.Thread, firstStop int) int {
	fence := 0
	for text := range strings.Lines(t.Body) {
		fence++
		if !strings.HasPrefix(text, "```diff") && !strings.HasPrefix(text, "~~~diff") {
			continue
		}
		stops := slices.DeleteFunc(slices.Clone(s.stops[firstStop:]), func(at stop) bool { return at.kind != onLines })
		i := slices.IndexFunc(stops, func(at stop) bool { return at.line >= fence })
		if i < 0 {
			return -1
		}
		if i > 1 && (stops[i-1].isHeading() || strings.HasSuffix(strings.TrimRight(stops[i-1].text, " *\r"), ":")) {
			i--
		}
		return stops[i].first
	}
	return -1
}
