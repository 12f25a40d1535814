package web_test

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// fullSize selects the mock-up that is open at full size, once it is drawn.
const fullSize = ".viewing .slide:not(.behind) .screen[data-drawn]:not(.behind)"

// mockupsDrawn waits until that many small pictures are.
func mockupsDrawn(b *Tab, n int) {
	b.T.Helper()
	b.Until(fmt.Sprintf(`$$(".mockup .screen[data-drawn]:not(.behind)").length === %d`, n))
}

// viewports waits until the frames have those sizes, such as "1280x800 1280x900".
func viewports(b *Tab, selector, want string) {
	b.T.Helper()
	b.Until(fmt.Sprintf(`$$(%q).map(f => f.offsetWidth + "x" + f.offsetHeight).join(" ") === %q`, selector+" iframe", want))
}

// inMockup returns where in the window a point of a mock-up is, given in its own pixels.
func inMockup(b *Tab, screen string, x, y int) Point {
	b.T.Helper()
	b.Until(fmt.Sprintf(`(f => f && (box => window.found = [box.x + %d * box.width / f.offsetWidth, box.y + %d * box.width / f.offsetWidth])(f.getBoundingClientRect()))($(%q))`,
		x, y, screen+" iframe"))
	return b.PointAt(`found`)
}

// painted waits until a point of a mock-up has that colour on the screen.
func painted(b *Tab, screen string, x, y int, want string) {
	b.T.Helper()
	for deadline := time.Now().Add(Patience); ; {
		at := inMockup(b, screen, x, y)
		data, err := chromedp.Run(b.Ctx, chromedp.CaptureScreenshot())
		Must(b.T, err)
		picture, err := png.Decode(bytes.NewReader(data))
		Must(b.T, err)
		c, _ := color.RGBAModel.Convert(picture.At(int(at.X), int(at.Y))).(color.RGBA)
		got := fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			b.T.Fatalf("%s is %s at %d, %d, and not %s", screen, got, x, y, want)
		}
	}
}

// pinAt clicks a point of the mock-up at full size, and writes a comment there. The point must have been painted.
func pinAt(b *Tab, x, y int, words string) {
	b.T.Helper()
	at := inMockup(b, fullSize, x, y)
	b.Do(chromedp.MouseClickXY(at.X, at.Y))
	b.Holds("#pin-boxes textarea:focus", "")
	b.Keys(words + "\r")
	b.Until(`!$("#pin-boxes > [open]")`)
}

// byWidth is red on a phone, green on a tablet and blue on a desktop. It is one screen high, and has 200 pixels below that.
const byWidth = `<div class="h-screen bg-[#ff0000] md:bg-[#00ff00] lg:bg-[#0000ff]"></div><div class="h-[200px] bg-black"></div>`

func TestMockupsAreLaidOutForADeviceAndScaledToOneRow(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude := w.Agent("claude-code")
	posted := claude.PostFile("mock-ups.json")
	Contains(t, posted, "T1: The picture in line 1 of option 1 is not shown.", "T4: Dropped from the mock-up of T4: of tailwind.config")
	Lacks(t, posted, "T2: Dropped", "T3: Dropped")
	claude.Call("post_threads", Object{"threads": []Object{{"title": "Widths", "options": []Object{{"label": "A", "body": byWidth}, {"label": "B", "body": byWidth}}}}})
	w.Mirror()
	b := w.Browser("T1")
	b.NeedLibraries()
	b.Do(chromedp.EmulateViewport(1280, 800))
	mockupsDrawn(b, 3)
	b.Until(`$$(".card iframe").every(f => f.offsetWidth === 1280 && Math.abs(f.getBoundingClientRect().width - f.closest(".mockup").clientWidth) < 1)`)
	b.Until(`new Set($$(".card .screen").map(s => s.getBoundingClientRect().top)).size === 1`)
	b.Until(`(([two, one, wizard]) => one > 1.3 * two && wizard === 800)($$(".card iframe").map(f => f.offsetHeight))`)

	open(b, 2)
	viewports(b, ".mockup", "1280x800")
	painted(b, ".mockup", 100, 780, "#7f7f7f") // The dialog's backdrop reaches the bottom of a screen.
	open(b, 3)
	viewports(b, ".mockup", "1280x800")
	b.Until(`($(".screen[data-drawn]")?.offsetHeight / $(".screen").offsetWidth).toFixed(1) === "0.6"`)
	open(b, 4)
	mockupsDrawn(b, 2)
	painted(b, ".mockup", 46, 60, "#0a7d55")

	open(b, 5)
	for _, device := range [][3]string{{"tablet", "768x1224", "#00ff00"}, {"phone", "390x1044", "#ff0000"}, {"desktop", "1280x1000", "#0000ff"}} {
		b.Click(".reader [data-value=" + device[0] + "]")
		viewports(b, ".mockup", device[1]+" "+device[1])
		painted(b, "#option-2", 100, 100, device[2])
	}

	page := filepath.Join(w.UserDir, "export.html")
	w.Write(page, w.Run("export", "--format", "html", "--ids", "T5"))
	exported := b.Another("file://" + page)
	viewports(exported, ".mockup", "1280x1000 1280x1000")
	painted(exported, ".mockup", 100, 790, "#0000ff")
	painted(exported, ".mockup", 100, 990, "#000000")
}

