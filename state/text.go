package state

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// DecodeText returns the text of a file that a person may have saved on any
// system: UTF-8 or UTF-16, with or without a byte order mark, with LF or CRLF.
func DecodeText(data []byte) string {
	text := string(data)
	if order := utf16Order(data); order != nil {
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		text = string(utf16.Decode(units))
	}
	return strings.ReplaceAll(strings.TrimLeft(text, "\uFEFF"), "\r\n", "\n")
}

// utf16Order knows UTF-16 by its mark, or else by starting with two Latin characters.
func utf16Order(data []byte) binary.ByteOrder {
	latin := func(low, high int) bool {
		return len(data) >= 4 && len(data)%2 == 0 && data[low] != 0 && data[high] == 0 && data[low+2] != 0 && data[high+2] == 0
	}
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}), latin(1, 0):
		return binary.BigEndian
	case latin(0, 1):
		return binary.LittleEndian
	}
	return nil
}

// EncodeJSON returns v as JSON that is safe to print: it also escapes the
// controls that JSON leaves alone. With no indent it is one line.
func EncodeJSON(v any, indent string) ([]byte, error) {
	var raw bytes.Buffer
	e := json.NewEncoder(&raw)
	e.SetEscapeHTML(false)
	e.SetIndent("", indent)
	if err := e.Encode(v); err != nil {
		return nil, err
	}
	safe := make([]byte, 0, raw.Len())
	for rest := raw.Bytes(); ; {
		i := bytes.IndexFunc(rest, acts)
		if i < 0 {
			return append(safe, rest...), nil
		}
		r, size := utf8.DecodeRune(rest[i:])
		safe, rest = fmt.Appendf(append(safe, rest[:i]...), `\u%04x`, r), rest[i+size:]
	}
}

// acts reports whether a terminal would act on r, other than by laying text out.
func acts(r rune) bool {
	return r != '\n' && r != '\t' && unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}
