package list

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/hue"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// Draw returns the lines that show.
func (l *List) Draw(width, height int) []string {
	lines := l.inView(height)
	rows := lists.Map(lists.Where(lines, func(n line) bool { return n.isRow() && !n.quiet() }), func(n line) present.Row { return l.Rows[n.row] })
	c, drawn := columnsFor(l.Palette, rows, width), make([]string, height)
	for i, n := range lines {
		switch {
		case n.quiet():
			drawn[i] = l.CursorRow(l.quietLine(n.section.Group, width-3), n.isRow() && l.Rows[n.row].Item() == l.Cursor, width)
		case !n.heading:
			r := l.Rows[n.row]
			drawn[i] = l.CursorRow(threadRow(l.Palette, r, look.Clean(l.words(r)), c), r.Item() == l.Cursor, width)
		case n.section.Group != nil:
			drawn[i] = l.groupHeading(n.section.Group, width)
		default:
			drawn[i] = laneHeading(l.Palette, l.Snap, n.section, n.folded)
		}
	}
	return drawn
}

// More says how many threads lie above and below the lines that show.
func (l *List) More(height int) string {
	rows, all := lists.Where(l.inView(height), line.isRow), lists.Where(l.lines, line.isRow)
	if len(rows) == 0 || len(rows) == len(all) {
		return ""
	}
	above, words := slices.Index(all, rows[0]), ""
	if above > 0 {
		words = fmt.Sprintf("↑ %d ", above)
	}
	if below := len(all) - above - len(rows); below > 0 {
		words += fmt.Sprintf("↓ %d ", below)
	}
	return l.Dim(words + "more")
}

// FilterLine draws the filter, with how many threads it finds.
func (l *List) FilterLine(filter string) string {
	of := len(l.Snap.Threads)
	if l.Inbox != nil {
		of = len(present.ListOf(l.Inbox, state.Filter{}, l.Cursor).Rows)
	}
	return " " + look.Spread(filter, l.Dim(fmt.Sprintf("%d of %d", len(l.Rows), of)), l.Width-2)
}

// Print adds the lanes of a page's session to it, whole.
func Print(s *page.Page) {
	all := present.ListOf(state.InboxOf(s.Snap), state.Filter{}, state.Item{})
	c := columnsFor(s.Palette, all.Rows, s.Width)
	// There is no cursor to bring up a title whole, so a long one goes on below.
	room := c.title
	if c.tags == 0 {
		room = min(room, c.room-10)
	}
	for _, lane := range all.Sections {
		if len(lane.Rows) > 0 {
			s.Gap()
			s.Add("", look.Cut(laneHeading(s.Palette, s.Snap, &lane, false), s.Width))
		}
		for _, r := range lane.Rows {
			title := append(look.Wrap(r.Title, room, look.Plain), "")
			s.Add("", look.Cut("  "+threadRow(s.Palette, r, title[0], c), s.Width))
			s.Add(look.Spaces(c.id+5), title[1:max(1, len(title)-1)]...)
		}
	}
}

// columns are the widths of a list's parts. Room is what title, tags and answer share.
type columns struct{ id, room, title, tags, tagCount, answer int }

// columnsFor aligns the rows. Tags give way until titles have all that they need.
func columnsFor(l look.Palette, rows []present.Row, width int) columns {
	c := columns{tagCount: 3}
	for _, r := range rows {
		c.id = max(c.id, len(fmt.Sprint(r.Snapshot.LastThread))+1)
	}
	c.room = width - c.id - 6
	firstTags := 0
	for _, r := range rows {
		c.title = max(c.title, look.Width(look.Clean(r.Title)), look.Width(look.Clean(r.Line())))
		c.answer = max(c.answer, look.Width(answerColumn(l, r, c.room)))
		firstTags, c.tags = max(firstTags, look.Width(tagWords(l, r.Thread, 1))), max(c.tags, look.Width(tagWords(l, r.Thread, 3)))
	}
	left := func() int { return c.room - c.answer - 2*min(c.answer, 1) - c.tags - 2*min(c.tags, 1) }
	if left() < c.title {
		c.tags, c.tagCount = min(firstTags, 12), 1
	}
	if left() < min(c.title, 30) {
		c.tags = 0
	}
	c.title = min(left(), max(c.title, 60))
	return c
}

