// Package body reads what an agent wrote, the one way that every view and export
// reads it.
//
// [Parse] reads Markdown and [ParseHTML] reads HTML. [Parts] lists what takes a
// comment, under the names that [Anchors] and [NodeAnchor] spell. [Lines] says
// where in the source a node is, and [Embed] fits a body into a Markdown export.
package body

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"
)

// Parse parses a body the one way that every view reads it: GitHub's Markdown,
// less the parts that drop what was written. Vec<T>, __init__, 2*3*4 and
// C:\work\.env stay text, and a table's row keeps its surplus cells.
//
// The tree has only goldmark's own kinds of node. Front matter is a fenced block
// (see [CodeOf]), and an alert or a <details> is a quote (see [CalloutOf]). Each
// heading has its anchor as the attribute "id", and a list item that skips
// numbers has its own as "value"; both are []byte. A body that is too deep or
// too slow to parse comes back as one paragraph of its lines.
func Parse(source []byte) ast.Node {
	return parse(source, true, util.Prioritized(looseImages{}, -5)).root
}

// Source returns a body as the views give it to [Parse]. It has LF for CRLF,
// after which goldmark misreads an empty list item.
func Source(body string) []byte { return bytes.ReplaceAll([]byte(body), []byte("\r\n"), []byte("\n")) }

// tree is a parsed body, and the places in it that GitHub would read otherwise.
type tree struct {
	root     ast.Node
	sections *sections
	emphasis *cjkEmphasis
}

// parse reads the few HTML tags that it knows if tags is set, and otherwise leaves all as text.
func parse(source []byte, tags bool, further ...util.PrioritizedValue) (t tree) {
	defer func() {
		if recover() != nil {
			t = tree{verbatim(source), newSections(source), new(cjkEmphasis)}
		}
	}()
	t.sections = newSections(source)
	t.emphasis = new(cjkEmphasis)
	p := parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithInlineParsers(
			util.Prioritized(new(paths), -3),
			util.Prioritized(literals{}, -2),
			util.Prioritized(t.emphasis, -1),
		),
		parser.WithInlineParsers(further...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithParagraphTransformers(
			util.Prioritized(alerts{}, 1),
			util.Prioritized(tables{}, 200),
		),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	)
	if tags {
		p.AddOptions(
			parser.WithBlockParsers(util.Prioritized(t.sections, 900)),
			parser.WithInlineParsers(util.Prioritized(&inlineTags{t.sections}, -4)),
		)
	}
	extensions := goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.TaskList)
	goldmark.New(goldmark.WithParser(p), extensions)
	if data, closing := frontMatter(source); data != nil {
		t.root = parseGuarded(p, source, endOfLine(source, closing))
		prepend(t.root, data)
	} else {
		t.root = parseGuarded(p, source, 0)
	}
	var anchors Anchors
	for n := range descendants(t.root) {
		switch n := n.(type) {
		case *ast.List:
			if n.IsOrdered() {
				keepNumbers(n, source)
			}
		case *ast.Heading:
			n.SetAttributeString("id", []byte(anchors.Heading(anchorText(n, source))))
		}
	}
	return t
}

// pattern compiles on first use, since most runs of the program parse nothing.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// Attribute returns one of the attributes that [Parse] sets, or "".
func Attribute(n ast.Node, name string) string {
	value, _ := n.AttributeString(name)
	text, _ := value.([]byte)
	return string(text)
}

// descendants yields root and all that is under it, in the order of the source.
func descendants(root ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering && !yield(n) {
				return ast.WalkStop, nil
			}
			return ast.WalkContinue, nil
		})
	}
}

func without(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return p.Value == unwanted })
}

// keepNumbers stops "3. 7. 12." from being shown as 3, 4 and 5. A number that
// is repeated, as in "1. 1. 1.", asks to be counted.
func keepNumbers(list *ast.List, source []byte) {
	previous, shown := list.Start, list.Start-1
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		shown++
		written, _, _ := bytes.Cut(source[min(max(item.Pos(), 0), len(source)):], []byte{list.Marker})
		n, err := strconv.Atoi(string(bytes.TrimSpace(written)))
		if err != nil || n == previous {
			continue
		}
		if n != shown {
			item.SetAttributeString("value", []byte(strconv.Itoa(n)))
		}
		previous, shown = n, n
	}
}
