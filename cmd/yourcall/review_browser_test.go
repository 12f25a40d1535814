package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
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
func (b *tab) comments(keys, words string) {
	b.t.Helper()
	b.keys(keys + words + "\r")
	b.until(fmt.Sprintf(`$$(".comment textarea:not(:focus)").some(field => JSON.parse(field.dataset.text).endsWith(%q))`, words))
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
	w := newWorld(t)
	path := filepath.Join(w.project, "docs", "plan.md")
	w.write(path, refundsPlan)
	claude, b := w.browse(object{"title": "The plan", "file": "docs/plan.md"})
	b.see("#round", "table today, which makes every report scan all orders.")

	// A selection is as narrow as the source's lines, and words typed at once land in the field.
	b.selectText("makes every", "report")
	b.comments("c", "Which reports, sir?")
	b.see(".comment", "line 4", "which makes every report")
	b.dragGutter("[data-from='10']", "[data-from='11']")
	b.doubleClick("[data-do=comment-lines]")
	b.keys("That locks the table.\r")
	b.keys("jjx" + "]jr")
	b.holds(".suggest textarea:focus", "DROP TABLE refunds;")
	b.keys(" -- later\r" + "GcA mistake.\rX" + "cWhy a week?\r" + "2")
	b.see("#review", "Request changes, with 5 comments", "docs/plan.md:10-11", "2. Backfill in one transaction.")
	b.keys("s")
	answers := claude.call("wait_for_feedback", `{}`)
	contains(t, answers,
		"T1 C1 docs/plan.md:4\n| which makes every report\n> Which reports, sir?",
		"T1 C2 docs/plan.md:10-11\n| 2. Backfill in one transaction.\n| 3. Switch the readers.\n> That locks the table.",
		"[User struck via browser]", "T1 C3 docs/plan.md:12\n| 4. Send a mail",
		"T1 C4 docs/plan.md:21\n| DROP TABLE refunds;\n> DROP TABLE refunds; -- later", "T1 C5 docs/plan.md:25")
	lacks(t, answers, "A mistake")

	b.see("#comment-T1-C5", "Sent")
	const place = `$("#comment-T1-C5").getBoundingClientRect().top`
	before := b.eval(place)
	w.write(path, strings.NewReplacer("## Steps", "## Goal\n\nFast reports.\n\n## Steps",
		"in one transaction", "in batches", "4. Send a mail to every customer.\n", "").Replace(refundsPlan))
	contains(t, claude.call("update_threads", object{"ack": receipt(t, answers), "threads": []object{{
		"id": "T1", "message": "Revised as you asked.", "comments": []object{{"id": "C1", "reply": "The monthly ones."}},
	}}}), "Untouched: C4, C5.")
	b.see("#newer", "Round 2 is here")
	if lacks(t, b.eval(`$("#reader").innerText`), "in batches"); b.eval(place) != before {
		t.Fatal("the new round moved the text")
	}

	// An answer to the version on screen is held.
	b.keys("\x1b1ss")
	b.see("#toast", "T1 changed, and stayed behind")
	b.keys("uv")
	b.see("#outcome", "Revised as you asked.", "2 untouched", "2 changed", "1 answered")
	b.see("#round.since", "+Fast reports.")
	b.see("#comment-T1-C1", "Answered", "The monthly ones.")
	b.see("#comment-T1-C2", "Changed", "-2. Backfill in one transaction.", "+2. Backfill in batches.")
	b.see("#comment-T1-C3", "Its text is gone", "Send a mail")
	b.keys(".a.a.a")
	b.see("#outcome", "3 accepted")
	b.doubleClick("#comment-T1-C4 [data-do=accept]")
	b.see("#outcome", "4 accepted")
	b.keys("d")
	b.until(`$("#comment-T1-C5").closest(".margin")?.previousElementSibling.matches("p[data-from='28']")`)
	b.click("#comment-T1-C5 [data-do=repeat]")
	b.keys("1")
	b.see("#review", "Approve, with 1 comment", "C5 again")
	b.keys("s")
	contains(t, claude.call("wait_for_feedback", `{}`), "'Approve'", "C5 docs/plan.md:28", "> Why a week?")

	page := filepath.Join(w.userDir, "session.html")
	w.write(page, w.run("export", "--format", "html"))
	b.visit("file://" + page)
	b.see(".reviewed", "This is round 2.", "Backfill in batches.")
	b.see(".listed-comment", "C1", "docs/plan.md:4", "which makes every report", "The monthly ones.")
}

