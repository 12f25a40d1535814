package body

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func markdownAsHTML(t *testing.T, body string) string {
	var b strings.Builder
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM)).Renderer()
	if err := renderer.Render(&b, []byte(body), Parse([]byte(body))); err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(b.String(), "\n", "")
}

func TestParse(t *testing.T) {
	for body, want := range map[string]string{
		"# A &amp; `b`\n## a b":                  `<h1 id="a-b">A &amp; <code>b</code></h1><h2 id="a-b-2">`,
		"<div>\nVec<T>":                          "&lt;div&gt;Vec&lt;T&gt;",
		"__init__ 2*3*4 a/*.c b/*.c 1~2 3~4":     "<p>__init__ 2*3*4 a/*.c b/*.c 1~2 3~4</p>",
		"*a* **src/** __b c__ ~~d~~ **A**s 注*文*": "<em>a</em> <strong>src/</strong> <strong>b c</strong> <del>d</del> **A**s 注<em>文</em>",
		"3. a\n7. b\n8. c":                       `<ol start="3"><li>a</li><li value="7">b</li><li>c</li>`,
		"> 1. a\n> 1. b\n> 1. c":                 "<ol><li>a</li><li>b</li><li>c</li>",
		"|a|b|\n|-|-|\n|`x|y`|z|\n|1|2|3|":       "<td><code>x|y</code></td><td>z</td></tr><tr><td>1</td><td>2|3</td>",
		"text\na|b\n-|-\n`x\\|y`|z\n\nafter":     "<td><code>x|y</code></td><td>z</td></tr></tbody></table><p>after",
		"- [x] see www.example.com":              `type="checkbox"> see <a href="http://www.example.com">`,
	} {
		if got := markdownAsHTML(t, body); !strings.Contains(got, want) {
			t.Errorf("%q:\n got %s\nwant %s", body, got, want)
		}
	}
}

func TestMarkdownThatWouldTakeTooLongStaysText(t *testing.T) {
	for name, body := range map[string]string{
		"quotes":        strings.Repeat(">", 10_000),
		"emphasis":      strings.Repeat("*", 1000) + "a" + strings.Repeat("*", 1000),
		"delimiters":    strings.Repeat("*a_ ", 5000),
		"padded cells":  strings.Repeat("|a", 1000) + "\n" + strings.Repeat("|-", 1000) + strings.Repeat("\nx", 1000),
		"escaped pipes": "|a|\n|-|\n" + strings.Repeat("|`\\|`|\n", 5000),
		"definitions":   strings.Repeat("[a]: b\n", 5000),
	} {
		if got := markdownAsHTML(t, "# <b>\n\n"+body); !strings.HasPrefix(got, "<p># &lt;b&gt;<br><br>") {
			t.Errorf("%s: got %.60s", name, got)
		}
	}
}
