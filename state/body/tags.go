package body

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// joint parts two characters in an export, and shows nowhere.
const joint = "<!-- -->"

var (
	breakTag = pattern(`^(?i)<br ?/?>`)
	// pairedTag matches a pair around plain words. It is short, so that many tags are no more work.
	pairedTag   = pattern(`^<(kbd|code|b|strong|i|em)>([^<]{1,200})</(kbd|code|b|strong|i|em)>`)
	namedBefore = pattern(`(?i)\b(?:an?|the|no|each|every|of|with|uses?|adds?|emits?|replaces?) $`)
	namedAfter  = pattern(`^ (?:tag|element)s?\b`)
)

// inlineTags reads the tags that stand for what Markdown lacks: <br>, <kbd>, and
// formatting in a cell or a summary. Any other is more likely to be what the
// text is about, as in Vec<T> or "it prints <b>x</b>", and stays.
type inlineTags struct{ sections *sections }

// Trigger implements [parser.InlineParser].
func (*inlineTags) Trigger() []byte { return []byte("<") }

// Parse implements [parser.InlineParser].
func (t *inlineTags) Parse(block ast.Node, r text.Reader, _ parser.Context) ast.Node {
	line, at := r.PeekLine()
	inCell := block.Kind() == gfm.KindTableCell
	inSummary := block.PreviousSibling() == nil && CalloutOf(block.Parent()) == Details
	if t.sections.trailingEnds[at.Start] {
		r.Advance(len(detailsEnd))
		return rawString(nil)
	}
	if bytes.HasPrefix(line, []byte(joint)) && r.PrecendingCharacter() > ' ' {
		r.Advance(len(joint))
		return rawString(nil)
	}
	if tag := breakTag().Find(line); tag != nil {
		after := line[len(tag):]
		before := r.Source()[max(at.Start-len("replaces "), 0):at.Start]
		if namedAfter().Match(after) || !inCell && namedBefore().Match(before) {
			return nil
		}
		r.Advance(len(line) - len(bytes.TrimLeft(after, " ")))
		if len(after) > 0 && len(bytes.TrimSpace(after)) == 0 {
			r.AdvanceLine() // The line's own end would be a second break.
		}
		return lineBreak(at.Start)
	}
	pair := pairedTag().FindSubmatchIndex(line)
	if pair == nil {
		return nil
	}
	name := string(line[pair[2]:pair[3]])
	if name != string(line[pair[6]:pair[7]]) || name != "kbd" && !inCell && !inSummary {
		return nil
	}
	var n ast.Node = ast.NewCodeSpan()
	switch name {
	case "b", "strong":
		n = ast.NewEmphasis(2)
	case "i", "em":
		n = ast.NewEmphasis(1)
	}
	words := text.NewSegment(at.Start+pair[4], at.Start+pair[5])
	n.AppendChild(n, ast.NewTextSegment(words))
	r.Advance(pair[1])
	return n
}
