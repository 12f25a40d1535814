//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// mockups times a thread with one mock-up and a thread with three, from the click that opens it in a fresh page.
func (b *bench) mockups() {
	var sample struct{ Threads []struct{ Options []Object } }
	Must(b.t, json.Unmarshal([]byte(Sample(b.t, "mock-ups.json")), &sample))
	plain := sample.Threads[0].Options
	var daisy []Object
	for _, o := range plain {
		daisy = append(daisy, Object{"label": o["label"], "body": strings.ReplaceAll(fmt.Sprint(o["body"]), `<button class="`, `<button class="btn `)})
	}
	_, tab := NewWorld(b.t).Browse(Object{"title": "No mock-up"},
		Object{"title": "One", "options": plain[:1]}, Object{"title": "Three", "options": plain},
		Object{"title": "One with daisyUI", "options": daisy[:1]}, Object{"title": "Three with daisyUI", "options": daisy})
	tab.NeedLibraries()
	start := tab.Eval(`location.href`)
	draw := func(thread, mockups int) float64 {
		tab.Visit(start)
		tab.UntilLive()
		took, err := strconv.ParseFloat(tab.Eval(fmt.Sprintf(`new Promise(done => {
			const began = performance.now();
			new MutationObserver(() => $$(".screen[data-drawn]").length === %d && done(performance.now() - began))
				.observe(document.body, {subtree: true, attributeFilter: ["data-drawn"]});
			$("#open-T%d").click();
		})`, mockups, thread)), 64)
		Must(b.t, err)
		return took
	}
	for i, what := range []string{"three mock-ups drawn", "three mock-ups drawn, with daisyUI"} {
		var one, three samples
		for range 15 {
			one, three = append(one, draw(2+2*i, 1)), append(three, draw(3+2*i, 3))
		}
		b.row(what, three.String(), "one mock-up "+one.String(), "1.5 times that", three.median() <= 1.5*one.median())
	}
}
