package mermaid

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state/text"
)

func parse(t *testing.T, source string) *Diagram {
	t.Helper()
	d, err := Parse(source)
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return d
}

func nameOf(n *Node) string { return cmp.Or(n.ID, n.Label, "_") }

// outlineOf writes what was parsed in one line: each node that says more than its id, then each edge or event.
func outlineOf(d *Diagram, usual Shape) string {
	var parts []string
	for _, n := range d.Nodes {
		if s := describeNode(n, usual); s != "" {
			parts = append(parts, nameOf(n)+s)
		}
	}
	for _, e := range d.Edges {
		parts = append(parts, describeEdge(*e))
	}
	for _, e := range d.Events {
		word := strings.Fields("message over left right on off gone open part end")[e.Kind]
		switch {
		case e.Kind == Message:
			parts = append(parts, describeEdge(e.Edge))
		case e.From != nil:
			parts = append(parts, strings.TrimSpace(word+" "+nameOf(e.From)+nameOf(e.To)+" "+e.Label))
		default:
			parts = append(parts, cmp.Or(e.Label, word))
		}
	}
	return strings.ReplaceAll(strings.Join(parts, "; "), "\n", "/")
}

func describeNode(n *Node, usual Shape) (s string) {
	if n.Shape != usual && n.Shape != Dot {
		s += " " + strings.Fields("box round stadium diamond hex cyl sub slant banner note dot bar frame region")[n.Shape]
	}
	if n.Label != nameOf(n) && n.Label != "" {
		s += " '" + n.Label + "'"
	}
	if len(n.Sections) > 0 {
		s += fmt.Sprintf(" %q", n.Sections)
	}
	if len(n.Attributes) > 0 {
		s += fmt.Sprintf(" %q", n.Attributes)
	}
	if n.Parent != nil {
		s += " in " + nameOf(n.Parent)
	}
	return s
}

func describeEdge(e Edge) string {
	tips := []string{"", ">", "o", "x", "^", "*", "+"}
	return strings.TrimSpace(fmt.Sprintf("%s %s%s%c%s%s %s %s", nameOf(e.From), e.Tail.Text, tips[e.Tail.Tip],
		"-.=~"[e.Stroke], tips[e.Head.Tip], e.Head.Text, nameOf(e.To), e.Label))
}

const (
	flowchart = "flowchart TD\n"
	messages  = "sequenceDiagram\n"
	states    = "stateDiagram-v2\n"
	entities  = "erDiagram\n"
	classes   = "classDiagram\n"
)

// understood returns sources with their outlines. They are in a file so that the drawing's tests can use them too.
func understood(t testing.TB) (cases []struct{ Source, Want string }) {
	t.Helper()
	readJSON(t, "testdata/understood.json", &cases)
	return cases
}

func readJSON(t testing.TB, path string, v any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, v); err != nil {
		t.Fatal(err)
	}
}

func TestWhatIsUnderstood(t *testing.T) {
	for _, c := range understood(t) {
		usual := Rectangle
		if strings.HasPrefix(c.Source, states) {
			usual = Rounded
		}
		if got := outlineOf(parse(t, c.Source), usual); got != c.Want {
			t.Errorf("%s\n got: %s\nwant: %s", c.Source, got, c.Want)
		}
	}
}

func TestEachPartKnowsItsLine(t *testing.T) {
	for _, c := range []struct {
		source string
		nodes  map[string]int
		links  []int // of the edges or the events
	}{
		{"---\ntitle: T\n---\n%% c\ngraph TD\na --> b\nb[\"two\nlines\"] -->\nc\n--> s\nsubgraph s\nb[again]\nend",
			map[string]int{"a": 6, "b": 7, "c": 9, "s": 11}, []int{6, 8, 10}},
		{messages + "a->>b: x\n\nparticipant b as B\nloop l\nNote over a: n\nend",
			map[string]int{"a": 2, "b": 4}, []int{2, 5, 6, 7}},
		{states + "a --> b\nb : text\nstate g {\nc --> a\n}", map[string]int{"a": 2, "b": 3, "g": 4, "c": 5}, []int{2, 5}},
		{entities + "a ||--o{ b : has\nb {\nint id\n}", map[string]int{"a": 2, "b": 3}, []int{2}},
		{classes + "a <|-- b\r\nclass b {\r\n+x\r\n}\r\nb --> c", map[string]int{"a": 2, "b": 3, "c": 6}, []int{2, 6}},
	} {
		d := parse(t, c.source)
		nodes := map[string]int{}
		for _, n := range d.Nodes {
			nodes[n.ID] = n.Line
		}
		var links []int
		for _, e := range d.Edges {
			links = append(links, e.Line)
		}
		for _, e := range d.Events {
			links = append(links, e.Line)
		}
		if !maps.Equal(nodes, c.nodes) || !slices.Equal(links, c.links) {
			t.Errorf("%s\n got: %v %v\nwant: %v %v", c.source, nodes, links, c.nodes, c.links)
		}
	}
}