func threadRow(l look.Palette, r present.Row, title string, c columns) string {
	if r.Status != state.Open && !r.Prompting() {
		title = l.Dim(title)
	}
	lead, answer := l.Glyph(r.Mark())+" "+l.Dim(look.Pad(string(r.ID), c.id))+" ", answerColumn(l, r, c.room)
	if c.tags == 0 {
		// With no room for columns, the answer takes the tag's place once there is one.
		return lead + look.Spread(title, cmp.Or(answer, look.Cut(tagWords(l, r.Thread, 1), 8)), min(c.room, c.title+c.answer+10))
	}
	return lead + look.Join("  ", look.Pad(title, c.title), look.Pad(tagWords(l, r.Thread, c.tagCount), c.tags), answer)
}

func tagWords(l look.Palette, t *state.Thread, most int) string {
	if len(t.Questions) > 0 {
		return l.Askers(t)
	}
	ranked := lists.Ahead(t.Tags, hue.IsSeverity) // Where not all fit, the severity is the one to keep.
	return strings.Join(lists.Map(ranked[:min(most, len(ranked))], l.Tag), " ")
}

func laneHeading(l look.Palette, snap *state.Snapshot, s *present.Section, folded bool) string {
	style, count := l.Dim, fmt.Sprint(len(s.Rows))
	switch {
	case s.Lane == present.ToCheckLane:
		style = l.Good
	case s.Lane == present.AttentionLane:
		style = l.Accent
	case s.Lane == present.ResolvedLane && snap.Archived > 0:
		count += fmt.Sprintf(" (and %d archived)", snap.Archived)
	}
	if folded {
		count += " …"
	}
	return " " + style(l.Bold(strings.ToUpper(s.Lane.String()))) + " " + l.Dim(count)
}

func (l *List) groupHeading(g *present.Group, width int) string {
	style := l.Dim
	if g.Warns() {
		style = l.Warn
	}
	about := style(look.Clean(g.About(l.Now())))
	about = look.Join(l.Faint(" · "), about, l.Good(g.Loose))
	name := look.Cut(look.Clean(g.Name), max(width/2, width-look.Width(about)-4))
	return " " + l.withTask(l.Accent(l.Bold(name))+"  "+about, g, width-2)
}

func (l *List) quietLine(g *present.Group, width int) string {
	about := look.Clean(g.About(l.Now()))
	name := look.Cut(look.Clean(g.Name), max(width/3, width-look.Width(about)-2))
	return l.withTask(l.Dim(name+"  "+about), g, width)
}

// withTask adds to a heading what the agent was told to do, where there is room for some of it.
func (l *List) withTask(heading string, g *present.Group, width int) string {
	if room := width - look.Width(heading) - 3; room >= 8 && g.Task() != "" {
		return heading + l.Faint(" · ") + l.Dim(look.Cut(look.Clean(g.Task()), room))
	}
	return look.Cut(heading, width)
}

// words are those of a row. In a session's own list no heading has an agent's prompt, so its thread keeps its title.
func (l *List) words(r present.Row) string {
	if l.Inbox != nil || r.Prompting() {
		return r.Line()
	}
	return r.Title
}

// answerColumn is a row's last column: what is staged, or how far the answer has got.
func answerColumn(l look.Palette, r present.Row, room int) string {
	g, width := r.Gist(), max(10, room/4)
	words := look.Clean(g.Short)
	switch mark := r.Mark(); {
	case mark == present.Staged && r.Draft().KeptBack:
		return l.Dim(words)
	case mark == present.Staged:
		if d := r.Draft(); len(d.Choices) == 0 && d.Status == "" && d.Text == "" {
			width = max(width, 15) // A count of comments says nothing once it is cut.
		}
		words = look.Cut("→ "+words, width-2)
		if g.More {
			words += " …"
		}
		return l.Good(words)
	case mark == present.Held, mark == present.Working, mark == present.Done:
		return l.OfMark(mark)(words)
	case r.AskedAgain != "" || r.AskedBack():
		return l.Dim(words) // These are our own words, and short.
	case mark == present.Waiting && room >= 50:
		return look.Join(l.Dim(" · "), l.Dim(look.Cut(words, max(10, width-9))), l.Delivery(g.Delivery))
	}
	return l.Dim(look.Cut(words, width))
}
