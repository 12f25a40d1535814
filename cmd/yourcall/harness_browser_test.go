package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// browsers bounds how many Chromiums run at once: each is a dozen processes.
var browsers = make(chan struct{}, 2)

// tab is a tab of a real Chromium that can reach nothing but 127.0.0.1.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// browser starts Chromium, signs it in with `yourcall open`, and waits until the page is live.
// The mirror must be running, or the world must have mirrorOnDemand.
func (w *world) browser(openArgs ...string) *tab {
	w.t.Helper()
	b := w.blankBrowser()
	b.visit(strings.TrimSpace(w.run(append([]string{"open", "--print"}, openArgs...)...)))
	b.untilLive()
	return b
}

// chromium returns the path of Chromium or, failing that, Chrome. On a Mac neither is on the PATH.
func chromium(t *testing.T) string {
	t.Helper()
	for _, program := range []string{
		"chromium", "google-chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(program); err == nil {
			return path
		}
	}
	return need(t, "chromium")
}

func (w *world) blankBrowser() *tab {
	t := w.t
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium(t)), chromedp.DisableGPU, chromedp.WindowSize(1400, 900), chromedp.WSURLReadTimeout(3*patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		// Chromium draws its address bar's pop-ups as pages of their own, even headless, and that is half of its start.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	browsers <- struct{}{}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	t.Cleanup(func() { cancel(); stop(); <-browsers })
	must(t, chromedp.Do(ctx))
	return &tab{t, ctx}
}

// another opens a further tab of the same browser.
func (b *tab) another(url string) *tab {
	b.t.Helper()
	ctx, cancel := chromedp.NewContext(b.ctx)
	b.t.Cleanup(cancel)
	must(b.t, chromedp.Do(ctx))
	other := &tab{b.t, ctx}
	other.visit(url)
	return other
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 2*patience)
	defer cancel()
	must(b.t, chromedp.Do(ctx, actions...))
}

func (b *tab) visit(url string) { b.t.Helper(); b.do(chromedp.Navigate(url)) }

// keys presses keys, as fast as they can be pressed; "\r" is Enter and "\x1b" is Escape.
// The text rides on the key's own event, as a keyboard's does: chromedp.KeyEvent
// sends it apart, and so types a key that the page has taken for a command.
func (b *tab) keys(keys string) {
	b.t.Helper()
	for _, r := range keys {
		events := kb.Encode(r)
		down := *events[0]
		down.Text = events[1].Text
		_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, down)
		must(b.t, err)
	}
}

// click presses the mouse on the middle of an element, once it is there.
func (b *tab) click(selector string) {
	b.t.Helper()
	at := b.middle(selector)
	b.do(chromedp.MouseClickXY(at.x, at.y))
}

// point is a place in the window.
type point struct{ x, y float64 }

// pointAt returns the point that an expression gives as [x, y].
func (b *tab) pointAt(expression string) (at point) {
	b.t.Helper()
	_, err := fmt.Sscanf(b.eval(expression), "%f,%f", &at.x, &at.y)
	must(b.t, err)
	return at
}

// atRest is true once earlier keys and clicks have had their whole effect, and the diagrams are drawn. A page shows
// an action's result before it has finished with it, so a mouse that comes sooner overtakes keys, or aims at what then moves.
const atRest = `(await ($("#review-dialog") && import(new URL("keyboard.js", $("script[type=module]").src))))?.atWork() !== true &&
	!$(".diagram[data-state=drawing]")`

// middle scrolls to an element, once it is there and the page is at rest, and returns its middle.
func (b *tab) middle(selector string) point {
	b.t.Helper()
	b.until(fmt.Sprintf(`%s && $(%q)?.checkVisibility()`, atRest, selector))
	return b.pointAt(fmt.Sprintf(`(e => (e.scrollIntoView({block: "center"}), e = e.getBoundingClientRect(), [e.x + e.width/2, e.y + e.height/2]))($(%q))`, selector))
}

func (b *tab) mouse(kind input.DispatchMouseEventType, at point, clicks int64) {
	b.t.Helper()
	event := input.DispatchMouseEventParams{Type: kind, X: at.x, Y: at.y, Button: input.MouseButtonLeft, ClickCount: clicks}
	_, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, event)
	must(b.t, err)
}

