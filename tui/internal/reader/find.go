package reader

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/yourcall-mcp/yourcall/tui/internal/field"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/mode"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// search moves the cursor to the first match as the words are typed.
type search struct {
	field.Field
	in text
	// from and top are where it began, for Esc.
	from  page.Address
	top   int
	found bool
}

// Filter asks for the list's filter. On a review the first / searches, so the second one means that.
type Filter struct{}

func (r text) openSearch() mode.Action {
	r.search = ""
	return mode.Push{Mode: &search{Field: field.Field{OneLine: true}, in: r, from: r.cursor.at, top: r.top}}
}

func (s *search) Keys() []mode.Binding {
	return []mode.Binding{
		mode.Bind("confirm", mode.Steps{mode.Close{Mode: s}, func() mode.Action { return s.in.reportMatch(s.found) }}).Footer("go there", 9),
		mode.Bind("back", mode.Steps{mode.Close{Mode: s}, s.goBack}).Footer("back", 8),
	}
}

func (s *search) Typed() mode.Action {
	r := s.in
	if s.Text == "/" {
		return mode.Steps{mode.Close{Mode: s}, r.LeaveText, Filter{}}
	}
	s.goBack()
	r.search = s.Text
	s.found = s.Text != "" && (matchesSearch(s.Text)(r.under()) || r.seekAround(1, matchesSearch(s.Text)))
	return nil
}

func (s *search) goBack() {
	r := s.in
	r.search = ""
	if i := r.page.Find(s.from); i >= 0 {
		r.goTo(i, 0)
		r.top, r.anchor = s.top, page.Address{}
	}
}

func (s *search) Panel(width, _ int) ([]string, *tea.Cursor) {
	line, cursor := s.Prompt(s.in.Palette, "/", "words to find, or / to filter the list", width-16)
	status := ""
	if s.Text != "" && !s.found {
		status = s.in.Warn("not found")
	}
	return []string{" " + look.Spread(line, status, width-2)}, cursor
}

func (r text) searchAgain(by int) mode.Action {
	return r.reportMatch(r.seekAround(by, matchesSearch(r.search)))
}

func (r text) reportMatch(found bool) mode.Action {
	switch at := r.under(); {
	case r.search == "":
	case !found && r.page.ShowsChanges:
		return mode.Say("%q is not in what changed. Press {changes} for the whole.", r.search)
	case !found:
		return mode.Say("%q is not in this thread.", r.search)
	case StartsFile(at) && at.File.Title.Folded:
		return mode.Say("It is in this folded file. Press {more} to unfold it.")
	}
	return nil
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

// jumpLabels are given out from the top of the screen down. Each is one key.
const jumpLabels = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890,./;'[]-=<>?:"{}_+!@#$%^&*()`

// jump shows a letter beside each stop on screen, and waits for one of them.
type jump struct{ *Reader }

func (j jump) Keys() []mode.Binding {
	labels := mode.Letters(jumpLabels, j.pick).Footer("the letter beside a line", 9)
	labels.Shown = "a-Z"
	return []mode.Binding{
		labels,
		mode.Pages(j.ScrollPages).Footer("page", 7),
		mode.Bind("back", mode.Close{Mode: j}).Footer("cancel", 5),
	}
}

// pick goes to the stop with that label and opens a comment there. In a range it only moves the end.
func (j jump) pick(n int) mode.Action {
	stops := j.labelled()
	if n >= len(stops) {
		return mode.Say("No line has the letter %c.", jumpLabels[n])
	}
	j.goTo(stops[n], 0)
	if at := j.under(); j.cursor.ranging() || StartsFile(at) || at.Comment != nil && isSent(at.Comment) {
		return mode.Close{Mode: j}
	}
	return mode.Steps{mode.Close{Mode: j}, j.Comment}
}

// labelled returns the indexes of the stops that have a label, in the order of [jumpLabels].
func (r *Reader) labelled() []int {
	var indexes []int
	for i, s := range r.page.Stops {
		if r.inView(s) && len(indexes) < len(jumpLabels) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (r *Reader) drawLabels(rows []string) {
	s := r.page
	for n, i := range r.labelled() {
		at := s.Stops[i]
		row := max(at.First, r.top)
		if row-r.top >= len(rows) {
			continue
		}
		column := 0
		if at.Cells > 0 {
			column = look.Clamp(r.columnOf(at, s.Lines[row])-1, 0, s.Width)
		}
		text := rows[row-r.top]
		label := s.Warn(s.Reversed(s.Bold(jumpLabels[n : n+1])))
		rows[row-r.top] = look.Pad(ansi.Cut(text, 0, column), column) + ansi.ResetStyle + label + ansi.TruncateLeft(text, column+1, "")
	}
}
