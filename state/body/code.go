package body

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
)

// Code is a fenced or an indented block, or front matter.
type Code struct {
	Text string
	// Language is in lower case, and "diff" under any of its names.
	Language string
	// Caption is what stands behind the fence, if that says more than a
	// language: a file's name, or words that ended up there.
	Caption string
	// Prose is set if its lines are better wrapped than scrolled sideways.
	Prose bool
}

// CodeOf reads a code block or a fenced code block.
func CodeOf(n ast.Node, source []byte) Code {
	c := Code{Text: string(n.Lines().Value(source))}
	info := ""
	if fenced, ok := n.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
		info = string(fenced.Info.Value(source))
	}
	language := info
	if i := strings.IndexAny(info, " \t,:{"); i >= 0 {
		language = info[:i]
	}
	if info != language || c.Text == "" || !couldNameLanguage(info) {
		c.Caption = info
	}
	data := Attribute(n, frontMatterLanguage)
	c.Language = cmp.Or(data, strings.ToLower(language))
	// A file's name stands for its extension.
	switch c.Language[strings.LastIndexByte(c.Language, '.')+1:] {
	case "patch", "udiff":
		c.Language = "diff"
	case "markdown", "md", "mdx", "gfm", "rst", "asciidoc", "adoc", "org", "prompt", "quote", "email", "commit", "gitcommit":
		c.Prose = true
	case "text", "txt", "plain", "plaintext":
		c.Prose = !drawn(c.Text)
	case "":
		c.Prose = !drawn(c.Text) && readsAsProse(c.Text)
	default:
		c.Prose = data != ""
	}
	return c
}

// couldNameLanguage reports whether word is short, in ASCII and no path. Where
// a script has no spaces, a whole sentence is one word.
func couldNameLanguage(word string) bool {
	const longest = 16
	return len(word) <= longest && !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII || r == '.' || r == '/' })
}

// drawn reports whether text has boxes or columns, which wrapping would scramble.
func drawn(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		boxed := strings.ContainsFunc(line, func(r rune) bool { return '─' <= r && r <= '▟' })
		if boxed || strings.Contains(line, "+--") || strings.Contains(line, "   ") {
			return true
		}
	}
	return false
}

// readsAsProse reports whether the longest line of text is sentences.
func readsAsProse(text string) bool {
	longest := ""
	for line := range strings.Lines(text) {
		if len(line) > len(longest) {
			longest = line
		}
	}
	var all, symbols, breaks int
	for _, r := range strings.TrimSpace(longest) {
		all++
		switch {
		case r == ' ' || isCJK(r):
			breaks++
		case r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(",.'", r):
			symbols++
		}
	}
	// Prose has a place to break every dozen characters, and code a symbol more often than every 25.
	return all > 0 && 12*breaks >= all && 25*symbols <= all
}
