package body

import (
	"bytes"
	"time"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Goldmark is quadratic in several places. The clock catches those that call
// back; the counts bound those that do not.
const (
	parseTime       = 500 * time.Millisecond
	clockedFrom     = 8 << 10 // bytes; less is never slow, though the machine may be
	maxDepth        = 100     // of blocks, and of the finished tree
	maxDelimiters   = 4000    // runs of * _ ~ in one block
	maxDefinitions  = 2000    // of links, in one paragraph
	maxCells        = 200_000 // short rows are padded, so a small body can ask for millions
	maxEscapedPipes = 4000
)

// guard watches one parse, and panics to end it if it would take too long:
// goldmark has no other way to be stopped.
type guard struct {
	text.Reader
	context  parser.Context
	deadline time.Time

	block                           ast.Node
	delimiters, cells, escapedPipes int
}

// parseGuarded parses the source from an offset on, under a guard. It uses the parser up.
func parseGuarded(p parser.Parser, source []byte, from int) ast.Node {
	const first = -100 // The priority that comes before all others.
	g := &guard{Reader: text.NewReader(source), context: parser.NewContext(), deadline: time.Now().Add(parseTime)}
	g.Advance(from)
	p.AddOptions(parser.WithInlineParsers(util.Prioritized(g, first)), parser.WithParagraphTransformers(util.Prioritized(g, first)))
	doc := p.Parse(g, parser.WithContext(g.context))
	depth := 0
	_ = ast.Walk(doc, func(_ ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			depth--
		} else if depth++; depth > maxDepth {
			panic("too deep")
		}
		return ast.WalkContinue, nil
	})
	return doc
}

func (g *guard) require(ok bool) {
	if !ok || len(g.Source()) >= clockedFrom && time.Now().After(g.deadline) {
		panic("too much work")
	}
}

// PeekLine is called at every step of parsing blocks.
func (g *guard) PeekLine() ([]byte, text.Segment) {
	g.require(len(g.context.OpenedBlocks()) <= maxDepth)
	return g.Reader.PeekLine()
}

// Trigger lists what starts any other inline parser.
func (g *guard) Trigger() []byte { return []byte(" *_~`[]!<(") }

// Parse only counts, and leaves the text to the others.
func (g *guard) Parse(block ast.Node, r text.Reader, _ parser.Context) ast.Node {
	if block != g.block {
		g.block, g.delimiters = block, 0
	}
	if c := r.Peek(); c == '*' || c == '_' || c == '~' {
		g.delimiters++
	}
	g.require(g.delimiters <= maxDelimiters)
	return nil
}

// Transform only counts what a paragraph may turn into.
func (g *guard) Transform(p *ast.Paragraph, r text.Reader, _ parser.Context) {
	definitions, columns := 0, 0
	for i := range p.Lines().Len() {
		segment := p.Lines().At(i)
		line := segment.Value(r.Source())
		if bytes.Contains(line, []byte("]:")) {
			definitions++
		}
		if len(bytes.Trim(line, "|-: \t\r\n")) == 0 {
			columns = max(columns, bytes.Count(line, []byte("|")))
		}
		g.cells += columns
		g.escapedPipes += bytes.Count(line, []byte(`\|`))
	}
	g.require(definitions <= maxDefinitions && g.cells <= maxCells && g.escapedPipes <= maxEscapedPipes)
}

// verbatim returns a document that shows source line by line, uninterpreted.
func verbatim(source []byte) ast.Node {
	doc, paragraph := ast.NewDocument(), ast.NewParagraph()
	doc.AppendChild(doc, paragraph)
	paragraph.Lines().Append(text.NewSegment(0, len(source)))
	for line := range bytes.Lines(source) {
		if paragraph.HasChildren() {
			paragraph.AppendChild(paragraph, lineBreak(0))
		}
		line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
		paragraph.AppendChild(paragraph, rawString(line))
	}
	return doc
}
