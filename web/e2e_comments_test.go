package web_test

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// untilPainted waits until a highlight is on just those words, with a bar between them.
func untilPainted(b *Tab, highlight, words string) {
	b.T.Helper()
	b.Until(`[...CSS.highlights.get("` + highlight + `") ?? []].join("|") === "` + words + `"`)
}

func TestPhrasesOfOneParagraphAreCommentsOfTheirOwn(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("plan.md", "# Plan\n\nKeep rows for thirty days, mail **every** customer, drop the index, and keep logs for `one` year, or *thirty* days.\n\nLast words.\n")
	claude, b := w.Browse(Object{"title": "The plan", "file": "plan.md"})
	b.SelectText("thirty", "days")
	comments(b, "c", "A week.")
	b.DoubleClick("#round em")
	comments(b, "c", "This one.")
	b.SelectText("mail", "customer")
	b.Click("#pointing [data-do=strike]")
	comments(b, "", "Spam.")
	b.SelectText("drop", "index")
	b.Keys("r")
	b.Holds(".suggest textarea:focus", "drop the index")
	b.Keys(strings.Repeat("\b", len("drop the index")) + "\r")
	untilPainted(b, "struck", "mail every customer|drop the index")
	b.Until(`[...CSS.highlights.get("phrase")].map(range => range.startContainer.parentElement.tagName).join() === "P,EM" && !$("[data-marked]")`)

	b.Keys("2")
	b.See("#sending", "Request changes, with 4 comments", "the words “drop the index” · Strike out")
	b.Keys("s")
	Contains(t, claude.Call("wait_for_feedback", `{}`), "C1 plan.md:3 (the words “thirty days”", "> A week.", "> This one.",
		"[User struck via browser] #3 T1 C2 plan.md:3 (the words “mail **every** customer”)", "> Spam.", "[User struck via browser] #4 T1 C3 plan.md:3 (the words “drop the index”)")
}

func TestFilesRevertsQuestionsAndRepliesSayWhatIsMeant(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("a.go", numberedLines(200))
	w.Put("before.txt", "The same.\n")
	w.Commit("Start")
	changed := numberedLines(200)
	for _, n := range []string{"10", "50", "90", "130", "170"} {
		changed = strings.Replace(changed, "= "+n+"\n", "= -"+n+"\n", 1)
	}
	w.Put("a.go", changed)
	w.Git("mv", "before.txt", "renamed.txt")
	w.Put("logo.png", "\x89PNG\x00")
	claude, b := w.Browse(Object{"title": "The change", "diff": "uncommitted"})
	b.See("#round", "-var v10 = 10")

	comments(b, "c]Bc", "It was right.")
	b.Keys("]B")
	comments(b, "]Jc", "Why negative?")
	comments(b, "}c", "Too large.")
	b.Click(fileAt("renamed.txt") + " [data-do=comment-on-file]")
	comments(b, "", "Keep the name.")

	// A question leaves by itself, and its answer moves nothing.
	b.DragGutter(".added[data-from='130']", ".added[data-from='130']")
	b.Keys("QIs s or 1 safe?\r")
	b.See("#sending", "Is s or 1 safe?", "Only this question")
	Lacks(t, b.Eval(`$("#sending").innerText`), "Too large.")
	b.Keys("s")
	asked := claude.Call("wait_for_feedback", `{}`)
	Contains(t, asked, "[User asked via browser] #1 T1 C1 a.go:130", "| var v130 = -130\n> Is s or 1 safe?")
	Lacks(t, asked, "Too large.")
	b.Until(`!$("dialog[open]") && $("[data-from='130']").dataset.cursor === "head"`)
	b.Keys("gjjjjjj")
	const height = `$("[data-cursor=head]").getBoundingClientRect().top`
	b.Until(AtRest)
	before := b.Eval(height)
	claude.Call("update_threads", Object{"ack": Receipt(t, asked), "threads": []Object{{"id": "T1", "comments": []Object{{"id": "C1", "reply": "Quite safe."}}}}})
	b.See("#toast", "The agent answered C1.")
	if after := b.Eval(height); after != before {
		t.Fatalf("the answer moved the cursor's line from %s to %s", before, after)
	}
	b.Click("#toast button")
	untilInWindow(b, "#comment-T1-C1 .answer")

	b.Keys("2s")
	answers := claude.Call("wait_for_feedback", `{}`)
	Contains(t, answers, "[User asked to revert via browser] #3 T1 C2 a.go:10 and 10 (old)\n| -var v10 = 10\n| +var v10 = -10\n> It was right.", "C3 a.go:50 and 50 (old)",
		"C4 a.go:90 and 90 (old)\n| -var v90 = 90\n| +var v90 = -90\n> Why negative?", "logo.png (the whole file)\n> Too large.", "renamed.txt (the whole file)\n> Keep the name.")

	b.Until(`!$("dialog[open]")`)
	w.Put("a.go", strings.NewReplacer("= -10\n", "= 10\n", "= -50\n", "= -51\n").Replace(changed))
	claude.Call("update_threads", Object{"ack": Receipt(t, answers), "threads": []Object{{"id": "T1", "comments": []Object{{"id": "C4", "reply": "They are debts."}}}}})
	b.Click("[data-do=take]")
	b.See("#comment-T1-C2", "Reverted", "It is back as it was.")
	b.See("#comment-T1-C3", "Not reverted")
	b.Click("#comment-T1-C4 [data-do=reply-to-comment]")
	comments(b, "", "Then say so.")
	b.See("#comment-T1-C4", "Why negative?", "They are debts.")
	b.Keys("1")
	b.See("#sending", "Approving with 2 comments untouched, 1 change not reverted and 3 of 3 files unread.")
	b.Keys("s")
	Contains(t, claude.Call("wait_for_feedback", `{}`), "C4 a.go:90", "> Then say so.")
	b.See("#chat", "1 question in the text")

	page := filepath.Join(w.UserDir, "session.html")
	w.Write(page, w.Run("export", "--format", "html"))
	b.Visit("file://" + page)
	b.See("main", "Is s or 1 safe?", "Quite safe.", "Revert", "the whole file", "They are debts.", "Then say so.")
}

