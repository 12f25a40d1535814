package diff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/cmd/harness/seed"
)

func expect(t *testing.T, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s:\n got %q\nwant %q", what, fmt.Sprint(got), want)
	}
}

// changedLines sums up a file's changes, as in "-2b +2x".
func changedLines(f *File) string {
	var lines []string
	for l := range (&Diff{Files: []*File{f}}).Lines() {
		if l.Kind == Added || l.Kind == Removed {
			lines = append(lines, fmt.Sprint(l.Sign, l.Old+l.New, l.Text))
		}
	}
	return strings.Join(lines, " ")
}

func TestEveryByteOfAContentCounts(t *testing.T) {
	for _, c := range []struct{ before, after, lines, remark string }{
		{"caf\xe9\n", "caf\xe8\n", `-1caf\xE9 +1caf\xE8`, "not UTF-8"},
		{"a\r\n", "a\n", "-1a +1a", "line endings CRLF → LF"},
		{"a\nb", "a\nb\n", "-2b +2b", ""},
		{"a\n", "a\n", "", ""},
	} {
		f := CompareContents("x", "x", c.before, c.after)
		expect(t, c.before, changedLines(f)+"|"+f.Remark(), c.lines+"|"+c.remark)
	}
	patch := ParsePatch("--- a/m\xe9\n+++ b/m\xe9\n@@ -1 +1 @@\n-caf\xe9\n+caf\xe8\n").Files[0]
	expect(t, "a patch", []string{patch.ID(), changedLines(patch), patch.Remark()}, `[m\xE9 -1caf\xE9 +1caf\xE8 not UTF-8]`)
}

func TestAPathThatComesTwiceHasTwoIDs(t *testing.T) {
	files := ParsePatch(strings.Repeat("diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n", 2)).Files
	expect(t, "the ids", []string{files[0].ID(), files[1].ID()}, "[x x (2)]")
}

func TestANewFunctionIsShownFromItsStart(t *testing.T) {
	function := func(name string) string {
		return "// Does it.\nfunc " + name + "() {\n\tif err {\n\t\treturn\n\t}\n}\n\n"
	}
	two, three := function("a")+function("c"), function("a")+function("b")+function("c")
	const want = "+8// Does it. +9func b() { +10\tif err { +11\t\treturn +12\t} +13} +14"
	expect(t, "added", changedLines(CompareContents("x", "x", two, three)), want)
	expect(t, "removed", changedLines(CompareContents("x", "x", three, two)), strings.ReplaceAll(want, "+", "-"))
}

func TestGitAppliesAnExcerpt(t *testing.T) {
	git, write := repository(t)
	r := seed.Rand(2)
	before, after, patch := map[string]string{}, map[string]string{}, ""
	for i := range 150 {
		ending, distinct := []string{"\n", "\r\n"}[r.IntN(2)], []int{3, 1000}[r.IntN(2)]
		lines := randomLines(r, r.IntN(60), distinct)
		name := fmt.Sprint("file ", i)
		before[name] = strings.Join(lines, ending) + strings.Repeat(ending, r.IntN(2))
		after[name] = strings.Join(edited(r, lines, r.IntN(6), distinct), ending) + strings.Repeat(ending, r.IntN(2))
		if before[name] != after[name] {
			patch += CompareContents(name, name, before[name], after[name]).Excerpt(3, nil)
		}
	}
	write(before)
	git("add", ".")
	write(after)
	write(map[string]string{"patch": patch})
	git("apply", "--cached", "patch")
	expect(t, "what was not applied", git("diff"), "")
}

func TestAnExcerptHasNoLineFromFarAway(t *testing.T) {
	const start = "TOKEN=x\n 2\n 3\n 4\n 5\n"
	line2 := func(l *Line) bool { return l.New == 2 }
	got := CompareContents("f", "f", start, start+"new\n").Excerpt(2, line2)
	expect(t, "of contents", got, "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -2 +2 @@\n  2\n@@ -4,2 +4,3 @@\n  4\n  5\n+new\n")
	expect(t, "of a patch", Parse("@@ -9 +9 @@ TOKEN=x\n-a\n+b\n").Files[0].Excerpt(3, nil), "@@ -9 +9 @@\n-a\n+b\n")
}

func TestMerge(t *testing.T) {
	lines := func(s string) string { return strings.Join(strings.Split(s, ""), "\n") + "\n" }
	for _, c := range [][4]string{
		{"abcde", "aXcde", "abcYe", "aXcYe"},
		{"abc", "aXc", "abY", "aXY"},
		{"abc", "aXc", "aYc", "aXc"},
		{"abc", "abXc", "YabXc", "YabXc"},
		{"abc", "abcX", "bc", "bcX"},
	} {
		expect(t, fmt.Sprint(c), Merge(lines(c[0]), lines(c[1]), lines(c[2])), lines(c[3]))
	}
}

func TestRenames(t *testing.T) {
	gone := []string{"one\ntwo\nthree\n", "\x00binary", "", "alpha\nbeta\n"}
	made := []string{"", "one\nsomething else\n", "\x00binary", "one\ntwo\nthree\nfour\n"}
	expect(t, "the pairs", Renames(gone, made), "map[2:1 3:0]")
}

func TestBetweenTwoPatchesOfDistantLines(t *testing.T) {
	patch := func(hunks string) *File { return ParsePatch("--- a/x\n+++ b/x\n" + hunks).Files[0] }
	const edit, deletion = "@@ -10,2 +10,3 @@\n-ten\n+TEN\n+more\n eleven\n", "@@ -4499,2 +4500 @@\n above\n-gone\n"
	expect(t, "a deletion", changedLines(Between(patch(edit), patch(edit+deletion))), "-4501gone")
	expect(t, "taken back", changedLines(Between(patch(edit), nil)), "-10TEN -11more +10ten")
	expect(t, "nothing", Between(patch(edit), patch(edit)) == nil, "true")
}
