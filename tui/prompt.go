package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/field"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// filtering narrows the list as the filter is typed.
type filtering struct{ field.Field }

func (*filtering) scope() scope          { return inFilter }
func (f *filtering) input() *field.Field { return &f.Field }
func (f *filtering) typed(m *model)      { m.setFilter(f.Text) }

func (m *model) openFilter() {
	f := &filtering{Field: field.Field{OneLine: true}}
	f.Set(m.threads.filter)
	m.mode, m.reading.zoomed, m.reading.filled = f, false, false
}

func (m *model) setFilter(text string) {
	if text == m.threads.filter {
		return
	}
	m.threads.filter = text
	m.searchArchive()
	if m.relist(); text != "" && len(m.threads.shown) > 0 {
		m.goTo(m.item(m.threads.shown[0]))
		m.moveToFirstNeed()
	} else if t := m.current(); t != nil && !m.snap.Needs(t) {
		m.moveToFirstNeed()
	}
}

func (m *model) filterLine(text string) string {
	of := len(m.snap.Threads)
	if m.inbox != nil {
		_, unfiltered, _ := m.inboxRows(state.Filter{})
		of = len(unfiltered)
	}
	return " " + look.Spread(m.Accent("/ ")+text, m.Dim(fmt.Sprintf("%d of %d", len(m.threads.shown), of)), m.width-2)
}

func (f *filtering) panel(m *model, width, _ int) ([]string, *tea.Cursor) {
	text, x, _ := f.View(width-16, 1)
	if f.Text == "" {
		text[0] = m.Dim("words, tag:x, is:open")
	}
	lines := []string{m.filterLine(text[0])}
	if _, err := state.ParseFilter(f.Text); err != nil {
		lines = append(lines, " "+m.Dim(look.Cut("is:open unanswered waiting owed done deferred resolved automatic", width-2)))
	}
	return lines, tea.NewCursor(x+3, 0)
}
