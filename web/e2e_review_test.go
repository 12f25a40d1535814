package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

const refundsPlan = `# Move refunds to their own table

Refunds live in the orders table today,
which makes every report
scan all orders.

## Steps

1. Add the table.
2. Backfill in one transaction.
3. Switch the readers.
4. Send a mail to every customer.

| Step | Owner |
|---|---|
| Backfill | Nobody |

## Rollback

` + "```sql\nDROP TABLE refunds;\nVACUUM;\n```" + `

There is no way back after a week.
`

// comments presses keys that open a comment's field, types its words and ends it. It waits for that, since only keys take turns.
func comments(b *Tab, keys, words string) {
	b.T.Helper()
	b.Keys(keys + words + "\r")
	b.Until(fmt.Sprintf(`$$(".comment textarea:not(:focus)").some(field => JSON.parse(field.dataset.text).endsWith(%q))`, words))
}

// numberedLines returns a Go file whose line n declares vn.
func numberedLines(count int) string {
	var b strings.Builder
	for n := 1; n <= count; n++ {
		fmt.Fprintf(&b, "var v%d = %d\n", n, n)
	}
	return b.String()
}

func TestAPlanIsReviewedInTheBrowserThroughTwoRounds(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	path := filepath.Join(w.Project, "docs", "plan.md")
	w.Write(path, refundsPlan)
	claude, b := w.Browse(Object{"title": "The plan", "file": "docs/plan.md"})
	b.See("#round", "table today, which makes every report scan all orders.")

	// A selection is a phrase, and words typed at once land in the field.
	b.SelectText("makes every", "report")
	comments(b, "c", "Which reports, sir?")
	b.See(".comment", "“makes every report”")
	b.DragGutter("[data-from='10']", "[data-from='11']")
	b.DoubleClick("[data-do=comment-lines]")
	b.Keys("That locks the table.\r")
	b.Keys("jx" + "]jr")
	b.Holds(".suggest textarea:focus", "DROP TABLE refunds;")
	b.Keys(" -- later\r" + "GcA mistake.\rX" + "cWhy a week?\r" + "2")
	b.See("#sending", "Request changes, with 5 comments", "docs/plan.md:10-11", "2. Backfill in one transaction.")
	b.Keys("s")
	answers := claude.Call("wait_for_feedback", `{}`)
	Contains(t, answers,
		"T1 C1 docs/plan.md:4 (the words “makes every report”)", "> Which reports, sir?",
		"T1 C2 docs/plan.md:10-11\n| 2. Backfill in one transaction.\n| 3. Switch the readers.\n> That locks the table.",
		"[User struck via browser]", "T1 C3 docs/plan.md:12\n| 4. Send a mail",
		"T1 C4 docs/plan.md:21\n| DROP TABLE refunds;\n> DROP TABLE refunds; -- later", "T1 C5 docs/plan.md:25")
	Lacks(t, answers, "A mistake")

	b.See("#comment-T1-C5", "Sent")
	const place = `$("#comment-T1-C5").getBoundingClientRect().top`
	before := b.Eval(place)
	w.Write(path, strings.NewReplacer("## Steps", "## Goal\n\nFast reports.\n\n## Steps",
		"in one transaction", "in batches", "4. Send a mail to every customer.\n", "").Replace(refundsPlan))
	Contains(t, claude.Call("update_threads", Object{"ack": Receipt(t, answers), "threads": []Object{{
		"id": "T1", "message": "Revised as you asked.", "comments": []Object{{"id": "C1", "reply": "The monthly ones."}},
	}}}), "Untouched: C4, C5.")
	b.See("#newer", "Round 2 is here")
	if Lacks(t, b.Eval(`$("#reader").innerText`), "in batches"); b.Eval(place) != before {
		t.Fatal("the new round moved the text")
	}

	// An answer to the version on screen is held.
	b.Keys("\x1b1ss")
	b.See("#toast", "T1 changed, and stayed behind")
	b.Keys("u")
	b.See("#toast", "Undone")
	b.Keys("v")
	b.See("#outcome", "Revised as you asked.", "2 untouched", "2 changed", "1 answered")
	b.See("#round.since", "Fast reports.")
	b.Until(`$$("#round.since :is(.cut, ins)").map((mark) => mark.textContent).join().includes("one transaction,batches")`)
	b.See("#comment-T1-C1", "Answered", "The monthly ones.")
	b.See("#comment-T1-C2", "Changed")
	Lacks(t, b.Eval(`$("#comment-T1-C2").innerText + $("#comment-T1-C3").innerText`), "Backfill", "Send a mail")
	b.See(".dropped:has(+ .margin #comment-T1-C3)", "Send a mail")
	b.Click("[data-do=show-whole]")
	b.See("#comment-T1-C2", "-2. Backfill in one transaction.", "+2. Backfill in batches.")
	b.See("#comment-T1-C3", "Its text is gone", "Send a mail")
	b.Click("[data-do=show-changes]")
	b.See("#round.since", "Fast reports.")
	b.Keys("cg.a.a.a")
	b.See("#outcome", "3 accepted")
	b.DoubleClick("#comment-T1-C4 [data-do=accept]")
	b.See("#outcome", "4 accepted")
	b.Keys("d")
	b.Until(`$("#comment-T1-C5").closest(".margin")?.previousElementSibling.matches("p[data-from='28']")`)
	b.Click("#comment-T1-C5 [data-do=repeat]")
	b.Keys("\r1")
	b.See("#sending", "Approve, with 1 comment", "C5 again")
	b.Keys("s")
	Contains(t, claude.Call("wait_for_feedback", `{}`), "'Approve'", "C5 docs/plan.md:28", "> Why a week?")

	page := filepath.Join(w.UserDir, "session.html")
	w.Write(page, w.Run("export", "--format", "html"))
	b.Visit("file://" + page)
	b.See(".reviewed", "This is round 2.", "Backfill in batches.")
	b.See(".listed-comment", "C1", "docs/plan.md:4", "which makes every report", "The monthly ones.")
}

