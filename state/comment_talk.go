package state

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// A comment is a conversation. Each time that the person adds to it, it is sent again under its id, and
// that sending takes the agent's reply. The latest says where the comment is and how far it has got.

// Said is one turn of a comment's conversation. For a [Suggestion], Text is the replacement.
type Said struct {
	By   Side
	Kind CommentKind
	Text string
}

// Exchange is some turns of a conversation. It is a string so that a [Placed] can be compared, which views do to keep their drawings.
type Exchange string

// Turns returns them, oldest first.
func (e Exchange) Turns() (turns []Said) {
	_ = json.Unmarshal([]byte(e), &turns) // It is empty, or from exchangeBefore.
	return turns
}

// exchangeBefore returns what was said before c in those sendings of it. Words that were only repeated are there once.
// It starts with the step that the comment replies to, if the walkthrough no longer shows that.
func (t *Thread) exchangeBefore(c Comment, sendings []Comment) Exchange {
	var turns []Said
	if c.StepText != "" && !slices.ContainsFunc(t.Steps(), func(s Step) bool { return s.Text == c.StepText }) {
		turns = append(turns, Said{By: AgentSide, Text: c.StepText})
	}
	for i, earlier := range sendings {
		next := c
		if i+1 < len(sendings) {
			next = sendings[i+1]
		}
		said := Said{By: PersonSide, Kind: earlier.Kind, Text: earlier.Text}
		if earlier.Follows {
			said.Kind = Remark
		}
		if earlier.Reply != "" || earlier.Text != next.Text || next.Follows != earlier.Follows {
			turns = append(turns, said)
		}
		if earlier.Reply != "" {
			turns = append(turns, Said{By: AgentSide, Text: earlier.Reply})
		}
	}
	if turns == nil {
		return ""
	}
	data, _ := json.Marshal(turns) // It has only texts.
	return Exchange(data)
}

// sendings returns each sending of each comment on lines, by their ids and then in order.
func (t *Thread) sendings() []Comment {
	var all []Comment
	for _, m := range slices.Concat(t.Messages, t.Asides) {
		all = append(all, lists.Where(m.Comments, func(c Comment) bool { return c.ID != "" })...)
	}
	slices.SortStableFunc(all, func(a, b Comment) int { return cmp.Or(a.ID.number()-b.ID.number(), a.After-b.After) })
	return all
}

// lineComments returns the latest sending of each comment on lines, in the order of their ids.
func (t *Thread) lineComments() []Comment {
	var latest []Comment
	all := t.sendings()
	for i, c := range all {
		if !c.Past && (i+1 == len(all) || all[i+1].ID != c.ID) {
			latest = append(latest, c)
		}
	}
	return latest
}

// Conversation returns the thread's messages and the questions that were sent by themselves, in the order of time.
func (t *Thread) Conversation() []Message {
	all := slices.Clone(t.Messages)
	for _, aside := range slices.Backward(t.Asides) {
		all = slices.Insert(all, min(max(aside.After, 0), len(t.Messages)), aside)
	}
	return all
}

// reply makes the empty comment that goes on with a sent one, at its lines as they are now.
// What that asked for stays asked, as long as the agent has not done it.
func (a *acting) reply(t *Thread, d *Draft, key Comment) (Comment, error) {
	sent, err := t.sentComment(key.ID)
	if err != nil {
		return key, err
	}
	if slices.ContainsFunc(d.Comments, func(c Comment) bool { return c.ID == sent.ID }) {
		return key, refused("%s has unsent words already. Add to those, or discard them.", sent.ID)
	}
	now := a.store.Texts.placeAll(a.Project, t, []Comment{sent})[0]
	if key.Kind != Query && (sent.Kind == Strikeout && !now.actedOn() || sent.Kind == Reversal && !now.Reverted) {
		key.Kind = sent.Kind
	}
	key.Step, key.StepText = sent.Step, sent.StepText
	key.Place, err = a.placeAgain(t, key.Kind, sent.Place)
	return key, err
}

