package state

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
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
