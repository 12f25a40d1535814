package web

import (
	"html/template"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// exact returns the person's own text as JSON that [text.Visible] leaves alone, so
// that a field gets back the very characters that were typed.
func exact(s string) string {
	data, _ := text.JSON(s, "") // A string always encodes.
	return strings.TrimSpace(string(data))
}

// codeSpans escapes a line, and sets what stands between backticks as code.
func codeSpans(s string) template.HTML {
	parts := strings.Split(template.HTMLEscapeString(s), "`")
	if len(parts)%2 == 0 || strings.Contains(s, "``") {
		return template.HTML(strings.Join(parts, "`"))
	}
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "<code>" + parts[i] + "</code>"
	}
	return template.HTML(strings.Join(parts, ""))
}

// brief returns the start of a text, on one line.
func brief(s string) string {
	const most = 120
	runes := []rune(strings.Join(strings.Fields(s[:min(len(s), 8*most)]), " "))
	if len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(runes)
}
