package tui

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// searching moves the cursor to the first match as the words are typed.
type searching struct {
	field
	// from and top are where it began, for Esc.
	from  spot
	top   int
	found bool
}

func (*searching) scope() scope    { return inSearch }
func (s *searching) input() *field { return &s.field }

func (m *model) openSearch() {
	m.mode = &searching{field: field{oneLine: true}, from: m.reading.cursor.at, top: m.reading.top}
	m.reading.search = ""
}

func (s *searching) typed(m *model) {
	r := &m.reading
	if s.text == "/" { // On a review the first / searches, so the second one filters the list.
		r.cursor, r.search = textCursor{}, ""
		m.openFilter()
		return
	}
	s.goBack(r)
	if r.search = s.text; s.text != "" {
		s.found = matchesSearch(s.text)(r.under()) || r.seekAround(1, matchesSearch(s.text))
	}
}

func (s *searching) goBack(r *reading) {
	if i := r.page.find(s.from); i >= 0 {
		r.goTo(i, 0)
		r.top, r.anchor = s.top, spot{}
	}
}

func (s *searching) cancel(m *model) {
	m.browse()
	m.reading.search = ""
	s.goBack(&m.reading)
}

func (s *searching) confirm(m *model) {
	if m.browse(); s.text != "" {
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
	case !found && r.page.showsChanges:
		m.say("%q is not in what changed. Press d for the whole.", r.search)
	case !found:
		m.say("%q is not in this thread.", r.search)
	case at.kind == onFile && at.file.title.folded:
		m.say("It is in this folded file. Press + to unfold it.")
	}
}

// folding ignores case, unless the words have a capital.
func folding(words string) func(string) string {
	if strings.ContainsFunc(words, unicode.IsUpper) {
		return plain
	}
	return strings.ToLower
}

func matchesSearch(words string) func(stop) bool {
	fold := folding(words)
	matches := func(text string) bool { return strings.Contains(fold(text), words) }
	return func(s stop) bool {
		return matches(s.text) || s.kind == onFile && s.file.title.folded && s.file.contains(matches)
	}
}

// markMatches picks out the words in a row.
func (l look) markMatches(row, words string) string {
	text := folding(words)(ansi.Strip(row))
	for from := 0; ; {
		i := strings.Index(text[from:], words)
		if i < 0 {
			return row
		}
		column := cellWidth(text[:from+i])
		row = restyle(row, column, column+cellWidth(words), func(s string) string { return l.warn(l.reversed(s)) })
		from += i + len(words)
	}
}

func (s *searching) panel(m *model, width, _ int) ([]string, *tea.Cursor) {
	text, x, _ := s.view(width-16, 1)
	status := ""
	if s.text == "" {
		text[0] = m.dim("words to find, or / to filter the list")
	} else if !s.found {
		status = m.warn("not found")
	}
	return []string{" " + spread(m.accent("/ ")+text[0], status, width-2)}, tea.NewCursor(x+3, 0)
}
