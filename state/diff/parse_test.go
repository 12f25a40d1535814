package diff

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// row is what a test expects of a line.
type row struct {
	kind     Kind
	old, new int
	text     string
}

func rowsOf(d *Diff) []row {
	var rows []row
	for l := range d.Lines() {
		rows = append(rows, row{l.Kind, l.Old, l.New, l.Text})
	}
	return rows
}

var lineCases = map[string]struct {
	text string
	want []row
}{
	"a commit, with lines that look like headers": {
		"abc1234 Fix\n\n- a reason\ndiff --git a/q b/q\n--- a/q\n+++ b/q\n@@ -7 +9 @@ f\n--- x\n+++ x\n@@ -20,0 +23 @@\n+@@\n",
		[]row{
			{Note, 0, 0, "abc1234 Fix"}, {Note, 0, 0, ""}, {Note, 0, 0, "- a reason"},
			{FileHeader, 0, 0, "diff --git a/q b/q"}, {FileHeader, 0, 0, "--- a/q"}, {FileHeader, 0, 0, "+++ b/q"},
			{HunkHeader, 0, 0, "@@ -7 +9 @@ f"}, {Removed, 7, 0, "-- x"}, {Added, 0, 9, "++ x"},
			{HunkHeader, 0, 0, "@@ -20,0 +23 @@"}, {Added, 0, 23, "@@"},
		},
	},
	"no newline on either side": {
		"@@ -1 +1 @@\n-a\n\\ No newline\n+b\n\\ Kein Zeilenumbruch\n",
		[]row{
			{HunkHeader, 0, 0, "@@ -1 +1 @@"}, {Removed, 1, 0, "a"}, {NoNewline, 0, 0, `\ No newline`},
			{Added, 0, 1, "b"}, {NoNewline, 0, 0, `\ Kein Zeilenumbruch`},
		},
	},
	"CRLF, and context without its space": {
		"@@ -3,3 +3,2 @@\r\nif a {\r\n-b\r\n\r\n",
		[]row{{HunkHeader, 0, 0, "@@ -3,3 +3,2 @@"}, {Context, 3, 3, "if a {"}, {Removed, 4, 0, "b"}, {Context, 5, 4, ""}},
	},
	"no header": {
		"func f() {\n--- a comment\n+ b\n }",
		[]row{{Context, 0, 0, "func f() {"}, {Removed, 0, 0, "-- a comment"}, {Added, 0, 0, " b"}, {Context, 0, 0, "}"}},
	},
	"bare hunk headers": {
		"@@\n-a\n@@ func f @@\n+b\n",
		[]row{{HunkHeader, 0, 0, "@@"}, {Removed, 0, 0, "a"}, {HunkHeader, 0, 0, "@@ func f @@"}, {Added, 0, 0, "b"}},
	},
	"counts that are too low": {
		"@@ -1 +1 @@\n-a\n+b\n\n+c\n",
		[]row{{HunkHeader, 0, 0, "@@ -1 +1 @@"}, {Removed, 0, 0, "a"}, {Added, 0, 0, "b"}, {Context, 0, 0, ""}, {Added, 0, 0, "c"}},
	},
	"counts that would take in the next file's names": {
		"@@ -1,2 +1,2 @@\n-a\n+b\n--- a/y\n+++ b/y\n@@ -4 +3,0 @@\n-c\n",
		[]row{
			{HunkHeader, 0, 0, "@@ -1,2 +1,2 @@"}, {Removed, 0, 0, "a"}, {Added, 0, 0, "b"},
			{FileHeader, 0, 0, "--- a/y"}, {FileHeader, 0, 0, "+++ b/y"}, {HunkHeader, 0, 0, "@@ -4 +3,0 @@"}, {Removed, 4, 0, "c"},
		},
	},
	"a patch's signature": {
		"@@ -0,0 +1 @@\n+a\n-- \n2.39.5\n",
		[]row{{HunkHeader, 0, 0, "@@ -0,0 +1 @@"}, {Added, 0, 1, "a"}, {Note, 0, 0, "-- "}, {Note, 0, 0, "2.39.5"}},
	},
	"a merge": {
		"@@@ -1,2 -1,2 +1,2 @@@\n  a\n -b\n++c\n",
		[]row{{HunkHeader, 0, 0, "@@@ -1,2 -1,2 +1,2 @@@"}, {Context, 0, 1, "a"}, {Removed, 0, 0, "b"}, {Added, 0, 2, "c"}},
	},
	"nothing": {"", nil},
}

func TestLinesGetTheirKindsAndNumbers(t *testing.T) {
	for name, c := range lineCases {
		if got := rowsOf(Parse(c.text)); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %v\nwant %v", name, got, c.want)
		}
	}
}

// described returns the files without their lines.
func described(d *Diff) []File {
	var files []File
	for _, f := range d.Files {
		bare := *f
		bare.Notes, bare.Header, bare.hunks = nil, nil, nil
		bare.OldID, bare.NewID = "", ""
		files = append(files, bare)
	}
	return files
}

