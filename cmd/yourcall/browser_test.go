package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestTheWholeStoryInTheBrowser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.mirror()
	b := w.browser()
	b.see("#thread", "Nothing to decide yet")
	claude := w.agent("claude-code")
	review := strings.Replace(readFile(t, "testdata/review-30.json"), "{", `{"wait":true,`, 1)
	wait := claude.start("post_threads", review) // It waits only because the tab counts as a view.
	b.see("#status", "Your turn", "0 of 30 staged", "claude listening")
	b.until(`document.title === "(30) shop-api · your turn"`)

	// All of it at once: each key must wait for the one before it.
	b.keys("2EOnly after the release.\r" + "/tag:low\rA3" + "uA3\x1b" + "nThanks.\r" + "A1")
	b.see("#review", "Send 31", "Only after the release.", "Thanks.")
	b.keys("s")
	answers := wait.result().text
	startsWith(t, answers, "[User replied 'Later' via browser] #1 T1 Refund skips the ownership check\n> Only after the release.\n")
	contains(t, answers, "[User added a note via browser] #31\n> Thanks.")
	if fix, skip := strings.Count(answers, "'Fix'"), strings.Count(answers, "'Skip'"); fix != 17 || skip != 12 {
		t.Fatalf("got %d Fix and %d Skip in:\n%s", fix, skip, answers)
	}
	b.see("#notes", "Thanks.", "Delivered")

	claude.call("update_threads", object{"ack": receipt(t, answers), "activity": "running tests", "threads": []object{{"id": "T1", "progress": "done", "message": "Noted for **later**."}}})
	b.see("#status", "Agent’s turn", "running tests", "1 of 30 done")
	b.click("#open-T1")
	b.see("#chat", "Later", "Confirmed", "Noted for later.")
	b.until(`!performance.getEntriesByType("resource").some(r => /mermaid|tailwind/.test(r.name))`)

	claude.postFile("brainstorm.json")
	b.click("#open-T31")
	b.click("#eliminate-2 summary")
	b.until(`document.activeElement.id === "reason-2"`)
	b.keys("Too much to operate.\r")
	b.see("#option-2", "Eliminated by you")
	b.click("#option-3 .recommend")
	b.see("#option-3", "Recommended by you")
	b.keys("aNightly batch\r" + "odata\rcKeep the old column.\r\x1b")
	b.see("#option-4", "Nightly batch")
	b.see("#composer", "#data-model")
	b.click("#option-1 .select")
	b.see("#composer.pending", "Outbox table")
	b.click("#open-T32")
	b.click(".reply[data-number='2']")
	b.click("[data-do=reword]")
	b.holds("#reply:focus", "Needs work ")
	b.keys("on the button")
	b.click("#send")
	b.click("#confirm")
	b.see("#status", "Agent’s turn")
	contains(t, claude.poll(),
		"[User eliminated 'Event sourcing approach' via browser] #32 T31.2\n> Too much to operate.", "[User recommended 'Direct HTTP call' via browser]",
		"[User added option 'Nightly batch' via browser]", "[User selected 'Outbox table' via browser]",
		"T31#data-model\n> Keep the old column.", "T32 Checkout page mock-up\n> Needs work on the button")
}

func TestOneDraftIsEditedFromThePaneAndTheBrowser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude := w.agent("claude-code")
	claude.postFile("review-30.json")
	w.mirror()
	tm := w.terminal(80, 30)
	pane := tm.start(binary)
	tm.see(pane, "Refund skips")
	b := w.browser("T1")

	tm.keys(pane, "e", "From the pane.", "Escape")
	b.holds("#reply", "From the pane.")
	b.keys("e And the browser.\x1b")
	b.click(".reply[data-number='2']")
	tm.see(pane, "And the browser.", "→ Later")
	tm.keys(pane, "s")
	tm.see(pane, "And the browser.")
	tm.keys(pane, "s")
	b.see("#chat", "From the pane. And the browser.", "in the terminal")
	b.holds("#reply", "")
	startsWith(t, claude.poll(), "[User replied 'Later' via terminal] #1 T1 Refund skips the ownership check\n> From the pane. And the browser.\n")
}

