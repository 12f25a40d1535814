package web

import (
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/diff"
)

func TestACommitHasTitlesNumbersAndChangedWords(t *testing.T) {
	t.Parallel()
	got := string(filesHTML(diff.Parse("abc1234 <Fix>\n\n"+
		"diff --git a/<a> b/<b>\nrename from <a>\nrename to <b>\n--- a/<a>\n+++ b/<b>\n"+
		"@@ -9,2 +99,2 @@ <f>\n-x < old\n+x < new\n same\n"+
		"diff --git a/p.png b/p.png\nnew file mode <m>\nBinary files /dev/null and b/p.png differ\n").Files, func(*diff.File) string { return "" }))
	contains(t, got,
		`<p class="diff-notes">abc1234 &lt;Fix&gt;</p>`,
		`<code>&lt;a&gt; → &lt;b&gt;</code> <span class="diff-remark">renamed</span> <span class="diff-added">+1</span>`,
		`--old-digits:2;--new-digits:3`,
		`class="line hunk-header">@@ -9,2 +99,2 @@ &lt;f&gt;`,
		`data-old="9" class="line removed">-x &lt; <mark>old</mark>`,
		`data-new="99" class="line added">+x &lt; <mark>new</mark>`,
		`data-old="10" data-new="100" class="line"> same`,
		`<code>p.png</code> <span class="diff-remark">new, mode &lt;m&gt;, binary</span>`,
	)
	equal(t, "listings", strings.Count(got, "<pre"), 1)
}

func TestAFencedDiffIsColouredByItsFilesName(t *testing.T) {
	t.Parallel()
	got := drawn("```diff\n--- a/x.go\n+++ b/x.go\n@@ -1,7 +1,7 @@\n-return\n+return 1\n```")
	contains(t, got, `+<span class="tok-keyword">return</span><mark> <span class="tok-constant">1</span></mark>`)
	lacks(t, got, "data-old", "data-new")
}
