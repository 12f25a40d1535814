package render

import (
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// highlighter colours the code of one body.
type highlighter struct {
	off    bool
	syntax syntax.Highlighter
}

func (h *highlighter) lines(source, language string) []line {
	if h.off {
		language = ""
	}
	var lines []line
	for _, tokens := range h.syntax.Lines(sourceLines(source), language) {
		l := make(line, len(tokens))
		for i, token := range tokens {
			l[i] = span{text: token.Text, style: tokenStyle(token.Kind)}
		}
		lines = append(lines, l)
	}
	return lines
}

func (h *highlighter) hunk(f *diff.File, hunk *diff.Hunk) [][]syntax.Token {
	language := f.Path()
	if h.off {
		language = ""
	}
	return h.syntax.Hunk(hunk, language)
}

// tokenStyle colours code from the pane's own palette, so that it belongs there.
func tokenStyle(kind syntax.Kind) style {
	switch kind {
	case syntax.Comment:
		return style{fg: muted, italic: true}
	case syntax.Keyword:
		return style{fg: purple}
	case syntax.Type:
		return style{fg: teal}
	case syntax.Function:
		return style{fg: blue}
	case syntax.String:
		return style{fg: green}
	case syntax.Constant:
		return style{fg: orange}
	case syntax.Directive:
		return style{fg: pink}
	case syntax.Prompt:
		return style{fg: muted}
	case syntax.Heading:
		return style{bold: true}
	}
	return style{}
}
