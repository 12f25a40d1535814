package body

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// frontMatterLanguage is the attribute that marks a fenced block as front matter: yaml or toml.
const frontMatterLanguage = "front-matter"

// frontMatter parses the data at the top of a document, between lines of --- or
// of +++, as one fenced block.
type frontMatter struct {
	language string
	// opening and closing are the offsets of those two lines.
	opening, closing int
}

var (
	yamlKey = pattern(`^(?:[\pL\pN_$@./ -]+|"[^"]+"|'[^']+'):(?:\s|$)`)
	tomlKey = pattern(`^(?:[\w."' -]+=|\[)`)
)

// newFrontMatter looks for it. Every line has to look like data, since a body
// may as well start with a rule and have another further down.
func newFrontMatter(source []byte) frontMatter {
	opening := len(source) - len(bytes.TrimLeft(source, "\r\n"))
	first, rest, _ := bytes.Cut(source[opening:], []byte("\n"))
	fence := string(bytes.TrimRight(first, " \t\r"))
	language, key := "yaml", yamlKey
	if fence == "+++" {
		language, key = "toml", tomlKey
	} else if fence != "---" {
		return frontMatter{}
	}
	start := len(source) - len(rest)
	offset, keys := start, 0
	for written := range bytes.Lines(rest) {
		line := bytes.TrimRight(written, " \t\r\n")
		switch {
		case keys > 0 && (string(line) == fence || string(line) == "..."):
			return frontMatter{language, opening, offset}
		case len(line) == 0 && offset > start, bytes.HasPrefix(line, []byte("#")):
		case keys > 0 && bytes.ContainsAny(line[:1], " \t-]}"): // A value goes on.
		case key().Match(line):
			keys++
		default:
			return frontMatter{}
		}
		offset += len(written)
	}
	return frontMatter{}
}

// Trigger implements [parser.BlockParser].
func (frontMatter) Trigger() []byte { return []byte("-+") }

// Open implements [parser.BlockParser].
func (f frontMatter) Open(_ ast.Node, r text.Reader, _ parser.Context) (ast.Node, parser.State) {
	if _, line := r.PeekLine(); f.language == "" || line.Start != f.opening {
		return nil, parser.NoChildren
	}
	n := ast.NewFencedCodeBlock(nil)
	n.SetAttributeString(frontMatterLanguage, []byte(f.language))
	return n, parser.NoChildren
}

// Continue implements [parser.BlockParser].
func (f frontMatter) Continue(n ast.Node, r text.Reader, _ parser.Context) parser.State {
	_, line := r.PeekLine()
	r.AdvanceToEOL()
	if line.Start == f.closing {
		return parser.Close
	}
	n.Lines().Append(line)
	return parser.Continue | parser.NoChildren
}

// Close implements [parser.BlockParser].
func (frontMatter) Close(ast.Node, text.Reader, parser.Context) {}

// CanInterruptParagraph implements [parser.BlockParser].
func (frontMatter) CanInterruptParagraph() bool { return false }

// CanAcceptIndentedLine implements [parser.BlockParser].
func (frontMatter) CanAcceptIndentedLine() bool { return false }
