package diagram

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

var update = flag.Bool("update", false, "rewrite the golden drawings")

func rowText(line []Span) (text string) {
	for _, span := range line {
		text += span.Text
	}
	return text
}

func show(d *Drawing) string {
	var b strings.Builder
	for _, line := range d.Lines {
		b.WriteString(rowText(line) + "\n")
	}
	return b.String()
}

// draw draws, and checks what holds for every drawing.
func draw(t *testing.T, source string, o Options) *Drawing {
	t.Helper()
	d, err := Draw(source, o)
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	checkShape(t, d)
	return d
}

func unsafe(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func checkShape(t *testing.T, d *Drawing) {
	t.Helper()
	width := 0
	for _, line := range d.Lines {
		text := rowText(line)
		if width = max(width, ansi.StringWidth(text)); strings.ContainsFunc(text, unsafe) {
			t.Fatalf("a control character in %q", text)
		}
	}
	if width != d.Width {
		t.Fatalf("Width is %d, but the widest line has %d cells\n%s", d.Width, width, show(d))
	}
	for _, n := range d.Nodes {
		if n.Line < 0 || n.Line >= len(d.Lines) || strings.ContainsFunc(n.Label, unsafe) {
			t.Fatalf("bad node %+v", n)
		}
	}
}

// checkWords fails if a word of the text is missing. Long words may have been cut, so it leaves those to the tracing.
func checkWords(t *testing.T, d *Drawing, text string) {
	t.Helper()
	shown := show(d)
	for word := range strings.FieldsSeq(text) {
		if ansi.StringWidth(word) <= 8 && !strings.Contains(shown, word) {
			t.Fatalf("%q is missing from\n%s", word, shown)
		}
	}
}

// drawAndTrace draws, and checks that the characters show what the source says.
func drawAndTrace(t *testing.T, source string, width int) *Drawing {
	t.Helper()
	d := draw(t, source, Options{Width: width})
	parsed, err := mermaid.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	if g := newGraph(parsed); parsed.Sequence {
		checkSequence(t, source, g, d)
	} else {
		checkGraph(t, source, g, d)
	}
	return d
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func examples(t testing.TB, dir string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "*.mmd"))
	if len(paths) == 0 {
		t.Fatalf("no diagrams in %s", dir)
	}
	return paths
}

func TestGoldenDrawings(t *testing.T) {
	for _, path := range examples(t, "testdata") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got := ""
			for _, width := range []int{80, 40} {
				got += fmt.Sprintf("At %d columns:\n%s\n", width, show(drawAndTrace(t, readFile(t, path), width)))
			}
			golden := strings.TrimSuffix(path, ".mmd") + ".golden"
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got != readFile(t, golden) {
				t.Errorf("the drawing changed; if this is right, run with -update:\n%s", got)
			}
		})
	}
}

// understood returns the sources on which the parser is tested.
func understood(t testing.TB) (sources []string) {
	t.Helper()
	var cases []struct{ Source string }
	if err := json.Unmarshal([]byte(readFile(t, "../../../state/mermaid/testdata/understood.json")), &cases); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		sources = append(sources, c.Source)
	}
	return sources
}

func TestEveryStatementThatIsUnderstoodIsDrawn(t *testing.T) {
	for _, source := range understood(t) {
		drawAndTrace(t, source, 80)
	}
}

func TestPublicDiagramsShowEveryLabelAndEdge(t *testing.T) {
	cases := os.Getenv("YOURCALL_CASES")
	if cases == "" {
		t.Skip("YOURCALL_CASES is not set")
	}
	for _, path := range examples(t, filepath.Join(cases, "mermaid")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source := readFile(t, path)
			if !slices.ContainsFunc([]string{"flowchart", "sequence", "state", "er", "class"},
				func(kind string) bool { return strings.HasSuffix(path, "-"+kind+".mmd") }) {
				if _, err := Draw(source, Options{Width: maxCells}); err == nil || !strings.Contains(err.Error(), "Only the browser draws") {
					t.Fatalf("got %v", err)
				}
				return
			}
			for _, width := range []int{60, 80, 160} {
				d := drawAndTrace(t, source, width)
				if d.Width > max(width, 80) {
					t.Errorf("%d columns wide, with room for %d", d.Width, width)
				}
				for want := range strings.Lines(readFile(t, strings.TrimSuffix(path, ".mmd")+".labels")) {
					if !slices.ContainsFunc(read(d).outlines, func(o *outlined) bool { return strings.HasPrefix(o.text, squash(want)) }) {
						t.Errorf("no box says %q at %d columns", want, width)
					}
				}
			}
		})
	}
}

