package text

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

// JSON returns v as JSON that is safe to print: it also escapes the [Unsafe]
// characters that JSON leaves alone. With no indent it is one line.
func JSON(v any, indent string) ([]byte, error) {
	var raw bytes.Buffer
	e := json.NewEncoder(&raw)
	e.SetEscapeHTML(false)
	e.SetIndent("", indent)
	if err := e.Encode(v); err != nil {
		return nil, err
	}
	safe := make([]byte, 0, raw.Len())
	for rest := raw.Bytes(); ; {
		i := bytes.IndexFunc(rest, Unsafe)
		if i < 0 {
			return append(safe, rest...), nil
		}
		safe = append(safe, rest[:i]...)
		r, size := utf8.DecodeRune(rest[i:])
		for _, unit := range utf16.AppendRune(nil, r) {
			safe = fmt.Appendf(safe, `\u%04x`, unit)
		}
		rest = rest[i+size:]
	}
}
