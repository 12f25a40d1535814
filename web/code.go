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
		drawn[i] = tokensHTML(tokens)
	}
	return drawn
}

// tokensHTML draws one line. Changed tokens that are neighbours share a mark.
func tokensHTML(tokens []syntax.Token) string {
	var b strings.Builder
	for i, token := range tokens {
		if token.Changed && (i == 0 || !tokens[i-1].Changed) {
			b.WriteString("<mark>")
		}
		text := template.HTMLEscapeString(token.Text)
		if token.Kind != syntax.Plain {
			text = `<span class="tok-` + string(token.Kind) + `">` + text + `</span>`
		}
		b.WriteString(text)
		if token.Changed && (i == len(tokens)-1 || !tokens[i+1].Changed) {
			b.WriteString("</mark>")
		}
	}
	return b.String()
}
