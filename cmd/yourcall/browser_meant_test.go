package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/yourcall-mcp/yourcall/state"
)

func (a *agent) changeThread(change object) {
	a.call("update_threads", object{"threads": []object{change}})
}

func TestAnAnswerInTheBrowserBelongsToWhatWasOnScreen(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude, b := w.browse(finding("One"), finding("Two"))
	b.keys("eGo ahead")
	w.untilStaged(`T1 [] "Go ahead"  0; `)
	claude.changeThread(object{"id": "T1", "body": "Drop the table."})
	b.see("#held", "The agent rewrote the text")
	b.keys("\r")
	b.until(`document.activeElement.dataset.do === "look"`)
	b.keys("ss")
	b.see("#toast", "T1 changed, and stayed behind")

	// The digit comes in the instant that the new choices are drawn.
	b.open(2)
	b.eval(`new MutationObserver((_, watch) => $("#dock").innerText.includes("Delete it all") &&
		(watch.disconnect(), document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "1", bubbles: true})))
	).observe($("#dock"), {subtree: true, childList: true, characterData: true})`)
	claude.changeThread(object{"id": "T2", "quick_replies": []string{"Delete it all", "Keep"}})
	b.see("#held", "changed the question or its choices")
	b.keys("ss")
	b.see("#toast", "T1, T2 changed, and stayed behind")
	lacks(t, claude.poll(), "[User")

	b.open(1)
	b.keepAnswer()
	b.keys("ss")
	b.see("#toast", "Sent 1 answer")
	contains(t, claude.poll(), "> Go ahead")
}

func TestADoubleClickInTheBrowserActsOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude, b := w.browse(queueChoice(), finding("Two"), finding("Three"))
	w.run("reply", "T3", "--choose", "3", "--draft")
	for _, url := range []string{"https://example.com/a.png", "https://example.com/b.png"} {
		_, err := state.NewStore(w.home).Do(w.ref(), state.CLI, state.Attach{Thread: "T2", Image: state.Image{URL: url}})
		must(t, err)
	}
	b.eval(`(window.clicks = 0, document.addEventListener("click", () => clicks++))`)
	for i, step := range []struct{ button, then string }{
		{"#eliminate-1 summary", `$("#eliminate-1[open]")`},
		{"#eliminate-1 .danger", `$("#option-1.eliminated")`},
		{"#option-1 .return", `$("#option-1.live") && !$("#option-4")`},
		{"#option-3 .recommend", `$("#option-3.recommended")`},
		{"#option-2 .select", `$("#option-2.staged")`},
		{".onward", `$("#review-dialog[open]")`},
		{"#review-T2 .subject", `$("#thread-T2") && !$("#review-dialog[open]")`},
		{".crumbs [data-status=deferred]", `$(".status-chip")`},
		{"#composer .attached .remove", `$$("#composer .attached").length === 1`},
		{"#composer .discard", `!$("#composer.pending")`},
		{".reply[data-number='1']", `$("#composer.pending")`},
		{"#send", `$("#review-dialog[open] #review-T3")`},
		{"#review-T2 [data-do=discard]", `!$("#review-T2") && $("#review-T3")`},
		{"#review [data-do=close]", `!$("#review-dialog[open]")`},
		{"#bulk summary", `$("#bulk[open]")`},
		{"#bulk [data-number='2']", `$("#review-dialog[open] #review-T2")`},
		{"#confirm", `$("#toast").innerText.includes("Sent 3 answers")`},
	} {
		b.doubleClick(step.button)
		b.until(step.then)
		if got := b.eval(`clicks`); got != fmt.Sprint(i+1) {
			t.Fatalf("%s clicks after %d double clicks, the last on %s", got, i+1, step.button)
		}
	}
	got := claude.poll()
	contains(t, got, "recommended 'Cron'", "selected 'Outbox'", "replied 'Later'", "replied 'Skip'")
	if n := strings.Count(got, "[User"); n != 4 {
		t.Fatalf("the agent got %d things:\n%s", n, got)
	}
}

func TestAChoiceStaysUnderThePointerInTheBrowser(t *testing.T) {
	t.Parallel()
	_, b := newWorld(t).browse(finding("One"))
	const fix = ".reply[data-number='1']"
	before := b.middle(fix)
	b.click(fix)
	b.see("#composer.pending", "Fix")
	if after := b.middle(fix); after != before {
		t.Fatalf("it moved from %v to %v", before, after)
	}
}

