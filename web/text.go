package web

import (
	"encoding/json"
	"fmt"
	"html/template"
	"strings"
	"unicode"
)

// hidden reports whether r would hide or reorder the text around it.
func hidden(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

// visible gives each control character and direction override a mark. The
// marks mean nothing to HTML, so it can run over a finished page.
func visible(s string) string {
	return replaceHidden(strings.ReplaceAll(s, "\r\n", "\n"), func(r rune) string {
		if r < ' ' {
			return string('␀' + r)
		}
		return fmt.Sprintf("‹U+%04X›", r)
	})
}

// exact returns the person's own text as JSON that [visible] leaves alone, so
// that a field gets back the very characters that were typed.
func exact(s string) string {
	data, _ := json.Marshal(s) // A string always encodes.
	return replaceHidden(string(data), func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

func replaceHidden(s string, mark func(rune) string) string {
	if !strings.ContainsFunc(s, hidden) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if hidden(r) {
			b.WriteString(mark(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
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