func TestUpdatesLeaveFocusTextAndScrollAloneAndFlagAChangedThread(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude := w.agent("claude-code")
	long := strings.Repeat("A paragraph.\n\n", 80)
	claude.call("post_threads", object{"threads": []object{{"title": "Long", "body": long}}})
	w.mirror()
	b := w.browser()
	b.keys("eHalf a sen")
	b.holds("#reply:focus", "Half a sen")
	b.see("#status", "1 of 1 staged")
	b.eval(`($("#reader").scrollTop = 700, $("#reply").setSelectionRange(4, 4))`)
	const place = `$("#title").innerText + " " + Math.round($("[data-from='51']").getBoundingClientRect().top)`
	before := b.eval(place)

	claude.postFile("review-30.json")
	claude.call("update_threads", object{"threads": []object{{"id": "T1", "body": long + "And more.", "message": "One more thing."}}})
	b.see("#dock", "The agent rewrote the text and wrote to you", "One more thing.")
	b.keys(" of")
	b.holds("#reply:focus", "Half of a sen")
	if got := b.eval(place); got != before {
		t.Fatalf("the page moved from %s to %s", before, got)
	}
	b.see("#changes", "+And more.")

	// Enter that confirms an input method's candidate, as Chromium and as Safari report it.
	b.eval(`[{isComposing: true}, {keyCode: 229}].map(how => $("#reply").dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true, ...how})))`)
	b.keys("!")
	b.holds("#reply:focus", "Half of! a sen")

	b.keys("\x1bs")
	b.see("#review", "They stay behind")
	b.keys("s")
	b.see("#toast", "T1 changed, and stayed behind")
	lacks(t, claude.poll(), "[User")
	b.click("[data-do=look]") // The change is still out of sight.
	b.see("#toast", "This is what the agent changed")
	b.keepAnswer()
	b.keys("ss")
	b.see("#chat", "Half of! a sen")
}

// keepAnswer accepts what the agent changed. A change that has only just come cannot be accepted yet.
func (b *tab) keepAnswer() {
	b.t.Helper()
	b.until(atRest + ` && ($("#held button")?.click(), !$("#held"))`)
}

func TestTextTypedWhileTheMirrorIsDownIsKept(t *testing.T) {
	w := newWorld(t) // Not parallel: another test could take the port while the mirror is down.
	w.agent("claude-code").call("post_threads", oneThread)
	m := w.mirror()
	b := w.browser()
	saved := func(want string) {
		t.Helper()
		eventually(t, fmt.Sprintf("%q to be on disk", want), func() bool { text, _ := w.snapshot().Drafts.Of("T1").TextAt(""); return text == want })
	}
	b.keys("eBefore.")
	saved("Before.")
	b.until(`Object.keys(localStorage).length === 0`)

	m.kill()
	b.see("#banner", "What you type is kept")
	b.keys(" During.")
	m = w.mirror()
	saved("Before. During.")
	b.until(`$("#banner").hidden && Object.keys(localStorage).length === 0`)

	// This time the tab goes too, and the command line writes meanwhile.
	m.kill()
	b.keys(" Unsaved.")
	b.holds("#reply", "Before. During. Unsaved.")
	b.visit("about:blank")
	w.run("reply", "T1", "--draft", "--text", "From the shell.")
	b.visit(w.mirror().origin + "/s/" + w.ref().ID)
	b.until(`["From the shell.", "During. Unsaved."].every(text => $("#reply").value.includes(text))`)
	saved(b.eval(`$("#reply").value`))
}

