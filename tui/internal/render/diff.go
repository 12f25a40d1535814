package render

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Diff returns one coloured line for each line of a unified diff. Where a line
// was rewritten, the words that changed stand out.
func Diff(unified string, t Theme) []string {
	return newPainter(t).paintAll(diffLines(unified))
}

func diffLines(unified string) []line {
	text := sourceLines(unified)
	lines := make([]line, len(text))
	hunkLeft := 0 // old lines: inside a hunk, "--- x" is a removed SQL comment and no header
	for i, s := range text {
		var look style
		switch {
		case strings.HasPrefix(s, "@@"):
			look, hunkLeft = style{fg: teal}, oldLines(s)
		case hunkLeft <= 0 && fileHeader(text, i):
			look = style{bold: true}
		case strings.HasPrefix(s, "+"):
			look = style{fg: green}
		case strings.HasPrefix(s, "-"):
			look, hunkLeft = style{fg: red}, hunkLeft-1
		case strings.HasPrefix(s, "diff "), strings.HasPrefix(s, "commit "):
			look, hunkLeft = style{fg: accent, bold: true}, 0
		case strings.HasPrefix(s, "index "), strings.HasPrefix(s, `\`):
			look = style{fg: muted}
		default:
			hunkLeft--
		}
		lines[i] = line{{s, look}}
	}
	for i := 0; i < len(lines); {
		removed := run(lines[i:], red)
		added := run(lines[i+removed:], green)
		if removed == added {
			for j := i; j < i+removed; j++ {
				lines[j], lines[j+removed] = contrast(text[j], text[j+removed])
			}
		}
		i += max(removed+added, 1)
	}
	return lines
}

// oldLines reads the 7 of "@@ -12,7 +12,9 @@".
func oldLines(header string) int {
	old, _, _ := strings.Cut(strings.TrimPrefix(header, "@@ -"), " ")
	_, count, _ := strings.Cut(old, ",")
	n, _ := strconv.Atoi(count)
	return n
}

func fileHeader(text []string, i int) bool {
	pair := func(i int) bool {
		return i >= 0 && i+1 < len(text) && strings.HasPrefix(text[i], "--- ") && strings.HasPrefix(text[i+1], "+++ ")
	}
	return pair(i) || pair(i-1)
}

// run counts the lines of one colour at the start of lines.
func run(lines []line, fg ink) int {
	n := 0
	for n < len(lines) && lines[n][0].fg == fg {
		n++
	}
	return n
}

// contrast marks what lies between the words that a removed and an added line
// start and end with, if they have enough in common for that to help.
func contrast(removed, added string) (line, line) {
	a, b := words(removed[1:]), words(added[1:])
	head, tail := 1, 0
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		head, a, b = head+len(a[0]), a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		tail, a, b = tail+len(a[len(a)-1]), a[:len(a)-1], b[:len(b)-1]
	}
	common := len(strings.TrimSpace(removed[1:head])) + tail
	mark := func(s string, fg, bg ink) line {
		if 3*common < min(len(strings.TrimSpace(removed[1:])), len(strings.TrimSpace(added[1:]))) || common == 0 {
			return line{{s, style{fg: fg}}}
		}
		end := len(s) - tail
		return line{{s[:head], style{fg: fg}}, {s[head:end], style{fg: fg, bg: bg}}, {s[end:], style{fg: fg}}}
	}
	return mark(removed, red, removedWords), mark(added, green, addedWords)
}

// words cuts s into runs of letters and digits, and single other characters.
func words(s string) []string {
	var out []string
	for s != "" {
		n := 0
		for n < len(s) {
			g, w := grapheme(s[n:])
			r, _ := utf8.DecodeRuneInString(g)
			if w > 1 || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
				if n == 0 {
					n = len(g)
				}
				break
			}
			n += len(g)
		}
		out, s = append(out, s[:n]), s[n:]
	}
	return out
}
