package body

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"
)

// onGitHub draws Markdown by the standard's rules, and not by this package's.
func onGitHub(t *testing.T, markdown string) string {
	var b strings.Builder
	standard := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	if err := standard.Convert([]byte(markdown), &b); err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer("\n", "", joint, "").Replace(b.String())
}

func TestAnExportKeepsEveryBackslash(t *testing.T) {
	tags := regexp.MustCompile(`<[^>]*>`)
	for _, path := range pathsAndPatterns {
		for body, want := range map[string]string{"See " + path + ", or " + path: "", "`a`" + path: "a" + path} {
			if want == "" {
				want = body
			}
			for _, exported := range []string{Embed(body, 2), EmbedLine(body)} {
				if got := html.UnescapeString(tags.ReplaceAllString(onGitHub(t, exported), "")); got != want {
					t.Errorf("%q is exported as %q, which shows as %q", body, exported, got)
				}
			}
		}
	}
}

func TestAnExportKeepsCJKEmphasis(t *testing.T) {
	for body, want := range cjkEmphases {
		exported := Embed(body, 2)
		if got := onGitHub(t, exported); got != want || markdownAsHTML(t, exported) != want {
			t.Errorf("%q is exported as %q, which shows as %s", body, exported, got)
		}
	}
}

func TestEmbed(t *testing.T) {
	for body, want := range map[string]string{
		"---\na: b\n# c\n---\n# Title": "```yaml\na: b\n# c\n```\n### Title",
		`C:\work and \*a\* **注意**：b`:   `C:\work and \*a\* **注意**：b`,
		"a<br>b <kbd>c</kbd>":          "a<br>b <kbd>c</kbd>",
		"> [!WARNING]\n> Vec<T>":       "> [!WARNING]\n> `Vec<T>`",

		"<details>\n<summary>Why</summary>\n\nA\n\n</details>":    "<details>\n<summary>Why</summary>\n\nA\n\n</details>",
		"> <details><summary>Why</summary>*A*\n> </details>\n> B": "> <details><summary>Why</summary>\n>\n> *A*\n> </details>\n>\n> B",
		"<details><summary>Vec<T></summary>\n</details>":          "<details><summary>\n\n`Vec<T>`\n\n</summary>\n\n</details>",
		"<details>\n\n```\n</details>":                            "<details>\n\n```\n</details>\n```\n\n</details>",
	} {
		if got := Embed(body, 2); got != want {
			t.Errorf("%q\n got %q\nwant %q", body, got, want)
		}
	}
	if got := EmbedLine("a<br>b"); got != "`a<br>`b" {
		t.Errorf("a title's tag became %q", got)
	}
}

func TestAnExportOnlyAddsToABody(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"a", " ", "\t", "\n", "\n\n", "\r\n", "> ", "- ", "# ", "`", "```", "|", "\n|-|\n", "*", "**", "_", "~~", "[", "](", ")",
		`\`, `C:\`, `\.`, "注", "：", "<T>", "<br>", "<kbd>", "</kbd>", "[!TIP]",
		"\n<details>", "<details>", "<summary>", "</summary>", "</details>", "\n</details>",
	})
	rapid.Check(t, func(t *rapid.T) {
		body := "# x\n" + strings.Join(rapid.SliceOfN(piece, 0, 40).Draw(t, "pieces"), "")
		// Parse would hide a panic in one of its rules by showing the source.
		if Parse([]byte(body)).FirstChild().Kind() != ast.KindHeading {
			t.Fatalf("%q was not parsed", body)
		}
		rest := Embed(body, 2)
		for _, r := range body {
			var found bool
			if _, rest, found = strings.Cut(rest, string(r)); !found {
				t.Fatalf("%q became %q", body, Embed(body, 2))
			}
		}
	})
}
