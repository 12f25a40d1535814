package diagram

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

// outlineOf writes what was parsed in one line: each node that says more than its id, then each edge or event.
func outlineOf(text string) (string, error) {
	src, err := readSource(text)
	if err != nil {
		return "", err
	}
	var parts []string
	name := func(n *node) string { return cmp.Or(n.id, n.label, "_") }
	list := func(nodes []*node, plain shape) {
		for _, n := range nodes {
			s := ""
			if n.shape != plain && n.shape != dot {
				s += " " + strings.Fields("box round stadium diamond hex cyl sub slant banner note dot bar frame region")[n.shape]
			}
			if n.label != name(n) && n.label != "" {
				s += " '" + n.label + "'"
			}
			if len(n.sections) > 0 {
				s += fmt.Sprintf(" %q", n.sections)
			}
			if n.parent != nil {
				s += " in " + name(n.parent)
			}
			if s != "" {
				parts = append(parts, name(n)+s)
			}
		}
	}
	link := func(from, to *node, tail, head end, s stroke, label string) {
		tips := []string{"", ">", "o", "x", "^", "*", "+"}
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%s %s%s%c%s%s %s %s",
			name(from), tail.text, tips[tail.tip], "-.=~"[s], tips[head.tip], head.text, name(to), label)))
	}
	if src.kind == "sequencediagram" {
		q, err := parseSequence(src)
		if err != nil {
			return "", err
		}
		list(q.parties, rectangle)
		for _, e := range q.events {
			word := strings.Fields("message over left right on off gone open part end")[e.kind]
			switch {
			case e.kind == message:
				link(e.from, e.to, end{tip: e.tail}, end{tip: e.head}, e.stroke, e.text)
			case e.from != nil:
				parts = append(parts, strings.TrimSpace(word+" "+name(e.from)+name(e.to)+" "+e.text))
			default:
				parts = append(parts, cmp.Or(e.text, word))
			}
		}
	} else {
		g, err := parseGraph(src)
		if err != nil {
			return "", err
		}
		list(g.nodes, map[bool]shape{true: rounded}[strings.HasPrefix(src.kind, "state")])
		for _, e := range g.edges {
			link(e.from, e.to, e.tail, e.head, e.stroke, e.label)
		}
	}
	return strings.ReplaceAll(strings.Join(parts, "; "), "\n", "/"), nil
}

const (
	flowchart = "flowchart TD\n"
	messages  = "sequenceDiagram\n"
	states    = "stateDiagram-v2\n"
	entities  = "erDiagram\n"
	classes   = "classDiagram\n"
)

