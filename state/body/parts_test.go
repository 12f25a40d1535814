package body

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func TestParts(t *testing.T) {
	const chart = "flowchart TD\n  shop[The shop] --> box_1\n  box_1[Outbox]\n"
	nodesFrom := func(line int) []Part {
		return []Part{{"shop", "The shop", "shop", Line(line + 1)}, {"box_1", "Outbox", "box_1", Line(line + 2)}}
	}
	for _, c := range []struct {
		source string
		format Format
		want   []Part
	}{
		{"---\na: b\n# no\n---\n# Data *model*\n\n> Data\n> model\n> ---\n\n```\n# no\n```", "", []Part{
			{"data-model", "Data model", "", Line(5)}, {"data-model-2", "Data model", "", Span{7, 9}},
		}},
		{chart, Mermaid, nodesFrom(1)},
		{"```mermaid\n" + chart + "```", Mermaid, nodesFrom(2)},
		{"x\r\n\r\n```Mermaid\r\n" + chart + "```", Markdown, nodesFrom(4)},
		{"stateDiagram\n[*] --> a", Mermaid, []Part{{"a", "a", "a", Line(2)}}},
		{"```mermaid\ngraph TD\nPAY\n```\n```mermaid\ngraph TD\nPAY\n```", Markdown, []Part{{"PAY", "PAY", "PAY", Line(3)}, {"PAY-2", "PAY", "PAY", Line(7)}}},
		{"pie\n\"a\" : 1", Mermaid, nil},
		{"\n<!--\n-->\n<h1\nid=a>Data<br>\nmodel</h1><noscript><h2>No</h2></noscript>\n<table><td><h2>Cell</h2>", HTML, []Part{
			{"data-model", "Data model", "", Span{4, 6}}, {"cell", "Cell", "", Line(7)},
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
	} {
		if got := Mentions(c.diagram, c.anchor); got != c.want {
			t.Errorf("Mentions(%q, %q) = %v", c.diagram, c.anchor, got)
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
