package report

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/yourcall-mcp/yourcall/state"
)

func TestABodyStaysInsideItsSection(t *testing.T) {
	w := &writer{Export: &state.Export{Session: &state.Session{Threads: []*state.Thread{{ID: "T1", Title: "Why, v1.2?"}}}}}
	for _, c := range [][2]string{
		{"# A\n\n## B\n\n```sh\n# a comment\n```", "### A\n\n#### B\n\n```sh\n# a comment\n```"},
		{"##### Deep", "##### Deep"},
		{"~~~~go\nnever closed", "~~~~go\nnever closed\n~~~~"},
		{"a Map<K, Vec<T>>, `Vec<T>` and 1 < 2", "a `Map<K, Vec<T>>`, `Vec<T>` and 1 < 2"},
		{"<script>alert(1)</script> <b>x</b>", "`<script>alert(1)</script>` `<b>x</b>`"},
		{"<!-- never closed", `\<!-- never closed`},
		{"| a |\n|---|\n| Vec<T> |", "| a |\n|---|\n| `Vec<T>` |"},
		{"<https://example.com> [why](thread:T1) [x](thread:T2)", "<https://example.com> [why](#why-v12) [x](thread:T2)"},
	} {
		if got := w.body(c[0], state.Markdown, 2); got != c[1] {
			t.Errorf("%q\n got %q\nwant %q", c[0], got, c[1])
		}
	}
	if got := w.body("<pre>```</pre>", state.HTML, 2); got != "``````html\n<pre>```</pre>\n``````" {
		t.Errorf("got %q", got)
	}
}

func TestEmbeddingOnlyAddsMarks(t *testing.T) {
	piece := rapid.SampledFrom([]string{"<", ">", "a", "é", " ", "\n", "\n\n", "`", "```", "~~~", "#", "# ", "> ", "- ", "|", "\\", "\t", "[", "](x)", "/", "---"})
	marks := strings.NewReplacer("`", "", "~", "", "#", "", "\\", "", "\n", "")
	rapid.Check(t, func(t *rapid.T) {
		body := "x" + strings.Join(rapid.SliceOfN(piece, 0, 40).Draw(t, "pieces"), "")
		if got := new(writer).body(body, state.Markdown, 2); marks.Replace(got) != marks.Replace(body) {
			t.Fatalf("%q became %q", body, got)
		}
	})
}
