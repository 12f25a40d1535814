package body

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const (
	detailsEnd = "</details>"
	summaryEnd = "</summary>"
	// longestSummary bounds the search for a summary's end.
	longestSummary = 2000
)

var (
	detailsTag = pattern(`^\s*<details(?:\s+open(?:="\w*")?)?\s*>`)
	summaryTag = pattern(`^\s*<summary>`)
)

// sections parses <details> and its <summary> as a callout, with Markdown inside.
// A tag that is never closed stays text.
type sections struct {
	// lastEnd is the offset of the last </details>, or -1.
	lastEnd int
	all     []*section
	byNode  map[ast.Node]*section
	// trailingEnds has the offset of each </details> that ends a line of text.
	trailingEnds map[int]bool
}

// section is how far one <details> has been read.
type section struct {
	node, title ast.Node
	inSummary   bool
	// head and end are the offsets after its opening tags and after </details>, which is 0 until that is read.
	head, end int
}

func newSections(source []byte) *sections {
	return &sections{
		lastEnd:      bytes.LastIndex(source, []byte(detailsEnd)),
		byNode:       map[ast.Node]*section{},
		trailingEnds: map[int]bool{},
	}
}

// Trigger implements [parser.BlockParser].
func (*sections) Trigger() []byte { return []byte("<") }

// Open implements [parser.BlockParser].
func (s *sections) Open(_ ast.Node, r text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, at := r.PeekLine()
	tag := detailsTag().Find(line)
	if tag == nil || at.Start > s.lastEnd {
		return nil, parser.NoChildren
	}
	r.Advance(len(tag))
	d := &section{node: ast.NewBlockquote(), head: offset(r)}
	d.title = makeCallout(d.node, Details)
	s.all = append(s.all, d)
	s.byNode[d.node] = d
	d.readSummary(r)
	s.readEnd(d, r)
	return d.node, parser.HasChildren
}

// Continue implements [parser.BlockParser].
func (s *sections) Continue(n ast.Node, r text.Reader, pc parser.Context) parser.State {
	d := s.byNode[n]
	if d.end > 0 {
		return parser.Close
	}
	d.readSummary(r)
	if s.ownsLine(n, pc) && s.readEnd(d, r) {
		return parser.Close
	}
	return parser.Continue | parser.HasChildren
}

// ownsLine reports whether an end tag would be n's, and not in code or a section inside it.
func (s *sections) ownsLine(n ast.Node, pc parser.Context) bool {
	open := pc.OpenedBlocks()
	for i := len(open) - 1; open[i].Node != n; i-- {
		inner := s.byNode[open[i].Node]
		if inner != nil && inner.end == 0 || open[i].Node.Kind() == ast.KindFencedCodeBlock {
			return false
		}
	}
	return true
}

// readSummary takes what the line holds of the summary, if that may still come.
func (d *section) readSummary(r text.Reader) {
	line, _ := r.PeekLine()
	if !d.inSummary {
		tag := summaryTag().Find(line)
		ahead := r.Source()[offset(r):]
		closed := tag != nil && bytes.Contains(ahead[:min(len(ahead), longestSummary)], []byte(summaryEnd))
		if !closed || d.node.ChildCount() > 1 || d.title.Lines().Len() > 0 {
			return
		}
		r.Advance(len(tag))
		line = line[len(tag):]
	}
	words, _, ends := bytes.Cut(line, []byte(summaryEnd))
	start := offset(r)
	r.Advance(len(bytes.TrimRight(words, "\r\n")))
	if !util.IsBlank(words) {
		d.title.Lines().Append(trimmed(text.NewSegment(start, offset(r)), r.Source()))
		// Only a line break keeps the lines' words apart.
		if last := d.title.Lines().Len() - 1; last > 0 {
			previous := d.title.Lines().At(last - 1)
			d.title.Lines().Set(last-1, previous.WithStop(endOfLine(r.Source(), previous.Stop)))
		}
	}
	d.inSummary = !ends
	if ends {
		r.Advance(len(summaryEnd))
		d.head = offset(r)
	}
}

// readEnd notes a </details> that starts or ends the line, and reports whether it starts it.
func (s *sections) readEnd(d *section, r text.Reader) bool {
	line, at := r.PeekLine()
	words := bytes.TrimSpace(line)
	switch {
	case bytes.HasPrefix(words, []byte(detailsEnd)):
		r.Advance(bytes.Index(line, []byte(detailsEnd)) + len(detailsEnd))
		d.end = offset(r)
		return true
	case bytes.HasSuffix(words, []byte(detailsEnd)) && !bytes.Contains(words, []byte("<details")):
		d.end = at.Stop - (len(line) - len(util.TrimRightSpace(line)))
		s.trailingEnds[d.end-len(detailsEnd)] = true
	}
	return false
}

// Close titles a section that has no summary, as a browser does.
func (s *sections) Close(n ast.Node, _ text.Reader, _ parser.Context) {
	if title := s.byNode[n].title; title.Lines().Len() == 0 {
		title.AppendChild(title, rawString([]byte("Details")))
	}
}

// CanInterruptParagraph implements [parser.BlockParser].
func (*sections) CanInterruptParagraph() bool { return true }

// CanAcceptIndentedLine implements [parser.BlockParser].
func (*sections) CanAcceptIndentedLine() bool { return false }

func offset(r text.Reader) int {
	_, at := r.Position()
	return at.Start
}

// endOfLine returns the offset after the line that at is in.
func endOfLine(source []byte, at int) int {
	if i := bytes.IndexByte(source[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(source)
}
