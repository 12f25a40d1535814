package render

import (
	"slices"
	"strings"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/syntax"
)

const commitText = "abc1234 Fix\n\n" +
	"diff --git a/q.sql b/q.sql\nindex 1..2 100644\n--- a/q.sql\n+++ b/q.sql\n" +
	"@@ -9,2 +9,2 @@\n--- old\tnote\n+-- new\tnote \x1b[8m\n \tSELECT 1\n" +
	"diff --git a/run b/run\nnew file mode 100755\n--- /dev/null\n+++ b/run\n" +
	"@@ -0,0 +1 @@\n+go\n\\ No newline at end of file\n"

func paintedDiff(text string, theme Theme) []string {
	return Diff(diff.Parse(text), theme, 0)
}

// hunkRows returns the rows of a file's hunks, and the line that each shows.
func hunkRows(f *diff.File, theme Theme, wrap int) (rows []line, shown []*diff.Line) {
	diffDrawer{theme, wrap, new(syntax.Highlighter), func(l *diff.Line, row line) {
		rows = append(rows, row)
		shown = append(shown, l)
	}}.hunks(f)
	return rows, shown
}

func TestDiffHasTitlesAndNumbers(t *testing.T) {
	const want = `abc1234 Fix

q.sql +1 −1
@@ -9,2 +9,2 @@
 9    --- old  note
    9 +-- new  note ␛[8m
10 10      SELECT 1

run +1 (new, mode 100755)
@@ -0,0 +1 @@
1 +go
   \ No newline at end of file`
	for _, theme := range themes {
		lines := paintedDiff(commitText, theme)
		checkSafe(t, lines)
		if got := stripped(lines); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestWrappedRowsKnowTheirLine(t *testing.T) {
	f := diff.Compare("then", "now", "one two three four\nend", "one two\nend").Files[0]
	rows, got := hunkRows(f, dark, 16)
	const want = "@@ -1,2 +1,2 @@\n1   -one two\n     three four\n  1 +one two\n2 2  end"
	if got := stripped(newPainter(dark).paintAll(rows)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	h := f.Hunks()[0]
	if want := []*diff.Line{h.Header, &h.Lines[0], &h.Lines[0], &h.Lines[1], &h.Lines[2]}; !slices.Equal(got, want) {
		t.Errorf("got the lines %v, want %v", got, want)
	}
}

func TestChangedWordsStandOutWithAndWithoutColour(t *testing.T) {
	f := diff.Parse("-limit := retries + 1\n+limit := attempts + 1").Files[0]
	for _, theme := range themes {
		rows, _ := hunkRows(f, theme, 0)
		var got []string
		for _, s := range slices.Concat(rows...) {
			if s.text != "" && (s.underline || s.bg != 0 && !theme.NoColor) {
				got = append(got, s.text)
			}
		}
		if want := []string{"retries", "attempts"}; !slices.Equal(got, want) {
			t.Errorf("%+v: marked %q, want %q", theme, got, want)
		}
	}
}

func TestAFenceShowsItsHeadersAsWritten(t *testing.T) {
	got := draw("```diff\n"+commitText+"```", state.Markdown, 80)
	for _, want := range []string{"│ index 1..2 100644\n│ --- a/q.sql\n", "│ 10 10      SELECT 1\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from\n%s", want, got)
		}
	}
}
