package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// Clean returns text that is safe to print: control characters and direction
// overrides become visible marks, and line breaks stay.
func Clean(text string) string { return render.Clean(text) }

// clean makes outside text one line that is safe to print.
func clean(s string) string { return strings.ReplaceAll(render.Clean(s), "\n", " ") }

func cellWidth(s string) int { return ansi.StringWidth(s) }

func cut(s string, width int) string {
	if width <= 0 {
		return ""
	}
	return ansi.Truncate(s, width, "…")
}

func spaces(n int) string { return strings.Repeat(" ", max(0, n)) }

// pad makes s exactly width wide.
func pad(s string, width int) string {
	s = cut(s, width)
	return s + spaces(width-cellWidth(s))
}

// spread puts left and right at the two ends of a line. Left gives way.
func spread(left, right string, width int) string {
	if right == "" {
		return cut(left, width)
	}
	right = cut(right, width)
	return pad(cut(left, width-cellWidth(right)-2), width-cellWidth(right)) + right
}

// flow fills lines with whole pieces.
func flow(pieces []string, width int) []string {
	const gap = "  "
	var lines []string
	for _, piece := range pieces {
		if last := len(lines) - 1; piece == "" {
			continue
		} else if last >= 0 && cellWidth(lines[last]+gap+piece) <= width {
			lines[last] += gap + piece
		} else {
			lines = append(lines, cut(piece, width))
		}
	}
	return lines
}

// wrap is outside text as safe lines in one style.
func wrap(text string, width int, style func(string) string) []string {
	lines := render.Plain(text, max(1, width))
	for i := range lines {
		lines[i] = style(lines[i])
	}
	return lines
}

func indent(by string, lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = by + line
	}
	return out
}

// fit makes lines exactly height many.
func fit(lines []string, height int) []string {
	out := make([]string, max(0, height))
	copy(out, lines)
	return out
}

// start is as much of a text as a few lines could show.
func start(text string) string { return text[:runeStart(text, min(len(text), 1024))] }

// cleanLines keeps lines and tabs, and nothing else that could act on the terminal that it is pasted into.
func cleanLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		cells := strings.Split(line, "\t")
		for j := range cells {
			cells[j] = clean(cells[j])
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}

func join(gap string, pieces ...string) string {
	return strings.Join(slices.DeleteFunc(pieces, func(s string) bool { return s == "" }), gap)
}
