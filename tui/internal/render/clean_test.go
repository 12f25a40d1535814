package render

import (
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"plain 注文 👩‍💻 \uFFFD":     "plain 注文 👩‍💻 \uFFFD",
		"a\r\nb\rc\n":             "a\nb␍c\n",
		"\ta\tb\n注\tc":            "    a   b\n注  c",
		"\x00\x1b\x7f\u0085":      "␀␛␡‹U+0085›",
		"a\xffb\xe2\x80":          "a‹0xFF›b‹0xE2›‹0x80›",
		"\u202e\u2066\u200b":      "‹U+202E›‹U+2066›‹U+200B›",
		"🏴\U000e0067\U000e007f\t": "🏴\U000e0067\U000e007f  ",
		"🏴\U000e0067 ":            "🏴‹U+E0067› ",
	} {
		if got := Clean(text); got != want {
			t.Errorf("Clean(%q) = %q, want %q", text, got, want)
		}
	}
}

// FuzzText holds every way in to the promise that text never acts on the terminal.
func FuzzText(f *testing.F) {
	for _, c := range append(awkwardMarkdown, awkwardHTML...) {
		f.Add(c.Body, uint8(40))
	}
	f.Add("@@ -1 +1 @@\n-a\xe2 b\n+a\xe2\x80 b\n-\n+", uint8(0))
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		clean := Clean(text)
		checkSafe(t, strings.Split(clean, "\n"))
		if Clean(clean) != clean || strings.Contains(clean, "\x1b") || strings.Count(clean, "\n") != strings.Count(text, "\n") {
			t.Fatalf("Clean(%q) = %q", text, clean)
		}
		checkSafe(t, Plain(text, int(width)))
		checkSafe(t, highlighted(text, "go", dark))
		checkSafe(t, paintedDiff(text, dark))
		for _, format := range []state.Format{state.Markdown, state.Mermaid, state.HTML} {
			doc := drawBody(text, format, Options{Width: int(width) + 1, Theme: dark})
			checkSafe(t, doc.Lines)
			for _, a := range doc.Anchors {
				checkSafe(t, []string{a.ID, a.Label, doc.Lines[a.Line]})
			}
		}
	})
}
