package body

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// literals keeps the stars, underscores and tildes that belong to code written
// without backticks: 2*3*4, src/**/*.go, __init__, 5~10.
type literals struct{}

// Trigger implements [parser.InlineParser].
func (literals) Trigger() []byte { return []byte("*_~") }

// Parse returns such a run as text, before it can be taken for emphasis.
func (literals) Parse(_ ast.Node, r text.Reader, _ parser.Context) ast.Node {
	line, segment := r.PeekLine()
	n := literal(r.PrecendingCharacter(), line)
	if n == 0 {
		return nil
	}
	r.Advance(n)
	return ast.NewTextSegment(segment.WithStop(segment.Start + n))
}

// literal returns how many bytes at the start of line are no markup.
func literal(before rune, line []byte) int {
	if len(line) == 0 {
		return 0
	}
	switch line[0] {
	case '_':
		return dunder(line)
	case '*', '~':
		run := len(line) - len(bytes.TrimLeft(line, string(line[:1])))
		after := byte(' ')
		if run < len(line) {
			after = line[run]
		}
		inWord := before < 0x80 && util.IsAlphaNumeric(byte(before)) && util.IsAlphaNumeric(after)
		if inWord || before == '/' && (run == 1 || after == '/') {
			return run
		}
	}
	return 0
}

// dunder returns the length of a name such as __init__ at the start of line, or 0.
func dunder(line []byte) int {
	const longest = 40
	name := line[:min(len(line), longest)]
	name = name[:len(name)-len(bytes.TrimLeft(name, "abcdefghijklmnopqrstuvwxyz_"))]
	if len(bytes.Trim(name, "_")) == len(name)-4 && bytes.HasPrefix(name, []byte("__")) && bytes.HasSuffix(name, []byte("__")) {
		return len(name)
	}
	return 0
}
