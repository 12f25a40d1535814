package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	nonJoiner  = 0x200c
	joiner     = 0x200d
	emojiStyle = 0xfe0f
)

// Unsafe reports whether r can act on a terminal, reorder the text around it or
// hide in it. Line feeds and tabs are safe.
func Unsafe(r rune) bool {
	if r < 0xa0 {
		return r != '\n' && r != '\t' && unicode.IsControl(r)
	}
	// The prepended marks, such as the Arabic number sign, are format characters that can be seen.
	return unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// Visible returns s with a mark, such as ␛ or ‹U+202E›, for each [Unsafe]
// character and each byte that is not UTF-8. CRLF becomes LF. The joiners,
// selectors and tags that an emoji or a script needs are left as they are.
// The marks mean nothing to HTML or Markdown, so it can run over a finished page.
func Visible(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, Unsafe) {
		return s
	}
	var b strings.Builder
	b.Grow(len(s) + 16)
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, "‹0x%02X›", s[i])
		case r == '🏴':
			size += flagTags(s[i+size:])
			b.WriteString(s[i : i+size])
		case !Unsafe(r) || shapes(r, b.String()):
			b.WriteRune(r)
		case r == '\r' && strings.HasPrefix(s[i+1:], "\n"):
		case r < ' ':
			b.WriteRune('␀' + r)
		case r == 0x7f:
			b.WriteRune('␡')
		default:
			fmt.Fprintf(&b, "‹U+%04X›", r)
		}
		i += size
	}
	return b.String()
}

// shapes reports whether r is a joiner or a selector that changes how the end of
// before is drawn. Anywhere else, and in a run, it could only carry hidden text.
func shapes(r rune, before string) bool {
	last, size := utf8.DecodeLastRuneInString(before)
	beyondASCII := size > 1
	switch {
	case r == joiner || r == nonJoiner:
		return beyondASCII && unicode.In(last, unicode.L, unicode.M, unicode.S)
	case r == emojiStyle:
		// After anything that cannot be an emoji, terminals disagree about its width.
		return beyondASCII && unicode.IsSymbol(last) || strings.ContainsRune("0123456789#*‼⁉ℹ〰〽", last)
	case unicode.Is(unicode.Variation_Selector, r):
		return beyondASCII && unicode.In(last, unicode.L, unicode.S)
	}
	return false
}

// flagTags returns the length of the tag characters at the start of s that turn
// a black flag into a region's. Anywhere else, tags are invisible ASCII.
func flagTags(s string) int {
	const tagSize, longest = 4, 6
	for i, r := range s {
		switch {
		case r == 0xe007f && i > 0:
			return i + tagSize
		case r < 0xe0061 || r > 0xe007a || i >= longest*tagSize:
			return 0
		}
	}
	return 0
}