func TestWhatIsUncommittedIsReviewedInTheBrowser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	code := filepath.Join(w.project, "api", "refunds.go")
	w.write(code, numberedLines(120))
	w.commit("Work so far")
	changed := strings.NewReplacer("v50 = 50\n", "v50 = 51\n", "var v100 = 100\n", "").Replace(numberedLines(120))
	w.write(code, changed)
	w.write(filepath.Join(w.project, "go.sum"), "a checksum\n")
	w.write(filepath.Join(w.project, "logo.png"), "\x89PNG\x00")
	w.write(filepath.Join(w.project, "new \"file\".txt"), "Hello.\n")
	claude := w.agent("claude-code")
	claude.poll()
	w.mirror()
	b := w.browser()

	b.keys("Rnosuch\r")
	b.see("#start-dialog", "no file nosuch")
	b.keys("\b\b\b\b\b\b\r")
	b.see("#round", "4 files", "generated", "new, binary", "+var v50 = 51")
	lacks(t, b.eval(`$("#round").innerText`), "a checksum", "v30")

	b.click(".gap .up")
	b.see("#round", "v27 = 27")
	b.dragGutter("[data-from='49']", "[data-from='50']")
	b.keys("cOff by one?\r" + "]cKeep this.\r" + "}+")
	b.see("#round", "a checksum")
	b.comments("m"+"onew\r"+"r", "And welcome.")
	b.see("#round-bar", "1 read")
	b.until(`$$(".noted").map(badge => badge.textContent).join() === "2,,,1"`)
	b.click("[data-do=split]")
	b.until(`$(".pair > .removed + .added")?.parentElement.nextElementSibling.querySelector("textarea")?.value === "Off by one?"`)
	b.dragGutter(".pair > .removed", ".pair > .removed")
	b.click("[data-do=strike]")
	b.keys("2s")
	answers := claude.call("wait_for_feedback", `{}`)
	contains(t, answers, "api/refunds.go:49-50\n| var v49 = 49\n| var v50 = 51\n> Off by one?", "api/refunds.go:50 (old)\n| var v50 = 50",
		"api/refunds.go:100 (old)\n| var v100 = 100\n> Keep this.", "new \"file\".txt:1\n| Hello.\n> Hello.And welcome.")

	b.until(`!$("dialog[open]")`)
	w.write(code, strings.Replace(changed, "v50 = 51", "v50 = 52", 1))
	claude.call("update_threads", object{"ack": receipt(t, answers), "threads": []object{{"id": "T1", "message": "Done."}}})
	b.click("[data-do=take]")
	b.see("#round.since", "1 file", "-var v50 = 51", "+var v50 = 52")
	b.dragGutter("#round .pair > .removed", "#round .pair > .removed")
	b.keys("r")
	b.holds(".suggest textarea:focus", "var v50 = 51") // A line that the round removed can be pointed at too.
	b.keys("\x1b")
	b.see(".text > .strays", "new \"file\".txt:1", "Untouched") // Its file has not changed, and it must not pass unseen.

	b.keys("\x1bQIs s or 1 safe here?\r")
	b.see("#thread-T2", "Is s or 1 safe here?")
	contains(t, claude.call("wait_for_feedback", `{}`), "[User asked via browser]", "> Is s or 1 safe here?")
}

