package web_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

const (
	// scaleShown is the scale at which the page's first diagram is drawn.
	scaleShown = `(svg => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width)($(".canvas > svg"))`
	// fillsWindow holds while a diagram has the whole window, with its controls in view.
	fillsWindow = `(view => view?.offsetWidth === innerWidth && view.offsetHeight === innerHeight &&
		$$(".controls button:not([hidden])").every(button => (box => document.elementFromPoint(box.x + 5, box.y + 9))(button.getBoundingClientRect())?.closest("button") === button)
	)($(".diagram-view"))`
)

func ownDiagram(t *testing.T, name string) Object {
	return Object{"title": name, "format": "mermaid", "body": ReadFile(t, "testdata/diagrams/"+name+".mmd"), "quick_replies": []string{"Yes", "No"}}
}

func TestEveryDiagramOpensReadableAndHasThePartsThatTheMirrorKnows(t *testing.T) {
	t.Parallel()
	threads := diagramThreads(t)
	_, b := NewWorld(t).Browse(threads...)
	b.NeedLibraries()
	for i, thread := range threads {
		open(b, i+1)
		b.Until(`$("[data-state=drawn]")`)
		var scale float64
		var known, marked []string
		decode(b, scaleShown, &scale)
		if scale < 0.68 {
			t.Errorf("%s opens at %.2f", thread["title"], scale)
		}
		// Only the page knows the parts of a kind that the pane does not draw. A fork or a dot has no words to press.
		decode(b, `Object.entries(JSON.parse($(".diagram").dataset.anchors)).filter(([key]) =>
			$$(".m-node").find(node => node.dataset.id === key)?.textContent !== "").map(([, anchor]) => anchor).sort()`, &known)
		decode(b, `$$(".canvas [data-anchor]").map(part => part.dataset.anchor).sort()`, &marked)
		if len(known) > 0 && !slices.Equal(known, marked) {
			t.Errorf("%s has the parts\n%q, and the mirror knows\n%q", thread["title"], marked, known)
		}
	}
}

func TestAChartOpensWholeOnAPhone(t *testing.T) {
	t.Parallel()
	_, b := NewWorld(t).Browse(ownDiagram(t, "pie"))
	b.NeedLibraries()
	b.Do(chromedp.EmulateViewport(390, 800))
	open(b, 1)
	b.Until(`(box => box?.left > 0 && box.right < 390 && box.width > 280)($(".canvas > svg")?.getBoundingClientRect())`)
}

func TestADiagramGrowsTurnsAndTakesTheWindowUnderAStillPointer(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	_, b := w.Browse(Object{"title": "Plain"}, ownDiagram(t, "pipeline"))
	b.NeedLibraries()
	Lacks(t, b.Eval(`performance.getEntriesByType("resource").map(file => file.name)`), "mermaid", "diagram.css", "diagram-", "drawing.js")
	open(b, 2)
	b.Until(`$("[data-state=drawn]") && $(".canvas").scrollWidth === $(".canvas").clientWidth`)
	press := func(label, then string) {
		t.Helper()
		button := fmt.Sprintf(`$("[aria-label^='%s']")`, label)
		b.Eval(fmt.Sprintf(`(window.was = {top: %[1]s.getBoundingClientRect().top, height: $(".canvas").offsetHeight}, %[1]s.click())`, button))
		b.Until(then)
		b.Until(`Math.abs(` + button + `.getBoundingClientRect().top - was.top) < 1.5`)
	}
	press("Zoom in", `$(".canvas").offsetHeight > was.height * 1.2`)
	b.Eval(`$("#reader").scrollTop = 1e6`)
	press("Zoom out", `$(".canvas > svg").clientHeight < was.height * 0.85`)
	press("Fit", `$(".canvas > svg").getBoundingClientRect().top > was.top && $(".canvas > svg").clientHeight < $("#reader").clientHeight`)
	press("Turn", `$(".canvas").scrollWidth > 2 * $(".canvas").clientWidth`)

	inPage := b.Eval(`$(".controls output").value`)
	b.DoubleClick(".controls .window")
	b.Until(fillsWindow)
	b.Keys("0")
	b.Until(`$(".canvas").scrollWidth === $(".canvas").clientWidth`)
	b.Keys("1")
	b.See("#toast", "The diagram hides the thread")
	b.Keys("\x1b")
	b.Until(`!$(".diagram-view:popover-open")`)
	b.Holds(".controls output", inPage)
	b.Keys("Z")
	b.Until(fillsWindow)
	b.Keys("\x1bZone the roads")
	b.See("#toast", "The diagram hides the thread")
	b.Holds("#note", "")
	b.Keys("\x1be")
	b.Until(`document.activeElement.id === "reply"`)
	if d := w.Snapshot().Drafts.Of("T2"); d.Staged() {
		t.Fatalf("keys over the diagram staged %+v", d)
	}
}

