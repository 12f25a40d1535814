package tui

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

const smallPlan = `# Move orders

We move the orders
to a table of their own.

## Steps

- Add the table.
- Backfill in one transaction.
- Drop the column.

| risk | size |
|---|---|
| locks | large |

` + "```sql\nSELECT 1;\nSELECT 2;\n```\n"

// reviewOf is a pane in which the agent has posted that file.
func reviewOf(t testing.TB, name, text string) *fixture {
	t.Helper()
	return newFixture(t).resize(80, 45).file(name, text).agentDoes(state.Post{Title: "The plan", File: name}).rest()
}

// comments checks the unsent comments on disk, written as "plan.md:3-4 strike words; …".
func (d *fixture) comments(want string) *fixture {
	d.t.Helper()
	var got []string
	snap := d.disk()
	for _, t := range snap.Staged() {
		for _, c := range snap.Drafts.Of(t.ID).Comments {
			got = append(got, look.Join(" ", c.Where(), string(c.Kind), c.Text))
		}
	}
	equal(d.t, strings.Join(got, "; "), want)
	return d
}

// rowOf returns the first row of the screen that has the text, or -1.
func (d *fixture) rowOf(text string) int {
	return slices.IndexFunc(strings.Split(d.screen(), "\n"), func(row string) bool { return strings.Contains(row, text) })
}

// cursorOn checks that the first row with the cursor's mark has that text.
func (d *fixture) cursorOn(text string) *fixture {
	d.t.Helper()
	if row := d.rowOf("▌"); row < 0 || !strings.Contains(strings.Split(d.screen(), "\n")[row], text) {
		d.t.Fatalf("want the cursor on %q:\n%s", text, d.screen())
	}
	return d
}

func TestKeysInAReviewedFile(t *testing.T) {
	for keys, want := range map[string]string{
		"ccTitle<enter>":                      "plan.md:1 Title",
		"cj<enter>Why?<enter>":                "plan.md:3-4 Why?",
		"c]jjx":                               "plan.md:9 strike",
		"c]jjxx":                              "",
		"c]jjxcToo slow<enter>":               "plan.md:9 strike Too slow",
		"c]jvjjcAll<enter>":                   "plan.md:8-10 All",
		"c]jjjKKx":                            "plan.md:8-10 strike",
		"c]jvj<esc>cOne<enter>":               "plan.md:9 One",
		"c]jr Now.<enter>":                    "plan.md:8 suggest - Add the table. Now.",
		"c]jr<enter>":                         "",
		"c]jr<esc>":                           "",
		"c/locks<enter>cHow long?<enter>":     "plan.md:14 How long?",
		"/select<enter>ncTwo<enter>":          "plan.md:18 Two",
		"/select<enter>nNcOne<enter>":         "plan.md:17 One",
		"c/select<esc>cBack<enter>":           "plan.md:1 Back",
		"cGcEnd<enter>gcStart<enter>":         "plan.md:18 End; plan.md:1 Start",
		"costeps<enter>cHere<enter>":          "plan.md:6 Here",
		"cjcOne<enter>c more<enter>":          "plan.md:3-4 One more",
		"cjcOne<enter>G<tab>c more<enter>":    "plan.md:3-4 One more",
		"cjcOne<enter>X":                      "",
		"cjcOne<enter>Xu":                     "plan.md:3-4 One",
		"cjcOne<enter><tab>c<ctrl+u><enter>x": "plan.md:3-4 strike",
		"cjcKept<esc>":                        "plan.md:3-4 Kept",
		"fdThere<enter>":                      "plan.md:8 There",
		"c]jvffx":                             "plan.md:8-10 strike",
		"c]jcOne<enter>JcTwo<enter>":          "plan.md:8 One; plan.md:8-9 Two",
		"c]jxjjx<tab>X":                       "plan.md:8 strike",
		"c]jjcOne<enter><esc><tab>c!<enter>s": "plan.md:9 One!",
	} {
		t.Run(keys, func(t *testing.T) { reviewOf(t, "plan.md", smallPlan).keys(keys).comments(want) })
	}
}

