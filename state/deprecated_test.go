package state

import "testing"

func TestDecodeText(t *testing.T) {
	for name, data := range map[string]string{
		"UTF-8":             "aé\n",
		"with a mark":       "\uFEFFaé\r\n",
		"little-endian":     "\xff\xfea\x00\xe9\x00\r\x00\n\x00",
		"big-endian":        "\xfe\xff\x00a\x00\xe9\x00\n",
		"without its mark":  "a\x00\xe9\x00\n\x00",
		"big, without mark": "\x00a\x00\xe9\x00\n",
	} {
		if got := DecodeText([]byte(data)); got != "aé\n" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
