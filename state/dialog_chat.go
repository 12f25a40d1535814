package state

import (
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// ChatAnswer is what the person answered in the client's own dialog.
type ChatAnswer struct {
	// Name is the question's, as in its [DialogRequest]. A plan needs none.
	Name string
	// Labels are those of the choices, and Words what was typed.
	Labels []string
	Words  string
	// Otherwise stands for Words if no choice has one of the Labels, where the client does not say which it was.
	Otherwise string
	// Took is the answer as the client reports it; see [Posting.Deliver].
	Took string
}

// AnsweredInChat takes the client's word on how a dialog of a conversation was answered.
// If the answer is the hook's own, that is confirmed. Otherwise it is recorded as
// given in the chat, and what the person had sent here goes to the agent as any feedback does.
func (s *Store) AnsweredInChat(ref Ref, conversation string, kind DialogKind, answers []ChatAnswer) error {
	open := func(t *Thread) bool {
		posted := (t.Dialog.Kind == PlanDialog || t.Dialog.Turn != "") && t.Status != Resolved
		return t.Dialog.Kind == kind && t.Dialog.Conversation == conversation && t.AskedAgain == "" && (t.Dialog.Hook+t.Dialog.Gave != "" || posted)
	}
	return s.updateIf(ref, open, func(x *tx) {
		for _, a := range answers {
			var asked *Thread
			for _, t := range x.Threads {
				// Of two dialogs with the same question, it is the one whose hook gave this very answer, or else the later.
				if open(t) && (kind == PlanDialog || t.Dialog.Name == fingerprint(a.Name)) && (asked == nil || !asked.gave(a)) {
					asked = t
				}
			}
			if asked != nil {
				x.takeFromChat(asked, a)
			}
		}
	})
}

func (t *Thread) gave(a ChatAnswer) bool { return t.Dialog.Gave == fingerprint(a.Took) }

func (x *tx) takeFromChat(t *Thread, a ChatAnswer) {
	hookWon := t.gave(a)
	x.concludeDelivery(t, hookWon)
	if hookWon {
		return
	}
	t = x.touchThread(t)
	m := Message{By: PersonSide, Via: Chat, At: x.now}
	var options []*Option
	for _, c := range t.Choices() {
		if slices.Contains(a.Labels, c.Label) {
			m.Choices = append(m.Choices, c.Value)
			if c.Option != nil {
				options = append(options, c.Option)
			}
		}
	}
	if a.Words == "" && len(m.Choices) == 0 {
		a.Words = a.Otherwise
	}
	m.Text = TrimText(strings.ToValidUTF8(a.Words[:min(len(a.Words), MaxText)], ""))
	x.dropEchoes(t, m)
	// The dialog's answer is the one that the agent has, whatever was selected or eliminated here meanwhile.
	for i := range t.Options {
		if o := &t.Options[i]; slices.Contains(options, o) {
			o.Status, o.By, o.Reason = Selected, PersonSide, ""
		} else if o.Status == Selected {
			*o = o.fresh()
		}
	}
	t.Messages = append(t.Messages, t.answering(m))
	t.Dialog.Hook, t.Status, t.Turn = "", Resolved, AgentSide
	if t.Dialog.Kind == PlanDialog && !t.Approves(m.Choices) {
		t.Status = Open // Its next round is due.
	}
	t.Rev++ // A draft stays, and is held until the person has seen this.
}

// dropEchoes drops the undelivered feedback on t that says nothing but what m has told the agent already.
func (x *tx) dropEchoes(t *Thread, m Message) {
	x.dropFeedback(func(f Feedback) bool {
		chosen := f.Verb == VerbSelected && slices.Contains(m.Choices, string(f.Option)) || f.Verb == VerbReplied && slices.Contains(m.Choices, f.Label)
		return f.Thread == t.ID && f.Text == "" && f.Comments == 0 && chosen
	})
}

// concludeDelivery confirms what a hook handed on from t or, if the client did not take it, makes it due again.
func (x *tx) concludeDelivery(t *Thread, taken bool) {
	if t.Dialog.Gave == "" {
		return
	}
	t = x.editThread(t)
	t.Dialog.Gave = ""
	byHook := func(f Feedback) bool { return f.Settled && f.Prints == 0 && (f.Thread == t.ID || f.Thread == "") }
	if taken {
		x.dropFeedback(byHook)
	}
	x.editFeedback(byHook, func(f *Feedback) { f.Settled = false })
}

// EndDialogs is for a moment at which no dialog of a conversation can be showing, such as the
// end of its turn. It withdraws the threads that still wait, and confirms what a hook has answered.
func (s *Store) EndDialogs(ref Ref, conversation string) error {
	unfinished := func(t *Thread) bool {
		return t.Dialog.Conversation == conversation && t.Dialog.Hook+t.Dialog.Gave != ""
	}
	return s.updateIf(ref, unfinished, func(x *tx) {
		for _, t := range lists.Where(x.Threads, unfinished) {
			x.concludeDelivery(t, true)
			if t.Dialog.Hook != "" {
				x.withdraw(x.Thread(t.ID))
			}
		}
	})
}

// EndQuestions is for a prompt that the person has typed. It withdraws the unanswered questions that the
// conversation's earlier turns asked without waiting, since the client takes that prompt for their answer.
func (s *Store) EndQuestions(ref Ref, conversation, turn string) error {
	passed := func(t *Thread) bool {
		d := t.Dialog
		return d.Conversation == conversation && d.Turn != "" && d.Turn != turn && t.Unanswered() && len(t.Messages) == d.After
	}
	return s.updateIf(ref, passed, func(x *tx) {
		for _, t := range lists.Where(x.Threads, passed) {
			x.dismiss(x.touchThread(t), "Withdrawn: you have gone on in the agent's own terminal.")
		}
	})
}

// updateIf takes the lock only for a session that has such a thread, since hooks run all the time.
func (s *Store) updateIf(ref Ref, has func(*Thread) bool, rules func(*tx)) error {
	session, err := s.Read(ref)
	if err != nil || !slices.ContainsFunc(session.Threads, has) {
		return err
	}
	_, err = s.amend(ref, rules)
	return err
}
