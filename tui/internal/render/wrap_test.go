package render

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestPlain(t *testing.T) {
	for _, c := range []struct {
		text  string
		width int
		want  []string
	}{
		{"", 10, nil},
		{"one two three", 7, []string{"one two", "three"}},
		{"**a** &lt; <b>\r\n\r\n\tc", 20, []string{"**a** &lt; <b>", "", "    c"}},
		{"  abcdefgh", 6, []string{"  abcd", "efgh"}},
		{"see /very/long/path/to/file", 16, []string{"see /very/long/", "path/to/file"}},
		{"a 0123456789", 10, []string{"a", "0123456789"}},
		{"订单合计金。额", 10, []string{"订单合计", "金。额"}},
		{"注文の合計金額", 10, []string{"注文の", "合計金額"}},
		{"👩‍💻👩‍💻👩‍💻", 5, []string{"👩‍💻👩‍💻", "👩‍💻"}},
		{"ab", 0, []string{"a", "b"}},
	} {
		if got := Plain(c.text, c.width); !slices.Equal(got, c.want) {
			t.Errorf("Plain(%q, %d) = %q, want %q", c.text, c.width, got, c.want)
		}
	}
}

var wordPieces = []string{
	" ", "  ", "\n", "\r\n", "\r", "\t", "word", "x", ",", "/", strings.Repeat("long", 30), "注文の合計", "。", "「", "한국어",
	"👩‍💻", "⚠️", "1️⃣", "\ufe0f", "\u200d", "🇯🇵", "e\u0301", "\u0301", "क्षि", "\u0600", "\x1b[31m", "\u202e", "\xff", "\u00a0",
}

var markupPieces = map[state.Format][]string{
	state.Markdown: {
		"\n\n", "\n# ", "\n###### ", "\n> ", "> ", "\n- ", "- ", "\n   - ", "\n123456789. ", "\n- [ ] ", "*", "**", "~~", "`x y`", "[", "](",
		"](https://e.example/", ")", "![", "\n---\n", "|", "\n|a|b|\n|:-:|-:|\n", "\n\n|a|b|c|d|e|\n|-|-|-|-|-|\n", "&#27;", "&#10;", "\\", "<T>",
	},
	state.HTML: {
		"<p>", "<h1>", "</h1>", "<ul><li>", "<ol start=999999999><li>", "</li>", "<blockquote>", "<table><tr><th>", "<tr>", "<td>",
		"<td colspan=3>", "</table>", "<b>", "<a href='/x'>", "</a>", "<button>", "</button>", "<input>", "<select><option>", "</select>",
		"<br>", "<hr>", "<div class=flex>", "<div>", "</div>", "<img alt='a b'>", "<dd>", "&#27;",
	},
}

func soup(t *rapid.T, pieces ...[]string) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(slices.Concat(pieces...)), 10, 80).Draw(t, "pieces"), "")
}

func TestPlainFitsAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, width := soup(t, wordPieces), rapid.IntRange(8, 100).Draw(t, "width")
		lines := Plain(text, width)
		checkSafe(t, lines)
		for _, l := range lines {
			if ansi.StringWidth(l) > width {
				t.Fatalf("%q is wider than %d", l, width)
			}
		}
		if got := squeezed(strings.Join(lines, "")); got != squeezed(Clean(text)) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestNoLineIsWiderThanThePane(t *testing.T) {
	for format, markup := range markupPieces {
		t.Run(string(format), rapid.MakeCheck(func(t *rapid.T) {
			o := Options{Width: rapid.IntRange(12, 200).Draw(t, "width"), Theme: rapid.SampledFrom(themes).Draw(t, "theme")}
			doc := drawBody(soup(t, wordPieces, markup), format, o)
			checkSafe(t, doc.Lines)
			widest := 0
			for _, l := range doc.Lines {
				w := ansi.StringWidth(l)
				if widest = max(widest, w); w > o.Width && !strings.Contains(l, "│") { // Code scrolls.
					t.Fatalf("%q is %d wide", l, w)
				}
			}
			if doc.Width != widest {
				t.Fatalf("Width is %d, and the widest line %d", doc.Width, widest)
			}
		}))
	}
}

// A letter of its own follows each piece of markup, and each must come out.
func TestMarkdownSwallowsNoLetter(t *testing.T) {
	pieces := append([]string{" ", "\n", "`", "]", "]: ", "\n[", ` "`, `")`, "\n    ", "\n===\n", "<", ">", "_", "\n```go\n"}, markupPieces[state.Markdown]...)
	rapid.Check(t, func(t *rapid.T) {
		var body strings.Builder
		var letters []rune
		for i, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 10, 60).Draw(t, "pieces") {
			if body.WriteString(piece); rapid.Bool().Draw(t, "letter") {
				letters = append(letters, '一'+rune(i))
				body.WriteRune('一' + rune(i))
			}
		}
		got := draw(body.String(), "", rapid.IntRange(20, 100).Draw(t, "width"))
		for _, letter := range letters {
			if !strings.ContainsRune(got, letter) {
				t.Fatalf("%c of %q is missing:\n%s", letter, body.String(), got)
			}
		}
	})
}
