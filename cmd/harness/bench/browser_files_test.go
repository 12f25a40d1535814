//go:build bench

package bench

import (
	"fmt"
	"strconv"

	"github.com/chromedp/chromedp"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// browserFiles measures a diff of 650 files in Chromium, beside one of 50 with files of the same size.
func (b *bench) browserFiles() {
	few, many := b.readInBrowser(50), b.readInBrowser(650)
	b.row("a diff of 650 files in Chromium: from its first screen until a click has opened its last file", many.click.String(),
		"50 files "+few.click.String(), "1 s", many.click.quantile(1) <= 1000)
	b.row("its first screen, from asking for the page", many.first.String(), "50 files "+few.first.String(), "none", true)
	b.row("the most elements in its files' lines, while scrolling through it", fmt.Sprintf("%.0f, of %.0f in the page", many.inFiles, many.inPage),
		fmt.Sprintf("50 files %.0f, of %.0f", few.inFiles, few.inPage), "1.5 times that", many.inFiles <= 1.5*few.inFiles)
}

// reading is the times of a diff in the browser, and the most elements that it had.
type reading struct {
	first, click    samples
	inFiles, inPage float64
}

// painted is a function that resolves to the time of the first frame after which the page has an element.
const painted = `(selector => new Promise(function look(done) {
	requestAnimationFrame(() => $(selector) ? setTimeout(() => done(performance.now())) : look(done));
}))`

func (b *bench) readInBrowser(files int) (r reading) {
	w, _ := b.manyFiles(files, 25)
	w.Mirror()
	tab := w.Browser()
	tab.Do(chromedp.EmulateViewport(1440, 900))
	number := func(expression string) float64 {
		n, err := strconv.ParseFloat(tab.Eval(expression), 64)
		Must(b.t, err)
		return n
	}
	start := tab.Eval(`location.href`)
	for range 10 {
		tab.Visit(start)
		opened := number(`(await ` + painted + `("#tree [data-do=go-file]"), $$("#tree [data-do=go-file]").at(-1).click(), ` +
			painted + `(".file:last-child .file-head[data-cursor] ~ pre .added"))`)
		first := number(`performance.getEntriesByName("first-contentful-paint")[0].startTime`)
		r.first, r.click = append(r.first, first), append(r.click, opened-first)
		// The next visit must start at the top too, and not at the place that this one left.
		tab.Keys("g")
		tab.Until(`$("#position").innerText.startsWith("file 1 of")`)
	}
	for step := range 41 {
		tab.Eval(fmt.Sprintf(`$("#reader").scrollTop = $("#reader").scrollHeight * %d / 40`, step))
		tab.Until(`$$('.file > [data-block=""]').map(room => room.getBoundingClientRect()).every(box => box.bottom < -innerHeight || box.top > 2 * innerHeight)`)
		r.inFiles, r.inPage = max(r.inFiles, number(`$$(".file > .block *").length`)), max(r.inPage, number(`$$("*").length`))
	}
	return r
}
