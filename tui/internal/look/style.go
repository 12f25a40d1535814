// Package look styles, measures, cuts and wraps the short pieces of text that the pane's screens are made of.
package look

import (
	"cmp"
	"fmt"
	"image/color"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/hue"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// Palette styles short pieces of text, each within one line. The styles nest: a tag
// keeps the cursor row's background.
type Palette struct{ Theme render.Theme }

// ForTheme guesses at auto from the environment; the terminal's answer, if one comes, corrects it.
func ForTheme(theme string) Palette {
	colours := os.Getenv("COLORFGBG")
	light := theme == "light" || theme != "dark" && (strings.HasSuffix(colours, ";15") || strings.HasSuffix(colours, ";7"))
	return New(!light, os.Getenv("NO_COLOR") != "")
}

func New(dark, noColor bool) Palette { return Palette{render.Theme{Dark: dark, NoColor: noColor}} }

func (l Palette) AsksTerminal(theme string) bool {
	return theme != "dark" && theme != "light" && !l.Theme.NoColor
}

// Styled renders s, which may hold styled pieces. lipgloss ends a piece by resetting
// every attribute, so the style is applied afresh to what follows each one.
func Styled(style lipgloss.Style, s string) string {
	style = style.Inline(true)
	var out strings.Builder
	for piece := range strings.SplitSeq(s, ansi.ResetStyle) {
		if piece != "" {
			out.WriteString(style.Render(piece))
		}
	}
	return out.String()
}

func (l Palette) paint(c color.Color, s string) string {
	if l.Theme.NoColor {
		return s
	}
	if s != "" && !strings.ContainsAny(s, "\x1b\t\r\n") { // Plain words need no layout, which would be a fifth of a key's time.
		return ansi.Style{}.ForegroundColor(c).Styled(s)
	}
	return Styled(lipgloss.NewStyle().Foreground(c), s)
}

func (l Palette) Accent(s string) string   { return l.paint(l.Theme.Color(render.Accent), s) }
func (l Palette) Dim(s string) string      { return l.paint(l.Theme.Color(render.Muted), s) }
func (l Palette) Faint(s string) string    { return l.paint(l.Theme.Color(render.Faint), s) }
func (l Palette) Good(s string) string     { return l.paint(l.Theme.Color(render.Green), s) }
func (l Palette) Bad(s string) string      { return l.paint(l.Theme.Color(render.Red), s) }
func (l Palette) Warn(s string) string     { return l.paint(l.Theme.Color(render.Yellow), s) }
func (Palette) Bold(s string) string       { return Styled(lipgloss.NewStyle().Bold(true), s) }
func (Palette) Struck(s string) string     { return Styled(lipgloss.NewStyle().Strikethrough(true), s) }
func (Palette) Reversed(s string) string   { return Styled(lipgloss.NewStyle().Reverse(true), s) }
func (Palette) Underlined(s string) string { return ansi.Style{}.Underline(true).Styled(s) }
func Plain(s string) string                { return s }

// CursorRow leaves a margin before a list's row, and marks the one under the cursor.
func (l Palette) CursorRow(row string, under bool, width int) string {
	if !under {
		return "  " + row
	}
	row = " " + l.Accent("▸") + row
	if l.Theme.NoColor {
		return l.Bold(row)
	}
	return Styled(lipgloss.NewStyle().Background(l.Theme.Color(render.Selection)), Pad(row, width))
}

// Rule draws a line across, with words set into either end.
func (l Palette) Rule(width int, left, right string) string {
	if right != "" {
		right = " " + right + l.Faint(" ─")
	}
	if left != "" {
		left = l.Faint("─ ") + Cut(left, width-6-Width(right)) + " "
	}
	return " " + left + l.Faint(strings.Repeat("─", max(0, width-2-Width(left)-Width(right)))) + right
}

// Window is the part of a line that shows when it is scrolled sideways, with a mark where it goes on.
func (l Palette) Window(line string, left, width int) string {
	if left > 0 {
		line = ansi.TruncateLeft(line, left, "")
	}
	return ansi.Truncate(line, max(0, width), l.Dim("›"))
}

// Restyle gives some cells of a row another style.
func Restyle(row string, from, to int, style func(string) string) string {
	return ansi.Cut(row, 0, from) + ansi.ResetStyle + style(ansi.Strip(ansi.Cut(row, from, to))) + ansi.TruncateLeft(row, to, "")
}

// Delivery says how far something that was sent has got.
func (l Palette) Delivery(d state.Delivery) string {
	word, _ := present.Delivery(d)
	if d == state.Confirmed {
		return l.Good(word)
	}
	return l.Dim(word)
}

// Glyph draws where a thread stands.
func (l Palette) Glyph(mark present.Mark) string {
	if mark == present.Held {
		return l.Warn(l.Bold("!"))
	}
	return l.OfMark(mark)(map[present.Mark]string{
		present.Staged: "✎", present.Unread: "●", present.Deferred: "◌", present.Resolved: "·", present.Working: "◐", present.Done: "◆", present.Waiting: "○",
		present.Prompting: "▲", present.AtRest: "‣",
	}[mark])
}

// OfMark returns the style of words that go with a mark.
func (l Palette) OfMark(mark present.Mark) func(string) string {
	switch mark {
	case present.Held, present.Working, present.Prompting:
		return l.Warn
	case present.Staged, present.Done:
		return l.Good
	case present.Unread:
		return l.Accent
	default:
		return l.Dim
	}
}

// Askers is who asked a thread, in the place of its tags.
func (l Palette) Askers(t *state.Thread) string {
	names := t.Askers()
	if len(names) > 1 {
		return l.Dim(fmt.Sprintf("%s +%d", Cut(Clean(names[0]), 8), len(names)-1))
	}
	return l.Dim(Cut(Clean(names[0]), 20))
}

// Agent draws who an agent is and what it is at.
func (l Palette) Agent(snap *state.Snapshot, a state.AgentStatus) string {
	style := map[state.AgentState]func(string) string{
		state.AgentListening: l.Good, state.AgentWorking: l.Warn, state.AgentIdle: l.Dim, state.AgentGone: l.Bad,
	}[a.State]
	if a.Doing == state.DoingPermission || a.Doing == state.DoingFailed {
		style = l.Warn
	}
	words := present.Doing(snap, a)
	if a.State != state.AgentListening && a.Total > 1 {
		words += fmt.Sprintf(", %d of %d done", a.Done, a.Total)
	}
	return l.Dim(Clean(cmp.Or(a.Client, "agent"))) + " " + style(words)
}

// Tag colours only a severity.
func (l Palette) Tag(tag string) string {
	if !hue.IsSeverity(tag) {
		return l.Dim(Clean(tag))
	}
	return l.paint(l.Theme.Hue(hue.OfTag(tag)), Clean(tag))
}
