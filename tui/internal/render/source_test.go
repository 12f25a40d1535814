package render

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
)

// row is a drawn line without its styles, and its first and last source line.
type row struct {
	text        string
	first, last int
}

func checkRows(t *testing.T, doc Doc, want []row) {
	t.Helper()
	var got []row
	for i, l := range doc.Lines {
		got = append(got, row{ansi.Strip(l), doc.Sources[i].First, doc.Sources[i].Last})
	}
	if !slices.Equal(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func TestEveryRowOfMarkdownKnowsItsSource(t *testing.T) {
	source := strings.Join([]string{
		"---", "a: b", "---", // 1 to 3
		"Title", "===", "one two three four five", "six", "", // 4 to 8
		"- a", "  b", "  - c", "-", "", // 9 to 13
		"|h|", "|-|", "|x<br>y|", "", // 14 to 17
		"```go x.go", "f()", "", "```", // 18 to 21
		"> [!NOTE]", "> q", "", // 22 to 24
		"<details>", "<summary>Why</summary>", "", "***", "</details>", // 25 to 29
		"```diff", "-a", "+b", "```", // 30 to 33
	}, "\r\n")
	checkRows(t, Body(source, "", Options{Width: 20}), []row{
		{"│ a: b", 2, 2}, {}, {"# Title", 4, 5}, {"one two three four", 6, 7}, {"five", 6, 7}, {"six", 6, 7}, {},
		{"• a", 9, 10}, {"  b", 9, 10}, {"  ◦ c", 11, 11}, {"•", 12, 12}, {},
		{"h", 14, 14}, {"─", 14, 14}, {"x", 16, 16}, {"y", 16, 16}, {},
		{"go x.go", 18, 18}, {"│ f()", 19, 19}, {"│", 20, 20}, {},
		{"▎ Note", 22, 22}, {"▎ q", 23, 23}, {},
		{"▎ ▾ Why", 26, 26}, {"▎ " + strings.Repeat("─", 18), 28, 28}, {},
		{"│ -a", 31, 31}, {"│ +b", 32, 32},
	})
}

func TestEveryRowOfHTMLKnowsItsSource(t *testing.T) {
	source := "<h1>Title</h1>\n<p>\n  one\n  <b>two</b>\n</p>\n<ul>\n<li>a\n<li><input type=radio>\n</ul>\n" +
		"<table>\n<tr><td>x\n<tr><td>y</table>\n<pre>\nf\ng</pre>"
	checkRows(t, Body(source, state.HTML, Options{Width: 80}), []row{
		{"HTML, shown as text. o opens it in the browser.", 0, 0}, {}, {"# Title", 1, 1}, {"one two", 3, 4},
		{"• a", 7, 7}, {"• ( )", 8, 8}, {}, {"x", 11, 11}, {"y", 12, 12}, {}, {"│ f", 14, 14}, {"│ g", 15, 15},
	})
}

func TestADiagramIsOneUnit(t *testing.T) {
	for source, want := range map[string]body.Span{
		flowchart:                              {First: 1, Last: 2},
		"\n```mermaid\n" + flowchart + "```\n": {First: 2, Last: 5},
		"pie\n\"a\": 1":                        {First: 1, Last: 2},
	} {
		if got := slices.Compact(Body(source, state.Mermaid, Options{Width: 40}).Sources); !slices.Equal(got, []body.Span{want}) {
			t.Errorf("%q: got %v, want %v", source, got, want)
		}
	}
}

// A letter of its own follows each piece of markup. Each must be drawn, on a row that names the letter's line.
func TestEachLetterIsOnARowOfItsLine(t *testing.T) {
	pieces := append([]string{
		" ", "\n", "\r\n", "\t", "`", "]: ", "\n[", "\n    ", "\n===\n", "\n```go\n", "\n```diff\n", "\n@@ -1 +1 @@", "\n+", "\n```\n", `C:\`, `\.`, "：", "<br>", "\n> [!TIP]",
		"\n<details>", "<summary>", "\n<summary>", "</summary>", "</details>", "\n</details>", "<kbd>", "</kbd>", "---\na: ",
	}, markupPieces[state.Markdown]...)
	rapid.Check(t, func(t *rapid.T) {
		source, lineOf := "", map[rune]int{}
		for i, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 5, 60).Draw(t, "pieces") {
			source += piece
			if rapid.Bool().Draw(t, "letter") {
				source += string('一' + rune(i))
				lineOf['一'+rune(i)] = 1 + strings.Count(source, "\n")
			}
		}
		o := Options{Width: 200, Reflow: rapid.Bool().Draw(t, "reflow"), WrapCode: rapid.Bool().Draw(t, "wrap")}
		doc := drawBody(source, "", o)
		for letter, line := range lineOf {
			shown := false
			for i, from := range doc.Sources {
				shown = shown || from.First <= line && line <= from.Last && strings.ContainsRune(doc.Lines[i], letter)
			}
			if !shown {
				t.Fatalf("%c of %q is on no row of line %d: %v\n%s", letter, source, line, doc.Sources, stripped(doc.Lines))
			}
		}
	})
}

func TestEveryPartIsDrawn(t *testing.T) {
	for source, format := range map[string]state.Format{
		read(t, "tour.md") + "\n```mermaid\n" + flowchart + "```": state.Markdown,
		read(t, "tour.html") + "<table><td><h2>In a cell</h2>":    state.HTML,
	} {
		var drawn, parts []string
		for _, a := range Body(source, format, Options{Width: 80}).Anchors {
			drawn = append(drawn, a.ID)
		}
		for _, p := range body.Parts(source, body.Format(format)) {
			if !p.IsLink() { // The pane's cursor does not stop on an edge.
				parts = append(parts, p.Anchor)
			}
		}
		if len(parts) < 2 || !slices.Equal(drawn, parts) {
			t.Errorf("%s: %q are drawn, and %q take comments", format, drawn, parts)
		}
	}
}

func TestTheFirstRowsAreTheStartOfTheWhole(t *testing.T) {
	source := read(t, "tour.md")
	whole := Body(source, "", Options{Width: 60, Theme: dark})
	for rows := 1; rows <= len(whole.Lines); rows++ {
		start := Body(source, "", Options{Width: 60, Theme: dark, Rows: rows})
		n := len(start.Lines)
		if n < rows || n > rows+12 ||
			!slices.Equal(start.Lines, whole.Lines[:n]) || !slices.Equal(start.Sources, whole.Sources[:n]) {
			t.Fatalf("for %d rows:\n%s", rows, stripped(start.Lines))
		}
	}
}

// BenchmarkPlan draws each public plan, repeated to 30 KB.
func BenchmarkPlan(b *testing.B) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("YOURCALL_CASES"), "plans", "*.md"))
	if len(paths) == 0 {
		b.Skip("YOURCALL_CASES names no directory with plans.")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		plan := strings.Repeat(string(data), 1+30_000/len(data))[:30_000]
		for name, rows := range map[string]int{"whole": 0, "first screen": 50} {
			b.Run(filepath.Base(path)+"/"+name, func(b *testing.B) {
				for b.Loop() {
					Body(plan, "", Options{Width: 100, Theme: dark, Reflow: true, Rows: rows})
				}
			})
		}
	}
}
