package main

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
)

// fullSize selects the mock-up that is open at full size, once it is drawn.
const fullSize = ".viewing .slide:not(.behind) .screen[data-drawn]:not(.behind)"

// mockupsDrawn waits until that many small pictures are.
func (b *tab) mockupsDrawn(n int) {
	b.t.Helper()
	b.until(fmt.Sprintf(`$$(".mockup .screen[data-drawn]:not(.behind)").length === %d`, n))
}

// viewports waits until the frames have those sizes, such as "1280x800 1280x900".
func (b *tab) viewports(selector, want string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`$$(%q).map(f => f.offsetWidth + "x" + f.offsetHeight).join(" ") === %q`, selector+" iframe", want))
}

// inMockup returns where in the window a point of a mock-up is, given in its own pixels.
func (b *tab) inMockup(screen string, x, y int) point {
	b.t.Helper()
	b.until(fmt.Sprintf(`(f => f && (box => window.found = [box.x + %d * box.width / f.offsetWidth, box.y + %d * box.width / f.offsetWidth])(f.getBoundingClientRect()))($(%q))`,
		x, y, screen+" iframe"))
	return b.pointAt(`found`)
}

// painted waits until a point of a mock-up has that colour on the screen.
func (b *tab) painted(screen string, x, y int, want string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; {
		at := b.inMockup(screen, x, y)
		data, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		must(b.t, err)
		picture, err := png.Decode(bytes.NewReader(data))
		must(b.t, err)
		c, _ := color.RGBAModel.Convert(picture.At(int(at.x), int(at.y))).(color.RGBA)
		got := fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s is %s at %d, %d, and not %s", screen, got, x, y, want)
		}
	}
}

// pinAt clicks a point of the mock-up at full size, and writes a comment there. The point must have been painted.
func (b *tab) pinAt(x, y int, words string) {
	b.t.Helper()
	at := b.inMockup(fullSize, x, y)
	b.do(chromedp.MouseClickXY(at.x, at.y))
	b.holds("#pin-boxes textarea:focus", "")
	b.keys(words + "\r")
	b.until(`!$("#pin-boxes > [open]")`)
}

// byWidth is red on a phone, green on a tablet and blue on a desktop. It is one screen high, and has 200 pixels below that.
const byWidth = `<div class="h-screen bg-[#ff0000] md:bg-[#00ff00] lg:bg-[#0000ff]"></div><div class="h-[200px] bg-black"></div>`

func TestMockupsAreLaidOutForADeviceAndScaledToOneRow(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude := w.agent("claude-code")
	posted := claude.postFile("mock-ups.json")
	contains(t, posted, "T1: Dropped from the mock-up of T1.1 and T1.2 and T1.3: images by address (2, from line 1)", "T4: Dropped from the mock-up of T4: of tailwind.config")
	lacks(t, posted, "T2: Dropped", "T3: Dropped")
	claude.call("post_threads", object{"threads": []object{{"title": "Widths", "options": []object{{"label": "A", "body": byWidth}, {"label": "B", "body": byWidth}}}}})
	w.mirror()
	b := w.browser("T1")
	b.needLibraries()
	b.do(chromedp.EmulateViewport(1280, 800))
	b.mockupsDrawn(3)
	b.until(`$$(".card iframe").every(f => f.offsetWidth === 1280 && Math.abs(f.getBoundingClientRect().width - f.closest(".mockup").clientWidth) < 1)`)
	b.until(`new Set($$(".card .screen").map(s => s.getBoundingClientRect().top)).size === 1`)
	b.until(`(([two, one, wizard]) => one > 1.3 * two && wizard === 800)($$(".card iframe").map(f => f.offsetHeight))`)

	b.open(2)
	b.viewports(".mockup", "1280x800")
	b.painted(".mockup", 100, 780, "#7f7f7f") // The dialog's backdrop reaches the bottom of a screen.
	b.open(3)
	b.viewports(".mockup", "1280x800")
	b.until(`($(".screen[data-drawn]")?.offsetHeight / $(".screen").offsetWidth).toFixed(1) === "0.6"`)
	b.open(4)
	b.mockupsDrawn(2)
	b.painted(".mockup", 46, 60, "#0a7d55")

	b.open(5)
	for _, device := range [][3]string{{"tablet", "768x1224", "#00ff00"}, {"phone", "390x1044", "#ff0000"}, {"desktop", "1280x1000", "#0000ff"}} {
		b.click(".reader [data-value=" + device[0] + "]")
		b.viewports(".mockup", device[1]+" "+device[1])
		b.painted("#option-2", 100, 100, device[2])
	}

	page := filepath.Join(w.userDir, "export.html")
	w.write(page, w.run("export", "--format", "html", "--ids", "T5"))
	exported := b.another("file://" + page)
	exported.viewports(".mockup", "1280x1000 1280x1000")
	exported.painted(".mockup", 100, 790, "#0000ff")
	exported.painted(".mockup", 100, 990, "#000000")
}

