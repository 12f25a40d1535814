package mermaid

import (
	"slices"
	"strings"
)

var (
	turning   = pattern(`(?i)^direction\s+(TB|TD|BT|LR|RL)$`)
	quoted    = pattern(`"[^"]*"`)
	anyLink   = pattern(`--[->]|==[=>]|\.->|-\.-|~~~|->>`)
	entityEnd = pattern(`[&#]\w+$`)
)

// statements splits a line at its semicolons. One that ends an entity, or that
// neither a statement nor a comment follows, is taken as part of a text.
func statements(line string, starts func(string) bool) []string {
	parts := strings.Split(line, ";")
	var list []string
	start, at := 0, len(parts[0])
	for i, part := range parts[1:] {
		next := strings.TrimSpace(part)
		if !entityEnd().MatchString(parts[i]) {
			if strings.HasPrefix(next, "%%") {
				line = line[:at]
				break
			}
			if next == "" || starts(next) {
				list = append(list, strings.TrimSpace(line[start:at]))
				start = at + 1
			}
		}
		at += 1 + len(part)
	}
	return slices.DeleteFunc(append(list, strings.TrimSpace(line[start:])), func(s string) bool { return s == "" })
}

// withoutComment cuts off a %% comment that is not in quotes.
func withoutComment(line string) string {
	if i := indexUnquoted(line, "%%"); i >= 0 {
		return strings.TrimSpace(line[:i])
	}
	return line
}

// withoutCommentBeforeText is for a statement whose text starts at a colon. As in
// Mermaid, such a text runs to the end of the line, and %% is a part of it.
func withoutCommentBeforeText(line string) string {
	code := withoutComment(line)
	if indexUnquoted(strings.ReplaceAll(code, ":::", ""), ":") >= 0 {
		return line
	}
	return code
}

func indexUnquoted(s, target string) int {
	inQuotes := false
	for i := range len(s) {
		if s[i] == '"' {
			inQuotes = !inQuotes
		} else if !inQuotes && strings.HasPrefix(s[i:], target) {
			return i
		}
	}
	return -1
}

// firstWord splits a statement at its first white space.
func firstWord(s string) (word, rest string) {
	if i := strings.IndexAny(s, " \t"); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}

// onlyStyles reports whether a statement starts with one of the keywords, and cannot hide an edge.
func onlyStyles(statement string, keywords ...string) bool {
	word, rest := firstWord(withoutComment(statement))
	return slices.Contains(keywords, word) && rest != "" && !strings.ContainsAny(rest[:1], "-=.~&:<>|{}[(@*") &&
		!anyLink().MatchString(quoted().ReplaceAllString(rest, ""))
}

func wordByte(c byte) bool {
	return c == '_' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}
