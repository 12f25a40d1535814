package web_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

func changeThread(a *Agent, change Object) {
	a.Call("update_threads", Object{"threads": []Object{change}})
}

func TestAnAnswerInTheBrowserBelongsToWhatWasOnScreen(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(Finding("One"), Finding("Two"))
	b.Keys("eGo ahead")
	w.UntilStaged(`T1 [] "Go ahead"  0; `)
	changeThread(claude, Object{"id": "T1", "body": "Drop the table."})
	b.See("#held", "The agent rewrote the text")
	b.Keys("\r")
	b.Until(`document.activeElement.dataset.do === "look"`)
	b.Keys("ss")
	b.See("#toast", "T1 changed, and stayed behind")

	// The digit comes in the instant that the new choices are drawn.
	open(b, 2)
	b.Eval(`new MutationObserver((_, watch) => $("#dock").innerText.includes("Delete it all") &&
		(watch.disconnect(), document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "1", bubbles: true})))
	).observe($("#dock"), {subtree: true, childList: true, characterData: true})`)
	changeThread(claude, Object{"id": "T2", "quick_replies": []string{"Delete it all", "Keep"}})
	b.See("#held", "changed the question or its choices")
	b.Keys("ss")
	b.See("#toast", "T1, T2 changed, and stayed behind")
	Lacks(t, claude.Poll(), "[User")

	open(b, 1)
	keepAnswer(b)
	b.Keys("ss")
	b.See("#toast", "Sent 1 answer")
	Contains(t, claude.Poll(), "> Go ahead")
}

func TestADoubleClickInTheBrowserActsOnce(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(queueChoice(), Finding("Two"), Finding("Three"))
	w.Run("reply", "T3", "--choose", "3", "--draft")
	for _, url := range []string{"https://example.com/a.png", "https://example.com/b.png"} {
		_, err := state.NewStore(w.Home).Do(w.Ref(), state.CLI, state.Attach{Thread: "T2", Image: state.Image{URL: url}})
		Must(t, err)
	}
	b.Eval(`(window.clicks = 0, document.addEventListener("click", () => clicks++))`)
	for i, step := range []struct{ button, then string }{
		{"#eliminate-1 summary", `$("#eliminate-1[open]")`},
		{"#eliminate-1 .danger", `$("#option-1.eliminated")`},
		{"#option-1 .return", `$("#option-1.live") && !$("#option-4")`},
		{"#option-3 .recommend", `$("#option-3.recommended")`},
		{"#option-2 .select", `$("#option-2.staged")`},
		{".onward", `$("#send-dialog[open]")`},
		{"#sending-T2 .subject", `$("#thread-T2") && !$("#send-dialog[open]")`},
		{".crumbs [data-status=deferred]", `$(".status-chip")`},
		{"#composer .attached .remove", `$$("#composer .attached").length === 1`},
		{"#composer .discard", `!$("#composer.pending")`},
		{".reply[data-number='1']", `$("#composer.pending")`},
		{"#send", `$("#send-dialog[open] #sending-T3")`},
		{"#sending-T2 [data-do=discard-entry]", `!$("#sending-T2") && $("#sending-T3")`},
		{"#sending [data-do=close]", `!$("#send-dialog[open]")`},
		{"#bulk summary", `$("#bulk[open]")`},
		{"#bulk [data-number='2']", `$("#send-dialog[open] #sending-T2")`},
		{"#confirm", `$("#toast").innerText.includes("Sent 3 answers")`},
	} {
		b.DoubleClick(step.button)
		b.Until(step.then)
		if got := b.Eval(`clicks`); got != fmt.Sprint(i+1) {
			t.Fatalf("%s clicks after %d double clicks, the last on %s", got, i+1, step.button)
		}
	}
	got := claude.Poll()
	Contains(t, got, "recommended 'Cron'", "selected 'Outbox'", "replied 'Later'", "replied 'Skip'")
	if n := strings.Count(got, "[User"); n != 4 {
		t.Fatalf("the agent got %d things:\n%s", n, got)
	}
}

func TestAChoiceStaysUnderThePointerInTheBrowser(t *testing.T) {
	t.Parallel()
	_, b := NewWorld(t).Browse(Finding("One"))
	const fix = ".reply[data-number='1']"
	before := b.Middle(fix)
	b.Click(fix)
	b.See("#composer.pending", "Fix")
	if after := b.Middle(fix); after != before {
		t.Fatalf("it moved from %v to %v", before, after)
	}
}

