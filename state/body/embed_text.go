package body

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// keepCharacters protects the tags and the paths that are text here, and that GitHub would not show whole.
func (e *embedding) keepCharacters(root ast.Node) {
	for n := range descendants(root) {
		if t, ok := n.(*ast.Text); ok && n.Parent().Kind() != ast.KindCodeSpan {
			e.keepTags(t.Segment.Start, min(t.Segment.Stop, e.end))
		}
		if path, ok := n.AttributeString(pathSource); ok {
			e.keepPath(path.(text.Segment))
		}
	}
}

// keepPath makes a path code, unless Markdown would leave it alone.
func (e *embedding) keepPath(path text.Segment) {
	var marks []int
	for i := max(path.Start, e.wrapped); i < path.Stop; i++ {
		escapes := e.source[i] == '\\' && (i+1 == path.Stop || util.IsPunct(e.source[i+1]))
		if escapes || strings.IndexByte("*_~[]<&", e.source[i]) >= 0 {
			marks = append(marks, i)
		}
	}
	if len(marks) == 0 {
		return
	}
	afterCode := path.Start > 0 && (path.Start <= e.wrapped || e.source[path.Start-1] == '`')
	if afterCode || e.source[path.Stop] == '`' { // Two code spans cannot touch.
		for _, at := range marks {
			e.insert(at, `\`)
		}
		return
	}
	e.insert(path.Start, "`")
	e.insert(path.Stop, "`")
	e.wrapped = path.Stop
}

// keepTags protects each < of a stretch of text that could open a tag.
func (e *embedding) keepTags(from, to int) {
	if from != e.textStop {
		e.textStart = from
	}
	e.textStop = to
	for i := max(from, e.wrapped); i < to; i++ {
		if next := e.source[i+1]; e.source[i] != '<' || i > 0 && e.source[i-1] == '\\' || !letter(next) && !strings.ContainsRune("/!?", rune(next)) {
			continue
		}
		start, stop := i, e.tagEnd(i)
		for start > max(e.textStart, e.wrapped) && (letter(e.source[start-1]) || '0' <= e.source[start-1] && e.source[start-1] <= '9') {
			start--
		}
		if stop < 0 || start > 0 && (start == e.wrapped || bytes.ContainsAny(e.source[start-1:start], "`\\")) {
			e.insert(i, `\`)
			continue
		}
		e.insert(start, "`")
		e.insert(stop, "`")
		i, e.wrapped = stop-1, stop
	}
}

// drawnTag matches the tags that may follow text without being part of it.
var drawnTag = pattern(`^<(?:(?i:br ?/?)|kbd|/summary|/details)>`)

// tagEnd returns the end of the angle brackets that open at i and of those that
// follow in the same word, or -1 if a code span cannot hold them.
func (e *embedding) tagEnd(i int) int {
	const longest = 200
	depth, stop := 0, -1
	for j := i; j < min(e.end, i+longest); j++ {
		switch c := e.source[j]; {
		case c == '`':
			return -1
		case c == '\n' || c == '|' || depth == 0 && c == ' ':
			return stop
		case c == '<' && depth == 0 && j > i && drawnTag().Match(e.source[j:]):
			return stop
		case c == '<':
			depth++
		case c == '>' && depth > 0:
			if depth--; depth == 0 {
				stop = j + 1
			}
		}
	}
	return stop
}

func letter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
