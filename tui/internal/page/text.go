package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// written adds a text that is in the thread itself, such as its body or a message, with its comments.
func (s *Page) written(prefix string, t *state.Thread, in, text string, format state.Format, marks map[string]render.Mark) {
	if text == "" {
		return
	}
	s.begin(in)
	texts, project := s.maker.Texts, s.Snap.Project
	s.drawn(prefix, text, drawnText{in: in, text: text, format: format, marks: marks, pictures: t.Pictures[in]}, func() []body.Part {
		return texts.Parts(t, texts.Source(project, t, in))
	})
}

// Body adds an agent's Markdown, Mermaid or HTML where it takes no comments.
func (s *Page) Body(prefix, text string, format state.Format) {
	if text == "" {
		return
	}
	stops := len(s.Stops)
	s.drawn(prefix, text, drawnText{text: text, format: format}, func() []body.Part { return nil })
	s.Stops = s.Stops[:stops]
}

// document adds a reviewed Markdown file.
func (s *Page) document(t *state.Thread, src *state.Source) {
	text := drawnText{in: src.In, path: src.Path, text: src.Text, format: src.Format, pictures: src.Pictures, isFile: true}
	s.drawn("", src.Snapshot, text, func() []body.Part { return s.maker.Texts.Parts(t, src) })
}

// drawnText is Markdown, Mermaid or HTML to be drawn.
type drawnText struct {
	look.Palette
	in, path, text string
	format         state.Format
	marks          map[string]render.Mark
	pictures       []state.Picture
	// isFile is set for a reviewed file, whose paragraphs are reflowed and numbered.
	isFile bool
}

// drawn adds a text, which the cache knows by its id: the text itself, or a hash of it.
func (s *Page) drawn(prefix, id string, d drawnText, parts func() []body.Part) {
	d.Palette = s.Palette
	o := render.Options{Width: s.room(prefix), Theme: s.Theme, Prose: s.Prose, WrapCode: s.WrapCode, Marks: d.marks, Reflow: d.isFile, Pictures: d.pictures}
	key := cacheKey{"text " + string(d.format), id, fmt.Sprint(d.in, " ", d.path, d.marks, d.pictures), o.Width, s.Theme, s.bodyStyle}
	b, ready := fetch(s, key, later, func() (*block, int) {
		b := d.draw(o, parts())
		return b, b.size()
	})
	switch {
	case s.Ahead:
	case ready:
		s.weave(prefix, b, s.Comments.In[d.in])
	case s.FirstRows > len(s.Lines):
		// The first frame does not wait for the rest, which is drawn meanwhile.
		// Parsing is most of its cost, so it takes little more text than a screen can hold.
		enough := 2 * s.FirstRows * o.Width
		screenful := o
		screenful.Rows, key.kind = s.FirstRows, "start of "+key.kind
		b, _ = fetch(s, key, atOnce, func() (*block, int) { return d.start(enough).draw(screenful, nil), 0 })
		s.copyRows(prefix, b, 0, len(b.Lines))
	case len(s.Lines) < 200:
		s.Add(prefix, render.Plain(body.WithoutData(look.Beginning(d.text)), o.Width)...)
	}
}

// start returns about that many bytes of the text. The numbers keep their width, so nothing moves when the rest comes.
func (d drawnText) start(size int) drawnText {
	if len(d.text) > size {
		d.text = d.text[:look.RuneStart(d.text, size)] + strings.Repeat("\n", strings.Count(d.text[size:], "\n"))
	}
	return d
}

