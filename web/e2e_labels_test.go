package web_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// labelCase is a diagram, and texts that it must show.
type labelCase struct {
	source string
	shows  []string
}

// labelCases puts the texts on which the pane's parser is tested in every place that takes one.
func labelCases(t *testing.T) []labelCase {
	var file struct {
		Places []string
		Texts  map[string]string
	}
	Must(t, json.Unmarshal([]byte(ReadFile(t, "../state/mermaid/testdata/texts.json")), &file))
	var written, shown []string
	for _, text := range slices.Sorted(maps.Keys(file.Texts)) {
		written = append(written, text)
		shown = append(shown, file.Texts[text])
	}
	cases := []labelCase{
		{"stateDiagram-v2\nA --> B: lock; write; B --> C: go", []string{"lock; write", "go"}},
		{"sequenceDiagram\nloop each minute; at most five\nA->>B: poll; B->>A: ok\nend", []string{"each minute; at most five", "ok"}},
		{"flowchart TD\nA[items[0] & the rest] --> B %% a comment", []string{"items[0] & the rest"}},
		{"erDiagram\nsubgraph Billing side\nORDER ||--o{ LINE : has many %% a comment\nend", []string{"Billing side", "has many"}},
		{"usecase-beta\nactor Shopper\nShopper --> Checkout", []string{"Shopper", "Checkout"}},
	}
	for _, place := range file.Places {
		cases = append(cases, labelCase{strings.Replace(place, "TEXT", strings.Join(written, " "), 1), shown})
	}
	return cases
}

func TestTheMirrorAndTheExportDrawTextsAsThePaneDoes(t *testing.T) {
	t.Parallel()
	cases := labelCases(t)
	body := ""
	for _, c := range cases {
		body += "```mermaid\n" + c.source + "\n```\n\n"
	}
	w := NewWorld(t)
	_, b := w.Browse(Object{"title": "Labels", "body": body})
	b.NeedLibraries()
	check := func(view string) {
		squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
		for i, c := range cases {
			figure := fmt.Sprintf(`$$("figure.diagram")[%d]`, i)
			b.Until(figure + `?.matches("[data-state=drawn], [data-state=failed]")`)
			shown := b.Eval(`[...` + figure + `.querySelectorAll("svg text:not(.node-id)")].map(text => text.textContent).join("")`)
			for _, want := range c.shows {
				if !strings.Contains(squeeze(shown), squeeze(want)) {
					t.Errorf("the %s lacks %q in %q, for:\n%s", view, want, shown, c.source)
				}
			}
		}
	}
	check("mirror")

	page := filepath.Join(w.UserDir, "session.html")
	w.Write(page, w.Run("export", "--format", "html"))
	b.Visit("file://" + page)
	check("export")
}