var understood = []struct{ source, want string }{
	{"graph LR;a-->b;b---c;", "a -> b; b - c"},
	{"graph\r\na-.->b==>c~~~d\r\n", "a .> b; b => c; c ~ d"},
	{flowchart + "a ----> b -...- c ==== d", "a -> b; b . c; c = d"},
	{flowchart + "a <--> b o--o c x--x d <-.-> e <==> f", "a >-> b; b o-o c; c x-x d; d >.> e; e >=> f"},
	{flowchart + "a---ob\na--xc\nbox-->ox", "a -o b; a -x c; box -> ox"},
	{flowchart + "a -- No --> b -. 1.5 s .-> c == x=1 ==> d -- half-open --- e", "a -> b No; b .> c 1.5 s; c => d x=1; d - e half-open"},
	{flowchart + `a--"x --> y"-->b-->|"p|q"|c --> |r| d -->|s|> e`, "a -> b x --> y; b -> c p|q; c -> d r; d -> e s"},
	{flowchart + "a & b --> c & d", "a -> c; a -> d; b -> c; b -> d"},
	{flowchart + "a -->\n  b\n  --> c", "a -> b; b -> c"},
	{flowchart + "my-api.v2-->R&D-->終-->end", "my-api.v2 -> R&D; R&D -> 終; 終 -> end"},
	{flowchart + "class --> style\nclick[Click] --> direction", "click 'Click'; class -> style; click -> direction"},
	{flowchart + "a(1);b([2]);c[[3]];d[(4)];e((5));f>6];g{7};h{{8}};i[/9/];j[\\0/];k(((x)))",
		"a round '1'; b stadium '2'; c sub '3'; d cyl '4'; e stadium '5'; f banner '6'; g diamond '7'; h hex '8'; i slant '9'; j slant '0'; k stadium 'x'"},
	{flowchart + "a@{ shape: cyl, label: \"x, }\" } --> b@{\nshape: diam\n}", "a cyl 'x, }'; b diamond; a -> b"},
	{flowchart + "a e1@--> b\ne1@{ animate: true }", "a -> b"},
	{flowchart + "A[load (cached)] -->|parse()| B[rows[0]]", "A 'load (cached)'; B 'rows[0]'; A -> B parse()"},
	{flowchart + "a[/api/users] --> b[(x) y] --> c(f(x)) --> d{map{k}}", "a '/api/users'; b '(x) y'; c round 'f(x)'; d diamond 'map{k}'; a -> b; b -> c; c -> d"},
	{flowchart + `a["say "hi" ] now"] --> b["x; %% y"] %% z`, `a 'say "hi" ] now'; b 'x; %% y'; a -> b`},
	{flowchart + "a[\"`**bold** _and_\n a_b_c`\"]\nb[one<br/>two\\nthree #quot;#35;&lt;]", `a 'bold and/a_b_c'; b 'one/two/three "#<'`},
	{flowchart + "a[old]\na[new]:::hot --> b:::cold", "a 'new'; a -> b"},
	{"%%{init: {\n'theme': 'dark'}}%%\n" + flowchart + "accTitle: t\naccDescr {\nx --> y\n}\n%% c --> d\na-->b\nstyle a fill:#f9f;stroke:red; b-->c\n" +
		"classDef x fill:red\nclass a,b x\nlinkStyle 0 stroke:red\nclick a \"https://example.com/a-->b\"", "a -> b; b -> c"},
	{flowchart + "a --> s\nsubgraph s [The title]\nsubgraph Two words\nb\nend\na --> b\nend\nsubgraph t\nb --> c\nend",
		"a in s; s frame 'The title'; Two words frame in s; b in Two words; t frame; c in t; a -> s; a -> b; b -> c"},
	{flowchart + "subgraph DB\nDB[(rows)]\nend\na --> DB", "DB frame; DB cyl 'rows' in DB; a -> DB"},
	{flowchart + "subgraph s[\"a; b\"]; x; end", "s frame 'a; b'; x in s"},
	{"```mermaid\n" + flowchart + "title A plan\nsubgraph s[x --> y]\na[fa:fa-user Ann] ~~~|apart| b\nend\n```", "s frame 'x --> y'; a 'Ann' in s; b in s; a ~ b apart"},

	{messages + "a->b: 1\na-->b: 2\na->>b: 3\na-->>b: 4\na-xb: 5\na--xb: 6\na-)b: 7\na--)b: 8\na<<->>b: 9\na<<-->>b:",
		"a - b 1; a . b 2; a -> b 3; a .> b 4; a -x b 5; a .x b 6; a -^ b 7; a .^ b 8; a >-> b 9; a >.> b"},
	{messages + "actor u as The User\nu->>+web-app: a: b->>c\nweb-app-->>-u: x; y #59;; u->>u: z",
		"u stadium 'The User'; u -> web-app a: b->>c; on web-appweb-app; web-app .> u x; y ;; off web-appweb-app; u -> u z"},
	{messages + "api-x->>proxy-xl: go\nLoop ->> Note Taker: hi", "api-x -> proxy-xl go; Loop -> Note Taker hi"},
	{messages + "autonumber 10 5\na->>b: x\na->>b: y\nautonumber off\na->>b: z", "a -> b 10. x; a -> b 15. y; a -> b z"},
	{messages + "Note over a,b: x\nnote left of a: y\nNote right of b: z", "over ab x; left aa y; right bb z"},
	{messages + "rect rgb(1,2,3)\npar x\na->>b: 1\nand\ncritical y\noption z\nend\nend\nend\nbreak w\nend",
		"par [x]; a -> b 1; and; critical [y]; option [z]; end; end; break [w]; end"},
	{messages + "box rgb(1, 2, 3) Ours\nparticipant a\nend\ncreate actor b\na->>b: hi\ndestroy b\na-xb: bye\nlink a: Docs @ https://example.com",
		"a in Ours; b stadium; a -> b hi; a -x b bye; gone bb"},

	{states + "[*] --> a\na-->b:::x: go: now\nb --> [*];\nclassDef x fill:red", "● -> a; a -> b go: now; b -> ◉"},
	{states + "state \"Long name\" as a\nb : one\nb : two\nstate c <<choice>>\nstate d <<join>>", `a 'Long name'; b [["one" "two"]]; c '◇'; d bar`},
	{states + "state a {\n[*] --> x\n--\nstate y\n{\nz\n}\n}\na --> z", "a frame; ● in _; x in _; _ region in a; _ region in a; y frame in _; z in y; ● -> x; a -> z"},
	{states + "state a { x --> y }\nnote left of x\n  one\n  two --> three\nend note", "a frame; x in a; y in a; one/two --> three note in a; x -> y; x . one/two --> three"},

	{entities + "a ||--o{ b : has\nb }|..|o c : \"x y\"\nc one or more optionally to only one d : z\ne-f }o--|| a", "a 1-0..* b has; b 1..*.0..1 c x y; c 1..*.1 d z; e-f 0..*-1 a"},
	{entities + "p[Person] {\nstring(9) id PK, FK \"the } key\"\nint[] n\n}\nq { int x }\nr", `p 'Person' [["string(9) id PK,FK the } key" "int[]     n"]]; q [["int x"]]`},

	{classes + "a <|-- b\na *-- c\na o-- d\na --> e\na -- f\na ..> g\na ..|> h\na <|--|> i\nj ()-- a\nfoo--owl",
		"a ^- b; a *- c; a +- d; a -> e; a - f; a .> g; a .^ h; a ^-^ i; j o- a; foo - owl"},
	{classes + `a "1" --o "0..*" b : has: many`, "a 1-+0..* b has: many"},
	{classes + "class a~K~ {\n<<service>>\n+get() List~List~K~~\n~m Map~K, V~\n}\na : +n int\n<<enum>> b\nclass c[\"C!\"]:::x",
		`a '«service»/a<K>' [["~m Map<K, V>" "+n int"] ["+get() List<List<K>>"]]; b '«enum»/b'; c 'C!'`},
	{classes + "namespace n {\nclass a { +x }\n}\nnote for a \"hi\"", `namespace n frame 'n'; a [["+x"]] in namespace n; hi note in namespace n; a . hi`},
}

