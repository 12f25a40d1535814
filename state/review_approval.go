package state

import (
	"fmt"
	"slices"
	"strings"
)

// An approval is for the round that the person was shown, and for nothing later. Each
// answer to a review names its round, and all that reports an approval takes that from here.

// Approves reports whether any of those choices approves a review.
func (t *Thread) Approves(choices []string) bool {
	return t.Reviews() && slices.ContainsFunc(choices, func(value string) bool {
		return strings.HasPrefix(strings.ToLower(t.Label(value)), strings.ToLower(Approve))
	})
}

// answering returns the person's message, with the round that it answers if t is a review.
func (t *Thread) answering(m Message) Message {
	if t.Reviews() || t.OfTurns() {
		m.Round, m.Title = t.LastRound(), t.Title
	}
	return m
}

// roundOf returns the number of the round that a message of the person's answers, or 0 if t is no review.
func (t *Thread) roundOf(m Message) int {
	rounds := t.Review.Rounds
	if m.Round > 0 || t.OfTurns() {
		return min(m.Round, t.LastRound())
	}
	// Before format 3 a message did not say. Only the latest round could be answered, so the time tells.
	n := len(rounds)
	for n > 1 && rounds[n-1].At.After(m.At) {
		n--
	}
	return n
}

// InRound returns " in round 2" for a message of the person's on a review that has had several, or else "".
func (t *Thread) InRound(m Message) string {
	if t.LastRound() < 2 || t.roundOf(m) == 0 || m.By != PersonSide {
		return ""
	}
	return fmt.Sprint(" in round ", t.roundOf(m))
}

// verdict returns the reply that says what came of a review: the last with a choice, or else the last.
func (t *Thread) verdict() Reply {
	replies := t.holdingAnswer().Replies
	if i := lastIndex(replies, func(r Reply) bool { return len(r.Choices) > 0 }); i >= 0 {
		return replies[i]
	}
	if len(replies) == 0 {
		return Reply{}
	}
	return replies[len(replies)-1]
}

// AnsweredRound returns the number of the round that the person's answer is for or, without one, of the latest.
func (t *Thread) AnsweredRound() int {
	if n := t.verdict().Round; t.numbered(n).Snapshot != "" {
		return n
	}
	return t.LastRound()
}

// approvedRound returns the number of the round that the person's present answer approves, or 0.
func (t *Thread) approvedRound() int {
	if r := t.verdict(); t.Approves(r.Choices) {
		return r.Round
	}
	return 0
}

// approved reports whether the latest round of a review is approved.
func (t *Thread) approved() bool { return t.Reviews() && t.approvedRound() == t.LastRound() }

// forRound says which round an answer is for, if there is a later one.
func (t *Thread) forRound(round int, choices []string) string {
	latest := t.LastRound()
	switch {
	case round == 0 || round == latest || t.OfTurns():
		return ""
	case t.Approves(choices) && !t.approved():
		return fmt.Sprintf("for round %d; round %d is not approved", round, latest)
	}
	return fmt.Sprint("for round ", round)
}

// OutlivedApproval says which round the person's approval is for, if that is not the latest. Otherwise it is "".
func (t *Thread) OutlivedApproval() string {
	if r := t.verdict(); t.Approves(r.Choices) {
		return t.forRound(r.Round, r.Choices)
	}
	return ""
}

// notice returns a feedback record as a result carries it.
func (s *Session) notice(f Feedback) Notice {
	n := Notice{Feedback: f, Session: s.ID, Repeat: f.Prints > 0}
	if t := s.Thread(f.Thread); f.approves(t) {
		for _, m := range t.Messages {
			if slices.Contains(m.Feedback, f.N) {
				n.ForRound = t.forRound(t.roundOf(m), m.Choices)
			}
		}
	}
	return n
}

func (f Feedback) approves(t *Thread) bool {
	return t != nil && (f.Verb == VerbSelected || f.Verb == VerbReplied) && t.Approves([]string{f.Label})
}

// Outlived reports whether the notice is an approval of an earlier round, and nothing more.
func (n Notice) Outlived() bool { return n.ForRound != "" && n.Text == "" }

// nameDifferences gives each approval of a latest round that is about to be printed the files that are no longer as in that round.
func (ts *Texts) nameDifferences(session *Session, due []Notice) {
	for i, n := range due {
		if t := session.Thread(n.Thread); n.Session == session.ID && n.Prints < maxPrints && n.ForRound == "" && n.approves(t) {
			paths, err := ts.Differences(session.Project, t)
			due[i].Differs = fewFiles(paths, mostDiffering)
			if err != nil {
				due[i].Differs = "perhaps all, since the files cannot be compared now"
			}
		}
	}
}

// mostDiffering is how many files are named in a sentence about an approval.
const mostDiffering = 20

// RoundNotes are the sentences that a view shows about what is and is not approved in a review.
func (s *Session) RoundNotes(t *Thread) []string {
	if !t.Reviews() {
		return nil
	}
	var notes []string
	latest := t.LastRound()
	if len(t.Review.Differs) > 0 {
		notes = append(notes, "Changed after your approval, and not shown here: "+strings.Join(t.Review.Differs, ", ")+".")
	}
	if round := t.approvedRound(); round > 0 && round < latest {
		notes = append(notes, fmt.Sprintf("You approved round %d. Round %d is not approved.", round, latest))
	}
	if where := s.approvedBefore(t); where != "" && t.Unanswered() {
		notes = append(notes, "You approved this same text in "+where+".")
	}
	return notes
}

// RecordNotes are the sentences with which an export introduces [Thread.AnsweredVersion].
func (t *Thread) RecordNotes() []string {
	var notes []string
	switch shown, latest := t.AnsweredRound(), t.LastRound(); {
	case shown < latest:
		notes = append(notes, fmt.Sprintf("This is round %d of %d, which the answer is for. What came later is not shown.", shown, latest))
	case latest > 1:
		notes = append(notes, fmt.Sprintf("This is round %d.", shown))
	}
	if len(t.Review.Differs) > 0 {
		notes = append(notes, "Changed after the approval, and not shown here: "+strings.Join(t.Review.Differs, ", ")+".")
	}
	return notes
}

// approvedBefore names the other thread, or the earlier round, in which the person approved just what t now shows.
func (s *Session) approvedBefore(t *Thread) string {
	shows := func(r Round) bool { return r.Snapshot == t.Round().Snapshot }
	for _, other := range slices.Backward(s.Threads) {
		if !slices.ContainsFunc(other.Review.Rounds, shows) {
			continue
		}
		switch round := other.approvedRound(); {
		case round == 0 || !shows(other.numbered(round)):
		case other.ID != t.ID:
			return string(other.ID)
		case round < t.LastRound():
			return fmt.Sprint("round ", round)
		}
	}
	return ""
}
