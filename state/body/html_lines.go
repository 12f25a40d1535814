package body

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// lineAttribute carries a tag's lines through the parser, which keeps no positions.
const lineAttribute = "yourcall-lines"

// numberTags gives start tags a lineAttribute: the tag's own line, and that of its content.
func numberTags(source string) io.Reader {
	out := new(bytes.Buffer)
	tokens := html.NewTokenizer(strings.NewReader(source))
	line, done := 1, 0
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		raw := source[done : done+len(tokens.Raw())]
		done += len(raw)
		first := line
		line += strings.Count(raw, "\n")
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			out.WriteString(raw)
			continue
		}
		name := strings.IndexAny(raw, " \t\r\n\f/>")
		content := line
		// The parser drops a newline that follows <pre>.
		if rest := strings.TrimPrefix(source[done:], "\r"); strings.EqualFold(raw[:name], "<pre") && strings.HasPrefix(rest, "\n") {
			content++
		}
		fmt.Fprintf(out, `%s %s="%d %d"%s`, raw[:name], lineAttribute, first, content, raw[name:])
	}
	out.WriteString(source[done:])
	return out
}

// findLines takes the lineAttributes out again. It returns the line that n ends on, given the one before it.
func (h *Page) findLines(n *html.Node, line, lastLine int) int {
	span := Line(line)
	switch n.Type {
	case html.TextNode, html.CommentNode:
		span.First += leadingLines(n.Data)
		span.Last = max(span.First, line+strings.Count(strings.TrimRight(n.Data, white), "\n"))
		line += strings.Count(n.Data, "\n")
	case html.ElementNode:
		numbers := func(a html.Attribute) bool { return a.Key == lineAttribute }
		if i := slices.IndexFunc(n.Attr, numbers); i >= 0 {
			_, _ = fmt.Sscan(n.Attr[i].Val, &span.First, &line)
			span.Last = line
			n.Attr = slices.DeleteFunc(n.Attr, numbers)
		}
	}
	for child := range n.ChildNodes() {
		line = h.findLines(child, line, lastLine)
		if child.Type != html.TextNode || strings.Trim(child.Data, white) != "" {
			span.Last = max(span.Last, h.lines[child].Last)
		}
	}
	// An entity can add a newline that the source does not have.
	h.lines[n] = Span{min(max(span.First, 1), lastLine), min(max(span.Last, 1), lastLine)}
	return line
}

const white = " \t\r\n"

// leadingLines counts the newlines in the white space that text starts with.
func leadingLines(text string) int {
	return strings.Count(text[:len(text)-len(strings.TrimLeft(text, white))], "\n")
}
