package tui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui/internal/page"
)

// browsing is the mode that the pane rests in: the list and the thread under the cursor.
type browsing struct{}

func (browsing) scope() scope { return inList }

// choiceOf returns t's choice with that number, or says why there is none.
func (m *model) choiceOf(t *state.Thread, number int) (state.Choice, bool) {
	choices := t.Choices()
	switch {
	case len(choices) == 0:
		m.say("%s has no choices. Press e to write a reply.", t.ID)
	case number < 1 || number > len(choices):
		m.say("%s has no choice %d.", t.ID, number)
	default:
		return choices[number-1], true
	}
	return state.Choice{}, false
}

// pressDigit chooses or, where there is nothing to choose, starts the reply with that digit.
func (m *model) pressDigit(t *state.Thread, key string) {
	if len(t.Choices()) == 0 && !t.Finished() {
		m.writeReply(t)
		m.editor().put(m, key)
		return
	}
	m.choose(t, digit(key))
}

// moveOn follows an answer: to the next thread that needs one, with the field open if that takes only words, or to the review.
func (m *model) moveOn() {
	from := m.current()
	if m.reading.choice = 0; from != nil && from.Finished() && m.moveToNext(m.threads.index()+1, m.toAccept) {
		return
	}
	m.moveToNeed(m.threads.index() + 1)
	// After an answer to a teammate the next key is often S, and a topic.
	mayStand := from != nil && len(from.Questions) > 0
	if t := m.current(); t != from && !mayStand && m.snap.Needs(t) && len(t.Choices()) == 0 && m.snap.Drafts.Of(t.ID) == nil {
		m.writeReply(t)
		m.editor().placeholder, m.editor().arrived = "Your answer. Esc leaves it for later", m.now()
		return
	}
	m.reviewIfReady()
}

// toAccept reports whether the agent has finished t, and the person has yet to say anything to that.
func (m *model) toAccept(t *state.Thread) bool {
	return t.Finished() && !m.of(t).Drafts.Of(t.ID).Staged()
}

func (m *model) choose(t *state.Thread, number int) {
	if t.Finished() && number > len(t.Options) {
		m.say("%s is done. Press r to accept it, or e to reply.", t.ID)
		return
	}
	c, ok := m.choiceOf(t, number)
	if !ok {
		return
	}
	answered := m.item(t)
	if m.do(state.Pick{Thread: t.ID, Choice: c.Value, Seen: t.Rev}) == nil {
		return
	}
	if m.answered = answered; m.outdated() && m.scope() != inReview && t.ID == m.threads.cursor {
		m.say("Staged, but held back: the agent has a newer version. Press U to see what changed.")
	} else if !t.Multi && m.scope() != inReview {
		m.moveOn()
	}
}

// reviewIfReady opens the review once every unanswered thread has a draft.
func (m *model) reviewIfReady() {
	if ready, of := m.all().Progress(); ready == of && (ready > 0 || m.snap.Drafts.Note.Staged()) {
		m.openReview()
		m.mode.(*review).strayUntil = m.now().Add(glance)
	}
}

// toggle stages a status, or takes it back.
func (m *model) toggle(t *state.Thread, status state.Status) {
	answered, needed, accepts := m.item(t), m.snap.Needs(t), status == state.Resolved && m.toAccept(t)
	if m.do(state.Toggle{Thread: t.ID, Status: status, Seen: t.Rev}) != nil {
		if m.answered = answered; accepts {
			m.moveOn()
		} else if needed {
			m.reviewIfReady()
		}
	}
}

// keep lets a held draft go with the next send, once the reason for holding it has been on screen.
func (m *model) keep(t *state.Thread) {
	if m.outdated() {
		m.takeNewVersion()
		m.say("This is the new version. Press K again to keep your answer.")
	} else if !m.snap.Drafts.Of(t.ID).Flagged(t) {
		m.say("Nothing is held back on %s, so there is nothing to keep.", t.ID)
	} else if r := &m.reading; r.top > 0 && r.topSeen != t.Rev {
		r.top, r.anchor = 0, page.Address{}
		m.say("This is what changed. Press K again to keep your answer.")
	} else if outcome := m.do(state.Look{Thread: t.ID, Seen: t.Rev}); outcome != nil && outcome.Said != "" {
		m.say("%s", outcome.Said)
	} else if outcome != nil {
		m.moveOn()
	}
}

func (m *model) discard(id state.ThreadID) {
	if m.snap.Drafts.Of(id) == nil {
		m.say("There is no draft to discard.")
	} else if m.do(state.Discard{Thread: id}) != nil {
		m.say("Discarded. Press u to bring it back.")
	}
}

func (m *model) undo() {
	steps := 1
	if t := &m.typing; t.depth == len(m.all().Steps()) {
		steps = max(1, min(t.takeBack, t.depth))
	}
	m.typing.takeBack = 0
	// Only the disk knows whether an agent has seen a move by now, so its word is the last.
	parts, err := m.all().Undo(steps)
	outcomes := m.doParts(func(o state.Outcomes) { m.say("%s", o.Said()) }, parts, err)
	if outcomes == nil {
		return
	}
	m.say("%s", outcomes.Said())
	if undone := outcomes.Touched(); len(undone) > 0 {
		m.mode = browsing{}
		m.revealItem(undone[0])
	}
}

