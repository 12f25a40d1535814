package body

import (
	"bytes"
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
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

// Words returns the words under a node, without their markup.
func Words(parent ast.Node, source []byte) string {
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

var escapeOrEntity = pattern(`\\[[:punct:]]|&[#\w]{1,32};`)

// Unescape resolves backslash escapes and entities, in one pass so that neither
// can make the other. An entity needs its semicolon: ?a=1&copy=2 is an address.
func Unescape(written []byte) string {
	if !bytes.ContainsAny(written, `\&`) {
		return string(written)
	}
	return escapeOrEntity().ReplaceAllStringFunc(string(written), func(found string) string {
		if found[0] == '\\' {
			return found[1:]
		}
		// UnescapeString also takes a known name's prefix, and leaves the rest.
		if text := html.UnescapeString(found); text == ";" || !strings.HasSuffix(text, ";") {
			return text
		}
		return found
	})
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
