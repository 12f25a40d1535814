package render

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
)

var (
	dark   = Theme{Dark: true}
	themes = []Theme{dark, {}, {NoColor: true}}
	// ownStyle is a run in one of the painter's styles, from its start to its reset.
	ownStyle = regexp.MustCompile(`\x1b\[(?:(?:[1349]|[34]8;2;\d+;\d+;\d+|[34]8;5;\d+);?)+m([^\x1b]*)\x1b\[m`)
	// ownLink is a link to the web or to mail, with its address and its text.
	ownLink = regexp.MustCompile(`\x1b\]8;id=\w+;((?i:https?://|mailto:)[!-~]*)\a([^\a]*)\x1b\]8;;\a`)
)

type reporter interface {
	Helper()
	Fatalf(string, ...any)
}

// checkSafe fails unless the lines hold only text and closed styles and links.
func checkSafe(t reporter, lines []string) {
	t.Helper()
	for _, l := range lines {
		acts := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }
		text := ownStyle.ReplaceAllString(ownLink.ReplaceAllString(l, "$2"), "$1")
		if !utf8.ValidString(text) || strings.ContainsFunc(text, acts) {
			t.Fatalf("this line would act on the terminal: %q", l)
		}
	}
}

func stripped(lines []string) string { return ansi.Strip(strings.Join(lines, "\n")) }

// squeezed is s without the white space and the margins that wrapping adds.
func squeezed(s string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(s, "▎", "")), "")
}

func draw(text string, format state.Format, width int) string {
	return stripped(Body(text, format, Options{Width: width, Theme: dark}).Lines)
}
