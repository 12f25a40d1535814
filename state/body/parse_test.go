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

// checkHTML fails for each body that does not come out as the HTML beside it.
func checkHTML(t *testing.T, cases map[string]string) {
	t.Helper()
	for body, want := range cases {
		if got := markdownAsHTML(t, body); got != want {
			t.Errorf("%q:\n got %s\nwant %s", body, got, want)
		}
	}
}

// pathsAndPatterns have no markup, so each must show as it is written.
var pathsAndPatterns = []string{
	`C:\work\.env`, `D:\out\_tmp`, `\\files\team`, `\\files`, `^\d+\.\d+$`, `C:\`, `C:\work\`, `C:\\Users\\dev`,
	`.\_build`, `..\..\.git`, `~\_vimrc`, `%APPDATA%\_x`, `node_modules\.bin`, `logs\*.txt`, `src\**\*.go`,
	`C:\My Files\_old`, `C:\Program Files\.config`, `HKLM\Software\[x]`, `C:\ユーザー\.env`, `DOMAIN\user\$share`,
	`.*\.go$`, `\.(js|ts)$`, `^\$\(x\)`, `\[\w+\]`, `.*\d.*x`, `[a-z](\d+)`, `\s*\*\s*=`, `\d{3}\-\d{4}`, `foo\(\)`, `\[x\]$`,
}

func TestEveryBackslashOfAPathOrPatternShows(t *testing.T) {
	for _, path := range pathsAndPatterns {
		checkHTML(t, map[string]string{
			path: "<p>" + path + "</p>",
			"See " + path + ", or " + path + "\nnext": "<p>See " + path + ", or " + path + "next</p>",
			"**" + path + "** x":                      "<p><strong>" + path + "</strong> x</p>",
			"場所：" + path + "。":                        "<p>場所：" + path + "。</p>",
		})
	}
	checkHTML(t, map[string]string{
		`*in C:\a\.b*, _C:\a\_b_`:       `<p><em>in C:\a\.b</em>, <em>C:\a\_b</em></p>`,
		`[C:\a\.b](https://e.example/)`: `<p><a href="https://e.example/">C:\a\.b</a></p>`,
		`C:\a\.b and \*not bold\*`:      `<p>C:\a\.b and *not bold*</p>`,
		`1\. snake\_case \# \$5 a \\ b`: `<p>1. snake_case # $5 a \ b</p>`,
		`\[a\]\(b\) \<T\> 2\*3`:         `<p>[a](b) &lt;T&gt; 2*3</p>`,
		"a break\\\nhere":               `<p>a break<br>here</p>`,
		"|`a`|\n|-|\n|\\d\\|\\.<br>C:\\_|": "<table><thead><tr><th><code>a</code></th></tr></thead>" +
			`<tbody><tr><td>\d|\.<br>C:\_</td></tr></tbody></table>`,
	})
}

func TestFrontMatterIsOneBlockOfData(t *testing.T) {
	checkHTML(t, map[string]string{
		"---\na: b\n# c\nd:\n  - e\n- f\n\ng: h\n---\nText": "<pre><code>a: b# cd:  - e- fg: h</code></pre><p>Text</p>",
		"\r\n--- \r\n題名: b\r\n...\r\n":                      "<pre><code>題名: b\r</code></pre>",
		"+++\na = 1\n[b]\n+++":                              "<pre><code>a = 1[b]</code></pre>",
		"---\nJust words\n\n---":                            "<hr><p>Just words</p><hr>",
		"---\n\nNote: words\n\n---":                         "<hr><p>Note: words</p><hr>",
		"---\na: never closed":                              "<hr><p>a: never closed</p>",
		"x\n\n---\na: b\n\n---":                             "<p>x</p><hr><p>a: b</p><hr>",
	})
}

var cjkEmphases = map[string]string{
	"**注意：**移行":          "<p><strong>注意：</strong>移行</p>",
	"这是**「必须」**的":        "<p>这是<strong>「必须」</strong>的</p>",
	"这是**“必须”**的":        "<p>这是<strong>“必须”</strong>的</p>",
	"**API(v2)**를":       "<p><strong>API(v2)</strong>를</p>",
	"**注意：**Stop":        "<p><strong>注意：</strong>Stop</p>",
	"を**`go vet`**で":     "<p>を<strong><code>go vet</code></strong>で</p>",
	"は*「重要」*で~~（旧）~~だ":   "<p>は<em>「重要」</em>で<del>（旧）</del>だ</p>",
	"は***「重要」***で":       "<p>は<em><strong>「重要」</strong></em>で</p>",
	"**注意**：と**重要**。":    "<p><strong>注意</strong>：と<strong>重要</strong>。</p>",
	"対象は*.goと*.tsの5~（6）": "<p>対象は*.goと*.tsの5~（6）</p>",
}