func TestARowStaysUnderThePointerInAListTooShortToScroll(t *testing.T) {
	t.Parallel()
	claude, b := newWorld(t).browse(finding("One"), finding("Two"), finding("Three"))
	at := b.middle("#open-T3")
	b.mouse(input.DispatchMouseEventTypeMouseMoved, at, 0)
	b.until(`$("#row-T3:hover")`)
	under := fmt.Sprintf(`document.elementFromPoint(%f, %f).closest(".row")?.id`, at.x, at.y)
	claude.changeThread(object{"id": "T1", "status": "resolved"})
	b.until(`$("#open-T1.resolved")`)
	startsWith(t, b.eval(under), "open-T3")
	claude.call("post_threads", object{"threads": []object{finding("Four"), finding("Five"), finding("Six")}})
	b.until(`$("#open-T6")`)
	startsWith(t, b.eval(under), "open-T3")
	b.mouse(input.DispatchMouseEventTypeMouseMoved, point{800, 400}, 0)
	b.until(`$("#lanes").scrollHeight === $("#lanes").clientHeight`)
}

func TestSeveralChoicesShowAndArriveAsARankingInTheBrowser(t *testing.T) {
	t.Parallel()
	ranked := queueChoice()
	ranked["multi"] = true
	claude, b := newWorld(t).browse(ranked)
	b.keys("312")
	b.see("#option-2 .select", "3rd")
	b.see("#option-3 .select", "1st")
	b.keys("s")
	b.until(`$("#review-T1 .chips")?.innerText.replace(/\s+/g, " ") === "1st Cron 2nd Kafka 3rd Outbox"`)
	b.keys("s")
	b.see("#toast", "Sent 1 answer")
	if got := regexp.MustCompile(`selected '(\w+)'`).FindAllString(claude.poll(), -1); !slices.Equal(got, []string{"selected 'Cron'", "selected 'Kafka'", "selected 'Outbox'"}) {
		t.Fatalf("the agent got %q", got)
	}
}

func TestADoubleClickRetiresOneDecision(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, question := range []string{"Should we squash commits?", "Should we sign releases?", "Should we vendor modules?"} {
		w.run("decisions", "add", "--topic", "git", "--question", question, "--answer", "Yes")
	}
	_, b := w.browse(finding("One"))
	b.keys("D")
	b.see("#D3", "vendor")
	b.untilLive()
	b.eval(`($$(".decision .more").map(more => more.open = true), window.clicks = 0, document.addEventListener("click", () => clicks++))`)
	b.doubleClick("#D2 [data-do=retire]")
	b.see("#toast", "D2 is retired")
	startsWith(t, b.eval(`clicks`), "1")
	contains(t, w.run("decisions"), "squash", "vendor")
}

func TestAnswerAllAndUndoDoWhatTheySayInTheBrowser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, b := w.browse(finding("It lowercases names", "high"), finding("Two", "low"), finding("Three", "low"))
	b.keys("/is:low\rA3")
	b.see("#toast", "is not a filter")
	b.keys("\x1b/low\r")
	b.until(`$$(".row").length === 2`)
	b.click("#bulk summary")
	b.see("#bulk [data-number='3']", "Skip", "2 threads")
	b.keys("\x1b")
	b.until(`!$("#bulk[open]") && $("#filter").value === "low"`)
	b.click("#bulk summary")
	b.keys("3")
	b.see("#toast", "Staged on 2 threads")
	b.eval(`window.undo = $("#toast button")`)
	w.run("reply", "T1", "--choose", "1", "--draft")
	b.eval(`undo.click()`)
	b.see("#toast", "Undone on 2 threads")
	w.untilStaged(`T1 [Fix] ""  0; `)

	// A list that is from before the filter was typed.
	b.eval(fmt.Sprintf(`fetch("/api/sessions/%s/actions", {method: "POST",
		body: JSON.stringify({do: "all", number: 3, shown: {T1: 0, T2: 0, T3: 0}, filter: "two"})})`, w.ref().ID))
	w.untilStaged(`T1 [Fix] ""  0; T2 [Skip] ""  0; `)

	b.open(3)
	b.keys("eNot now\x1bu")
	b.see("#toast", "Undone: what you wrote in T3")
	b.holds("#reply", "")
	b.keys("e, later")
	b.holds("#reply", "Not now, later")
}

