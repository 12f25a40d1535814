package render

import (
	"bytes"
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
)

// inlines appends the text of parent's children to l.
func (m *markdown) inlines(l line, parent ast.Node, s style) line {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		l = m.inline(l, n, s)
	}
	return l
}

func (m *markdown) inline(l line, n ast.Node, s style) line {
	switch n := n.(type) {
	case *ast.Text:
		text := string(n.Value(m.source))
		if !n.IsRaw() {
			text = unescape(text)
		}
		return append(l, span{Clean(text) + m.lineEnd(n), s})
	case *ast.String:
		return append(l, styled(string(n.Value), s)...)
	case *ast.CodeSpan:
		var code []byte
		for c := n.FirstChild(); c != nil; c = c.NextSibling() {
			if t, ok := c.(*ast.Text); ok {
				code = append(code, t.Value(m.source)...)
			}
		}
		return m.codeSpan(l, strings.ReplaceAll(Clean(string(code)), "\n", " "), s)
	case *ast.Emphasis:
		s.bold, s.italic = s.bold || n.Level > 1, s.italic || n.Level == 1
	case *gfm.Strikethrough:
		return struck(l, s, func(l line, s style) line { return m.inlines(l, n, s) })
	case *gfm.TaskCheckBox:
		return append(l, checkbox(n.IsChecked))
	case *ast.AutoLink:
		address := string(n.Label(m.source))
		return append(l, styled(address, linkStyle(s, string(n.URL(m.source))))...)
	case *ast.Link:
		address, start := unescape(string(n.Destination)), len(l)
		l = m.inlines(l, n, linkStyle(s, address))
		return target(l, start, address, unescape(string(n.Title)))
	case *ast.Image:
		l = append(l, span{"[image: ", style{fg: muted}})
		l = append(m.inlines(l, n, s), span{"]", style{fg: muted}})
		return target(l, len(l), unescape(string(n.Destination)), unescape(string(n.Title)))
	}
	return m.inlines(l, n, s)
}

// lineEnd returns what follows a text. Agents mostly mean their line breaks,
// so one is dropped only where prose was plainly wrapped to fit an editor.
func (m *markdown) lineEnd(n *ast.Text) string {
	const wrappedFrom, wrappedTo = 60, 120
	if n.HardLineBreak() {
		return "\n"
	}
	if !n.SoftLineBreak() {
		return ""
	}
	before := m.source[max(n.Segment.Stop-wrappedTo-1, 0):n.Segment.Stop]
	before = before[bytes.LastIndexByte(before, '\n')+1:]
	next, _ := n.NextSibling().(*ast.Text)
	continues := next != nil && next.Segment.Len() > 0 && 'a' <= m.source[next.Segment.Start] && m.source[next.Segment.Start] <= 'z'
	if len(before) < wrappedFrom || len(before) > wrappedTo || !continues && !midSentence(before) {
		return "\n"
	}
	return " "
}

// midSentence reports whether a line ends where no sentence or list entry does.
func midSentence(text []byte) bool {
	switch last := string(text[bytes.LastIndexByte(text, ' ')+1:]); last {
	case "a", "an", "and", "by", "for", "from", "in", "is", "of", "on", "or", "that", "the", "to", "with":
		return true
	default:
		return strings.HasSuffix(last, ",")
	}
}

// codeSpan keeps the backticks where no colour can stand in for them.
func (p *page) codeSpan(l line, clean string, s style) line {
	if s.fg = orange; p.Theme.NoColor {
		clean = "`" + clean + "`"
	}
	return append(l, span{clean, s})
}

// struck keeps its tildes: many terminals cannot strike, and the words would then say the opposite.
func struck(l line, s style, words func(line, style) line) line {
	tilde := span{"~", style{fg: muted}}
	s.strike = true
	return append(words(append(l, tilde), s), tilde)
}

func checkbox(checked bool) span {
	if checked {
		return span{"[✓] ", style{fg: green}}
	}
	return span{"[ ] ", style{fg: muted}}
}

// linkStyle makes only web and mail addresses look like links.
func linkStyle(s style, address string) style {
	scheme, _, _ := strings.Cut(address, ":")
	switch strings.ToLower(scheme) {
	case "http", "https", "mailto":
		s.fg, s.underline = blue, true
	}
	return s
}

// target follows the words in l[start:] with where they lead, unless they say so themselves.
func target(l line, start int, address, title string) line {
	const longestData = 48
	if address == l[start:].String() {
		address = ""
	}
	if kind, _, ok := strings.Cut(address, ";base64,"); ok && strings.HasPrefix(kind, "data:") && len(address) > longestData {
		address = kind + ";base64,…"
	}
	if title != "" {
		address = strings.TrimSpace(address + ` "` + title + `"`)
	}
	if address == "" {
		return l
	}
	return append(l, styled(" ("+address+")", style{fg: muted})...)
}

// unescape resolves backslash escapes and entities, in one pass so that neither
// can make the other. An entity needs its semicolon: ?a=1&copy=2 is an address.
func unescape(s string) string {
	const longestEntity = 34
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
	written := "&" + name + ";"
	text := html.UnescapeString(written)
	// UnescapeString also takes a known name's prefix, and leaves the rest.
	return text, !strings.Contains(name, "&") && (text == ";" || !strings.HasSuffix(text, ";"))
}
