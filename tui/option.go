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
		s.cardDetails(under, o)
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
	number := s.number(i+1, o.Status != state.Eliminated && !t.Converged())
	if t.Multi && !t.Converged() && o.Status != state.Eliminated {
		number += map[bool]string{true: s.good("[x] "), false: s.dim("[ ] ")}[staged]
	}
	under, status := spaces(cellWidth(number)), s.optionStatus(o)
	if staged && !t.Multi {
		status = join("  ", status, s.good("✎ staged"))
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

func (s *page) cardDetails(under string, o *state.Option) {
	s.words(under, o.Description, plain)
	s.points(under, o.Pros, o.Cons)
	s.body(under, o.Body, o.Format, nil)
}

// points sets pros beside cons where each fits on a line, and otherwise one under the other.
func (s *page) points(under string, pros, cons []string) {
	l := s.look
	draw := func(width int) render.Doc {
		half := min(width/2, 34)
		good, bad := bullets(l.good("+ "), pros, width), bullets(l.bad("− "), cons, width)
		wider := func(than int) func(string) bool { return func(line string) bool { return cellWidth(line) > than } }
		if len(good) == 0 || slices.ContainsFunc(good, wider(half-2)) || slices.ContainsFunc(bad, wider(width-half)) {
			return render.Doc{Lines: append(good, bad...)}
		}
		good = fit(good, max(len(good), len(bad)))
		for i := range bad {
			good[i] = pad(good[i], half) + bad[i]
		}
		return render.Doc{Lines: good}
	}
	if text := strings.Join(pros, "\n") + "\x00" + strings.Join(cons, "\n"); len(text) > 1024 {
		s.cached(under, docKey{kind: "points", text: text}, 0, "", draw)
	} else {
		s.add(under, draw(s.room(under)).Lines...)
	}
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
