package render

import (
	"context"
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
	if h.off || h.spent >= highlightTime || language == "" {
		return lines
	}
	size, n := 0, 0
	for ; n < len(text) && size+len(text[n]) < highlightBytes; n++ {
		size += len(text[n]) + 1
	}
	start := time.Now()
	defer func() { h.spent += time.Since(start) }()
	// A lexer cannot be interrupted inside a token, so it runs apart, where it can be left behind.
	ctx, cancel := context.WithTimeout(context.Background(), highlightTime-h.spent)
	defer cancel()
	coloured := make(chan line, n)
	go colour(ctx, text[:n], language, coloured)
	for i := 0; ; i++ {
		select {
		case l, ok := <-coloured:
			if !ok {
				return lines
			}
			lines[i] = l
		case <-ctx.Done():
			return lines
		}
	}
}

// colour sends the lines of text as tokens, for as long as those spell the same text.
func colour(ctx context.Context, text []string, language string, out chan<- line) {
	defer close(out)
	defer func() { _ = recover() }() // A lexer reports its errors by panicking.
	lexer := lexerFor(language)
	if lexer == nil {
		return
	}
	tokens, err := lexer.Tokenise(nil, strings.Join(text, "\n")+"\n")
	if err != nil {
		return
	}
	var current line
	for token := range tokens {
		for piece := range strings.Lines(token.Value) {
			piece, ends := strings.CutSuffix(piece, "\n")
			current = append(current, span{piece, tokenStyle(token.Type)})
			if !ends {
				continue
			}
			if len(text) == 0 || current.String() != text[0] {
				return
			}
			out <- current
			text, current = text[1:], nil
		}
		if ctx.Err() != nil {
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
	// Most extensions are also a language's name, which spares matching a thousand patterns.
	if extension := strings.TrimPrefix(path.Ext(name), "."); extension != "" && extension != "txt" {
		if lexer := lexers.Get(extension); lexer != nil {
			return lexer
		}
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
