package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// pageClasses lists the classes that the page's style sheets name, other than the diagrams' own.
const pageClasses = `[...new Set([...document.styleSheets].filter(sheet => sheet.href && !sheet.href.includes("diagram.css"))
	.flatMap(sheet => [...sheet.cssRules]).flatMap(rule => rule.cssText.match(/(?<=\.)[a-z][\w-]*/g) ?? []))]`

func TestNoRuleOfThePageReachesIntoADiagram(t *testing.T) {
	t.Parallel()
	claude, b := NewWorld(t).Browse(ownDiagram(t, "numbered"))
	b.NeedLibraries()
	var classes []string
	decode(b, pageClasses, &classes)
	chart := "flowchart TD\nsubgraph reader[All]\ntoast[Long enough words] -->|so| note\nend\nclick note \"https://example.com\"\nclassDef card fill:#ff0000\nclass note card\n"
	styled := chart
	for _, name := range []string{"notes", "tag", "sr", "comment", "button", "id"} {
		styled += "class toast " + name + "\n"
	}
	claude.Call("post_threads", Object{"threads": []Object{{"title": "Plain", "format": "mermaid", "body": chart}, {"title": "Styled", "format": "mermaid", "body": styled}}})
	var sizes []string
	for _, width := range []int64{1280, 390} {
		b.Do(chromedp.EmulateViewport(width, 800))
		for thread := 1; thread <= 3; thread++ {
			open(b, thread)
			b.Until(`$("[data-state=drawn]") && $$(".canvas text:not(.node-id)").every(text => text.getBoundingClientRect().width > 0)`)
			var used []string
			decode(b, `$$(".canvas *").flatMap(each => [...each.classList])`, &used)
			for _, name := range classes {
				Lacks(t, " "+strings.Join(used, " ")+" ", " "+name+" ")
			}
			sizes = append(sizes, b.Eval(`$(".canvas > svg").getAttribute("viewBox")`))
		}
		b.Until(`getComputedStyle($("[data-anchor=note] rect")).fill === "rgb(255, 0, 0)" && !$(".canvas :is(a, #reader, #toast, #note)")`)
	}
	if want := []string{sizes[0], sizes[1], sizes[1], sizes[0], sizes[1], sizes[1]}; fmt.Sprint(sizes) != fmt.Sprint(want) {
		t.Errorf("the page changed how the diagrams were laid out: %q", sizes)
	}
}

func TestADiagramsOwnStyleSheetStillApplies(t *testing.T) {
	t.Parallel()
	_, b := NewWorld(t).Browse(ownDiagram(t, "pie"))
	b.NeedLibraries()
	b.Until(`$("[data-state=drawn]")`)
	got := b.Eval(`import(new URL("isolate.js", $("link[href*='diagram.css']").href)).then(({isolate}) => {
		$(".canvas").innerHTML = '<svg id="own"><style>#own .notes.a>.tag,.b{opacity:.5}@media (min-width:.5em){.tag{fill:red}}</style><g class="notes a"><rect class="tag"/></g></svg>';
		isolate($("#own"));
		return (({opacity, fill}) => opacity + " " + fill)(getComputedStyle($("#own rect")));
	})`)
	if got != "0.5 rgb(255, 0, 0)" {
		t.Errorf("it is drawn with %s", got)
	}
}

func longSequence() Object {
	source := "sequenceDiagram\nactor U as Shopper\nparticipant S as Web<br>shop\nparticipant B as Bank\nU->>S: Pay\n"
	for i := 1; i <= 60; i++ {
		source += fmt.Sprintf("S->>B: Step %d of a long exchange\n", i)
	}
	return Object{"title": "Long", "format": "mermaid", "body": source + "Note over S,B: Both keep a receipt"}
}

func TestALongSequenceKeepsItsNamesAndItsPlace(t *testing.T) {
	t.Parallel()
	_, b := NewWorld(t).Browse(longSequence())
	b.NeedLibraries()
	const names = `$$(".lifelines > :not([hidden])").map(name => name.textContent).join()`
	below := func(step int) string {
		return fmt.Sprintf(`($("[data-anchor=S-to-B-%d] .reach-words").getBoundingClientRect().top - $(".controls").getBoundingClientRect().bottom)`, step)
	}
	isAt := func(step int) {
		t.Helper()
		b.Until(`Math.abs(` + below(step) + ` - 40) < 4 && ` + names + ` === "Shopper,Web shop,Bank"`)
		b.Until(`(([name, line]) => Math.abs(name.x + name.width / 2 - line.x) < 2)([$(".lifelines > :last-child"), $(".m-actor-line[data-id=B]")].map(each => each.getBoundingClientRect()))`)
	}
	b.Until(`$("[data-state=drawn]") && ` + names + ` === ""`)
	b.Eval(`$("#reader").scrollTop = 600, $("#reader").scrollBy(0, ` + below(20) + ` - 40)`)
	isAt(20)
	b.Keys("Z")
	b.Until(fillsWindow)
	isAt(20)
	b.Do(chromedp.EmulateViewport(1000, 700))
	b.Until(fillsWindow)
	isAt(20)
	b.Eval(`$(".canvas").scrollBy(0, ` + below(35) + ` - 40)`)
	isAt(35)
	b.Keys("\x1b")
	b.Until(`!$(".diagram-view:popover-open")`)
	isAt(35)
}

func TestACommentOnADiagramKeepsItsOwnWords(t *testing.T) {
	t.Parallel()
	const source = "```mermaid\nsequenceDiagram\nA->>B: Charge\n```\n\n```mermaid\nflowchart LR\nB[Billing]\n```"
	claude, b := NewWorld(t).Browse(Object{"title": "Two", "body": source})
	b.NeedLibraries()
	b.Until(`$$("[data-state=drawn]").length === 2`)
	for part, label := range map[string]string{"[data-anchor=A-to-B] .reach-words": "the message 'Charge'", "[data-anchor=B-2]": "the node B 'Billing'"} {
		b.Click(".canvas " + part)
		b.See(".comment:focus-within", label)
		b.Keys("Why?\r")
		b.Until(`!$(".comment:focus-within")`)
	}
	b.Keys("ss")
	Contains(t, claude.Call("wait_for_feedback", `{}`), "T1#B-2 (the node B 'Billing', line 8)\n> Why?")
	claude.Call("update_threads", Object{"threads": []Object{{"id": "T1", "message": "Done.", "body": strings.Replace(source, "A->>B", "A->>B: Greet\nA->>B", 1)}}})
	b.See("#reader", "Greet", "On the message 'Charge' from A to B, line 3: Why?")
}
