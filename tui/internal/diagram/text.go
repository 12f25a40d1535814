package diagram

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state/mermaid"
)

var wordOfText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^ \n]+`) })

// inCells returns a text in which every character has cells of its own.
func inCells(s string) string {
	if ascii(s) {
		return s
	}
	return wordOfText().ReplaceAllStringFunc(s, standalone)
}

// standalone marks the characters of a word that have no cell of their own, or
// that would merge with whatever is drawn beside them.
func standalone(word string) string {
	var b strings.Builder
	for glyph, width := range graphemes(word) {
		if width > 0 && ansi.StringWidth("│"+glyph+"│") == width+2 {
			b.WriteString(glyph)
			continue
		}
		for _, r := range glyph {
			fmt.Fprintf(&b, "‹U+%04X›", r)
		}
	}
	return b.String()
}

func ascii(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
}

// graphemes yields each character as the terminal sees it, with its width in cells.
func graphemes(s string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for rest := s; rest != ""; {
			glyph, width := rest[:1], 1
			if !ascii(rest[:min(2, len(rest))]) {
				glyph, width = ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
			}
			if rest = rest[len(glyph):]; !yield(glyph, width) {
				return
			}
		}
	}
}

func textWidth(s string) (width int) {
	if ascii(s) {
		return len(s)
	}
	for _, w := range graphemes(s) {
		width += w
	}
	return width
}

func widest(lines []string) (width int) {
	for _, line := range lines {
		width = max(width, textWidth(line))
	}
	return width
}

// tabulate sets the attributes in columns.
func tabulate(attributes []mermaid.Attribute) []string {
	var widths [4]int
	for _, a := range attributes {
		for i, text := range a {
			widths[i] = max(widths[i], textWidth(inCells(text)))
		}
	}
	rows := make([]string, len(attributes))
	for r, a := range attributes {
		for i, text := range a {
			text = inCells(text)
			if widths[i] > 0 {
				rows[r] += text + strings.Repeat(" ", min(widths[i]-textWidth(text), 32)+1)
			}
		}
		rows[r] = strings.TrimRight(rows[r], " ")
	}
	return rows
}