func TestAMockupKeepsItsShapeAndItsOwnDarkMode(t *testing.T) {
	t.Parallel()
	const long = `<main class="h-screen bg-[#ff0000] dark:bg-[#00ff00]"></main><p class="h-[3000px]">More</p>`
	_, b := newWorld(t).browse(object{"title": "Bars", "options": []object{
		{"label": "Top", "body": `<header class="fixed top-0 h-16">Bar</header>` + long},
		{"label": "Bottom", "body": `<html class="dark"><footer class="fixed bottom-0 h-16">Bar</footer>` + long + `</html>`},
	}})
	b.needLibraries()
	b.mockupsDrawn(2)
	b.viewports(".mockup", "1280x3800 1280x800")
	b.painted("#option-1", 600, 400, "#ff0000")
	b.painted("#option-2", 600, 400, "#00ff00")
	b.keys("v")
	b.do(chromedp.EmulateViewport(390, 800))
	b.viewports(fullSize, "1280x800")
}

func TestACardInTheMiddleOfItsScreenIsNotCropped(t *testing.T) {
	t.Parallel()
	const card = `<p class="size-24 border">Sign in</p>`
	_, b := newWorld(t).browse(
		object{"title": "Centred", "body": `<main class="grid h-screen place-content-center">` + card + `</main>`},
		object{"title": "On a gradient", "body": `<html><body class="min-h-screen bg-linear-to-r from-black">` + card + `</body></html>`},
		object{"title": "Alone", "body": card})
	b.needLibraries()
	for i, shape := range []string{"1280 / 800", "1280 / 800", "240 / 136"} {
		b.open(i + 1)
		b.mockupsDrawn(1)
		b.until(fmt.Sprintf(`getComputedStyle($(".screen")).aspectRatio === %q`, shape))
	}
}

func TestAMockupsScriptsRunNeitherOnItsCardNorAtFullSizeNorInAnExport(t *testing.T) {
	t.Parallel()
	const redden = `document.getElementById('a').style.background = 'red'`
	w := newWorld(t)
	_, b := w.browse(object{"title": "Scripts", "format": "html", "body": `<div id="a" class="h-screen bg-[#00ff00]" onclick="` + redden + `"></div>` +
		`<script>` + redden + `</script><img src="data:," onerror="` + redden + `"><svg onload="` + redden + `"><script>` + redden + `</script></svg>`})
	b.needLibraries()
	b.mockupsDrawn(1)
	b.painted(".mockup", 600, 100, "#00ff00")
	b.keys("v")
	b.painted(fullSize, 600, 500, "#00ff00")
	b.pinAt(600, 100, "Clicked.")
	b.painted(fullSize, 600, 500, "#00ff00")
	page := filepath.Join(w.userDir, "export.html")
	w.write(page, w.run("export", "--format", "html"))
	exported := b.another("file://" + page)
	exported.mockupsDrawn(1)
	exported.painted(".mockup", 600, 100, "#00ff00")
}

