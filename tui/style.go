package tui

import (
	"image/color"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state/hue"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// look styles short pieces of text, each within one line. The styles nest: a tag
// keeps the cursor row's background.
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

// styled renders s, which may hold styled pieces. lipgloss ends a piece by resetting
// every attribute, so the style is applied afresh to what follows each one.
func styled(style lipgloss.Style, s string) string {
	style = style.Inline(true)
	var out strings.Builder
	for piece := range strings.SplitSeq(s, ansi.ResetStyle) {
		if piece != "" {
			out.WriteString(style.Render(piece))
		}
	}
	return out.String()
}

func (l look) paint(c color.Color, s string) string {
	if l.theme.NoColor {
		return s
	}
	if s != "" && !strings.ContainsAny(s, "\x1b\t\r\n") { // Plain words need no layout, which would be a fifth of a key's time.
		return ansi.Style{}.ForegroundColor(c).Styled(s)
	}
	return styled(lipgloss.NewStyle().Foreground(c), s)
}

func (l look) accent(s string) string { return l.paint(l.theme.Accent(), s) }
func (l look) dim(s string) string    { return l.paint(l.theme.Muted(), s) }
func (l look) faint(s string) string  { return l.paint(l.theme.Faint(), s) }
func (l look) good(s string) string   { return l.paint(l.theme.Good(), s) }
func (l look) bad(s string) string    { return l.paint(l.theme.Bad(), s) }
func (l look) warn(s string) string   { return l.paint(l.theme.Warning(), s) }
func (look) bold(s string) string     { return styled(lipgloss.NewStyle().Bold(true), s) }
func (look) struck(s string) string   { return styled(lipgloss.NewStyle().Strikethrough(true), s) }
func (look) reversed(s string) string { return styled(lipgloss.NewStyle().Reverse(true), s) }
func plain(s string) string           { return s }

// tag colours only a severity.
func (l look) tag(tag string) string {
	if !hue.IsSeverity(tag) {
		return l.dim(clean(tag))
	}
	return l.paint(l.theme.Hue(hue.OfTag(tag)), clean(tag))
}

// cursorRow leaves a margin before a list's row, and marks the one under the cursor.
func (l look) cursorRow(row string, under bool, width int) string {
	if !under {
		return "  " + row
	}
	row = " " + l.accent("▸") + row
	if l.theme.NoColor {
		return l.bold(row)
	}
	return styled(lipgloss.NewStyle().Background(l.theme.Selection()), pad(row, width))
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

// window is the part of a line that shows when it is scrolled sideways, with a mark where it goes on.
func (l look) window(line string, left, width int) string {
	if left > 0 {
		line = ansi.TruncateLeft(line, left, "")
	}
	return ansi.Truncate(line, max(0, width), l.dim("›"))
}
