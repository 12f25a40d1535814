//go:build bench

package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// mockups times a thread with one mock-up and a thread with three, from the click that opens it in a fresh page.
func (b *bench) mockups() {
	var sample struct{ Threads []struct{ Options []object } }
	must(b.t, json.Unmarshal([]byte(readFile(b.t, "testdata/mock-ups.json")), &sample))
	plain := sample.Threads[0].Options
	var daisy []object
	for _, o := range plain {
		daisy = append(daisy, object{"label": o["label"], "body": strings.ReplaceAll(fmt.Sprint(o["body"]), `<button class="`, `<button class="btn `)})
	}
	_, tab := newWorld(b.t).browse(object{"title": "No mock-up"},
		object{"title": "One", "options": plain[:1]}, object{"title": "Three", "options": plain},
		object{"title": "One with daisyUI", "options": daisy[:1]}, object{"title": "Three with daisyUI", "options": daisy})
	tab.needLibraries()
	start := tab.eval(`location.href`)
	draw := func(thread, mockups int) float64 {
		tab.visit(start)
		tab.untilLive()
		took, err := strconv.ParseFloat(tab.eval(fmt.Sprintf(`new Promise(done => {
			const began = performance.now();
			new MutationObserver(() => $$(".screen[data-drawn]").length === %d && done(performance.now() - began))
				.observe(document.body, {subtree: true, attributeFilter: ["data-drawn"]});
			$("#open-T%d").click();
		})`, mockups, thread)), 64)
		must(b.t, err)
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
