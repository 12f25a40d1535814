package web

import (
	"html/template"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// exact returns a value, such as the person's own text, as JSON that [text.Visible] leaves alone, so
// that a field gets back the very characters that were typed.
func exact(value any) string {
	data, _ := text.JSON(value, "") // Templates give it only what encodes.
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

// capital starts a sentence.
func capital(s string) string { return strings.ToUpper(s[:min(1, len(s))]) + s[min(1, len(s)):] }
