package page

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/body"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
)

// card writes an option. An eliminated one shrinks to its reason; v still shows the rest.
func (s *Page) card(t *state.Thread, i int) {
	o := &t.Options[i]
	// Bare labels stand together, as a list.
	if i == 0 || s.Lines[len(s.Lines)-1].Choice != i || o.Description+o.Body+o.Reason != "" || len(o.Pros)+len(o.Cons) > 0 {
		s.Gap()
	}
	first := len(s.Lines)
	s.begin(state.InOptionText(i + 1))
	under := s.cardHeading(t, i)
	s.Lines[first].Choice = i + 1
	if o.Status != state.Eliminated || s.cache == nil {
		s.cardDetails(under, t, i)
	}
}

// cardHeading returns the indent for what follows.
func (s *Page) cardHeading(t *state.Thread, i int) string {
	o := &t.Options[i]
	style, d := s.Bold, s.Snap.Drafts.Of(t.ID)
	staged := d != nil && slices.Contains(d.Choices, string(o.ID))
	switch {
	case o.Status == state.Eliminated:
		style = func(text string) string { return s.Dim(s.Struck(text)) }
	case staged || present.OptionStatus(t, o) == state.Selected:
		style = func(text string) string { return s.Good(s.Bold(text)) }
	case t.Converged():
		style = s.Dim
	}
	number := s.number(i+1, t.Choices()[i].Open)
	if t.Multi && !t.Converged() && o.Status != state.Eliminated {
		number += map[bool]string{true: s.Good("[x] "), false: s.Dim("[ ] ")}[staged]
	}
	under, status := look.Spaces(look.Width(number)), s.optionStatus(t, o)
	if staged && !t.Multi {
		status = look.Join("  ", status, s.Good("✎ staged"))
	} else if staged && len(d.Choices) > 1 {
		status = look.Join("  ", status, s.Good("✎ "+present.Rank(d.Choices, string(o.ID))))
	}
	label := look.Wrap(o.Label, s.room(under), style)
	if len(label) == 0 {
		label = []string{""} // Only a file that was edited by hand lacks one.
	}
	if len(label) == 1 && look.Width(label[0])+2+look.Width(status) <= s.room(under) {
		label[0], status = look.Spread(label[0], status, min(s.room(under), max(70, look.Width(label[0]+"  "+status)))), ""
	}
	s.Add(number, label[0])
	s.Add(under, label[1:]...)
	if look.Width(status) > s.room(under) {
		s.Add(under, strings.Split(lipgloss.Wrap(status, s.room(under), ""), "\n")...)
	} else if status != "" {
		s.Add(under, status)
	}
	if o.Reason != "" {
		s.Words(under, "“"+o.Reason+"”", s.Dim)
	}
	return under
}

// number is a choice's key, or the mark when Tab is on it.
func (s *Page) number(n int, open bool) string {
	switch text := fmt.Sprint(n); {
	case n == s.Marked:
		return s.Accent(s.Bold("▸"+text)) + " "
	case open:
		return s.Accent(s.Bold(text)) + " "
	default:
		return s.Dim(text) + " "
	}
}

func (s *Page) optionStatus(t *state.Thread, o *state.Option) string {
	by := " (agent)"
	if o.By == state.PersonSide {
		by = " (you)"
	}
	var status string
	switch present.OptionStatus(t, o) {
	case state.Recommended:
		status = s.Warn("★ recommended") + s.Dim(by)
	case state.Eliminated:
		status = s.Bad("✗ eliminated") + s.Dim(by)
	case state.Selected:
		status = s.Good("● chosen") + s.Dim(by)
	case state.Explored, present.Withdrawn:
		status = s.Dim(string(present.OptionStatus(t, o)))
	default:
		if o.AddedBy == state.PersonSide {
			status = s.Dim("added by you")
		}
	}
	if len(o.Feedback) > 0 {
		status = look.Join(s.Dim(" · "), status, s.Delivery(s.Snap.Delivery(o.Feedback)))
	}
	return status
}

