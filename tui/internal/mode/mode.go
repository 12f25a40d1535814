// Package mode is what the pane's shell and its modes have in common. Modes are a stack, and the top one has the keys.
// A mode reads a [Context], offers [Binding]s, and returns an [Action] for all that it wants done outside itself.
package mode

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/field"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// Mode is what the keys mean for now. It may also be a [Cover], a [Panel] or a [Typist].
type Mode interface {
	// Keys returns its rows of the key table, as they stand at this moment.
	Keys() []Binding
}

// Cover is a mode that takes the place of the list and the thread. More is a word on what is out of sight.
type Cover interface {
	Draw(width, height int) (lines []string, more string)
}

// Panel is a mode with lines of its own above the footer. The cursor, if any, is relative to them.
type Panel interface {
	Panel(width, most int) (lines []string, cursor *tea.Cursor)
}

// Typist is a mode whose field gets pastes, and the keys that no binding claims.
type Typist interface {
	Input() *field.Field
	Typed() Action
}

// Reflex is the least time in which a person sees something new and acts on it.
const Reflex = 300 * time.Millisecond

// Context is what every mode may read.
type Context struct {
	look.Palette
	Pages page.Maker
	Now   func() time.Time
	// Width and Height are the whole pane's.
	Width, Height int
	// Snap is the session of the thread under the cursor, and Inbox is nil unless it is on screen.
	// Until the queue has caught up, they are previews.
	Snap  *state.Snapshot
	Inbox *state.Inbox
	// Burst names the keys since the last pause, which one undo takes back together.
	Burst state.InBurst
	// Unsaved is set while typed text is only in memory.
	Unsaved error

	// status sums up these.
	status      present.Status
	statusSnap  *state.Snapshot
	statusInbox *state.Inbox
}

// All returns the sessions on screen.
func (c *Context) All() *state.Inbox {
	if c.Inbox != nil {
		return c.Inbox
	}
	return state.InboxOf(c.Snap)
}

// Status sums up the sessions on screen. It counts once for each change, since a frame asks often.
func (c *Context) Status() present.Status {
	if c.statusSnap != c.Snap || c.statusInbox != c.Inbox {
		c.status = present.StatusOf(c.All())
		c.statusSnap, c.statusInbox = c.Snap, c.Inbox
	}
	return c.status
}

// Find returns a thread with its session. The thread is nil for a note or a question, and both are if the session is not on screen.
func (c *Context) Find(it state.Item) present.Row {
	if snap := c.All().Of(it.Session); snap != nil {
		return present.Row{Snapshot: snap, Thread: snap.Thread(it.Thread)}
	}
	return present.Row{}
}

// NewPage starts a page for an area of that width.
func (c *Context) NewPage(width int) *page.Page {
	return c.Pages.New(c.Palette, c.Snap, width, c.Now())
}

// Stack is the open modes, of which the last has the keys. The screen under them all is not in it.
type Stack []Mode

// Top returns the mode that has the keys, or nil.
func (s Stack) Top() Mode {
	if len(s) == 0 {
		return nil
	}
	return s[len(s)-1]
}

// Without returns the stack below a mode, or all of it if the mode is not there.
func (s Stack) Without(m Mode) Stack {
	if i := slices.Index(s, m); i >= 0 {
		return slices.Clip(s[:i])
	}
	return s
}

// Is reports whether the top mode is an M.
func Is[M any](s Stack) bool {
	_, ok := s.Top().(M)
	return ok
}

// Open returns the highest mode of that type, even under others, or its zero value.
func Open[M any](s Stack) (none M) {
	for _, m := range slices.Backward(s) {
		if found, ok := m.(M); ok {
			return found
		}
	}
	return none
}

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

func (n *Narrow) Keys() []Binding {
	return []Binding{
		Bind("confirm", Close{n}).Footer("keep", 9),
		Pair("menu_down", "menu_up", n.Move),
		Bind("back", Steps{Close{n}, func() { n.Find("") }}).Footer("clear", 8),
	}
}

func (n *Narrow) Typed() Action { return func() { n.Find(n.Text) } }

func (n *Narrow) Panel(width, _ int) ([]string, *tea.Cursor) { return n.Draw(&n.Field, width) }
