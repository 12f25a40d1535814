package render

import (
	"strings"

	"github.com/yourcall-mcp/yourcall/state/text"
)

const tabStop = 4

// Clean makes s safe to print, as [text.Visible] does, and turns its tabs into spaces.
func Clean(s string) string {
	s = text.Visible(s)
	if !strings.Contains(s, "\t") {
		return s
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, "\t")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		// The last tab ended on a stop, so only what follows it or the last line break counts.
		column := width(before[strings.LastIndexByte(before, '\n')+1:])
		b.WriteString(spaces(tabStop - column%tabStop))
		s = after
	}
}

// sourceLines returns the clean lines of s. A final newline starts no line.
func sourceLines(s string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(Clean(s), "\n"), "\n")
}
