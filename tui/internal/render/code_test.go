package render

import (
	"strings"
	"testing"
)

func TestCodeKeepsItsLines(t *testing.T) {
	source := "/* two\r\nlines */\n\n\tx := \"\x1b\"\n"
	for language, coloured := range map[string]bool{"go": true, "Go": true, "api/refund.go": true, "": false, "no such [language": false} {
		// On a busy machine the first call may spend its time compiling the lexer.
		lines := Code(source, language, dark)
		for try := 0; try < 20 && coloured && !strings.HasPrefix(lines[1], "\x1b"); try++ {
			lines = Code(source, language, dark)
		}
		checkSafe(t, lines)
		if got := stripped(lines); got != "/* two\nlines */\n\n    x := \"␛\"" {
			t.Errorf("%q: got %q", language, got)
		}
		if strings.HasPrefix(lines[1], "\x1b") != coloured {
			t.Errorf("%q: the comment's second line is %q", language, lines[1])
		}
	}
}

func TestDiffTellsHeadersFromChanges(t *testing.T) {
	lines := diffLines("--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1,2 @@\n--- comment\n+++ counter\n same\n--- a/next\n+++ b/next\n")
	header := style{bold: true}
	for i, want := range []style{header, header, {fg: teal}, {fg: red}, {fg: green}, {}, header, header} {
		if got := lines[i][0].style; got != want {
			t.Errorf("%q has the style %+v, want %+v", lines[i], got, want)
		}
	}
}

func TestDiffMarksTheWordsThatChanged(t *testing.T) {
	for diff, want := range map[string]string{
		"-limit := retries + 1\n+limit := attempts + 1": "retries|attempts|",
		"-合計は一円です\n+合計は二円です":                            "一|二|",
		"-nothing alike\n+wholly different":             "",
	} {
		got := ""
		for _, l := range diffLines(diff) {
			for _, s := range l {
				if s.bg != 0 {
					got += s.text + "|"
				}
			}
		}
		if got != want || stripped(Diff(diff, dark)) != diff {
			t.Errorf("%q: marked %q, want %q", diff, got, want)
		}
	}
}