func TestARowStaysUnderThePointerInAListTooShortToScroll(t *testing.T) {
	t.Parallel()
	claude, b := NewWorld(t).Browse(Finding("One"), Finding("Two"), Finding("Three"))
	at := b.Middle("#open-T3")
	b.Mouse(input.DispatchMouseEventTypeMouseMoved, at, 0)
	b.Until(`$("#row-T3:hover")`)
	under := fmt.Sprintf(`document.elementFromPoint(%f, %f).closest(".row")?.id`, at.X, at.Y)
	changeThread(claude, Object{"id": "T1", "status": "resolved"})
	b.Until(`$("#open-T1.resolved")`)
	StartsWith(t, b.Eval(under), "open-T3")
	claude.Call("post_threads", Object{"threads": []Object{Finding("Four"), Finding("Five"), Finding("Six")}})
	b.Until(`$("#open-T6")`)
	StartsWith(t, b.Eval(under), "open-T3")
	b.Mouse(input.DispatchMouseEventTypeMouseMoved, Point{X: 800, Y: 400}, 0)
	b.Until(`$("#lanes").scrollHeight === $("#lanes").clientHeight`)
}

func TestSeveralChoicesShowAndArriveAsARankingInTheBrowser(t *testing.T) {
	t.Parallel()
	ranked := queueChoice()
	ranked["multi"] = true
	claude, b := NewWorld(t).Browse(ranked)
	b.Keys("312")
	b.See("#option-2 .select", "3rd")
	b.See("#option-3 .select", "1st")
	b.Keys("s")
	b.Until(`$("#sending-T1 .chips")?.innerText.replace(/\s+/g, " ") === "1st Cron 2nd Kafka 3rd Outbox"`)
	b.Keys("s")
	b.See("#toast", "Sent 1 answer")
	if got := regexp.MustCompile(`selected '(\w+)'`).FindAllString(claude.Poll(), -1); !slices.Equal(got, []string{"selected 'Cron'", "selected 'Kafka'", "selected 'Outbox'"}) {
		t.Fatalf("the agent got %q", got)
	}
}

func TestADoubleClickRetiresOneDecision(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	for _, question := range []string{"Should we squash commits?", "Should we sign releases?", "Should we vendor modules?"} {
		w.Run("decisions", "add", "--topic", "git", "--question", question, "--answer", "Yes")
	}
	_, b := w.Browse(Finding("One"))
	b.Keys("D")
	b.See("#D3", "vendor")
	b.UntilLive()
	b.Eval(`($$(".decision .more").map(more => more.open = true), window.clicks = 0, document.addEventListener("click", () => clicks++))`)
	b.DoubleClick("#D2 [data-do=retire]")
	b.See("#change-dialog", "Retire D2?", "sign releases")
	b.DoubleClick("#confirm")
	b.See("#toast", "D2 is retired")
	StartsWith(t, b.Eval(`clicks`), "2")
	Contains(t, w.Run("decisions"), "squash", "vendor")
}

func TestAnswerAllAndUndoDoWhatTheySayInTheBrowser(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	_, b := w.Browse(Finding("It lowercases names", "high"), Finding("Two", "low"), Finding("Three", "low"))
	b.Keys("/is:low\rA3")
	b.See("#toast", "is not a filter")
	b.Keys("\x1b/low\r")
	b.Until(`$$(".row").length === 2`)
	b.Click("#bulk summary")
	b.See("#bulk [data-number='3']", "Skip", "2 threads")
	b.Keys("\x1b")
	b.Until(`!$("#bulk[open]") && $("#filter").value === "low"`)
	b.Click("#bulk summary")
	b.Keys("3")
	b.See("#toast", "Staged Skip on 2 threads")
	b.Eval(`window.undo = $("#toast button")`)
	w.Run("reply", "T1", "--choose", "1", "--draft")
	b.Eval(`undo.click()`)
	b.See("#toast", "Undone on 2 threads")
	w.UntilStaged(`T1 [Fix] ""  0; `)

	// A list that is from before the filter was typed.
	b.Eval(fmt.Sprintf(`fetch("/api/sessions/%s/actions", {method: "POST",
		body: JSON.stringify({do: "all", number: 3, shown: {T1: 0, T2: 0, T3: 0}, filter: "two"})})`, w.Ref().ID))
	w.UntilStaged(`T1 [Fix] ""  0; T2 [Skip] ""  0; `)

	open(b, 3)
	b.Keys("eNot now\x1bu")
	b.See("#toast", "Undone: what you wrote in T3")
	b.Holds("#reply", "")
	b.Keys("e")
	b.See("#toast", "You undid some words here")
	b.Holds("#reply", "")
	b.Click("#toast button")
	b.Keys(", later")
	b.Holds("#reply", "Not now, later")
}

