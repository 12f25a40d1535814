package tui

import (
	"cmp"
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/sahilm/fuzzy"

	"github.com/yourcall-mcp/yourcall/tui/internal/field"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// menu is a list to pick from, narrowed by typing.
type menu struct {
	field.Field
	title        string
	items, shown []item
	at           int
	from         mode
}

// item is a menu's row. Label and detail are outside text, and are matched; status is styled.
type item struct {
	label, detail, status string
	indent                int
	pick                  func(*model)
}

func (*menu) scope() scope          { return inMenu }
func (u *menu) input() *field.Field { return &u.Field }

func (m *model) openMenu(title string, items []item) *menu {
	m.saveText()
	u := &menu{Field: field.Field{OneLine: true}, title: title, items: items, shown: items, from: m.mode}
	m.mode = u
	return u
}

func (u *menu) typed(*model) {
	u.shown = narrow(u.items, u.Text)
	u.at = 0
}

// narrow returns the items that have each word of query, if need be with letters left out, best first.
func narrow(items []item, query string) []item {
	words := strings.Fields(query)
	type match struct {
		item
		score int
	}
	var matches []match
	for _, it := range items {
		if score, ok := it.score(words); ok {
			matches = append(matches, match{it, score})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	shown := make([]item, len(matches))
	for i, found := range matches {
		shown[i] = found.item
	}
	return shown
}

// score is higher the better the words match, and highest if they are the item's very label.
func (it item) score(words []string) (score int, ok bool) {
	if len(words) > 0 && strings.EqualFold(strings.Join(words, " "), it.label) {
		return math.MaxInt, true
	}
	text := []string{look.Clean(it.label + " " + it.detail)}
	for _, word := range words {
		found := fuzzy.FindNoSort(word, text)
		if len(found) == 0 {
			return 0, false
		}
		// The library takes a point for each byte that it passes over. They are given back,
		// so that a long detail costs nothing, and equal matches keep the menu's order.
		score += found[0].Score + len(text[0])
	}
	return score, true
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
	lines := []string{" " + m.Accent(m.Bold(strings.ToUpper(u.title)))}
	if len(u.shown) == 0 {
		return append(lines, "   "+m.Dim("Nothing matches."))
	}
	top := look.Clamp(u.at-(height-1)/2, 0, len(u.shown)-height+1)
	for i := top; i < min(len(u.shown), top+height-1); i++ {
		it := u.shown[i]
		line := look.Spread(look.Spaces(2*it.indent)+look.Join(" ", look.Clean(look.Beginning(it.label)), m.Dim(look.Clean(it.detail))), it.status, min(width-4, 90))
		lines = append(lines, m.CursorRow(" "+line, i == u.at, width))
	}
	return lines
}

func (u *menu) panel(m *model, width, _ int) ([]string, *tea.Cursor) {
	text, x, _ := u.View(width-4, 1)
	if u.Text == "" {
		text[0] = m.Dim("type to narrow")
	}
	return []string{" " + m.Accent("› ") + text[0]}, tea.NewCursor(x+3, 0)
}
