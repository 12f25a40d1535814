package state

import (
	"cmp"
	"html"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Anchors gives ids to the headings of one body, in order: data-model, and
// data-model-2 for a second of that name. The zero value is ready.
type Anchors struct{ next map[string]int }

// Heading returns the anchor of the body's next heading.
func (a *Anchors) Heading(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !anchorRune(r) })
	name := []rune(cmp.Or(strings.Join(words, "-"), "section"))
	base := string(name[:min(len(name), 80)])
	if a.next == nil {
		a.next = map[string]int{}
	}
	id := base
	for a.next[id] > 0 {
		a.next[base]++
		id = base + "-" + strconv.Itoa(a.next[base])
	}
	a.next[id] = 1
	return id
}

// NodeAnchor returns the anchor of a diagram's node: its id as the agent wrote
// it, with a hyphen for whatever an anchor cannot hold.
func NodeAnchor(id string) string {
	return strings.Join(strings.FieldsFunc(id, func(r rune) bool { return !anchorRune(r) && r != '_' && r != '.' }), "-")
}

func anchorRune(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) }

// ParseMarkdown parses a body the one way that every view reads it: GitHub's
// Markdown without raw HTML, so that Vec<T> stays text. Each heading has its
// anchor as the attribute "id", a []byte.
func ParseMarkdown(source []byte) ast.Node {
	p := parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
	doc := goldmark.New(goldmark.WithParser(p), goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	var anchors Anchors
	_ = ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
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
		}
		return ast.WalkContinue, nil
	})
	return html.UnescapeString(b.String())
}
