package web

import (
	"compress/gzip"
	"html"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

func drawn(source string) string {
	return text.Visible(string(drawMarkdown(source, scope{}).HTML))
}

func TestMarkdown(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		"Vec<T> and <b onclick=x>bold</b>":            "Vec&lt;T&gt; and &lt;b onclick=x&gt;bold&lt;/b&gt;",
		"vector<std::string>":                         "vector&lt;std::string&gt;",
		"[a](javascript:alert(1))":                    `<p>a <span class="address">(javascript:alert(1))</span></p>`,
		"[a](&#106;avascript:x)":                      `<p>a <span class="address">`,
		"[a](/api/sessions)":                          `<p>a <span class="address">(/api/sessions)</span></p>`,
		"<javascript:alert(1)>":                       "<p>&lt;javascript:alert(1)&gt;</p>",
		`[a](https://shop.example/"x)`:                `<a href="https://shop.example/%22x"`,
		"![plan](https://shop.example/a.png)":         `rel="noopener noreferrer">Image: plan</a>`,
		"a &#27;c \u202eb\rc":                         "a ␛c ‹U+202E›b␍c",
		"## Data model\n## Data model":                `<h3>Data model</h3>`,
		"| a |\n|--:|\n| 1 |":                         `<td style="text-align:right">1</td>`,
		"```go\nreturn \"<\"\n```":                    `<span class="tok-keyword">return</span> <span class="tok-string">&#34;&lt;&#34;</span>`,
		"```nonsense\n<i>\n```":                       "<code>&lt;i&gt;</code>",
		"```mermaid\ngraph TD\nA-->B\n```":            `<pre class="code source" tabindex="0"><code>graph TD`,
		"```diff\n- get(a, <b>)\n+ put(a, <b>)":       `class="line added">+ <mark>put</mark>(a, &lt;b&gt;)`,
		"```diff\n--- a comment\n keep\n```":          `class="line removed">--- a comment`,
		"```diff\n--- a/x\n+++ b/x\n-é\n+\n```":       `class="line file-header">+++ b/x`,
		`C:\work\.env ^\d+\.\d+$ \*`:                  `<p>C:\work\.env ^\d+\.\d+$ *</p>`,
		"---\na: b\n---":                              `<pre class="code wrapped"`,
		"```markdown\nWords.":                         `<pre class="code wrapped"`,
		"```go main.go\nx":                            `<p class="caption">go main.go</p><pre class="code"`,
		"**注意：**移行":                                   "<strong>注意：</strong>移行",
		"|a|\n|-|\n|b<br><code>&#124;</code>|":        "<td>b<br>\n<code>|</code></td>",
		"> [!WARNING]\n> a":                           `<blockquote class="callout warning"><p class="callout-title">Warning</p><p>a</p>`,
		"<details><summary><img></summary></details>": `<details class="section" open><summary>&lt;img&gt;</summary></details>`,
		"<details ontoggle=x></details>":              "&lt;details ontoggle=x&gt;",
		strings.Repeat("> ", 5000) + "the bottom":     "the bottom",
	} {
		got := drawn(source)
		contains(t, got, want)
		lacks(t, got, "<img", "<script", `href="javascript`)
	}
}

func TestHighlightingKeepsEveryCharacter(t *testing.T) {
	t.Parallel()
	tags := regexp.MustCompile(`<[^>]*>`)
	for _, language := range []string{"go", "python", "html", "sql", "yaml", "bash", "json", "http"} {
		code := "if a<b && \"c\" {\n\t// 日本語 &amp;\n\n  'open"
		equal(t, language, html.UnescapeString(tags.ReplaceAllString(drawn("```"+language+"\n"+code+"\n```"), "")), code)
	}
}

// commit commits all of the project, and returns the commit's name.
func (f *fixture) commit() string {
	f.t.Helper()
	git := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=A -c user.email=a@example.com commit -qm Fix && git rev-parse HEAD")
	git.Dir = f.ref.Project
	git.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "HOME=" + f.t.TempDir()}
	name, err := git.Output()
	must(f.t, err)
	return strings.TrimSpace(string(name))
}

