package body

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// pathSource is the attribute in which a path's node has its [text.Segment].
const pathSource = "path"

// paths keeps every character of a Windows path or a pattern that was written
// without backticks: C:\work\.env, ^\d+\.\d*$. In other words \* is an escape.
type paths struct {
	// line is the one being parsed, and ahead the paths in it that are yet to come.
	line  text.Segment
	ahead []text.Segment
}

// Trigger lists what Markdown would interpret, and the colon for a C:\ that ends a line.
func (*paths) Trigger() []byte { return []byte(`\*_~[]<&:`) }

// Parse returns the path that the reader is in, as one node.
func (p *paths) Parse(block ast.Node, r text.Reader, pc parser.Context) ast.Node {
	number, here := r.Position()
	if line := block.Lines().At(number); line != p.line {
		p.line = line
		p.ahead = pathsIn(r.Source(), line)
	}
	for len(p.ahead) > 0 && p.ahead[0].Stop <= here.Start {
		p.ahead = p.ahead[1:]
	}
	if len(p.ahead) == 0 || here.Start < p.ahead[0].Start {
		return nil
	}
	path := p.ahead[0]
	p.ahead = p.ahead[1:]
	path.Stop -= closingMarks(path.Value(r.Source()), pc.LastDelimiter())
	if path.Stop <= here.Start {
		return nil
	}
	// The path's first letters have been taken for text already.
	if before, ok := block.LastChild().(*ast.Text); ok && before.Segment.Stop == here.Start {
		path.Start = max(path.Start, before.Segment.Start)
		before.Segment.Stop = path.Start
	} else {
		path.Start = here.Start
	}
	r.Advance(path.Stop - here.Start)
	value := path.Value(r.Source())
	if block.Kind() == gfm.KindTableCell {
		value = bytes.ReplaceAll(value, []byte(`\|`), []byte("|")) // There is no other way to write a pipe there.
	}
	n := rawString(value)
	n.SetAttributeString(pathSource, path)
	return n
}

// closingMarks returns how many bytes at the end of a path close the emphasis that it stands in.
func closingMarks(path []byte, open *parser.Delimiter) int {
	if open == nil || !open.CanOpen || open.CanClose {
		return 0
	}
	inner := bytes.TrimRight(path, `)"'.,;:!?`)
	if !bytes.HasSuffix(inner, []byte{open.Char}) {
		return 0
	}
	return len(path) - len(bytes.TrimRight(inner, string(open.Char)))
}

// pathsIn returns the words of a line that are paths or patterns.
func pathsIn(source []byte, line text.Segment) []text.Segment {
	if bytes.IndexByte(source[line.Start:line.Stop], '\\') < 0 {
		return nil
	}
	var found []text.Segment
	afterRoot := false
	for start := line.Start; start < line.Stop; {
		size, gap := nextWord(source[start:line.Stop])
		word := source[start : start+size]
		// Emphasis and a link may open before it, and a sentence may end after it.
		opening := word[:len(word)-len(bytes.TrimLeft(word, `*_~[("'`))]
		lead := bytes.LastIndexAny(opening, "*_~[") + 1
		bare := bytes.TrimRight(word[lead:], ".,;:!?")
		// A folder's name may have a space, as in C:\My Files\_old.
		goesOn := afterRoot && bytes.IndexByte(bare, '\\') > 0
		afterRoot = rooted().Match(word)
		if goesOn || afterRoot || isPattern(bytes.TrimLeft(bare, `("'`)) {
			found = append(found, text.NewSegment(start+lead, start+lead+len(bare)))
		}
		start += size + gap
	}
	return found
}

// nextWord returns the size of the word that line starts with, and of what ends it.
func nextWord(line []byte) (size, gap int) {
	for i := 0; i < len(line); i += gap {
		rest := line[i:]
		var r rune
		r, gap = utf8.DecodeRune(rest)
		switch {
		case unicode.IsSpace(r), r == '`', r > unicode.MaxASCII && unicode.IsPunct(r):
			return i, gap
		case bytes.HasPrefix(rest, []byte(`\**\`)): // Any depth of folders.
			gap = len(`\**`)
		case bytes.HasPrefix(rest, []byte("**")):
			return i, len("**")
		case r == '<' && (bytes.HasPrefix(rest, []byte("</")) || breakTag().Match(rest)):
			return i, gap
		case r == ']' && linkAddress().Match(rest[:min(len(rest), 200)]):
			return i, len("](")
		}
	}
	return len(line), 0
}

var (
	// rooted matches a path from a drive, a share, a variable, or the current or the home folder.
	rooted = pattern(`(?:^|[^A-Za-z\\])[A-Za-z]:\\|^\W*\\\\\w|^[("']?(?:\.\.?|~)\\|%\w+%\\`)
	// linkAddress tells the end of [a link](to/here) from the middle of [a-z](\d|x).
	linkAddress = pattern(`^\]\((?:\w+:|[^\\|)]*(?:\)|$))`)
)

// isPattern reports whether a word has a backslash that prose would have no use for.
func isPattern(word []byte) bool {
	const escapedInProse = "\\`*_~[]<>#|&!$+-=)"
	for i := 0; i+1 < len(word); i++ {
		if word[i] != '\\' {
			continue
		}
		before, next, after := word[:i], word[i+1], word[i+2:]
		switch {
		case word[0] == '^', word[len(word)-1] == '$' && word[len(word)-2] != '\\':
			return true
		case next == '*' && len(after) > 1 && after[0] == '.' && util.IsAlphaNumeric(after[1]) && i > 0: // logs\*.txt
			return true
		case next == '.' && i > 0 && len(after) == 0 && len(bytes.Trim(before, "0123456789")) == 0: // 1\. starts no list.
		case next == '(' && bytes.HasSuffix(before, []byte("]")): // \[a\]\(b\) is no link.
		case strings.IndexByte(escapedInProse, next) < 0:
			return true
		}
		i++
	}
	return false
}
