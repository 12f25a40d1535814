// Package menu is a list to pick from, narrowed by typing.
package menu

import (
	"cmp"
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/sahilm/fuzzy"

	"github.com/yourcall-mcp/yourcall/tui/internal/field"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
)

// Menu is the mode.
type Menu struct {
	field.Field
	look         *look.Palette
	title        string
	items, shown []Item
	at           int
}

// Item is a menu's row. Label and Detail are outside text, and are matched; Status is styled.
type Item struct {
	Label, Detail, Status string
	Indent                int
	// Pick is done once the menu has closed.
	Pick  mode.Action
	score int
}

// New returns a menu with the cursor on that item.
func New(l *look.Palette, title string, items []Item, at int) *Menu {
	return &Menu{Field: field.Field{OneLine: true}, look: l, title: title, items: items, shown: items, at: at}
}

func (u *Menu) Keys() []mode.Binding {
	return []mode.Binding{
		mode.Pair("menu_down", "menu_up", u.move).Footer("move", 5),
		mode.Bind("confirm", u.pick).Footer("pick", 9),
		mode.Bind("back", mode.Close{Mode: u}).Footer("back", 8),
	}
}

func (u *Menu) Typed() mode.Action {
	u.shown = narrow(u.items, u.Text)
	u.at = 0
	return nil
}

// narrow returns the items that have each word of query, if need be with letters left out, best first.
func narrow(items []Item, query string) []Item {
	words := strings.Fields(query)
	var shown []Item
	for _, it := range items {
		if score, ok := it.match(words); ok {
			it.score = score
			shown = append(shown, it)
		}
	}
	slices.SortStableFunc(shown, func(a, b Item) int { return cmp.Compare(b.score, a.score) })
	return shown
}

// match scores higher the better the words match, and highest if they are the item's very label.
func (it Item) match(words []string) (score int, ok bool) {
	if len(words) > 0 && strings.EqualFold(strings.Join(words, " "), it.Label) {
		return math.MaxInt, true
	}
	text := []string{look.Clean(it.Label + " " + it.Detail)}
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

func (u *Menu) move(by int) {
	if n := len(u.shown); n > 0 {
		u.at = (u.at + by + n) % n
	}
}

func (u *Menu) Draw(width, height int) (lines []string, more string) {
	l := u.look
	lines = []string{" " + l.Accent(l.Bold(strings.ToUpper(u.title)))}
	if len(u.shown) == 0 {
		return append(lines, "   "+l.Dim("Nothing matches.")), ""
	}
	top := look.Clamp(u.at-(height-1)/2, 0, len(u.shown)-height+1)
	for i := top; i < min(len(u.shown), top+height-1); i++ {
		it := u.shown[i]
		line := look.Spread(look.Spaces(2*it.Indent)+look.Join(" ", look.Clean(look.Beginning(it.Label)), l.Dim(look.Clean(it.Detail))), it.Status, min(width-4, 90))
		lines = append(lines, l.CursorRow(" "+line, i == u.at, width))
	}
	return lines, ""
}

func (u *Menu) pick() mode.Action {
	if len(u.shown) == 0 {
		return nil
	}
	return mode.Steps{mode.Close{Mode: u}, u.shown[u.at].Pick}
}

func (u *Menu) Panel(width, _ int) ([]string, *tea.Cursor) {
	line, cursor := u.Prompt(*u.look, "›", "type to narrow", width-4)
	return []string{" " + line}, cursor
}
