package tui

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/tui/internal/field"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// searching moves the cursor to the first match as the words are typed.
type searching struct {
	field.Field
	// from and top are where it began, for Esc.
	from  page.Address
	top   int
	found bool
}

func (*searching) scope() scope          { return inSearch }
func (s *searching) input() *field.Field { return &s.Field }

func (m *model) openSearch() {
	m.mode = &searching{Field: field.Field{OneLine: true}, from: m.reading.cursor.at, top: m.reading.top}
	m.reading.search = ""
}

func (s *searching) typed(m *model) {
	r := &m.reading
	if s.Text == "/" { // On a review the first / searches, so the second one filters the list.
		r.cursor, r.search = textCursor{}, ""
		m.openFilter()
		return
	}
	s.goBack(r)
	if r.search = s.Text; s.Text != "" {
		s.found = matchesSearch(s.Text)(r.under()) || r.seekAround(1, matchesSearch(s.Text))
	}
}

func (s *searching) goBack(r *reading) {
	if i := r.page.Find(s.from); i >= 0 {
		r.goTo(i, 0)
		r.top, r.anchor = s.top, page.Address{}
	}
}

func (s *searching) cancel(m *model) {
	m.browse()
	m.reading.search = ""
	s.goBack(&m.reading)
}

func (s *searching) confirm(m *model) {
	if m.browse(); s.Text != "" {
		m.reportMatch(s.found)
	}
}

func (m *model) searchAgain(by int) {
	if r := &m.reading; r.search == "" {
		m.say("Press / to search first.")
	} else {
		m.reportMatch(r.seekAround(by, matchesSearch(r.search)))
	}
}

func (m *model) reportMatch(found bool) {
	r := &m.reading
	switch at := r.under(); {
	case !found && r.page.ShowsChanges:
		m.say("%q is not in what changed. Press d for the whole.", r.search)
	case !found:
		m.say("%q is not in this thread.", r.search)
	case at.Kind == page.OnFile && at.File.Title.Folded:
		m.say("It is in this folded file. Press + to unfold it.")
	}
}

// folding ignores case, unless the words have a capital.
func folding(words string) func(string) string {
	if strings.ContainsFunc(words, unicode.IsUpper) {
		return look.Plain
	}
	return strings.ToLower
}

func matchesSearch(words string) func(page.Stop) bool {
	fold := folding(words)
	matches := func(text string) bool { return strings.Contains(fold(text), words) }
	return func(s page.Stop) bool {
		return matches(s.Text) || s.Kind == page.OnFile && s.File.Title.Folded && s.File.Contains(matches)
	}
}

// markMatches picks out the words in a row.
func markMatches(l look.Palette, row, words string) string {
	text := folding(words)(ansi.Strip(row))
	for from := 0; ; {
		i := strings.Index(text[from:], words)
		if i < 0 {
			return row
		}
		column := look.Width(text[:from+i])
		row = look.Restyle(row, column, column+look.Width(words), func(s string) string { return l.Warn(l.Reversed(s)) })
		from += i + len(words)
	}
}

func (s *searching) panel(m *model, width, _ int) ([]string, *tea.Cursor) {
	text, x, _ := s.View(width-16, 1)
	status := ""
	if s.Text == "" {
		text[0] = m.Dim("words to find, or / to filter the list")
	} else if !s.found {
		status = m.Warn("not found")
	}
	return []string{" " + look.Spread(m.Accent("/ ")+text[0], status, width-2)}, tea.NewCursor(x+3, 0)
}
