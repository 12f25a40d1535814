package reader

import (
	"slices"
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
		mode.Bind("confirm", mode.Steps{mode.Close{Mode: s}, func() mode.Action { return s.in.reportMatch(s.found, 1) }}).Footer("go there", 9),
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
	s.found = s.Text != "" && (r.matchesSearch()(r.under()) || r.seekAround(1, r.matchesSearch()))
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
	} else if s.found && s.in.onStop() && !matcher(s.Text)(s.in.under().Text) {
		status = s.in.Dim("in this file")
	}
	return []string{" " + look.Spread(line, status, width-2)}, cursor
}

func (r text) searchAgain(by int) mode.Action {
	return r.reportMatch(r.seekAround(by, r.matchesSearch()), by)
}

// reportMatch says why there is no match, or unfolds the file that has it. By is the way that the search went.
func (r text) reportMatch(found bool, by int) mode.Action {
	switch at := r.under(); {
	case r.search == "":
	case !found && r.page.ShowsChanges:
		return mode.Say("%q is not in what changed. Press {changes} for the whole.", r.search)
	case !found:
		return mode.Say("%q is not in this thread.", r.search)
	case StartsFile(at) && at.File.Title.Folded:
		if line, has := r.matchInFile(at.File, by); has {
			r.setFolded(at.File, new(false))
			r.cursor.at, r.cursor.seek = line, ifAway
		}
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

func (r text) matchesSearch() func(page.Stop) bool {
	has := matcher(r.search)
	return func(s page.Stop) bool {
		if StartsFile(s) && s.File.Title.Folded && !has(s.Text) {
			_, found := r.matchInFile(s.File, 1)
			return found
		}
		return has(s.Text)
	}
}

func matcher(words string) func(text string) bool {
	fold := folding(words)
	return func(text string) bool { return strings.Contains(fold(text), words) }
}

// matchInFile returns the first or the last match among the lines that a folded file would show.
func (r text) matchInFile(l *page.Listing, by int) (page.Address, bool) {
	has, each := matcher(r.search), slices.All[[]page.Stop]
	if by < 0 {
		each = slices.Backward
	}
	for _, s := range each(l.Parts(r.Openings[l.ID()])) {
		if has(s.Text) {
			return s.Address, true
		}
	}
	return page.Address{}, false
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
	if at := j.under(); j.cursor.ranging() || at.Comment != nil && isSent(at.Comment) {
		return mode.Close{Mode: j}
	}
	return mode.Steps{mode.Close{Mode: j}, text(j).enter}
}

// labelled returns the indexes of the stops that have a label, in the order of [jumpLabels].
func (r *Reader) labelled() []int {
	var indexes []int
	from, to := r.page.Within(r.top, r.height)
	for i := from; i < to; i++ {
		if r.inView(r.page.Stops[i]) && len(indexes) < len(jumpLabels) {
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
		column := r.marginOf(at, row)
		if at.Cells > 0 {
			column = look.Clamp(r.columnOf(at, s.Lines[row])-1, 0, s.Width)
		}
		text := rows[row-r.top]
		label := s.Warn(s.Reversed(s.Bold(jumpLabels[n : n+1])))
		rows[row-r.top] = look.Pad(ansi.Cut(text, 0, column), column) + ansi.ResetStyle + label + ansi.TruncateLeft(text, column+1, "")
	}
}