func TestTypedWordsAndImagesAreSentOrShownInTheBrowser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude, b := w.browse(queueChoice())
	// The first save arrives and its answer does not, and an upload waits to be let through.
	b.eval(`(real => window.fetch = async (url, how) => {
		if (url.endsWith("/images") && window.gate) await gate;
		const response = await real(url, how);
		if (!window.lost && String(how?.body).includes('"edit"')) throw (window.lost = new Error("lost"));
		return response;
	})(window.fetch.bind(window))`)
	b.burst("eCheep")
	b.until(`window.lost`)
	b.keys("\b\bap\x1b")
	w.untilStaged(`T1 [] "Cheap"  0; `)

	const paste = `(clipboardData => (%s.map(([name, bytes]) => clipboardData.items.add(new File([bytes], name))),
		$("#reply").dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}))))(new DataTransfer())`
	b.eval(fmt.Sprintf(paste, `[["bad.png", "no image"], ["good.gif", "GIF89a\x01\x00\x01\x00\x00\x00\x00;"]]`))
	b.see("#toast", "bad.png")
	b.until(`$$("#composer img").length === 1`)

	b.keys("x1Too heavy\x1b2")
	b.see("#unconfirmed", "A reason against “Kafka”", "Too heavy")
	b.click("#unconfirmed [data-do=include]")
	b.see("#review-T1", "Too heavy")
	b.eval(`(window.gate = new Promise(open => window.letThrough = open), 0)`)
	b.eval(fmt.Sprintf(paste, `[["slow.gif", "GIF89a\x02\x00\x01\x00\x00\x00\x00;"]]`))
	b.click("#confirm")
	b.see("#toast", "once the images have arrived")
	b.eval(`letThrough()`)
	b.see("#toast", "Sent 1 answer")
	got := claude.poll()
	contains(t, got, "selected 'Outbox'", "> Cheap\n", "Too heavy")
	if n := strings.Count(got, "[User attached"); n != 2 {
		t.Fatalf("got %d images in:\n%s", n, got)
	}
}

func TestATabThatHasLostItsCookieSaysSoAndOffersItsText(t *testing.T) {
	w := newWorld(t) // Not parallel: another test could take the port while the mirror is down.
	w.agent("claude-code").call("post_threads", oneThread)
	m := w.mirror()
	b := w.browser()
	m.kill()
	b.keys("eStranded")
	b.see("#banner", "does not answer at this address", "Copy my unsaved text")
	_, err := chromedp.Call(b.ctx, network.ClearBrowserCookies, struct{}{})
	must(t, err)
	w.mirror()
	b.see("#banner", "no longer signed in")
	b.eval(`navigator.clipboard.writeText = async text => window.copied = text`)
	b.click("#banner button")
	b.until(`window.copied === "Stranded"`)
}

func TestChoosingAgainInTheBrowserIsOneCorrection(t *testing.T) {
	t.Parallel()
	claude, b := newWorld(t).browse(queueChoice())
	b.keys("1s")
	b.see("#option-1", "Selected by you")
	claude.call("update_threads", object{"ack": receipt(t, claude.poll()), "activity": "building"})
	b.keys("2")
	b.see("#review", "Outbox", "instead of Kafka")
	b.keys("s")
	b.see("#thread-T2 #option-2", "Selected by you")
	got := claude.poll()
	if contains(t, got, "'Outbox'", "Kafka"); strings.Count(got, "[User") != 1 {
		t.Fatalf("want one correction, got:\n%s", got)
	}
}

func TestFinishedFixesAreCheckedWithOneKeyEachInTheBrowser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.put("a.go", "package a\n")
	w.commit("Fix it")
	claude, b := w.browse(finding("One"), finding("Two"), finding("Three"))
	b.keys("113s")
	b.see("#toast", "Sent 3 answers")
	claude.call("update_threads", object{"ack": receipt(t, claude.poll()), "threads": []object{
		{"id": "T1", "progress": "done", "commit": "HEAD", "message": "Added a test too."}, {"id": "T2", "progress": "done"}, {"id": "T3", "status": "resolved"},
	}})
	b.see(".lane.passing", "Ready to check", "One", "Two")
	b.see("#open-T3", "Skip")
	b.until(`$("#open-T3").checkVisibility()`) // Nothing folds until the person moves.
	b.click("#open-T1")
	b.until(`$("#thread-T1 .thread-head + #outcome + #commit") && $$(".reply").length === 1 && !$("#open-T3").checkVisibility()`)
	b.see("#outcome", "Added a test too.")
	b.keys("3")
	b.see("#toast", "Press r to accept")
	b.keys("rr")
	b.see("#review", "Accept", "Send 2")
	b.keys("s")
	b.see("#toast", "Sent 2 answers")
	w.wantStatus(state.Resolved, "T1", "T2")
	b.until(`$("#open-T3").checkVisibility()`)
}
