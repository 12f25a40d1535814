package tui

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// review lists what a send would take.
type review struct {
	// cursor is a thread, or "" for the note.
	cursor state.ThreadID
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

// drafts returns the threads that have something staged, and then "" if the note has.
func (m *model) drafts() []state.ThreadID {
	var ids []state.ThreadID
	for _, t := range m.snap.Staged() {
		ids = append(ids, t.ID)
	}
	if m.snap.Drafts.Note.Staged() {
		ids = append(ids, "")
	}
	return ids
}

func hasDrafts(m *model) bool { return len(m.drafts()) > 0 }

func (r *review) move(m *model, by int) {
	if by != 0 {
		r.strayUntil = time.Time{}
	}
	if ids := m.drafts(); len(ids) > 0 {
		r.cursor = ids[clamp(max(0, slices.Index(ids, r.cursor))+by, 0, len(ids)-1)]
	}
}

// thread returns the thread under the review's cursor, or nil for the note.
func (r *review) thread(m *model) *state.Thread {
	r.move(m, 0)
	return m.snap.Thread(r.cursor)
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
	r.move(m, 0)
	id, at := r.cursor, slices.Index(m.drafts(), r.cursor)
	m.discard(id)
	r.move(m, at)
}

func (m *model) send() {
	store, ref, meant := m.Store, m.snap.Ref, hasDrafts(m)
	outcome := m.preview(state.Send{})
	if outcome == nil {
		return
	}
	m.enqueue(job{then: (*model).sent, prepare: func() ([]state.Action, error) {
		// If the drafts never reached the disk, an empty send would put "nothing to add" in the person's mouth.
		snap, err := store.Load(ref)
		if err == nil && meant && len(snap.Staged()) == 0 && !snap.Drafts.Note.Staged() {
			err = errors.New("Nothing was sent: the drafts were refused, or another view has sent them.")
		}
		return []state.Action{state.Send{}}, err
	}})
	m.browse()
	m.reading.cursor, m.reading.filled, m.reading.search = textCursor{}, false, ""
	if onReview(m) && slices.Contains(outcome.Sent, m.threads.cursor) {
		m.reading.restart()
	}
	m.keyGuard.resting, m.reading.scrolled = true, false
	if !slices.ContainsFunc(m.threads.shown, m.snap.Needs) {
		m.setFilter("") // It has done its job, and would hide what comes next.
		m.moveBy(-far)
	}
	m.moveToNext(0, m.toAccept)
	if m.moveToFirstNeed(); len(outcome.Held) > 0 {
		m.reveal(outcome.Held[0])
		m.takeNewVersion()
	}
	m.refold()
}

// sent reports a send once it is on disk, and never sooner.
func (m *model) sent(o *state.Outcome) {
	var what []string
	if len(o.Sent) > 0 {
		what = append(what, plural(len(o.Sent), "answer"))
	}
	if o.SentNote {
		what = append(what, "your note")
	}
	said := "Sent " + join(" and ", what...) + "."
	switch {
	case len(what) == 0 && len(o.Held) > 0:
		said = "Nothing was sent."
	case len(what) == 0:
		said = "Sent: nothing to add."
	default:
		said = join(" ", said, unheard(o))
	}
	if len(o.Held) > 0 {
		said += fmt.Sprintf(" Held back %s that the agent changed: look again.", plural(len(o.Held), "thread"))
	}
	m.say("%s", join(" ", said, decided(o), outdatedHint(o)))
	if done := m.OnDone; done != nil && o.Counts().Unanswered == 0 && len(o.Held) == 0 {
		m.later(func() result { done(); return nil })
	}
}

// unheard is a sentence for when no agent is there to take what was sent, and otherwise empty.
func unheard(o *state.Outcome) string {
	listens := slices.ContainsFunc(o.Agents, func(a state.AgentStatus) bool {
		return a.State == state.AgentListening || a.State == state.AgentWorking
	})
	if listens {
		return ""
	}
	return "No agent is listening; it goes with the next call."
}

func (r *review) draw(m *model, width, height int) []string {
	ids := m.drafts()
	head := m.newPage(width)
	tally := flow(append([]string{m.accent(m.bold("REVIEW"))}, r.tally(m, ids)...), head.width)
	head.add("", tally[:min(len(tally), 2)]...)
	if ready, of := m.snap.Progress(); len(ids) == 0 && m.snap.OnlyTeammates() {
		head.gap()
		head.words("", "Nothing is staged.", plain)
	} else if len(ids) == 0 {
		head.gap()
		head.words("", "Nothing is staged. Press s to tell the agent that you have nothing to add.", plain)
	} else if of > ready {
		head.words("", fmt.Sprintf("%d still unanswered; you can send the rest now.", of-ready), m.dim)
	}
	if head.unsent(max(1, height/8)); height > 8 {
		head.gap()
	}
	height -= len(head.lines)
	at := max(0, slices.Index(ids, r.cursor))
	// Every entry has at least a line, so no more than these can show.
	r.top = clamp(r.top, at-max(0, height-2), at)
	var lines []string
	for i := r.top; i < len(ids) && height > 0; i++ {
		entry := r.entry(m, ids[i], i == at, width, max(height/2, height-2*len(ids)))
		if room := height - min(1, len(ids)-1-i); len(lines)+len(entry) <= room || len(lines) == 0 {
			lines = append(lines, entry...)
		} else if i <= at {
			r.top++
			i, lines = r.top-1, nil
		} else {
			lines = append(lines, m.dim(fmt.Sprintf("    ↓ %d more", len(ids)-i)))
			break
		}
	}
	return append(head.view(0, 0, far), lines...)
}

// tally sums the answers up, since thirty do not fit on a screen: "18 × Fix  12 × Skip".
func (r *review) tally(m *model, ids []state.ThreadID) []string {
	var order []string
	counts := map[string]int{}
	for _, id := range ids {
		d, word := m.snap.Drafts.Of(id), "note"
		if t := m.snap.Thread(id); t != nil && d.Flagged(t) {
			word = "held back"
		} else if t != nil && len(d.Choices) > 0 && t.Option(state.OptionID(d.Choices[0])) != nil {
			word = "selected"
		} else if t != nil {
			word = draftGist(m.snap, t, gist(t, d.Choices, d.Status))
		}
		if counts[word]++; counts[word] == 1 {
			order = append(order, word)
		}
	}
	for i, word := range order {
		order[i] = fmt.Sprint(counts[word]) + m.dim(" × "+word)
	}
	return order
}

func (r *review) entry(m *model, id state.ThreadID, under bool, width, most int) []string {
	d, s := m.snap.Drafts.Of(id), m.newPage(width)
	line := m.good("✎") + " Note"
	if t := m.snap.Thread(id); t != nil {
		answer := m.good(cut("→ "+draftGist(m.snap, t, gistWithComments(t, d)), max(width/2, width-24)))
		if len(d.Comments) > 0 {
			s.gather(t)
		}
		s.correction("   "+m.faint("│ "), t, d)
		if d.Flagged(t) {
			answer = m.warn("changed, held back")
		}
		id := pad(string(id), len(fmt.Sprint(m.snap.LastThread))+1)
		line = spread(m.glyph(m.snap, t)+" "+m.dim(id)+" "+clean(t.Title), pad(answer, max(9, cellWidth(answer))), min(width-3, 90))
	}
	short := *d
	short.Text = start(d.Text)
	if placed := s.comments.list(); len(placed) > 0 { // They are listed as they will be sent, in the order of the text.
		short.Comments = nil
		for _, p := range placed {
			if isUnsent(p) {
				short.Comments = append(short.Comments, p.Comment)
			}
		}
	}
	s.said("   "+m.faint("│ "), &short, skipNone)
	s.consequence("   "+m.faint("│ "), id)
	lines := append([]string{m.cursorRow(line, under, width)}, s.view(0, 0, max(1, most))...)
	if len(s.lines) > max(1, most) || len(short.Text) < len(d.Text) {
		lines = append(lines, "    "+m.faint("│ ")+m.dim("…"))
	}
	return lines
}
