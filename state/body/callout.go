package body

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Callout is the kind of a quote that has a title. The title is its first child.
type Callout string

// GitHub's five alerts, and a section that was written as <details>.
const (
	Note      Callout = "note"
	Tip       Callout = "tip"
	Important Callout = "important"
	Warning   Callout = "warning"
	Caution   Callout = "caution"
	Details   Callout = "details"
)

// CalloutOf returns the kind of a quote, or "" for a plain one.
func CalloutOf(n ast.Node) Callout { return Callout(Attribute(n, "class")) }

// makeCallout gives a quote its kind and an empty title, which it returns.
func makeCallout(quote ast.Node, kind Callout) ast.Node {
	quote.SetAttributeString("class", []byte(kind))
	title := ast.NewTextBlock()
	prepend(quote, title)
	return title
}

func prepend(parent, child ast.Node) {
	if first := parent.FirstChild(); first != nil {
		parent.InsertBefore(parent, first, child)
	} else {
		parent.AppendChild(parent, child)
	}
}

// alerts turns a quote that starts with a mark such as [!WARNING] into a callout.
type alerts struct{}

var alertMark = pattern(`^\s*\[!([A-Za-z]+)\](?:\s+|$)`)

// Transform implements [parser.ParagraphTransformer].
func (alerts) Transform(p *ast.Paragraph, r text.Reader, _ parser.Context) {
	quote, lines := p.Parent(), p.Lines()
	if quote.Kind() != ast.KindBlockquote || p.PreviousSibling() != nil || lines.Len() == 0 {
		return
	}
	first := lines.At(0)
	mark := alertMark().FindSubmatch(r.Source()[first.Start:first.Stop])
	if mark == nil {
		return
	}
	word := strings.ToLower(string(mark[1]))
	title := makeCallout(quote, alertKind(word))
	title.AppendChild(title, rawString([]byte(strings.ToUpper(word[:1])+word[1:])))
	if rest := text.NewSegment(first.Start+len(mark[0]), first.Stop); rest.Len() > 0 {
		lines.Set(0, rest)
		return
	}
	lines.SetSliced(1, lines.Len())
	if lines.Len() == 0 {
		quote.RemoveChild(quote, p)
	}
}

// alertKind also knows the words of other editors, which models mix in.
func alertKind(word string) Callout {
	switch kind := Callout(word); kind {
	case Tip, Important, Warning, Caution:
		return kind
	case "danger", "error", "bug", "failure":
		return Caution
	}
	return Note
}
