package render

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Plain wraps the person's own words, and interprets nothing in them.
// Empty text has no lines.
func Plain(text string, width int) []string {
	var lines []line
	for _, s := range sourceLines(text) {
		lines = append(lines, wrap(line{{text: s}}, width)...)
	}
	return newPainter(Theme{}).paintAll(lines)
}

// wrap breaks l at its newlines and wherever it is wider than limit.
// There is always at least one line.
func wrap(l line, limit int) []line {
	var out []line
	c := cutter{rest: l}
	for text := range strings.SplitSeq(l.String(), "\n") {
		for {
			n := fit(text, max(limit, 1))
			piece := c.take(n).trimmed()
			rest := strings.TrimLeft(text[n:], " ")
			c.take(len(text) - n - len(rest))
			if text = rest; len(piece) > 0 || text == "" {
				out = append(out, piece)
			}
			if text == "" {
				break
			}
		}
		c.take(len("\n"))
	}
	return out
}

// Punctuation that East Asian typesetting keeps off the start and the end of a line.
const (
	noLineStart = "、。，．・：；？！ー）」』】〉》〕｝］…,.:;!?)]"
	noLineEnd   = "（「『【〈《〔｛［(["
)

// fit returns how many bytes of text go on a line. It breaks between words or
// wide characters; inside a token longer than a line, after punctuation if it can.
func fit(text string, limit int) int {
	const raggedness = 12 // cells given up to keep a phrase whole
	var used, word, joint, phrase int
	prev, prevWidth := "", 0
	for i := 0; i < len(text); {
		g, w := grapheme(text[i:])
		switch {
		case i == 0:
		case g == " " || prev == " ":
			// Indentation is no place to break: it would leave an empty line.
			if word > 0 || prev != " " {
				word, phrase = i, 0
			}
		case (w > 1 || prevWidth > 1) && !strings.Contains(noLineStart, g) && !strings.Contains(noLineEnd, prev):
			if word = i; used >= limit-raggedness && startsPhrase(prev, g) {
				phrase = i
			}
		case used > limit/2 && strings.Contains("/-_.,;:&?=)", prev):
			joint = i
		}
		if used += w; used > limit && i > 0 {
			switch {
			case phrase > 0:
				return phrase
			case word > 0 && (word > i/3 || !overlong(text[word:], limit)):
				return word
			case joint > 0:
				return joint
			}
			return i
		}
		prev, prevWidth = g, w
		i += len(g)
	}
	return len(text)
}

// startsPhrase guesses at the edges of Japanese phrases, which end in hiragana or punctuation.
func startsPhrase(prev, next string) bool {
	before, _ := utf8.DecodeRuneInString(prev)
	after, _ := utf8.DecodeRuneInString(next)
	return unicode.In(before, unicode.Hiragana, unicode.Po) && !unicode.Is(unicode.Hiragana, after)
}

// overlong reports whether the first word of text will be broken wherever it starts.
func overlong(text string, limit int) bool {
	used := 0
	for text = strings.TrimLeft(text, " "); text != "" && text[0] != ' ' && used <= limit; {
		g, w := grapheme(text)
		text, used = text[len(g):], used+w
	}
	return used > limit
}

func grapheme(s string) (string, int) {
	if s[0] < utf8.RuneSelf && (len(s) == 1 || s[1] < utf8.RuneSelf) {
		return s[:1], 1
	}
	g, w := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	// A letter with its marks may be measured apart from them; allow for the wider.
	return g, max(w, width(g))
}

// cutter hands out a line piece by piece.
type cutter struct {
	rest line
	used int // bytes of rest[0]
}

func (c *cutter) take(bytes int) line {
	var out line
	for bytes > 0 && len(c.rest) > 0 {
		s := c.rest[0]
		n := min(bytes, len(s.text)-c.used)
		out = append(out, span{s.text[c.used : c.used+n], s.style})
		bytes -= n
		if c.used += n; c.used == len(s.text) {
			c.rest, c.used = c.rest[1:], 0
		}
	}
	return out
}