func TestAMockupKeepsItsShapeAndItsOwnDarkMode(t *testing.T) {
	t.Parallel()
	const long = `<main class="h-screen bg-[#ff0000] dark:bg-[#00ff00]"></main><p class="h-[3000px]">More</p>`
	_, b := NewWorld(t).Browse(Object{"title": "Bars", "options": []Object{
		{"label": "Top", "body": `<header class="fixed top-0 h-16">Bar</header>` + long},
		{"label": "Bottom", "body": `<html class="dark"><footer class="fixed bottom-0 h-16">Bar</footer>` + long + `</html>`},
	}})
	b.NeedLibraries()
	mockupsDrawn(b, 2)
	viewports(b, ".mockup", "1280x3800 1280x800")
	painted(b, "#option-1", 600, 400, "#ff0000")
	painted(b, "#option-2", 600, 400, "#00ff00")
	b.Keys("v")
	b.Do(chromedp.EmulateViewport(390, 800))
	viewports(b, fullSize, "1280x800")
}

func TestACardInTheMiddleOfItsScreenIsNotCropped(t *testing.T) {
	t.Parallel()
	const card = `<p class="size-24 border">Sign in</p>`
	_, b := NewWorld(t).Browse(
		Object{"title": "Centred", "body": `<main class="grid h-screen place-content-center">` + card + `</main>`},
		Object{"title": "On a gradient", "body": `<html><body class="min-h-screen bg-linear-to-r from-black">` + card + `</body></html>`},
		Object{"title": "Alone", "body": card})
	b.NeedLibraries()
	for i, shape := range []string{"1280 / 800", "1280 / 800", "240 / 136"} {
		open(b, i+1)
		mockupsDrawn(b, 1)
		b.Until(fmt.Sprintf(`getComputedStyle($(".screen")).aspectRatio === %q`, shape))
	}
}

func TestAMockupsScriptsRunNeitherOnItsCardNorAtFullSizeNorInAnExport(t *testing.T) {
	t.Parallel()
	const redden = `document.getElementById('a').style.background = 'red'`
	w := NewWorld(t)
	_, b := w.Browse(Object{"title": "Scripts", "format": "html", "body": `<div id="a" class="h-screen bg-[#00ff00]" onclick="` + redden + `"></div>` +
		`<script>` + redden + `</script><audio src="data:," onerror="` + redden + `"></audio><svg onload="` + redden + `"><script>` + redden + `</script></svg>`})
	b.NeedLibraries()
	mockupsDrawn(b, 1)
	painted(b, ".mockup", 600, 100, "#00ff00")
	b.Keys("v")
	painted(b, fullSize, 600, 500, "#00ff00")
	pinAt(b, 600, 100, "Clicked.")
	painted(b, fullSize, 600, 500, "#00ff00")
	page := filepath.Join(w.UserDir, "export.html")
	w.Write(page, w.Run("export", "--format", "html"))
	exported := b.Another("file://" + page)
	mockupsDrawn(exported, 1)
	painted(exported, ".mockup", 600, 100, "#00ff00")
}