func (s *Page) cardDetails(under string, t *state.Thread, i int) {
	o, in := &t.Options[i], state.InOptionText(i+1)
	first, lines := len(s.Lines), 0
	if s.Words(under, body.WithoutData(o.Description), look.Plain); len(s.Lines) > first {
		lines = 1 + strings.Count(strings.TrimRight(o.Description, "\r\n"), "\n")
		s.mark(&Part{Address: Address{Kind: OnLines, In: in, Line: 1}, LastLine: lines, Text: o.Description, Indent: look.Width(under)}, first)
		s.Stops[len(s.Stops)-1].ShowsPicture = len(t.Pictures[in]) > 0
	}
	for _, p := range t.Pictures[in] {
		s.pictureRow(under, p.Caption())
	}
	s.points(under, Address{Kind: OnLines, In: in, Line: lines + 1}, o.Pros, o.Cons)
	if comments := s.Comments.In[in]; len(comments) > 0 {
		text := s.takeFrom(first)
		text.indent = look.Width(under)
		s.weave("", text, comments)
	}
	s.written(under, t, state.InOption(i+1), o.Body, o.Format, nil)
}

// points adds an option's pros and cons, of which the first is at that address.
func (s *Page) points(under string, first Address, pros, cons []string) {
	l, width, margin := s.Palette, s.room(under), look.Width(under)
	when := atOnce
	text := strings.Join(pros, "\n") + "\x00" + strings.Join(cons, "\n")
	if len(text) > 1024 {
		when = later
	}
	key := cacheKey{kind: "points", text: text, detail: fmt.Sprint(first, margin), width: width, theme: s.Theme}
	b, ready := fetch(s, key, when, func() (*block, int) {
		b := drawPoints(l, first, pros, cons, width)
		for _, at := range b.Stops {
			at.Column, at.Indent = at.Column+margin, margin
		}
		return b, b.size()
	})
	if ready {
		s.copyRows(under, b, 0, len(b.Lines))
	}
}

// drawPoints sets pros beside cons where each fits on a line, and otherwise one under the other.
func drawPoints(l look.Palette, next Address, pros, cons []string, width int) *block {
	b, half := new(block), min(width/2, 34)
	beside := len(pros) > 0 && len(cons) > 0
	for i, point := range slices.Concat(pros, cons) {
		sign, room := l.Good("+ "), half-2
		if i >= len(pros) {
			sign, room = l.Bad("− "), width-half
		}
		rows, first := bullets(sign, []string{point}, width), len(b.Lines)
		beside = beside && len(rows) == 1 && look.Width(rows[0]) <= room
		for _, row := range rows {
			b.Lines = append(b.Lines, Line{text: row})
		}
		u := &Part{Address: next, LastLine: next.Line + strings.Count(point, "\n"), Text: point}
		b.mark(u, first)
		next.Line = u.LastLine + 1
	}
	if !beside {
		return b
	}
	columns := &block{Lines: make([]Line, max(len(pros), len(cons)))}
	for i, at := range b.Stops {
		row, text := i, b.Lines[i].text
		if at.Cells = look.Width(text); i >= len(pros) {
			row, at.Column = i-len(pros), half
			text = look.Pad(columns.Lines[row].text, half) + text
		}
		columns.Lines[row].text = text
		columns.Stops = append(columns.Stops, Stop{at.Part, row, row})
	}
	slices.SortStableFunc(columns.Stops, func(a, b Stop) int { return a.First - b.First })
	return columns
}

func bullets(sign string, points []string, width int) (lines []string) {
	for _, point := range points {
		lines = append(lines, look.Hang(sign, point, min(Readable+2, width), look.Plain)...)
	}
	return lines
}

// Chip is a choice on the bar under a thread, and where it lies for the mouse.
type Chip struct {
	Number, Row, From, To int
}

