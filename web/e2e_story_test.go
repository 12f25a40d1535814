package web_test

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

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

func TestTheWholeStoryInTheBrowser(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Mirror()
	b := w.Browser()
	b.See("#thread", "Nothing to decide yet")
	claude := w.Agent("claude-code")
	review := strings.Replace(Sample(t, "review-30.json"), "{", `{"wait":true,`, 1)
	wait := claude.Start("post_threads", review) // It waits only because the tab counts as a view.
	b.See("#status", "Your turn", "0 of 30 staged", "claude blocked")
	b.Until(`document.title === "(30) shop-api · your turn"`)

	// All of it at once: each key must wait for the one before it.
	b.Keys("2EOnly after the release.\r" + "/tag:low\rA3u")
	b.See("#toast", "Undone on 12 threads")
	b.Keys("A3\x1b" + "nThanks.\r" + "A1")
	b.See("#sending", "Send 31", "Only after the release.", "Thanks.")
	b.Keys("s")
	answers := wait.Result().Text
	StartsWith(t, answers, "[User replied 'Later' via browser] #1 T1 Refund skips the ownership check\n> Only after the release.\n")
	Contains(t, answers, "[User added a note via browser] #31\n> Thanks.")
	if fix, skip := strings.Count(answers, "'Fix'"), strings.Count(answers, "'Skip'"); fix != 17 || skip != 12 {
		t.Fatalf("got %d Fix and %d Skip in:\n%s", fix, skip, answers)
	}
	b.See("#notes", "Thanks.", "Delivered")

	claude.Call("update_threads", Object{"ack": Receipt(t, answers), "activity": "running tests", "threads": []Object{{"id": "T1", "progress": "done", "message": "Noted for **later**."}}})
	b.See("#status", "Agent’s turn", "running tests", "1 of 30 done")
	b.Click("#open-T1")
	b.See("#chat", "Later", "Confirmed", "Noted for later.")
	b.Until(`!performance.getEntriesByType("resource").some(r => /mermaid|tailwind/.test(r.name))`)

	claude.PostFile("brainstorm.json")
	b.Click("#open-T31")
	b.Click("#eliminate-2 summary")
	b.Until(`document.activeElement.id === "reason-2"`)
	b.Keys("Too much to operate.\r")
	b.See("#option-2", "Eliminated by you")
	b.Click("#option-3 .recommend")
	b.See("#option-3", "Recommended by you")
	b.Keys("aNightly batch\r" + "odata\rcKeep the old column.\r\x1b")
	b.See("#composer", "New option: Nightly batch")
	b.See("#composer", "#data-model")
	b.Click("#option-1 .select")
	b.See("#composer.pending", "Outbox table")
	b.Click("#open-T32")
	b.Click(".reply[data-number='2']")
	b.Click("[data-do=reword]")
	b.Holds("#reply:focus", "Needs work ")
	b.Keys("on the button")
	b.Click("#send")
	b.Click("#confirm")
	b.See("#status", "Agent’s turn")
	Contains(t, claude.Poll(),
		"[User eliminated 'Event sourcing approach' via browser] #32 T31.2\n> Too much to operate.", "[User recommended 'Direct HTTP call' via browser]",
		"[User added option 'Nightly batch' via browser]", "[User selected 'Outbox table' via browser]",
		"T31#data-model\n> Keep the old column.", "T32 Checkout page mock-up\n> Needs work on the button")
}

func TestOneDraftIsEditedFromThePaneAndTheBrowser(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude := w.Agent("claude-code")
	claude.PostFile("review-30.json")
	w.Mirror()
	tm := w.Terminal(80, 30)
	pane := tm.Start(Binary())
	tm.See(pane, "Refund skips")
	b := w.Browser("T1")

	tm.Keys(pane, "e", "From the pane.", "Escape")
	b.Holds("#reply", "From the pane.")
	b.Keys("e And the browser.\x1b")
	b.Click(".reply[data-number='2']")
	tm.See(pane, "And the browser.", "→ Later")
	tm.Keys(pane, "s")
	tm.See(pane, "And the browser.")
	tm.Keys(pane, "s")
	b.See("#chat", "From the pane. And the browser.", "in the terminal")
	b.Holds("#reply", "")
	StartsWith(t, claude.Poll(), "[User replied 'Later' via terminal] #1 T1 Refund skips the ownership check\n> From the pane. And the browser.\n")
}

