package render

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestMarkdownThatWasDrawnWrongly(t *testing.T) {
	for source, want := range map[string]string{
		`C:\work\.env, \\files\team, ^\d+\.\d+$ \*`:               `C:\work\.env, \\files\team, ^\d+\.\d+$ *`,
		"`a\\.b` **D:\\out\\_tmp**":                               `a\.b D:\out\_tmp`,
		"---\n# who\nsteps:\n  - a\n---\nText":                    "│ # who\n│ steps:\n│   - a\n\nText",
		"**注意：**移行":                                               "注意：移行",
		"<details>\n<summary>Why</summary>\n\nVec<T>\n</details>": "▎ ▾ Why\n▎ Vec<T>",
		"> [!WARNING]\n> It drops.":                               "▎ Warning\n▎ It drops.",
		"vector<std::string>":                                     "vector<std::string>",
		"```md\n  " + strings.Repeat("word ", 10):                 "│   word word word word word word word\n│   word word word",
	} {
		if got := draw(source, "", 40); got != want {
			t.Errorf("%q:\n got %q\nwant %q", source, got, want)
		}
	}
}

func TestCodeWrapsOnRequest(t *testing.T) {
	checkRows(t, Body("```go\n\tcall(first, second, third)\nx\n```", "", Options{Width: 26, WrapCode: true}), []row{
		{"│     call(first, second,", 2, 2}, {"│       third)", 2, 2}, {"│ x", 3, 3},
	})
	checkRows(t, Body("```diff\n-call(first, second, third)\n+x\n```", "", Options{Width: 26, WrapCode: true}), []row{
		{"│ -call(first, second,", 2, 2}, {"│  third)", 2, 2}, {"│ +x", 3, 3},
	})
}

func TestADocumentIsReflowed(t *testing.T) {
	for source, want := range map[string]string{
		"One.\nTwo\r\n*three*":   "One. Two three",
		"> 注文の\n> **合計**。\n> 金額": "▎ 注文の合計。金額",
		"주문\n합계 and\n注文":         "주문 합계 and 注文",
		"kept  \napart":          "kept\napart",
		"**A:** b\n**C**: d":     "A: b\nC: d",
	} {
		if got := stripped(Body(source, "", Options{Width: 80, Reflow: true}).Lines); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestEachRowOfALinkLeadsToItsAddress(t *testing.T) {
	const address, escaped = "https://e.example/a;b?c=注", "https://e.example/a;b?c=%E6%B3%A8"
	for format, source := range map[state.Format]string{
		state.Markdown: "[one **two** `three` four five six](" + address + ")",
		state.HTML:     `<a href="` + address + `">one <b>two</b> three four five six</a>`,
	} {
		doc := Body(source, format, Options{Width: 14, Theme: dark})
		checkSafe(t, doc.Lines)
		var linked []string
		for _, l := range doc.Lines {
			for _, link := range ownLink.FindAllStringSubmatch(l, -1) {
				if link[1] != escaped {
					t.Errorf("%s: a link leads to %q", format, link[1])
				}
				linked = append(linked, link[2])
			}
		}
		if got := squeezed(stripped(linked)); got != "onetwothreefourfivesix"+address {
			t.Errorf("%s: %q can be clicked", format, got)
		}
	}
}

func TestOnlyWebAndMailAddressesCanBeClicked(t *testing.T) {
	for source, want := range map[string]string{
		"<a@e.example>":                        "mailto:a@e.example",
		"see www.e.example":                    "http://www.e.example",
		"|a|\n|-|\n|[b](HTTPS://e.example)|":   "HTTPS://e.example",
		"[a](https://e.example/&#7;&#27;]52;)": "https://e.example/%07%1B]52;",
		"[a](file:///a) <ssh://a> [b](/c)":     "",
	} {
		lines := Body(source, "", Options{Width: 80}).Lines
		checkSafe(t, lines)
		got := ""
		if link := ownLink.FindStringSubmatch(lines[len(lines)-1]); link != nil {
			got = link[1]
		}
		if got != want {
			t.Errorf("%q leads to %q, want %q", source, got, want)
		}
	}
}

func styleFile(t *testing.T, json string) string {
	path := filepath.Join(t.TempDir(), "style.json")
	if err := os.WriteFile(path, []byte(json), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func drawIn(t *testing.T, name, source string, theme Theme) []string {
	t.Helper()
	prose, err := LoadProseStyle(name)
	if err != nil {
		t.Fatal(err)
	}
	lines := Body(source, "", Options{Width: 200, Theme: theme, Prose: prose}).Lines
	checkSafe(t, lines)
	return lines
}

func TestAChosenStyleStylesTheProse(t *testing.T) {
	own := styleFile(t, `{"h2": {"prefix": "§ ", "color": "#ff0000"}, "block_quote": {"color": "99", "indent_token": "> "},
		"item": {"block_prefix": "→ "}, "strong": {"prefix": "\u001b]0;"}, "document": {"margin": 9}}`)
	for _, c := range []struct {
		style, source string
		theme         Theme
		want          string
	}{
		{"", "## A", dark, "\x1b[38;2;175;175;255;1m## A\x1b[m"},
		{"", "**`a`**", dark, "\x1b[38;2;255;175;95;1ma\x1b[m"},
		{"dracula", "## A", dark, "\x1b[38;2;189;147;249;1m## A\x1b[m"},
		{"dracula", "## A", Theme{NoColor: true}, "\x1b[1m## A\x1b[m"},
		{"auto", "a", dark, "\x1b[38;5;252ma\x1b[m"},
		{"auto", "a", Theme{}, "\x1b[38;5;234ma\x1b[m"},
		{"ascii", "**a b_c** `d`", dark, "**a b_c** `d`"},
		{own, "## A", dark, "\x1b[38;2;255;0;0m§ A\x1b[m"},
		{own, "> a", dark, "\x1b[38;2;98;98;98m> \x1b[m\x1b[38;5;99ma\x1b[m"},
		{own, "- **a**", dark, "\x1b[38;2;158;158;158m→ \x1b[m␛]0;a"},
	} {
		if got := drawIn(t, c.style, c.source, c.theme)[0]; got != c.want {
			t.Errorf("%q in %q:\n got %q\nwant %q", c.source, c.style, got, c.want)
		}
	}
}

func TestNoBuiltInStyleLosesText(t *testing.T) {
	for _, name := range []string{"dark", "light", "dracula", "tokyo-night", "pink", "ascii", "notty"} {
		for _, c := range awkwardMarkdown {
			// Some styles draw a quote's bar, or pad code, with these.
			marks := strings.NewReplacer("│", "", "`", "")
			got := squeezed(marks.Replace(stripped(drawIn(t, name, c.Body, dark))))
			for _, want := range c.MustShow {
				if !strings.Contains(got, squeezed(want)) {
					t.Errorf("%s, %s: %q is missing from %q", name, c.Name, want, got)
				}
			}
		}
	}
}

func TestABadStyleSaysWhy(t *testing.T) {
	for name, want := range map[string]string{
		"drakula":                               "is neither a file nor one of auto, ascii, dark, dracula, light, notty, pink, tokyo-night",
		t.TempDir():                             "is not a regular file",
		styleFile(t, `{"h1": `):                 "is not glamour's JSON: unexpected end",
		styleFile(t, `{"h1": {"bold": "yes"}}`): "bold of type bool",
		styleFile(t, `{"link": {"format": "{{.x"}}`): "has a bad format",
		styleFile(t, "\xe9"):                         "is not UTF-8",
	} {
		prose, err := LoadProseStyle(name)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), name) || prose != (ProseStyle{}) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
