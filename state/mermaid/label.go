package mermaid

import (
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// pattern compiles on first use, since most runs of the program draw nothing.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	lineBreak = pattern(`(?i)</?br\s*/?>|<hr\s*/?>`)
	styleTag  = pattern(`<(b|i|u|s|em|strong|code|tt|small|big|sub|sup|span|font|center|mark|a|p|div|h[1-6]|ul|ol|li)(?:\s[^<>]*)?>`)
	emphasis  = pattern(`(^|[\s(])(?:\*{1,3}([^*\s](?:[^*]*[^*\s])?)\*{1,3}|_{1,2}([^_\s](?:[^_]*[^_\s])?)_{1,2}\b)`)
	strong    = pattern(`\*\*([^*\s](?:[^*]*[^*\s])?)\*\*`)
	icon      = pattern(`\bfa[bsrlk]?:fa-[\w-]+`)
	entity    = pattern(`&#?\w+[;=]?|#\w+;`)
)

// label turns Mermaid's notation for a text into the text, with \n between its lines.
func label(raw string) string {
	s := unquote(strings.TrimSpace(raw))
	if len(s) > 1 && s[0] == '`' && s[len(s)-1] == '`' {
		s = emphasis().ReplaceAllString(strong().ReplaceAllString(s[1:len(s)-1], "$1"), "$1$2$3")
	}
	s = strings.ReplaceAll(s, `\n`, "\n")
	if strings.Contains(s, "<") {
		s = withoutStyleTags(lineBreak().ReplaceAllString(s, "\n"))
	}
	if strings.Contains(s, ":fa-") && strings.TrimSpace(icon().ReplaceAllString(s, "")) != "" {
		s = icon().ReplaceAllString(s, "")
	}
	var lines []string
	for line := range strings.SplitSeq(decoded(s), "\n") {
		if line = visible(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func unquote(s string) string {
	if len(s) > 1 && s[0] == '"' && s[len(s)-1] == '"' {
		return s[1 : len(s)-1]
	}
	return s
}

// withoutStyleTags drops tags such as <b> only where they are closed, so that Vec<u> stays.
func withoutStyleTags(s string) string {
	for _, m := range styleTag().FindAllStringSubmatch(s, 64) {
		before, rest, _ := strings.Cut(s, m[0])
		if inner, after, ok := strings.Cut(rest, "</"+m[1]+">"); ok {
			if m[1] == "p" || m[1] == "div" || m[1] == "li" || m[1][0] == 'h' {
				inner = "\n" + inner + "\n"
			}
			s = before + inner + after
		}
	}
	return s
}

// plain decodes the entities of one line, and makes it safe to show.
func plain(s string) string { return visible(decoded(s)) }

func decoded(s string) string {
	if !strings.ContainsAny(s, "&#") {
		return s
	}
	return entity().ReplaceAllStringFunc(s, decodeEntity)
}

// decodeEntity reads Mermaid's own #35; and #quot;, and HTML's entities, of which
// the oldest need no semicolon.
func decodeEntity(written string) string {
	name := written
	switch {
	case strings.HasSuffix(written, "="):
		return written // A parameter of an address, as in ?a=1&copy=2.
	case !strings.HasSuffix(written, ";"):
		return html.UnescapeString(written)
	case written[0] == '#' && unicode.IsDigit(rune(written[1])):
		name = "&" + written
	case written[0] == '#':
		name = "&" + written[1:]
	}
	// A semicolon that is left over shows that the name is unknown, or only starts like a known one.
	if s := html.UnescapeString(name); s == ";" || !strings.HasSuffix(s, ";") {
		return s
	}
	return written
}

// visible makes one line that is safe to show, with a space for each run of white space.
func visible(s string) string { return strings.Join(strings.Fields(text.Visible(s)), " ") }

// generics turns Mermaid's List~int~ into List<int>.
func generics(s string) string {
	b, open := []byte(s), 0
	for i := 1; i < len(b); i++ {
		if b[i] != '~' {
			continue
		}
		if wordByte(b[i-1]) && i+1 < len(b) && (wordByte(b[i+1]) || strings.IndexByte("?*[(&", b[i+1]) >= 0 && open == 0) {
			b[i], open = '<', open+1
		} else if open > 0 {
			b[i], open = '>', open-1
		}
	}
	if open > 0 {
		return s
	}
	return string(b)
}