func TestEveryTextOfAThreadTakesComments(t *testing.T) {
	p := design()
	p.Location = "a.go:2"
	p.Body = "## Flow\n\nOnce only.\n\n```mermaid\nflowchart LR\nPAY[Payment] --> BILL[Billing]\n```\n\n```mermaid\nflowchart LR\nPAY[Again]\n```"
	p.Options[1].Body = "# Cost\n\nA new store."
	for words, want := range map[string]string{
		"Flow": "#flow", "once only": "line 3", "var limit": "a.go:2", "the truth": "option 2, description, line 1",
		"relay": "option 1, description, line 2", "full history": "option 2, description, line 2", "new store": "option 2, line 3",
		"Cost": "#option-2-cost", "Second": "message 1, line 3", "mended": "a.go:1", "broken": "a.go:1 (old)",
		"Billing<enter>n/": "#BILL", "Again<enter>n/": "#PAY-2",
	} {
		t.Run(want, func(t *testing.T) {
			d := newFixture(t).file("a.go", "package a\nvar limit = 3\n")
			d.agentDoes(p, state.Update{Thread: "T1", Message: "First.\n\nSecond.", Commit: d.commit("broken\n", "mended\n")}).rest()
			d.keys("c/" + words + "<enter>cWords<enter>").sees("┃ ✎ ").comments(want + " Words")
			if strings.HasPrefix(want, "#PAY") {
				d.sees("┃ ✎ #PAY-2")
			}
		})
	}
}

func TestTheEditorStandsUnderItsLines(t *testing.T) {
	d := reviewOf(t, "plan.md", longPlan()).keys("cGcOne<ctrl+j>Two")
	equal(t, d.rowOf("Comment on plan.md:150"), d.rowOf("Step 150 ")+1)
	equal(t, d.View().Cursor.Y, d.rowOf("┃ Two"))
	d.resize(50, 12).sees("Step 150 ", "┃ Two").keys("<enter>").comments("plan.md:150 One\nTwo")
}

func TestAPasteInTheTextIsAComment(t *testing.T) {
	d := reviewOf(t, "plan.md", smallPlan).keys("cj")
	d.feed(tea.PasteMsg{Content: "1ss"})
	d.keys("<enter>").comments("plan.md:3-4 1ss").told("")
}

func TestAClickPutsTheCursorThereAndMovesNothing(t *testing.T) {
	d := reviewOf(t, "plan.md", longPlan()).agentDoes(finding("Other")).rest().keys("<esc>")
	row := d.rowOf("Step 9 ")
	d.feed(tea.MouseClickMsg{X: 20, Y: row, Button: tea.MouseLeft})
	equal(t, d.rest().cursorOn("Step 9 ").rowOf("Step 9 "), row)
	d.keys("x").comments("plan.md:9 strike")
}

func TestTheCursorStartsWhereThePersonReadsAndSurvivesAResize(t *testing.T) {
	d := reviewOf(t, "plan.md", longPlan()).keys("<space><space>c").seesNo("Step 9 ")
	equal(t, d.rowOf("▌") < 5, true)
	d.keys("/step 128 <enter>").cursorOn("Step 128 ")
	d.resize(40, 20).cursorOn("Step 128 ").resize(160, 50).cursorOn("Step 128 ")
}

func TestALongThreadTakesTheWholePane(t *testing.T) {
	long := state.Post{Title: "Long", Body: longPlan()}
	newFixture(t, long, finding("Short")).keys("c").seesNo("NEEDS").sees("1 more to answer").
		keys("<esc>").sees("NEEDS").keys("jc").sees("NEEDS").cursorOn("About Short.")
}

func TestASecondSlashFiltersFromAReview(t *testing.T) {
	d := reviewOf(t, "plan.md", smallPlan).agentDoes(finding("Other")).rest()
	d.keys("//other<enter>1").staged("T2=Fix")
}

func TestKeysMeantForATextThatIsNotThereAnswerNothing(t *testing.T) {
	newFixture(t, state.Post{Title: "Bare", QuickReplies: []string{"Yes"}}).keys("c").sees("no text to comment on").staged("")
}

