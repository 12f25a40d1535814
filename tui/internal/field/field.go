// Package field is a text being typed: its line keys, its wrapping and its cursor.
package field

import (
	"sort"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// Field is a text being typed. It holds tabs and line breaks as they came,
// which the bubbles textarea does not.
type Field struct {
	Text    string
	At      int // the cursor, as a byte offset
	OneLine bool
	// Killed is what the last deletion of a word or a line took, for Ctrl-y.
	Killed string
	width  int // as last drawn, for moving up and down
}

func (f *Field) Set(text string) {
	if f.At == len(f.Text) || f.At > len(text) || f.Text[:f.At] != text[:f.At] {
		f.At = len(text)
	}
	f.Text = text
}

// Insert reports false, and changes nothing, if the text would be too long to save.
func (f *Field) Insert(s string) bool {
	s = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(s, "\uFFFD"))
	if f.OneLine {
		s = strings.NewReplacer("\n", " ", "\t", " ").Replace(strings.TrimRight(s, "\n"))
	}
	if len(f.Text)+len(s) > state.MaxText {
		return false
	}
	f.Text, f.At = f.Text[:f.At]+s+f.Text[f.At:], f.At+len(s)
	return true
}

// Edit handles the keys of a line editor, and reports whether key was one.
func (f *Field) Edit(key tea.KeyPressMsg) bool {
	switch key.String() {
	case "left", "ctrl+b":
		f.At = f.before()
	case "right", "ctrl+f":
		f.At = f.after()
	case "alt+left", "ctrl+left", "alt+b":
		f.At = f.wordBefore()
	case "alt+right", "ctrl+right", "alt+f":
		f.At = f.wordAfter()
	case "home", "ctrl+a":
		f.At = f.LineStart(f.At)
	case "end", "ctrl+e":
		f.At = f.lineEnd()
	case "up":
		f.moveRow(-1)
	case "down":
		f.moveRow(1)
	case "backspace", "shift+backspace", "ctrl+h":
		f.cut(f.before(), f.At)
	case "delete", "ctrl+d":
		f.cut(f.At, f.after())
	case "ctrl+w", "alt+backspace", "ctrl+backspace":
		f.Killed = f.cut(f.wordBefore(), f.At)
	case "ctrl+u":
		f.Killed = f.cut(f.LineStart(f.At), f.At)
	case "ctrl+k":
		f.Killed = f.cut(f.At, max(f.lineEnd(), f.after()))
	case "ctrl+y":
		f.Insert(f.Killed)
	case "tab":
		f.Insert("\t")
	default:
		if key.Text == "" || key.Mod&(tea.ModAlt|tea.ModCtrl) != 0 {
			return false
		}
		f.Insert(key.Text)
	}
	return true
}

func (f *Field) cut(from, to int) string {
	taken := f.Text[from:to]
	f.Text, f.At = f.Text[:from]+f.Text[to:], from
	return taken
}

func (f *Field) LineStart(at int) int { return strings.LastIndexByte(f.Text[:at], '\n') + 1 }

func (f *Field) lineEnd() int {
	rest, _, _ := strings.Cut(f.Text[f.At:], "\n")
	return f.At + len(rest)
}

func (f *Field) after() int { return f.At + len(firstCluster(f.Text[f.At:])) }

// before finds the previous character's start by walking up to it: clusters cannot be read backwards.
func (f *Field) before() int {
	at := look.RuneStart(f.Text, max(0, f.At-256))
	for {
		next := at + len(firstCluster(f.Text[at:]))
		if next >= f.At {
			return at
		}
		at = next
	}
}

func (f *Field) wordBefore() int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(f.Text[:f.At], unicode.IsSpace), notSpace))
}

func (f *Field) wordAfter() int {
	return len(f.Text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(f.Text[f.At:], unicode.IsSpace), notSpace))
}

func notSpace(r rune) bool { return !unicode.IsSpace(r) }

func firstCluster(s string) string {
	cluster, _ := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	return cluster
}

// span is one row of the wrapped text, as byte offsets.
type span struct{ from, to int }

// rows wraps the text near the cursor, and returns the cursor's row. What lies
// far off is left out, so that a long paste does not slow the keys.
func (f *Field) rows(width int) (rows []span, cursor int) {
	const reach = 8 << 10
	// The window moves in steps, or the rows of one long line would shift with every key.
	from := look.RuneStart(f.Text, max(0, f.At/reach-1)*reach)
	end := look.RuneStart(f.Text, min(len(f.Text), f.At+reach))
	row, cells, gap := span{from, from}, 0, 0
	for row.to < end {
		c := firstCluster(f.Text[row.to:end])
		w := look.Width(shown(c))
		switch {
		case c == "\n":
			rows, row, cells, gap = append(rows, row), span{row.to + 1, row.to + 1}, 0, 0
		case cells+w >= width && cells > 0: // One cell stays free for the cursor.
			if gap > 0 {
				row.to = gap
			}
			rows, row, cells, gap = append(rows, row), span{row.to, row.to}, 0, 0
		default:
			if row.to, cells = row.to+len(c), cells+w; c == " " {
				gap = row.to
			}
		}
	}
	rows = append(rows, row)
	return rows, sort.Search(len(rows), func(i int) bool { return rows[i].from > f.At }) - 1
}

// shown is typed text as it is drawn.
func shown(s string) string { return look.Clean(strings.ReplaceAll(s, "\t", "    ")) }

func (f *Field) moveRow(by int) {
	rows, cursor := f.rows(max(f.width, 10))
	if cursor+by < 0 || cursor+by >= len(rows) {
		return
	}
	column, to := look.Width(shown(f.Text[rows[cursor].from:f.At])), rows[cursor+by]
	for f.At = to.from; f.At < to.to && column > 0; {
		next := f.after()
		if next == to.to && next != f.lineEnd() {
			break // That offset is the next row's start.
		}
		column -= look.Width(shown(f.Text[f.At:next]))
		f.At = next
	}
}

// View draws at most height rows, and says where the cursor is in them.
func (f *Field) View(width, height int) (lines []string, x, y int) {
	f.width = width
	rows, cursor := f.rows(width)
	top := max(0, min(cursor-height/2, len(rows)-height))
	for _, r := range rows[top:min(len(rows), top+height)] {
		lines = append(lines, shown(f.Text[r.from:r.to]))
	}
	return lines, look.Width(shown(f.Text[rows[cursor].from:f.At])), cursor - top
}

// Input returns the field, for a mode that embeds it.
func (f *Field) Input() *Field { return f }

// Prompt draws a field of one line after a sign, with the placeholder while it is empty. The cursor is for a line that has a margin.
func (f *Field) Prompt(l look.Palette, sign, placeholder string, width int) (string, *tea.Cursor) {
	lines, x, _ := f.View(width, 1)
	if f.Text == "" {
		lines[0] = l.Dim(placeholder)
	}
	return l.Accent(sign+" ") + lines[0], tea.NewCursor(x+3, 0)
}
