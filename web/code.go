package web

import (
	"html/template"
	"strings"
	"time"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
)

// Lexers are regular expressions, and slow on some input. Past these limits code is shown plain.
const (
	highlightBytes = 64 << 10
	highlightTime  = 400 * time.Millisecond
)

// lexerNamed looks a language up by name or extension, or returns nil.
func lexerNamed(language string) chroma.Lexer {
	if language == "" || language == "text" {
		return nil
	}
	return lexers.Get(language)
}

// highlight returns code as HTML, line by line. The lexer may be nil.
func highlight(code string, lexer chroma.Lexer, deadline time.Time) []string {
	lines := []string{""}
	var line strings.Builder
	add := func(text, class string) {
		for i, part := range strings.Split(text, "\n") {
			if i > 0 {
				lines[len(lines)-1] = line.String()
				lines = append(lines, "")
				line.Reset()
			}
			if part = template.HTMLEscapeString(part); class != "" && part != "" {
				part = `<span class="` + class + `">` + part + `</span>`
			}
			line.WriteString(part)
		}
	}
	rest := code
	for _, token := range tokens(code, lexer, deadline) {
		// Only what the lexer gives back unchanged is coloured, so it can drop nothing.
		if !strings.HasPrefix(rest, token.Value) {
			break
		}
		add(token.Value, tokenClass(token.Type))
		rest = rest[len(token.Value):]
	}
	add(rest, "")
	lines[len(lines)-1] = line.String()
	if strings.HasSuffix(code, "\n") {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// tokens returns as many of code's tokens as the lexer finds by the deadline.
func tokens(code string, lexer chroma.Lexer, deadline time.Time) (found []chroma.Token) {
	if lexer == nil || len(code) > highlightBytes || time.Now().After(deadline) {
		return nil
	}
	defer func() { _ = recover() }() // A lexer reports its errors by panicking.
	// EnsureLF is off: it would turn a lone carriage return into a line break.
	all, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, code)
	if err != nil {
		return nil
	}
	for token := range all {
		if found = append(found, token); time.Now().After(deadline) {
			break
		}
	}
	return found
}

func tokenClass(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Comment):
		return "tok-comment"
	case t == chroma.KeywordType, t == chroma.NameClass, t == chroma.NameBuiltin, t == chroma.NameAttribute:
		return "tok-type"
	case t.InCategory(chroma.Keyword), t == chroma.NameTag:
		return "tok-keyword"
	case t.InSubCategory(chroma.LiteralString):
		return "tok-string"
	case t.InCategory(chroma.Literal), t == chroma.NameConstant:
		return "tok-number"
	case t == chroma.NameFunction, t == chroma.NameDecorator:
		return "tok-function"
	}
	return ""
}
