package body

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// Embed rewrites a body to stand inside a larger document, and to be drawn there
// by GitHub as [Parse] reads it. Its headings sink below the given level, what
// was left open is closed, and what GitHub would drop, such as the <T> of Vec<T>
// or a path's backslashes, becomes code. An image becomes text. A body that could
// still load something there becomes one block of code.
func Embed(body string, level int) string {
	if inert, ok := inertBlocks(embed(body, level, true)); ok {
		return inert
	}
	fence := fenceFor([]byte(body))
	return fence + "\n" + body + "\n" + fence
}

// EmbedLine is [Embed] for a title or a label, which follows something else on
// its line. Every tag in it is text.
func EmbedLine(line string) string {
	if strings.ContainsAny(line, `<\*`) {
		line = embed(lineLead+line, 0, false)[len(lineLead):]
	}
	return InertLine(line)
}

// fenceFor returns a fence that nothing in code can close.
func fenceFor(code []byte) string {
	longest := 2
	for run := range bytes.FieldsFuncSeq(code, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return strings.Repeat("`", longest+1)
}

func embed(body string, level int, tags bool) string {
	// A last paragraph shows whether a fence would swallow what follows.
	const probe = "\n\nprobe"
	e := embedding{source: []byte(body + probe), end: len(body)}
	t := parse(e.source, tags)
	e.sinkHeadings(t.root, level)
	// Edits at one offset keep their order: a blank line goes outside a code span.
	for _, d := range t.sections.all {
		e.startSection(d)
	}
	e.keepCharacters(t.root)
	for _, at := range t.emphasis.joints(t.root) {
		e.insert(at, joint)
	}
	e.fenceFrontMatter()
	e.closeFence(t.root)
	for _, d := range t.sections.all {
		e.endSection(d)
	}
	slices.SortStableFunc(e.edits, func(a, b edit) int { return a.from - b.from })
	var out strings.Builder
	done := 0
	for _, change := range e.edits {
		out.WriteString(body[done:change.from] + change.text)
		done = change.to
	}
	return out.String() + body[done:]
}

type embedding struct {
	source []byte
	// end is where the body ends in source, and wrapped where the last new code span does.
	end, wrapped int
	// textStart and textStop bound the latest plain text, which the parser may give in pieces.
	textStart, textStop int
	edits               []edit
}

// edit puts text in the place of source[from:to].
type edit struct {
	from, to int
	text     string
}

func (e *embedding) insert(at int, text string) { e.edits = append(e.edits, edit{at, at, text}) }

func (e *embedding) sinkHeadings(root ast.Node, level int) {
	var headings []*ast.Heading
	top := 6
	for n := range descendants(root) {
		if h, ok := n.(*ast.Heading); ok {
			headings = append(headings, h)
			top = min(top, h.Level)
		}
	}
	for _, h := range headings {
		if at := h.Pos(); at >= 0 && at < e.end && bytes.HasPrefix(e.source[at:], bytes.Repeat([]byte("#"), h.Level)) {
			e.insert(at, strings.Repeat("#", min(max(level+1-top, 0), 6-h.Level)))
		}
	}
}

// fenceFrontMatter makes it code: only the top of a file can have front matter.
func (e *embedding) fenceFrontMatter() {
	block, closing := frontMatter(e.source)
	if block == nil {
		return
	}
	fence := fenceFor(e.source[:closing])
	e.edits = append(e.edits,
		edit{block.Pos(), block.Pos() + len("---"), fence + Attribute(block, frontMatterLanguage)},
		edit{closing, closing + len("---"), fence})
}

func (e *embedding) closeFence(root ast.Node) {
	last := root.LastChild()
	for last != nil && CalloutOf(last) == Details {
		last = last.LastChild()
	}
	if fence, open := last.(*ast.FencedCodeBlock); open {
		line := bytes.TrimLeft(e.source[max(fence.Pos(), 0):], " ")
		e.insert(e.end, "\n"+string(line[:len(line)-len(bytes.TrimLeft(line, string(line[:1])))]))
	}
}

// startSection sets the tags of a <details> apart from what follows them, since
// GitHub reads no Markdown between one and the next blank line.
func (e *embedding) startSection(d *section) {
	if e.titleHasMarkup(d) {
		e.blankLine(d.title.Lines().At(0).Start)
	}
	e.blankLine(d.head)
	if d.end > 0 {
		e.blankLine(d.end)
	}
}

// endSection ends a title that was set apart, and a section that was left open.
func (e *embedding) endSection(d *section) {
	if title := d.title.Lines(); e.titleHasMarkup(d) {
		e.blankLine(title.At(title.Len() - 1).Stop)
	}
	if d.end == 0 {
		e.insert(e.end, "\n\n"+detailsEnd)
	}
}

func (e *embedding) titleHasMarkup(d *section) bool {
	return bytes.ContainsAny(d.title.Lines().Value(e.source), "<`*_[\\")
}

// margin matches the marks of the quotes and the items that a line is in.
var margin = pattern(`^(?:[ \t>]|[-+*] |\d+[.)] )*`)

// blankLine sees to it that one follows an offset, inside the same quotes and items.
func (e *embedding) blankLine(at int) {
	if at >= e.end {
		return
	}
	line := e.source[bytes.LastIndexByte(e.source[:at], '\n')+1 : at]
	newLine := "\n" + strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, string(margin().Find(line)))
	blank := strings.TrimRight(newLine, " \t")
	next := endOfLine(e.source, at)
	switch {
	case len(bytes.TrimSpace(e.source[at:next])) > 0:
		e.insert(at, blank+newLine)
	case len(bytes.Trim(e.source[next:endOfLine(e.source, next)], "> \t\r\n")) > 0:
		e.insert(at, blank)
	}
}
