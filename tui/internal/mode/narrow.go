package mode

import (
	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/tui/internal/field"
)

// Narrow is the mode of a field that narrows a list as it is typed. Enter keeps what it finds, and Esc clears it.
type Narrow struct {
	field.Field
	Find func(query string)
	Move func(by int)
	// Draw returns the lines of its panel, whose first has the field.
	Draw func(f *field.Field, width int) ([]string, *tea.Cursor)
}

// Open returns the action that starts narrowing, from that query.
func (n *Narrow) Open(query string) Action {
	n.OneLine = true
	n.Set(query)
	return Push{n}
}

// Keys implements [Mode].
func (n *Narrow) Keys() []Binding {
	return []Binding{
		Bind("confirm", "enter", Close{n}).Footer("Enter keep", 9),
		Pair("menu_down", "down", "menu_up", "up", n.Move),
		Bind("back", "esc", Steps{Close{n}, func() { n.Find("") }}).Footer("Esc clear", 8),
	}
}

// Typed implements [Typist].
func (n *Narrow) Typed() Action { return func() { n.Find(n.Text) } }

// Panel implements [Panel].
func (n *Narrow) Panel(width, _ int) ([]string, *tea.Cursor) { return n.Draw(&n.Field, width) }