func TestUpdatesLeaveFocusTextAndScrollAloneAndFlagAChangedThread(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude := w.Agent("claude-code")
	long := strings.Repeat("A paragraph.\n\n", 80)
	claude.Call("post_threads", Object{"threads": []Object{{"title": "Long", "body": long}}})
	w.Mirror()
	b := w.Browser()
	b.Keys("eHalf a sen")
	b.Holds("#reply:focus", "Half a sen")
	b.See("#status", "1 of 1 staged")
	b.Eval(`($("#reader").scrollTop = 700, $("#reply").setSelectionRange(4, 4))`)
	const place = `$("#title").innerText + " " + Math.round($("[data-from='51']").getBoundingClientRect().top)`
	before := b.Eval(place)

	claude.PostFile("review-30.json")
	claude.Call("update_threads", Object{"threads": []Object{{"id": "T1", "body": long + "And more.", "message": "One more thing."}}})
	b.See("#dock", "The agent rewrote the text and wrote to you", "One more thing.")
	b.Keys(" of")
	b.Holds("#reply:focus", "Half of a sen")
	if got := b.Eval(place); got != before {
		t.Fatalf("the page moved from %s to %s", before, got)
	}
	b.See("#changes", "+And more.")

	// Enter that confirms an input method's candidate, as Chromium and as Safari report it.
	b.Eval(`[{isComposing: true}, {keyCode: 229}].map(how => $("#reply").dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true, ...how})))`)
	b.Keys("!")
	b.Holds("#reply:focus", "Half of! a sen")

	b.Keys("\x1bs")
	b.See("#sending", "not sent until you answer again")
	b.Keys("s")
	b.See("#toast", "T1 changed, and stayed behind")
	Lacks(t, claude.Poll(), "[User")
	b.Click("[data-do=look]") // The change is still out of sight.
	b.See("#toast", "This is what the agent changed")
	keepAnswer(b)
	b.Keys("ss")
	b.See("#chat", "Half of! a sen")
}

// keepAnswer accepts what the agent changed. A change that has only just come cannot be accepted yet.
func keepAnswer(b *Tab) {
	b.T.Helper()
	b.Until(AtRest + ` && ($("#held button")?.click(), !$("#held"))`)
}

func TestTextTypedWhileTheMirrorIsDownIsKept(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.ReserveMirrorPort()
	w.Agent("claude-code").Call("post_threads", OneFinding)
	m := w.Mirror()
	b := w.Browser()
	saved := func(want string) {
		t.Helper()
		Eventually(t, fmt.Sprintf("%q to be on disk", want), func() bool { text, _ := w.Snapshot().Drafts.Of("T1").TextAt(""); return text == want })
	}
	b.Keys("eBefore.")
	saved("Before.")
	b.Until(`Object.keys(localStorage).length === 0`)

	m.Kill()
	b.See("#banner", "What you type is kept")
	b.Keys(" During.")
	m = w.Mirror()
	saved("Before. During.")
	b.Until(`$("#banner").hidden && Object.keys(localStorage).length === 0`)

	// This time the tab goes too, and the command line writes meanwhile.
	m.Kill()
	b.Keys(" Unsaved.")
	b.Holds("#reply", "Before. During. Unsaved.")
	b.Visit("about:blank")
	w.Run("reply", "T1", "--draft", "--text", "From the shell.")
	b.Visit(w.Mirror().Origin + "/s/" + w.Ref().ID)
	b.Until(`["From the shell.", "During. Unsaved."].every(text => $("#reply").value.includes(text))`)
	saved(b.Eval(`$("#reply").value`))
}

