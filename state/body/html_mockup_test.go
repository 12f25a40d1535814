package body

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func pageOf(t *testing.T, source string) *Page {
	t.Helper()
	page, err := ParseHTML(source)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

// starred returns a page without its star, and the number of the element whose tag the star ends, or 0.
func starred(t *testing.T, source string) (*Page, int) {
	t.Helper()
	at := slices.IndexFunc(pageOf(t, source).Elements(), func(n *html.Node) bool { return HasAttribute(n, "*") })
	return pageOf(t, strings.Replace(source, " *>", ">", 1)), at + 1
}

func TestAnElementIsNamedByItsKindAndItsVisibleText(t *testing.T) {
	for source, want := range map[string]string{
		"<button *><svg><title>Lock</title></svg> Pay\n <b>n</b>ow</button>": "button “Pay now”",
		`<input placeholder="Promo code" *>`:                                 "input “Promo code”",
		`<input type="checkbox" value="on" aria-label="Gift" *>`:             "checkbox input “Gift”",
		`<img alt="Tote" *>`: "image “Tote”",
		`<div *><p>One</p><p hidden>No</p><p class="sr-only">No</p><p>Two</p><style>a{}</style>`: "div “One Two”",
		`<nav *><a class="hidden md:flex">Shop</a></nav>`:                                        "nav “Shop”",
		`<a>Add</a><a *>Add</a><a>Add</a>`:                                                       "link “Add” (2 of 3)",
		`<span class="badge badge-success" *>Paid</span>`:                                        "badge “Paid”",
		`<div class="btn" *>Pay</div>`:                                                           "button “Pay”",
		`<div class="text-xl" *>€31K</div>`:                                                      "text “€31K”",
		`<hr *>`:                                                                                 "hr",
		"<p *>" + strings.Repeat("語", 500):                                                       "paragraph “" + strings.Repeat("語", 80) + "…”",
	} {
		page, number := starred(t, source)
		if got := page.Describe(page.Element(number)); got != want {
			t.Errorf("%s is %s, not %s", source, got, want)
		}
	}
}

func TestAnElementIsFoundAgainAfterARevision(t *testing.T) {
	card := func(name, button string) string {
		return `<div class="card"><h3>` + name + `</h3><button` + button + `>Add</button></div>`
	}
	for name, versions := range map[string][2]string{
		"restyled":                     {`<p>Hi</p><button class="a" *>Pay</button>`, `<button>Back</button><p>Hi</p><button class="b" *>Pay</button>`},
		"reworded":                     {`<h1>Cart</h1><button class="a" *>Pay</button>`, `<h1>Cart</h1><button>Back</button><button class="a" *>Buy</button>`},
		"both":                         {`<div><h1>Cart</h1><button class="a" *>Pay</button></div>`, `<div><h1>Cart</h1><button class="b" *>Buy</button></div>`},
		"made a link":                  {`<button *>Pay</button><p>x</p>`, `<p>x</p><a *>Pay</a>`},
		"wrapped":                      {`<div class="a" *><p>One</p><p>Two</p></div>`, `<div class="w"><div class="a" *><div><p>One</p><p>Three</p></div></div></div>`},
		"one of its like":              {card("A", "") + card("B", " *") + card("C", ""), card("New", "") + card("C", "") + card("B", " *") + card("A", "")},
		"its card is gone":             {card("A", " *") + card("B", ""), card("B", "")},
		"one of its like, made a link": {card("A", "") + card("B", " *"), card("A", "") + `<div class="card"><h3>B</h3><a *>Add</a></div>`},
		"made a badge":                 {`<p>Hi <span *>Paid</span></p>`, `<p>Hi <span class="badge" *>Settled</span></p>`},
		"removed":                      {`<p>Hi</p><button *>Apply</button><button>Pay</button>`, `<p>Hi</p><button>Pay</button>`},
		"with no words":                {`<p>Hi</p><hr class="a"><hr class="b" *>`, "<h1>New</h1>\n<p>Hi</p>\n<hr class=\"b\" *>"},
	} {
		before, was := starred(t, versions[0])
		after, want := starred(t, versions[1])
		if got := MatchElements(before, after)[was]; got != want {
			t.Errorf("%s: found element %d, not %d", name, got, want)
		}
	}
}

func TestAnElementHasMovedOnlyIfItLeftItsPlace(t *testing.T) {
	const a, b, c, pinned = `<p>A</p>`, `<p>B</p>`, `<p>C</p>`, `<button *>Pay</button>`
	for name, each := range map[string]struct {
		before, after string
		moved         bool
	}{
		"to the top":         {a + b + pinned, pinned + a + b, true},
		"swapped":            {a + pinned + b, a + b + pinned, true},
		"into another box":   {`<main>` + a + pinned + `</main><aside>` + b + `</aside>`, `<main>` + a + `</main><aside>` + b + pinned + `</aside>`, true},
		"out of its box":     {`<main>` + a + pinned + `</main>`, `<main>` + a + `</main>` + pinned, true},
		"passed by another":  {a + pinned + b + c, pinned + b + c + a, false},
		"after a new one":    {a + pinned, a + b + pinned, false},
		"after one is gone":  {a + b + pinned, b + pinned, false},
		"wrapped":            {`<main>` + a + pinned + `</main>`, `<main><div>` + a + pinned + `</div></main>`, false},
		"unwrapped":          {`<main><div>` + a + pinned + `</div></main>`, `<main>` + a + pinned + `</main>`, false},
		"in a box that went": {`<main>` + a + pinned + `</main>` + b, b + `<main>` + a + pinned + `</main>`, false},
	} {
		before, element := starred(t, each.before)
		after, _ := starred(t, each.after)
		if got := Moved(before, after, MatchElements(before, after), element); got != each.moved {
			t.Errorf("%s: %t", name, got)
		}
	}
}

func TestOnlyAMockupIsTakenForHTML(t *testing.T) {
	for source, want := range map[string]bool{
		`<div class="p-6"><button>Pay</button></div>`:             true,
		"\n<!DOCTYPE html>\n<title>x</title><p>Hi</p>\n":          true,
		"<style>p{color:red}</style>\n\n<p>Hi</p>":                true,
		`<script>alert(1)</script>`:                               false,
		`<div class="x"> is never closed by </div> or by <p>`:     false,
		"<div class=\"note\">\n\n## Steps\n\n- one\n\n</div>":     false,
		"<details><summary>Log</summary>\n\ntext\n\n</details>":   false,
		`Use <div class="p-6"></div>`:                             false,
		"<p class=\"a\">Before</p>\n```html\n<b>x</b>\n```\n<br>": false,
	} {
		if got := LooksLikeHTML(source); got != want {
			t.Errorf("%q: %t", source, got)
		}
	}
}

func TestDaisyUIIsOnlyForPagesThatUseIt(t *testing.T) {
	for source, want := range map[string]bool{
		`<button class="btn">`:                 true,
		`<div class="md:card-side">`:           true,
		`<p class="text-base-content/60">`:     true,
		`<input class="toggle">`:               true,
		`<div data-theme="nord">`:              true,
		`<link rel=stylesheet href=daisyui@5>`: true,
		`<div class="card footer label table list-item select-none text-base tab-4">`:              false,
		`<style>.btn{color:red}</style><button class="btn btn-primary">`:                           false,
		`<style>[data-theme=dark]{color:red}</style><div data-theme="dark">`:                       false,
		`<link rel=stylesheet href=bootstrap.min.css><button class="btn">`:                         false,
		`<script>tailwind.config={theme:{colors:{primary:"#111"}}}</script><p class="bg-primary">`: false,
	} {
		if got := pageOf(t, source).UsesDaisyUI(); got != want {
			t.Errorf("%s: %t", source, got)
		}
	}
}

func TestColoursAreReadFromTailwindsConfig(t *testing.T) {
	got := pageOf(t, `<script>tailwind.config = { darkMode: "class", theme: { extend: { colors: {
		brand: { DEFAULT: '#0a7d55', 50: "rgb(1 2 3 / 50%)" }, // ink: "#000"
		'off-white': "#fafafa", made: mix("#111"), bad: "red;}<b>" }, fontFamily: { sans: "Inter" } } } }</script>`).ConfiguredColours()
	if want := "--color-brand: #0a7d55;--color-brand-50: rgb(1 2 3 / 50%);--color-off-white: #fafafa;"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestWhatAMockupLosesIsNamedWithItsLine(t *testing.T) {
	for source, want := range map[string]string{
		`<script src="https://cdn.tailwindcss.com"></script><img src="data:,"><svg fill="url(#a)" style="fill:url(#a)"></svg><details open>`: "",
		"<p>\n<script>go()</script>\n<b onclick=go()>":                                           "scripts and event handlers (2, from line 2) do not run, so write each state as HTML",
		`<link rel="stylesheet" href="fonts.css">`:                                               "linked style sheets and fonts (line 1) are not loaded, so use Tailwind, daisyUI or <style>",
		"<dialog open></dialog><dialog class='modal modal-open'></dialog>\n<dialog class=modal>": "a closed <dialog> (line 2) stays hidden, so give it the attribute open",
		`<i class="fas fa-user"></i><i data-lucide="x"></i>`:                                     "icons from a font or a script (2, from line 1) are not drawn, so use inline SVG",
		`<div class="bg-black md:bg-opacity-50">`:                                                "classes such as bg-opacity-50 (line 1) are not in Tailwind 4, so write bg-black/50",
		`<label class="form-control"><input class="input input-bordered">`:                       "form-control (line 1) is not in daisyUI 5, so use fieldset",
		`<input class="form-control">`:                                                           "",
		`<style>.btn-group{gap:0}</style><div data-theme=nord class="btn-group">`:                "",
		`<p class="bg-[url(/a.png)]"><canvas>`: "addresses in CSS (line 1) are not loaded, so use <img>, a gradient or a system font; " +
			"<canvas> (line 1) shows nothing, so draw a stand-in",
	} {
		if got := Dropped(source); got != want {
			t.Errorf("%s: %s", source, got)
		}
	}
}
