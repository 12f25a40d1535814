package tui

import (
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness/swatch"
	"github.com/yourcall-mcp/yourcall/state"
)

func withBrowser(t *testing.T) *fixture {
	d := newFixture(t).file("shot.png", swatch.PNG(200, 100, swatch.Red))
	d.OpenBrowser = func(_ state.Ref, id state.ThreadID) (string, error) { return "Opened " + string(id), nil }
	return d
}

func TestAPictureInATextIsNamedAndOpens(t *testing.T) {
	d := withBrowser(t)
	body := "# Look\n\n![after](shot.png)\n\n![inline](" + swatch.Data(swatch.PNG(9, 9, swatch.Blue)) + ")\n\n![lost](none.png)"
	d.agentDoes(state.Post{Title: "Screens", Body: body}).rest()
	d.sees("[image: after] (shot.png, 200 × 100)", "[image: inline] (the data: image, 9 × 9)", "Not shown: none.png is not in the project")
	d.keys("c").keys("o").sees("OUTLINE").keys("<esc>")
	d.keys("j").sees("o picture").keys("o").sees("Opened T1")
}

func TestAPictureUnderReviewListsItsPins(t *testing.T) {
	d := withBrowser(t)
	d.agentDoes(state.Post{Title: "The header", File: "shot.png"}).rest()
	thread, texts := d.disk().Thread("T1"), d.Store.Texts
	figure := texts.Source(d.Session.Project, thread, state.InReview).Figures()[0]
	key, err := texts.PinOn(d.Session.Project, thread, figure.Key(), state.Position{Across: .5, Down: .1})
	check(t, err)
	_, err = d.Store.Do(d.Session, state.Browser, state.Write{Thread: "T1", Anchor: key, Text: "Too dark."})
	check(t, err)
	d.agentDoes().rest().sees("▣ shot.png, 200 × 100", "pin 1", "at x 100, y 10 of 200 × 100 pixels", "Too dark.")
	d.keys("c").keys("o").sees("Opened T1")
	d.keys("c").sees("Comment on shot.png").keys("All of it.<enter>")
	d.keys("G").keys("c").keys(" Much.<enter>").sees("Too dark. Much.")
}
