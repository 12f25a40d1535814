package body

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/yourcall-mcp/yourcall/state/text"
)

func TestAnExportedImageIsText(t *testing.T) {
	for body, want := range map[string]string{
		"![](http://h/a.png)":          `!\[](http://h/a.png)`,
		"http://h.example/<img src=x>": "http\\://h.example/`<img src=x>`",
		"![a][ref] and ![ref]":         `!\[a][ref] and !\[ref]`,
		"![a](<img src=x>)":            `!\[a](\<img src=x>)`,
		"a `` `b` `![](x)`":            "a \\`\\` `b` `![](x)`",
		`\\<img src=x>`:                `\\\<img src=x>`,
		"`vec![1]` and \\![a](b)":      "`vec![1]` and \\![a](b)",
		"[a](b) and <https://h/a.b>":   "[a](b) and <https://h/a.b>",
	} {
		for _, got := range []string{Embed(body, 2), EmbedLine(body)} {
			if got != want {
				t.Errorf("%q\n got %q\nwant %q", body, got, want)
			}
		}
	}
}

func TestABodyThatEscapesCannotMakeInertIsCode(t *testing.T) {
	for name, body := range map[string]string{
		"too deep to parse":     strings.Repeat(">", 2*maxDepth) + " <img src=x>",
		"in a block of HTML":    "<br>\n`<img src=x>`",
		"no code in a footnote": "[^1]:     ![](x)",
		"no code after a list":  "    ![](x)",
		"no code inside quotes": "a\n\n\t![](x)",
	} {
		if got, want := Embed(body, 2), "```\n"+body+"\n```"; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// exportAround joins two texts in each way that an export does.
func exportAround(first, second string) string {
	var blocks []string
	for _, written := range []string{first, second} {
		embedded, line := Embed(written, 2), EmbedLine(written)
		blocks = append(blocks, "# x", embedded, "- x: "+line, embedded, "# x", "> "+strings.ReplaceAll(embedded, "\n", "\n> "))
	}
	cell := InertLine(EmbedLine(text.OneLine(first)) + "; " + EmbedLine(text.OneLine(second)))
	blocks = append(blocks, "| x |\n|-|\n| "+strings.ReplaceAll(cell, "|", `\|`)+" |", "[r]: x\n[`]: x")
	return text.Visible(strings.Join(blocks, "\n\n"))
}

func withImages() *rapid.Generator[string] {
	piece := rapid.SampledFrom([]string{
		"![](x)", "![r]", "<img src=x>", "<img\nsrc=x>", "!", "[", "]", "][", "](", ")", `"`, "<", ">", "http://h.example/", "www.h.example/", "[^1]: ",
		"a", " ", "    ", "\t", "\n", "\n\n", "\r", "\f", "> ", "- ", "# ", "`", "```", "~~~", "---\n", "|", "\n|-|\n", "*", `\`, `C:\`,
		"<br>", "<kbd>", "</kbd>", "\n<details>", "<summary>", "</summary>", "\n</details>", "<!--", "-->",
	})
	return rapid.Map(rapid.SliceOfN(piece, 0, 20), func(pieces []string) string { return strings.Join(pieces, "") })
}

func TestNoExportLoadsAnImage(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		export := exportAround(withImages().Draw(r, "first"), withImages().Draw(r, "second"))
		if page := onGitHub(t, export); strings.Contains(page, "<img") {
			r.Fatalf("%q shows as %s", export, page)
		}
	})
}
