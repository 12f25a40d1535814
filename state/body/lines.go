package body

import (
	"bytes"
	"slices"

	"github.com/yuin/goldmark/ast"
)

// Span is a run of a body's lines, counted from 1. The zero Span is none.
type Span struct{ First, Last int }

// Line returns the span of one line.
func Line(n int) Span { return Span{n, n} }

// Lines finds the lines of a Markdown source that its nodes came from.
type Lines struct {
	source []byte
	// starts has the offset of each line.
	starts []int
}

// NewLines indexes the source that was given to [Parse].
func NewLines(source []byte) Lines {
	l := Lines{source: source}
	offset := 0
	for line := range bytes.Lines(source) {
		l.starts = append(l.starts, offset)
		offset += len(line)
	}
	return l
}

// At returns the line that an offset is in.
func (l Lines) At(offset int) int {
	next, _ := slices.BinarySearch(l.starts, offset+1)
	return max(next, 1)
}

// Of returns the lines of a block's own text, with a heading's underline and a
// fenced block's fences. For a block that only holds others, such as a table's
// row or a list's item, it is the line where that starts.
func (l Lines) Of(n ast.Node) Span {
	text := n.Lines()
	span := l.OfCode(n)
	switch n.Kind() {
	case ast.KindHeading:
		if text.Len() > 0 && n.Pos() == text.At(0).Start { // It has no hashes before its text.
			span.Last++
		}
	case ast.KindFencedCodeBlock:
		if text.Len() > 0 {
			span.First--
		}
		if l.closesFence(span.Last + 1) {
			span.Last++
		}
	}
	return span
}

// OfCode returns the lines of a block's text alone: a fenced block's without its fences.
func (l Lines) OfCode(n ast.Node) Span {
	text := n.Lines()
	if text.Len() == 0 {
		if n.Pos() < 0 && n.Parent() != nil { // A callout's title may be ours, and not the source's.
			n = n.Parent()
		}
		return Line(l.At(n.Pos()))
	}
	last := text.At(text.Len() - 1)
	return Span{l.At(text.At(0).Start), l.At(max(last.Start, last.Stop-1))}
}

func (l Lines) closesFence(line int) bool {
	if line > len(l.starts) {
		return false
	}
	rest := bytes.TrimLeft(l.source[l.starts[line-1]:], "> \t")
	return bytes.HasPrefix(rest, []byte("```")) || bytes.HasPrefix(rest, []byte("~~~"))
}