func TestDaisyUIStylesOnlyTheMockupsThatUseIt(t *testing.T) {
	t.Parallel()
	const fill = ` fixed inset-0"></div>`
	w := NewWorld(t)
	_, b := w.Browse(Object{"title": "Plain"}, Object{"title": "Looks", "options": []Object{
		{"label": "Theme", "body": `<div data-theme="black" class="bg-base-100` + fill},
		{"label": "Variant", "body": `<div data-theme="black" class="lg:bg-linear-to-r from-base-100 to-base-100 !bg-white` + fill},
		{"label": "Its own word", "body": `<div class="skeleton` + fill},
		{"label": "Broken", "body": `<style type="text/tailwindcss">p { @apply nonsense }</style><div class="bg-[#ff0000]` + fill},
		{"label": "Its own theme", "body": `<style type="text/tailwindcss">@import url("https://fonts.example/a;b"); @theme { --color-own: #00ff00 }</style><div class="bg-own` + fill},
	}})
	b.NeedLibraries()
	b.Until(`$("#thread-T1") && !$("iframe") && !performance.getEntriesByType("resource").some(r => /(mockups|screen|pins)\.js|viewer|styler|daisy/.test(r.name))`)
	open(b, 2)
	mockupsDrawn(b, 5)
	page := filepath.Join(w.UserDir, "export.html")
	for i, want := range []string{"#000000", "#000000", "#ffffff", "#ff0000", "#00ff00"} {
		painted(b, fmt.Sprint("#option-", i+1), 600, 100, want)
	}
	b.See("#option-4", "Some styles are missing")
	w.Write(page, w.Run("export", "--format", "html", "--ids", "T2"))
	painted(b.Another("file://"+page), ".mockup", 600, 100, "#000000")
}

func TestAFrameLooksTheSameWithItsOwnRulesAsWithAllOfDaisyUI(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	_, b := w.Browse(Object{"title": "Kit", "format": "html", "body": `<div data-theme="cupcake" class="drawer lg:drawer-open">
		<input type="checkbox" class="drawer-toggle"><div class="drawer-side"><ul class="menu"><li><a class="menu-active">Home</a></li></ul></div>
		<div class="drawer-content"><div class="navbar bg-base-200/50"><a class="btn btn-ghost md:btn-lg 2xl:btn-xl">Shop</a></div>
		<div class="card card-border sm:card-side"><div class="card-body"><h2 class="card-title">Order <span class="badge badge-warning">2</span></h2>
		<div class="join"><input type="email" class="input join-item validator" required><button class="btn btn-primary join-item" disabled>Pay</button></div>
		<ul class="steps"><li class="step step-primary">Cart</li><li class="step">Pay</li></ul><input type="checkbox" class="toggle" checked>
		<div class="tabs tabs-lift"><a class="tab tab-active">One</a></div><table class="table table-zebra"><tr><td>1<tr><td>2</table></div></div></div></div>`})
	b.NeedLibraries()
	origin := b.Eval(`location.origin`)
	b.Do(chromedp.EmulateViewport(1600, 900))
	b.Visit(origin + "/s/" + w.Ref().ID + "/T1/frame")
	const sheet = `$$("style").find(s => s.textContent.includes("daisyUI"))`
	const looks = `(document.getAnimations().forEach(a => a.finish()), $$("body *").flatMap(e => ["", "::before", "::after"].map(part => {
		const look = getComputedStyle(e, part);
		return e.className + part + " " + [...look].filter(name => !name.startsWith("--")).map(name => name + ":" + look.getPropertyValue(name));
	})).join("\n"))`
	b.Until(sheet + `.textContent.length < 120000 && getComputedStyle($(".md\\:btn-lg")).height === "56px"`)
	b.Until(`$$("style").some(s => s.textContent.includes("tailwindcss v"))`)
	trimmed := strings.Split(b.Eval(looks), "\n")
	b.Eval(fmt.Sprintf(`void (%s.textContent = %q)`, sheet, ReadFile(t, "node_modules/daisyui/daisyui.css")))
	for i, whole := range strings.Split(b.Eval(looks), "\n") {
		if trimmed[i] != whole {
			t.Errorf("%.60s… looks different without the rules that were left out", whole)
		}
	}
}