func TestANodeCarriesItsOptionsNumberAndStatus(t *testing.T) {
	marks := map[string]Mark{"a": {1, state.Live}, "b": {2, state.Recommended}, "c": {3, state.Eliminated},
		"d": {4, state.Selected}, "e": {5, state.Explored}, "absent": {6, state.Live}}
	want := []Span{{"[1] a", RoleLive}, {"★ [2] b", RoleRecommended}, {"✗ [3] c", RoleEliminated}, {"✓ [4] d", RoleSelected}, {"[5] e", RoleExplored}}
	for _, source := range []string{
		"graph TD\na-->b-->c-->d\nsubgraph e\nx\nend",
		"sequenceDiagram\na->>b: x\nc->>d: y\ne->>a: z",
		"stateDiagram\na-->b\nc-->d\ne",
	} {
		d := draw(t, source, Options{Width: 100, Marks: marks})
		for _, span := range want {
			if !slices.ContainsFunc(slices.Concat(d.Lines...), func(s Span) bool { return s.Role == span.Role && strings.Contains(s.Text, span.Text) }) {
				t.Errorf("no span %v in\n%s", span, show(d))
			}
		}
	}
}

func TestNodesAreListedOnceFromTopToBottom(t *testing.T) {
	d := draw(t, "---\ntitle: T\n---\nstateDiagram\nstate \"Last<br>one\" as z\n[*] --> g\nstate g {\na\n}\ng --> z\nnote left of z: n", Options{Width: maxCells})
	var got []string
	for _, n := range d.Nodes {
		got = append(got, n.ID+"="+n.Label)
		if word := strings.Fields(n.Label)[0]; !strings.Contains(rowText(d.Lines[n.Line]), word) {
			t.Errorf("%q is not in line %d of\n%s", n.Label, n.Line, show(d))
		}
	}
	if want := []string{"g=g", "a=a", "z=Last one"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if d = draw(t, "sequenceDiagram\n"+strings.Repeat("a->>b: x\n", longChart), Options{Width: maxCells}); len(d.Nodes) != 2 {
		t.Errorf("a long sequence lists %v", d.Nodes)
	}
}

func TestFittingWrapsThenTurnsThenStaggersThenExceeds(t *testing.T) {
	rows := func(source string, width int) (d *Drawing, lines map[int]bool) {
		d, lines = drawAndTrace(t, source, width), map[int]bool{}
		for _, n := range d.Nodes {
			lines[n.Line] = true
		}
		return d, lines
	}
	const chain = "graph LR\nA[read the whole file] --> B[parse every single line] --> C[write all the output]"
	if d, _ := rows(chain, 100); len(d.Lines) != 3 {
		t.Errorf("with room, it should be one row of boxes:\n%s", show(d))
	}
	if d, lines := rows(chain, 56); d.Width > 56 || len(lines) != 1 || len(d.Lines) != 4 {
		t.Errorf("it should wrap, and stay sideways:\n%s", show(d))
	}
	if d, lines := rows(chain, 30); d.Width > 30 || len(lines) != 3 {
		t.Errorf("it should turn downwards:\n%s", show(d))
	}
	if d, lines := rows("graph TD\nhub --> alpha & bravo & charlie & delta & echo & foxtrot & golf", 44); d.Width > 44 || len(lines) < 3 {
		t.Errorf("the wide rank should be split:\n%s", show(d))
	}
	if d, _ := rows("graph TD\n"+strings.Repeat("a --> b\n", 20), 20); d.Width > 20 {
		t.Errorf("twenty edges fit in twenty columns only sideways:\n%s", show(d))
	}
	if d, _ := rows("graph TD\n"+strings.Repeat("a --> b\n", 20)+"b --> c --> d", 20); d.Width <= 20 {
		t.Errorf("this cannot fit in twenty columns:\n%s", show(d))
	}
}

func TestLinkedGroupsStandInTiers(t *testing.T) {
	const source = `graph TD
		subgraph Front
			web[Web application] --> gate[Gateway] --> auth[Authentication]
		end
		subgraph Services
			users[User service]; orders[Order service]; mail[Mail service]
		end
		subgraph Data
			db[(Database)]; queue[Event queue]
		end
		gate --> users & orders --> db
		orders --> queue --> mail`
	d := drawAndTrace(t, source, 64)
	bottom := -1
	for _, o := range read(d).outlines {
		if o.frame && o.min.y <= bottom || d.Width > 64 {
			t.Fatalf("the groups should stand under each other, within 64 columns:\n%s", show(d))
		} else if o.frame {
			bottom = o.max.y
		}
	}
}

func TestDirections(t *testing.T) {
	for dir, tip := range map[string]string{"TD": "▼", "TB": "▼", "BT": "▲", "LR": "▶", "RL": "◀"} {
		if shown := show(drawAndTrace(t, "flowchart "+dir+"\na-->b-->c", 80)); strings.Count(shown, tip) != 2 {
			t.Errorf("%s:\n%s", dir, shown)
		}
	}
}

func TestEdgesDoNotCrossWhereTheyNeedNot(t *testing.T) {
	d := drawAndTrace(t, "graph TD\na;b;c;d;x;y;z;w\na-->w\nb-->z\nc-->y\nd-->x\na-->z\nc-->x\nw-->e\ny-->f\nz-->e\nx-->f", 80)
	if shown := show(d); strings.Contains(shown, "─│") {
		t.Errorf("a crossing:\n%s", shown)
	}
}

func TestAwkwardTextKeepsBoxesWholeAndTheTerminalSafe(t *testing.T) {
	for text, want := range map[string]string{
		"日本語 👩‍👩‍👧 🇳🇱 ❤️ é":                                             "日本語 👩‍👩‍👧 🇳🇱 ❤️ é",
		"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f": "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
		"a\ufe0f\U000e0067":        "a‹U+FE0F›‹U+E0067›",
		"a\x1b[31mb":               "a␛[31mb",
		"a#27;b&#27;c&#x1b;d":      "a␛b␛c␛d",
		"a\u202eb#8238;c&rlm;d":    "a‹U+202E›b‹U+202E›c‹U+200F›d",
		"a\u009bb\x7f\rc\xff":      "a‹U+009B›b␡␍c‹0xFF›",
		"\u0301a":                  "‹U+0301›a",
		"Vec<T> &amp;lt; <b>x</b>": "Vec<T> &lt; x",
	} {
		for _, form := range []string{"graph TD\nA[\"%s\"] -->|\"%[1]s\"| B", "sequenceDiagram\nparticipant A as %s\nA->>B: %[1]s"} {
			if shown := show(drawAndTrace(t, fmt.Sprintf(form, text), 200)); strings.Count(shown, want) != 2 {
				t.Errorf("%q should show twice as %q:\n%s", text, want, shown)
			}
		}
	}
}

func TestHugeDiagramsAreRefused(t *testing.T) {
	numbered := func(format string, n int) (s string) {
		for i := range n {
			s += fmt.Sprintf(format, i, i+1)
		}
		return s
	}
	for name, source := range map[string]string{
		"bytes":    "graph TD\nA[" + strings.Repeat("x", 64<<10) + "]",
		"nodes":    "graph TD\n" + numbered("n%d --> n%d\n", 2000),
		"product":  "graph TD\n" + strings.Repeat("a&b & ", 100) + "c --> " + strings.Repeat("d & ", 100) + "e",
		"nesting":  "graph TD\n" + numbered("subgraph s%d%d\n", 2000),
		"length":   "graph TD\n" + numbered("n%d --> n%d\n", 140) + strings.Repeat("n0 --> n140\n", 140),
		"messages": "sequenceDiagram\n" + strings.Repeat("a->>b: x\n", 5000),
		"states":   "stateDiagram\n" + numbered("state s%d%d {\n", 2000),
	} {
		if _, err := Draw(source, Options{Width: 80}); err == nil || !strings.Contains(err.Error(), "too large") && !strings.Contains(err.Error(), "too deeply") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzDraw(f *testing.F) {
	for _, path := range examples(f, "testdata") {
		f.Add(readFile(f, path), uint8(60))
	}
	for _, source := range understood(f) {
		f.Add(source, uint8(30))
	}
	f.Fuzz(func(t *testing.T, source string, width uint8) {
		d, err := Draw(source, Options{Width: cmp.Or(int(width), maxCells), Marks: map[string]Mark{"a": {1, state.Selected}}})
		if err == nil {
			checkShape(t, d)
		} else if strings.ContainsFunc(err.Error(), unsafe) {
			t.Fatalf("a control character in the error %q", err)
		}
	})
}