// walk moves the mark through the choices, for those that no digit reaches.
func (m *model) walk(by int) {
	if t := m.current(); t != nil && len(t.Choices()) > 0 {
		n := len(t.Choices())
		if m.reading.choice == 0 && by < 0 {
			by = 0
		}
		m.reading.choice, m.reading.seek = (m.reading.choice+by+n-1)%n+1, true
	}
}

func (m *model) enter(t *state.Thread) {
	if m.reading.choice > 0 {
		m.choose(t, m.reading.choice)
	} else {
		m.writeReply(t)
	}
}

// back undoes one level of narrowing.
func (m *model) back() {
	switch {
	case m.reading.choice > 0:
		m.reading.choice = 0
	case m.reading.whole():
		m.reading.zoomed, m.reading.filled = false, false
	default:
		m.setFilter("")
	}
}

// numbering waits for the number of the option that a key applies to.
type numbering struct {
	words  string
	thread *state.Thread
	apply  func(*model, *state.Option)
}

func (*numbering) scope() scope       { return inNumber }
func (n *numbering) question() string { return n.words }

func (m *model) askNumber(t *state.Thread, question string, apply func(*model, *state.Option)) {
	if len(t.Options) == 0 {
		m.say("%s has no options. Press a to add one.", t.ID)
		return
	}
	m.mode = &numbering{question, t, apply}
}

func (n *numbering) pick(m *model, number int) {
	if m.mode = (browsing{}); number < 1 || number > len(n.thread.Options) {
		m.say("%s has %s.", n.thread.ID, text.Count(len(n.thread.Options), "option"))
		return
	}
	m.reading.choice = 0
	n.apply(m, &n.thread.Options[number-1])
}

func (m *model) eliminate(o *state.Option) {
	if o.Status == state.Eliminated {
		if outcome := m.do(state.BringBack{Option: o.ID}); outcome != nil {
			m.say("'%s' is back, as choice %d.", o.Label, 1+slices.IndexFunc(outcome.Thread(o.ID.Thread()).Options,
				func(now state.Option) bool { return now.ID == outcome.Added }))
		}
		return
	}
	// Nobody should type a reason for a move that will be refused.
	if _, err := m.Store.Preview(m.snap, state.Terminal, state.Eliminate{Option: o.ID}); err != nil {
		m.complain(err)
		return
	}
	m.jot(string(o.ID), fmt.Sprintf("Eliminate '%s'", o.Label), "Why? (optional)", func(reason string) state.Action {
		return state.Eliminate{Option: o.ID, Reason: reason}
	})
}

func (m *model) recommend(o *state.Option) { m.do(state.Recommend{Option: o.ID}) }

func (m *model) addOption(t *state.Thread) {
	if t.Converged() {
		m.say("You have chosen on %s, so it takes no new option. Press a number to choose another, or e to reply.", t.ID)
		return
	}
	m.jot(string(t.ID), fmt.Sprintf("New option on %s", t.ID), "Its label", func(label string) state.Action {
		return state.AddOption{Thread: t.ID, Label: label}
	}).OneLine = true
}

// bulk waits for the answer to give to all that were shown when it began.
type bulk struct {
	threads map[state.Item]int
	// refusal is what is wrong with the filter.
	refusal error
	// unanswered and finished count those that it can take, and choices is the most that one of them has.
	unanswered, finished, choices int
	// recommends is set if one of them has a recommendation.
	recommends bool
}

func (*bulk) scope() scope { return inBulk }

func (b *bulk) question() string {
	switch all := "Answer " + text.Count(b.unanswered, "unanswered thread"); {
	case b.refusal != nil:
		return b.refusal.Error()
	case b.unanswered+b.finished == 0:
		return "Every thread shown has an answer already."
	case b.finished == 0:
		return all + ":"
	case b.unanswered == 0:
		return fmt.Sprintf("Press r to accept %s:", text.Count(b.finished, "finished thread"))
	default:
		return fmt.Sprintf("%s; r also accepts %d finished:", all, b.finished)
	}
}

func (m *model) askBulk(seen *state.Thread) {
	if _, err := state.ParseFilter(m.threads.filter); err != nil {
		m.mode = &bulk{refusal: err} // It still takes the next key, which must not fall on one thread.
		return
	}
	b := &bulk{threads: map[state.Item]int{}}
	for _, t := range m.threads.shown {
		b.threads[m.item(t)] = t.Rev
		switch d := m.of(t).Drafts.Of(t.ID); {
		case state.AnswerAll{Status: state.Deferred}.Takes(t, d):
			b.unanswered, b.choices = b.unanswered+1, max(b.choices, len(t.Choices()))
			b.recommends = b.recommends || state.AnswerAll{Recommendation: true}.Takes(t, d)
		case state.AnswerAll{Status: state.Resolved}.Takes(t, d):
			b.finished++
		}
	}
	b.threads[m.item(seen)] = seen.Rev
	m.mode = b
}

func (b *bulk) answer(m *model, all state.AnswerAll) {
	m.mode = browsing{}
	parts, err := m.all().AnswerAll(b.threads, all)
	if outcomes := m.doParts(nil, parts, cmp.Or(b.refusal, err)); outcomes != nil {
		m.moveToFirstNeed()
		m.say("Staged on %s. Press u to take it back.", text.Count(len(outcomes.Touched()), "thread"))
		m.reviewIfReady()
	}
}
