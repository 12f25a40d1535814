package text

import (
	"slices"
	"strings"
	"unicode"
)

// OneLine returns s trimmed, with a space for each run of tabs and line breaks of any kind.
func OneLine(s string) string {
	parts := strings.FieldsFunc(strings.ToValidUTF8(s, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) && unicode.IsControl(r) || r == '\u2028' || r == '\u2029'
	})
	return strings.TrimSpace(strings.Join(parts, " "))
}

// Clip returns the start of s on one line, short enough for an error message.
func Clip(s string) string {
	const most = 60
	if len(s) > 4*most {
		s = s[:4*most+1]
	}
	return Cut(OneLine(s), most)
}

// Cut returns at most that many characters of s, and an ellipsis if there are more.
func Cut(s string, most int) string {
	r := []rune(s)
	if len(r) > most {
		return string(r[:most]) + "…"
	}
	return string(r)
}

// JoinLines joins the parts that are not empty, each on a line of its own.
func JoinLines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), "\n")
}
