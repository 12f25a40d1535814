package render

import (
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
)

const flowchart = "flowchart TD\n  shop[Shop] --> box_1[Outbox]\n"

func TestDiagramsAreDrawnWithTheirAnchorsAndMarks(t *testing.T) {
	o := Options{Width: 40, Theme: dark, Marks: map[string]Mark{"box_1": {Number: 2, Status: state.Recommended}}}
	for format, body := range map[state.Format]string{
		state.Mermaid:  flowchart,
		state.Markdown: "Before\n\n> ```mermaid\n> " + strings.ReplaceAll(flowchart, "\n", "\n> ") + "```",
		state.HTML:     `<p>Before<pre class="mermaid">` + flowchart + "</pre>",
	} {
		doc := Body(body, format, o)
		got := stripped(doc.Lines)
		if strings.Contains(got, "-->") || !strings.Contains(got, "★ [2]") || len(doc.Anchors) != 2 || doc.Anchors[1].ID != "box_1" {
			t.Fatalf("%s: anchors %v in\n%s", format, doc.Anchors, got)
		}
		for _, a := range doc.Anchors {
			if !strings.Contains(doc.Lines[a.Line], a.Label) {
				t.Errorf("%s: %+v points at %q", format, a, doc.Lines[a.Line])
			}
		}
	}
}

func TestAFenceAroundAMermaidBodyIsIgnored(t *testing.T) {
	if got := draw("```mermaid\n"+flowchart+"```\n", state.Mermaid, 40); got != draw(flowchart, state.Mermaid, 40) {
		t.Errorf("got:\n%s", got)
	}
}

func TestADiagramThatCannotBeDrawnShowsItsSource(t *testing.T) {
	source := "pie title \x1b[2J\n  \"A slice with a label that is wider than the pane\" : 3"
	doc := Body(source, state.Mermaid, Options{Width: 40})
	checkSafe(t, doc.Lines)
	got := squeezed(strings.ReplaceAll(stripped(doc.Lines), "│", ""))
	if doc.Width > 40 || !strings.HasSuffix(got, squeezed("o opens it in the browser."+Clean(source))) {
		t.Errorf("got:\n%s", stripped(doc.Lines))
	}
}
