package diagram

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness/seed"
)

var seeds = flag.Int("seeds", 25, "how many random diagrams of each kind to trace")

// dice writes random diagrams. Every text in one is different, so that no edge can pass for another.
type dice struct {
	*rand.Rand
	strings.Builder
	texts int
}

func newDice(stream int) *dice { return &dice{Rand: seed.Rand(stream)} }

func (d *dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d *dice) line(format string, args ...any) { fmt.Fprintf(d, format+"\n", args...) }

func (d *dice) text() string {
	d.texts++
	return fmt.Sprintf("t%d", d.texts) + d.pick("", "", " ok", " the quick check", "<br>two", " 検索 📦", " waits for a reply from the server",
		" internal/cart/total_test.go")
}

// pair picks two of n nodes: mostly near each other and in order, as people write them.
func (d *dice) pair(n int) (a, b int) {
	if a = d.IntN(n); d.IntN(4) == 0 {
		return a, d.IntN(n)
	}
	return a, min(a+1+d.IntN(3), n-1)
}

func (d *dice) flowchart() {
	d.line("flowchart %s", d.pick("TD", "TD", "LR", "LR", "BT", "RL"))
	n, open, grouped := 2+d.IntN(16), 0, d.IntN(2) == 0
	var groups []string
	for i := range n {
		for grouped && open < 3 && d.IntN(4) == 0 {
			open, groups = open+1, append(groups, fmt.Sprint("g", len(groups)))
			d.line("subgraph %s [%s]", groups[len(groups)-1], d.text())
		}
		d.line("n%d"+d.pick("[%s]", "(%s)", "{%s}", "([%s])", "[(%s)]", "[[%s]]", "{{%s}}", ">%s]"), i, d.text())
		for ; open > 0 && (i == n-1 || d.IntN(3) == 0); open-- {
			d.line("end")
		}
	}
	groupEdges := 1 // more can contradict each other, which is refused
	for range d.IntN(2 * n) {
		a, b := d.pair(n)
		ends, label := []string{fmt.Sprint("n", a), fmt.Sprint("n", b)}, ""
		if len(groups) > 0 && groupEdges > 0 && d.IntN(4) == 0 {
			ends[d.IntN(2)], groupEdges = d.pick(groups...), 0
		}
		if d.IntN(3) == 0 {
			label = "|" + d.text() + "|"
		}
		d.line("%s %s%s %s", ends[0], d.pick("-->", "-->", "-->", "---", "-.->", "==>", "<-->", "--o", "x--x", "--->"), label, ends[1])
	}
}

func (d *dice) classes() {
	d.line("classDiagram\ndirection %s", d.pick("TB", "LR"))
	n := 2 + d.IntN(7)
	for i := range n {
		d.line("class C%d {\n%s\n}", i, d.pick("", "+id int", "+id int\n+run() error"))
	}
	for range d.IntN(2 * n) {
		a, b := d.pair(n)
		d.line("C%d %s %s %s C%d : %s", a, d.pick("", `"1"`, `"0..*"`), d.pick("<|--", "*--", "o--", "-->", "..>", "..|>", "--"),
			d.pick("", `"many"`, `"*"`), b, d.text())
	}
}

func (d *dice) states() {
	d.line("stateDiagram-v2\ndirection %s", d.pick("TB", "LR"))
	n := 2 + d.IntN(8)
	for i := range n {
		switch d.IntN(6) {
		case 0:
			d.line("state s%d <<%s>>", i, d.pick("fork", "choice"))
		case 1:
			d.line("state s%d {\n%s\n[*] --> a%[1]d\na%[1]d --> b%[1]d : %[3]s\n%s\nc%[1]d --> [*]\n}",
				i, d.pick("", "direction LR", "direction BT"), d.text(), d.pick("", "--"))
		case 2:
			d.line("note left of s%d : %s", i, d.text())
		}
	}
	d.line("[*] --> s0\ns%d --> [*]", n-1)
	for range d.IntN(2 * n) {
		a, b := d.pair(n)
		d.line("s%d --> s%d %s", a, b, d.pick("", ": "+d.text()))
	}
}

func (d *dice) entities() {
	d.line("erDiagram\ndirection %s", d.pick("TB", "LR"))
	n, open := 2+d.IntN(8), 0
	for i := range n {
		if open < 2 && d.IntN(3) == 0 {
			open++
			d.line("subgraph g%d [%s]\n%s", i, d.text(), d.pick("", "", "direction LR"))
		}
		d.line("E%d {\n%s\n}", i, d.pick("", "int id PK", "int id PK\nstring name"))
		for ; open > 0 && (i == n-1 || d.IntN(3) == 0); open-- {
			d.line("end")
		}
	}
	for range d.IntN(2 * n) {
		a, b := d.pair(n)
		d.line("E%d %s E%d : %q", a, d.pick("||--o{", "}|..|{", "|o--||"), b, d.text())
	}
}

func (d *dice) sequence() {
	d.line("sequenceDiagram")
	n, open := 1+d.IntN(6), 0
	for i := range n {
		if boxed := d.IntN(5) == 0; boxed {
			d.line("box %s\nparticipant p%d as %s\nend", d.text(), i, d.text())
		} else {
			d.line("%s p%d as %s", d.pick("participant", "actor"), i, d.text())
		}
	}
	for range 1 + d.IntN(16) {
		switch a, b := d.IntN(n), d.IntN(n); d.IntN(12) {
		case 0:
			d.line("Note %s p%d: %s", d.pick("left of", "right of", "over", fmt.Sprintf("over p%d,", b)), a, d.text())
		case 1:
			if open < 3 {
				open++
				d.line("alt %s", d.text())
			}
		case 2:
			if open > 0 {
				d.line("else %s", d.text())
			}
		case 3:
			if open > 0 {
				open--
				d.line("end")
			}
		case 4:
			d.line("create participant p%d as %s\np%d->>p%[1]d: %[4]s", n, d.text(), a, d.text())
			n++
		default:
			d.line("p%d%s%sp%d: %s", a, d.pick("->>", "-->>", "->", "-x", "--)", "<<->>"), d.pick("", "", "+", "-"), b, d.text())
		}
	}
	d.WriteString(strings.Repeat("end\n", open))
}

func TestRandomDiagramsTraceBackToTheirSource(t *testing.T) {
	kinds := map[string]func(*dice){
		"flowchart": (*dice).flowchart, "class": (*dice).classes, "state": (*dice).states, "sequence": (*dice).sequence,
		"er": (*dice).entities,
	}
	for name, write := range kinds {
		for n := range *seeds {
			t.Run(fmt.Sprint(name, n), func(t *testing.T) {
				d := newDice(n)
				write(d)
				drawAndTrace(t, d.String(), 30+d.IntN(150))
			})
		}
	}
}

func BenchmarkDraw25Nodes(b *testing.B) {
	d := newDice(1)
	for i := range 25 {
		d.line("n%d[%s]", i, d.text())
		if i > 0 {
			d.line("n%d --> n%d", max(i-1-d.IntN(4), 0), i)
		}
	}
	for range 10 {
		from, to := d.pair(25)
		d.line("n%d -->|%s| n%d", from, d.text(), to)
	}
	for _, dir := range []string{"TD", "LR"} {
		for _, width := range []int{40, 80, 160} {
			b.Run(fmt.Sprint(dir, width), func(b *testing.B) {
				for b.Loop() {
					if _, err := Draw("flowchart "+dir+"\n"+d.String(), Options{Width: width}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