func TestEdgesMessagesAndSubgraphsTakeComments(t *testing.T) {
	t.Parallel()
	mended := Object{"title": "Mended", "format": "mermaid", "body": "flowchart TD\nA -> B\nA -->|again| B"}
	claude, b := NewWorld(t).Browse(ownDiagram(t, "pipeline"), ownDiagram(t, "numbered"), mended)
	b.NeedLibraries()
	comment := func(anchor, label, words string) {
		t.Helper()
		b.Click(fmt.Sprintf(".canvas [data-anchor=%s] .reach-words", anchor))
		b.See(".comment:focus-within", label)
		b.Until(`(box => document.elementFromPoint(box.x + 5, box.y + 5))(document.activeElement.getBoundingClientRect()) === document.activeElement`)
		b.Until(fmt.Sprintf(`(words => (box => document.elementFromPoint(box.x + 5, box.y + 5))(words.getBoundingClientRect()) === words)($("[data-anchor=%s] .reach-words"))`, anchor))
		b.Keys(words + "\r")
		b.Until(fmt.Sprintf(`$("[data-anchor=%s][data-commented]") && !$(".comment:focus-within")`, anchor))
	}
	comment("OK-to-FIX", "the edge 'no' from All green?", "By mail?")
	comment("Release-train", "#Release-train", "Too slow.")
	open(b, 2)
	b.Until(`$("[data-state=drawn]")`)
	b.Keys("Z")
	b.Until(fillsWindow)
	comment("S-to-B-2", "the message '4. Charge'", "How often?")
	b.Until(fillsWindow)
	b.Keys("cjc")
	b.See(".comment:focus-within", "#S")
	b.Keys("Ours?\r")
	open(b, 3)
	comment("A-to-B-2", "#A-to-B-2", "Why twice?")
	b.Keys("ss")
	Contains(t, claude.Call("wait_for_feedback", `{}`),
		"T1#OK-to-FIX (the edge 'no' from All green? to Tell the author, line 7)\n> By mail?", "T1#Release-train\n> Too slow.",
		"T2#S-to-B-2 (the message '4. Charge' from Shop to Bank, line 15)\n> How often?", "T2#S\n> Ours?", "T3#A-to-B-2\n> Why twice?")
}

func TestACommentDoesNotCoverItsPart(t *testing.T) {
	t.Parallel()
	_, b := NewWorld(t).Browse(ownDiagram(t, "pipeline"))
	b.NeedLibraries()
	const part = `$("[data-anchor=SCAN]")`
	b.Do(chromedp.EmulateViewport(1280, 600))
	b.Until(`$("[data-state=drawn]")`)
	at := b.PointAt(fmt.Sprintf(`(%[1]s.scrollIntoView({block: "end"}), (box => [box.x + box.width/2, box.bottom - 12])(%[1]s.getBoundingClientRect()))`, part))
	b.Do(chromedp.MouseClickXY(at.X, at.Y))
	b.See(".comment:focus-within", "#SCAN")
	b.Keys("Which scanner?")
	b.Until(`$("#composer.pending") && ` + part + `.getBoundingClientRect().bottom < $(".comment").getBoundingClientRect().top`)
}

