package tui

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
)

// menu is a list to pick from, narrowed by typing.
type menu struct {
	field
	title        string
	items, shown []item
	at           int
	from         mode
}

// item is a menu's row. Label and detail are outside text, and are matched; status is styled.
type item struct {
	label, detail, status string
	pick                  func(*model)
}

func (*menu) scope() scope    { return inMenu }
func (u *menu) input() *field { return &u.field }

func (m *model) openMenu(title string, items []item) *menu {
	m.saveText()
	u := &menu{field: field{oneLine: true}, title: title, items: items, shown: items, from: m.mode}
	m.mode = u
	return u
}

func (u *menu) typed(*model) {
	type match struct {
		item
		cost int
	}
	var matches []match
	for _, it := range u.items {
		if cost, ok := fuzzy(u.text, it.label+" "+it.detail); ok {
			matches = append(matches, match{it, cost})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.cost, b.cost) })
	u.shown, u.at = nil, 0
	for _, found := range matches {
		u.shown = append(u.shown, found.item)
	}
}

// fuzzy reports whether each word of query is in text, if need be with letters
// left out. A match costs less when it is whole, and when it starts a word.
func fuzzy(query, text string) (cost int, ok bool) {
	text = strings.ToLower(text)
	for _, word := range strings.Fields(strings.ToLower(query)) {
		if i := strings.Index(text, word); i >= 0 {
			if i > 0 && unicode.IsLetter(rune(text[i-1])) {
				cost++
			}
			continue
		}
		rest := text
		for _, r := range word {
			skipped, after, found := strings.Cut(rest, string(r))
			if !found {
				return 0, false
			}
			cost, rest = cost+2+len(skipped), after
		}
	}
	return cost, true
}

func (u *menu) move(by int) {
	if n := len(u.shown); n > 0 {
		u.at = (u.at + by + n) % n
	}
}

func (u *menu) pick(m *model) {
	if len(u.shown) > 0 {
		m.mode = u.from
		u.shown[u.at].pick(m)
	}
}

func (u *menu) draw(m *model, width, height int) []string {
	lines := []string{" " + m.accent(m.bold(strings.ToUpper(u.title)))}
	if len(u.shown) == 0 {
		return append(lines, "   "+m.dim("Nothing matches."))
	}
	top := clamp(u.at-(height-1)/2, 0, len(u.shown)-height+1)
	for i := top; i < min(len(u.shown), top+height-1); i++ {
		it := u.shown[i]
		line := spread(join(" ", clean(start(it.label)), m.dim(clean(it.detail))), it.status, min(width-4, 90))
		lines = append(lines, m.cursorRow(" "+line, i == u.at, width))
	}
	return lines
}

func (u *menu) panel(m *model, width, _ int) ([]string, *tea.Cursor) {
	text, x, _ := u.view(width-4, 1)
	if u.text == "" {
		text[0] = m.dim("type to narrow")
	}
	return []string{" " + m.accent("› ") + text[0]}, tea.NewCursor(x+3, 0)
}
