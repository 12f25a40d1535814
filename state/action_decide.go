package state

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Stand stages making a thread's answer a standing decision: that of its draft or, without one, the last that was sent.
// With Comment it makes that a rule; see [Placed.RuleName]. A [Proposal] has the text. Off takes the mark off a draft.
type Stand struct {
	Thread  ThreadID
	Comment string
	Topic   string
	Off     bool
}

func (s Stand) do(a *acting) error {
	p := Proposal{Thread: s.Thread, Comment: s.Comment}
	var in input
	topic := in.line("The topic", s.Topic)
	if in.err != nil {
		return in.err
	}
	return a.stageThread(s.Thread, 0, func(t *Thread, d *Draft) error {
		// A command shows no text beforehand, so what a view has left half typed must not count.
		if marked := d.decides() && s.Comment == "" || slices.Contains(d.Rules, s.Comment); s.Off || a.via == CLI && !marked {
			a.clearJottings(p.keys()...)
		}
		if topic != "" {
			a.drafts.Jottings[p.Key(TopicPart)] = topic
		}
		if s.Comment != "" {
			return s.markComment(t, d, a.drafts)
		}
		if s.Off {
			d.Decides, d.Topic, d.Stands, d.Alone = false, "", false, false
			return nil
		}
		d.Decides, d.Topic, d.WordedFor = true, cmp.Or(topic, d.Topic), d.gist()
		d.Stands = !d.Speaks() && t.HasAnswer()
		d.Alone = d.Alone || a.via == CLI
		d.KeepDecision = d.KeepDecision && a.via == CLI // Only a command can ask for both.
		if d.WouldAskBack(t) {
			d.AsksBack = new(false) // What is to stand is an answer, even with a question mark.
		}
		return nil
	})
}

func (s Stand) markComment(t *Thread, d *Draft, drafts *Drafts) error {
	d.Rules = slices.DeleteFunc(slices.Clone(d.Rules), func(comment string) bool { return comment == s.Comment })
	if s.Off {
		return nil
	}
	d.Rules = append(d.Rules, s.Comment)
	_, err := t.rule(d, drafts, s.Comment)
	return err
}

// decides reports whether d is marked by [Stand]. In a file of format 2, a topic is that mark.
func (d *Draft) decides() bool { return d.Decides || d.Topic != "" }

// noteWording is for a [Jot]. If that is the text of a draft's decision, the draft notes which answer it was written for.
func (a *acting) noteWording(key string) {
	id, isAnswer := strings.CutSuffix(key, " "+AnswerPart)
	if d := a.drafts.Threads[ThreadID(id)]; isAnswer && d != nil {
		d = d.clone()
		d.WordedFor = d.gist()
		a.drafts.put(ThreadID(id), d)
	}
}

// KeepDecision has a thread's draft leave alone the decision that it would suspend or retire. Off takes that back.
type KeepDecision struct {
	Thread ThreadID
	Off    bool
}

func (k KeepDecision) do(a *acting) error {
	return a.stageThread(k.Thread, 0, func(t *Thread, d *Draft) error {
		d.KeepDecision = !k.Off && t.decision() != ""
		return nil
	})
}

// Settle is [Store.Decide] for a view. It also clears the [Jot] keys in Typed,
// which held the words until now.
type Settle struct {
	Decision Decision
	Typed    []string
}

func (s Settle) do(a *acting) error {
	if blank(s.Decision.Answer) {
		return errIncomplete
	}
	a.decideLater(func(b *decisionFile) error { _, err := a.add(b, s.Decision); return err })
	a.clearJottings(s.Typed...)
	return nil
}

func (a *acting) add(b *decisionFile, d Decision) (DecisionID, error) {
	d, err := b.add(d)
	a.outcome.Decided = including(a.outcome.Decided, d.ID)
	return d.ID, err
}

// Retire ends a decision of the session's project. It answers nothing from then on, and stays on record.
type Retire struct{ Decision DecisionID }