// checkout has its button on line 3, from 100 pixels down and that many across.
func checkout(colour string, left int) string {
	return fmt.Sprintf("<main class=\"min-h-screen\">\n<h1 class=\"h-[100px]\">Your order</h1>\n"+
		"<button class=\"ml-[%dpx] block h-20 w-60 bg-[%s]\"><b>Pay</b> now</button>\n<p class=\"mt-[900px]\">Small print</p>\n</main>", left, colour)
}

func checkouts() Object {
	return Object{"title": "Checkout", "options": []Object{{"label": "Red", "body": checkout("#ff0000", 200)}, {"label": "Blue", "body": checkout("#0000ff", 200)}}}
}

// firstPinIsAt waits until the point of pin 1 is at x in the mock-up at full size, and 100 pixels down.
func firstPinIsAt(b *Tab, x int) {
	b.T.Helper()
	at := inMockup(b, fullSize, x, 100)
	b.Until(fmt.Sprintf(`(box => box && Math.hypot(box.right - %f, box.bottom - %f) < 8)($(%q)?.getBoundingClientRect())`,
		at.X, at.Y, fullSize+` [data-pin="1"] .pin`))
}

func TestAPinReachesTheAgentAndComesBackBesideItsElement(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(checkouts())
	b.NeedLibraries()
	mockupsDrawn(b, 2)
	b.DoubleClick("#option-1 .enlarge")
	painted(b, fullSize, 210, 110, "#ff0000")
	b.Until(`$("#stage .slide:not(.behind) iframe").getBoundingClientRect().width === 1280 && !$(".comment")`)
	b.Keys("l")
	painted(b, fullSize, 210, 110, "#0000ff")
	pinAt(b, 320, 140, "Make it green.")
	firstPinIsAt(b, 200)
	b.Keys("csmall\r")
	b.See("#pin-boxes > [open]:focus-within", "paragraph “Small print”")
	b.Keys("Too small.\r")
	b.Until(`!$("#pin-boxes > [open]")`)

	pane := (&Seat{World: w, Tm: w.Terminal(80, 46), A: claude}).Open()
	pane.See("pin 1 button “Pay now”", "Make it green.", "pin 2 paragraph “Small print”")

	b.Keys("\x1b")
	b.See("#option-2 .margin", "button “Pay now”", "paragraph “Small print”")
	b.Keys("ss")
	Contains(t, claude.Call("wait_for_feedback", `{}`),
		"T1 C1 option 2, line 3, button “Pay now” (on a screen 1280 px wide)\n| <button class=", "> Make it green.", "T1 C2 option 2, line 4, paragraph “Small print”")

	revised := Object{"id": "T1.2", "body": "<!-- Greener -->\n" + checkout("#00ff00", 500)}
	Contains(t, claude.Call("update_threads", Object{"threads": []Object{{"id": "T1", "message": "Done.", "options": []Object{revised}}}}), "Untouched: C2.")
	b.See("#option-2 .margin", "Changed", "Untouched")
	seeChanges(b)
	b.Keys("v.")
	painted(b, fullSize, 510, 110, "#00ff00")
	firstPinIsAt(b, 500)
	b.Keys("a")
	b.See("#pin-boxes > [open]", "Accepted")
	b.Keys("B")
	painted(b, fullSize, 210, 110, "#0000ff")
	firstPinIsAt(b, 200)

	b.Keys("2")
	b.See("#toast", "That was the earlier version")
	painted(b, fullSize, 510, 110, "#00ff00")
	b.Until(`!$(".card.staged")`)
	b.Keys("2")
	b.Until(`$("#option-2.staged") && !$(".viewing")`)
}

