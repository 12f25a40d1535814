package tui

import (
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

func TestWWrapsCodeAndDiffs(t *testing.T) {
	long := strings.Repeat("word(); ", 25) + "END"
	d := newFixture(t, state.Post{Title: "Wide", Body: "```go\n" + long + "\n```"})
	d.seesNo("END").keys("W").sees("END").keys("W").seesNo("END")

	d.agentDoes(state.Update{Thread: "T1", Commit: d.commit("", long+"\n")}).rest()
	d.keys("v").sees("THE FIX").seesNo("END").keys("W").sees("END")
}

// clickable returns the text of the screen's cells, by the address that they lead to.
func (d *fixture) clickable() map[string]string {
	screen := uv.NewScreenBuffer(d.Width, d.Height)
	uv.NewStyledString(d.View().Content).Draw(screen, screen.Bounds())
	texts := map[string]string{}
	for y := range d.Height {
		for x := range d.Width {
			if cell := screen.CellAt(x, y); cell != nil && cell.Link.URL != "" {
				texts[cell.Link.URL] += cell.Content
			}
		}
	}
	return texts
}

func TestALinkStaysOneWhenItIsScrolledOrCut(t *testing.T) {
	const address = "https://e.example/0123456789"
	// With no empty line between them, the link scrolls with the code.
	d := newFixture(t, state.Post{Title: "Link", Body: "- " + address + "\n  ```\n  " + strings.Repeat("-", 200) + "\n  ```"})
	equal(t, d.clickable()[address], address)
	equal(t, d.keys("l").clickable()[address], address[page.PanStep-len("- "):])
	equal(t, len(d.clickable()), 1)
	equal(t, d.unsafe(), "")

	line := render.Body(address, "", render.Options{Width: 80}).Lines[0]
	cutOff := uv.NewStyledString(look.Cut(line, 10) + " after")
	screen := uv.NewScreenBuffer(20, 1)
	cutOff.Draw(screen, screen.Bounds())
	equal(t, screen.CellAt(8, 0).Link.URL, address)
	equal(t, screen.CellAt(12, 0).Link.URL, "")
}

func TestShowLosesNoAddress(t *testing.T) {
	d := newFixture(t, state.Post{Title: "Link", Body: "[the guide](https://e.example/a)"})
	if got := d.printed("T1", 80); !strings.Contains(got, "the guide (https://e.example/a)") || strings.Contains(got, "\x1b") {
		t.Errorf("got %q", got)
	}
}