func TestDaisyUIStylesOnlyTheMockupsThatUseIt(t *testing.T) {
	t.Parallel()
	const fill = ` fixed inset-0"></div>`
	w := newWorld(t)
	_, b := w.browse(object{"title": "Plain"}, object{"title": "Looks", "options": []object{
		{"label": "Theme", "body": `<div data-theme="black" class="bg-base-100` + fill},
		{"label": "Variant", "body": `<div data-theme="black" class="lg:bg-linear-to-r from-base-100 to-base-100 !bg-white` + fill},
		{"label": "Its own word", "body": `<div class="skeleton` + fill},
		{"label": "Broken", "body": `<style type="text/tailwindcss">p { @apply nonsense }</style><div class="bg-[#ff0000]` + fill},
		{"label": "Its own theme", "body": `<style type="text/tailwindcss">@import url("https://fonts.example/a;b"); @theme { --color-own: #00ff00 }</style><div class="bg-own` + fill},
	}})
	b.needLibraries()
	b.until(`$("#thread-T1") && !$("iframe") && !performance.getEntriesByType("resource").some(r => /(mockups|screen|pins)\.js|viewer|styler|daisy/.test(r.name))`)
	b.open(2)
	b.mockupsDrawn(5)
	page := filepath.Join(w.userDir, "export.html")
	for i, want := range []string{"#000000", "#000000", "#ffffff", "#ff0000", "#00ff00"} {
		b.painted(fmt.Sprint("#option-", i+1), 600, 100, want)
	}
	b.see("#option-4", "Some styles are missing")
	w.write(page, w.run("export", "--format", "html", "--ids", "T2"))
	b.another("file://"+page).painted(".mockup", 600, 100, "#000000")
}

