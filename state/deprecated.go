package state

import "github.com/yourcall-mcp/yourcall/state/text"

// The names in this file were released, and so keep working. New code uses the packages that they forward to.

// OneLine returns s trimmed, with a space for each run of tabs and line breaks of any kind.
//
// Deprecated: Use [text.OneLine].
func OneLine(s string) string { return text.OneLine(s) }

// EncodeJSON returns v as JSON that is safe to print. With no indent it is one line.
//
// Deprecated: Use [text.JSON].
func EncodeJSON(v any, indent string) ([]byte, error) { return text.JSON(v, indent) }

// DecodeText is [text.Decode] with no error, and with a guess: data that starts with
// two Latin characters in UTF-16 is read as that, though it has no byte order mark.
//
// Deprecated: Use [text.Decode]. Only importing, for which the guess is promised, still calls this.
func DecodeText(data []byte) string {
	latin := func(low, high int) bool {
		return len(data) >= 4 && data[low] != 0 && data[high] == 0 && data[low+2] != 0 && data[high+2] == 0
	}
	switch {
	case latin(0, 1):
		data = append([]byte{0xFF, 0xFE}, data...)
	case latin(1, 0):
		data = append([]byte{0xFE, 0xFF}, data...)
	}
	decoded, _ := text.Decode(data)
	return decoded
}

// Standing says where the option stands and who put it there, or "" while it is live.
//
// Deprecated: Use [Option.Verdict]. Elsewhere the word means a decision that still holds.
func (o *Option) Standing() string { return o.Verdict() }