func TestAtFullSizeNoWordIsLostOrTakenForAKey(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude, b := w.Browse(checkouts())
	b.NeedLibraries()
	b.Keys("v")
	painted(b, fullSize, 210, 110, "#ff0000")
	b.Keys("like 2 buttons")
	b.See("#toast", "Typing is ignored")
	b.Until(`!$(".card.staged")`)

	b.Visit(b.Eval(`location.href`))
	b.UntilLive()
	b.Keys("v")
	painted(b, fullSize, 210, 110, "#ff0000")
	at := inMockup(b, fullSize, 320, 140)
	b.Do(chromedp.MouseClickXY(at.X, at.Y))
	b.Holds("#pin-boxes textarea:focus", "")
	b.Keys("Half a")
	b.Until(`$("#composer.pending")`)
	claude.Call("update_threads", Object{"threads": []Object{{"id": "T1", "options": []Object{{"id": "T1.1", "body": `<div class="h-screen bg-black"></div>`}}}}})
	painted(b, fullSize, 210, 310, "#000000")
	b.Keys(" sentence.")
	b.Holds("#pin-boxes textarea:focus", "Half a sentence.")
	b.See("#pin-boxes", "no longer in the mock-up")
	b.Keys("\r1")
	b.See("#changes", "revised the mock-up of “Red”")
	b.Until(`!$(".viewing") && $("#held")`)
	Lacks(t, b.Eval(`$("#changes").innerText`), "<main")
}

func TestInTheInboxEachAgentGetsThePinsOnItsOwnMockups(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	blog := w.At(filepath.Join(filepath.Dir(w.Project), "blog"))
	Must(t, os.Mkdir(blog.Project, 0o700))
	claude, b := w.Browse(checkouts())
	b.NeedLibraries()
	// Its thread is a T1 too, and its second mock-up is the same text.
	codex := blog.Agent("codex-mcp-client")
	codex.Call("post_threads", Object{"threads": []Object{{"title": "Tip jar", "options": []Object{
		{"label": "Green", "body": checkout("#00ff00", 200)}, {"label": "Blue", "body": checkout("#0000ff", 200)},
	}}}})
	b.Visit(b.Eval(`location.origin`) + "/inbox")
	b.UntilLive()
	b.See("#title", "Checkout")
	mockupsDrawn(b, 2)
	b.Keys("vl")
	painted(b, fullSize, 210, 110, "#0000ff")
	pinAt(b, 320, 140, "For the shop.")
	firstPinIsAt(b, 200)
	b.Keys("W")
	viewports(b, fullSize, "768x"+b.Eval(`$("#stage").clientHeight`))
	b.Keys("2")

	b.See("#title", "Tip jar")
	mockupsDrawn(b, 2)
	painted(b, "#option-1", 220, 120, "#00ff00")
	b.Until(`!$(".viewing") && !$(".pinned") && !$(".comment")`)
	b.Visit(b.Eval(`location.href`))
	b.UntilLive()
	b.Until(`$(".reader [data-value=tablet]").ariaPressed === "true"`)
	b.Click("#option-1 .enlarge")
	painted(b, fullSize, 210, 110, "#00ff00")
	pinAt(b, 20, 10, "For the blog.")
	b.Keys("1")
	b.See("#sending", "Send 2", "For the shop.", "For the blog.")
	b.Keys("s")
	shop, tips := claude.Call("wait_for_feedback", `{}`), codex.Call("wait_for_feedback", `{}`)
	Contains(t, shop, "T1 C1 option 2, line 3, button “Pay now”", "For the shop.")
	Contains(t, tips, "T1 C1 option 1, line 2, heading “Your order”", "For the blog.")
	Lacks(t, shop, "For the blog.")
	Lacks(t, tips, "For the shop.")
}

// leastContrast gives the lowest ratio of any text in the elements to what is behind it, and that text.
const leastContrast = `(selector => {
	const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
	const light = colours => {
		for (const colour of ["#fff", ...colours]) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
		const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(c => c / 255).map(c => c <= .04045 ? c / 12.92 : ((c + .055) / 1.055) ** 2.4);
		return .2126 * r + .7152 * g + .0722 * b + .05;
	};
	const behind = e => e ? [...behind(e.parentElement), getComputedStyle(e).backgroundColor] : [];
	const worded = $$(selector).flatMap(e => [e, ...e.querySelectorAll("*")])
		.filter(e => e.checkVisibility({visibilityProperty: true}) && [...e.childNodes].some(n => n.data?.trim()));
	return worded.map(e => {
		const [ink, ground] = [light([...behind(e), getComputedStyle(e).color]), light(behind(e))];
		return [Math.max(ink / ground, ground / ink), e.textContent];
	}).sort((a, b) => a[0] - b[0])[0].join(" ");
})`

