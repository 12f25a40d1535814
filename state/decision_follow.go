package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Consequence is what sending a draft will do besides adding its message.
type Consequence struct {
	// AsksBack is set if its words go to the askers as a question, and Withdraws if that takes the earlier answer back.
	// The other two are set if it could.
	AsksBack, CanAskBack, Withdraws, CanWithdraw bool
	// Decision is the one that the thread's answer rests on, if the draft bears on that, and Fate what becomes of it.
	Decision DecisionID
	Fate     Fate
	// Proposals are exactly what will stand: the answer's decision first, and then the rules.
	Proposals []Proposal
	// KeepsImages is set if the draft has an image that its askers cannot get.
	KeepsImages bool

	// proposed is the text that a suspended decision is offered with.
	proposed string
}

// Fate is what a send does to the decision that its thread rests on.
type Fate int

// The fates. A decision that is superseded has none here, since a [Proposal] names it.
const (
	Suspended Fate = iota + 1
	Retired
	Kept
)

// Heading says what will become of the decision, or is "".
func (c Consequence) Heading() string {
	return map[Fate]string{
		Suspended: string(c.Decision) + " stops answering until you confirm a new text",
		Retired:   string(c.Decision) + " will be retired",
		Kept:      string(c.Decision) + " stays as it is",
	}[c.Fate]
}

// Decides reports whether the thread's own answer will stand.
func (c Consequence) Decides() bool { return len(c.Proposals) > 0 && c.Proposals[0].Comment == "" }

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
	return cmp.Or(p.file, noDecisions).consequence(t, d, snap.Drafts)
}

// Proposal returns what a [Stand] with that Comment would stage, or why it would be refused.
func (p Precedents) Proposal(snap *Snapshot, t *Thread, comment string) (Proposal, error) {
	d := cmp.Or(snap.Drafts.Of(t.ID), new(Draft)).clone()
	if comment != "" {
		return t.rule(d, snap.Drafts, comment)
	}
	if d.KeepDecision = false; !d.answers() && !t.HasAnswer() {
		return Proposal{}, refused("Answer first. Then that answer can become a standing decision.")
	}
	return cmp.Or(p.file, noDecisions).proposal(t, d, snap.Drafts), nil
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

func (b *decisionFile) consequence(t *Thread, d *Draft, drafts *Drafts) Consequence {
	c := Consequence{AsksBack: d.WouldAskBack(t), CanAskBack: t.canAskBack(d), Withdraws: d.wouldWithdraw(t)}
	c.CanWithdraw = c.CanAskBack && t.gaveAnswer()
	c.KeepsImages = len(t.Questions) > 0 && slices.ContainsFunc(d.Images, func(image Image) bool { return image.URL == "" })
	if d.decides() && !c.AsksBack {
		c.Proposals = append(c.Proposals, b.proposal(t, d, drafts))
	}
	c.Proposals = append(c.Proposals, t.rules(d, drafts)...)
	now, m := b.standingFor(t), d.message()
	if now == nil || c.Decides() && !d.KeepDecision {
		return c
	}
	given, _ := b.lineage(t.decision())
	switch {
	case c.Withdraws, !c.AsksBack && t.withdraws(m) && !d.reselects(t):
		if strings.HasPrefix(now.Answer+"\n", given.Answer+"\n") { // An answer that the decision has since left behind takes nothing with it.
			c.Fate = Retired
		}
	case c.AsksBack, m.Status == Deferred:
	case t.follows(m) && t.Team.Suggested.Decision != now.ID:
		c.Fate = Retired // The one that is followed takes its place.
	case m.Text != "" || len(m.Comments) > 0 || len(m.Choices) > 0 && !t.follows(m):
		c.Fate, c.proposed = Suspended, t.withDraft(d).answerSoFar(now, new(Draft))
	}
	if c.Fate != 0 {
		c.Decision = now.ID
	}
	if c.Fate != 0 && d.KeepDecision {
		c.Fate = Kept
	}
	return c
}

// decision returns the one that the thread's answer made, followed, came from or suspended, or "".
// An imported thread cites another home's, and an agent's own thread is about something else at each turn.
func (t *Thread) decision() DecisionID {
	if t.AskedAgain != "" || t.Origin != "" || t.OfTurns() {
		return ""
	}
	for _, m := range slices.Backward(t.Messages) {
		if m.decision() != "" {
			return m.decision()
		}
	}
	return t.Team.Automatic.Decision
}

func (m Message) decision() DecisionID { return cmp.Or(m.Decision, m.Suspends) }

// standingFor returns the decision that t rests on as it is now, or nil if there is none that stands.
func (b *decisionFile) standingFor(t *Thread) *Decision {
	if _, now := b.lineage(t.decision()); now != nil && now.Standing() {
		return now
	}
	return nil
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
