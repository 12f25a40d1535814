package render

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	tabStop    = 4
	emojiStyle = 0xfe0f
)

// Clean makes s safe to print. Controls, direction overrides, characters that
// hide text and invalid UTF-8 become visible marks, such as ␛ and ‹U+202E›.
// Newlines stay, CRLF becomes one, and tabs become spaces.
func Clean(s string) string {
	if !strings.ContainsFunc(s, suspect) {
		return s
	}
	var b strings.Builder
	b.Grow(len(s) + 16)
	stop := 0 // where in b the last line break or tab ended
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r == '\n':
			b.WriteByte('\n')
			stop = b.Len()
		case r == '\r' && strings.HasPrefix(s[i+1:], "\n"):
		case r == '\t':
			b.WriteString(spaces(tabStop - width(b.String()[stop:])%tabStop))
			stop = b.Len()
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, "‹0x%02X›", s[i])
		case r < ' ':
			b.WriteRune('␀' + r)
		case r == 0x7f:
			b.WriteRune('␡')
		case r == '🏴':
			size += flagTags(s[i+size:])
			b.WriteString(s[i : i+size])
		case r == emojiStyle && takesEmojiStyle(b.String()):
			b.WriteRune(r)
		case r != utf8.RuneError && suspect(r):
			fmt.Fprintf(&b, "‹U+%04X›", r)
		default:
			b.WriteRune(r)
		}
		i += size
	}
	return b.String()
}

// suspect reports whether Clean may have to replace r. The zero-width joiner
// and non-joiner are not suspect: emoji and several scripts need them.
func suspect(r rune) bool {
	if r < 0xa0 {
		return r != '\n' && unicode.IsControl(r)
	}
	switch r {
	case 0x061c, 0x200b, 0x200e, 0x200f, 0xfeff, emojiStyle, utf8.RuneError:
		return true
	}
	return 0x2028 <= r && r <= 0x202e || 0x2060 <= r && r <= 0x206f ||
		0xfff9 <= r && r <= 0xfffb || 0xe0000 <= r && r <= 0xe007f
}

// takesEmojiStyle reports whether s ends in something that can be an emoji.
// After anything else, terminals disagree about the selector's width.
func takesEmojiStyle(s string) bool {
	r, size := utf8.DecodeLastRuneInString(s)
	return size > 1 && unicode.IsSymbol(r) || strings.ContainsRune("0123456789#*‼⁉ℹ〰〽", r)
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

// sourceLines returns the clean lines of s. A final newline starts no line.
func sourceLines(s string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(Clean(s), "\n"), "\n")
}