func TestWhatChangedInAPlanTakesCommentsOnBothVersions(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	filler := strings.Repeat("Filler.\n\n", 5)
	plan := "# Plan\n\nKeep the old rows for thirty days at most.\n\nMail every customer\nabout it.\n\nIt stays.\n\nDrop the index.\n\nSo does this.\n\n" +
		"## Risks\n\n" + filler + "## Rollback\n\nRestore the\nbackup.\n\n" + filler
	w.Put("plan.md", plan)
	claude, b := w.Browse(Object{"title": "The plan", "file": "plan.md"})
	b.See("#round", "thirty")
	w.Put("plan.md", strings.NewReplacer("thirty", "seven", "Mail every customer\nabout it.\n\n", "", "Drop the index.\n\n", "").Replace(plan))
	claude.Call("update_threads", `{"threads":[{"id":"T1","message":"Shorter."}]}`)
	b.Click("[data-do=take]")

	b.SelectText("rows for", "days")
	comments(b, "c", "Too short.")
	untilPainted(b, "phrase", "rows for thirtyseven days")
	b.DragGutter(".dropped[data-was='5']", ".dropped[data-was='5']")
	comments(b, "c", "Who tells them?")
	Lacks(t, b.Eval(`$(".dropped[data-was='5'] + .margin").innerText`), "Mail every", "is gone")
	b.DragGutter(".dropped[data-was='10']", ".dropped[data-was='10']")
	b.Click("#pointing [data-do=revert]")
	comments(b, "", "It must go.")
	b.Until(`$(".dropped[data-was='10'] + .margin .revert")`)

	// The outline and the search open what is folded.
	const fold = `$("details.unchanged")`
	b.Until(`!` + fold + `.open`)
	b.Keys("oRollback\r")
	untilInWindow(b, ".unchanged [data-cursor]")
	b.Click(".unchanged > summary")
	b.Until(`!` + fold + `.open`)
	b.Keys("/the backup\r")
	untilInWindow(b, ".unchanged p[data-cursor]")
	b.See("#matches", "1 of 1")

	b.Keys("2s")
	answers := claude.Call("wait_for_feedback", `{}`)
	Contains(t, answers, "plan.md:3 (the words “rows for seven days”)", "| Mail every customer\n| about it.\n> Who tells them?", "| -Drop the index.\n", "> It must go.")
	Lacks(t, answers, "-Mail every")
}
