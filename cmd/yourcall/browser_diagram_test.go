package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
)

const (
	// scaleShown is the scale at which the page's first diagram is drawn.
	scaleShown = `(svg => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width)($(".canvas > svg"))`
	// fillsWindow holds while a diagram has the whole window, with its controls in view.
	fillsWindow = `(view => view?.offsetWidth === innerWidth && view.offsetHeight === innerHeight &&
		$$(".controls button:not([hidden])").every(button => (box => document.elementFromPoint(box.x + 5, box.y + 9))(button.getBoundingClientRect())?.closest("button") === button)
	)($(".diagram-view"))`
)

func ownDiagram(t *testing.T, name string) object {
	return object{"title": name, "format": "mermaid", "body": readFile(t, "testdata/diagrams/"+name+".mmd"), "quick_replies": []string{"Yes", "No"}}
}

func TestEveryDiagramOpensReadableAndHasThePartsThatTheMirrorKnows(t *testing.T) {
	t.Parallel()
	threads := diagramThreads(t)
	_, b := newWorld(t).browse(threads...)
	b.needLibraries()
	for i, thread := range threads {
		b.open(i + 1)
		b.until(`$("[data-state=drawn]")`)
		var scale float64
		var known, marked []string
		b.decode(scaleShown, &scale)
		if scale < 0.68 {
			t.Errorf("%s opens at %.2f", thread["title"], scale)
		}
		// Only the page knows the parts of a kind that the pane does not draw. A fork or a dot has no words to press.
		b.decode(`Object.entries(JSON.parse($(".diagram").dataset.anchors)).filter(([key]) =>
			$$(".node").find(node => node.dataset.id === key)?.textContent !== "").map(([, anchor]) => anchor).sort()`, &known)
		b.decode(`$$(".canvas [data-anchor]").map(part => part.dataset.anchor).sort()`, &marked)
		if len(known) > 0 && !slices.Equal(known, marked) {
			t.Errorf("%s has the parts\n%q, and the mirror knows\n%q", thread["title"], marked, known)
		}
	}
}

func TestAChartOpensWholeOnAPhone(t *testing.T) {
	t.Parallel()
	_, b := newWorld(t).browse(ownDiagram(t, "pie"))
	b.needLibraries()
	b.do(chromedp.EmulateViewport(390, 800))
	b.open(1)
	b.until(`(box => box?.left > 0 && box.right < 390 && box.width > 280)($(".canvas > svg")?.getBoundingClientRect())`)
}

func TestADiagramGrowsTurnsAndTakesTheWindowUnderAStillPointer(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, b := w.browse(object{"title": "Plain"}, ownDiagram(t, "pipeline"))
	b.needLibraries()
	lacks(t, b.eval(`performance.getEntriesByType("resource").map(file => file.name)`), "mermaid", "diagram.css", "diagram-", "drawing.js")
	b.open(2)
	b.until(`$("[data-state=drawn]") && $(".canvas").scrollWidth === $(".canvas").clientWidth`)
	press := func(label, then string) {
		t.Helper()
		button := fmt.Sprintf(`$("[aria-label^='%s']")`, label)
		b.eval(fmt.Sprintf(`(window.was = {top: %[1]s.getBoundingClientRect().top, height: $(".canvas").offsetHeight}, %[1]s.click())`, button))
		b.until(then)
		b.until(`Math.abs(` + button + `.getBoundingClientRect().top - was.top) < 1.5`)
	}
	press("Zoom in", `$(".canvas").offsetHeight > was.height * 1.2`)
	b.eval(`$("#reader").scrollTop = 1e6`)
	press("Zoom out", `$(".canvas > svg").clientHeight < was.height * 0.85`)
	press("Fit", `$(".canvas > svg").getBoundingClientRect().top > was.top && $(".canvas > svg").clientHeight < $("#reader").clientHeight`)
	press("Turn", `$(".canvas").scrollWidth > 2 * $(".canvas").clientWidth`)

	inPage := b.eval(`$(".controls output").value`)
	b.doubleClick(".controls .window")
	b.until(fillsWindow)
	b.keys("0")
	b.until(`$(".canvas").scrollWidth === $(".canvas").clientWidth`)
	b.keys("1")
	b.see("#toast", "The diagram hides the thread")
	b.keys("\x1b")
	b.until(`!$(".diagram-view:popover-open")`)
	b.holds(".controls output", inPage)
	b.keys("Z")
	b.until(fillsWindow)
	b.keys("\x1bZone the roads")
	b.see("#toast", "The diagram hides the thread")
	b.holds("#note", "")
	b.keys("\x1be")
	b.until(`document.activeElement.id === "reply"`)
	if d := w.snapshot().Drafts.Of("T2"); d.Staged() {
		t.Fatalf("keys over the diagram staged %+v", d)
	}
}

