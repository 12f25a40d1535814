package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// KeepDecision has a thread's draft leave alone the decision that it would
// correct or retire. With Off, the decision follows the answer again.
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

// Consequence is what sending a draft will do besides adding its message.
type Consequence struct {
	// AsksBack is set if its words go to the askers as a question. CanAskBack is set if they could.
	AsksBack, CanAskBack bool
	// Decision is the one that the draft corrects or, if Answer is empty, retires; or would, but for Kept.
	Decision DecisionID
	Kept     bool
	// Topic is set if the draft is marked to stand.
	Topic string
	// Answer is exactly what will stand.
	Answer string
}

// Heading says what will become of a decision, in words that Answer may follow. It is "" if nothing will.
func (c Consequence) Heading() string {
	switch {
	case c.Topic != "" && (c.Decision == "" || c.Kept):
		return "new decision: " + c.Topic
	case c.Decision == "":
		return ""
	case c.Kept:
		return string(c.Decision) + " stays as it is"
	case c.Answer == "":
		return string(c.Decision) + " will be retired"
	}
	return string(c.Decision) + " will now answer"
}

// Consequence previews the send of a thread's draft.
func (s *Store) Consequence(snap *Snapshot, t *Thread) Consequence {
	return Precedents{s.decisionsOf(snap.Project, t)}.Consequence(snap, t)
}

// Precedents is the decisions that a session's threads rest on, as they were read, so that a view can preview a send without I/O.
type Precedents struct{ file *decisionFile }

// Precedents reads them, if the session has any.
func (s *Store) Precedents(snap *Snapshot) Precedents {
	if i := slices.IndexFunc(snap.Threads, func(t *Thread) bool { return t.decision() != "" }); i >= 0 {
		return Precedents{s.decisionsOf(snap.Project, snap.Threads[i])}
	}
	return Precedents{}
}

// Consequence is [Store.Consequence] by these decisions.
func (p Precedents) Consequence(snap *Snapshot, t *Thread) Consequence {
	d := snap.Drafts.Of(t.ID)
	if !d.Staged() {
		return Consequence{}
	}
	return cmp.Or(p.file, noDecisions).consequence(t, d, snap.Drafts.Topic(t.ID))
}

// decisionsOf reads the decisions only if t has one. A file that cannot be read answers nobody, so it holds no answer back.
func (s *Store) decisionsOf(project string, t *Thread) *decisionFile {
	if t.decision() != "" {
		if b, err := s.readDecisions(project); err == nil {
			return b
		}
	}
	return noDecisions
}

func (b *decisionFile) consequence(t *Thread, d *Draft, topic string) Consequence {
	c := Consequence{AsksBack: d.WouldAskBack(t), CanAskBack: t.canAskBack(d)}
	if c.AsksBack {
		return c
	}
	m := Message{By: PersonSide, Choices: d.Choices, Text: TrimText(d.Text), Comments: d.Comments, Images: d.Images, Status: d.Status}
	after := t.clone()
	after.Messages = append(after.Messages, m)
	if t.follows(m) {
		after.Team.Followed = t.Team.Suggested
	}
	if given, now := b.lineage(t.decision()); now != nil && now.Standing() {
		if t.follows(m) && t.Team.Suggested.Decision != now.ID && topic == "" {
			c.Decision = now.ID // The one that is followed takes its place.
		} else if t.withdraws(m) && !d.reselects(t) {
			// An answer that the decision has since left behind takes nothing with it.
			if strings.HasPrefix(now.Answer+"\n", given.Answer+"\n") {
				c.Decision = now.ID
			}
		} else if answer := after.corrected(now); answer != now.Answer {
			c.Decision, c.Answer = now.ID, answer
		}
	}
	if c.Decision != "" && d.KeepDecision {
		c.Kept, c.Answer = true, ""
	}
	if topic != "" {
		c.Topic = topic
		if c.Decision == "" || c.Kept {
			c.Answer = after.WouldStand()
		}
	}
	return c
}

// decision returns the one that the thread's answer made, followed or came from, or "".
func (t *Thread) decision() DecisionID {
	if t.AskedAgain != "" || t.Origin != "" { // An imported thread cites another home's.
		return ""
	}
	for _, m := range slices.Backward(t.Messages) {
		if m.Decision != "" {
			return m.Decision
		}
	}
	return t.Team.Automatic.Decision
}

// lineage returns a decision and the last that has taken its place, which may be itself, or nils.
func (b *decisionFile) lineage(id DecisionID) (given, now *Decision) {
	given, err := b.find(id)
	if err != nil {
		return nil, nil
	}
	now = given
	for range b.Decisions { // A file that was edited by hand may go round in a circle.
		n := now.SupersededBy.number()
		if n == 0 || n > len(b.Decisions) {
			break
		}
		now = &b.Decisions[n-1]
	}
	return given, now
}

