package text

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for name, c := range map[string]struct {
		data, want string
		err        error
	}{
		"UTF-8":               {data: "aé\n", want: "aé\n"},
		"empty":               {},
		"with a mark":         {data: "\uFEFFaé\r\n", want: "aé\n"},
		"little-endian":       {data: "\xff\xfea\x00\xe9\x00\r\x00\n\x00", want: "aé\n"},
		"big-endian":          {data: "\xfe\xff\x00a\x00\xe9\x00\n", want: "aé\n"},
		"Windows-1252":        {data: "a\xe9", want: "a\xe9", err: ErrNotUTF8},
		"that behind a mark":  {data: "\uFEFFa\xe9", want: "a\xe9", err: ErrNotUTF8},
		"UTF-16 with no mark": {data: "a\x00b\x00", want: "a\x00b\x00", err: ErrBinary},
	} {
		if got, err := Decode([]byte(c.data)); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestVisible(t *testing.T) {
	for _, kept := range []string{
		"plain\t注文\n\uFFFD", "👩\u200d💻", "❤\ufe0f\u200d🔥", "1\ufe0f\u20e3", "🏴\U000e0067\U000e0062\U000e007f",
		"می\u200cخواهم", "क्\u200dष", "葛\U000e0100", "\u0600١",
	} {
		if got := Visible(kept); got != kept {
			t.Errorf("Visible(%q) = %q", kept, got)
		}
	}
	for s, want := range map[string]string{
		"a\r\nb\rc":                    "a\nb␍c",
		"\x00\x1b\x7f\u0085":           "␀␛␡‹U+0085›",
		"a\xffb":                       "a‹0xFF›b",
		"\u202e\u2066\u200f":           "‹U+202E›‹U+2066›‹U+200F›",
		"ad\u200bmin\u2060\ufeff":      "ad‹U+200B›min‹U+2060›‹U+FEFF›",
		"ad\u200dmin\u00ad\u3164":      "ad‹U+200D›min‹U+00AD›‹U+3164›",
		"é\u200c\u200d":                "é\u200c‹U+200D›",
		"ok\U000e0072\U000e006d":       "ok‹U+E0072›‹U+E006D›",
		"🏴\U000e0067 ":                 "🏴‹U+E0067› ",
		"😀\U000e0100\U000e0101a\ufe0f": "😀\U000e0100‹U+E0101›a‹U+FE0F›",
	} {
		if got := Visible(s); got != want || Visible(got) != got {
			t.Errorf("Visible(%q) = %q, want %q", s, got, want)
		}
	}
}

func TestJSONIsSafeAndLosesNothing(t *testing.T) {
	const s = "<a> é \x1b \u0085 \u202e \u200b \U000e0041 👩\u200d💻"
	data, err := JSON(s, "")
	var back string
	if err != nil || json.Unmarshal(data, &back) != nil || back != s || strings.ContainsFunc(string(data), Unsafe) {
		t.Fatalf("got %s, %v", data, err)
	}
}
