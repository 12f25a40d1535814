package tui

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
)

// timeKeys times a key's whole way to the finished screen.
func timeKeys(b *testing.B, d *fixture, keys string) {
	presses, i := keysOf(keys), 0
	for b.Loop() {
		d.feed(presses[i%len(presses)])
		d.View()
		i++
	}
}

func BenchmarkKeyAmong1000Threads(b *testing.B) {
	for _, c := range []struct{ name, before, keys string }{
		{"move", "", "jk"}, {"choose", "", "1u"}, {"type", "e", "x<backspace>"}, {"filter", "/", "f<backspace>"}, {"review", "A1", "jk"},
	} {
		b.Run(c.name, func(b *testing.B) {
			timeKeys(b, newFixture(b, findings(1000)...).resize(120, 50).keys("/5<enter>A1<esc>"+c.before), c.keys)
		})
	}
}

func BenchmarkKeyOnAHugeThread(b *testing.B) {
	text := strings.Repeat("Some *words* that go on. ", 9900)
	changes := []state.Change{state.Post{Title: "Huge", Body: strings.ReplaceAll(text, ". ", ".\n\n")}}
	for i := range 200 {
		changes = append(changes, state.Update{Thread: "T1", Message: fmt.Sprint("Message ", i)})
	}
	b.Run("page", func(b *testing.B) { timeKeys(b, newFixture(b, changes...).resize(120, 50), "<space>b") })
	b.Run("type", func(b *testing.B) {
		d := newFixture(b, changes...).resize(120, 50)
		d.feed(tea.PasteMsg{Content: text})
		timeKeys(b, d.rest(), "x<backspace>")
	})
}
