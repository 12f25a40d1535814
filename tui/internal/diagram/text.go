package diagram

import (
	"fmt"
	"html"
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// pattern compiles on first use, since most runs of the program draw nothing.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	lineBreak  = pattern(`(?i)</?br\s*/?>|<hr\s*/?>`)
	styleTag   = pattern(`<(b|i|u|s|em|strong|code|tt|small|big|sub|sup|span|font|center|mark|a|p|div|h[1-6]|ul|ol|li)(?:\s[^<>]*)?>`)
	emphasis   = pattern(`(^|[\s(])(?:\*{1,3}([^*\s](?:[^*]*[^*\s])?)\*{1,3}|_{1,2}([^_\s](?:[^_]*[^_\s])?)_{1,2}\b)`)
	strong     = pattern(`\*\*([^*\s](?:[^*]*[^*\s])?)\*\*`)
	regionFlag = pattern(`^🏴[\x{e0061}-\x{e007a}]{1,6}\x{e007f}`)
	icon       = pattern(`\bfa[bsrlk]?:fa-[\w-]+`)
	entity     = pattern(`(?:&#?|#)\w+;`)
)

// label turns Mermaid's notation for a text into the text, with \n between its lines.
func label(raw string) string {
	s := unquote(strings.TrimSpace(raw))
	if len(s) > 1 && s[0] == '`' && s[len(s)-1] == '`' {
		s = emphasis().ReplaceAllString(strong().ReplaceAllString(s[1:len(s)-1], "$1"), "$1$2$3")
	}
	s = strings.ReplaceAll(s, `\n`, "\n")
	if strings.Contains(s, "<") {
		s = withoutStyleTags(lineBreak().ReplaceAllString(s, "\n"))
	}
	if strings.Contains(s, ":fa-") && strings.TrimSpace(icon().ReplaceAllString(s, "")) != "" {
		s = icon().ReplaceAllString(s, "")
	}
	var lines []string
	for line := range strings.SplitSeq(s, "\n") {
		if line = plain(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func unquote(s string) string {
	if len(s) > 1 && s[0] == '"' && s[len(s)-1] == '"' {
		return s[1 : len(s)-1]
	}
	return s
}

// withoutStyleTags drops tags such as <b> only where they are closed, so that Vec<u> stays.
func withoutStyleTags(s string) string {
	for _, m := range styleTag().FindAllStringSubmatch(s, 64) {
		before, rest, _ := strings.Cut(s, m[0])
		if inner, after, ok := strings.Cut(rest, "</"+m[1]+">"); ok {
			if m[1] == "p" || m[1] == "div" || m[1] == "li" || m[1][0] == 'h' {
				inner = "\n" + inner + "\n"
			}
			s = before + inner + after
		}
	}
	return s
}

// plain decodes the entities of one line, and makes it safe to show.
func plain(s string) string {
	if strings.Contains(s, ";") {
		s = entity().ReplaceAllStringFunc(s, decodeEntity)
	}
	return visible(s)
}

// decodeEntity reads HTML's entities, and Mermaid's own #35; and #quot;.
func decodeEntity(written string) string {
	name := written
	if name[0] == '#' && unicode.IsDigit(rune(name[1])) {
		name = "&" + name
	} else if name[0] == '#' {
		name = "&" + name[1:]
	}
	if text := html.UnescapeString(name); text == ";" || !strings.HasSuffix(text, ";") {
		return text
	}
	return written
}

// visible collapses white space, and replaces with a mark whatever would act on
// a terminal, reorder the line or take no cell.
func visible(s string) string {
	var b strings.Builder
	s = strings.ToValidUTF8(s, "\uFFFD")
	for i, r := range s {
		switch {
		case r == '\t' || r == '\n' || unicode.Is(unicode.Zs, r):
			b.WriteByte(' ')
		case r < ' ':
			b.WriteRune('␀' + r)
		case r < 0x7f:
			b.WriteRune(r)
		case r == 0x7f:
			b.WriteRune('␡')
		case r == '\u200c' || r == '\u200d' || partOfEmoji(s, i, r):
			b.WriteRune(r) // parts of emoji, and of some scripts' words
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point) || r == emojiStyle:
			fmt.Fprintf(&b, "‹U+%04X›", r)
		default:
			b.WriteRune(r)
		}
	}
	words := strings.Fields(b.String())
	for i, word := range words {
		words[i] = standalone(word)
	}
	return strings.Join(words, " ")
}

const emojiStyle = '\ufe0f'

// partOfEmoji reports whether the invisible r, at index i, is where an emoji needs
// it. Anywhere else, terminals disagree about its width.
func partOfEmoji(s string, i int, r rune) bool {
	if r == emojiStyle {
		before, size := utf8.DecodeLastRuneInString(s[:i])
		return size > 1 && unicode.IsSymbol(before) || strings.ContainsRune("0123456789#*‼⁉ℹ〰〽", before)
	}
	if r < 0xe0061 || r > 0xe007f {
		return false
	}
	from := max(i-28, 0)
	start := strings.LastIndex(s[from:i], "🏴")
	return start >= 0 && from+start+len(regionFlag().FindString(s[from+start:])) > i
}

// standalone marks the characters of a word that have no cell of their own, or
// that would merge with whatever is drawn beside them.
func standalone(word string) string {
	if ascii(word) {
		return word
	}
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
	return strings.IndexFunc(s, func(r rune) bool { return r > unicode.MaxASCII }) < 0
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
