package web_test

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/cmd/harness/swatch"
)

// drawnIn waits until the middle of a picture has that colour on the screen.
func drawnIn(b *Tab, selector string, want color.RGBA) {
	b.T.Helper()
	Eventually(b.T, fmt.Sprint(selector, " is ", want), func() bool {
		at := b.Middle(selector)
		data, err := chromedp.Run(b.Ctx, chromedp.CaptureScreenshot())
		Must(b.T, err)
		screen, err := png.Decode(bytes.NewReader(data))
		Must(b.T, err)
		return color.RGBAModel.Convert(screen.At(int(at.X), int(at.Y))) == want
	})
}

// pinPicture clicks at those shares of a picture's width and height, and writes a comment there.
func pinPicture(b *Tab, selector string, across, down float64, words string) {
	b.T.Helper()
	b.Middle(selector)
	at := b.PointAt(fmt.Sprintf(`(box => [box.x + %f * box.width, box.y + %f * box.height])($(%q).getBoundingClientRect())`, across, down, selector))
	b.Do(chromedp.MouseClickXY(at.X, at.Y))
	comments(b, "", words)
}

// heardNear checks that a notice has a pin, within what one pixel of the screen covers of a picture that is drawn small.
func heardNear(t *testing.T, notices, before string, x, y int, after string) {
	t.Helper()
	const slack = 8
	for dx := -slack; dx <= slack; dx++ {
		for dy := -slack; dy <= slack; dy++ {
			if bytes.Contains([]byte(notices), fmt.Appendf(nil, "%sat x %d, y %d of %s", before, x+dx, y+dy, after)) {
				return
			}
		}
	}
	t.Errorf("no pin %s near %d, %d of %s in:\n%s", before, x, y, after, notices)
}

func TestEachClickOnAPictureIsAPinInItsOwnPixels(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("shot.png", swatch.PNG(2000, 600, swatch.Red))
	w.Put("evil.svg", `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 40" onload="document.documentElement.id = 'ran'"><rect width="60" height="40" fill="#00f"/></svg>`)
	claude, b := w.Browse(Object{"title": "Screens", "body": "![after](shot.png)\n\n<img src=\"evil.svg\"> ![lost](none.png)"})
	Must(t, os.Remove(filepath.Join(w.Project, "shot.png")))
	const shot, drawing = `[data-name="shot.png"] img`, `[data-name="evil.svg"] img`
	drawnIn(b, shot, swatch.Red)
	drawnIn(b, drawing, swatch.Blue)
	b.Until(`$(".picture.unshown").dataset.caption === "lost. Not shown: none.png is not in the project or its worktrees."`)

	pinPicture(b, shot, .25, .25, "Too dark.")
	pinPicture(b, shot, .75, .5, "Cut off.")
	b.Click(`.pinboard > [data-number="1"]`)
	comments(b, "", " Much.")
	b.Phone()
	b.Tap("#open-T1")
	b.Tap(shot)
	b.Holds(".comment textarea:focus", "")
	b.Keys("By touch.")
	b.Tap(".comment:focus-within .done")
	b.Until(`!$("textarea:focus") && ` + AtRest)
	b.Until(`$$(".pinboard > .pin").map(pin => pin.dataset.number).join() === "1,2,3"`)
	w.Run("send")
	notices := claude.Call("wait_for_feedback", `{}`)
	heardNear(t, notices, "T1 C1 line 1 (shot.png ", 500, 150, "2000 × 600 pixels)\n| ![after](shot.png)\n> Too dark. Much.")
	heardNear(t, notices, "T1 C2 line 1 (shot.png ", 1500, 300, "2000 × 600 pixels)")
	heardNear(t, notices, "T1 C3 line 1 (shot.png ", 1000, 300, "2000 × 600 pixels)")

	b.Do(chromedp.Navigate(b.Eval(`$('` + drawing + `').src`)))
	if got := b.Eval(`document.documentElement.localName + " " + document.documentElement.id + " " + origin`); got != "svg  null" {
		t.Errorf("opened by itself, the SVG is %q", got)
	}
}

func TestAPinIsWrittenBesideItsPixelWhileTheAgentRewrites(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("tall.png", swatch.PNG(400, 4000, swatch.Blue))
	claude, b := w.Browse(Object{"title": "A long page", "body": "One.\n\n![](tall.png)"})
	const beside = `((pin, box) => box.top - pin.bottom < 20 && pin.top > 0 && box.bottom < innerHeight)(
		...[".pinboard > .pin", ".comment:focus-within"].map(each => $(each).getBoundingClientRect()))`
	b.Click(".picture img")
	b.Keys("Half")
	b.Until(beside)
	claude.Call("update_threads", Object{"threads": []Object{{"id": "T1", "body": "Two.\n\n![](tall.png)"}}})
	b.See("[data-in=body]", "Two.")
	b.Keys(" typed.")
	b.Holds(".comment textarea:focus", "Half typed.")
	b.Until(beside)
}