func TestEmphasisNeedsNoSpaceInCJK(t *testing.T) { checkHTML(t, cjkEmphases) }

func TestTheTagsThatModelsWrite(t *testing.T) {
	const details = `<blockquote class="details">`
	checkHTML(t, map[string]string{
		"a<br>b<BR/>c <br /> d<br>\ne":                "<p>a<br>b<br>c <br>d<br>e</p>",
		"Use <br> or the <br/> here; <br> tags break": "<p>Use &lt;br&gt; or the &lt;br/&gt; here; &lt;br&gt; tags break</p>",
		"`<br>` <kbd>Esc</kbd> <b>x</b> Vec<T>":       "<p><code>&lt;br&gt;</code> <code>Esc</code> &lt;b&gt;x&lt;/b&gt; Vec&lt;T&gt;</p>",

		"<details>\n<summary>Why *not*</summary>\n\nA.\n\n</details>\nB.":        details + "Why <em>not</em><p>A.</p></blockquote><p>B.</p>",
		"<details open><summary><b>Why</b></summary>A.</details>\n\nB.":          details + "<strong>Why</strong><p>A.</p></blockquote><p>B.</p>",
		"<details>\r\n  <summary>\r\n  Why\r\n  </summary>\r\n- A\r\n</details>": details + "Why<ul><li>A</li></ul></blockquote>",
		"<details>\n```\n</details>\n```\n</details>":                            details + "Details<pre><code>&lt;/details&gt;</code></pre></blockquote>",
		"<details>\n<details>\nA\n</details>\nB\n</details>":                     details + "Details" + details + "Details<p>A</p></blockquote><p>B</p></blockquote>",
		"- <details><summary>Why</summary>\n  A\n  </details>":                   "<ul><li>" + details + "Why<p>A</p></blockquote></li></ul>",
		"<details><summary>Why</summary>":                                        "<p>&lt;details&gt;&lt;summary&gt;Why&lt;/summary&gt;</p>",

		"> [!WARNING]\n> A.":    `<blockquote class="warning">Warning<p>A.</p></blockquote>`,
		"> [!tip] A.":           `<blockquote class="tip">Tip<p>A.</p></blockquote>`,
		"> [!DANGER]\n>\n> - A": `<blockquote class="caution">Danger<ul><li>A</li></ul></blockquote>`,
		"[!NOTE]\n> A [!NOTE]":  "<p>[!NOTE]</p><blockquote><p>A [!NOTE]</p></blockquote>",
	})
}

func TestWhichFencesAreProse(t *testing.T) {
	const sentence = "Before a refund is sent, check that the order belongs to the caller; otherwise stop and ask."
	for body, want := range map[string]bool{
		"```markdown\n" + sentence:      true,
		"```docs/guide.md\n" + sentence: true,
		"```text\nerror: x=1 (y)":       true,
		"```\n" + sentence:              true,
		"```\n返金の前に、注文が本人のものであることを確認する。": true,
		"---\ndescription: long\n---":          true,
		"```go\n// " + sentence:                false,
		"```\nif err := f(a, b); err != nil {": false,
		"```text\n├── a\n└── b":                false,
		"```text\nname    size":                false,
	} {
		if got := CodeOf(Parse([]byte(body)).FirstChild(), []byte(body)).Prose; got != want {
			t.Errorf("%q: Prose is %v", body, got)
		}
	}
}

func TestWordsBehindAFenceAreItsCaption(t *testing.T) {
	for info, captioned := range map[string]bool{
		"go": false, "C++": false, "c#": false, "objective-c": false, "shell_session": false, "f90": false,
		"sixteen-letters_": false, "seventeen-letters": true, "bin/run": true,
		"main.go": true, "go main.go": true, "see below": true, "万": true, "注意": true, "go例": true, "Пример": true, "Größe": true, "✅": true,
	} {
		for _, fence := range []string{"```", "~~~~  "} {
			source, want := []byte(fence+info+"\nx"), ""
			if captioned {
				want = info
			}
			if got := CodeOf(Parse(source).FirstChild(), source).Caption; got != want {
				t.Errorf("%q has the caption %q, want %q", source, got, want)
			}
		}
	}
}