// AnswersBeside reports whether a question on a line can leave by itself, and be answered there.
// A teammate gets only answers, and an agent that stands at its own dialog hears nothing until that is answered.
func (t *Thread) AnswersBeside() bool { return len(t.Questions) == 0 && t.Dialog.Hook == "" }

// SendQuestion sends the staged [Query] with that key, and nothing else of its draft. The thread stays where it is, and so does the person's reading.
type SendQuestion struct {
	Thread ThreadID
	Key    string
}

func (s SendQuestion) do(a *acting) error {
	t, err := a.thread(s.Thread)
	if err != nil {
		return err
	}
	d := cmp.Or(a.drafts.Of(t.ID), new(Draft))
	i := d.indexOf(s.Key)
	switch {
	case i < 0 || d.Comments[i].Kind != Query || !d.Comments[i].says():
		return refused("That question has been sent or discarded already.")
	case !t.AnswersBeside():
		return refused("Nothing can be asked here by itself, so the question stays staged and goes with your answer.")
	}
	a.sendQuestions(t, d, d.Comments[i:i+1])
	return nil
}

// onlyAsks reports whether all that d has for t is questions on lines, which are no answer.
func (d *Draft) onlyAsks(t *Thread) bool {
	rest := *d
	rest.Comments = lists.Where(d.Comments, func(c Comment) bool { return c.Kind != Query })
	return t.AnswersBeside() && !rest.Staged()
}

func (a *acting) sendQuestions(t *Thread, d *Draft, questions []Comment) {
	t = a.touchThread(t)
	a.address(t)
	m := t.answering(Message{By: PersonSide, Via: a.via, At: a.now, After: len(t.Messages)})
	var heard []Feedback
	m.Comments, heard = a.sendComments(t, &Draft{Comments: questions})
	for _, f := range heard {
		f.Thread, f.Title, f.Sent, f.Aside = t.ID, t.Title, true, true
		m.Feedback = append(m.Feedback, a.record(t.recipients(), f)...)
	}
	t.Asides = append(slices.Clip(t.Asides), m)
	a.markSent(mapped(questions, d.nameOf)...)
	a.drafts.put(t.ID, d.without(a.SentDrafts))
	a.drafts.forget(t.ID)
	a.step = a.step.without(t.ID)
	a.outcome.Asked = including(a.outcome.Asked, t.ID)
}

// nameOf is what [Session.SentDrafts] calls a question that has left its draft.
func (d *Draft) nameOf(c Comment) string { return d.ID + "-" + strconv.Itoa(c.Rev) }

// without returns d without the questions that are among those sent.
func (d *Draft) without(sent []string) *Draft {
	rest := d.clone()
	rest.Comments = slices.DeleteFunc(rest.Comments, func(c Comment) bool { return c.Kind == Query && slices.Contains(sent, d.nameOf(c)) })
	return rest
}

// isAside reports whether a comment was last sent by itself, as a question. A reply to that hands nothing back.
func (t *Thread) isAside(c Comment) bool {
	return slices.ContainsFunc(t.Asides, func(m Message) bool { return slices.Contains(m.Comments, c) })
}

// owesReply reports whether the agent has yet to answer such a question.
func (t *Thread) owesReply() bool {
	return len(t.Asides) > 0 && !t.Over() && slices.ContainsFunc(t.lineComments(), func(c Comment) bool { return !c.Returned && t.isAside(c) })
}

// WithAsidesOf returns a version of a thread that stays on screen, with the questions and their answers that the live one has.
func (t *Thread) WithAsidesOf(live *Thread) *Thread {
	if slices.EqualFunc(t.Asides, live.Asides, func(a, b Message) bool { return slices.Equal(a.Comments, b.Comments) }) {
		return t
	}
	shown := t.clone()
	shown.Asides, shown.LastComment = live.Asides, live.LastComment
	return shown
}
