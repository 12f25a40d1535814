package render

import (
	"path"
	"strings"
	"time"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
)

// Code returns one highlighted line for each line of source; a final newline
// starts none. The language is a name such as "go", or a file's path.
func Code(source, languageOrPath string, t Theme) []string {
	h := highlighter{off: t.NoColor}
	return newPainter(t).paintAll(h.lines(source, languageOrPath))
}

// Lexers are backtracking regular expressions, and some code makes them crawl.
// Past these bounds the code is still shown, without colour.
const (
	highlightTime  = 400 * time.Millisecond // for all the code of one body
	highlightBytes = 64 << 10               // for one listing
)

// highlighter colours the code of one body.
type highlighter struct {
	off   bool
	spent time.Duration
}

func (h *highlighter) lines(source, language string) []line {
	text := sourceLines(source)
	lines := unstyled(text)
	if h.off || h.spent > highlightTime || language == "" {
		return lines
	}
	start := time.Now()
	defer func() { h.spent += time.Since(start) }()
	lexer := lexerFor(language)
	if lexer == nil {
		return lines
	}
	size, n := 0, 0
	for ; n < len(text) && size+len(text[n]) < highlightBytes; n++ {
		size += len(text[n]) + 1
	}
	// Lexers panic on states that their authors did not foresee.
	func() {
		defer func() { _ = recover() }()
		colour(lines[:n], lexer, strings.Join(text[:n], "\n")+"\n", start.Add(highlightTime-h.spent))
	}()
	return lines
}

// colour replaces lines by their tokens, for as long as those spell the same text.
func colour(lines []line, lexer chroma.Lexer, source string, deadline time.Time) {
	tokens, err := lexer.Tokenise(nil, source)
	if err != nil {
		return
	}
	var current line
	for token := range tokens {
		for text := range strings.Lines(token.Value) {
			text, ends := strings.CutSuffix(text, "\n")
			current = append(current, span{text, tokenStyle(token.Type)})
			if !ends {
				continue
			}
			if len(lines) == 0 || current.String() != lines[0].String() {
				return
			}
			lines[0], lines, current = current, lines[1:], nil
		}
		if time.Now().After(deadline) {
			return
		}
	}
}

func lexerFor(languageOrPath string) chroma.Lexer {
	const longestName = 255
	name := path.Base(languageOrPath)
	if len(name) > longestName {
		return nil
	}
	return lexers.Get(name)
}

// tokenStyle colours code from the pane's own palette, so that it belongs there.
func tokenStyle(t chroma.TokenType) style {
	switch t {
	case chroma.KeywordType, chroma.NameClass, chroma.NameBuiltin, chroma.NameException, chroma.NameAttribute:
		return style{fg: teal}
	case chroma.NameFunction, chroma.NameFunctionMagic, chroma.NameTag:
		return style{fg: blue}
	case chroma.KeywordConstant, chroma.NameConstant, chroma.LiteralStringEscape, chroma.LiteralStringInterpol:
		return style{fg: orange}
	case chroma.NameDecorator, chroma.CommentPreproc:
		return style{fg: pink}
	case chroma.OperatorWord:
		return style{fg: purple}
	case chroma.GenericPrompt:
		return style{fg: muted}
	case chroma.GenericHeading, chroma.GenericSubheading, chroma.GenericStrong:
		return style{bold: true}
	}
	switch {
	case t.InCategory(chroma.Keyword):
		return style{fg: purple}
	case t.InCategory(chroma.Comment):
		return style{fg: muted, italic: true}
	case t.InSubCategory(chroma.LiteralString):
		return style{fg: green}
	case t.InSubCategory(chroma.LiteralNumber):
		return style{fg: orange}
	}
	return style{}
}

func unstyled(text []string) []line {
	lines := make([]line, len(text))
	for i, s := range text {
		lines[i] = line{{text: s}}
	}
	return lines
}