// Bar sets choices side by side. Each label is cut to most cells, but the last of a row takes what is left.
func (s *Page) Bar(t *state.Thread, choices []state.Choice, most int) (lines []string, chips []Chip) {
	const gap = "   "
	line := ""
	for i, c := range choices {
		text := s.chipText(t, c, most)
		last := i == len(choices)-1 || look.Width(line+text+gap+s.chipText(t, choices[i+1], most)) > s.Width
		if last {
			text = look.Cut(s.chipText(t, c, look.Far), s.Width-look.Width(line))
		}
		chips = append(chips, Chip{c.Number, len(lines), look.Width(line), look.Width(line + text)})
		if last {
			lines, line = append(lines, line+text), ""
		} else {
			line += text + gap
		}
	}
	return lines, chips
}

func (s *Page) chipText(t *state.Thread, c state.Choice, most int) string {
	label := look.Cut(look.Clean(c.Label), most)
	switch d := s.Snap.Drafts.Of(t.ID); {
	case d != nil && slices.Contains(d.Choices, c.Value):
		label = s.Good(s.Bold(look.Join(" ", "✎", present.Rank(d.Choices, c.Value), label)))
	case c.Option != nil && c.Option.Status == state.Eliminated:
		label = s.Dim("✗ " + s.Struck(label))
	case c.Option != nil && present.OptionStatus(t, c.Option) == state.Selected:
		label = s.Good("● " + label)
	case !c.Open:
		label = s.Dim(label)
	case c.Option != nil && c.Option.Status == state.Recommended:
		label = s.Warn("★ ") + label
	}
	return s.number(c.Number, c.Open) + label
}

// Replies writes the quick replies into the page, whole, one under the other.
func (s *Page) Replies(t *state.Thread) {
	s.Gap()
	s.begin(present.InReplies)
	d := s.Snap.Drafts.Of(t.ID)
	for _, c := range t.Offering(d).Choices()[len(t.Options):] {
		style, label := look.Plain, c.Label
		if d != nil && slices.Contains(d.Choices, c.Value) {
			style, label = s.Good, look.Join(" ", "✎", present.Rank(d.Choices, c.Value), label)
		}
		first := s.Hanging(s.number(c.Number, true), label, style)
		s.Lines[first].Choice = c.Number
	}
}

// Compare sets the options in columns, like part beside like part. Those that
// do not fit are reached sideways.
func (s *Page) Compare(t *state.Thread) {
	const gap, narrowest = 3, 17
	across := look.Clamp((s.Width+gap)/(narrowest+gap), 1, len(t.Options))
	column := min((s.Width+gap)/across-gap, 60)
	s.Stride = column + gap
	undrafted := &state.Snapshot{Session: s.Snap.Session, Drafts: new(state.Drafts)}
	base := Page{Palette: s.Palette, bodyStyle: s.bodyStyle, maker: s.maker, Snap: undrafted, Width: column}
	key := cacheKey{kind: "compare", text: fmt.Sprintf("%p", t)}
	s.cached("", key, "", func(int) []string {
		columns := slices.Repeat([]Page{base}, len(t.Options))
		for _, part := range []func(*Page, int){
			func(c *Page, i int) { c.cardHeading(t, i) },
			func(c *Page, i int) { c.Words("", t.Options[i].Description, look.Plain) },
			func(c *Page, i int) { c.Add("", bullets(c.Good("+ "), t.Options[i].Pros, column)...) },
			func(c *Page, i int) { c.Add("", bullets(c.Bad("− "), t.Options[i].Cons, column)...) },
			func(c *Page, i int) { c.Body("", t.Options[i].Body, t.Options[i].Format) },
		} {
			before, height := len(columns[0].Lines), 0
			for i := range columns {
				part(&columns[i], i)
				height = max(height, len(columns[i].Lines))
			}
			for i := 0; i < len(columns) && height > before; i++ {
				columns[i].Add("", make([]string, height+1-len(columns[i].Lines))...)
			}
		}
		lines := make([]string, max(0, len(columns[0].Lines)-1))
		for y := range lines {
			// A wide diagram widens its column.
			cells := lists.Map(columns, func(c Page) string { return look.Pad(c.Lines[y].prefix+c.Lines[y].text, max(column, c.Wide)) })
			lines[y] = strings.Join(cells, base.Faint(" │ "))
		}
		return lines
	})
}
