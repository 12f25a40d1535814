package syntax

import (
	"path"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/yourcall-mcp/yourcall/state/internal/recent"
)

// lexerFor returns nil for plain text and for a language that it does not know.
func lexerFor(languageOrPath string) chroma.Lexer {
	name := path.Base(languageOrPath)
	if languageOrPath == "" || name == "text" || len(name) > maxName {
		return nil
	}
	// Most extensions are also a language's name, which spares matching a thousand patterns.
	if extension := strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")); extension != "" {
		if lexer := lookUp(extension); lexer != nil {
			return lexer
		}
	}
	return lookUp(name)
}

// found has the lexer for a name, or nil.
var found recent.Cache[chroma.Lexer]

// lookUp asks chroma once for each name, and only if a language could have it.
// chroma's own search takes about 10 ms, which is seconds for a diff of many files.
func lookUp(name string) chroma.Lexer {
	return found.Of(name, len(name), func() chroma.Lexer {
		if !worthSearching(name) {
			return nil
		}
		return lexers.Get(name)
	})
}

func worthSearching(name string) bool {
	return slices.ContainsFunc(lexers.GlobalLexerRegistry.Lexers, func(l chroma.Lexer) bool { return mayMean(name, l.Config()) })
}

// mayMean reports whether name is the language's name, its extension or one of its files, perhaps with an ending such as .orig.
func mayMean(name string, language *chroma.Config) bool {
	if language.Name == "plaintext" {
		return false
	}
	named := func(other string) bool { return strings.EqualFold(name, other) }
	files := []string{name, "x." + name, strings.TrimSuffix(name, path.Ext(name))}
	fits := func(pattern string) bool {
		return slices.ContainsFunc(files, func(file string) bool {
			matched, _ := path.Match(pattern, file) // The patterns are chroma's own.
			return matched
		})
	}
	return named(language.Name) || slices.ContainsFunc(language.Aliases, named) ||
		slices.ContainsFunc(language.Filenames, fits) || slices.ContainsFunc(language.AliasFilenames, fits)
}

// Kind is what a token is. Its value is a word that can name a CSS class.
type Kind string

// The kinds that the views tell apart.
const (
	Plain     Kind = ""
	Comment   Kind = "comment"
	Keyword   Kind = "keyword"
	Type      Kind = "type"
	Function  Kind = "function"
	String    Kind = "string"
	Constant  Kind = "constant"
	Directive Kind = "directive"
	Prompt    Kind = "prompt"
	Heading   Kind = "heading"
)

func kindOf(t chroma.TokenType) Kind {
	switch t {
	case chroma.KeywordType, chroma.NameClass, chroma.NameBuiltin, chroma.NameException, chroma.NameAttribute:
		return Type
	case chroma.NameFunction, chroma.NameFunctionMagic, chroma.NameTag:
		return Function
	case chroma.KeywordConstant, chroma.NameConstant, chroma.LiteralStringEscape, chroma.LiteralStringInterpol:
		return Constant
	case chroma.NameDecorator, chroma.CommentPreproc:
		return Directive
	case chroma.OperatorWord:
		return Keyword
	case chroma.GenericPrompt:
		return Prompt
	case chroma.GenericHeading, chroma.GenericSubheading, chroma.GenericStrong:
		return Heading
	}
	switch {
	case t.InCategory(chroma.Keyword):
		return Keyword
	case t.InCategory(chroma.Comment):
		return Comment
	case t.InSubCategory(chroma.LiteralString):
		return String
	case t.InSubCategory(chroma.LiteralNumber):
		return Constant
	}
	return Plain
}
