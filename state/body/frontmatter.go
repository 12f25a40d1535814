package body

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// frontMatterLanguage is the attribute that marks a fenced block as front matter: yaml or toml.
const frontMatterLanguage = "front-matter"

var (
	yamlKey = pattern(`^(?:[\pL\pN_$@./ -]+|"[^"]+"|'[^']+'):(?:\s|$)`)
	tomlKey = pattern(`^(?:[\w."' -]+=|\[)`)
)

// frontMatter returns the data at the top of a document, between lines of --- or of +++, as one
// fenced block, and the offset of its closing line. With none the block is nil. Every line has to
// look like data, since a body may as well start with a rule and have another further down.
func frontMatter(source []byte) (block ast.Node, closing int) {
	opening := len(source) - len(bytes.TrimLeft(source, "\r\n"))
	first, rest, _ := bytes.Cut(source[opening:], []byte("\n"))
	fence := string(bytes.TrimRight(first, " \t\r"))
	language, key := "yaml", yamlKey
	if fence == "+++" {
		language, key = "toml", tomlKey
	} else if fence != "---" {
		return nil, 0
	}
	block = ast.NewFencedCodeBlock(nil)
	block.SetPos(opening)
	block.SetAttributeString(frontMatterLanguage, []byte(language))
	start := len(source) - len(rest)
	offset, keys := start, 0
	for written := range bytes.Lines(rest) {
		line := bytes.TrimRight(written, " \t\r\n")
		switch {
		case keys > 0 && (string(line) == fence || string(line) == "..."):
			return block, offset
		case len(line) == 0 && offset > start, bytes.HasPrefix(line, []byte("#")):
		case keys > 0 && bytes.ContainsAny(line[:1], " \t-]}"): // A value goes on.
		case key().Match(line):
			keys++
		default:
			return nil, 0
		}
		block.Lines().Append(text.NewSegment(offset, offset+len(written)))
		offset += len(written)
	}
	return nil, 0
}
