package syntax

import "github.com/alecthomas/chroma/v2"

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