func (t *Thread) follows(m Message) bool {
	return t.Team.Suggested.Decision != "" && slices.Contains(m.Choices, t.Team.Suggested.Reply())
}

// withdraws reports whether sending m takes t's answer back, and gives no other.
func (t *Thread) withdraws(m Message) bool {
	if m.Status == Deferred {
		return len(t.Questions) > 0 // A teammate is told that its answer is gone. An agent only puts the work off.
	}
	return m.Status == Open && (t.canAskAgain() || !t.Converged() && !m.says())
}

// corrected returns d's answer as the thread's last message leaves it.
func (t *Thread) corrected(d *Decision) string {
	last := len(t.Messages) - 1
	m := t.Messages[last]
	words := strings.TrimSpace(t.inWords(m))
	switch {
	case m.Status == Deferred, len(m.Choices)+len(m.Comments) == 0 && m.Text == "":
		return d.Answer
	case t.follows(m) && t.Team.Suggested.Decision == d.ID:
		return d.Answer
	case len(t.Questions) == 0 && len(m.Choices) == 0 && (endsInQuestion(m.Text) || t.agentAsked(last)):
		return d.Answer // The talk with the person's own agent has gone on to something else.
	case len(m.Choices) > 0 || m.Text != "" && !t.choiceHolds():
		return words
	case strings.HasSuffix("\n"+d.Answer, "\n"+words):
		return d.Answer
	}
	return d.Answer + "\n" + words
}

// agentAsked reports whether the message at that place follows a question of the agent's.
func (t *Thread) agentAsked(i int) bool {
	return i > 0 && t.Messages[i-1].By == AgentSide && endsInQuestion(t.Messages[i-1].Text)
}

func (t *Thread) choiceHolds() bool {
	for _, i := range slices.Backward(t.answers()) {
		if m := t.Messages[i]; len(m.Choices) > 0 || m.Replaces {
			return !m.Replaces
		}
	}
	return false
}

// WouldStand returns the answer of a decision that is made of the thread now.
// Later words replace an answer given in words, and join a choice.
func (t *Thread) WouldStand() string {
	var parts []string
	chose := false
	for _, i := range t.answers() {
		m := t.Messages[i]
		if len(m.Choices) > 0 || m.Replaces || m.Text != "" && !chose {
			parts, chose = nil, len(m.Choices) > 0
		}
		parts = append(parts, t.inWords(m))
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// bringDecisionAlong corrects or retires the decision of t, which was before
// when d was sent on it, and reports whether it will.
func (a *acting) bringDecisionAlong(t, before *Thread, d *Draft, topic string) bool {
	if a.preview { // It reads no file, and makes no decision.
		return false
	}
	if c := a.store.decisionsOf(a.Project, before).consequence(before, d, topic); c.Decision == "" || c.Kept {
		return false
	}
	id, message := t.ID, len(t.Messages)-1
	a.decideLater(func(b *decisionFile) error {
		c := b.consequence(before, d, topic) // Another answer of this send may have changed it.
		old, err := b.find(c.Decision)
		if err != nil {
			return nil //nolint:nilerr // There is nothing left to change.
		}
		if c.Answer == "" {
			a.outcome.Retired = append(a.outcome.Retired, old.ID)
			return b.retire(old.ID)
		}
		next := *old
		next.Topic, next.Answer = cmp.Or(topic, old.Topic), c.Answer
		if len(d.Choices) > 0 && len(before.Options) > 0 {
			next.Among = before.optionLabels()
		}
		return a.decideOn(b, a.Thread(id), message, next)
	})
	return true
}

// withoutEndedSuggestion takes back t's suggestion if d follows it and it no longer
// stands, which holds the draft. The team server does so too, but may not be running.
func (a *acting) withoutEndedSuggestion(t *Thread, d *Draft) *Thread {
	if a.preview || !t.follows(Message{Choices: d.Choices}) {
		return t
	}
	b, err := a.store.readDecisions(a.Project)
	if err != nil {
		return t
	}
	if suggested, err := b.find(t.Team.Suggested.Decision); err == nil && suggested.Standing() && len(b.listed()[suggested.ID.number()-1].Conflicts) == 0 {
		return t
	}
	return a.suggestAnew(t, b)
}

// LostDecision says why a draft is held if it follows a decision that is no longer on offer, and is otherwise "".
func (t *Thread) LostDecision(d *Draft) string {
	if d == nil || len(t.Questions) == 0 {
		return ""
	}
	for _, value := range d.Choices {
		if id, ok := strings.CutPrefix(value, followPrefix); ok && value != t.Team.Suggested.Reply() {
			return fmt.Sprintf("Your answer follows %s, which has been retired or replaced since.", id)
		}
	}
	return ""
}
