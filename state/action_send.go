package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// Send sends the drafts of Threads, or with none named all that are not kept back. Flagged drafts
// stay behind, and are listed in [Outcome.Held]. With nothing staged at all, it is a [GoOn].
type Send struct{ Threads []ThreadID }

func (s Send) do(a *acting) error {
	ids := drafted(a.Session, a.drafts)
	for _, id := range s.Threads {
		if _, err := a.thread(id); err != nil && !id.Loose() {
			return err
		}
		if !slices.Contains(ids, id) {
			return refused("Nothing is staged on %s. Choose or write an answer first.", id.Name())
		}
	}
	if a.onlyTeammates() {
		ids = slices.DeleteFunc(ids, ThreadID.Loose)
	}
	if len(ids) == 0 {
		return GoOn{}.do(a)
	}
	for _, id := range ids {
		var err error
		switch d := a.drafts.Of(id); {
		case len(s.Threads) > 0 && !slices.Contains(s.Threads, id):
		case len(s.Threads) == 0 && d.KeptBack:
			a.outcome.Kept = append(a.outcome.Kept, id)
		case id == Asking:
			err = a.ask(d.Text, d.Images)
			a.take(id)
		case id == "":
			a.note(a.noteRecipients(d), d.Text, d.Images)
			a.take(id)
		default:
			err = a.sendThread(a.withoutEndedSuggestion(a.Thread(id), d), d)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *acting) sendThread(t *Thread, staged *Draft) error {
	if staged.onlyAsks(t) { // Each names the version that it is about, so none is held.
		a.sendQuestions(t, staged, lists.Where(staged.Comments, Comment.says))
		return nil
	}
	if staged.Flagged(t) {
		a.outcome.Held = append(a.outcome.Held, t.ID)
		return nil
	}
	t = a.touchThread(t)
	a.address(t)
	if t.OfTurns() {
		staged = a.settleTurns(t, staged)
	}
	d, err := a.sendOptions(t, staged)
	if err != nil {
		return err
	}
	before, asStaged := t.clone(), d
	if d.Speaks() {
		corrects := Feedback{Corrects: t.ID, InsteadOf: d.Replaces(t)}
		if d.reselects(t) {
			t, d = a.chooseAgain(t, d)
		} else if d.wouldWithdraw(t) {
			t, err = a.withdraw(t, d)
		}
		err = cmp.Or(err, a.answer(t, d, corrects))
	}
	if a.editDrafts(); err == nil {
		err = a.noteDecisions(t, before, asStaged)
	}
	a.take(t.ID)
	if staged.Speaks() || len(staged.Options) > 0 {
		a.outcome.Sent = append(a.outcome.Sent, t.ID)
	}
	return err
}

// GoOn ends the agents' waits with the word that the person has nothing to add.
type GoOn struct{}

func (GoOn) do(a *acting) error {
	if a.onlyTeammates() {
		return ErrNobodyHears
	}
	a.touch()
	listeners := a.listeners()
	a.record(listeners, Feedback{Verb: VerbNothing, Sent: len(listeners) > 0 || a.unresolved() > 0})
	return nil
}

// SendNote sends a note at once, and leaves every draft as it is.
type SendNote struct{ Text string }

func (n SendNote) do(a *acting) error {
	var in input
	text := in.typed("The note", n.Text)
	if blank(text) {
		in.fail(invalid("The note is empty. Give its text."))
	}
	if a.onlyTeammates() {
		in.fail(ErrNobodyHears)
	}
	if in.err == nil {
		a.note(nil, text, nil)
	}
	return in.err
}

// take moves a draft out of the drafts file. The session is written first and
// lists the draft, so a kill between the two writes cannot send it twice.
func (a *acting) take(id ThreadID) {
	a.markSent(a.drafts.Of(id).ID)
	a.drafts.put(id, nil)
	a.drafts.forget(id)
	a.drafts.forgetUndone(id)
	a.step = a.step.without(id)
}

func (a *acting) markSent(names ...string) {
	if !a.sent {
		a.sent, a.SentDrafts = true, a.lingering
	}
	a.editDrafts()
	a.SentDrafts, a.DraftRev = append(a.SentDrafts, names...), a.drafts.Rev
}

// answer turns a draft into a message, its feedback and the thread's new state. Of corrects it takes what the choices replace.
func (a *acting) answer(t *Thread, d *Draft, corrects Feedback) error {
	m := t.answering(Message{By: PersonSide, Via: a.via, At: a.now, Choices: d.Choices, Text: TrimText(d.Text), Images: d.Images, Status: d.Status})
	m.ByHand = t.Dialog.Hook != "" && (a.via == Terminal || a.via == Browser && a.byHand)
	m.AsksBack = d.WouldAskBack(t)
	if t.Approves(d.Choices) {
		t.editComments(func(_ Message, c *Comment) { c.Accepted = c.Accepted || c.Returned })
	}
	var comments []Feedback
	m.Comments, comments = a.sendComments(t, d)
	askAgain := d.Status == Open && t.canAskAgain()
	var selected []*Option
	for _, value := range d.Choices {
		if o := t.Option(OptionID(value)); o != nil {
			selected = append(selected, o)
		}
	}
	if err := t.move(Selected, PersonSide, "", selected...); err != nil {
		return err
	}
	switch {
	case askAgain:
		a.askAgain(t)
	case d.answers(), d.Status == Open && t.Converged() && t.AskedAgain == "": // A resumed choice still stands.
		a.keepBaseline(t)
		t.Status, t.Turn, t.Progress = Open, AgentSide, ""
	case d.Status == Open:
		t.ask()
	}
	if d.Status == Resolved || d.Status == Deferred {
		t.Status = d.Status
	}
	for _, f := range feedbackFor(t, m, choicesOf(t, m, corrects), comments, askAgain) {
		f.Thread, f.Title, f.Sent = t.ID, t.Title, true
		numbers := a.record(t.recipients(), f)
		for _, o := range selected {
			if o.ID == f.Option || f.Corrects != "" {
				o.Feedback = numbers
			}
		}
		m.Feedback = append(m.Feedback, numbers...)
	}
	t.Messages, t.AnsweredBody = append(t.Messages, m), nil
	return a.read(t.ID, func(t *Thread, r *Reading) { r.Rev, r.Since = t.Rev, 0 })
}

// choicesOf returns a record for each of a message's choices. A correction is one record, however many it has.
func choicesOf(t *Thread, m Message, corrects Feedback) []Feedback {
	list := mapped(m.Choices, func(value string) Feedback {
		if o := t.Option(OptionID(value)); o != nil {
			return Feedback{Verb: VerbSelected, Option: o.ID, Label: o.Label}
		}
		return Feedback{Verb: VerbReplied, Label: value}
	})
	if corrects.InsteadOf == "" {
		return list
	}
	corrects.Verb, corrects.Label = list[0].Verb, strings.Join(mapped(m.Choices, t.Label), ", ")
	if len(list) == 1 {
		corrects.Option = list[0].Option
	}
	return []Feedback{corrects}
}

// feedbackFor splits a message into one record for each thing that the person did, beginning with those in list.
func feedbackFor(t *Thread, m Message, list, comments []Feedback, askedAgain bool) []Feedback {
	if m.Text != "" {
		if len(list) == 0 {
			list = append(list, Feedback{Verb: VerbReplied})
		}
		list[len(list)-1].Text = m.Text
	}
	if t.Approves(m.Choices) {
		list[0].Comments = len(comments)
	}
	list = append(list, comments...)
	for _, image := range m.Images {
		list = append(list, Feedback{Verb: VerbAttached, Image: image})
	}
	if m.Status != "" {
		f := Feedback{Verb: map[Status]Verb{Resolved: VerbResolved, Deferred: VerbDeferred, Open: VerbReopened}[m.Status]}
		if askedAgain {
			f.AskedAgain = t.AskedAgain
		}
		list = append(list, f)
	}
	return list
}

// noteRecipients returns the agents of the threads that the note was written beside, or else of those just sent.
func (a *acting) noteRecipients(note *Draft) []string {
	threads := a.asked(note.Beside)
	if len(threads) == 0 {
		threads = a.asked(a.outcome.Sent)
	}
	var askers []string
	for _, t := range threads {
		askers = including(askers, t.Asker)
	}
	return askers
}

func (a *acting) note(to []string, text string, images []Image) {
	a.touch()
	n := Note{Text: TrimText(text), Images: images, Via: a.via, At: a.now}
	if n.Text != "" {
		n.Feedback = a.record(to, Feedback{Verb: VerbNoted, Text: n.Text, Sent: true})
	}
	for _, image := range images {
		n.Feedback = append(n.Feedback, a.record(to, Feedback{Verb: VerbAttached, Image: image, Sent: true})...)
	}
	a.Notes = append(a.Notes, n)
	a.outcome.SentNote = true
}

// listeners returns the agents that are waiting on this session.
func (a *acting) listeners() []string {
	if a.preview {
		return nil
	}
	var ids []string
	for _, agent := range a.store.agentsOf(a.Session) {
		if agent.State == AgentListening && agent.ID != teamServerID && agent.ID != dialogID {
			ids = append(ids, agent.ID)
		}
	}
	return ids
}

// TrimText drops blank lines around a text. Indentation stays: it may be code.
func TrimText(text string) string {
	if blank(text) {
		return ""
	}
	return strings.Trim(text, "\n")
}

// Beside says that some of the note was written beside a thread, as it is in the inbox. The note then goes to that
// thread's agent, whichever others the send has answers for. It follows the action that writes, and does nothing without a note.
type Beside struct{ Thread ThreadID }

func (b Beside) do(a *acting) error {
	note := a.drafts.Note
	if !note.Staged() || a.Thread(b.Thread) == nil || slices.Contains(note.Beside, b.Thread) {
		return nil
	}
	return a.stage("", 0, func(_ *Thread, d *Draft) error {
		d.Beside = append(slices.Clip(d.Beside), b.Thread)
		return nil
	})
}

// NoteFollows returns the threads whose agents would get the note if more of it were written beside on, which may be "".
// With none, it goes to the next agent to call.
func (s *Snapshot) NoteFollows(on ThreadID) []*Thread {
	note := cmp.Or(s.Drafts.Note, new(Draft))
	if threads := s.asked(append(slices.Clip(note.Beside), on)); len(threads) > 0 {
		return threads
	}
	return slices.DeleteFunc(s.Staged(), func(t *Thread) bool {
		d := s.Drafts.Of(t.ID)
		return t.Asker == "" || d.Flagged(t) || d.KeptBack
	})
}

// asked returns those of the threads that are there and have an asker.
func (s *Session) asked(ids []ThreadID) []*Thread {
	var threads []*Thread
	for _, id := range ids {
		if t := s.Thread(id); t != nil && t.Asker != "" {
			threads = append(threads, t)
		}
	}
	return threads
}