func TestAThreadShowsItsCodeItsChangeAndItsCommit(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.put("q", "-- old\n")
	f.commit()
	f.put("q", "<new>\n")
	commit := f.commit()
	must(t, os.WriteFile(filepath.Join(f.ref.Project, "a.txt"), []byte("first\n<second>\nthird\n"), 0o600))
	must(t, os.WriteFile(filepath.Join(f.ref.Project, "..", "outside.txt"), []byte("private\n"), 0o600))
	f.apply(state.Post{Title: "Inside", Location: "a.txt:2"}, state.Post{Title: "Outside", Location: "../outside.txt:1"})
	contains(t, f.ok("GET", "/s/SESSION/T3", ""), `<span class="line named" data-from="2">&lt;second&gt;`)
	lacks(t, f.ok("GET", "/s/SESSION/T4", ""), "private")
	must(t, os.WriteFile(filepath.Join(f.ref.Project, "a.txt"), []byte("caf\xe9\nfirst\n<second>\n"), 0o600))
	contains(t, f.ok("GET", "/s/SESSION/T3", ""), "caf\uFFFD", "a.txt is not UTF-8", `named" data-from="3">&lt;second&gt;`)
	must(t, os.WriteFile(filepath.Join(f.ref.Project, "a.txt"), []byte("first\nother\n"), 0o600))
	contains(t, f.ok("GET", "/s/SESSION/T3", ""), "shown as they were posted", `named" data-from="2">&lt;second&gt;`)

	f.inPane(state.Choose{Thread: "T2", Choices: []string{"Fix"}}, state.Send{})
	f.apply(state.Update{Thread: "T2", Body: new("It crawls."), Commit: commit}, state.Update{Thread: "T3", Commit: "fff0000"})
	contains(t, f.ok("GET", "/s/SESSION/T2", ""), "Changed since you answered", "-It <mark>scans</mark>.", "+It <mark>crawls</mark>.")
	fix := strings.Join(f.connect(f.ref.ID, view{Thread: "T2"}).until(`<span data-from="1" data-new="1" class="line added">+&lt;new&gt;`).Blocks, "")
	contains(t, fix, `removed">--- old`, `added">+&lt;new&gt;`)
	lacks(t, fix, "+++ b/q")
	f.connect(f.ref.ID, view{Thread: "T3"}).until("The commit fff0000 is not in this project")
	equal(t, "an unknown thread", f.request("GET", "/s/SESSION/T9", "").status, http.StatusNotFound)
}

func TestNothingThatAnyoneWroteBecomesMarkup(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	const x = "\"'><img src=x>`<img src=y>`</textarea>\u202e"
	f.apply(state.SetSummary{Text: x}, state.SetActivity{Text: x}, state.Post{
		Title: x, Body: "# " + x + "\n```mermaid\n" + x + "\n```", Tags: []string{x}, Location: x, QuickReplies: []string{x},
		Options: []state.OptionChange{{Label: x + "1", Description: x, Pros: []string{x}, Cons: []string{x}, Body: x, Node: x}, {Label: "b"}},
	})
	answer := []state.Action{state.Choose{Thread: "T3", Choices: []string{x}}, state.Write{Thread: "T3", Text: x}, state.Write{Thread: "T3", Anchor: x, Text: x}, state.Write{Text: x}}
	f.inPane(append(answer, state.Eliminate{Option: "T3.1", Reason: x}, state.Jot{Key: "T3.2", Text: x}, state.Send{})...)
	f.apply(state.Update{Thread: "T3", Message: x})
	f.inPane(answer...)
	u := f.connect(f.ref.ID, view{Thread: "T3", Sending: true, Filter: "is:" + x, Comment: x}).until("Keep back")
	for _, page := range []string{f.ok("GET", "/", ""), f.ok("GET", "/s/SESSION/T3", ""), u.html()} {
		contains(t, page, "&lt;img src=x&gt;")
		lacks(t, page, "<img src=x", "<img src=y", "\u202e")
	}
}

func TestStaticFilesAreCompressedAndCached(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	page := f.ok("GET", "/s/SESSION", "")
	contains(t, page, staticURL("session/session.js"))
	lacks(t, page, `src="`+libraries()["mermaid"].URL, "tailwind")
	contains(t, page, `<link rel="modulepreload" href="`+staticURL("threads/copy.js")) // It is three imports away.
	lacks(t, page, "mockups/mockups.js", "diagrams/drawing.js")
	zipped := f.raw("GET", staticURL("session/session.js"), "", "Accept-Encoding", "gzip")
	contains(t, zipped.header.Get("Cache-Control"), "immutable")
	r, err := gzip.NewReader(strings.NewReader(zipped.body))
	must(t, err)
	script, err := io.ReadAll(r)
	must(t, err)
	contains(t, string(script), "connect(show)")
	equal(t, "without gzip", f.raw("GET", staticURL("session/session.js"), "").body, string(script))
	equal(t, "a template", f.request("GET", staticURL("..%2Ftemplates%2Fpage.html"), "").status, http.StatusNotFound)
}

func TestTheLibrariesArePinnedAlikeForNpmAndTheCDN(t *testing.T) {
	t.Parallel()
	manifest, err := os.ReadFile("package.json")
	must(t, err)
	pinned := decoded[struct{ Dependencies map[string]string }](t, string(manifest)).Dependencies
	packages := map[string]bool{}
	for _, l := range libraries() {
		packages[l.Package] = true
		equal(t, l.Package, l.Version, pinned[l.Package])
		contains(t, l.URL, l.Version)
	}
	equal(t, "packages", len(packages), len(pinned))
	head, err := render("frame-head", frameHead{Alone: true, DaisyUI: true})
	must(t, err)
	for _, name := range []string{"tailwind", "daisyui", "daisyui-themes"} {
		l := libraries()[name]
		contains(t, head, l.URL)
		equal(t, "integrity is checked exactly when it is remote", strings.Contains(html.UnescapeString(head), l.Integrity), l.Remote())
	}
}
