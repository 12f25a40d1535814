package body

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func node(id, label string, line int) Part { return keyed(id, edge(id, label, "", line)) }

func keyed(key string, p Part) Part {
	p.Key = key
	return p
}

func edge(anchor, label, about string, line int) Part {
	return Part{Anchor: anchor, Label: label, Node: anchor, About: about, Span: Line(line)}
}

func twin(p Part) Part {
	p.Anchor += "-2"
	return p
}

func TestParts(t *testing.T) {
	const chart = "flowchart TD\n  shop[The shop] --> box_1\n  box_1[Outbox]\n"
	nodesFrom := func(line int) []Part {
		return []Part{
			node("shop", "The shop", line+1), node("box_1", "Outbox", line+2),
			keyed("shop>box_1#1", edge("shop-to-box_1", "", fmt.Sprint("the edge from The shop to Outbox, line ", line+1), line+1)),
		}
	}
	for _, c := range []struct {
		source string
		format Format
		want   []Part
	}{
		{"---\na: b\n# no\n---\n# Data *model*\n\n> Data\n> model\n> ---\n\n```\n# no\n```", "", []Part{
			{Anchor: "data-model", Label: "Data model", Span: Line(5)}, {Anchor: "data-model-2", Label: "Data model", Span: Span{7, 9}},
		}},
		{chart, Mermaid, nodesFrom(1)},
		{"```mermaid\n" + chart + "```", Mermaid, nodesFrom(2)},
		{"x\r\n\r\n```Mermaid\r\n" + chart + "```", Markdown, nodesFrom(4)},
		{"stateDiagram\n[*] --> a", Mermaid, []Part{node("a", "a", 2), keyed("[*]>a#1", edge("start-to-a", "", "the edge from the start to a, line 2", 2))}},
		{"graph TD\nsubgraph Two words\na ~~~ a\nend", Mermaid, []Part{keyed("[Twowords", node("Two-words", "Two words", 2)), node("a", "a", 3)}},
		{"sequenceDiagram\nparticipant A as API\nA->>A: try\nNote over A: no\nA->>A: try<br>again", Mermaid, []Part{
			node("A", "API", 2), keyed("A>A#1", edge("A-to-A", "try", "the message 'try' from API to API, line 3", 3)),
			twin(keyed("A>A#2", edge("A-to-A", "try again", "the message 'try again' from API to API, line 5", 5))),
		}},
		{"```mermaid\ngraph TD\nPAY\n```\n```mermaid\ngraph TD\nPAY[Refund]\n```", Markdown, []Part{
			keyed("PAY", edge("PAY", "PAY", "the node PAY, line 3", 3)), twin(keyed("PAY", edge("PAY", "Refund", "the node PAY 'Refund', line 7", 7))),
		}},
		{"pie\n\"a\" : 1", Mermaid, nil},
		{"\n<!--\n-->\n<h1\nid=a>Data<br>\nmodel</h1><noscript><h2>No</h2></noscript>\n<table><td><h2>Cell</h2>", HTML, []Part{
			{Anchor: "data-model", Label: "Data model", Span: Span{4, 6}}, {Anchor: "cell", Label: "Cell", Span: Line(7)},
		}},
		{"<p>x\n<pre class=mermaid>\n" + chart + "</pre>", HTML, nodesFrom(3)},
	} {
		if got := Parts(c.source, c.format); !slices.Equal(got, c.want) {
			t.Errorf("%q:\n got %v\nwant %v", c.source, got, c.want)
		}
	}
}

func TestMentions(t *testing.T) {
	for _, c := range []struct {
		diagram, anchor string
		want            bool
	}{
		{"flowchart TD\nweb-app[Shop] --> b", "web-app", true},
		{"flowchart TD\nweb-app[Shop] --> b", "Shop", false},
		{"mindmap\n  root((Shop))", "root", true},
		{"mindmap\n  root((Shop))", "roo", false},
		{"flowchart TD\na --> b", "a-to-b", true},
		{"flowchart TD\na --> b", "b-to-a", false},
		{"flowchart TD\na -> b\na -> b", "a-to-b-2", true},
		{"flowchart TD\na -> b", "a-to-c", false},
	} {
		if got := mentions(c.diagram, c.anchor); got != c.want {
			t.Errorf("mentions(%q, %q) = %v", c.diagram, c.anchor, got)
		}
	}
}

func TestCountingLinesLeavesHTMLAsItIs(t *testing.T) {
	const source = `<body class=a><p/a b=c/>x<br/><svg><path d="1"/><title>t</title></svg><textarea><b></textarea><pre>` + "\n\nx</pre><a"
	page, err := ParseHTML(source)
	if err != nil {
		t.Fatal(err)
	}
	plain, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	var got, want strings.Builder
	if html.Render(&got, page.Root) != nil || html.Render(&want, plain) != nil || got.String() != want.String() {
		t.Errorf("\n got %s\nwant %s", &got, &want)
	}
}
