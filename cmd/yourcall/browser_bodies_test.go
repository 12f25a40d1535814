package main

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
)

// browse posts threads, and opens a tab on the first.
func (w *world) browse(threads ...object) (*agent, *tab) {
	w.t.Helper()
	claude := w.agent("claude-code")
	claude.call("post_threads", object{"threads": threads})
	w.mirror()
	return claude, w.browser()
}

// open shows the thread with that number.
func (b *tab) open(n int) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`$("#open-T%d").click()`, n))
	b.until(fmt.Sprintf(`$("#thread-T%d")`, n))
}

// drawsLabels waits for the thread's diagram, which must show every label. Spaces do not count: labels wrap.
func (b *tab) drawsLabels(name string, labels ...string) {
	b.t.Helper()
	b.until(`$("[data-state=drawn], [data-state=failed]")`)
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	shown := b.eval(`$(".failure")?.innerText ?? $$(".canvas text:not(.node-id)").map(text => text.textContent).join("")`)
	if b.eval(`$(".diagram").dataset.state`) != "drawn" {
		b.t.Errorf("%s is not drawn: %s", name, shown)
		return
	}
	for _, label := range labels {
		if !strings.Contains(squeeze(shown), squeeze(label)) {
			b.t.Errorf("%s lacks %q in: %s", name, label, shown)
		}
	}
}

func TestEveryPublicDiagramIsDrawnWithNoNetwork(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("YOURCALL_CASES"), "mermaid", "*.mmd"))
	if len(paths) == 0 {
		t.Skip("skipped: YOURCALL_CASES names no folder of diagrams")
	}
	var threads []object
	for _, path := range paths {
		threads = append(threads, object{"title": filepath.Base(path), "format": "mermaid", "body": readFile(t, path)})
	}
	_, b := newWorld(t).browse(threads...)
	b.needLibraries()
	for i, path := range paths {
		b.open(i + 1)
		b.drawsLabels(filepath.Base(path), strings.Split(readFile(t, strings.TrimSuffix(path, "mmd")+"labels"), "\n")...)
		if b.eval(`$$(".canvas [data-anchor]").length`) == "0" {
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
	var threads []object
	for _, slip := range slips {
		threads = append(threads, object{"title": slip[1], "format": "mermaid", "body": slip[0]})
	}
	claude, b := newWorld(t).browse(append(threads, object{"title": "Hopeless", "format": "mermaid", "body": "flowchart LR\nA --> --> B"})...)
	b.needLibraries()
	for i, slip := range slips {
		b.open(i + 1)
		b.drawsLabels(slip[0], slip[1:]...)
	}
	b.open(len(slips) + 1)
	b.see(".diagram", "could not be drawn", "A --> --> B")
	b.click(".failure button")
	contains(t, claude.call("wait_for_feedback", `{}`), "[User added a note via browser]", fmt.Sprintf("diagram in T%d cannot be drawn", len(slips)+1))
}

func TestNodesTakeCommentsAndLeadToOptions(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude := w.agent("claude-code")
	claude.postFile("brainstorm.json")
	w.mirror()
	b := w.browser()
	b.needLibraries()
	b.click(".canvas [data-anchor=OUT]")
	b.until(`document.activeElement.id === "option-1"`)
	b.click("[aria-label='Zoom in']")
	zoomed := b.eval(`$(".controls output").value`)
	w.run("eliminate", "T1.2")
	b.until(`getComputedStyle($("[data-anchor=LOG] text")).textDecorationLine === "line-through"`)
	b.holds(".controls output", zoomed)
	b.click("[aria-label='Fit the diagram']")
	b.click(".canvas [data-anchor=BILL]")
	b.see(".comment:focus-within", "#BILL")
	b.keys("Who owns this?\rss")
	contains(t, claude.call("wait_for_feedback", `{}`), "T1#BILL\n> Who owns this?")
}

func TestAnAgentsHTMLIsStyledAndRunsAndFetchesNothing(t *testing.T) {
	t.Parallel()
	listener := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("a body reached %s", r.URL) }))
	defer listener.Close()
	at := func(text string) string { return strings.ReplaceAll(text, "OUT", listener.URL) }
	_, b := newWorld(t).browse(object{"title": "Plain"}, object{"title": "Mock-up", "format": "html", "body": at(`
		<meta http-equiv="refresh" content="0;url=OUT/refresh"><link rel="stylesheet" href="OUT/link"><style>@import "OUT/import";</style>
		<div class="h-[555px] border" style="background: url(OUT/background)"><h2>Your order</h2>
		<script>parent.postMessage("ran", "*")</script><img src="data:," onerror="parent.postMessage('ran', '*')">
		<svg onload="parent.postMessage('ran', '*')"><image href="OUT/svg"/></svg><img src="OUT/img"><iframe src="OUT/frame"></iframe></div>`)},
		object{"title": "Diagram", "body": at("![a](OUT/markdown)\n```mermaid\n%%{init: {'securityLevel': 'loose', 'htmlLabels': true}}%%\n" +
			"flowchart TD\nA[\"<img src='OUT/label' onerror='postMessage(1)'> <b data-do='send'>B</b>\"]\nclick A href \"OUT/click\"\n```")})
	b.needLibraries()
	b.eval(`(window.heard = [], addEventListener("message", ({data}) => heard.push(data)))`)
	b.open(2)
	b.until(`$(".screen").style.getPropertyValue("--down") === String(16 + 555 + 24)`) // Only Tailwind can have made it that tall.
	b.keys("c\r")
	b.see(".comment:focus-within", "#your-order")
	b.open(3)
	b.until(`$("[data-state=drawn]")`)
	if got := b.eval(`heard.filter(data => typeof data !== "object").length + $$("#reader :is(img, .canvas [href], .canvas [data-do])").length`); got != "0" {
		t.Fatalf("%s of the agent's scripts, images or links are live", got)
	}
}

func TestAwkwardTextShowsWholeInTheBrowser(t *testing.T) {
	t.Parallel()
	var cases []struct {
		Name, Body string
		MustShow   []string `json:"must_show"`
	}
	must(t, json.Unmarshal([]byte(readFile(t, "../../tui/internal/render/testdata/awkward-text.json")), &cases))
	var threads []object
	for _, c := range cases {
		threads = append(threads, object{"title": c.Name, "body": c.Body})
	}
	_, b := newWorld(t).browse(threads...)
	for i, c := range cases {
		b.open(i + 1)
		shown := b.eval(`$("#reader .prose").innerText`)
		contains(t, shown, c.MustShow...)
		if strings.ContainsFunc(shown, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u202e' }) {
			t.Errorf("%s shows a control character: %q", c.Name, shown)
		}
		if b.eval(`$("#reader").scrollWidth > $("#reader").clientWidth || $("#reader :is(script, img, [href^=javascript])") !== null`) != "false" {
			t.Errorf("%s overflows the page, or became markup", c.Name)
		}
	}
}
