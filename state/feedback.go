package state

import (
	"slices"
	"time"
)

// Verb is what the person did, in the words of a notice.
type Verb string

// The verbs.
const (
	VerbEliminated  Verb = "eliminated"
	VerbRecommended Verb = "recommended"
	VerbAdded       Verb = "added option"
	VerbSelected    Verb = "selected"
	VerbReplied     Verb = "replied"
	VerbCommented   Verb = "commented"
	VerbStruck      Verb = "struck"
	VerbSuggested   Verb = "suggested"
	VerbReverted    Verb = "asked to revert"
	VerbAsked       Verb = "asked"
	VerbAttached    Verb = "attached an image"
	VerbResolved    Verb = "resolved"
	VerbDeferred    Verb = "deferred"
	VerbReopened    Verb = "reopened"
	VerbNoted       Verb = "added a note"
	VerbNothing     Verb = "had nothing to add"
)

// maxPrints is how often a record is printed to one agent: once, and once more
// in case the first reply went to nobody. More would loop on a model that never acks.
const maxPrints = 2

// Feedback is one thing that the person did, on its way to one recipient.
// It leaves the session when it is confirmed; the thread keeps what was said.
type Feedback struct {
	// N numbers the session's records in order.
	N int `json:"n"`
	// To is an agent's id or a [Question]'s, or "" for the next agent to call.
	To   string    `json:"to,omitempty"`
	Verb Verb      `json:"verb"`
	Via  View      `json:"via"`
	At   time.Time `json:"at"`

	Thread ThreadID `json:"thread,omitempty"`
	Title  string   `json:"title,omitempty"`
	Option OptionID `json:"option,omitempty"`
	// Label is the option's label or the quick reply.
	Label      string   `json:"label,omitempty"`
	Anchor     string   `json:"anchor,omitempty"`
	Text       string   `json:"text,omitempty"`
	Image      Image    `json:"image,omitzero"`
	AskedAgain ThreadID `json:"asked_again,omitempty"`
	// Corrects is the thread whose choices this one replaces, and InsteadOf their labels.
	Corrects  ThreadID `json:"corrects,omitempty"`
	InsteadOf string   `json:"instead_of,omitempty"`
	// About is the comment's; see [Comment].
	About string `json:"about,omitempty"`
	// Comment and Place are those of a comment on lines, with their numbers at the time of the send.
	Comment CommentID `json:"comment,omitempty"`
	Place   Place     `json:"place,omitzero"`
	// Gone is set if the comment's text was gone by then, and Again if it had been sent before.
	Gone  bool `json:"gone,omitempty"`
	Again bool `json:"again,omitempty"`
	// Follows is set if it goes on with that comment's conversation, and Aside if it came by itself while the person reads on.
	Follows bool `json:"follows,omitempty"`
	Aside   bool `json:"aside,omitempty"`
	// Step is the start of the words of the walkthrough's step that it replies to.
	Step string `json:"step,omitempty"`
	// Comments counts those that came with an approval.
	Comments int `json:"comments,omitempty"`

	// Sent marks what came in a send, and so ends a wait.
	Sent bool `json:"sent,omitempty"`
	// Undoable holds until any agent's next result in the session.
	Undoable bool `json:"undoable,omitempty"`
	// Handed is written before the reply that first carries the record, and never taken back.
	Handed bool `json:"handed,omitempty"`
	// Prints counts the results that printed it to its present recipient.
	Prints int `json:"prints,omitempty"`
	// Inherited marks a record that passed on from an agent that is gone.
	Inherited bool `json:"inherited,omitempty"`
	// Returned marks a record on an agent's own thread that the agent had before it finished a turn. It passes to no other.
	Returned bool `json:"returned,omitempty"`
	// Settled marks a record that results no longer name: it was printed twice,
	// and then the agent updated its thread.
	Settled bool `json:"settled,omitempty"`

	unknown
}

func (f Feedback) due() bool { return !f.Settled }

// passTo gives the record to another recipient, for whom printing starts again.
func (f *Feedback) passTo(recipient string) {
	f.To, f.Prints, f.Settled = recipient, 0, f.Settled || f.Returned
}

// Delivery is how far feedback has got. It only moves forward.
type Delivery int

// The stages of delivery. Views show ✓ for Handed and ✓✓ for Confirmed.
const (
	Saved Delivery = iota
	Handed
	Confirmed
)

// Delivery returns how far the slowest of those records has got.
func (s *Session) Delivery(numbers []int) Delivery {
	least := Confirmed
	for _, n := range numbers {
		if f := s.feedback(n); f != nil && !f.Handed {
			return Saved
		} else if f != nil {
			least = Handed
		}
	}
	return least
}

func (s *Session) feedback(n int) *Feedback {
	if i, ok := slices.BinarySearchFunc(s.Feedback, n, func(f Feedback, n int) int { return f.N - n }); ok {
		return &s.Feedback[i]
	}
	return nil
}

// recipients returns who gets a thread's feedback.
func (t *Thread) recipients() []string {
	if len(t.Questions) == 0 {
		return []string{t.Asker}
	}
	return mapped(t.Questions, func(q Question) string { return q.ID })
}

// record adds f once for each recipient, or for the next agent to call if
// there is none, and returns the records' numbers.
func (a *acting) record(to []string, f Feedback) []int {
	if len(to) == 0 {
		to = []string{""}
	}
	a.edit()
	// Results are in the order of time, which must not run backwards with the clock.
	at := a.now
	if n := len(a.Feedback); n > 0 && a.Feedback[n-1].At.After(at) {
		at = a.Feedback[n-1].At
	}
	numbers := make([]int, len(to))
	for i, recipient := range to {
		a.LastFeedback++
		f.N, f.To, f.Via, f.At = a.LastFeedback, recipient, a.via, at
		if isQuestion(recipient) {
			// A teammate reads the answer from the thread. The record is only for the tick, and holds nothing up.
			f.Title, f.Text, f.Place, f.Settled = "", "", Place{}, true
		}
		a.Feedback, numbers[i] = append(a.Feedback, f), f.N
	}
	return numbers
}

// dropFeedback removes each record that is picked. With none, the session stays unedited.
func (x *tx) dropFeedback(picks func(Feedback) bool) {
	if slices.ContainsFunc(x.Feedback, picks) {
		x.edit()
		x.Feedback = slices.DeleteFunc(x.Feedback, picks)
	}
}

// editFeedback lets change edit each record that is picked. With none, the session stays unedited.
func (x *tx) editFeedback(picks func(Feedback) bool, change func(*Feedback)) {
	for i, f := range x.Feedback {
		if picks(f) {
			x.edit()
			change(&x.Feedback[i])
		}
	}
}

// endUndo makes the person's moves final, because an agent may now have seen them.
func (x *tx) endUndo() {
	x.editFeedback(func(f Feedback) bool { return f.Undoable }, func(f *Feedback) { f.Undoable = false })
}
