package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness/seed"
)

func texts(lines []*Line) []string {
	var all []string
	for _, l := range lines {
		all = append(all, l.Text)
	}
	return all
}

// randomLines draws from that many distinct lines.
func randomLines(r *rand.Rand, count, distinct int) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprint("line ", r.IntN(distinct))
	}
	return lines
}

// edited inserts, deletes or replaces that many single lines.
func edited(r *rand.Rand, lines []string, edits, distinct int) []string {
	lines = slices.Clone(lines)
	for range edits {
		at := r.IntN(len(lines) + 1)
		end := min(at+r.IntN(2), len(lines))
		lines = slices.Replace(lines, at, end, randomLines(r, r.IntN(2), distinct)...)
	}
	return lines
}

// compared checks that the comparison holds both texts whole, with their numbers.
func compared(t *testing.T, before, after []string) *File {
	t.Helper()
	f := CompareLines("a", "b", before, after)
	if f == nil {
		if !slices.Equal(before, after) {
			t.Fatal("texts that differ gave nil")
		}
		return &File{}
	}
	if !slices.Equal(texts(f.Side(true)), before) || !slices.Equal(texts(f.Side(false)), after) {
		t.Fatal("the sides are not the texts")
	}
	parsed := Parse((&Diff{Files: []*File{f}}).String()).Files[0]
	if len(f.hunks) != 1 || !slices.Equal(parsed.hunks[0].Lines, f.hunks[0].Lines) {
		t.Fatal("the lines are not those that its text gives")
	}
	if f.Added != parsed.Added || f.Removed != parsed.Removed {
		t.Fatalf("got +%d -%d, want +%d -%d", f.Added, f.Removed, parsed.Added, parsed.Removed)
	}
	return f
}

func TestCompareLines(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"a b c", "a x c d", "@@ -1,3 +1,4 @@\n a\n-b\n+x\n c\n+d\n"},
		{"", "a", "@@ -0,0 +1 @@\n+a\n"},
		{"a b", "", "@@ -1,2 +0,0 @@\n-a\n-b\n"},
		{"u x x x", "x x x u", "@@ -1,4 +1,4 @@\n-u\n x\n x\n x\n+u\n"},
	} {
		f := compared(t, strings.Fields(c.before), strings.Fields(c.after))
		if got := (&Diff{Files: []*File{f}}).String(); got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
	if f := CompareLines("a", "b", []string{"same"}, []string{"same"}); f != nil {
		t.Errorf("equal texts gave %+v", f)
	}
}

func TestManyEditsStaySmall(t *testing.T) {
	r := seed.Rand(2)
	for range 200 {
		distinct := []int{2, 10, 300, 1 << 30}[r.IntN(4)]
		edits := r.IntN(400)
		before := randomLines(r, r.IntN(3000), distinct)
		f := compared(t, before, edited(r, before, edits, distinct))
		if f.Added+f.Removed > 2*edits {
			t.Errorf("%d edits in %d lines of %d kinds gave +%d -%d", edits, len(before), distinct, f.Added, f.Removed)
		}
	}
}

func TestAMovedSectionLeavesTheRest(t *testing.T) {
	before := randomLines(seed.Rand(2), 5000, 1<<30)
	after := slices.Concat(before[:100], before[400:4000], before[100:400], before[4000:])
	if f := compared(t, before, after); f.Added != 300 || f.Removed != 300 {
		t.Errorf("got +%d -%d, want 300 of each", f.Added, f.Removed)
	}
}

func TestUnrelatedTextsAreCompared(t *testing.T) {
	r := seed.Rand(2)
	for _, distinct := range []int{20, 50_000, 1 << 30} {
		compared(t, randomLines(r, 50_000, distinct), randomLines(r, 50_000, distinct))
	}
}

func BenchmarkCompareLines(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	run := func(name string, before, after []string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				CompareLines("a", "b", before, after)
			}
		})
	}
	document := randomLines(r, 5000, 5000)
	run("edited", document, edited(r, document, 500, 5000))
	for _, distinct := range []int{2, 20, 1000, 50_000, 1 << 30} {
		run(fmt.Sprint("unrelated/", distinct), randomLines(r, 50_000, distinct), randomLines(r, 50_000, distinct))
	}
}