func TestAFrameLooksTheSameWithItsOwnRulesAsWithAllOfDaisyUI(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, b := w.browse(object{"title": "Kit", "format": "html", "body": `<div data-theme="cupcake" class="drawer lg:drawer-open">
		<input type="checkbox" class="drawer-toggle"><div class="drawer-side"><ul class="menu"><li><a class="menu-active">Home</a></li></ul></div>
		<div class="drawer-content"><div class="navbar bg-base-200/50"><a class="btn btn-ghost md:btn-lg 2xl:btn-xl">Shop</a></div>
		<div class="card card-border sm:card-side"><div class="card-body"><h2 class="card-title">Order <span class="badge badge-warning">2</span></h2>
		<div class="join"><input type="email" class="input join-item validator" required><button class="btn btn-primary join-item" disabled>Pay</button></div>
		<ul class="steps"><li class="step step-primary">Cart</li><li class="step">Pay</li></ul><input type="checkbox" class="toggle" checked>
		<div class="tabs tabs-lift"><a class="tab tab-active">One</a></div><table class="table table-zebra"><tr><td>1<tr><td>2</table></div></div></div></div>`})
	b.needLibraries()
	origin := b.eval(`location.origin`)
	b.do(chromedp.EmulateViewport(1600, 900))
	b.visit(origin + "/s/" + w.ref().ID + "/T1/frame")
	const sheet = `$$("style").find(s => s.textContent.includes("daisyUI"))`
	const looks = `(document.getAnimations().forEach(a => a.finish()), $$("body *").flatMap(e => ["", "::before", "::after"].map(part => {
		const look = getComputedStyle(e, part);
		return e.className + part + " " + [...look].filter(name => !name.startsWith("--")).map(name => name + ":" + look.getPropertyValue(name));
	})).join("\n"))`
	b.until(sheet + `.textContent.length < 120000 && getComputedStyle($(".md\\:btn-lg")).height === "56px"`)
	b.until(`$$("style").some(s => s.textContent.includes("tailwindcss v"))`)
	trimmed := strings.Split(b.eval(looks), "\n")
	b.eval(fmt.Sprintf(`void (%s.textContent = %q)`, sheet, readFile(t, "../../web/node_modules/daisyui/daisyui.css")))
	for i, whole := range strings.Split(b.eval(looks), "\n") {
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

func checkouts() object {
	return object{"title": "Checkout", "options": []object{{"label": "Red", "body": checkout("#ff0000", 200)}, {"label": "Blue", "body": checkout("#0000ff", 200)}}}
}

// firstPinIsAt waits until the point of pin 1 is at x in the mock-up at full size, and 100 pixels down.
func (b *tab) firstPinIsAt(x int) {
	b.t.Helper()
	at := b.inMockup(fullSize, x, 100)
	b.until(fmt.Sprintf(`(box => box && Math.hypot(box.right - %f, box.bottom - %f) < 8)($(%q)?.getBoundingClientRect())`,
		at.x, at.y, fullSize+` [data-pin="1"] .pin`))
}

func TestAPinReachesTheAgentAndComesBackBesideItsElement(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude, b := w.browse(checkouts())
	b.needLibraries()
	b.mockupsDrawn(2)
	b.doubleClick("#option-1 .enlarge")
	b.painted(fullSize, 210, 110, "#ff0000")
	b.until(`$("#stage .slide:not(.behind) iframe").getBoundingClientRect().width === 1280 && !$(".comment")`)
	b.keys("l")
	b.painted(fullSize, 210, 110, "#0000ff")
	b.pinAt(320, 140, "Make it green.")
	b.firstPinIsAt(200)
	b.keys("csmall\r")
	b.see("#pin-boxes > [open]:focus-within", "paragraph “Small print”")
	b.keys("Too small.\r")
	b.until(`!$("#pin-boxes > [open]")`)

	pane := (&seat{world: w, tm: w.terminal(80, 46), a: claude}).open()
	pane.see("pin 1 button “Pay now”", "Make it green.", "pin 2 paragraph “Small print”")

	b.keys("\x1b")
	b.see("#option-2 .margin", "button “Pay now”", "paragraph “Small print”")
	b.keys("ss")
	contains(t, claude.call("wait_for_feedback", `{}`),
		"T1 C1 option 2, line 3, button “Pay now”\n| <button class=", "> Make it green.", "T1 C2 option 2, line 4, paragraph “Small print”")

	revised := object{"id": "T1.2", "body": "<!-- Greener -->\n" + checkout("#00ff00", 500)}
	contains(t, claude.call("update_threads", object{"threads": []object{{"id": "T1", "message": "Done.", "options": []object{revised}}}}), "Untouched: C2.")
	b.see("#option-2 .margin", "Changed", "Untouched")
	time.Sleep(time.Second) // A choice that comes sooner after a change is held.
	b.keys("v.")
	b.painted(fullSize, 510, 110, "#00ff00")
	b.firstPinIsAt(500)
	b.keys("a")
	b.see("#pin-boxes > [open]", "Accepted")
	b.keys("B")
	b.painted(fullSize, 210, 110, "#0000ff")
	b.firstPinIsAt(200)

	b.keys("2")
	b.see("#toast", "That was the earlier version")
	b.painted(fullSize, 510, 110, "#00ff00")
	b.until(`!$(".card.staged")`)
	b.keys("2")
	b.until(`$("#option-2.staged") && !$(".viewing")`)
}

func TestAtFullSizeNoWordIsLostOrTakenForAKey(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude, b := w.browse(checkouts())
	b.needLibraries()
	b.keys("v")
	b.painted(fullSize, 210, 110, "#ff0000")
	b.keys("like 2 buttons")
	b.see("#toast", "Typing is ignored")
	b.until(`!$(".card.staged")`)

	b.visit(b.eval(`location.href`))
	b.untilLive()
	b.keys("v")
	b.painted(fullSize, 210, 110, "#ff0000")
	at := b.inMockup(fullSize, 320, 140)
	b.do(chromedp.MouseClickXY(at.x, at.y))
	b.holds("#pin-boxes textarea:focus", "")
	b.keys("Half a")
	b.until(`$("#composer.pending")`)
	claude.call("update_threads", object{"threads": []object{{"id": "T1", "options": []object{{"id": "T1.1", "body": `<div class="h-screen bg-black"></div>`}}}}})
	b.painted(fullSize, 210, 310, "#000000")
	b.keys(" sentence.")
	b.holds("#pin-boxes textarea:focus", "Half a sentence.")
	b.see("#pin-boxes", "no longer in the mock-up")
	b.keys("\r1")
	b.see("#changes", "revised the mock-up of “Red”")
	b.until(`!$(".viewing") && $("#held")`)
	lacks(t, b.eval(`$("#changes").innerText`), "<main")
}

func TestInTheInboxEachAgentGetsThePinsOnItsOwnMockups(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	blog := w.at(filepath.Join(filepath.Dir(w.project), "blog"))
	must(t, os.Mkdir(blog.project, 0o700))
	claude, b := w.browse(checkouts())
	b.needLibraries()
	// Its thread is a T1 too, and its second mock-up is the same text.
	codex := blog.agent("codex-mcp-client")
	codex.call("post_threads", object{"threads": []object{{"title": "Tip jar", "options": []object{
		{"label": "Green", "body": checkout("#00ff00", 200)}, {"label": "Blue", "body": checkout("#0000ff", 200)},
	}}}})
	b.visit(b.eval(`location.origin`) + "/inbox")
	b.untilLive()
	b.see("#title", "Checkout")
	b.mockupsDrawn(2)
	b.keys("vl")
	b.painted(fullSize, 210, 110, "#0000ff")
	b.pinAt(320, 140, "For the shop.")
	b.firstPinIsAt(200)
	b.keys("W")
	b.viewports(fullSize, "768x"+b.eval(`$("#stage").clientHeight`))
	b.keys("2")

	b.see("#title", "Tip jar")
	b.mockupsDrawn(2)
	b.painted("#option-1", 220, 120, "#00ff00")
	b.until(`!$(".viewing") && !$(".pinned") && !$(".comment")`)
	b.visit(b.eval(`location.href`))
	b.untilLive()
	b.until(`$(".reader [data-value=tablet]").ariaPressed === "true"`)
	b.click("#option-1 .enlarge")
	b.painted(fullSize, 210, 110, "#00ff00")
	b.pinAt(20, 10, "For the blog.")
	b.keys("1")
	b.see("#review", "Send 2", "For the shop.", "For the blog.")
	b.keys("s")
	shop, tips := claude.call("wait_for_feedback", `{}`), codex.call("wait_for_feedback", `{}`)
	contains(t, shop, "T1 C1 option 2, line 3, button “Pay now”", "For the shop.")
	contains(t, tips, "T1 C1 option 1, line 2, heading “Your order”", "For the blog.")
	lacks(t, shop, "For the blog.")
	lacks(t, tips, "For the shop.")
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
	claude, b := newWorld(t).browse(checkouts())
	b.needLibraries()
	claude.call("update_threads", object{"threads": []object{{"id": "T1", "options": []object{{"id": "T1.1", "body": checkout("#00ff00", 200)}}}}})
	b.see(".switches", "Before")
	b.keys("v")
	b.painted(fullSize, 210, 110, "#00ff00")
	b.pinAt(320, 140, "Why green?")
	for _, theme := range []string{"light", "dark"} {
		b.eval(fmt.Sprintf(`document.documentElement.dataset.theme = %q`, theme))
		b.keys("\x1bv.")
		b.see("#pin-boxes > [open]", "button")
		b.painted(fullSize, 900, 50, "#ffffff") // A mock-up keeps its own colours.
		for _, part := range []string{"#viewer", "#options"} {
			b.until(`document.getAnimations().length === 0`)
			least := b.eval(fmt.Sprintf("%s(%q)", leastContrast, part))
			var ratio float64
			if _, err := fmt.Sscan(least, &ratio); err != nil || ratio < 4.5 {
				t.Errorf("%s, %s: a contrast of %s", theme, part, strings.TrimSpace(least))
			}
			b.keys("\x1b\x1b")
			b.until(`!$(".viewing")`)
		}
	}
}