var refused = []struct {
	source string
	line   int
	reason string
}{
	{"graph XY\na-->b", 1, "a direction is"},
	{"---\ntitle: x\n---\n%% c\ngraph TD\na-->b\na -> b", 7, "a -> b (a node is followed by a link"},
	{"---\ntitle: x\ngraph TD\na", 1, neverClosed},
	{flowchart + "a --> b c", 2, "followed by a link"},
	{flowchart + "a --> b: label", 2, "followed by a link"},
	{flowchart + "a -->", 2, "id is missing"},
	{flowchart + "a -- b\nc --> d", 2, "a link or its label is never closed"},
	{flowchart + "a[open --> b[x]\nc --> d]", 2, "a bracket or a quote"},
	{flowchart + "a[\"open] --> b[\"x\"]", 2, "a bracket or a quote"},
	{flowchart + "a -->|open b[x] -->|y| c", 2, "a link or its label is never closed"},
	{flowchart + "a --> b\nstyle a fill:red b --> c", 3, "followed by a link"},
	{flowchart + "a\nend", 3, closesNothing},
	{flowchart + "a\nsubgraph s\nb", 3, neverClosed},
	{flowchart + "subgraph s a --> b\nend", 2, "only an id and a title"},
	{flowchart + "a --> b \x1b[2J", 2, "a --> b ␛[2J"},
	{flowchart + "subgraph s\nt\nend\nsubgraph t\ns\nend", 2, "inside each other"},
	{flowchart + strings.Repeat("subgraph a b\n", MaxDepth+1), MaxDepth + 2, tooDeep},
	{messages + "a->>b: x\na says hello", 3, "not a participant"},
	{messages + "a->>b->>c: x", 2, "not a participant"},
	{messages + "a->>b hello", 2, "such as A->>B: text"},
	{messages + "loop x\nelse y\nend", 3, "else belongs in alt"},
	{messages + "alt x\na->>b: y", 2, neverClosed},
	{states + "a --> b --> c", 2, "one transition"},
	{states + "a -> b", 2, "such as A --> B"},
	{states + "state a {\nb", 2, neverClosed},
	{states + "a\n}", 3, "not a state"},
	{states + "note left of a\nb --> c", 2, neverClosed},
	{entities + "a ||--?? b : x", 2, "nor a relationship"},
	{entities + "a {\nint x\nb ||--|| c : y", 4, "an attribute is"},
	{entities + "a ||--|| b : x c ||--|| d : y", 2, "a line of its own"},
	{entities + "subgraph s\na", 2, neverClosed},
	{classes + "a <-> b", 2, "not a class"},
	{classes + "class a {\n+x\nclass b {\n}", 4, "braces"},
}

func TestARefusalNamesTheLineAndTheReason(t *testing.T) {
	for _, c := range refused {
		_, err := Parse(c.source)
		var at *LineError
		if !errors.As(err, &at) || at.Line != c.line || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s\n got: %v\nwant: line %d, %s", c.source, err, c.line, c.reason)
		}
	}
}

func TestASourceThatIsNoDiagram(t *testing.T) {
	for source, want := range map[string]error{
		"":                         ErrEmpty,
		"graph TD":                 ErrEmpty,
		"boxes and arrows go here": ErrNotMermaid,
		"{}":                       ErrNotMermaid,
		messages + strings.Repeat("a->>b: x\n", maxEvents+1): ErrTooLarge,
	} {
		if _, err := Parse(source); !errors.Is(err, want) {
			t.Errorf("%.40q: got %v, want %v", source, err, want)
		}
	}
}

func TestAKindThatOnlyTheBrowserDrawsIsNamed(t *testing.T) {
	for _, kind := range []string{"pie", "gitGraph", "C4Context", "xychart-beta", "usecase-beta", "railroad-peg-beta"} {
		_, err := Parse("%% a comment\n" + kind + "\n  anything")
		if fmt.Sprint(err) != "Only the browser draws this kind of diagram ("+kind+")." {
			t.Errorf("%s: got %v", kind, err)
		}
	}
}

// This fails when a new version of Mermaid brings a kind that is not listed.
func TestEveryKindOfTheBundledMermaidIsKnown(t *testing.T) {
	registry, err := os.ReadFile("../../web/node_modules/mermaid/dist/generated/registry.gen.js")
	if _, missing := os.Stat("../../web/node_modules/mermaid"); missing != nil {
		t.Skip("skipped: Mermaid is not installed; run `make bundle`")
	}
	words := regexp.MustCompile(`pattern: /\^\\s\*\(?([\w-]+)(?:\((\w+)\|)?`).FindAllStringSubmatch(string(registry), -1)
	if len(words) == 0 {
		t.Fatalf("found no kinds in Mermaid's registry: %v", err)
	}
	for _, m := range words {
		if _, err := Parse(m[1] + m[2]); errors.Is(err, ErrNotMermaid) {
			t.Errorf("%s is taken for something other than Mermaid", m[1]+m[2])
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range understood(f) {
		f.Add(c.Source)
	}
	for _, c := range refused {
		f.Add(c.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		d, err := Parse(source)
		if err != nil {
			if text.Visible(err.Error()) != err.Error() {
				t.Fatalf("the error %q is not safe to show", err)
			}
			return
		}
		for _, n := range d.Nodes {
			if n.Line < 1 || n.Line > strings.Count(source, "\n")+1 || text.Visible(n.Label) != n.Label {
				t.Fatalf("bad node %+v", n)
			}
		}
	})
}
