package body

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// Embed rewrites a body to stand inside a larger document that another program
// will draw. Its headings sink below the given level, a fence that was left
// open is closed, and what would be taken for HTML, such as Vec<T>, becomes code.
func Embed(body string, level int) string {
	// A last paragraph shows whether a fence would swallow what follows.
	const probe = "\n\nprobe"
	e := embedding{source: []byte(body + probe), end: len(body)}
	doc := Parse(e.source)
	var headings []*ast.Heading
	_ = ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := n.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Heading:
			if entering {
				headings = append(headings, n)
			}
		case *ast.Text:
			if entering {
				e.keepTags(n.Segment.Start, min(n.Segment.Stop, e.end))
			}
		}
		return ast.WalkContinue, nil
	})
	e.sink(headings, level)
	if fence, open := doc.LastChild().(*ast.FencedCodeBlock); open {
		line := bytes.TrimLeft(e.source[max(fence.Pos(), 0):], " ")
		e.insert(e.end, "\n"+string(line[:len(line)-len(bytes.TrimLeft(line, string(line[:1])))]))
	}
	slices.SortStableFunc(e.insertions, func(a, b insertion) int { return a.at - b.at })
	var out strings.Builder
	done := 0
	for _, in := range e.insertions {
		out.WriteString(body[done:in.at] + in.text)
		done = in.at
	}
	return out.String() + body[done:]
}

type embedding struct {
	source []byte
	// end is where the body ends in source, and wrapped where the last new code span does.
	end, wrapped int
	// textStart and textStop bound the latest plain text, which the parser may give in pieces.
	textStart, textStop int
	insertions          []insertion
}

type insertion struct {
	at   int
	text string
}

func (e *embedding) insert(at int, text string) {
	e.insertions = append(e.insertions, insertion{at, text})
}

func (e *embedding) sink(headings []*ast.Heading, level int) {
	if len(headings) == 0 {
		return
	}
	top := slices.MinFunc(headings, func(a, b *ast.Heading) int { return cmp.Compare(a.Level, b.Level) }).Level
	for _, h := range headings {
		if at := h.Pos(); at >= 0 && at < e.end && bytes.HasPrefix(e.source[at:], bytes.Repeat([]byte("#"), h.Level)) {
			e.insert(at, strings.Repeat("#", min(max(level+1-top, 0), 6-h.Level)))
		}
	}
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