func TestTypedWordsAndImagesAreSentOrShownInTheBrowser(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(queueChoice())
	// The first save arrives and its answer does not, and an upload waits to be let through.
	b.Eval(`(real => window.fetch = async (url, how) => {
		if (url.endsWith("/images") && window.gate) await gate;
		const response = await real(url, how);
		if (!window.lost && String(how?.body).includes('"edit"')) throw (window.lost = new Error("lost"));
		return response;
	})(window.fetch.bind(window))`)
	burst(b, "eCheep")
	b.Until(`window.lost`)
	b.Keys("\b\bap\x1b")
	w.UntilStaged(`T1 [] "Cheap"  0; `)

	const paste = `(clipboardData => (%s.map(([name, bytes]) => clipboardData.items.add(new File([bytes], name))),
		$("#reply").dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}))))(new DataTransfer())`
	b.Eval(fmt.Sprintf(paste, `[["bad.png", "no image"], ["good.gif", "GIF89a\x01\x00\x01\x00\x00\x00\x00;"]]`))
	b.See("#toast", "bad.png")
	b.Until(`$$("#composer img").length === 1`)

	b.Keys("x1Too heavy\x1b2")
	b.See("#unconfirmed", "A reason against “Kafka”", "Too heavy")
	b.Click("#unconfirmed [data-do=include]")
	b.See("#sending-T1", "Too heavy")
	b.Eval(`(window.gate = new Promise(open => window.letThrough = open), 0)`)
	b.Eval(fmt.Sprintf(paste, `[["slow.gif", "GIF89a\x02\x00\x01\x00\x00\x00\x00;"]]`))
	b.Click("#confirm")
	b.See("#toast", "once the images have arrived")
	b.Eval(`letThrough()`)
	b.See("#toast", "Sent 1 answer")
	got := claude.Poll()
	Contains(t, got, "selected 'Outbox'", "> Cheap\n", "Too heavy")
	if n := strings.Count(got, "[User attached"); n != 2 {
		t.Fatalf("got %d images in:\n%s", n, got)
	}
}

func TestATabThatHasLostItsCookieSaysSoAndOffersItsText(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.ReserveMirrorPort()
	w.Agent("claude-code").Call("post_threads", OneFinding)
	m := w.Mirror()
	b := w.Browser()
	m.Kill()
	b.Keys("eStranded")
	b.See("#banner", "does not answer at this address", "Copy my unsaved text")
	_, err := chromedp.Call(b.Ctx, network.ClearBrowserCookies, struct{}{})
	Must(t, err)
	w.Mirror()
	b.See("#banner", "no longer signed in")
	b.Eval(`navigator.clipboard.writeText = async text => window.copied = text`)
	b.Click("#banner button")
	b.Until(`window.copied === "Stranded"`)
}

func TestChoosingAgainInTheBrowserIsOneCorrection(t *testing.T) {
	t.Parallel()
	claude, b := NewWorld(t).Browse(queueChoice())
	b.Keys("1s")
	b.See("#option-1", "Chosen by you")
	claude.Call("update_threads", Object{"ack": Receipt(t, claude.Poll()), "activity": "building"})
	b.Keys("2")
	b.See("#sending", "Outbox", "instead of Kafka")
	b.Keys("s")
	b.See("#thread-T2 #option-2", "Chosen by you")
	got := claude.Poll()
	if Contains(t, got, "'Outbox'", "Kafka"); strings.Count(got, "[User") != 1 {
		t.Fatalf("want one correction, got:\n%s", got)
	}
}

func TestFinishedFixesAreCheckedWithOneKeyEachInTheBrowser(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("a.go", "package a\n")
	w.Commit("Fix it")
	claude, b := w.Browse(Finding("One"), Finding("Two"), Finding("Three"))
	b.Keys("113s")
	b.See("#toast", "Sent 3 answers")
	claude.Call("update_threads", Object{"ack": Receipt(t, claude.Poll()), "threads": []Object{
		{"id": "T1", "progress": "done", "commit": "HEAD", "message": "Added a test too."}, {"id": "T2", "progress": "done"}, {"id": "T3", "status": "resolved"},
	}})
	b.See(".lane.passing", "Ready to check", "One", "Two")
	b.See("#open-T3", "Skip")
	b.Until(`$("#open-T3").checkVisibility()`) // Nothing folds until the person moves.
	b.Click("#open-T1")
	b.Until(`$("#thread-T1 .thread-head + #outcome + #commit") && $$(".reply").length === 1 && !$("#open-T3").checkVisibility()`)
	b.See("#outcome", "Added a test too.")
	b.Keys("3")
	b.See("#toast", "Resolve it, or")
	b.Keys("rr")
	b.See("#sending", "Resolve", "Send 2")
	b.Keys("s")
	b.See("#toast", "Sent 2 answers")
	w.WantStatus(state.Resolved, "T1", "T2")
	b.Until(`$("#open-T3").checkVisibility()`)
}
