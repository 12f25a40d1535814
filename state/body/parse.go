package body

import (
	"bytes"
	"html"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"
)

// Parse parses a body the one way that every view reads it: GitHub's
// Markdown, less the parts that drop what was written. Vec<T>, __init__ and
// 2*3*4 stay text, and a table's row keeps its surplus cells.
//
// Each heading has its anchor as the attribute "id", and a list item that skips
// numbers has its own as "value"; both are []byte. A body that is too deep or
// too slow to parse comes back as one paragraph of its lines.
func Parse(source []byte) (doc ast.Node) {
	defer func() {
		if recover() != nil {
			doc = verbatim(source)
		}
	}()
	guard := newGuard(source)
	p := parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithInlineParsers(util.Prioritized(guard, -2), util.Prioritized(literals{}, -1)),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithParagraphTransformers(util.Prioritized(guard, 0), util.Prioritized(tables{}, 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	)
	goldmark.New(goldmark.WithParser(p), goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.TaskList))
	doc = guard.run(p)
	var anchors Anchors
	_ = ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if list, ok := n.(*ast.List); ok && entering && list.IsOrdered() {
			keepNumbers(list, source)
		}
		if entering && n.Kind() == ast.KindHeading {
			n.SetAttributeString("id", []byte(anchors.Heading(plainText(n, source))))
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	return doc
}

func without(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	var kept []util.PrioritizedValue
	for _, p := range parsers {
		if p.Value != unwanted {
			kept = append(kept, p)
		}
	}
	return kept
}

func plainText(parent ast.Node, source []byte) string {
	var b strings.Builder
	_ = ast.Walk(parent, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if t, ok := n.(*ast.Text); ok && entering {
			b.Write(t.Value(source))
			if t.SoftLineBreak() {
				b.WriteByte(' ')
			}
		}
		return ast.WalkContinue, nil
	})
	return html.UnescapeString(b.String())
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