var fileCases = map[string][]File{
	"diff -ru old/a b new/a b\n--- old/a b\t2026-01-01 10:00:00\n+++ new/a b\t2026-01-02 10:00:00\n@@ -1 +1 @@\n-a\n+b\n" +
		"Only in new: c\nBinary files old/x and y and new/x and y differ\n": {
		{OldPath: "old/a b", NewPath: "new/a b", Added: 1, Removed: 1},
		{OldPath: "old/x and y", NewPath: "new/x and y", Binary: true},
	},
	"--- /dev/null\n+++ b/new.go\n+a\n--- a/old.go\n+++ /dev/null\n-b\n": {
		{NewPath: "new.go", Status: Created, Added: 1},
		{OldPath: "old.go", Status: Deleted, Removed: 1},
	},
	"--- a/x\n+++ a/x\n":                          {{OldPath: "a/x", NewPath: "a/x"}},
	"--- i/x\n+++ w/x\n":                          {{OldPath: "x", NewPath: "x"}},
	"--- x\n+++ x\nin f:\n@@\n+a\n":               {{OldPath: "x", NewPath: "x", Added: 1}},
	"diff --cc a b\n":                             {{OldPath: "a b", NewPath: "a b"}},
	"diff --git \"a/\xe9\\t\" \"b/\xe9\\t\"\n":    {{OldPath: "\xe9\t", NewPath: "\xe9\t"}},
	"--- x\n+++ x\n-a\ndiff --git a/y b/y\n+ b\n": {{OldPath: "x", NewPath: "x", Removed: 1}, {OldPath: "y", NewPath: "y", Added: 1}},
}

func TestHeadersNameTheFiles(t *testing.T) {
	for text, want := range fileCases {
		if got := described(Parse(text)); !reflect.DeepEqual(got, want) {
			t.Errorf("%q:\n got %+v\nwant %+v", text, got, want)
		}
	}
}

func TestAMessageThatQuotesNamesStartsNoFile(t *testing.T) {
	files := Parse("From 1234567 Mon Sep 17 00:00:00 2001\n\n--- a/zz\n+++ b/zz\n- a point\n---\n" +
		"diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-1\n+2\n").Files
	if len(files) != 1 || files[0].Path() != "x" || files[0].Removed != 1 {
		t.Errorf("got %+v", files)
	}
}

func TestCompare(t *testing.T) {
	got := rowsOf(Compare("then", "now", "a\n-- b\n\n", "a\n++ b"))
	want := []row{
		{FileHeader, 0, 0, "--- then"}, {FileHeader, 0, 0, "+++ now"}, {HunkHeader, 0, 0, "@@ -1,2 +1,2 @@"},
		{Context, 1, 1, "a"}, {Removed, 2, 0, "-- b"}, {Added, 0, 2, "++ b"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if d := Compare("then", "now", "a\r\nb", "a\r\nb\r\n"); len(d.Files) != 0 {
		t.Errorf("a final newline made the difference %q", d)
	}
}

func FuzzParseLosesNoLine(f *testing.F) {
	for _, c := range lineCases {
		f.Add(c.text)
	}
	for text := range fileCases {
		f.Add(text)
	}
	f.Add("diff --git a/x b/y\nrename from x\nrename to y\nGIT binary patch\nliteral 1\nIc\n\n")
	f.Fuzz(func(t *testing.T, text string) {
		d := Parse(text)
		if got := d.String(); got != text {
			t.Fatalf("%q came back as %q", text, got)
		}
		position := 0
		for l := range d.Lines() {
			position++
			if l.Position != position {
				t.Fatalf("line %d has the position %d", position, l.Position)
			}
		}
		for _, file := range d.Files {
			for _, h := range file.hunks {
				checkRanges(t, h)
			}
		}
	})
}

func FuzzCompareNumbersTheLinesOfBothTexts(f *testing.F) {
	f.Add("a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\n", "a\nB\nc\nd\ne\nf\ng\nh\ni\nj\n+++ k\nl")
	f.Add("", "@@ -1 +1 @@\n\\ x")
	f.Add("a\n", "")
	f.Fuzz(func(t *testing.T, before, after string) {
		oldLines, newLines := splitLines(endedOnce(before)), splitLines(endedOnce(after))
		for l := range Compare("then", "now", before, after).Lines() {
			if (l.Kind == Removed || l.Kind == Context) && (l.Old == 0 || oldLines[l.Old-1].Text != l.Text) {
				t.Fatalf("%q is not the old line %d", l.Text, l.Old)
			}
			if (l.Kind == Added || l.Kind == Context) && (l.New == 0 || newLines[l.New-1].Text != l.Text) {
				t.Fatalf("%q is not the new line %d", l.Text, l.New)
			}
		}
	})
}

// largeDiff has 200 files and over 10,000 lines.
func largeDiff() string {
	var b strings.Builder
	for file := range 200 {
		fmt.Fprintf(&b, "diff --git a/f%d.go b/f%[1]d.go\nindex 1..2 100644\n--- a/f%[1]d.go\n+++ b/f%[1]d.go\n", file)
		b.WriteString("@@ -1,30 +1,30 @@\n")
		b.WriteString(strings.Repeat(" \tif err != nil {\n", 10))
		b.WriteString(strings.Repeat("-\torder, err := h.orders.Get(ctx, id)\n", 20))
		b.WriteString(strings.Repeat("+\torder, err := h.orders.GetOwned(ctx, id, user)\n", 20))
	}
	return b.String()
}

func BenchmarkParse(b *testing.B) {
	text := largeDiff()
	for b.Loop() {
		Parse(text)
	}
}

func BenchmarkChangedWordsOfOneHunk(b *testing.B) {
	hunk := Parse(largeDiff()).Files[0].hunks[0]
	for b.Loop() {
		hunk.ChangedWords()
	}
}
