package state

import (
	"cmp"
	"slices"
)

// Outdated returns the team's threads whose askers were given an answer that a decision
// no longer gives, the newest first. Each is under the last decision of that line.
func (s *Store) Outdated(project string) (map[DecisionID][]*Thread, error) {
	b, err := s.sharedDecisions(project)
	if err != nil || !slices.ContainsFunc(b.Decisions, func(d Decision) bool { return !d.Standing() }) {
		return nil, err
	}
	session, err := s.Read(s.teamOf(project))
	if err != nil {
		return nil, err
	}
	return s.outdated(b, session)
}

func (s *Store) outdated(b *decisionFile, team *Session) (map[DecisionID][]*Thread, error) {
	heirs := map[DecisionID]*Decision{}
	return s.byDecision(team, func(t *Thread) DecisionID {
		given, now := b.lineage(t.answeredBy())
		if given == nil {
			return ""
		}
		if !now.Standing() && heirs[now.ID] == nil { // One that was added for the question of a retired one takes its place.
			heirs[now.ID] = cmp.Or(b.answering(now.Question), now)
		}
		if now = cmp.Or(heirs[now.ID], now); now.Standing() && sameAnswer(now.Answer, given.Answer) {
			return ""
		}
		return now.ID
	})
}

func (t *Thread) choiceHolds() bool {
	for _, i := range slices.Backward(t.answers()) {
		if m := t.Messages[i]; len(m.Choices) > 0 || m.Replaces {
			return !m.Replaces
		}
	}
	return false
}

// byDecision groups the teammates' questions of a session and its archive, the newest first, by the decision that of gives, if any.
func (s *Store) byDecision(team *Session, of func(*Thread) DecisionID) (map[DecisionID][]*Thread, error) {
	team, err := s.Whole(team)
	if err != nil {
		return nil, err
	}
	groups := map[DecisionID][]*Thread{}
	for _, t := range slices.Backward(team.Threads) {
		// An imported thread has no askers here, and cites another home's decision.
		if id := of(t); id != "" && len(t.Questions) > 0 {
			groups[id] = append(groups[id], t)
		}
	}
	return groups, nil
}

// answeredBy returns the decision whose answer the thread's askers have now, or "".
func (t *Thread) answeredBy() DecisionID {
	if len(t.Questions) == 0 || t.decision() == "" {
		return ""
	}
	r := t.response(Question{})
	if r.Status != QuestionAnswered || r.Decision != "" {
		return r.Decision
	}
	for _, i := range slices.Backward(t.answers()) {
		if m := t.Messages[i]; m.Suspends != "" {
			return m.Suspends // They have the words that it was suspended for, and not its new text.
		} else if m.Decision != "" && t.choiceHolds() {
			return m.Decision // Later words only joined it.
		} else if len(m.Choices) > 0 {
			break
		}
	}
	return ""
}

func (s *Store) outdatedAskers(project string, changed []DecisionID) []string {
	if len(changed) == 0 {
		return nil
	}
	outdated, _ := s.Outdated(project) // The change is saved, and the list of decisions reports what cannot be read.
	var threads []*Thread
	for _, id := range changed {
		threads = append(threads, outdated[id]...)
	}
	return AskersOf(threads)
}

// AskersOf returns the names of those who asked any of the threads, each once.
func AskersOf(threads []*Thread) []string {
	var all []string
	seen := map[string]bool{}
	for _, t := range threads {
		for _, name := range t.Askers() {
			if !seen[name] {
				all = append(all, name)
			}
			seen[name] = true
		}
	}
	return all
}

// SendCorrection gives a decision's present answer to all who are [Store.Outdated]
// under it, and returns their names. If it is retired their answers are withdrawn,
// and their questions need the person again.
func (s *Store) SendCorrection(project string, via View, id DecisionID) ([]string, error) {
	c := &correction{decision: id}
	_, err := s.Do(s.teamOf(project), via, c)
	return c.told, err
}

type correction struct {
	decision DecisionID
	told     []string
}

func (c *correction) do(a *acting) error {
	b, err := a.store.readDecisions(a.Project)
	if err != nil {
		return err
	}
	d, err := b.unsuperseded(c.decision)
	if err != nil {
		return err
	} else if rivals := b.listed()[d.ID.number()-1].Rivals(); rivals != "" {
		return refused("%s conflicts with %s. Pick one first.", d.ID, rivals)
	} else if d.Unconfirmed() {
		return refused("%s is waiting for its new text. Confirm that first.", d.ID)
	}
	outdated, err := a.store.outdated(b, a.Session)
	if err != nil {
		return err
	} else if len(outdated[d.ID]) == 0 {
		return refused("Nobody has an outdated answer from %s.", d.ID)
	}
	for _, t := range slices.Backward(outdated[d.ID]) {
		draft := &Draft{Status: Open}
		if d.Standing() {
			draft = &Draft{Text: d.Answer, AsksBack: new(false)}
		}
		t = a.touchThread(t)
		if err := a.answer(t, draft, Feedback{}); err != nil {
			return err
		}
		if d.Standing() {
			t.correctedBy(d.ID)
		}
	}
	a.atOnce, c.told = true, AskersOf(outdated[d.ID])
	return nil
}

// correctedBy makes the last message, which has that decision's answer, all that the thread's answer is.
func (t *Thread) correctedBy(id DecisionID) {
	last := &t.Messages[len(t.Messages)-1]
	last.Decision, last.Replaces = id, true
	for i := range t.Options {
		if o := &t.Options[i]; o.Status == Selected {
			*o = o.fresh()
		}
	}
}
