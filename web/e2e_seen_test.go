package web_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// pageDecided is what the mirror has last told the page.
const pageDecided = `(await import(new URL("../mirror/live.js", $("script[type=module]").src))).decided`

// seeChanges has each change shown that is out of sight, and waits until an answer would belong to the version on screen.
func seeChanges(b *Tab) {
	b.T.Helper()
	b.Until(AtRest + ` && ($("#overlooked button")?.click(), true) && ` + pageDecided + `.seen === Number($("#thread > article").dataset.rev)`)
}

func longFinding(first string) Object {
	body := first
	for n := range 80 {
		body += fmt.Sprintf("\n\nParagraph %d.", n)
	}
	return Object{"title": "Long", "body": body, "quick_replies": []string{"Fix", "Skip"}}
}

// pressWhenDrawn presses a key in the instant that an element first shows some words.
func pressWhenDrawn(b *Tab, key, selector, words string) {
	b.Eval(fmt.Sprintf(`new MutationObserver((_, watch) => $(%q)?.textContent.includes(%q) &&
		(watch.disconnect(), document.body.dispatchEvent(new KeyboardEvent("keydown", {key: %q, bubbles: true})))
	).observe($("#thread"), {subtree: true, childList: true, characterData: true})`, selector, words, key))
}

func TestAChangeOutOfTheWindowHoldsTheAnswerUntilItHasBeenThere(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(longFinding("Keep the table."), longFinding("Second."), longFinding("Third."))
	afterAGlance := func() {
		b.See("#overlooked", "out of sight")
		b.Until(`performance.now() - (window.noticed ??= performance.now()) > 1200 && delete window.noticed`)
	}
	b.Eval(`$("#reader").scrollTop = 1e6`)
	changeThread(claude, Object{"id": "T1", "body": longFinding("Drop the table.")["body"]})
	afterAGlance()
	b.Keys("1")
	b.See("#held", "rewrote the text")
	b.Keys("1")
	b.See("#toast", "This is what the agent changed")
	b.Until(`$("#changes").getBoundingClientRect().top > $("#reader").getBoundingClientRect().top`)
	b.Keys("1")

	b.Until(`$("#thread-T2")`)
	changeThread(claude, Object{"id": "T2", "message": "It also deletes the backups."})
	afterAGlance()
	b.Keys("eGo ahead\x1bss")
	b.See("#toast", "Sent 1 answer", "T2 changed, and stayed behind")
	Lacks(t, claude.Poll(), "Go ahead")

	// With no answer given yet, going to the change is enough.
	open(b, 3)
	changeThread(claude, Object{"id": "T3", "message": "One more thing."})
	b.See("#overlooked", "out of sight")
	seeChanges(b)
	b.Keys("2ss")
	b.Until(`$("#open-T3.waiting")`)
	Contains(t, claude.Poll(), "Skip")
}

func TestAKeyJustAfterAnyChangeIsHeld(t *testing.T) {
	w := HarmlessChange(t)
	choice := Object{"title": "How?", "options": []Object{{"label": "Outbox", "description": "Safe"}, {"label": "Events"}}}
	claude, b := w.Browse(choice, Finding("Where"), Finding("Fixed"))
	pressWhenDrawn(b, "1", "#option-1", "Loses data")
	changeThread(claude, Object{"id": "T1", "options": []Object{{"id": "T1.1", "description": "Loses data"}}})
	b.See("#held", "changed the question or its choices")

	open(b, 2)
	pressWhenDrawn(b, "1", "#location", "a.sql")
	changeThread(claude, Object{"id": "T2", "location": "a.sql:1"})
	b.See("#held", "changed the question or its choices")

	w.Run("reply", "T3", "--choose", "1")
	w.Commit("First try")
	changeThread(claude, Object{"id": "T3", "progress": "done", "commit": strings.TrimSpace(w.Git("rev-parse", "HEAD"))})
	b.See("#lanes", "Ready to check")
	open(b, 3)
	w.MakeHarmful()
	w.Commit("Second try")
	second := strings.TrimSpace(w.Git("rev-parse", "HEAD"))
	pressWhenDrawn(b, "r", "#commit", second[:12])
	changeThread(claude, Object{"id": "T3", "progress": "done", "commit": second})
	b.See("#held", "attached a fix")
}

