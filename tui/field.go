package tui

import (
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/state"
)

// field is a text being typed. It holds tabs and line breaks as they came,
// which the bubbles textarea does not.
type field struct {
	text    string
	at      int // the cursor, as a byte offset
	oneLine bool
	// killed is what the last deletion of a word or a line took, for Ctrl-y.
	killed string
	width  int // as last drawn, for moving up and down
}

func (f *field) set(text string) {
	if f.at == len(f.text) || f.at > len(text) || f.text[:f.at] != text[:f.at] {
		f.at = len(text)
	}
	f.text = text
}

// insert reports false, and changes nothing, if the text would be too long to save.
func (f *field) insert(s string) bool {
	s = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(s, "\uFFFD"))
	if f.oneLine {
		s = strings.NewReplacer("\n", " ", "\t", " ").Replace(strings.TrimRight(s, "\n"))
	}
	if len(f.text)+len(s) > state.MaxText {
		return false
	}
	f.text, f.at = f.text[:f.at]+s+f.text[f.at:], f.at+len(s)
	return true
}

// edit handles the keys of a line editor, and reports whether key was one.
func (f *field) edit(key tea.KeyPressMsg) bool {
	switch key.String() {
	case "left", "ctrl+b":
		f.at = f.before()
	case "right", "ctrl+f":
		f.at = f.after()
	case "alt+left", "ctrl+left", "alt+b":
		f.at = f.wordBefore()
	case "alt+right", "ctrl+right", "alt+f":
		f.at = f.wordAfter()
	case "home", "ctrl+a":
		f.at = f.lineStart(f.at)
	case "end", "ctrl+e":
		f.at = f.lineEnd(f.at)
	case "up":
		f.moveRow(-1)
	case "down":
		f.moveRow(1)
	case "backspace", "shift+backspace", "ctrl+h":
		f.cut(f.before(), f.at)
	case "delete", "ctrl+d":
		f.cut(f.at, f.after())
	case "ctrl+w", "alt+backspace", "ctrl+backspace":
		f.killed = f.cut(f.wordBefore(), f.at)
	case "ctrl+u":
		f.killed = f.cut(f.lineStart(f.at), f.at)
	case "ctrl+k":
		f.killed = f.cut(f.at, max(f.lineEnd(f.at), f.after()))
	case "ctrl+y":
		f.insert(f.killed)
	case "tab":
		f.insert("\t")
	default:
		if key.Text == "" || key.Mod&(tea.ModAlt|tea.ModCtrl) != 0 {
			return false
		}
		f.insert(key.Text)
	}
	return true
}

func (f *field) cut(from, to int) string {
	taken := f.text[from:to]
	f.text, f.at = f.text[:from]+f.text[to:], from
	return taken
}

func (f *field) lineStart(at int) int { return strings.LastIndexByte(f.text[:at], '\n') + 1 }

func (f *field) lineEnd(at int) int {
	if i := strings.IndexByte(f.text[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(f.text)
}

func (f *field) after() int { return f.at + len(firstCluster(f.text[f.at:])) }

// before finds the previous character's start by walking up to it: clusters cannot be read backwards.
func (f *field) before() int {
	at := runeStart(f.text, max(0, f.at-256))
	for {
		next := at + len(firstCluster(f.text[at:]))
		if next >= f.at {
			return at
		}
		at = next
	}
}

func (f *field) wordBefore() int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(f.text[:f.at], unicode.IsSpace), notSpace))
}

func (f *field) wordAfter() int {
	return len(f.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(f.text[f.at:], unicode.IsSpace), notSpace))
}

func notSpace(r rune) bool { return !unicode.IsSpace(r) }

func firstCluster(s string) string {
	cluster, _ := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	return cluster
}

func runeStart(s string, at int) int {
	for at > 0 && at < len(s) && !utf8.RuneStart(s[at]) {
		at--
	}
	return at
}

// span is one row of the wrapped text, as byte offsets.
type span struct{ from, to int }

// rows wraps the text near the cursor, and returns the cursor's row. What lies
// far off is left out, so that a long paste does not slow the keys.
func (f *field) rows(width int) (rows []span, cursor int) {
	const reach = 8 << 10
	// The window moves in steps, or the rows of one long line would shift with every key.
	from := runeStart(f.text, max(0, f.at/reach-1)*reach)
	end := runeStart(f.text, min(len(f.text), f.at+reach))
	row, cells, gap := span{from, from}, 0, 0
	for row.to < end {
		c := firstCluster(f.text[row.to:end])
		w := cellWidth(shown(c))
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
	for i, r := range rows {
		if r.from <= f.at {
			cursor = i
		}
	}
	return rows, cursor
}

// shown is typed text as it is drawn.
func shown(s string) string { return clean(strings.ReplaceAll(s, "\t", "    ")) }

func (f *field) moveRow(by int) {
	rows, cursor := f.rows(max(f.width, 10))
	if cursor+by < 0 || cursor+by >= len(rows) {
		return
	}
	column, to := cellWidth(shown(f.text[rows[cursor].from:f.at])), rows[cursor+by]
	for f.at = to.from; f.at < to.to && column > 0; {
		next := f.after()
		if next == to.to && next != f.lineEnd(f.at) {
			break // That offset is the next row's start.
		}
		column -= cellWidth(shown(f.text[f.at:next]))
		f.at = next
	}
}

// view draws at most height rows, and says where the cursor is in them.
func (f *field) view(width, height int) (lines []string, x, y int) {
	f.width = width
	rows, cursor := f.rows(width)
	top := max(0, min(cursor-height/2, len(rows)-height))
	for _, r := range rows[top:min(len(rows), top+height)] {
		lines = append(lines, shown(f.text[r.from:r.to]))
	}
	return lines, cellWidth(shown(f.text[rows[cursor].from:f.at])), cursor - top
}
