package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
)

// scrollTo keeps the cursor in view, with a row of context where there is room.
func (l *threadList) scrollTo(height int) {
	at, margin := l.row(), min(1, (height-1)/2)
	if height > 0 {
		l.top = clamp(clamp(l.top, at+margin-height+1, at-margin), 0, len(l.rows)-height)
	}
}

// inView returns the rows that show. A lane's heading stays while its threads scroll under it.
func (l *threadList) inView(height int) []row {
	top := min(l.top, len(l.rows))
	rows := slices.Clone(l.rows[top:min(len(l.rows), top+height)])
	if len(rows) > 2 && rows[0].thread != nil && rows[0].thread.ID != l.cursor && rows[1].thread != nil {
		for rows[0].thread != nil {
			top--
			rows[0] = l.rows[top]
		}
	}
	return rows
}

// outOfView says how many threads lie above and below the rows that show.
func (l *threadList) outOfView(height int) string {
	rows := slices.DeleteFunc(l.inView(height), func(r row) bool { return r.thread == nil })
	if len(rows) == 0 || len(rows) == len(l.shown) {
		return ""
	}
	above, words := slices.Index(l.shown, rows[0].thread), ""
	if above > 0 {
		words = fmt.Sprintf("↑ %d ", above)
	}
	if below := len(l.shown) - above - len(rows); below > 0 {
		words += fmt.Sprintf("↓ %d ", below)
	}
	return words + "more"
}

func (m *model) drawList(r rect) []string {
	return fit(m.drawRows(m.snap, m.threads.inView(r.height), m.threads.cursor, r.width), r.height)
}

// drawRows aligns tags and answers in columns. Titles have first call on the width.
func (l look) drawRows(snap *state.Snapshot, rows []row, cursor state.ThreadID, width int) []string {
	idWidth := len(fmt.Sprint(snap.LastThread)) + 1
	room := width - idWidth - 6
	var titles, answers, firstTags, allTags int
	for _, r := range rows {
		if t := r.thread; t != nil {
			titles = max(titles, cellWidth(clean(t.Title)))
			answers = max(answers, cellWidth(l.standing(snap, t, max(9, room/4))))
			firstTags, allTags = max(firstTags, cellWidth(l.tags(t, 1))), max(allTags, cellWidth(l.tags(t, 3)))
		}
	}
	column := func(w int) int { return w + 2*min(w, 1) }
	tags, tagCount := allTags, 3
	if room-column(answers)-column(tags) < min(titles, 48) {
		tags, tagCount = min(firstTags, 10), 1
	}
	if room-column(answers)-column(tags) < min(titles, 24) {
		tags = 0
	}
	titles = min(room-column(answers)-column(tags), max(titles, 60))

	lines := make([]string, len(rows))
	for i, r := range rows {
		t := r.thread
		if t == nil {
			lines[i] = l.laneHeading(snap, r)
			continue
		}
		title := pad(clean(t.Title), titles)
		if t.Status != state.Open {
			title = l.dim(title)
		}
		line := l.glyph(snap, t) + " " + l.dim(pad(string(t.ID), idWidth)) + " " + title
		if tags > 0 {
			line += "  " + pad(l.tags(t, tagCount), tags)
		}
		if answers > 0 {
			line += "  " + l.standing(snap, t, max(9, room/4))
		}
		if lines[i] = "  " + line; t.ID == cursor {
			lines[i] = l.selected(" "+l.accent("▸")+line, width)
		}
	}
	return lines
}

func (l look) laneHeading(snap *state.Snapshot, r row) string {
	style, count := l.dim, fmt.Sprint(r.count)
	if r.lane == state.AttentionLane {
		style = l.accent
	} else if r.lane == state.ResolvedLane && snap.Archived > 0 {
		count += fmt.Sprintf(" (and %d archived)", snap.Archived)
	}
	return " " + style(l.bold(strings.ToUpper(r.lane.String()))) + " " + l.dim(count)
}

func (l look) tags(t *state.Thread, most int) string {
	var tags []string
	for _, tag := range t.Tags[:min(most, len(t.Tags))] {
		tags = append(tags, l.tag(tag))
	}
	return strings.Join(tags, " ")
}

func (l look) glyph(snap *state.Snapshot, t *state.Thread) string {
	switch d := snap.Drafts.Of(t.ID); {
	case d.Flagged(t):
		return l.warn(l.bold("!"))
	case d.Staged():
		return l.good("✎")
	case t.Unanswered():
		return l.accent("●")
	case t.Status == state.Deferred:
		return l.dim("◌")
	case t.Status == state.Resolved:
		return l.dim("·")
	case t.Progress == state.Working:
		return l.warn("◐")
	case t.Progress == state.Done:
		return l.good("◆")
	}
	return l.dim("○")
}

// standing is a row's last column: what is staged, or how far the answer has got.
func (l look) standing(snap *state.Snapshot, t *state.Thread, width int) string {
	d := snap.Drafts.Of(t.ID)
	switch {
	case d.Flagged(t):
		return l.warn("changed")
	case d.Staged():
		words := cut("→ "+gist(t, d.Choices, d.Status), width-2)
		if len(d.Choices) > 0 && (d.Text != "" || len(d.Comments)+len(d.Images) > 0) {
			words += " ✎"
		}
		return l.good(words)
	case t.Lane() != state.WaitingLane:
		return ""
	case t.Progress == state.Working:
		return l.warn("working")
	case t.Progress == state.Done:
		return l.good("done")
	}
	for _, m := range slices.Backward(t.Messages) {
		if m.By == state.PersonSide {
			return join(" ", l.dim(cut(gist(t, m.Choices, m.Status), width-3)), l.ticks(snap.Delivery(m.Feedback)))
		}
	}
	return ""
}

// gist is an answer in a word or two.
func gist(t *state.Thread, choices []string, status state.Status) string {
	if words := join(", ", clean(labels(t, choices)), verb(status)); words != "" {
		return words
	}
	return "reply"
}

func verb(status state.Status) string {
	return map[state.Status]string{state.Resolved: "resolve", state.Deferred: "defer", state.Open: "reopen"}[status]
}

func (l look) ticks(d state.Delivery) string {
	return [...]string{state.Saved: "", state.Handed: l.dim("✓"), state.Confirmed: l.good("✓✓")}[d]
}