func TestAnswerAllTakesTheThreadsThatItsMenuCounted(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(Finding("One"), Finding("Two"))
	b.Click("#bulk summary")
	b.Until(pageDecided + `.bulk`)
	claude.Call("post_threads", Object{"threads": []Object{Finding("Late")}})
	b.See("#lanes", "Late")
	Lacks(t, b.Eval(`$("#bulk").innerText`), "3 threads")
	b.Click("#bulk [data-do=choose-all]")
	b.See("#toast", "Staged Fix on 2 threads")
	w.UntilStaged(`T1 [Fix] ""  0; T2 [Fix] ""  0; `)
	b.Keys("A")
	b.See("#bulk", "1 thread")
}

func TestTheBrowserCopiesAndReviewsAsThePaneDoes(t *testing.T) {
	w := HarmlessChange(t)
	w.Put("staged", "A file of that name\n")
	w.Git("add", "a.sql")
	_, b := w.Browse(Object{"title": "How?", "body": "Think.", "options": []Object{{"label": "Outbox", "description": "Safe"}, {"label": "Events"}}})
	b.Eval(`navigator.clipboard.writeText = async (text) => { window.copied = text }`)
	b.Keys("y")
	b.Until(`window.copied === "T1 How?\n\nThink.\n\n1. Outbox\nSafe\n\n2. Events"`)
	b.Keys("R")
	b.Until(`document.activeElement.id === "subject"`)
	b.Eval(`$("#subject").value = "staged"`)
	b.Click("#start-dialog .primary")
	b.See("#round", "a.sql")
}

func TestACorrectedChoiceShowsAsWithdrawn(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	_, b := w.Browse(Object{"title": "How?", "options": []Object{{"label": "Outbox"}, {"label": "Events"}}})
	w.Run("reply", "T1", "--choose", "1")
	b.See("#options", "Decided")
	b.Keys("2")
	b.Click("#confirm")
	b.Until(`$("#thread-T2")`)
	b.See("#status", "0 of 1 done")
	open(b, 1)
	b.See("#option-1", "Withdrawn")
	Lacks(t, b.Eval(`$("#options").innerText`), "Decided", "Selected")
}

// mirrorKnows is true once the mirror has answered all that the tab has told it, such as that the cursor is in the text.
const mirrorKnows = `await (await import(new URL("../mirror/live.js", $("script[type=module]").src))).look()`

func TestATextWithTheCursorInItStaysUntilTheNewVersionIsTaken(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(Object{"title": "One", "body": "Keep the table.", "quick_replies": []string{"Yes", "No"}}, Finding("Two"))
	b.Keys("c")
	b.Until(`$(".in-text") && ` + AtRest)
	b.Keys("j")
	b.Until(AtRest + ` && ` + mirrorKnows)
	changeThread(claude, Object{"id": "T1", "body": "Drop the table."})
	b.See("#newer", "still reading the earlier version")
	b.See("#reader", "Keep the table.")
	b.Keys("d")
	b.See("#reader", "Drop the table.")
	b.Keys("1")
	b.Until(`$("#thread-T2") && $("#open-T1.staged")`)
}

func TestAStagedStatusLeadsOnOnlyFromTheLastThread(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	_, b := w.Browse(Finding("One"), Finding("Two"))
	b.Keys("rrd")
	w.UntilStaged(`T1 [] "" deferred 0; `)
	b.Keys("jr")
	b.Until(`$("#send-dialog[open] #sending-T2")`)
}