func (b *block) size() int {
	size := 256 * len(b.Stops)
	for _, l := range b.Lines {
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
	doc := render.Body(d.text, d.format, o)
	wide := inWideBlocks(doc, o.Width)
	b := &block{indent: gutter}
	if doc.Width > o.Width {
		b.Wide = doc.Width + gutter
	}
	for i, text := range doc.Lines {
		b.Lines = append(b.Lines, Line{prefix: look.Spaces(gutter), text: text, Slides: wide[i]})
	}
	for first := 0; first < len(doc.Lines); first++ {
		span, last := doc.Sources[first], first
		if span.First == 0 {
			continue
		}
		// Spacing within a part, as in a table's tall row, belongs to it.
		for i := first + 1; i < len(doc.Lines) && (doc.Sources[i] == span || doc.Sources[i].First == 0); i++ {
			if doc.Sources[i] == span {
				last = i
			}
		}
		u := &Part{Address: Address{Kind: OnLines, In: d.in, Path: d.path, Line: span.First}, LastLine: span.Last, Indent: gutter}
		// A search finds the words as they are shown, and as they were written.
		u.Text = strings.Join(strings.Fields(ansi.Strip(strings.Join(doc.Lines[first:last+1], " "))), " ")
		u.ShowsPicture = len(d.pictures) > 0 && strings.Contains(u.Text, "["+render.ImageWord)
		if n := len(b.Stops); n > 0 && b.Stops[n-1].Line == u.Line {
			u.name = fmt.Sprint(n) // HTML may have many on one line.
		} else if span.Last <= len(source) && d.format != state.HTML {
			u.Text += "\n" + strings.Join(source[span.First-1:span.Last], " ")
		}
		if gutter > 0 {
			b.Lines[first].prefix = d.Faint(fmt.Sprintf("%*d  ", gutter-2, span.First))
		}
		b.Stops = append(b.Stops, Stop{u, first, last})
		first = last
	}
	d.addParts(b, doc.Anchors, parts, gutter)
	return b
}

// inWideBlocks reports which lines are in a block that is wider than its place. Blocks, such as code or a diagram, have empty lines between them.
func inWideBlocks(doc render.Doc, width int) []bool {
	wide, from := make([]bool, len(doc.Lines)), 0
	for i := 0; i < len(doc.Lines) && doc.Width > width; i++ {
		switch w := look.Width(doc.Lines[i]); {
		case w == 0:
			from = i + 1
		case w > width || i > 0 && wide[i-1]:
			for ; from <= i; from++ {
				wide[from] = true
			}
		}
	}
	return wide
}

// addParts names the headings, and gives each node of a diagram a stop of its own.
func (d drawnText) addParts(b *block, anchors []render.Anchor, parts []body.Part, gutter int) {
	var nodes []Stop
	for _, a := range anchors {
		at, _ := slices.BinarySearchFunc(b.Stops, a.Line, func(s Stop, row int) int { return cmp.Compare(s.Last, row) })
		if at == len(b.Stops) {
			continue
		}
		around := b.Stops[at]
		i := slices.IndexFunc(parts, func(p body.Part) bool {
			within := around.Line <= p.First && p.First <= around.LastLine
			return within && (p.Node == a.ID || p.Node == "" && strings.HasSuffix(p.Anchor, a.ID))
		})
		switch {
		case i < 0:
		case parts[i].Node == "":
			around.Label = a.Label
			shown := ansi.Strip(b.Lines[a.Line].text)
			around.Depth = max(0, len(shown)-len(strings.TrimLeft(shown, "#"))-1)
			if !d.isFile {
				around.Anchor = parts[i].Anchor
			}
		default:
			p := parts[i]
			u := &Part{Address: Address{Kind: OnNode, In: d.in, Path: d.path, Line: p.First, name: p.Anchor}, LastLine: p.Last}
			u.Anchor, u.Label, u.Text = p.Anchor, a.Label, a.Label+"\n"+p.Anchor
			u.Column, u.Cells = labelIn(ansi.Strip(b.Lines[a.Line].text), a.Label)
			u.Column += gutter
			nodes = append(nodes, Stop{u, a.Line, a.Line})
		}
	}
	slices.SortStableFunc(nodes, func(a, b Stop) int { return cmp.Compare(a.Column, b.Column) })
	b.Stops = append(b.Stops, nodes...)
	slices.SortStableFunc(b.Stops, func(a, b Stop) int { return cmp.Compare(a.First, b.First) })
}

// labelIn returns the cells of a row that hold the start of a node's label, which may go on below.
func labelIn(row, label string) (column, cells int) {
	for ; label != ""; label = label[:look.RuneStart(label, len(label)-1)] {
		// Another node's label may begin with the same words.
		for _, after := range []string{"  ", " │", " ", ""} {
			if i := strings.Index(row, " "+label+after); i >= 0 {
				return look.Width(row[:i]) + 1, look.Width(label)
			}
		}
	}
	return 0, 0
}

// suggestionRow returns the row at which the body's first diff begins, with the words that lead up to it, or -1.
func (s *Page) suggestionRow(t *state.Thread, firstStop int) int {
	fence := 0
	for text := range strings.Lines(t.Body) {
		fence++
		if !strings.HasPrefix(text, "```diff") && !strings.HasPrefix(text, "~~~diff") {
			continue
		}
		stops := lists.Where(s.Stops[firstStop:], func(at Stop) bool { return at.Kind == OnLines })
		i := slices.IndexFunc(stops, func(at Stop) bool { return at.Line >= fence })
		if i < 0 {
			return -1
		}
		if i > 1 && (stops[i-1].IsHeading() || strings.HasSuffix(strings.TrimRight(stops[i-1].Text, " *\r"), ":")) {
			i--
		}
		return stops[i].First
	}
	return -1
}