func TestImagesArriveByPasteDropPickerAndAddress(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude := w.Agent("claude-code")
	claude.Call("post_threads", OneFinding)
	w.Mirror()
	remote := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the image's address was fetched") }))
	defer remote.Close()
	b := w.Browser()
	b.Eval(`window.carrying = async size => {
		const canvas = new OffscreenCanvas(size, size), data = new DataTransfer();
		canvas.getContext("2d").fillRect(0, 0, 2, 2);
		data.items.add(new File([size > 2 ? await canvas.convertToBlob() : "not an image"], "shot.png", {type: "image/png"}));
		return data;
	}`)
	b.Eval(`carrying(2).then(clipboardData => $("#reply").dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true})))`)
	b.See("#toast", "not a PNG")
	b.Eval(`carrying(8).then(clipboardData => $("#reply").dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true})))`)
	b.Until(`$("#composer img")?.naturalWidth === 8`)
	b.Eval(`carrying(9).then(dataTransfer => $("#notes").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true})))`)
	b.Until(`$("#notes img")?.naturalWidth === 9`)
	picked := filepath.Join(w.UserDir, "picked.gif")
	Must(t, os.WriteFile(picked, []byte("GIF89a\x01\x00\x01\x00\x00\x00\x00;"), 0o600))
	b.Do(chromedp.SetUploadFiles(chromedp.CSS("#image-picker"), []string{picked}))
	b.Until(`$$("#composer img").length === 2`)
	b.Click("#link-T1 summary")
	b.Until(`document.activeElement.name === "url"`)
	b.Keys(remote.URL + "/a.png\rss")
	b.See("#chat", remote.URL)

	r := claude.Start("wait_for_feedback", `{}`).Result()
	if Contains(t, r.Text, "[User attached an image via browser]", filepath.Join(w.Home, "assets"), ".gif", remote.URL+"/a.png"); r.Images < 2 {
		t.Fatalf("got %d image blocks with:\n%s", r.Images, r.Text)
	}
}

// tunnel forwards a new loopback port to address, as ssh -L does, and returns the new address.
func tunnel(t *testing.T, address string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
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
	w := NewWorld(t)
	claude := w.Agent("claude-code")
	claude.Call("post_threads", OneFinding)
	m := w.Mirror()
	direct := strings.TrimPrefix(m.Origin, "http://")
	local := tunnel(t, direct)
	b := w.BlankBrowser()
	b.Visit("http://" + local)
	b.See("main", "yourcall open")
	b.Visit(strings.Replace(strings.TrimSpace(w.Run("open", "--print")), direct, local, 1))
	b.UntilLive()
	b.Keys("1")
	b.See("#sending", "Missing index", "Fix")

	// A page on another port is the same site, so the browser does send it the cookie.
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<title>Another site</title>") }))
	defer site.Close()
	foreign := b.Another(site.URL)
	foreign.Eval(fmt.Sprintf(`fetch(%q, {method: "POST", mode: "no-cors", credentials: "include"}).catch(() => {})`, m.Origin+"/api/sessions/"+w.Ref().ID+"/send"))
	Contains(t, foreign.Eval(fmt.Sprintf(`new Promise(done => Object.assign(new WebSocket(%q), {onopen: () => done("opened"), onerror: () => done("refused")}))`, "ws://"+direct+"/api/live")), "refused")
	Lacks(t, claude.Poll(), "[User")

	b = b.Another("http://" + local + "/s/" + w.Ref().ID)
	b.UntilLive()
	w.Agent("codex", "--session", "billing").PostFile("brainstorm.json")
	b.See("#elsewhere", "2")
	b.Keys("pbil\r")
	b.See("#title", "How should orders reach billing?")
	b.UntilLive()

	b.Do(chromedp.EmulateViewport(375, 700))
	b.Click("#open-T2")
	b.Until(`$("#title").checkVisibility() && !$("#lanes").checkVisibility() && document.documentElement.scrollWidth <= 375`)
	b.Click(".back")
	b.Until(`$("#lanes").checkVisibility() && $("#note").checkVisibility()`)
}