func TestEveryTextOfAThreadTakesCommentsThatFollowIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(filepath.Join(w.project, "a.go"), numberedLines(20))
	w.commit("Work so far")
	diagrams := "```mermaid\nflowchart LR\nPAY[First #8238;] --> B\n```\n\n```mermaid\nflowchart LR\nPAY[Second] --> C\n```\n"
	body := "Some words.\n\n## Risks\n\nLate.\n\n" + diagrams
	claude, b := w.browse(object{"title": "All", "body": body, "location": "a.go:7", "options": []object{
		{"label": "One", "description": "Plain.", "pros": []string{"Cheap"}, "cons": []string{"Slow"}}, {"label": "Two", "body": "Drawn *well*."},
	}})
	b.needLibraries()
	claude.call("update_threads", object{"threads": []object{{"id": "T1", "message": "Line one.\nLine two.", "commit": "HEAD"}}})
	b.see(".canvas", "‹U+202E›")
	b.click(".canvas [data-anchor=PAY-2]")
	b.comments("", "Node.")
	b.dragGutter(".named", ".named")
	b.comments("c", "Location.")
	b.selectText("Slow", "Slow")
	b.comments("c", "Con.")
	b.selectText("Drawn", "well")
	b.comments("c", "Option.")
	b.selectText("Line two", "two")
	b.comments("c", "Message.")
	b.dragGutter("#commit [data-from='3']", "#commit [data-from='3']")
	b.comments("c", "Fix.")
	b.click(".anchor[data-anchor=risks]")
	b.keys("Head")
	b.holds(".comment textarea:focus", "Head")

	// The agent rewrites the body under the person's hands.
	claude.call("update_threads", object{"threads": []object{{"id": "T1", "body": "## Risks\n\nEarly.\n\n" + body}}})
	b.see(".comment:focus-within", "#risks-2")
	b.comments("", "ing.")
	b.see("#held", "rewrote the text")
	b.keepAnswer()
	b.keys("ss")
	contains(t, claude.call("wait_for_feedback", `{}`), "T1#PAY-2\n> Node.", "a.go:7\n| var v7 = 7\n> Location.", "| - Slow\n> Con.",
		"option 2, line 1\n| Drawn *well*.\n> Option.", "message 1, line 2\n| Line two.\n> Message.", "a.go:3\n| var v3 = 3\n> Fix.",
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
			w := newWorld(t)
			plan := readFile(t, path)
			w.write(filepath.Join(w.project, "plan.md"), plan)
			claude, b := w.browse(object{"title": "The plan", "file": "plan.md"})
			covered := b.eval(`"," + $$("#round [data-from]:not(svg *)").flatMap(({dataset: {from, to = from}}) =>
				Array.from({length: to - from + 1}, (_, i) => +from + i)) + ","`)
			for i, line := range strings.Split(plan, "\n") {
				hasWords := strings.Trim(line, " \t\r|:->") != "" && !strings.HasPrefix(strings.TrimSpace(line), "```")
				if hasWords && !strings.Contains(covered, fmt.Sprintf(",%d,", i+1)) {
					t.Errorf("line %d takes no comment: %s", i+1, line)
				}
			}
			b.keys("c]jcFirst.\r" + "GcLast.\r" + "2s")
			answers := claude.call("wait_for_feedback", `{}`)
			lines := strings.Split(strings.TrimSpace(plan), "\n")
			last := strings.TrimSpace(b.eval(`$$("#round [data-marked]").at(-1).dataset.from`))
			b.until(`!$("dialog[open]")`)
			contains(t, answers, "> First.", "C2 plan.md:"+last)

			w.write(filepath.Join(w.project, "plan.md"), "A new first line.\n\n"+strings.Join(lines, "\n")+"\n")
			claude.call("post_threads", object{"ack": receipt(t, answers), "threads": []object{{"title": "The plan", "file": "plan.md"}}})
			b.click("[data-do=take]")
			b.see("#round.since", "+A new first line.")
			b.until(`$("#comment-T1-C2.untouched").closest(".margin").previousElementSibling.dataset.from > ` + last)
		})
	}
}