func TestWhatIsUnderstood(t *testing.T) {
	for _, c := range understood {
		if got, err := outlineOf(c.source); err != nil || got != c.want {
			t.Errorf("%s\n got: %s %v\nwant: %s", c.source, got, err, c.want)
			continue
		}
		drawAndTrace(t, c.source, 80)
	}
}

var refused = []struct{ source, want string }{
	{"", "empty"},
	{"graph TD", "empty"},
	{"boxes and arrows go here", "does not start like"},
	{"pie\n\"a\": 1", "(pie) is not drawn"},
	{"graph XY\na-->b", "Line 1 "},
	{"---\ntitle: x\n---\n%% c\ngraph TD\na-->b\na -> b", "Line 7 was not understood: a -> b"},
	{"---\ntitle: x\ngraph TD\na", "line 1 opens"},
	{flowchart + "a --> b c", "Line 2 "},
	{flowchart + "a --> b: label", "Line 2 "},
	{flowchart + "a -->", "Line 2 "},
	{flowchart + "a -- b\nc --> d", "Line 2 "},
	{flowchart + "a[open --> b[x]\nc --> d]", "Line 2 "},
	{flowchart + "a[\"open] --> b[\"x\"]", "Line 2 "},
	{flowchart + "a -->|open b[x] -->|y| c", "Line 2 "},
	{flowchart + "a --> b\nstyle a fill:red b --> c", "Line 3 "},
	{flowchart + "a\nend", "Line 3 "},
	{flowchart + "a\nsubgraph s\nb", "line 3 opens"},
	{flowchart + "subgraph s a --> b\nend", "Line 2 "},
	{flowchart + "a --> b \x1b[2J", "a --> b ␛[2J"},
	{flowchart + "subgraph s\nt\nend\nsubgraph t\ns\nend", "inside each other"},
	{messages + "a->>b: x\na says hello", "Line 3 "},
	{messages + "a->>b->>c: x", "Line 2 "},
	{messages + "a->>b hello", "Line 2 "},
	{messages + "loop x\nelse y\nend", "Line 3 "},
	{messages + "alt x\na->>b: y", "line 2 opens"},
	{states + "a --> b --> c", "Line 2 "},
	{states + "a -> b", "Line 2 "},
	{states + "state a {\nb", "line 2 opens"},
	{states + "a\n}", "Line 3 "},
	{states + "note left of a\nb --> c", "line 2 opens"},
	{entities + "a ||--?? b : x", "Line 2 "},
	{entities + "a {\nint x\nb ||--|| c : y", "Line 4 "},
	{entities + "a ||--|| b : x c ||--|| d : y", "Line 2 "},
	{classes + "a <-> b", "Line 2 "},
	{classes + "class a {\n+x\nclass b {\n}", "Line 4 "},
}

func TestWhatIsRefused(t *testing.T) {
	for _, c := range refused {
		if _, err := Draw(c.source, Options{Width: 80}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\n got: %v\nwant: %s", c.source, err, c.want)
		}
	}
}
