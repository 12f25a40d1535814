package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness/seed"
)

// changedAt compares a file of that many lines with one in which some are replaced.
func changedAt(count int, numbers ...int) *File {
	before := make([]string, count)
	for i := range before {
		before[i] = fmt.Sprint("\t", i+1)
	}
	after := slices.Clone(before)
	for _, n := range numbers {
		after[n-1] = "\tchanged"
	}
	return CompareLines("a", "a", before, after)
}

func TestNarrow(t *testing.T) {
	line30 := func(l *Line) bool { return l.New == 30 }
	for name, c := range map[string]struct {
		file    *File
		context int
		keep    func(*Line) bool
		want    []string
	}{
		"a gap of three is hidden": {changedAt(50, 10, 20), 3, nil, []string{"@@ -7,7 +7,7 @@", "@@ -17,7 +17,7 @@"}},
		"a gap of two is not":      {changedAt(50, 10, 19), 3, nil, []string{"@@ -7,16 +7,16 @@"}},
		"nor at either end":        {changedAt(11, 6), 3, nil, []string{"@@ -1,11 +1,11 @@"}},
		"no context":               {changedAt(50, 10), 0, nil, []string{"@@ -10 +10 @@"}},
		"more than there is":       {changedAt(50, 10), 1 << 62, nil, []string{"@@ -1,50 +1,50 @@"}},
		"a line that is kept":      {changedAt(50, 10), 1, line30, []string{"@@ -9,3 +9,3 @@", "@@ -29,3 +29,3 @@"}},
		"no numbers":               {Parse("@@ x\n a\n b\n c\n d\n+e\n").Files[0], 0, nil, []string{"@@ x"}},
	} {
		var got []string
		for _, h := range c.file.Narrow(c.context, c.keep) {
			got = append(got, h.Header.Text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	f := changedAt(50, 10)
	if got, want := &f.Narrow(3, nil)[0].Lines[0], f.Side(false)[6]; got != want {
		t.Errorf("the first line is %+v, want the file's own %+v", got, want)
	}
}

// narrowed returns a diff's text with only that much context.
func narrowed(d *Diff, context int) string {
	short := new(Diff)
	for _, f := range d.Files {
		short.Files = append(short.Files, &File{Header: f.Header, hunks: f.Narrow(context, nil)})
	}
	return short.String()
}

func TestNarrowedIsWhatGitPrints(t *testing.T) {
	git, write := repository(t)
	var source strings.Builder
	for n := range 4 {
		fmt.Fprintf(&source, "func f%d(%s) {\n", n, strings.Repeat("é", 30*n))
		for line := range 20 {
			fmt.Fprintf(&source, "\tstep(%d, %d)\n", n, line)
		}
	}
	write(map[string]string{"a.go": source.String()})
	git("add", ".")
	edits := strings.NewReplacer("\tstep(0, 9)\n", "", "(1, 9)", "(1, 9)\n\tmore()", "(3, 9)", "(nine)")
	write(map[string]string{"a.go": edits.Replace(source.String())})
	for _, wide := range []string{"-U8", "-U2000"} {
		for _, context := range []int{0, 1, 3} {
			got := narrowed(Parse(git("diff", wide)), context)
			if want := git("diff", fmt.Sprint("-U", context)); got != want {
				t.Errorf("from %s, got\n%s\nwant\n%s", wide, got, want)
			}
		}
	}
}

func TestGitAppliesWhatIsNarrowed(t *testing.T) {
	git, write := repository(t)
	r := seed.Rand(2)
	before, after := map[string]string{}, map[string]string{}
	for i := range 150 {
		ending := []string{"\n", "\r\n"}[r.IntN(2)]
		lines := randomLines(r, r.IntN(60), 1000)
		name := fmt.Sprint("file", i)
		before[name] = strings.Join(lines, ending) + strings.Repeat(ending, r.IntN(2))
		after[name] = strings.Join(edited(r, lines, r.IntN(6), 1000), ending) + strings.Repeat(ending, r.IntN(2))
	}
	write(before)
	git("add", ".")
	git("commit", "-m", "First")
	write(after)
	wide := Parse(git("diff", "-U2000"))
	for context, apply := range map[int]string{0: "apply --unidiff-zero", 1: "apply", 3: "apply"} {
		git("reset", "--quiet")
		write(map[string]string{"patch": narrowed(wide, context)})
		git(append(strings.Fields(apply), "--cached", "patch")...)
		if left := git("diff"); left != "" {
			t.Errorf("with a context of %d, this was not applied:\n%s", context, left)
		}
	}
}

func BenchmarkNarrow(b *testing.B) {
	var numbers []int
	for n := 1; n < 100_000; n += 50 {
		numbers = append(numbers, n)
	}
	f := changedAt(100_000, numbers...)
	for b.Loop() {
		f.Narrow(3, nil)
	}
}
