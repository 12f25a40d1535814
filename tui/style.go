package tui

import (
	"image/color"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// look styles short pieces of text. Each style ends only what it began, so they
// nest: a tag keeps the cursor row's background.
type look struct{ theme render.Theme }

// newLook guesses at auto from the environment; the terminal's answer, if one comes, corrects it.
func newLook(theme string) look {
	colours := os.Getenv("COLORFGBG")
	light := theme == "light" || theme != "dark" && (strings.HasSuffix(colours, ";15") || strings.HasSuffix(colours, ";7"))
	return lookOf(!light, os.Getenv("NO_COLOR") != "")
}

func lookOf(dark, noColor bool) look { return look{render.Theme{Dark: dark, NoColor: noColor}} }

func (l look) asksTerminal(theme string) bool {
	return theme != "dark" && theme != "light" && !l.theme.NoColor
}

func styled(on, s, off string) string {
	if s == "" {
		return ""
	}
	return on + s + off
}

func (l look) paint(c color.Color, s string) string {
	if c == (lipgloss.NoColor{}) {
		return s
	}
	return styled(ansi.Style{}.ForegroundColor(c).String(), s, "\x1b[39m")
}

func (l look) accent(s string) string { return l.paint(l.theme.Accent(), s) }
func (l look) dim(s string) string    { return l.paint(l.theme.Muted(), s) }
func (l look) faint(s string) string  { return l.paint(l.theme.Faint(), s) }
func (l look) good(s string) string   { return l.paint(l.theme.Good(), s) }
func (l look) bad(s string) string    { return l.paint(l.theme.Bad(), s) }
func (l look) warn(s string) string   { return l.paint(l.theme.Warning(), s) }
func (look) bold(s string) string     { return styled("\x1b[1m", s, "\x1b[22m") }
func (look) struck(s string) string   { return styled("\x1b[9m", s, "\x1b[29m") }
func plain(s string) string           { return s }

func (l look) tag(tag string) string { return l.paint(l.theme.Hue(state.TagHue(tag)), clean(tag)) }

// selected draws the row under a cursor.
func (l look) selected(row string, width int) string {
	if l.theme.NoColor {
		return l.bold(row)
	}
	return styled(ansi.Style{}.BackgroundColor(l.theme.Selection()).String(), pad(row, width), "\x1b[49m")
}

// rule draws a line across, with words set into either end.
func (l look) rule(width int, left, right string) string {
	if right != "" {
		right = " " + right + l.faint(" ─")
	}
	if left != "" {
		left = l.faint("─ ") + cut(left, width-6-cellWidth(right)) + " "
	}
	return " " + left + l.faint(strings.Repeat("─", max(0, width-2-cellWidth(left)-cellWidth(right)))) + right
}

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

// window is the part of a line that shows when it is scrolled sideways, with a mark where it goes on.
func (l look) window(line string, left, width int) string {
	if left > 0 {
		line = ansi.TruncateLeft(line, left, "")
	}
	return ansi.Truncate(line, max(0, width), l.dim("›"))
}
