package web

import (
	"html/template"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/syntax"
)

// highlight returns code as HTML, line by line. A final newline starts no line.
func highlight(h *syntax.Highlighter, code, languageOrPath string) []string {
	lines := strings.Split(strings.TrimSuffix(code, "\n"), "\n")
	drawn := make([]string, len(lines))
	for i, tokens := range h.Lines(lines, languageOrPath) {
		var b strings.Builder
		for _, token := range tokens {
			writeToken(&b, token)
		}
		drawn[i] = b.String()
	}
	return drawn
}

func writeToken(b *strings.Builder, token syntax.Token) {
	text := template.HTMLEscapeString(token.Text)
	if token.Kind != syntax.Plain {
		text = `<span class="tok-` + string(token.Kind) + `">` + text + `</span>`
	}
	b.WriteString(text)
}