func TestWhatIsUncommittedIsReviewedInTheBrowser(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	code := filepath.Join(w.Project, "api", "refunds.go")
	w.Write(code, numberedLines(120))
	w.Commit("Work so far")
	changed := strings.NewReplacer("v50 = 50\n", "v50 = 51\n", "var v100 = 100\n", "").Replace(numberedLines(120))
	w.Write(code, changed)
	w.Write(filepath.Join(w.Project, "go.sum"), "a checksum\n")
	w.Write(filepath.Join(w.Project, "logo.png"), "\x89PNG\x00")
	w.Write(filepath.Join(w.Project, "new \"file\".txt"), "Hello.\n")
	claude := w.Agent("claude-code")
	claude.Poll()
	w.Mirror()
	b := w.Browser()

	b.Keys("Rnosuch\r")
	b.See("#start-dialog", "no file nosuch")
	b.Keys("\b\b\b\b\b\b\r")
	b.See("#round", "4 files", "generated", "new, binary", "+var v50 = 51")
	Lacks(t, b.Eval(`$("#round").innerText`), "a checksum", "v30")

	b.Click(".gap .up")
	b.See("#round", "v27 = 27")
	b.DragGutter("[data-from='49']", "[data-from='50']")
	b.Keys("cOff by one?\r" + "]cKeep this.\r" + "}+")
	b.See("#round", "a checksum")
	comments(b, "m"+"onew\r"+"jr", "And welcome.")
	b.See("#round-bar", "1 read")
	b.Until(`$$(".noted").map(badge => badge.textContent).join() === "2,2,1"`)
	b.Click("[data-do=split]")
	b.Until(`$(".pair > .removed + .added")?.parentElement.nextElementSibling.querySelector("textarea")?.value === "Off by one?"`)
	b.DragGutter(".pair > .removed", ".pair > .removed")
	b.Click("[data-do=strike]")
	b.See("#toast", "These lines are removed already.")
	comments(b, "c", "Why?")
	b.Keys("2s")
	answers := claude.Call("wait_for_feedback", `{}`)
	Contains(t, answers, "api/refunds.go:49-50 and 49-50 (old)\n|  var v49 = 49\n| -var v50 = 50\n| +var v50 = 51\n> Off by one?", "api/refunds.go:50 (old)\n| var v50 = 50\n> Why?",
		"api/refunds.go:100 (old)\n| var v100 = 100\n> Keep this.", "new \"file\".txt:1\n| Hello.\n> Hello.And welcome.")

	b.Until(`!$("dialog[open]")`)
	w.Write(code, strings.Replace(changed, "v50 = 51", "v50 = 52", 1))
	claude.Call("update_threads", Object{"ack": Receipt(t, answers), "threads": []Object{{"id": "T1", "message": "Done."}}})
	b.Click("[data-do=take]")
	b.See("#round.since", "1 file", "-var v50 = 51", "+var v50 = 52")
	b.DragGutter("#round .pair > .removed", "#round .pair > .removed")
	b.Keys("c")
	b.See(".comment:focus-within", "var v50 = 51") // A line that the round removed can be pointed at too.
	b.Keys("\x1b")
	b.See(".text > .strays", "new \"file\".txt:1", "Untouched") // Its file has not changed, and it must not pass unseen.

	b.Keys("\x1bQIs s or 1 safe here?\rs")
	b.See("#toast", "Sent your question, as T2.")
	Contains(t, claude.Call("wait_for_feedback", `{}`), "[User asked via browser]", "> Is s or 1 safe here?")
}

