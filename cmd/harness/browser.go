package harness

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Tab is a tab of a real Chromium that can reach nothing but 127.0.0.1.
type Tab struct {
	T   *testing.T
	Ctx context.Context
}

// Browser opens a window, signs it in with `yourcall open`, and waits until the page is live.
// The mirror must be running, or the world must have mirrorOnDemand.
func (w *World) Browser(openArgs ...string) *Tab {
	w.T.Helper()
	b := w.BlankBrowser()
	b.Visit(strings.TrimSpace(w.Run(append([]string{"open", "--print"}, openArgs...)...)))
	b.UntilLive()
	return b
}

// BlankBrowser opens a window that shares no cookies, storage or cache with any other.
func (w *World) BlankBrowser() *Tab {
	t := w.T
	t.Helper()
	program := chromium(t)
	if !w.MostlyIdle {
		windows <- struct{}{}
		t.Cleanup(func() { <-windows })
	}
	if OrdinaryChromium {
		ctx, stop, err := startChromium(program)
		t.Cleanup(stop)
		Must(t, err)
		return &Tab{t, ctx}
	}
	shared.once.Do(func() { shared.ctx, shared.stop, shared.err = startChromium(program) })
	Must(t, shared.err)
	return newTab(t, shared.ctx, chromedp.WithNewBrowserContext())
}

func newTab(t *testing.T, parent context.Context, options ...chromedp.ContextOption) *Tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(parent, options...)
	t.Cleanup(cancel)
	Must(t, chromedp.Do(ctx))
	// chromedp asks for a report of every request and style sheet, and no test reads them.
	for _, disable := range []cdp.Command[cdp.Empty, cdp.Empty]{network.Disable, css.Disable, log.Disable} {
		_, err := chromedp.Call(ctx, disable, cdp.Empty{})
		Must(t, err)
	}
	return &Tab{t, ctx}
}

// Another opens a further tab of the same browser.
func (b *Tab) Another(url string) *Tab {
	b.T.Helper()
	other := newTab(b.T, b.Ctx)
	other.Visit(url)
	return other
}

func (b *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.T.Helper()
	ctx, cancel := context.WithTimeout(b.Ctx, 2*Patience)
	defer cancel()
	Must(b.T, chromedp.Do(ctx, actions...))
}

// Visit loads a page. chromedp.Navigate would wait for the reports of requests, which newTab turns off.
func (b *Tab) Visit(url string) {
	b.T.Helper()
	ctx, cancel := context.WithTimeout(b.Ctx, 2*Patience)
	defer cancel()
	result, err := chromedp.Call(ctx, page.Navigate, page.NavigateParams{URL: url})
	Must(b.T, err)
	if result.ErrorText != "" {
		b.T.Fatalf("%s did not load: %s", url, result.ErrorText)
	}
	b.Until(`document.readyState === "complete"`)
}

// Keys presses keys, as fast as they can be pressed; "\r" is Enter and "\x1b" is Escape.
// The text rides on the key's own event, as a keyboard's does: chromedp.KeyEvent
// sends it apart, and so types a key that the page has taken for a command.
func (b *Tab) Keys(keys string) {
	b.T.Helper()
	for _, r := range keys {
		events := kb.Encode(r)
		down := *events[0]
		down.Text = events[1].Text
		_, err := chromedp.Call(b.Ctx, input.DispatchKeyEvent, down)
		Must(b.T, err)
	}
}

// Click presses the mouse on the middle of an element, once it is there.
func (b *Tab) Click(selector string) {
	b.T.Helper()
	at := b.Middle(selector)
	b.Do(chromedp.MouseClickXY(at.X, at.Y))
}

// Point is a place in the window.
type Point struct{ X, Y float64 }

// PointAt returns the point that an expression gives as [x, y].
func (b *Tab) PointAt(expression string) (at Point) {
	b.T.Helper()
	_, err := fmt.Sscanf(b.Eval(expression), "%f,%f", &at.X, &at.Y)
	Must(b.T, err)
	return at
}

// AtRest is true once earlier keys and clicks have had their whole effect, and the diagrams are drawn. A page shows
// an action's result before it has finished with it, so a mouse that comes sooner overtakes keys, or aims at what then moves.
const AtRest = `(await ($("#send-dialog") && import(new URL("../page/typing.js", $("script[type=module]").src))))?.atWork() !== true &&
	!$(".diagram[data-state=drawing]")`

// Middle scrolls to an element, once it is there and the page is at rest, and returns its middle.
func (b *Tab) Middle(selector string) Point {
	b.T.Helper()
	b.Until(fmt.Sprintf(`%s && $(%q)?.checkVisibility()`, AtRest, selector))
	return b.PointAt(fmt.Sprintf(`(e => {
		// A diff's tree and bar stay in the window, and centring them would only scroll the diff away.
		e.scrollIntoView({block: e.closest(".tree, .round-bar") ? "nearest" : "center"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width/2, box.y + box.height/2];
	})($(%q))`, selector))
}

func (b *Tab) Mouse(kind input.DispatchMouseEventType, at Point, clicks int64) {
	b.T.Helper()
	event := input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: input.MouseButtonLeft, ClickCount: clicks}
	_, err := chromedp.Call(b.Ctx, input.DispatchMouseEvent, event)
	Must(b.T, err)
}

func (b *Tab) drag(from, to Point) {
	b.T.Helper()
	b.Mouse(input.DispatchMouseEventTypeMousePressed, from, 1)
	b.Mouse(input.DispatchMouseEventTypeMouseMoved, Point{(from.X + to.X) / 2, (from.Y + to.Y) / 2}, 0)
	b.Mouse(input.DispatchMouseEventTypeMouseMoved, to, 0)
	b.Mouse(input.DispatchMouseEventTypeMouseReleased, to, 1)
}

