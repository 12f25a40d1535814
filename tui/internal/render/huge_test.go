package render

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// fill repeats s up to the largest body there can be, or a tenth of that for
// the race detector, which is ten times slower.
func fill(s string) string {
	size := state.MaxText
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		size /= 10
	}
	return strings.Repeat(s, size/len(s))
}

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// Each of these takes under a second. Unguarded, many take minutes or all the
// memory there is, so the bound can leave room for the race detector.
func TestNoBodyBlocks(t *testing.T) {
	const bound = 15 * time.Second
	for format, bodies := range map[state.Format]map[string]string{
		state.Markdown: {
			"prose":               fill("Some **bold** words and `code` in a sentence.\n\n"),
			"one token":           fill("x"),
			"wide characters":     fill("注"),
			"accents":             "a" + fill("\u0301"),
			"controls":            fill("\u009b"),
			"tabs":                "a" + fill("\t"),
			"short lines":         fill("a\n"),
			"quotes":              fill(">"),
			"deep quotes":         strings.Repeat("> ", 90) + fill("a\n"),
			"lists":               fill("- "),
			"items":               fill("1. a\n"),
			"brackets":            fill("["),
			"closed brackets":     strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000),
			"open links":          fill("[a]("),
			"images":              strings.Repeat("![", 30_000) + strings.Repeat("](a)", 30_000),
			"mismatched emphasis": fill("*a_ "),
			"nested emphasis":     strings.Repeat("*", 100_000) + "a" + strings.Repeat("*", 100_000),
			"backticks":           fill("`a ``b "),
			"angle brackets":      fill("<a"),
			"at signs":            fill("a_"),
			"headings":            fill("# a\n"),
			"definitions":         numbered("[%d]: a\n", 20_000),
			"a long table":        "|a|b|\n|-|-|\n" + fill("|one|two|\n"),
			"a padded table":      strings.Repeat("|a", 20_000) + "\n" + strings.Repeat("|-", 20_000) + strings.Repeat("\nx", 80_000) + "\n",
			"a long header":       "|" + strings.Repeat("head ", 20_000) + "|b|c|d|\n|-|-|-|-|\n" + strings.Repeat("|a|"+strings.Repeat("b", 30)+"|"+strings.Repeat("c", 30)+"|\n", 2000),
			"escaped pipes":       "|a|\n|-|\n" + fill("|`\\|`|\n"),
			"code":                "```go\n" + fill("x := f(\"a\", 1) // c\n"),
			"open strings":        "```js\n" + strings.Repeat("/[`${\"\\", 9000) + "\n",
			"backtracking":        "```c\n" + strings.Repeat("a ", 30_000) + "\n",
			"many languages":      numbered("```l%d\nx\n```\n", 15_000),
			"many diagrams":       strings.Repeat("```mermaid\nflowchart TD\n"+numbered("a%d --> b & c\n", 100)+"```\n", 150),
			"backslashes":         fill(`a\.*[`),
			"paths":               fill(`C:\a\.b `),
			"breaks":              fill("a<br>"),
			"sections":            fill("<details><summary>a</summary>b</details>\n"),
			"open summaries":      "<details>\n" + fill("<summary>") + "\n</details>",
			"a long link":         "[" + fill("a ") + "](https://e.example/)",
			"a prose fence":       "```markdown\n" + fill("a "),
			"a diff":              "```diff\n" + fill("-a b\n+a c\n"),
		},
		state.HTML: {
			"nesting":    fill("<div>"),
			"paragraphs": fill("<p>a <b>b</b>"),
			"repairs":    "<p>" + numbered("<b id=%d>", 400) + fill("<p>x"),
			"spans":      "<table>" + strings.Repeat("<td colspan=9999>", 5000) + strings.Repeat("<tr><td>a", 15_000),
			"enclosures": strings.Repeat("<s>", 500) + fill("a<br>"),
		},
		state.Mermaid: {"edges": "flowchart TD\n" + numbered("a%d --> b\n", 18_000)},
	} {
		for name, body := range bodies {
			t.Run(name, func(t *testing.T) {
				start := cpuTime()
				doc := Body(body+"END", format, Options{Width: 60, Theme: dark})
				if spent := cpuTime() - start; spent > bound {
					t.Errorf("took %v", spent)
				} else {
					t.Logf("%v for %d lines", spent.Round(time.Millisecond), len(doc.Lines))
				}
				if !strings.Contains(squeezed(stripped(doc.Lines[max(0, len(doc.Lines)-9):])), "END") {
					t.Error("its end is missing")
				}
			})
		}
	}
}