func (r Retire) do(a *acting) error {
	a.decideLater(func(b *decisionFile) error { return b.retire(r.Decision) })
	return nil
}

// Restore puts a decision that is retired or suspended back in use as it was, under the same id.
type Restore struct{ Decision DecisionID }

func (r Restore) do(a *acting) error {
	a.decideLater(func(b *decisionFile) error { return b.restore(r.Decision) })
	return nil
}

func (a *acting) decideLater(rules func(*decisionFile) error) {
	a.deciding, a.mustDecide = append(a.deciding, rules), true
}

// noteDecisions sees what sending d, which made t of before, means for the decisions.
func (a *acting) noteDecisions(t, before *Thread, d *Draft) error {
	// The texts are those that a view showed, whatever the other answers of this send do to the decisions.
	read := noDecisions
	if !a.preview { // It reads no file, and makes no decision.
		read = a.store.decisionsOf(a.Project, before)
	}
	c, last := read.consequence(before, d, a.drafts), len(t.Messages)-1
	if d.Speaks() && before.follows(t.Messages[last]) {
		a.follow(t, !c.Decides())
	}
	if c.Decides() && (d.Status == Deferred || len(t.answers()) == 0) {
		return refused("%s is marked as a standing decision, but has no answer. Answer it, or take the mark off.", t.ID)
	}
	if c.Fate == Suspended {
		t.Messages[last].Suspends = c.Decision
	}
	if c.Fate == Suspended || c.Fate == Retired {
		a.decideLater(func(b *decisionFile) error { return a.interrupt(b, c) })
	}
	for _, p := range c.Proposals {
		a.decideLater(func(b *decisionFile) error { return a.stand(b, t.ID, p) })
	}
	own := Proposal{Thread: before.ID}.keys()
	maps.DeleteFunc(a.drafts.Jottings, func(key, _ string) bool {
		return slices.Contains(own, key) || strings.HasPrefix(key, string(before.ID)+" rule ")
	})
	return nil
}

// follow notes that t's last message takes the suggested decision. If that is all of the answer, the decision may learn the question.
func (a *acting) follow(t *Thread, learns bool) {
	m := &t.Messages[len(t.Messages)-1]
	m.Decision, t.Team.Followed = t.Team.Suggested.Decision, t.Team.Suggested
	if learns && len(t.Questions) > 0 && m.Text == "" && len(m.Comments)+len(m.Images) == 0 && m.Status != Deferred {
		id, wording := m.Decision, t.wording()
		a.deciding = append(a.deciding, func(b *decisionFile) error { b.teach(id, wording); return nil })
	}
}

// interrupt suspends or retires a decision, or the one that has just taken its place.
func (a *acting) interrupt(b *decisionFile, c Consequence) error {
	_, d := b.lineage(c.Decision)
	switch {
	case d == nil || !d.Standing():
		return nil
	case c.Fate == Retired:
		a.outcome.Retired = append(a.outcome.Retired, d.ID)
		return b.retire(d.ID)
	}
	a.outcome.Suspended = including(a.outcome.Suspended, d.ID)
	d.Suspended, d.Proposed = cmp.Or(d.Suspended, stamp()), c.proposed
	return nil
}

// stand makes a proposal a decision. Unless it is a rule, the thread's last answer then names it.
func (a *acting) stand(b *decisionFile, thread ThreadID, p Proposal) error {
	if _, now := b.lineage(p.ID); now != nil {
		p.ID = now.ID
	}
	id, err := a.add(b, p.Decision)
	if err != nil || p.Comment != "" {
		return err
	}
	t := a.touchThread(a.Thread(thread))
	t.Messages = slices.Clone(t.Messages)
	answers := t.answers()
	if len(answers) == 0 {
		return refused("%s has been reopened, so it has no answer to make a decision of.", thread)
	}
	t.Messages[answers[len(answers)-1]].Decision = id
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

func (t *Thread) optionLabels() []string {
	return mapped(t.Options, func(o Option) string { return o.Label })
}