func TestEveryTextOfAThreadTakesCommentsThatFollowIt(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Write(filepath.Join(w.Project, "a.go"), numberedLines(20))
	w.Commit("Work so far")
	diagrams := "```mermaid\nflowchart LR\nPAY[First #8238;] --> B\n```\n\n```mermaid\nflowchart LR\nPAY[Second] --> C\n```\n"
	body := "Some words.\n\n## Risks\n\nLate.\n\n" + diagrams
	claude, b := w.Browse(Object{"title": "All", "body": body, "location": "a.go:7", "options": []Object{
		{"label": "One", "description": "Plain.", "pros": []string{"Cheap"}, "cons": []string{"Slow"}}, {"label": "Two", "body": "Drawn *well*."},
	}})
	b.NeedLibraries()
	claude.Call("update_threads", Object{"threads": []Object{{"id": "T1", "message": "Line one.\nLine two.", "commit": "HEAD"}}})
	b.See(".canvas", "‹U+202E›")
	b.Click(".canvas [data-anchor=PAY-2]")
	comments(b, "", "Node.")
	b.DragGutter(".named", ".named")
	comments(b, "c", "Location.")
	b.SelectText("Slow", "Slow")
	comments(b, "c", "Con.")
	b.SelectText("Drawn", "well")
	comments(b, "c", "Option.")
	b.SelectText("Line two", "two")
	comments(b, "c", "Message.")
	b.DragGutter("#commit [data-from='3']", "#commit [data-from='3']")
	comments(b, "c", "Fix.")
	b.Click(".anchor[data-anchor=risks]")
	b.Keys("Head")
	b.Holds(".comment textarea:focus", "Head")

	// The agent rewrites the body under the person's hands.
	claude.Call("update_threads", Object{"threads": []Object{{"id": "T1", "body": "## Risks\n\nEarly.\n\n" + body}}})
	b.See(".comment:focus-within", "#risks-2")
	comments(b, "", "ing.")
	b.See("#held", "rewrote the text")
	keepAnswer(b)
	b.Keys("ss")
	Contains(t, claude.Call("wait_for_feedback", `{}`), "T1#PAY-2 (the node PAY", ")\n> Node.", "a.go:7\n| var v7 = 7\n> Location.", "| - Slow\n> Con.",
		"option 2, line 1 (the words “Drawn *well*”)", "> Option.", "message 1, line 2 (the words “Line two”)", "| Line two.\n> Message.", "a.go:3\n| var v3 = 3\n> Fix.",
		"T1#risks-2\n> Heading.")
}

func TestEveryLineOfThePublicPlansCanBePointedAt(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("YOURCALL_CASES"), "plans", "*.md"))
	if len(paths) == 0 {
		t.Skip("skipped: YOURCALL_CASES names no folder of plans")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			w := NewWorld(t)
			plan := ReadFile(t, path)
			w.Write(filepath.Join(w.Project, "plan.md"), plan)
			claude, b := w.Browse(Object{"title": "The plan", "file": "plan.md"})
			covered := b.Eval(`"," + $$("#round [data-from]:not(svg *)").flatMap(({dataset: {from, to = from}}) =>
				Array.from({length: to - from + 1}, (_, i) => +from + i)) + ","`)
			for i, line := range strings.Split(plan, "\n") {
				hasWords := strings.Trim(line, " \t\r|:->") != "" && !strings.HasPrefix(strings.TrimSpace(line), "```")
				if hasWords && !strings.Contains(covered, fmt.Sprintf(",%d,", i+1)) {
					t.Errorf("line %d takes no comment: %s", i+1, line)
				}
			}
			b.Keys("c]jcFirst.\r" + "GcLast.\r" + "2s")
			answers := claude.Call("wait_for_feedback", `{}`)
			lines := strings.Split(strings.TrimSpace(plan), "\n")
			last := strings.TrimSpace(b.Eval(`$$("#round [data-marked]").at(-1).dataset.from`))
			b.Until(`!$("dialog[open]")`)
			Contains(t, answers, "> First.", "C2 plan.md:"+last)

			w.Write(filepath.Join(w.Project, "plan.md"), "A new first line.\n\n"+strings.Join(lines, "\n")+"\n")
			claude.Call("post_threads", Object{"ack": Receipt(t, answers), "threads": []Object{{"title": "The plan", "file": "plan.md"}}})
			b.Click("[data-do=take]")
			b.See("#round.since .fresh", "A new first line.")
			b.Until(`$("#comment-T1-C2.untouched").closest(".margin").previousElementSibling.dataset.from > ` + last)
		})
	}
}

func TestTheBrowserSaysThatTheFilesHaveChanged(t *testing.T) {
	w := HarmlessChange(t)
	_, b := w.Browse(Object{"title": "The change", "diff": "uncommitted"})
	b.See("#round", "+harmless")
	Eventually(t, "the round to count as shown", func() bool { return w.Snapshot().Drafts.Shown("T1") == 1 })
	w.MakeHarmful()
	b.See("#newer", "a.sql has changed since this round.")
	b.Keys("v")
	b.See("#round", "Round 2", "-harmless", "+DROP TABLE users")
	b.Until(`!$("#newer")`)
}
