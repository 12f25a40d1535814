package tui

import (
	"fmt"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/look"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// review lists what a send would take.
type review struct {
	cursor state.Item
	top    int
	// Until strayUntil, a digit is one too many from the run of answers that opened the review.
	strayUntil time.Time
}

func (*review) scope() scope { return inReview }

func (m *model) openReview() {
	r := new(review)
	if ids := m.drafts(); len(ids) > 0 {
		r.cursor = ids[0]
	}
	m.mode = r
}

func (m *model) drafts() []state.Item { return m.all().Staged() }

func hasDrafts(m *model) bool { return len(m.drafts()) > 0 }

func (r *review) move(m *model, by int) {
	if by != 0 {
		r.strayUntil = time.Time{}
	}
	if ids := m.drafts(); len(ids) > 0 {
		r.cursor = ids[look.Clamp(max(0, slices.Index(ids, r.cursor))+by, 0, len(ids)-1)]
	}
}

// thread returns the thread under the review's cursor, or nil for the note. Keys then act in its session.
func (r *review) thread(m *model) *state.Thread {
	if r.move(m, 0); hasDrafts(m) && r.cursor.Session != m.snap.ID {
		m.goTo(r.cursor)
	}
	return m.snap.Thread(r.cursor.Thread)
}

// choose leaves a flagged draft alone: the review does not show what changed.
func (r *review) choose(m *model, number int) {
	switch t := r.thread(m); {
	case m.now().Before(r.strayUntil):
		r.strayUntil = m.now().Add(glance) // The key may be held down.
		m.say("All are answered, so that key did nothing.")
	case t == nil:
	case m.snap.Drafts.Of(t.ID).Flagged(t):
		r.visit(m)
	default:
		m.choose(t, number)
	}
}

func (r *review) edit(m *model) {
	if t := r.thread(m); t == nil {
		m.editNote()
	} else {
		m.reveal(t.ID)
		m.takeNewVersion()
		m.writeReply(t)
	}
}

func (r *review) visit(m *model) {
	if t := r.thread(m); t != nil {
		m.browse()
		m.reveal(t.ID)
		m.takeNewVersion()
	} else if m.snap.Drafts.Note.Staged() {
		m.editNote()
	}
}

func (r *review) discard(m *model) {
	r.thread(m)
	at := slices.Index(m.drafts(), r.cursor)
	m.discard(r.cursor.Thread)
	r.move(m, at)
}

func (r *review) draw(m *model, width, height int) []string {
	ids := m.drafts()
	head := m.newPage(width)
	tally := look.Flow(append([]string{m.Accent(m.Bold("REVIEW"))}, r.tally(m, ids)...), head.Width)
	head.Add("", tally[:min(len(tally), 2)]...)
	if ready, of := m.all().Progress(); len(ids) == 0 && !agentHears(m) {
		head.Gap()
		head.Words("", "Nothing is staged.", look.Plain)
	} else if len(ids) == 0 {
		head.Gap()
		head.Words("", "Nothing is staged. Press s to tell the agent that you have nothing to add.", look.Plain)
	} else if of > ready {
		head.Words("", fmt.Sprintf("%d still unanswered; you can send the rest now.", of-ready), m.Dim)
	}
	if writeUnsent(head, m.all(), max(1, height/8)); height > 8 {
		head.Gap()
	}
	height -= len(head.Lines)
	at := max(0, slices.Index(ids, r.cursor))
	// Every entry has at least a line, so no more than these can show.
	r.top = look.Clamp(r.top, at-max(0, height-2), at)
	var lines []string
	for i := r.top; i < len(ids) && height > 0; i++ {
		entry := r.entry(m, ids[i], i == at, width, max(height/2, height-2*len(ids)))
		if m.inbox != nil && (i == r.top || ids[i].Session != ids[i-1].Session) {
			entry = slices.Insert(entry, 0, " "+m.Accent(m.Bold(look.Cut(look.Clean(m.inbox.Name(ids[i].Session)), width-2))))
		}
		if room := height - min(1, len(ids)-1-i); len(lines)+len(entry) <= room || len(lines) == 0 {
			lines = append(lines, entry...)
		} else if i <= at {
			r.top++
			i, lines = r.top-1, nil
		} else {
			lines = append(lines, m.Dim(fmt.Sprintf("    ↓ %d more", len(ids)-i)))
			break
		}
	}
	return append(head.View(0, 0, look.Far), lines...)
}

// tally sums the answers up, since thirty do not fit on a screen: "18 × Fix  12 × Skip".
func (r *review) tally(m *model, items []state.Item) []string {
	var order []string
	counts := map[string]int{}
	for _, it := range items {
		snap, t := m.find(it)
		d, word := snap.Drafts.Of(it.Thread), "note"
		if t != nil && d.Flagged(t) {
			word = "held back"
		} else if t != nil && len(d.Choices) > 0 && t.Option(state.OptionID(d.Choices[0])) != nil {
			word = "selected"
		} else if t != nil {
			word = draftGist(snap, t, page.Gist(t, d.Choices, d.Status))
		}
		if counts[word]++; counts[word] == 1 {
			order = append(order, word)
		}
	}
	for i, word := range order {
		order[i] = fmt.Sprint(counts[word]) + m.Dim(" × "+word)
	}
	return order
}

func (r *review) entry(m *model, it state.Item, under bool, width, most int) []string {
	snap, t := m.find(it)
	d, s := snap.Drafts.Of(it.Thread), m.newPage(width)
	s.Snap = snap
	line := m.Good("✎") + " Note"
	if t != nil {
		answer := m.Good(look.Cut("→ "+draftGist(snap, t, page.GistWithComments(t, d)), max(width/2, width-24)))
		if len(d.Comments) > 0 {
			s.Gather(t)
		}
		s.Correction("   "+m.Faint("│ "), t, d)
		if d.Flagged(t) {
			answer = m.Warn("changed, held back")
		}
		id := look.Pad(string(t.ID), len(fmt.Sprint(snap.LastThread))+1)
		line = look.Spread(m.Glyph(snap, t)+" "+m.Dim(id)+" "+look.Clean(t.Title), look.Pad(answer, max(9, look.Width(answer))), min(width-3, 90))
	}
	short := *d
	short.Text = look.Beginning(d.Text)
	if placed := s.Comments.List(); len(placed) > 0 { // They are listed as they will be sent, in the order of the text.
		short.Comments = nil
		for _, p := range placed {
			if isUnsent(p) {
				short.Comments = append(short.Comments, p.Comment)
			}
		}
	}
	s.Said("   "+m.Faint("│ "), &short, page.SkipNone)
	s.Consequence("   "+m.Faint("│ "), it.Thread)
	lines := append([]string{m.CursorRow(line, under, width)}, s.View(0, 0, max(1, most))...)
	if len(s.Lines) > max(1, most) || len(short.Text) < len(d.Text) {
		lines = append(lines, "    "+m.Faint("│ ")+m.Dim("…"))
	}
	return lines
}
