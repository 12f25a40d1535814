package web

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"pgregory.net/rapid"

	_ "github.com/yourcall-mcp/yourcall/cmd/harness/seed" // The property takes the same cases in every run.
	"github.com/yourcall-mcp/yourcall/state/body"
)

var inPlan = scope{Thread: "T1", Document: true}

// marked spells a drawing as text, with [-removed-] and {+new+} words, and <source> for a change to that.
func marked(n *html.Node) string {
	if n.Type == html.TextNode {
		return n.Data
	}
	inner := ""
	for c := range n.ChildNodes() {
		inner += marked(c)
	}
	switch class := attribute(n, "class"); {
	case class == "cut":
		return "[-" + inner + "-]"
	case n.DataAtom == atom.Ins:
		return "{+" + inner + "+}"
	case strings.Contains(class, "revised dropped"):
		return " [-" + strings.TrimSpace(inner) + "-] "
	case strings.Contains(class, "fresh"):
		return " {+" + strings.TrimSpace(inner) + "+} "
	case strings.Contains(class, "in-source"):
		return " <" + strings.TrimSpace(inner) + "> "
	case class == "unchanged":
		return " (" + marked(n.FirstChild) + ") "
	case attribute(n, "data-from") != "":
		return " " + inner + " "
	}
	return inner
}

func revisedWords(before, after string, commented ...body.Span) string {
	drawn, differs := revisedHTML(before, after, commented, inPlan)
	if !differs {
		return "alike"
	}
	return strings.Join(strings.Fields(marked(fragment(drawn)[0])), " ")
}

func TestWhatChangedInAPlanIsDrawnOnce(t *testing.T) {
	const table = "| Step | Owner |\n|---|---|\n| Backfill all rows | Data |\n"
	for _, c := range []struct{ before, after, want string }{
		{"Rows are kept for **thirty** days,\nand then dropped.", "Rows are kept\nfor **seven** days, and then dropped.", "Rows are kept for [-thirty-]{+seven+} days, and then dropped."},
		{"One long\nparagraph.", "One\nlong paragraph.", "alike"},
		{"1. Add it.\n2. Send a mail.\n3. Drop it.", "1. Add it.\n2. Drop it.\n3. Party!", "Add it. [-Send a mail.-] Drop it. {+Party!+}"},
		{"Keep all the rows.\n\nGone.", "Keep all the rows safe.", "Keep all the rows{+ safe+}. [-Gone.-]"},
		{table + "| Mail | Ops |", strings.Replace(table, "Data", "Ops", 1), "Step Owner Backfill all rows [-Data-]{+Ops+} [-Mail Ops-]"},
		{"```sql\nDROP TABLE refunds;\nCOMMIT;\n```", "```sql\nDROP TABLE orders;\n```", "DROP TABLE [-refunds-]{+orders+}; [-COMMIT;-]"},
		{"Read [the docs](https://a.example) now.", "Read [the docs](https://b.example) today.",
			"Read the docs [-now-]{+today+}. <-Read [the docs](https://a.example) now. +Read [the docs](https://b.example) today.>"},
		{"See [it].\n\n[it]: https://a.example", "See [it].\n\n[it]: https://b.example", "See it. <-https://a.example +https://b.example>"},
		{"- [ ] Back it up", "- [x] Back it up", "Back it up <-- [ ] Back it up +- [x] Back it up>"},
		{"Never drop it.", "~~Never~~ drop it.", "Never drop it. <-Never drop it. +~~Never~~ drop it.>"},
	} {
		if got := revisedWords(c.before, c.after); got != c.want {
			t.Errorf("from %q:\n got %s\nwant %s", c.before, got, c.want)
		}
	}
}

func TestUnchangedStretchesOfAPlanFoldAroundHeadingsAndComments(t *testing.T) {
	filler := strings.Repeat("Filler.\n\n", 5)
	plan := "# Top\n\n" + filler + "Commented.\n\n" + filler + "## Steps\n\n" + filler + "Wait a week.\n\n" + filler
	const want = "Top (9 unchanged lines) Commented. (9 unchanged lines) Steps (9 unchanged lines) Wait a [-week-]{+day+}. (9 unchanged lines)"
	if got := revisedWords(plan, strings.Replace(plan, "week", "day", 1), body.Line(13)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestARevisedPlanHasEveryWordOfBothVersions(t *testing.T) {
	blocks := rapid.SampledFrom([]string{
		"# Title one\n\n", "Some *plain* words here.\n\n", "Some plain words\nthere too.\n\n", "- item one\n", "- item two\n  - inner\n", "1. first\n\n   more\n", "\n",
		"> quoted words\n\n", "> [!NOTE]\n> careful\n\n", "\n| a | b |\n|---|---|\n| c | d |\n", "| e | f |\n", "\n```go\nx := 1\ny := 2\n```\n\n", "\n```go\nx := 3\n```\n\n",
		"\n```mermaid\ngraph TD\nA-->B\n```\n\n", "\n---\n\n", "\n```diff\n-old\n+new\n```\n\n",
	})
	word := regexp.MustCompile(`\w+`)
	all := func(root *html.Node, skip func(*html.Node) bool) (words string) {
		var walk func(*html.Node)
		walk = func(n *html.Node) {
			if n.Type == html.TextNode {
				words += strings.Join(word.FindAllString(n.Data, -1), "")
			}
			for c := range n.ChildNodes() {
				if !skip(c) {
					walk(c)
				}
			}
		}
		walk(root)
		return words
	}
	rapid.Check(t, func(t *rapid.T) {
		before, after := strings.Join(rapid.SliceOfN(blocks, 1, 8).Draw(t, "before"), ""), strings.Join(rapid.SliceOfN(blocks, 1, 8).Draw(t, "after"), "")
		drawn, differs := revisedHTML(before, after, nil, inPlan)
		plain := func(source string) string {
			return all(drawForComparing(source, inPlan).root, func(*html.Node) bool { return false })
		}
		if !differs {
			if plain(before) != plain(after) {
				t.Fatalf("they are said to be alike")
			}
			return
		}
		root := fragment(drawn)[0]
		now := all(root, func(n *html.Node) bool {
			class := attribute(n, "class")
			return class == "cut" || strings.Contains(class, "dropped") || strings.Contains(class, "in-source") ||
				n.DataAtom == atom.Summary && attribute(n.Parent, "class") == "unchanged"
		})
		if now != plain(after) {
			t.Fatalf("without what is removed it reads %s, want %s", now, plain(after))
		}
		shown := all(root, func(*html.Node) bool { return false })
		for _, old := range word.FindAllString(drawForComparingText(before), -1) {
			if !strings.Contains(shown, old) {
				t.Fatalf("the earlier word %s is nowhere in %s", old, shown)
			}
		}
	})
}

func drawForComparingText(source string) string { return marked(drawForComparing(source, inPlan).root) }