func (b *tab) drag(from, to point) {
	b.t.Helper()
	b.mouse(input.DispatchMouseEventTypeMousePressed, from, 1)
	b.mouse(input.DispatchMouseEventTypeMouseMoved, point{(from.x + to.x) / 2, (from.y + to.y) / 2}, 0)
	b.mouse(input.DispatchMouseEventTypeMouseMoved, to, 0)
	b.mouse(input.DispatchMouseEventTypeMouseReleased, to, 1)
}

func (b *tab) doubleClick(selector string) {
	b.t.Helper()
	at := b.middle(selector)
	for _, clicks := range []int64{1, 2} {
		b.mouse(input.DispatchMouseEventTypeMousePressed, at, clicks)
		b.mouse(input.DispatchMouseEventTypeMouseReleased, at, clicks)
	}
}

// selectText drags the mouse over the thread's text, from the start of some words to the end of others.
func (b *tab) selectText(first, last string) {
	b.t.Helper()
	b.see("#reader", first, last)
	b.until(atRest)
	edge := func(words string, end, scroll bool) point {
		return b.pointAt(fmt.Sprintf(`((words, end, scroll) => {
			const texts = document.createTreeWalker($("#reader"), NodeFilter.SHOW_TEXT), range = new Range();
			while (texts.nextNode() && !(texts.currentNode.data.includes(words) && texts.currentNode.parentElement.closest(".text")));
			const text = texts.currentNode, at = text.data.indexOf(words) + (end ? words.length - 1 : 0);
			if (scroll) text.parentElement.scrollIntoView({block: "center"});
			range.setStart(text, at);
			range.setEnd(text, at + 1);
			const box = range.getBoundingClientRect();
			return [end ? box.right - 1 : box.left + 1, box.top + box.height/2];
		})(%q, %t, %t)`, words, end, scroll))
	}
	b.drag(edge(first, false, true), edge(last, true, false))
}

// dragGutter drags the mouse in the gutter, from beside one element to beside another.
func (b *tab) dragGutter(first, last string) {
	b.t.Helper()
	b.middle(first)
	beside := func(selector string) point {
		return b.pointAt(fmt.Sprintf(`(e => {
			const box = e.getBoundingClientRect();
			return [(e.closest(".flowing") ?? e).getBoundingClientRect().left + 8, box.top + box.height/2];
		})($(%q))`, selector))
	}
	b.drag(beside(first), beside(last))
}

// try returns an expression's value as text, awaiting it. $ and $$ find elements.
func (b *tab) try(expression string) (string, error) {
	ctx, cancel := context.WithTimeout(b.ctx, 2*patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string](
		`(async ($, $$) => String(await (`+expression+`)))(s => document.querySelector(s), s => [...document.querySelectorAll(s)])`, chromedp.EvalAwaitPromise))
}

func (b *tab) eval(expression string) string {
	b.t.Helper()
	value, err := b.try(expression)
	must(b.t, err)
	return value
}

// until waits for an expression to be true, also across a navigation.
func (b *tab) until(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(25 * time.Millisecond) {
		value, err := b.try("Boolean(" + expression + ")")
		if value == "true" {
			return
		}
		if time.Now().After(deadline) {
			page, _ := b.try(`document.body.innerText.replace(/\s*\n\s*/g, " | ")`)
			b.t.Fatalf("gave up waiting for %s (%v) on:\n%s", expression, err, page)
		}
	}
}

func (b *tab) untilLive() { b.t.Helper(); b.until(`document.body.dataset.live === "on"`) }

// see waits until an element shows every text.
func (b *tab) see(selector string, texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.until(fmt.Sprintf(`$(%q)?.innerText.includes(%q)`, selector, text))
	}
}

// holds waits until a field holds exactly that text.
func (b *tab) holds(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`$(%q)?.value === %q`, selector, text))
}

// needLibraries skips a test that draws with Mermaid or Tailwind if the build lacks them; in CI it fails it.
func (b *tab) needLibraries() {
	b.t.Helper()
	if bundled := b.eval(`!document.body.dataset.integrity`) == "true"; !bundled && os.Getenv("CI") != "" {
		b.t.Fatal("Mermaid and Tailwind are not bundled; run `make bundle`")
	} else if !bundled {
		b.t.Skip("skipped: Mermaid and Tailwind are not bundled; run `make bundle`")
	}
}
