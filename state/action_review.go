package state

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// StartReview opens a review from the person's side; [Outcome.Started] is its thread.
// If one of that subject is unresolved, it takes a new round instead.
type StartReview struct{ Subject *Subject }

func (s StartReview) do(a *acting) error {
	if t := a.store.startedOn(a.Session, s.Subject); t != nil {
		return NextRound{t.ID, s.Subject}.do(a)
	}
	t, err := a.start(s.Subject.title)
	if err == nil {
		a.takeRound(t, s.Subject, 0)
		a.assign(t, s.Subject.agent)
		a.Posted = a.now
	}
	return err
}

// startedOn returns the thread that the person goes on with by starting a review of that subject, or nil.
func (s *Store) startedOn(session *Session, subject *Subject) *Thread {
	for _, t := range slices.Backward(session.Threads) {
		if t.Status != Resolved && subject.same(t) && (t.StartedBy == PersonSide || s.alive(t.Asker)) {
			return t
		}
	}
	return nil
}

// NextRound takes a round from the person's side, if the subject has changed. That is from [Texts.ReadAgain].
type NextRound struct {
	Thread  ThreadID
	Subject *Subject
}

func (n NextRound) do(a *acting) error {
	t, err := a.thread(n.Thread)
	if err != nil {
		return err
	}
	if !n.Subject.same(t) {
		return refused("%s reviews something else now.", t.ID)
	}
	a.outcome.Started = t.ID
	if a.store.Texts.repeats(t, n.Subject) && t.Status != Deferred {
		return nil
	}
	old := t.clone()
	a.keepRevision(old)
	t = a.touchThread(t)
	a.takeRound(t, n.Subject, old.Rev)
	a.returnComments(t, old)
	t.ask()
	a.Posted = a.now
	return nil
}

// AskAgent sends a question at once, as a command does. A view stages it; see [Asking].
type AskAgent struct{ Text string }

func (ask AskAgent) do(a *acting) error {
	var in input
	question := in.typed("The question", ask.Text)
	if blank(question) {
		in.fail(invalid("The question is empty. Give its text."))
	}
	if a.onlyTeammates() {
		in.fail(ErrNobodyHears)
	}
	if in.err != nil {
		return in.err
	}
	a.atOnce = true
	return a.ask(question, nil)
}

// ask starts a thread that the agent owes an answer.
func (a *acting) ask(question string, images []Image) error {
	question = TrimText(question)
	first, _, _ := strings.Cut(strings.TrimSpace(question), "\n")
	t, err := a.start(cmp.Or(first, "A question about an image"))
	if err != nil {
		return err
	}
	a.address(t)
	t.Turn = AgentSide
	m := Message{By: PersonSide, Via: a.via, At: a.now, Text: question, Images: images}
	m.Feedback = a.record(t.recipients(), Feedback{Verb: VerbAsked, Thread: t.ID, Text: question, Sent: true})
	for _, image := range images {
		m.Feedback = append(m.Feedback, a.record(t.recipients(), Feedback{Verb: VerbAttached, Thread: t.ID, Image: image, Sent: true})...)
	}
	t.Messages = []Message{m}
	return nil
}

// start adds a thread of the person's own.
func (a *acting) start(title string) (*Thread, error) {
	if a.unresolved() >= maxUnresolved {
		return nil, tooLarge("The session has 2,000 unresolved threads, which is the limit. Resolve some, or use another session.")
	}
	if a.ID == TeamSession(a.Project).ID {
		return nil, refused("This session holds your teammates' questions, and has no agent of yours. Use the project's own.")
	}
	t := a.newThread()
	t.Title, t.StartedBy = shortTitle(title), PersonSide
	a.outcome.Started = t.ID
	return t, nil
}

// address gives a thread that the person started to the project's latest agent, unless
// it has one that lives. With no agent there, the next one to call gets it.
func (a *acting) address(t *Thread) {
	if t.StartedBy != PersonSide || a.preview || a.store.alive(t.Asker) {
		return
	}
	agents := slices.DeleteFunc(a.store.Agents(), func(p Presence) bool { return p.Project != a.Project || p.Single })
	if len(agents) == 0 {
		t.Asker = ""
		return
	}
	active := func(p Presence) time.Time {
		return slices.MaxFunc([]time.Time{p.Started, p.LastCall, a.store.Hooks(p.ID).At}, time.Time.Compare)
	}
	latest := slices.MaxFunc(agents, func(p, q Presence) int { return cmp.Or(active(p).Compare(active(q)), cmp.Compare(p.ID, q.ID)) })
	a.assign(t, latest)
}
