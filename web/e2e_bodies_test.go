package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// open shows the thread with that number.
func open(b *Tab, n int) {
	b.T.Helper()
	b.Eval(fmt.Sprintf(`$("#open-T%d").click()`, n))
	b.Until(fmt.Sprintf(`$("#thread-T%d")`, n))
}

// drawsLabels waits for the thread's diagram, which must show every label. Spaces do not count: labels wrap.
func drawsLabels(b *Tab, name string, labels ...string) {
	b.T.Helper()
	b.Until(`$("[data-state=drawn], [data-state=failed]")`)
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	shown := b.Eval(`$(".failure")?.innerText ?? $$(".canvas text:not(.node-id)").map(text => text.textContent).join("")`)
	if b.Eval(`$(".diagram").dataset.state`) != "drawn" {
		b.T.Errorf("%s is not drawn: %s", name, shown)
		return
	}
	for _, label := range labels {
		if !strings.Contains(squeeze(shown), squeeze(label)) {
			b.T.Errorf("%s lacks %q in: %s", name, label, shown)
		}
	}
}

func TestEveryPublicDiagramIsDrawnWithNoNetwork(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("YOURCALL_CASES"), "mermaid", "*.mmd"))
	if len(paths) == 0 {
		t.Skip("skipped: YOURCALL_CASES names no folder of diagrams")
	}
	var threads []Object
	for _, path := range paths {
		threads = append(threads, Object{"title": filepath.Base(path), "format": "mermaid", "body": ReadFile(t, path)})
	}
	_, b := NewWorld(t).Browse(threads...)
	b.NeedLibraries()
	for i, path := range paths {
		open(b, i+1)
		drawsLabels(b, filepath.Base(path), strings.Split(ReadFile(t, strings.TrimSuffix(path, "mmd")+"labels"), "\n")...)
		if b.Eval(`$$(".canvas [data-anchor]").length`) == "0" {
			t.Errorf("%s has no node to comment on", filepath.Base(path))
		}
	}
}

func TestAModelsSlipsAreRepairedAndTheRestReported(t *testing.T) {
	t.Parallel()
	slips := [][]string{
		{"flowchart LR\nA[Cart (2 items)] --> B(Pay (card)) --> C{Is x[0] set?}", "Cart (2 items)", "Pay (card)", "Is x[0] set?"},
		{"graph TD\nA[items[i]] -->|GET /a/{id}| B[(Orders (hot))] & C[Say \"hi\" (twice)]", "items[i]", "GET /a/{id}", "Orders (hot)", `Say "hi" (twice)`},
		{"flowchart TD\nsubgraph Billing (v2)\nA[/api/orders] -> B\nend\nB --> end", "Billing (v2)", "/api/orders", "end"},
		{"flowchart TD\nA[Vec<Option<T>>] --> B[\"one<br/>Map<K, V>\"]", "Vec<Option<T>>", "oneMap<K, V>"},
		{"```\nflowchart TD\nA[Fenced] --> B\n```", "Fenced"},
		{"sequenceDiagram\nA->>B: lock; write; unlock\nB-->>A: Result<T>", "lock; write; unlock", "Result<T>"},
	}
	var threads []Object
	for _, slip := range slips {
		threads = append(threads, Object{"title": slip[1], "format": "mermaid", "body": slip[0]})
	}
	claude, b := NewWorld(t).Browse(append(threads, Object{"title": "Hopeless", "format": "mermaid", "body": "flowchart LR\nA --> --> B"})...)
	b.NeedLibraries()
	for i, slip := range slips {
		open(b, i+1)
		drawsLabels(b, slip[0], slip[1:]...)
	}
	open(b, len(slips)+1)
	b.See(".diagram", "could not be drawn", "A --> --> B")
	b.Click(".failure button")
	Contains(t, claude.Call("wait_for_feedback", `{}`), "[User added a note via browser]", fmt.Sprintf("diagram in T%d cannot be drawn", len(slips)+1))
}

func TestNodesTakeCommentsAndLeadToOptions(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude := w.Agent("claude-code")
	claude.PostFile("brainstorm.json")
	w.Mirror()
	b := w.Browser()
	b.NeedLibraries()
	b.Click(".canvas [data-anchor=OUT]")
	b.Until(`document.activeElement.id === "option-1"`)
	b.Click("[aria-label='Zoom in']")
	zoomed := b.Eval(`$(".controls output").value`)
	w.Run("eliminate", "T1.2")
	b.Until(`getComputedStyle($("[data-anchor=LOG] text")).textDecorationLine === "line-through"`)
	b.Holds(".controls output", zoomed)
	b.Click("[aria-label='Fit the diagram']")
	b.Click(".canvas [data-anchor=BILL]")
	b.See(".comment:focus-within", "#BILL")
	b.Keys("Who owns this?\rss")
	Contains(t, claude.Call("wait_for_feedback", `{}`), "T1#BILL\n> Who owns this?")
}

