// Package syntax cuts code into tokens, for the views to colour. It decides
// which language a name means and how long colouring may take. Start at [Highlighter].
package syntax

import (
	"context"
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2"
)

// Lexers are backtracking regular expressions, and some code makes them crawl.
// Past these bounds the code is still returned, as plain text.
const (
	maxTime  = 400 * time.Millisecond // for all the code of one Highlighter
	maxBytes = 64 << 10               // for one listing
	maxName  = 255
)

// Token is a stretch of one line.
type Token struct {
	Text string
	Kind Kind
	// Changed marks the words of a diff that differ between a line and its rewrite.
	Changed bool
}

// Highlighter colours the code of one body, within one allowance of time.
// The zero value is ready. It is for one goroutine at a time.
type Highlighter struct {
	spent time.Duration
}

// Lines returns the tokens of each line, which together spell that line exactly.
// The language is a name such as "go", or a file's path.
func (h *Highlighter) Lines(lines []string, languageOrPath string) [][]Token {
	tokens := h.coloured(lines, languageOrPath)
	for _, line := range lines[len(tokens):] {
		tokens = append(tokens, []Token{{Text: line}})
	}
	return tokens
}

// coloured returns the tokens of as many of the first lines as the bounds allow.
func (h *Highlighter) coloured(lines []string, languageOrPath string) (tokens [][]Token) {
	if h.spent >= maxTime || len(lines) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), maxTime-h.spent)
	defer cancel()
	start := time.Now()
	defer func() { h.spent += time.Since(start) }()

	lexer := lexerFor(languageOrPath)
	if lexer == nil {
		return nil
	}
	lines = withinSize(lines)
	// A lexer cannot be interrupted inside a token, so it runs apart, where it can be left behind.
	results := make(chan []Token, len(lines))
	go tokenise(ctx, lexer, lines, results)
	for {
		select {
		case line, ok := <-results:
			if !ok {
				return tokens
			}
			tokens = append(tokens, line)
		case <-ctx.Done():
			return tokens
		}
	}
}

func withinSize(lines []string) []string {
	size := 0
	for i, line := range lines {
		size += len(line) + 1
		if size > maxBytes {
			return lines[:i]
		}
	}
	return lines
}

// tokenise sends each line's tokens, for as long as they spell that line.
func tokenise(ctx context.Context, lexer chroma.Lexer, lines []string, results chan<- []Token) {
	defer close(results)
	defer func() { _ = recover() }() // A lexer reports its errors by panicking.
	// The default options would turn a lone carriage return into a line break.
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, strings.Join(lines, "\n")+"\n")
	if err != nil {
		return
	}
	var current []Token
	var spelled strings.Builder
	for token := range next.Stdlib() {
		for piece := range strings.Lines(token.Value) {
			piece, endsLine := strings.CutSuffix(piece, "\n")
			current = appendToken(current, Token{Text: piece, Kind: kindOf(token.Type)})
			spelled.WriteString(piece)
			if !endsLine {
				continue
			}
			if len(lines) == 0 || spelled.String() != lines[0] {
				return
			}
			results <- current
			lines = lines[1:]
			current = nil
			spelled.Reset()
		}
		if ctx.Err() != nil {
			return
		}
	}
}

// appendToken joins neighbours of one kind, so that a view has fewer to draw.
func appendToken(tokens []Token, t Token) []Token {
	last := len(tokens) - 1
	switch {
	case t.Text == "":
		return tokens
	case last >= 0 && tokens[last].Kind == t.Kind:
		tokens[last].Text += t.Text
		return tokens
	}
	return append(tokens, t)
}
