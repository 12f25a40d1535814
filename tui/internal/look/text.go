package look

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// Clean makes outside text one line that is safe to print.
func Clean(s string) string { return strings.ReplaceAll(render.Clean(s), "\n", " ") }

func Width(s string) int { return ansi.StringWidth(s) }

func Cut(s string, width int) string {
	if width <= 0 {
		return ""
	}
	return ansi.Truncate(s, width, "…")
}

func Spaces(n int) string { return strings.Repeat(" ", max(0, n)) }

// Pad makes s exactly width wide.
func Pad(s string, width int) string {
	s = Cut(s, width)
	return s + Spaces(width-Width(s))
}

// Spread puts left and right at the two ends of a line. Left gives way.
func Spread(left, right string, width int) string {
	if right == "" {
		return Cut(left, width)
	}
	right = Cut(right, width)
	return Pad(Cut(left, width-Width(right)-2), width-Width(right)) + right
}

// Flow fills lines with whole pieces.
func Flow(pieces []string, width int) []string {
	const gap = "  "
	var lines []string
	for _, piece := range pieces {
		if last := len(lines) - 1; piece == "" {
			continue
		} else if last >= 0 && Width(lines[last]+gap+piece) <= width {
			lines[last] += gap + piece
		} else {
			lines = append(lines, Cut(piece, width))
		}
	}
	return lines
}

// Wrap is outside text as safe lines in one style.
func Wrap(text string, width int, style func(string) string) []string {
	lines := render.Plain(text, max(1, width))
	for i := range lines {
		lines[i] = style(lines[i])
	}
	return lines
}

func Indent(by string, lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = by + line
	}
	return out
}

// Fit makes lines exactly height many.
func Fit(lines []string, height int) []string {
	out := make([]string, max(0, height))
	copy(out, lines)
	return out
}

// Beginning is as much of a text as a few lines could show.
func Beginning(text string) string { return text[:RuneStart(text, min(len(text), 1024))] }

func Join(gap string, pieces ...string) string {
	return strings.Join(slices.DeleteFunc(pieces, func(s string) bool { return s == "" }), gap)
}

func Clamp(n, low, high int) int { return max(low, min(n, high)) }

// Far is more rows or cells than anything has.
const Far = math.MaxInt32

func RuneStart(s string, at int) int {
	for at > 0 && at < len(s) && !utf8.RuneStart(s[at]) {
		at--
	}
	return at
}

// CutStart shortens a path at its start, since its end says most.
func CutStart(path string, width int) string {
	if over := Width(path) - width; over > 0 {
		return ansi.TruncateLeft(path, over+1, "…")
	}
	return path
}

// Hang wraps words with lead before their first line.
func Hang(lead, words string, width int, style func(string) string) []string {
	rows := Wrap(words, width-Width(lead), style)
	if len(rows) == 0 {
		return []string{lead}
	}
	return append([]string{lead + rows[0]}, Indent(Spaces(Width(lead)), rows[1:])...)
}
