package body

import (
	"slices"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// tables finds GitHub's tables, but does not drop the cells that a row has more
// of than the header. They mostly come from a pipe in code, as in `a | b`.
type tables struct{}

// Transform implements [parser.ParagraphTransformer].
func (tables) Transform(p *ast.Paragraph, r text.Reader, pc parser.Context) {
	parent, next := p.Parent(), p.NextSibling()
	lines := slices.Clone(p.Lines().Sliced(0, p.Lines().Len()))
	extension.NewTableParagraphTransformer().Transform(p, r, pc)
	made := parent.LastChild()
	if next != nil {
		made = next.PreviousSibling()
	}
	table, ok := made.(*gfm.Table)
	if !ok {
		return
	}
	for row := table.LastChild(); row != table.FirstChild(); row = row.PreviousSibling() {
		line := lines[len(lines)-1]
		lines = lines[:len(lines)-1]
		if len(cells(line, r.Source(), false)) > row.ChildCount() {
			refill(row, cells(line, r.Source(), true))
		}
	}
}

// refill gives a row's cells new content. The last takes all that is left.
func refill(row ast.Node, content []text.Segment) {
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		cell.Lines().Clear()
		if len(content) == 0 {
			continue
		}
		segment := content[0]
		if cell == row.LastChild() {
			segment.Stop = content[len(content)-1].Stop
		}
		cell.Lines().Append(segment)
		content = content[1:]
	}
}

// cells cuts a row at its pipes, and with spareCode not at those between backticks.
func cells(line text.Segment, source []byte, spareCode bool) []text.Segment {
	var out []text.Segment
	line = trimmed(line, source)
	start, inCode := line.Start, false
	for i := line.Start; i < line.Stop; i++ {
		switch {
		case source[i] == '`' && spareCode:
			inCode = !inCode
		case source[i] != '|' || inCode:
		case i == line.Start:
			start++
		case source[i-1] != '\\':
			out, start = append(out, trimmed(text.NewSegment(start, i), source)), i+1
		}
	}
	if start < line.Stop {
		out = append(out, trimmed(text.NewSegment(start, line.Stop), source))
	}
	return out
}

func trimmed(s text.Segment, source []byte) text.Segment {
	s = s.TrimLeftSpace(source)
	return s.TrimRightSpace(source)
}