func TestAMockupsControlsCanBeReadInBothThemes(t *testing.T) {
	t.Parallel()
	claude, b := NewWorld(t).Browse(checkouts())
	b.NeedLibraries()
	claude.Call("update_threads", Object{"threads": []Object{{"id": "T1", "options": []Object{{"id": "T1.1", "body": checkout("#00ff00", 200)}}}}})
	b.See(".switches", "Before")
	b.Keys("v")
	painted(b, fullSize, 210, 110, "#00ff00")
	pinAt(b, 320, 140, "Why green?")
	for _, theme := range []string{"light", "dark"} {
		b.Eval(fmt.Sprintf(`document.documentElement.dataset.theme = %q`, theme))
		b.Keys("\x1bv.")
		b.See("#pin-boxes > [open]", "button")
		painted(b, fullSize, 900, 50, "#ffffff") // A mock-up keeps its own colours.
		for _, part := range []string{"#viewer", "#options"} {
			b.Until(`document.getAnimations().length === 0`)
			least := b.Eval(fmt.Sprintf("%s(%q)", leastContrast, part))
			var ratio float64
			if _, err := fmt.Sscan(least, &ratio); err != nil || ratio < 4.5 {
				t.Errorf("%s, %s: a contrast of %s", theme, part, strings.TrimSpace(least))
			}
			b.Keys("\x1b\x1b")
			b.Until(`!$(".viewing")`)
		}
	}
}

// tabbed has two tabs, at 0 and at 100 pixels from the left, over a red and a green page. Under those come a fold and a centred heading.
const tabbed = `<style>body { padding: 0 !important } label, summary { display: inline-block; width: 100px; height: 40px } input, section { display: none }
section { height: 100px } #one:checked ~ .one, #two:checked ~ .two { display: block } details { height: 100px } h1 { height: 40px; text-align: center }</style>
<input type=radio name=tab id=one checked><input type=radio name=tab id=two><label for=one>Cart</label><label for=two>Delivery</label>
<section class=one style="background: #ff0000"></section><section class=two style="background: #00ff00"></section>
<details><summary>More</summary><div style="height: 40px; background: #0000ff"></div></details><h1>Thanks</h1>`

func TestAClickWorksATabAndAPinStandsAtItsWordsAndTellsItsWidth(t *testing.T) {
	t.Parallel()
	claude, b := NewWorld(t).Browse(Object{"title": "Tabs", "format": "html", "body": tabbed})
	b.NeedLibraries()
	click := func(x, y int) {
		at := inMockup(b, fullSize, x, y)
		b.Do(chromedp.MouseClickXY(at.X, at.Y))
	}
	b.Keys("v")
	b.Click("#viewer [data-do=device][data-value=phone]")
	viewports(b, fullSize, "390x"+b.Eval(`$("#stage .screen").offsetHeight`))
	painted(b, fullSize, 150, 90, "#ff0000")
	click(20, 90)
	b.Holds("#pin-boxes textarea:focus", "")
	click(150, 20)
	b.Until(`!$("#pin-boxes > [open]")`)
	painted(b, fullSize, 150, 90, "#00ff00")
	click(20, 160)
	painted(b, fullSize, 150, 205, "#0000ff")
	pinAt(b, 150, 20, "Call it Shipping.") // The tab is open already.
	pinAt(b, 195, 255, "Warmer.")
	at := inMockup(b, fullSize, 195, 255)
	b.Until(fmt.Sprintf(`(box => box?.width < 120 && Math.abs(box.x + box.width / 2 - %f) < 2)($('#stage [data-pin="2"]')?.getBoundingClientRect())`, at.X))
	b.Keys("ss")
	Contains(t, claude.Call("wait_for_feedback", `{}`), "T1 C1 line 3, label “Delivery” (on a screen 390 px wide)\n| <label", "T1 C2 line 5, heading “Thanks” (on a screen 390 px wide)\n")
}
