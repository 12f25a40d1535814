package body

import (
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// TextOf returns the characters of a text, a string or a code span, with escapes
// and entities resolved. They may be unsafe to show.
func TextOf(n ast.Node, source []byte) string {
	switch n := n.(type) {
	case *ast.Text:
		if n.IsRaw() {
			return string(n.Value(source))
		}
		return Unescape(n.Value(source))
	case *ast.String:
		return string(n.Value)
	case *ast.CodeSpan:
		var code strings.Builder
		for c := n.FirstChild(); c != nil; c = c.NextSibling() {
			code.WriteString(TextOf(c, source))
		}
		return strings.ReplaceAll(strings.ReplaceAll(code.String(), "\r\n", " "), "\n", " ")
	}
	return ""
}

// shownText returns the words under a node, without their markup.
func shownText(parent ast.Node, source []byte) string {
	var b strings.Builder
	for n := range descendants(parent) {
		switch n := n.(type) {
		case *ast.String:
			b.Write(n.Value)
		case *ast.AutoLink:
			b.Write(n.Label(source))
		case *ast.Text:
			b.WriteString(TextOf(n, source))
			if n.SoftLineBreak() || n.HardLineBreak() {
				b.WriteByte(' ')
			}
		}
	}
	return b.String()
}

// anchorText returns the words that a heading's anchor is made of. Stored comments
// name anchors, so it stays as it is: it leaves out addresses, and resolves every entity.
func anchorText(heading ast.Node, source []byte) string {
	var b strings.Builder
	for n := range descendants(heading) {
		switch n := n.(type) {
		case *ast.String:
			b.Write(n.Value)
		case *ast.Text:
			b.Write(n.Value(source))
			if n.SoftLineBreak() {
				b.WriteByte(' ')
			}
		}
	}
	return html.UnescapeString(b.String())
}

// Unescape resolves backslash escapes and entities, in one pass so that neither
// can make the other. An entity needs its semicolon: ?a=1&copy=2 is an address.
func Unescape(written []byte) string {
	const longestEntity = 34
	s := string(written)
	if !strings.ContainsAny(s, `\&`) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			if i+1 < len(s) && util.IsPunct(s[i+1]) {
				i++
			}
		case '&':
			name, _, closed := strings.Cut(s[i+1:min(i+longestEntity, len(s))], ";")
			if text, ok := entity(name); closed && ok {
				b.WriteString(text)
				i += len(name) + 1
				continue
			}
		}
		b.WriteByte(s[i])
	}
	return b.String()
}

func entity(name string) (string, bool) {
	text := html.UnescapeString("&" + name + ";")
	// UnescapeString also takes a known name's prefix, and leaves the rest.
	return text, !strings.Contains(name, "&") && (text == ";" || !strings.HasSuffix(text, ";"))
}

// Followable reports whether a view may offer an address as a link: only the web's and mail's.
func Followable(address string) bool {
	start := strings.ToLower(address[:min(len(address), len("https://"))])
	return start == "https://" || strings.HasPrefix(start, "http://") || strings.HasPrefix(start, "mailto:")
}

// rawString is a node of text in which nothing is interpreted.
func rawString(value []byte) *ast.String {
	n := ast.NewString(value)
	n.SetRaw(true)
	return n
}

func lineBreak(at int) *ast.Text {
	n := ast.NewTextSegment(text.NewSegment(at, at))
	n.SetHardLineBreak(true)
	return n
}
