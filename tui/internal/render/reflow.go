package render

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"github.com/yourcall-mcp/yourcall/state/body"
)

// lineEnd returns what follows a piece of text: nothing, or what its line break becomes.
func (m *markdown) lineEnd(n ast.Node) string {
	text, ok := n.(*ast.Text)
	switch {
	case ok && text.HardLineBreak():
		return "\n"
	case !ok || !text.SoftLineBreak():
		return ""
	case m.Reflow:
		return m.reflowed(text)
	case m.plainlyWrapped(text):
		return " "
	}
	return "\n"
}

// reflowed returns what joins a document's line to the next.
func (m *markdown) reflowed(n *ast.Text) string {
	const marks = "*_~` \t\r"
	before, _ := utf8.DecodeLastRune(bytes.TrimRight(m.source[:n.Segment.Stop], marks))
	_, next, _ := bytes.Cut(m.source[n.Segment.Stop:], []byte("\n"))
	next = bytes.TrimLeft(next, "> \t")
	after, _ := utf8.DecodeRune(bytes.TrimLeft(next, marks))
	switch {
	case startsField(next):
		return "\n"
	case body.Unspaced(before) && body.Unspaced(after):
		return ""
	}
	return " "
}

// startsField reports whether a line starts like **Status:** or **Status**:, which nobody wrapped to get there.
func startsField(text []byte) bool {
	const longestName = 80
	rest, bold := strings.CutPrefix(string(text[:min(len(text), longestName)]), "**")
	name, rest, closed := strings.Cut(rest, "**")
	return bold && closed && slices.ContainsFunc([]string{":", "："}, func(colon string) bool {
		return strings.HasSuffix(name, colon) || strings.HasPrefix(rest, colon)
	})
}

// plainlyWrapped reports whether a line was broken only to fit an editor.
// Agents mostly mean their line breaks, so any other stays.
func (m *markdown) plainlyWrapped(n *ast.Text) bool {
	const wrappedFrom, wrappedTo = 60, 120
	before := m.source[max(n.Segment.Stop-wrappedTo-1, 0):n.Segment.Stop]
	before = before[bytes.LastIndexByte(before, '\n')+1:]
	if len(before) < wrappedFrom || len(before) > wrappedTo {
		return false
	}
	if next, ok := n.NextSibling().(*ast.Text); ok && next.Segment.Len() > 0 {
		if first := m.source[next.Segment.Start]; 'a' <= first && first <= 'z' {
			return true
		}
	}
	return midSentence(before)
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
