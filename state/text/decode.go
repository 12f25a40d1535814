package text

import (
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Why bytes are not text. Each completes a sentence that starts with a file's name.
var (
	// ErrBinary is data with a zero byte, which UTF-16 without a byte order mark has too.
	ErrBinary = errors.New("is not UTF-8 text: it holds a zero byte")
	// ErrNotUTF8 is text in some other encoding.
	ErrNotUTF8 = errors.New("is not UTF-8")
)

// Decode returns data as text, with LF for CRLF. It reads UTF-8, and UTF-16 that
// has a byte order mark. With an error it still returns what it read.
func Decode(data []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	s := strings.ReplaceAll(string(decoded), "\r\n", "\n")
	switch {
	case strings.Contains(s, "\x00"):
		return s, ErrBinary
	case err != nil || !utf8.ValidString(s):
		return s, ErrNotUTF8
	}
	return s, nil
}

// MarkdownLineEnds returns a document with LF for each of the line ends that Markdown
// knows: CR, LF and CRLF. It is not for code or a patch, where a CR alone is part of its line.
func MarkdownLineEnds(document string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(document)
}
