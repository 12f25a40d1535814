package render

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// style is how a span looks. It is a plain value, where a lipgloss.Style is
// hundreds of bytes, because a large body has a hundred thousand spans.
type style struct {
	fg, bg                          ink
	bold, italic, underline, strike bool
	// sgr is the parameters of a style that glamour gave, and link a [hyperlink].
	sgr, link string
}

// span is clean text in one style.
type span struct {
	text string
	style
}

// line is a run of spans. Until it is wrapped, it may hold newlines.
type line []span

// styled makes a line of text from outside.
func styled(text string, s style) line { return line{{Clean(text), s}} }

func (l line) width() int { return width(l.String()) }

func (l line) String() string {
	if len(l) == 1 {
		return l[0].text
	}
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.text)
	}
	return b.String()
}

// bolded returns a copy of l that is all bold.
func (l line) bolded() line {
	l = slices.Clone(l)
	for i := range l {
		l[i].bold = true
	}
	return l
}

// trimmed returns l without its trailing spaces.
func (l line) trimmed() line {
	for len(l) > 0 {
		last := l[len(l)-1]
		text := strings.TrimRight(last.text, " ")
		if text == last.text && text != "" {
			break
		}
		l = l[: len(l)-1 : len(l)-1]
		if text != "" {
			return append(l, span{text, last.style})
		}
	}
	return l
}

// wholeClusters moves each change of style out of any grapheme that it would
// split, since the two halves could be wider than the whole that was measured.
func (l line) wholeClusters() line {
	if len(l) < 2 || !slices.ContainsFunc(l, func(s span) bool { return !simple(s.text) }) {
		return l
	}
	text := l.String()
	out := make(line, len(l))
	start, end, written := 0, 0, 0
	for i, s := range l {
		for written += len(s.text); end < written; {
			g, _ := grapheme(text[end:])
			end += len(g)
		}
		out[i], start = span{text[start:end], s.style}, end
	}
	return out
}

// width counts cells as the pane's layout does.
func width(s string) int {
	if simple(s) {
		return utf8.RuneCountInString(s)
	}
	return ansi.StringWidth(s)
}

// simple reports whether s is all ASCII and box drawing, where each rune is one cell.
func simple(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return (r < ' ' || r > '~') && (r < '─' || r > '▟') })
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// painter turns lines into strings. It is the one place that writes an escape.
type painter struct {
	theme     Theme
	sequences map[style]string
}

func newPainter(t Theme) painter { return painter{t, map[style]string{}} }

// paint closes each style and link within the line, so that it can be cut anywhere and shown alone.
func (p painter) paint(l line) string {
	var b strings.Builder
	var open, link string
	change := func(next, nextLink string) {
		if next == open && nextLink == link {
			return
		}
		if open != "" {
			b.WriteString(ansi.ResetStyle)
		}
		if nextLink != link {
			if link != "" {
				b.WriteString(ansi.ResetHyperlink())
			}
			b.WriteString(nextLink)
		}
		b.WriteString(next)
		open, link = next, nextLink
	}
	for _, s := range l.wholeClusters() {
		if s.text == "" {
			continue
		}
		change(p.sequence(s.style), s.link)
		// Spans are clean already. This keeps the promise if one was missed.
		b.WriteString(strings.ReplaceAll(Clean(s.text), "\n", "␊"))
	}
	change("", "")
	return b.String()
}

func (p painter) paintAll(lines []line) []string {
	out := make([]string, len(lines))
	for i, l := range lines {
		out[i] = p.paint(l)
	}
	return out
}

func (p painter) sequence(s style) string {
	s.link = ""
	seq, ok := p.sequences[s]
	if ok {
		return seq
	}
	var sgr ansi.Style
	if s.sgr != "" {
		sgr = append(sgr, s.sgr)
	}
	if s.bold {
		sgr = sgr.Bold()
	}
	if s.italic {
		sgr = sgr.Italic(true)
	}
	if s.underline {
		sgr = sgr.Underline(true)
	}
	if s.strike {
		sgr = sgr.Strikethrough(true)
	}
	if s.fg != 0 && !p.theme.NoColor {
		sgr = sgr.ForegroundColor(p.theme.Color(s.fg))
	}
	if s.bg != 0 && !p.theme.NoColor {
		sgr = sgr.BackgroundColor(p.theme.Color(s.bg))
	}
	if len(sgr) > 0 {
		seq = sgr.String()
	}
	p.sequences[s] = seq
	return seq
}

const tabStop = 4

// Clean makes s safe to print, as [text.Visible] does, and turns its tabs into spaces.
func Clean(s string) string {
	s = text.Visible(s)
	if !strings.Contains(s, "\t") {
		return s
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, "\t")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		// The last tab ended on a stop, so only what follows it or the last line break counts.
		column := width(before[strings.LastIndexByte(before, '\n')+1:])
		b.WriteString(spaces(tabStop - column%tabStop))
		s = after
	}
}

// sourceLines returns the clean lines of s. A final newline starts no line.
func sourceLines(s string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(Clean(s), "\n"), "\n")
}
