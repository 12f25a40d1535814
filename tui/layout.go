package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// sideBySide is the width from which the thread stands beside the list.
const sideBySide = 110

type rect struct{ x, y, width, height int }

func (r rect) holds(x, y int) bool {
	return r.x <= x && x < r.x+r.width && r.y <= y && y < r.y+r.height
}

// split divides the space between header and footer. A prompt's lines come out
// of the thread first, so that the list stays still when one opens.
func split(body rect, rows, prompt int, zoomed bool) (list, thread rect) {
	list, thread = body, body
	left := max(0, body.height-prompt)
	switch {
	case zoomed || left < 6 && body.width < sideBySide:
		list.height, thread.height = 0, left
	case body.width >= sideBySide:
		list.width = look.Clamp(body.width*42/100, 48, 84)
		thread.x, thread.width = list.width+1, body.width-list.width-1
		list.height, thread.height = left, left
	default:
		list.height = min(rows, max(3, body.height*35/100), left-4)
		thread.y, thread.height = body.y+list.height+1, left-list.height-1
	}
	return list, thread
}

// layout is where everything is, with the lines whose number decides that.
type layout struct {
	header, prompt     []string
	cursor             *tea.Cursor // within prompt
	body, list, thread rect
}

func (m *model) layout() layout {
	l := layout{header: m.header()}
	body := rect{0, len(l.header), m.Width, max(0, m.Height-len(l.header)-2)}
	if p, ok := m.modes.Top().(mode.Panel); ok && !m.editsInline() {
		l.prompt, l.cursor = p.Panel(m.Width, look.Clamp(body.height/2, 2, 12))
	}
	l.prompt = append(l.prompt, m.notices(max(1, body.height-len(l.prompt)-1))...)
	l.list, l.thread = split(body, m.resting.list.Lines(), len(l.prompt), m.resting.reader.Whole())
	l.body = body
	l.body.height = max(0, body.height-len(l.prompt))
	return l
}