func TestImagesArriveByPasteDropPickerAndAddress(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude := w.agent("claude-code")
	claude.call("post_threads", oneThread)
	w.mirror()
	remote := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the image's address was fetched") }))
	defer remote.Close()
	b := w.browser()
	b.eval(`window.carrying = async size => {
		const canvas = new OffscreenCanvas(size, size), data = new DataTransfer();
		canvas.getContext("2d").fillRect(0, 0, 2, 2);
		data.items.add(new File([size > 2 ? await canvas.convertToBlob() : "not an image"], "shot.png", {type: "image/png"}));
		return data;
	}`)
	b.eval(`carrying(2).then(clipboardData => $("#reply").dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true})))`)
	b.see("#toast", "not a PNG")
	b.eval(`carrying(8).then(clipboardData => $("#reply").dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true})))`)
	b.until(`$("#composer img")?.naturalWidth === 8`)
	b.eval(`carrying(9).then(dataTransfer => $("#notes").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true})))`)
	b.until(`$("#notes img")?.naturalWidth === 9`)
	picked := filepath.Join(w.userDir, "picked.gif")
	must(t, os.WriteFile(picked, []byte("GIF89a\x01\x00\x01\x00\x00\x00\x00;"), 0o600))
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#image-picker"), []string{picked}))
	b.until(`$$("#composer img").length === 2`)
	b.click("#link-T1 summary")
	b.until(`document.activeElement.name === "url"`)
	b.keys(remote.URL + "/a.png\rss")
	b.see("#chat", remote.URL)

	r := claude.start("wait_for_feedback", `{}`).result()
	if contains(t, r.text, "[User attached an image via browser]", filepath.Join(w.home, "assets"), ".gif", remote.URL+"/a.png"); r.images < 2 {
		t.Fatalf("got %d image blocks with:\n%s", r.images, r.text)
	}
}

// tunnel forwards a new loopback port to address, as ssh -L does, and returns the new address.
func tunnel(t *testing.T, address string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			if far, err := net.Dial("tcp", address); err == nil {
				go func() { _, _ = io.Copy(far, near); far.Close() }()
				go func() { _, _ = io.Copy(near, far); near.Close() }()
			}
		}
	}()
	return listener.Addr().String()
}

func TestOtherPortsOtherSessionsAndOtherSites(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude := w.agent("claude-code")
	claude.call("post_threads", oneThread)
	m := w.mirror()
	direct := strings.TrimPrefix(m.origin, "http://")
	local := tunnel(t, direct)
	b := w.blankBrowser()
	b.visit("http://" + local)
	b.see("main", "yourcall open")
	b.visit(strings.Replace(strings.TrimSpace(w.run("open", "--print")), direct, local, 1))
	b.untilLive()
	b.keys("1")
	b.see("#review", "Missing index", "Fix")

	// A page on another port is the same site, so the browser does send it the cookie.
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<title>Another site</title>") }))
	defer site.Close()
	foreign := b.another(site.URL)
	foreign.eval(fmt.Sprintf(`fetch(%q, {method: "POST", mode: "no-cors", credentials: "include"}).catch(() => {})`, m.origin+"/api/sessions/"+w.ref().ID+"/send"))
	contains(t, foreign.eval(fmt.Sprintf(`new Promise(done => Object.assign(new WebSocket(%q), {onopen: () => done("opened"), onerror: () => done("refused")}))`, "ws://"+direct+"/api/live")), "refused")
	lacks(t, claude.poll(), "[User")

	b = b.another("http://" + local + "/s/" + w.ref().ID)
	b.untilLive()
	w.agent("codex", "--session", "billing").postFile("brainstorm.json")
	b.see("#elsewhere", "2")
	b.keys("pbil\r")
	b.see("#title", "How should orders reach billing?")
	b.untilLive()

	b.do(chromedp.EmulateViewport(375, 700))
	b.click("#open-T2")
	b.until(`$("#title").checkVisibility() && !$("#lanes").checkVisibility() && document.documentElement.scrollWidth <= 375`)
	b.click(".back")
	b.until(`$("#lanes").checkVisibility() && $("#note").checkVisibility()`)
}
