package body

import (
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// cjkEmphasis lets emphasis open and close between punctuation and a letter, as
// in **注意：**移行. Markdown wants a space there, which these scripts do not write.
type cjkEmphasis struct{ allowed []allowedRun }

// allowedRun is a run of marks that only this rule lets open, or close.
type allowedRun struct {
	*parser.Delimiter
	opens bool
}

// Trigger implements [parser.InlineParser].
func (*cjkEmphasis) Trigger() []byte { return []byte("*~") }

// Parse has goldmark read the run, and then widens what the run may do.
func (c *cjkEmphasis) Parse(block ast.Node, r text.Reader, pc parser.Context) ast.Node {
	before := r.PrecendingCharacter()
	standard := parser.NewEmphasisParser()
	if r.Peek() == '~' {
		standard = extension.NewStrikethroughParser()
	}
	run, ok := standard.Parse(block, r, pc).(*parser.Delimiter)
	if !ok {
		return nil
	}
	rest, _ := r.PeekLine()
	after, _ := utf8.DecodeRune(rest)
	spaced := len(rest) == 0 || util.IsSpaceRune(before) || util.IsSpaceRune(after)
	// One mark may well be a range's or a glob's: 5~（10）, 対象は*.go.
	literal := run.Length == 1 && (run.Char == '~' || before < utf8.RuneSelf || after < utf8.RuneSelf)
	if !spaced && !literal && (isCJK(before) || isCJK(after)) && run.CanOpen != run.CanClose {
		c.allowed = append(c.allowed, allowedRun{run, !run.CanOpen})
		run.CanOpen = true
		run.CanClose = true
	}
	return run
}

// joints returns the offsets between a letter and a run that worked only by this rule.
func (c *cjkEmphasis) joints(root ast.Node) []int {
	opened := map[int]bool{}
	for n := range descendants(root) {
		if n.Type() == ast.TypeInline && n.HasChildren() {
			opened[n.Pos()] = true
		}
	}
	var offsets []int
	for _, run := range c.allowed {
		start := run.Segment.Start
		switch {
		case run.opens && opened[start]:
			offsets = append(offsets, start)
		case !run.opens && !opened[start] && run.Length == 0:
			offsets = append(offsets, start+run.OriginalLength)
		}
	}
	return offsets
}

func isCJK(r rune) bool { return Unspaced(r) || unicode.Is(unicode.Hangul, r) }

// Unspaced reports whether r is a letter or a punctuation mark of Chinese or
// Japanese, which put no space between words.
func Unspaced(r rune) bool {
	const punctuation, katakanaEnd, fullWidth, fullWidthEnd = 0x3000, 0x30ff, 0xff00, 0xff9f
	return punctuation <= r && r <= katakanaEnd || fullWidth <= r && r <= fullWidthEnd || unicode.Is(unicode.Han, r)
}