func TestTheCodeComesBeforeTheSuggestedChange(t *testing.T) {
	d := newFixture(t).file("a.go", "var limit = 3\n")
	d.agentDoes(state.Post{Title: "Low", Location: "a.go:1", Body: "It is too low.\n\nTry:\n\n```diff\n+var limit = 9\n```"}).rest()
	equal(t, slices.IsSorted([]int{0, d.rowOf("too low"), d.rowOf("limit = 3"), d.rowOf("Try:"), d.rowOf("limit = 9")}), true)
}

func TestALocationFollowsItsLinesButNotFromUnderTheCursor(t *testing.T) {
	d := newFixture(t).file("a.go", "one\ntwo\n").agentDoes(state.Post{Title: "Two", Location: "a.go:2"}).rest().keys("cj")
	d.file("a.go", "zero\none\ntwo\n").Pages.Expire()
	d.keys("x").cursorOn("2 ┃ two").keys("<esc>").sees("Now at a.go:3", "3 ┃ two", "✎ strike out").keys("s").sees("a.go:3 strike out").keys("<esc>")
	d.file("a.go", "zero\none\nthree\n").Pages.Expire()
	d.keys("g").sees("have changed since", "2 ┃ two")
}

func TestTheFixInFullScreenLeadsToItsLines(t *testing.T) {
	d := newFixture(t, findings(1)...)
	d.agentDoes(state.Update{Thread: "T1", Commit: d.commit("broken\n", "mended\n")}).rest().keys("vcjjcGood<enter>").comments("a.go:1 Good")
}

// longPlan has 150 lines. Each that has words says its number, and every ninth is too long for one row.
func longPlan() string {
	var b strings.Builder
	for n := 1; n <= 150; n++ {
		switch {
		case n%15 == 1:
			fmt.Fprintf(&b, "## Step %d of the plan\n", n)
		case n%15 == 2 || n%15 == 0 && n < 150:
			b.WriteString("\n")
		case n%9 == 0:
			fmt.Fprintf(&b, "- Step %d takes more words than the others do, since there is a good deal more to be said about it.\n", n)
		default:
			fmt.Fprintf(&b, "- Step %d is short.\n", n)
		}
	}
	return b.String()
}

func TestSevenCommentsTakeThirtyKeys(t *testing.T) {
	var numbers []int
	for i, text := range strings.Split(longPlan(), "\n") {
		if text != "" {
			numbers = append(numbers, i+1)
		}
	}
	cases := [][]int{{1, 3, 4, 5, 6, 7, 8}, {143, 144, 146, 147, 148, 149, 150}, {1, 25, 50, 76, 100, 125, 150}}
	for seed := range uint64(12) {
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(numbers), func(i, j int) { numbers[i], numbers[j] = numbers[j], numbers[i] })
		cases = append(cases, slices.Sorted(slices.Values(numbers[:7])))
	}
	for _, targets := range cases {
		d, count := reviewOf(t, "plan.md", longPlan()), 0
		press := func(keys string) {
			count += len(keysOf(keys))
			d.keys(keys)
		}
		press("c")
		for _, n := range targets {
			// Like a person, the test goes only by what is on the screen.
			words := fmt.Sprintf("Step %d ", n)
			row := func() int {
				return slices.IndexFunc(strings.Split(d.screen(), "\n")[2:], func(row string) bool { return strings.Contains(row, words) })
			}
			for row() < 0 && count < 99 {
				press("<space>")
			}
			press("f")
			press(strings.Split(d.screen(), "\n")[2+row()][:1])
			d.keys("These words are not counted.")
			press("<enter>")
		}
		press("2s")
		var got []int
		for _, f := range d.disk().Feedback[1:] {
			got = append(got, f.Place.From)
		}
		if !slices.Equal(got, targets) || count > 30 {
			t.Errorf("%d keys sent comments on %v, want at most 30 for %v", count, got, targets)
		}
		t.Log(count, "keys for", targets)
	}
}