func TestEdgesMessagesAndSubgraphsTakeComments(t *testing.T) {
	t.Parallel()
	mended := object{"title": "Mended", "format": "mermaid", "body": "flowchart TD\nA -> B\nA -->|again| B"}
	claude, b := newWorld(t).browse(ownDiagram(t, "pipeline"), ownDiagram(t, "numbered"), mended)
	b.needLibraries()
	comment := func(anchor, words string) {
		t.Helper()
		b.click(fmt.Sprintf(".canvas [data-anchor=%s] .words", anchor))
		b.see(".comment:focus-within", "#"+anchor)
		b.until(`(box => document.elementFromPoint(box.x + 5, box.y + 5))(document.activeElement.getBoundingClientRect()) === document.activeElement`)
		b.until(fmt.Sprintf(`(words => (box => document.elementFromPoint(box.x + 5, box.y + 5))(words.getBoundingClientRect()) === words)($("[data-anchor=%s] .words"))`, anchor))
		b.keys(words + "\r")
		b.until(fmt.Sprintf(`$("[data-anchor=%s][data-commented]") && !$(".comment:focus-within")`, anchor))
	}
	comment("OK-to-FIX", "By mail?")
	comment("Release-train", "Too slow.")
	b.open(2)
	b.until(`$("[data-state=drawn]")`)
	b.keys("Z")
	b.until(fillsWindow)
	comment("S-to-B-2", "How often?")
	b.until(fillsWindow)
	b.keys("cjc")
	b.see(".comment:focus-within", "#S")
	b.keys("Ours?\r")
	b.open(3)
	comment("A-to-B-2", "Why twice?")
	b.keys("ss")
	contains(t, claude.call("wait_for_feedback", `{}`),
		"T1#OK-to-FIX (the edge 'no' from All green? to Tell the author, line 7)\n> By mail?", "T1#Release-train\n> Too slow.",
		"T2#S-to-B-2 (the message '4. Charge' from Shop to Bank, line 15)\n> How often?", "T2#S\n> Ours?", "T3#A-to-B-2\n> Why twice?")
}

func TestACommentDoesNotCoverItsPart(t *testing.T) {
	t.Parallel()
	_, b := newWorld(t).browse(ownDiagram(t, "pipeline"))
	b.needLibraries()
	const part = `$("[data-anchor=SCAN]")`
	b.do(chromedp.EmulateViewport(1280, 600))
	b.until(`$("[data-state=drawn]")`)
	at := b.pointAt(fmt.Sprintf(`(%[1]s.scrollIntoView({block: "end"}), (box => [box.x + box.width/2, box.bottom - 12])(%[1]s.getBoundingClientRect()))`, part))
	b.do(chromedp.MouseClickXY(at.x, at.y))
	b.see(".comment:focus-within", "#SCAN")
	b.keys("Which scanner?")
	b.until(`$("#composer.pending") && ` + part + `.getBoundingClientRect().bottom < $(".comment").getBoundingClientRect().top`)
}

