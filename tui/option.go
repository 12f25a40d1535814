package tui

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/render"
)

// card writes an option. An eliminated one shrinks to its reason; v still shows the rest.
func (s *page) card(t *state.Thread, i int) {
	o := &t.Options[i]
	// Bare labels stand together, as a list.
	if i == 0 || s.lines[len(s.lines)-1].choice != i || o.Description+o.Body+o.Reason != "" || len(o.Pros)+len(o.Cons) > 0 {
		s.gap()
	}
	first := len(s.lines)
	under := s.cardHeading(t, i)
	s.lines[first].choice = i + 1
	if o.Status != state.Eliminated || s.docs == nil {
		s.cardDetails(under, t, i)
	}
}

// cardHeading returns the indent for what follows.
func (s *page) cardHeading(t *state.Thread, i int) string {
	o := &t.Options[i]
	style, d := s.bold, s.snap.Drafts.Of(t.ID)
	staged := d != nil && slices.Contains(d.Choices, string(o.ID))
	switch {
	case o.Status == state.Eliminated:
		style = func(text string) string { return s.dim(s.struck(text)) }
	case staged || o.Status == state.Selected:
		style = func(text string) string { return s.good(s.bold(text)) }
	case t.Converged():
		style = s.dim
	}
	number := s.number(i+1, t.Choices()[i].Open)
	if t.Multi && !t.Converged() && o.Status != state.Eliminated {
		number += map[bool]string{true: s.good("[x] "), false: s.dim("[ ] ")}[staged]
	}
	under, status := spaces(cellWidth(number)), s.optionStatus(o)
	if staged && !t.Multi {
		status = join("  ", status, s.good("✎ staged"))
	} else if staged && len(d.Choices) > 1 {
		status = join("  ", status, s.good("✎ "+state.Rank(d.Choices, string(o.ID))))
	}
	label := wrap(o.Label, s.room(under), style)
	if len(label) == 0 {
		label = []string{""} // Only a file that was edited by hand lacks one.
	}
	if len(label) == 1 && cellWidth(label[0])+2+cellWidth(status) <= s.room(under) {
		label[0], status = spread(label[0], status, min(s.room(under), max(70, cellWidth(label[0]+"  "+status)))), ""
	}
	s.add(number, label[0])
	s.add(under, label[1:]...)
	if cellWidth(status) > s.room(under) {
		s.add(under, strings.Split(lipgloss.Wrap(status, s.room(under), ""), "\n")...)
	} else if status != "" {
		s.add(under, status)
	}
	if o.Reason != "" {
		s.words(under, "“"+o.Reason+"”", s.dim)
	}
	return under
}

// number is a choice's key, or the mark when Tab is on it.
func (s *page) number(n int, open bool) string {
	switch text := fmt.Sprint(n); {
	case n == s.marked:
		return s.accent(s.bold("▸"+text)) + " "
	case open:
		return s.accent(s.bold(text)) + " "
	default:
		return s.dim(text) + " "
	}
}

func (s *page) optionStatus(o *state.Option) string {
	by := " (agent)"
	if o.By == state.PersonSide {
		by = " (you)"
	}
	var status string
	switch o.Status {
	case state.Recommended:
		status = s.warn("★ recommended") + s.dim(by)
	case state.Eliminated:
		status = s.bad("✗ eliminated") + s.dim(by)
	case state.Selected:
		status = s.good("● selected") + s.dim(by)
	case state.Explored:
		status = s.dim("explored")
	default:
		if o.AddedBy == state.PersonSide {
			status = s.dim("added by you")
		}
	}
	if len(o.Feedback) > 0 {
		status = join(" ", status, s.ticks(s.snap.Delivery(o.Feedback)))
	}
	return status
}

func (s *page) cardDetails(under string, t *state.Thread, i int) {
	o, in := &t.Options[i], state.InOptionText(i+1)
	first, lines := len(s.lines), 0
	if s.words(under, o.Description, plain); len(s.lines) > first {
		lines = 1 + strings.Count(strings.TrimRight(o.Description, "\r\n"), "\n")
		s.mark(&unit{spot: spot{kind: onLines, in: in, line: 1}, lastLine: lines, text: o.Description, indent: cellWidth(under)}, first)
	}
	s.points(under, spot{kind: onLines, in: in, line: lines + 1}, o.Pros, o.Cons)
	if comments := s.comments.in(in); len(comments) > 0 {
		text := s.takeFrom(first)
		text.indent = cellWidth(under)
		s.weave("", text, comments)
	}
	s.written(under, t, state.InOption(i+1), o.Body, o.Format, nil)
}

// points adds an option's pros and cons, of which the first is at that spot.
func (s *page) points(under string, first spot, pros, cons []string) {
	l, width, margin := s.look, s.room(under), cellWidth(under)
	when := atOnce
	text := strings.Join(pros, "\n") + "\x00" + strings.Join(cons, "\n")
	if len(text) > 1024 {
		when = later
	}
	key := docKey{kind: "points", text: text, detail: fmt.Sprint(first, margin), width: width, theme: s.theme}
	b, ready := fetch(s, key, when, func() (*block, int) {
		b := l.drawPoints(first, pros, cons, width)
		for _, at := range b.stops {
			at.column, at.indent = at.column+margin, margin
		}
		return b, b.size()
	})
	if ready {
		s.copyRows(under, b, 0, len(b.lines))
	}
}

// drawPoints sets pros beside cons where each fits on a line, and otherwise one under the other.
func (l look) drawPoints(next spot, pros, cons []string, width int) *block {
	b, half := new(block), min(width/2, 34)
	beside := len(pros) > 0 && len(cons) > 0
	for i, point := range slices.Concat(pros, cons) {
		sign, room := l.good("+ "), half-2
		if i >= len(pros) {
			sign, room = l.bad("− "), width-half
		}
		rows, first := bullets(sign, []string{point}, width), len(b.lines)
		beside = beside && len(rows) == 1 && cellWidth(rows[0]) <= room
		for _, row := range rows {
			b.lines = append(b.lines, line{text: row})
		}
		u := &unit{spot: next, lastLine: next.line + strings.Count(point, "\n"), text: point}
		b.mark(u, first)
		next.line = u.lastLine + 1
	}
	if !beside {
		return b
	}
	columns := &block{lines: make([]line, max(len(pros), len(cons)))}
	for i, at := range b.stops {
		row, text := i, b.lines[i].text
		if at.cells = cellWidth(text); i >= len(pros) {
			row, at.column = i-len(pros), half
			text = pad(columns.lines[row].text, half) + text
		}
		columns.lines[row].text = text
		columns.stops = append(columns.stops, stop{at.unit, row, row})
	}
	slices.SortStableFunc(columns.stops, func(a, b stop) int { return a.first - b.first })
	return columns
}

func bullets(sign string, points []string, width int) []string {
	var lines []string
	for _, point := range points {
		prefix := sign
		for _, text := range render.Plain(point, max(1, min(readable, width-2))) {
			lines, prefix = append(lines, prefix+text), "  "
		}
	}
	return lines
}
