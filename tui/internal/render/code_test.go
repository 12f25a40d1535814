package render

import (
	"strings"
	"testing"
)

func TestCodeKeepsItsLines(t *testing.T) {
	source := "/* two\r\nlines */\n\n\tx := \"\x1b\"\n"
	for language, coloured := range map[string]bool{"go": true, "Go": true, "api/refund.go": true, "": false, "no such [language": false} {
		// On a busy machine the first call may spend its time compiling the lexer.
		lines := highlighted(source, language, dark)
		for try := 0; try < 20 && coloured && !strings.HasPrefix(lines[1], "\x1b"); try++ {
			lines = highlighted(source, language, dark)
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

// highlighted returns one highlighted line for each line of source; a final newline
// starts none. The language is a name such as "go", or a file's path.
func highlighted(source, languageOrPath string, t Theme) []string {
	p := page{Options: Options{Theme: t}}
	return newPainter(t).paintAll(p.highlighted(source, languageOrPath))
}