func TestAnAgentsHTMLIsStyledAndRunsAndFetchesNothing(t *testing.T) {
	t.Parallel()
	listener := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("a body reached %s", r.URL) }))
	defer listener.Close()
	at := func(text string) string { return strings.ReplaceAll(text, "OUT", listener.URL) }
	_, b := NewWorld(t).Browse(Object{"title": "Plain"}, Object{"title": "Mock-up", "format": "html", "body": at(`
		<meta http-equiv="refresh" content="0;url=OUT/refresh"><link rel="stylesheet" href="OUT/link"><style>@import "OUT/import";</style>
		<div class="h-[555px] border" style="background: url(OUT/background)"><h2>Your order</h2>
		<script>parent.postMessage("ran", "*")</script><audio src="data:," onerror="parent.postMessage('ran', '*')"></audio>
		<svg onload="parent.postMessage('ran', '*')"><image href="OUT/svg"/></svg><img src="OUT/img"><iframe src="OUT/frame"></iframe></div>`)},
		Object{"title": "Diagram", "body": at("![a](OUT/markdown)\n```mermaid\n%%{init: {'securityLevel': 'loose', 'htmlLabels': true}}%%\n" +
			"flowchart TD\nA[\"<img src='OUT/label' onerror='postMessage(1)'> <b data-do='send'>B</b>\"]\nclick A href \"OUT/click\"\n```")})
	b.NeedLibraries()
	b.Eval(`(window.heard = [], addEventListener("message", ({data}) => heard.push(data)))`)
	open(b, 2)
	b.Until(`$(".screen").style.getPropertyValue("--down") === String(16 + 555 + 24)`) // Only Tailwind can have made it that tall.
	b.Keys("c\r")
	b.See(".comment:focus-within", "#your-order")
	open(b, 3)
	b.Until(`$("[data-state=drawn]")`)
	if got := b.Eval(`heard.filter(data => typeof data !== "object").length + $$("#reader :is(img, .canvas [href], .canvas [data-do])").length`); got != "0" {
		t.Fatalf("%s of the agent's scripts, images or links are live", got)
	}
}

func TestAwkwardTextShowsWholeInTheBrowser(t *testing.T) {
	t.Parallel()
	var cases []struct {
		Name, Body string
		MustShow   []string `json:"must_show"`
	}
	Must(t, json.Unmarshal([]byte(ReadFile(t, "../tui/internal/render/testdata/awkward-text.json")), &cases))
	var threads []Object
	for _, c := range cases {
		threads = append(threads, Object{"title": c.Name, "body": c.Body})
	}
	_, b := NewWorld(t).Browse(threads...)
	for i, c := range cases {
		open(b, i+1)
		shown := b.Eval(`$("#reader .prose").innerText`)
		Contains(t, shown, c.MustShow...)
		if strings.ContainsFunc(shown, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u202e' }) {
			t.Errorf("%s shows a control character: %q", c.Name, shown)
		}
		if b.Eval(`$("#reader").scrollWidth > $("#reader").clientWidth || $("#reader :is(script, img, [href^=javascript])") !== null`) != "false" {
			t.Errorf("%s overflows the page, or became markup", c.Name)
		}
	}
}

func TestTheBrowserWrapsProseFencesAndCodeOnRequest(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("word ", 60)
	_, b := NewWorld(t).Browse(Object{"title": "Wide", "body": "```markdown\n" + long + "\n```\n```go\n" + long + "\n```"})
	const scrolling = `$$("#reader pre").map(pre => pre.scrollWidth > pre.clientWidth).join()`
	b.Until(scrolling + ` === "false,true"`)
	b.Keys("W")
	b.Until(scrolling + ` === "false,false"`)
}

func TestASectionStaysOpenAroundAComment(t *testing.T) {
	t.Parallel()
	_, b := NewWorld(t).Browse(Object{"title": "Section", "body": "<details>\n<summary>Why</summary>\n\n## Risks\nFew.\n</details>"})
	b.Click(".section .anchor")
	b.Until(`document.activeElement.matches(".section .comment textarea")`)
	b.Keys("Name them.\r")
	b.Until(`!document.activeElement.matches("textarea") && $(".section").open`)
}