func TestDiagramsTakeCommentsInTheInbox(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	blog := w.At(filepath.Join(filepath.Dir(w.Project), "blog"))
	Must(t, os.Mkdir(blog.Project, 0o700))
	// Both are a T1 with the same parts.
	agents := []*Agent{w.Agent("claude-code"), blog.Agent("codex-mcp-client")}
	for _, each := range agents {
		each.Call("post_threads", Object{"threads": []Object{ownDiagram(t, "pipeline")}})
	}
	agents[1].Call("post_threads", Object{"threads": []Object{{"title": "Broken", "format": "mermaid", "body": "pie\n  what?"}}})
	w.Mirror()
	b := w.Browser()
	b.NeedLibraries()
	b.Visit(b.Eval(`location.origin`) + "/inbox")
	b.UntilLive()
	for i, anchor := range []string{"OK-to-FIX", "Release-train"} {
		b.See("#thread", []string{"shop-api · claude", "blog · codex"}[i])
		b.Until(`$("[data-state=drawn]") && !$("[data-commented]")`)
		b.Keys("Z")
		b.Until(fillsWindow)
		b.Click(fmt.Sprintf(".canvas [data-anchor=%s] .reach-words", anchor))
		b.See(".comment:focus-within", []string{"the edge 'no'", "#Release-train"}[i])
		b.Keys("Why?\r")
		b.Until(fmt.Sprintf(`$("[data-anchor=%s][data-commented]") && !$(".comment:focus-within")`, anchor))
		b.Click(".controls .window")
		b.Keys("j")
	}
	b.Click(".failure button")
	b.See("#toast", "Told the agent")
	b.Keys("ss")
	b.See("#toast", "Sent 2")
	shops, blogs := agents[0].Poll(), agents[1].Poll()
	Contains(t, shops, "T1#OK-to-FIX")
	Lacks(t, shops, "Release-train", "cannot be drawn")
	Contains(t, blogs, "T1#Release-train", "diagram in T2 cannot be drawn")
	Lacks(t, blogs, "OK-to-FIX")
}

func TestAnExportedDiagramZoomsShowsItsOptionsAndPrintsWhole(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude := w.Agent("claude-code")
	claude.PostFile("brainstorm.json")
	claude.Call("post_threads", Object{"threads": diagramThreads(t)})
	w.Run("eliminate", "T1.2")
	w.Run("reply", "T1", "--choose", "1")
	w.Mirror()
	b := w.Browser()
	b.NeedLibraries()
	page := filepath.Join(w.UserDir, "session.html")
	w.Run("export", "--output", page)
	emulate(b, "", "dark")
	b.Visit("file://" + page)
	b.Until(`$$(".on-paper").length === $$(".diagram").length`)
	for _, canvas := range []string{".diagram-view .canvas", ".on-paper"} {
		b.Until(fmt.Sprintf(`$("%s [data-anchor=OUT] .tie").textContent === "1 ✓ "`, canvas))
		b.Until(fmt.Sprintf(`getComputedStyle($("%s [data-anchor=LOG] text")).textDecorationLine === "line-through"`, canvas))
	}
	opened := b.Eval(scaleShown)
	b.Click("[aria-label='Zoom in']")
	b.Until(scaleShown + " > 1.2 * " + opened)
	b.Keys("Z")
	b.Until(`$(".diagram-view").offsetHeight === innerHeight`)
	b.Keys("\x1b")
	b.Until(`!$(":popover-open")`)

	emulate(b, "print", "dark")
	// An A4 or a Letter page has at least this room, upright or sideways.
	b.Until(`$$(".diagram").every(figure => {
		const {width, height} = figure.querySelector(".on-paper > svg").getBoundingClientRect(), [across, down] = figure.matches(".sideways") ? [915, 620] : [655, 890];
		return width > 0 && width <= across && height <= down && !figure.querySelector(".controls").checkVisibility();
	})`)
	b.Until(`getComputedStyle($(".on-paper [data-anchor=API] rect")).fill === "rgb(241, 243, 253)" && getComputedStyle(document.body).backgroundColor === "rgb(255, 255, 255)"`)
}

// slip is a diagram with a model's mistake. Either the agent is told why it is refused, or the browser shows its texts.
type slip struct {
	Source, Refused string
	Shows           []string
}

func slips(t *testing.T) (all []slip) {
	Must(t, json.Unmarshal([]byte(ReadFile(t, "../state/mermaid/testdata/slips.json")), &all))
	return all
}

func TestTheAgentIsToldOfExactlyTheDiagramsThatTheBrowserRefuses(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	claude := w.Agent("claude-code")
	all := slips(t)
	for _, s := range all {
		result := claude.Call("post_threads", Object{"threads": []Object{{"title": s.Source, "format": "mermaid", "body": s.Source}}})
		if warned := strings.Contains(result, "cannot be drawn"); warned != (s.Refused != "") || !strings.Contains(result, s.Refused) {
			t.Errorf("for %q, want the reason %q, got: %s", s.Source, s.Refused, result)
		}
	}
	w.Mirror()
	b := w.Browser()
	b.NeedLibraries()
	for i, s := range all {
		open(b, i+1)
		if s.Refused == "" {
			drawsLabels(b, s.Source, s.Shows...)
		} else {
			b.See(".diagram", "could not be drawn")
		}
	}
}