func TestANewVersionOfAPictureIsARound(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("shot.png", swatch.PNG(400, 200, swatch.Red))
	claude, b := w.Browse(Object{"title": "The header", "file": "shot.png"})
	pinPicture(b, "#round img", .25, .25, "Make it green.")
	w.Run("send")
	heardNear(t, claude.Call("wait_for_feedback", `{}`), "T1 C1 shot.png (", 100, 50, "400 × 200 pixels)\n> Make it green.")

	w.Put("shot.png", swatch.PNG(400, 240, swatch.Green))
	claude.Call("update_threads", Object{"threads": []Object{{"id": "T1", "comments": []Object{{"id": "C1", "reply": "It is."}}}}})
	b.See("#lanes", "Needs your attention")
	b.Reload()
	drawnIn(b, "[data-side=Before] img", swatch.Red)
	drawnIn(b, "[data-side=After] img", swatch.Green)
	b.See("#round .comment", "Changed", "The picture has changed since.", "It is.")
	b.Until(`$("[data-side=Before] .pin") && !$("[data-side=After] .pin")`)
	b.Click("[data-do=show-whole]")
	drawnIn(b, ".pinned-part", swatch.Red)
	b.Click(".comment [data-do=accept]")
	b.See("#round .comment", "Accepted")
}

func TestADiffShowsItsPicturesBeforeAndAfter(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("changed.png", swatch.PNG(200, 100, swatch.Red))
	w.Put("gone.png", swatch.PNG(80, 60, swatch.Blue))
	w.Commit("Start")
	w.Put("changed.png", swatch.PNG(200, 100, swatch.Green))
	w.Git("rm", "-q", "gone.png")
	w.Put("new.png", swatch.PNG(90, 60, swatch.Green))
	claude, b := w.Browse(Object{"title": "The change", "diff": "uncommitted"})
	const sides = `$$(".picture[data-side]").map(({dataset}) => dataset.side + " " + dataset.name).join() === "Before changed.png,After changed.png,Before gone.png,After new.png"`
	b.Until(sides)
	drawnIn(b, fileAt("changed.png")+" [data-side=Before] img", swatch.Red)
	drawnIn(b, fileAt("changed.png")+" [data-side=After] img", swatch.Green)
	pinPicture(b, fileAt("gone.png")+" img", .5, .5, "Keep it.")
	w.Run("send")
	heardNear(t, claude.Call("wait_for_feedback", `{}`), "T1 C1 gone.png (the old picture, ", 40, 30, "80 × 60 pixels)\n> Keep it.")

	claude.Call("post_threads", Object{"threads": []Object{{"title": "A fix"}}})
	claude.Call("update_threads", Object{"threads": []Object{{"id": "T2", "progress": "done", "paths": []string{"*.png"}}}})
	w.Commit("Redraw")
	w.Put("changed.png", swatch.PNG(200, 100, swatch.Blue))
	w.Put("fake.png", "Only words.")
	Contains(t, claude.Call("update_threads", Object{"threads": []Object{{"id": "T1", "message": "Again."}}}), "A picture in the diff is not shown. fake.png is not a PNG")
	b.Do(chromedp.Navigate(b.Eval(`location.href.replace(/(\/T1)?$/, "/T2")`)))
	b.Until(`$("#thread h1")?.textContent.includes("A fix") && ` + sides)
	drawnIn(b, fileAt("changed.png")+" [data-side=Before] img", swatch.Red)
	drawnIn(b, fileAt("changed.png")+" [data-side=After] img", swatch.Green)
	claude.Call("update_threads", Object{"threads": []Object{{"id": "T2", "progress": "done", "commit": "HEAD"}}})
	b.Until(`$$("[data-side=After] img").filter(image => image.src.includes("/picture?") && image.naturalWidth > 0).length > 0`)

	exported := filepath.Join(t.TempDir(), "export.html")
	w.Run("export", "--format", "html", "--output", exported)
	b.Do(chromedp.Navigate("file://" + exported))
	b.Until(sides + ` && $(".said .pinboard > .pin").dataset.number === "C1" && $$(".picture img").every(image => image.naturalWidth > 0)`)
}

func TestAPictureInAMockupTakesPinsWhereItIsCropped(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Put("hero.png", swatch.PNG(800, 400, swatch.Red))
	post := Object{"key": "hero", "title": "Hero", "format": "html", "body": `<img src="hero.png" alt="Hero" style="position:fixed;left:0;top:0;width:200px;height:200px;object-fit:cover">`}
	claude, b := w.Browse(post)
	b.NeedLibraries()
	mockupsDrawn(b, 1)
	b.Keys("v")
	painted(b, fullSize, 100, 100, "#ff0000")
	pinAt(b, 50, 50, "Left.")
	pinAt(b, 150, 100, "Right.")
	b.Until(`$$("#stage .pinned").map(mark => Math.round(mark.style.getPropertyValue("--x") / 10)).join() === "5,15"`)
	w.Run("send")
	notices := claude.Call("wait_for_feedback", `{}`)
	heardNear(t, notices, "C1 line 1, image “Hero” (hero.png ", 300, 100, "800 × 400 pixels, on a screen 1280 px wide)")
	heardNear(t, notices, "C2 line 1, image “Hero” (hero.png ", 500, 200, "800 × 400 pixels, on a screen 1280 px wide)")

	w.Put("hero.png", swatch.PNG(800, 400, swatch.Green))
	claude.Call("post_threads", Object{"threads": []Object{post}})
	b.Until(`$("#viewer [data-do=version]")`)
	painted(b, fullSize, 100, 170, "#00ff00")
	b.Until(`!$("#stage .screen:not(.behind) .pinned")`)
	b.Keys("B")
	painted(b, fullSize, 100, 170, "#ff0000")
	b.Until(`$$("#stage .screen:not(.behind) .pinned").length === 2`)
}
