package follow

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// line is what a line says, and how it is set.
type line struct {
	// text lacks the marks of quotes, the indentation of lists, and the numbers of items and headings.
	text string
	// setting names the quotes and items that it is in, and its kind of block.
	setting string
	// marker is how text starts if the line opens an item or a heading, such as "-", "." or "##".
	marker string
	// level is a heading's, or 0.
	level int
	// flows is set for the lines of a paragraph or a heading, which may be wrapped anew.
	// In any other line, each byte of text counts.
	flows bool
	// wrapped is set if it goes on from the line above, in the same paragraph.
	wrapped bool
	// block is the same number for the lines of one paragraph, table or block of code.
	block int
}

func (l line) equal(other line) bool { return l.text == other.text && l.setting == other.setting }

// readCode takes each line as it is written.
func readCode(written []string) []line {
	lines := make([]line, len(written))
	for i, s := range written {
		lines[i].text = s
	}
	return lines
}

// reader finds out from a parsed document how each line is set.
type reader struct {
	source []byte
	// starts has the offset of each line in source.
	starts []int
	spans  body.Lines
	lines  []line
	// blocks counts those that have been met.
	blocks int
	// numbers has the number of the latest heading of each level.
	numbers [deepestHeading + 1]string
}

const (
	deepestHeading = 6
	// fence ends the setting of the lines that open and close a block of code.
	fence = "fence"
)

// readMarkdown parses a document as the views do. A line that the parser gives to no block
// is taken as code is, and so is a document that is too much for the parser.
func readMarkdown(written []string) []line {
	r := reader{lines: readCode(written)}
	for _, s := range written {
		r.starts = append(r.starts, len(r.source))
		r.source = append(r.source, strings.TrimSuffix(s, "\r")...)
		r.source = append(r.source, '\n')
	}
	r.spans = body.NewLines(r.source)
	r.read(body.Parse(r.source), "")
	return r.lines
}

func (r *reader) read(n ast.Node, within string) {
	r.blocks++
	switch n := n.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		r.readParagraph(n.Lines(), line{setting: within + "paragraph", flows: true})
	case *ast.Heading:
		clear(r.numbers[n.Level:])
		r.readParagraph(n.Lines(), line{setting: within + strings.Repeat("#", n.Level), level: n.Level, flows: true})
	case *ast.CodeBlock:
		r.readBlockOfCode(n.Lines(), within+"indented")
	case *ast.FencedCodeBlock:
		r.readFences(n, within+fence)
		r.readBlockOfCode(n.Lines(), within+"fenced")
	case *gfm.Table:
		for row := n.FirstChild(); row != nil; row = row.NextSibling() {
			r.readRow(row, within+"row")
		}
	case *ast.Blockquote:
		r.readChildren(n, within+"quote ")
	case *ast.ListItem:
		r.readChildren(n, within+"item ")
	default:
		r.readChildren(n, within)
	}
}

func (r *reader) readChildren(n ast.Node, within string) {
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		r.read(child, within)
	}
}

// cut returns the index of the line that an offset is in, the markers before the offset, and the rest of the line.
func (r *reader) cut(offset int) (i int, marker, rest string) {
	next, _ := slices.BinarySearch(r.starts, offset+1)
	end := len(r.source) - 1
	if next < len(r.starts) {
		end = r.starts[next] - 1
	}
	offset = min(offset, end)
	marker = strings.Map(func(c rune) rune {
		if c == '>' || unicode.IsSpace(c) || unicode.IsDigit(c) {
			return -1
		}
		return c
	}, string(r.source[r.starts[next-1]:offset]))
	return next - 1, marker, string(r.source[offset:end])
}

// set gives a line its form and its content, which follows the form's marker.
func (r *reader) set(i int, form line, content string) {
	form.block = r.blocks
	form.text = content
	if form.marker != "" {
		form.text = form.marker + " " + content
	}
	r.lines[i] = form
}

func (r *reader) readParagraph(segments *text.Segments, form line) {
	for k := range segments.Len() {
		i, marker, rest := r.cut(segments.At(k).Start)
		content := strings.Trim(rest, " \t")
		if strings.HasSuffix(rest, "  ") && k < segments.Len()-1 {
			content += `\` // Both are a hard break, and this spelling is not lost among the spaces.
		}
		if form.level > 0 && k == 0 {
			content = r.withoutNumber(content, form.level)
		}
		form.marker = marker
		form.wrapped = k > 0
		r.set(i, form, content)
	}
}

// withoutNumber drops a heading's number, such as "3." or "2.1)". One with no closing
// mark may be a version or a year, so "2.1" is a number only under the heading that has "2".
func (r *reader) withoutNumber(title string, level int) string {
	word, rest, _ := strings.Cut(title, " ")
	number := strings.TrimRight(word, ".)")
	if number == "" || rest == "" || strings.Trim(number, "0123456789.") != "" {
		return title
	}
	r.numbers[level] = number
	underItsParent := slices.ContainsFunc(r.numbers[:level], func(parent string) bool { return strings.HasPrefix(number, parent+".") })
	if len(word) == len(number)+1 || underItsParent {
		return strings.TrimLeft(rest, " ")
	}
	return title
}

func (r *reader) readBlockOfCode(segments *text.Segments, setting string) {
	for k := range segments.Len() {
		segment := segments.At(k)
		i, marker, rest := r.cut(segment.Start)
		r.set(i, line{setting: setting, marker: marker}, strings.Repeat(" ", segment.Padding)+rest)
	}
}

// readFences reads a block's first and last line, which move sideways when their item gets a longer number.
func (r *reader) readFences(n ast.Node, setting string) {
	span := r.spans.Of(n)
	for _, number := range []int{span.First, span.Last} {
		at := strings.IndexAny(r.lines[number-1].text, "`~")
		if at >= 0 && r.lines[number-1].setting == "" {
			i, marker, rest := r.cut(r.starts[number-1] + at)
			r.set(i, line{setting: setting, marker: marker}, rest)
		}
	}
}

// readRow leaves out the padding of cells, which changes when another row grows.
func (r *reader) readRow(row ast.Node, setting string) {
	if cell := row.FirstChild(); cell != nil && cell.Lines().Len() > 0 {
		i, marker, rest := r.cut(cell.Lines().At(0).Start)
		cells := strings.Split(marker+rest, "|")
		for k := range cells {
			cells[k] = strings.TrimSpace(cells[k])
		}
		r.set(i, line{setting: setting}, strings.Join(cells, " | "))
	}
}