func (b *Tab) DoubleClick(selector string) {
	b.T.Helper()
	at := b.Middle(selector)
	for _, clicks := range []int64{1, 2} {
		b.Mouse(input.DispatchMouseEventTypeMousePressed, at, clicks)
		b.Mouse(input.DispatchMouseEventTypeMouseReleased, at, clicks)
	}
}

// Phone makes the window a phone's, which has a finger for its pointer.
func (b *Tab) Phone() {
	b.T.Helper()
	b.Do(chromedp.EmulateViewport(390, 780, chromedp.EmulateMobile, chromedp.EmulateTouch))
	b.Until(`matchMedia("(pointer: coarse)").matches`)
}

// Tap touches the middle of an element, once it is there.
func (b *Tab) Tap(selector string) {
	b.T.Helper()
	at := b.Middle(selector)
	b.Eval(`void (window.tapped = new Promise(done => addEventListener("click", () => setTimeout(done), {capture: true, once: true})))`)
	for _, event := range []input.DispatchTouchEventParams{
		{Type: input.DispatchTouchEventTypeTouchStart, TouchPoints: []*input.TouchPoint{{X: at.X, Y: at.Y}}},
		{Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{}},
	} {
		_, err := chromedp.Call(b.Ctx, input.DispatchTouchEvent, event)
		Must(b.T, err)
	}
	b.Eval(`window.tapped`)
}

// Press presses a key that types nothing, such as [kb.End].
func (b *Tab) Press(key string) { b.T.Helper(); b.press(key, 0) }

// PressCtrl presses a key with Ctrl held.
func (b *Tab) PressCtrl(key string) { b.T.Helper(); b.press(key, 2) }

func (b *Tab) press(key string, modifiers int64) {
	b.T.Helper()
	down := *kb.Encode([]rune(key)[0])[0]
	down.Modifiers = modifiers
	_, err := chromedp.Call(b.Ctx, input.DispatchKeyEvent, down)
	Must(b.T, err)
}

// Reload loads the page again, and waits until the new one is live.
func (b *Tab) Reload() {
	b.T.Helper()
	b.Eval(`void (window.stale = true, setTimeout(() => location.reload()))`)
	b.Until(`!window.stale && document.body?.dataset.live === "on"`)
}

// SelectText drags the mouse over the thread's text, from the start of some words to the end of others.
func (b *Tab) SelectText(first, last string) {
	b.T.Helper()
	b.See("#reader", first, last)
	b.Until(AtRest)
	edge := func(words string, end, scroll bool) Point {
		return b.PointAt(fmt.Sprintf(`((words, end, scroll) => {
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

// DragGutter drags the mouse in the gutter, from beside one element to beside another.
func (b *Tab) DragGutter(first, last string) {
	b.T.Helper()
	b.Middle(first)
	beside := func(selector string) Point {
		return b.PointAt(fmt.Sprintf(`(e => {
			const box = e.getBoundingClientRect();
			return [(e.closest(".flowing") ?? e).getBoundingClientRect().left + 8, box.top + box.height/2];
		})($(%q))`, selector))
	}
	b.drag(beside(first), beside(last))
}

// try returns an expression's value as text, awaiting it. $ and $$ find elements.
func (b *Tab) try(expression string) (string, error) {
	ctx, cancel := context.WithTimeout(b.Ctx, 2*Patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string](
		`(async ($, $$) => String(await (`+expression+`)))(s => document.querySelector(s), s => [...document.querySelectorAll(s)])`, chromedp.EvalAwaitPromise))
}

func (b *Tab) Eval(expression string) string {
	b.T.Helper()
	value, err := b.try(expression)
	Must(b.T, err)
	return value
}

// Until waits for an expression to be true, also across a navigation.
func (b *Tab) Until(expression string) {
	b.T.Helper()
	var err error
	holds := func() bool {
		var value string
		value, err = b.try("Boolean(" + expression + ")")
		return value == "true"
	}
	if !poll(holds) {
		shown, _ := b.try(`document.body.innerText.replace(/\s*\n\s*/g, " | ")`)
		b.T.Fatalf("gave up waiting for %s (%v) on:\n%s", expression, err, shown)
	}
}

func (b *Tab) UntilLive() { b.T.Helper(); b.Until(`document.body.dataset.live === "on"`) }

// See waits until an element shows every text.
func (b *Tab) See(selector string, texts ...string) {
	b.T.Helper()
	for _, text := range texts {
		b.Until(fmt.Sprintf(`$(%q)?.innerText.includes(%q)`, selector, text))
	}
}

// Holds waits until a field holds exactly that text.
func (b *Tab) Holds(selector, text string) {
	b.T.Helper()
	b.Until(fmt.Sprintf(`$(%q)?.value === %q`, selector, text))
}

// NeedLibraries skips a test that draws with Mermaid or Tailwind if the build lacks them; in CI it fails it.
func (b *Tab) NeedLibraries() {
	b.T.Helper()
	if bundled := b.Eval(`!document.body.dataset.integrity`) == "true"; !bundled && os.Getenv("CI") != "" {
		b.T.Fatal("Mermaid and Tailwind are not bundled; run `make bundle`")
	} else if !bundled {
		b.T.Skip("skipped: Mermaid and Tailwind are not bundled; run `make bundle`")
	}
}

// Browse posts threads, and opens a tab on the first.
func (w *World) Browse(threads ...Object) (*Agent, *Tab) {
	w.T.Helper()
	claude := w.Agent("claude-code")
	claude.Call("post_threads", Object{"threads": threads})
	w.Mirror()
	return claude, w.Browser()
}
