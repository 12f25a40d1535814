package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/hue"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// scrollTo keeps the cursor in view, with a row of context where there is room.
func (l *threadList) scrollTo(height int) {
	at, margin := l.row(), min(1, (height-1)/2)
	if height > 0 {
		l.top = look.Clamp(look.Clamp(l.top, at+margin-height+1, at-margin), 0, len(l.rows)-height)
	}
}

// inView returns the rows that show. A lane's heading stays while its threads scroll under it.
func (l *threadList) inView(height int) []row {
	top := min(l.top, len(l.rows))
	rows := slices.Clone(l.rows[top:min(len(l.rows), top+height)])
	if len(rows) > 2 && rows[0].thread != nil && !l.isAt(rows[0].thread) && rows[1].thread != nil {
		for rows[0].thread != nil {
			top--
			rows[0] = l.rows[top]
		}
	}
	return rows
}

// outOfView says how many threads lie above and below the rows that show.
func (l *threadList) outOfView(height int) string {
	heading := func(r row) bool { return r.thread == nil }
	rows, all := slices.DeleteFunc(l.inView(height), heading), slices.DeleteFunc(slices.Clone(l.rows), heading)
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
	return words + "more"
}

func (m *model) drawList(r rect) []string {
	rows := m.threads.inView(r.height)
	c, lines := columnsFor(m.Palette, m.of, rows, r.width, look.Far), make([]string, r.height)
	for i, row := range rows {
		switch t := row.thread; {
		case t != nil:
			lines[i] = m.CursorRow(threadRow(m.Palette, m.of(t), t, look.Clean(t.Title), c), m.threads.isAt(t), r.width)
		case row.group != nil:
			lines[i] = m.groupHeading(row.group, r.width)
		default:
			lines[i] = laneHeading(m.Palette, m.snap, row)
		}
	}
	return lines
}

// columns are the widths of a list's parts. Room is what title, tags and answer share.
type columns struct{ id, room, title, tags, tagCount, answer int }

// columnsFor aligns the rows. Tags give way until titles have the width wanted, or all that they need.
func columnsFor(l look.Palette, of func(*state.Thread) *state.Snapshot, rows []row, width, wanted int) columns {
	c := columns{tagCount: 3}
	for _, r := range rows {
		if r.thread != nil {
			c.id = max(c.id, len(fmt.Sprint(of(r.thread).LastThread))+1)
		}
	}
	c.room = width - c.id - 6
	firstTags := 0
	for _, r := range rows {
		if t := r.thread; t != nil {
			c.title = max(c.title, look.Width(look.Clean(t.Title)))
			c.answer = max(c.answer, look.Width(answerColumn(l, of(t), t, c.room)))
			firstTags, c.tags = max(firstTags, look.Width(tagWords(l, t, 1))), max(c.tags, look.Width(tagWords(l, t, 3)))
		}
	}
	left := func() int { return c.room - c.answer - 2*min(c.answer, 1) - c.tags - 2*min(c.tags, 1) }
	if left() < min(c.title, wanted) {
		c.tags, c.tagCount = min(firstTags, 12), 1
	}
	if left() < min(c.title, 30) {
		c.tags = 0
	}
	c.title = min(left(), max(c.title, 60))
	return c
}

func threadRow(l look.Palette, snap *state.Snapshot, t *state.Thread, title string, c columns) string {
	if t.Status != state.Open {
		title = l.Dim(title)
	}
	lead, answer := l.Glyph(snap, t)+" "+l.Dim(look.Pad(string(t.ID), c.id))+" ", answerColumn(l, snap, t, c.room)
	if c.tags == 0 {
		// With no room for columns, the answer takes the tag's place once there is one.
		return lead + look.Spread(title, cmp.Or(answer, look.Cut(tagWords(l, t, 1), 8)), min(c.room, c.title+c.answer+10))
	}
	return lead + look.Join("  ", look.Pad(title, c.title), look.Pad(tagWords(l, t, c.tagCount), c.tags), answer)
}

func laneHeading(l look.Palette, snap *state.Snapshot, r row) string {
	style, name, count := l.Dim, r.lane.String(), fmt.Sprint(r.count)
	if r.ready {
		style, name = l.Good, "Ready to check"
	} else if r.lane == state.AttentionLane {
		style = l.Accent
	} else if r.lane == state.ResolvedLane && snap.Archived > 0 {
		count += fmt.Sprintf(" (and %d archived)", snap.Archived)
	}
	if r.folded {
		count += " …"
	}
	return " " + style(l.Bold(strings.ToUpper(name))) + " " + l.Dim(count)
}

func tagWords(l look.Palette, t *state.Thread, most int) string {
	if len(t.Questions) > 0 {
		return l.Askers(t)
	}
	var tags []string
	// Where not all fit, the severity is the one to keep.
	ranked := slices.Concat(slices.DeleteFunc(slices.Clone(t.Tags), func(tag string) bool { return !hue.IsSeverity(tag) }),
		slices.DeleteFunc(slices.Clone(t.Tags), hue.IsSeverity))
	for _, tag := range ranked[:min(most, len(ranked))] {
		tags = append(tags, l.Tag(tag))
	}
	return strings.Join(tags, " ")
}

// answerColumn is a row's last column: what is staged, or how far the answer has got.
func answerColumn(l look.Palette, snap *state.Snapshot, t *state.Thread, room int) string {
	d, width := snap.Drafts.Of(t.ID), max(10, room/4)
	switch {
	case d.Flagged(t):
		return l.Warn("changed")
	case d.Staged():
		words := look.Cut("→ "+draftGist(snap, t, page.Gist(t, d.Choices, d.Status)), width-2)
		if len(d.Choices) == 0 && d.Status == "" && d.Text == "" {
			words = look.Cut("→ "+page.GistWithComments(t, d), max(width-2, 13))
		}
		if len(d.Choices) > 0 && (d.Text != "" || len(d.Comments)+len(d.Images) > 0) {
			words += " ✎"
		}
		if d.Topic != "" {
			words += " §"
		}
		return l.Good(words)
	case t.AskedBack() && !t.Unanswered():
		return l.Dim("asked back")
	case t.Team.Automatic.Decision != "" && !t.Overruled():
		return l.Dim("§ " + string(t.Team.Automatic.Decision))
	case t.Status == state.Resolved:
		if outcome, _ := t.Outcome(); t.AskedAgain != "" {
			return l.Dim("now " + string(t.AskedAgain))
		} else if t.Answer().String() != "" {
			return l.Dim(look.Cut(look.Clean(outcome), width))
		}
		return ""
	case t.Lane() != state.WaitingLane:
		return ""
	case t.Progress == state.Working:
		return l.Warn("working")
	case t.Progress == state.Done:
		return l.Good("done")
	}
	for i, m := range slices.Backward(t.Messages) {
		if m.By == state.PersonSide {
			return look.Join(" ", l.Dim(look.Cut(look.Clean(t.Answer().String()), width-3)), l.Ticks(snap.DeliveryOf(t, i)))
		}
	}
	return ""
}
