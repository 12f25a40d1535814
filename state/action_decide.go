package state

import (
	"cmp"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// Stand stages making a thread's answer a standing decision: that of its draft or, without one, the
// last that was sent. Without a Topic the thread's title serves. Off takes the mark off a draft.
type Stand struct {
	Thread ThreadID
	Topic  string
	Off    bool
}

// JotKey is the key of the [Jot] that keeps a half-typed topic. The action clears it.
func (s Stand) JotKey() string { return string(s.Thread) + " topic" }

// Topic returns the topic under which a thread's draft will stand, or "" for a
// one-off. One that is still being typed counts.
func (d *Drafts) Topic(id ThreadID) string {
	if draft := d.Threads[id]; draft == nil || draft.Topic == "" {
		return ""
	}
	return cmp.Or(text.OneLine(d.Jottings[Stand{Thread: id}.JotKey()]), d.Threads[id].Topic)
}

func (s Stand) do(a *acting) error {
	a.clearJottings(s.JotKey())
	return a.stageThread(s.Thread, 0, func(t *Thread, d *Draft) error {
		if s.Off {
			d.Topic, d.Stands = "", false
			return nil
		}
		var in input
		d.Topic, d.Stands = cmp.Or(in.line("The topic", s.Topic), clip(t.Title)), !d.Speaks() && t.HasAnswer()
		if d.WouldAskBack(t) {
			d.AsksBack = new(false) // What is to stand is an answer, even if it ends in a question mark.
		}
		return in.err
	})
}

// Settle is [Store.Decide] for a view. It also clears the [Jot] keys in Typed,
// which held the words until now.
type Settle struct {
	Decision Decision
	Typed    []string
}

func (s Settle) do(a *acting) error {
	if blank(s.Decision.Topic) || blank(s.Decision.Question) || blank(s.Decision.Answer) {
		return errIncomplete
	}
	a.decideLater(func(b *decisionFile) error {
		d, err := b.add(s.Decision)
		a.outcome.Decided = append(a.outcome.Decided, d.ID)
		return err
	})
	a.clearJottings(s.Typed...)
	return nil
}

// Retire ends a decision of the session's project. It answers nothing from then on, and stays on record.
type Retire struct{ Decision DecisionID }

func (r Retire) do(a *acting) error {
	a.decideLater(func(b *decisionFile) error { return b.retire(r.Decision) })
	return nil
}

// Restore undoes a [Retire]: the decision stands again, under the same id.
type Restore struct{ Decision DecisionID }

func (r Restore) do(a *acting) error {
	a.decideLater(func(b *decisionFile) error { return b.restore(r.Decision) })
	return nil
}

func (a *acting) decideLater(rules func(*decisionFile) error) {
	a.deciding, a.mustDecide = append(a.deciding, rules), true
}

// noteDecision sees what sending d, which made t of before, means for the decisions.
func (a *acting) noteDecision(t, before *Thread, d *Draft) error {
	m, topic := &t.Messages[len(t.Messages)-1], ""
	if m.AsksBack {
		return nil
	} else if d.Topic != "" {
		topic = a.drafts.Topic(t.ID)
	}
	follows := t.follows(*m)
	broughtAlong := a.bringDecisionAlong(t, before, d, topic)
	if follows {
		m.Decision, t.Team.Followed = t.Team.Suggested.Decision, t.Team.Suggested
	}
	switch {
	case topic != "" && (m.Status == Deferred || len(t.answers()) == 0):
		return refused("%s is marked as a standing decision, but has no answer. Answer it, or take the mark off.", t.ID)
	case topic != "":
		if !broughtAlong {
			a.stand(t.ID, topic)
		}
		a.clearJottings(Stand{Thread: t.ID}.JotKey())
	case follows && len(t.Questions) > 0 && m.Text == "" && len(m.Comments)+len(m.Images) == 0 && m.Status != Deferred:
		// With words added, the decision was not the whole answer, and must not give it alone next time.
		id, wording := m.Decision, t.wording()
		a.deciding = append(a.deciding, func(b *decisionFile) error { b.teach(id, wording); return nil })
	}
	return nil
}

// decide writes the decisions once every action has passed. They go before the
// session: if that then fails, the draft stays, and sending it again makes no second one.
func (a *acting) decide() error {
	if len(a.deciding) == 0 {
		return nil
	}
	err := a.store.updateDecisions(a.Project, func(b *decisionFile) error {
		for _, rules := range a.deciding {
			if err := rules(b); err != nil {
				return err
			}
		}
		return nil
	})
	if !a.mustDecide {
		return nil
	}
	return err
}

// stand makes a decision of a thread's answer.
func (a *acting) stand(id ThreadID, topic string) {
	a.decideLater(func(b *decisionFile) error {
		t := a.Thread(id)
		answers := t.answers()
		if len(answers) == 0 {
			return refused("%s has been reopened, so it has no answer to make a decision of.", id)
		}
		return a.decideOn(b, t, answers[len(answers)-1], Decision{Topic: topic, Question: t.wording(), Answer: t.WouldStand(), Among: t.optionLabels()})
	})
}

// decideOn adds d, and names it in the thread's message at that place.
func (a *acting) decideOn(b *decisionFile, t *Thread, message int, d Decision) error {
	d, err := b.add(d)
	if err != nil {
		return err
	}
	t = a.touchThread(t)
	t.Messages = slices.Clone(t.Messages)
	t.Messages[message].Decision = d.ID
	a.outcome.Decided = append(a.outcome.Decided, d.ID)
	return nil
}

func (t *Thread) optionLabels() []string {
	return mapped(t.Options, func(o Option) string { return o.Label })
}