func TestDiagramsTakeCommentsInTheInbox(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	blog := w.at(filepath.Join(filepath.Dir(w.project), "blog"))
	must(t, os.Mkdir(blog.project, 0o700))
	// Both are a T1 with the same parts.
	agents := []*agent{w.agent("claude-code"), blog.agent("codex-mcp-client")}
	for _, each := range agents {
		each.call("post_threads", object{"threads": []object{ownDiagram(t, "pipeline")}})
	}
	agents[1].call("post_threads", object{"threads": []object{{"title": "Broken", "format": "mermaid", "body": "pie\n  what?"}}})
	w.mirror()
	b := w.browser()
	b.needLibraries()
	b.visit(b.eval(`location.origin`) + "/inbox")
	b.untilLive()
	for i, anchor := range []string{"OK-to-FIX", "Release-train"} {
		b.see("#thread", []string{"shop-api · claude", "blog · codex"}[i])
		b.until(`$("[data-state=drawn]") && !$("[data-commented]")`)
		b.keys("Z")
		b.until(fillsWindow)
		b.click(fmt.Sprintf(".canvas [data-anchor=%s] .words", anchor))
		b.see(".comment:focus-within", "#"+anchor)
		b.keys("Why?\r")
		b.until(fmt.Sprintf(`$("[data-anchor=%s][data-commented]") && !$(".comment:focus-within")`, anchor))
		b.click(".controls .window")
		b.keys("j")
	}
	b.click(".failure button")
	b.see("#toast", "Told the agent")
	b.keys("ss")
	b.see("#toast", "Sent 2")
	shops, blogs := agents[0].poll(), agents[1].poll()
	contains(t, shops, "T1#OK-to-FIX")
	lacks(t, shops, "Release-train", "cannot be drawn")
	contains(t, blogs, "T1#Release-train", "diagram in T2 cannot be drawn")
	lacks(t, blogs, "OK-to-FIX")
}

func TestAnExportedDiagramZoomsShowsItsOptionsAndPrintsWhole(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	claude := w.agent("claude-code")
	claude.postFile("brainstorm.json")
	claude.call("post_threads", object{"threads": diagramThreads(t)})
	w.run("eliminate", "T1.2")
	w.run("reply", "T1", "--choose", "1")
	w.mirror()
	b := w.browser()
	b.needLibraries()
	page := filepath.Join(w.userDir, "session.html")
	w.run("export", "--output", page)
	b.emulate("", "dark")
	b.visit("file://" + page)
	b.until(`$$(".on-paper").length === $$(".diagram").length`)
	for _, canvas := range []string{".diagram-view .canvas", ".on-paper"} {
		b.until(fmt.Sprintf(`$("%s [data-anchor=OUT] .tie").textContent === "1 ✓ "`, canvas))
		b.until(fmt.Sprintf(`getComputedStyle($("%s [data-anchor=LOG] text")).textDecorationLine === "line-through"`, canvas))
	}
	opened := b.eval(scaleShown)
	b.click("[aria-label='Zoom in']")
	b.until(scaleShown + " > 1.2 * " + opened)
	b.keys("Z")
	b.until(`$(".diagram-view").offsetHeight === innerHeight`)
	b.keys("\x1b")
	b.until(`!$(":popover-open")`)

	b.emulate("print", "dark")
	// An A4 or a Letter page has at least this room, upright or sideways.
	b.until(`$$(".diagram").every(figure => {
		const {width, height} = figure.querySelector(".on-paper > svg").getBoundingClientRect(), [across, down] = figure.matches(".sideways") ? [915, 620] : [655, 890];
		return width > 0 && width <= across && height <= down && !figure.querySelector(".controls").checkVisibility();
	})`)
	b.until(`getComputedStyle($(".on-paper [data-anchor=API] rect")).fill === "rgb(241, 243, 253)" && getComputedStyle(document.body).backgroundColor === "rgb(255, 255, 255)"`)
}
