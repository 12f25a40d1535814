package text

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Escape spells each byte that is not UTF-8 as \xE9, so that two texts that differ in one still read differently.
func Escape(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], string(r)) {
			fmt.Fprintf(&b, `\x%02X`, s[i])
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// EscapePath is [Escape] that never gives two paths the same spelling.
func EscapePath(path string) string { return Escape(strings.ReplaceAll(path, `\x`, `\x5Cx`)) }
