package state

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// DialogRequest is a client's plan or questions, as a hook has them.
type DialogRequest struct {
	Kind                 DialogKind
	Client, Conversation string
	// Agent is the conversation's server, or zero if it has none. It gets what the hook does not deliver.
	Agent Presence
	// Posts has the plan, or one for each question, and Names a name for each.
	Posts []Post
	Names []string
	// Waits is set if the hook will answer the dialog. Otherwise the threads are only posted.
	Waits bool
	// Turn is as in [Dialog].
	Turn string
}

// PlanPost returns the post of a plan, whose file is at path if that is not "".
func PlanPost(plan, path string, choices ...string) (Post, error) {
	s, err := givenDocument(plan)
	if err != nil {
		return Post{}, err
	}
	if (Review{File: path}).IsMarkdown() {
		s.review.File = path
	}
	return Post{Title: s.title, Tags: []string{"plan"}, Subject: s, QuickReplies: choices}, nil
}

// Posting is the threads of one dialog. The hook that made it must call [Posting.Close].
type Posting struct {
	// Session and Threads are as they were posted.
	Session *Session
	Threads []*Thread

	store *Store
	hook  string
	alive *liveness.File
}

// PostDialog makes a thread of each question. A plan is the next round of the
// conversation's last one, unless that was approved.
func (s *Store) PostDialog(ref Ref, r DialogRequest) (*Posting, error) {
	for _, post := range r.Posts {
		post.Subject.ReadPictures(ref.Project)
	}
	p := &Posting{store: s}
	var err error
	if r.Waits {
		p.hook = randomID(10)
		if p.alive, err = s.showAlive(s.home.Dialogs(p.hook), time.Minute); err != nil {
			return nil, refusal.NotSaved(err)
		}
	}
	p.Session, err = s.update(ref, func(x *tx) error {
		x.grows = true
		for i, post := range r.Posts {
			if r.Turn != "" && slices.ContainsFunc(x.Threads, func(t *Thread) bool {
				return t.Dialog.Turn == r.Turn && t.Dialog.Conversation == r.Conversation && t.Dialog.Name == fingerprint(r.Names[i])
			}) {
				continue // The event has come twice, or the agent has repeated itself.
			}
			t, err := x.dialogThread(r, post)
			if err != nil {
				return err
			}
			t.Dialog = Dialog{
				Kind: r.Kind, Client: clip(r.Client), Conversation: r.Conversation, Name: fingerprint(r.Names[i]),
				Hook: p.hook, Turn: r.Turn, After: len(t.Messages),
			}
			x.assign(t, r.Agent)
			p.Threads = append(p.Threads, t)
		}
		x.Posted = x.now
		return nil
	})
	if err != nil {
		p.release()
		return nil, err
	}
	return p, nil
}

func (x *tx) dialogThread(r DialogRequest, post Post) (*Thread, error) {
	title := shortTitle(post.Title)
	if title != strings.TrimSpace(post.Title) {
		post.Body = strings.TrimSpace(post.Title + "\n\n" + post.Body)
	}
	content := Update{Title: &title, Body: &post.Body, Tags: post.Tags, QuickReplies: post.QuickReplies, Options: post.Options}
	old := x.lastPlan(r.Conversation)
	if r.Kind != PlanDialog || old == nil || old.planApproved() {
		t := x.newThread()
		t.Multi = post.Multi
		err := content.rewrite(t)
		t.Rev = 1
		if post.Subject != nil {
			x.takeRound(t, post.Subject, 0)
		}
		if err == nil && (title == "" || len(t.Options) < len(post.Options)) {
			err = invalid("A question needs a text, and each of its options a label of its own.")
		}
		return t, err
	}
	x.concludeDelivery(old, true)
	before := old.clone()
	t := x.touchThread(old)
	x.keepRevision(t)
	err := content.rewrite(t)
	x.takeRound(t, post.Subject, before.Rev)
	x.returnComments(t, before)
	t.ask()
	return t, err
}

func (s *Session) lastPlan(conversation string) *Thread {
	for _, t := range slices.Backward(s.Threads) {
		if t.Dialog.Kind == PlanDialog && t.Dialog.Conversation == conversation {
			return t
		}
	}
	return nil
}

// planApproved holds once the client has left its plan mode, which resolves the thread.
func (t *Thread) planApproved() bool {
	return t.Status == Resolved && slices.ContainsFunc(t.sinceDialog(), func(m Message) bool { return t.Approves(m.Choices) })
}

// assign makes an agent the asker of t, though it has not posted it. With the zero agent, the next to call gets its feedback.
func (x *tx) assign(t *Thread, agent Presence) {
	t.Asker = agent.ID
	if agent.ID != "" && x.asker(agent.ID) == nil {
		x.Askers = append(x.Askers, Asker{ID: agent.ID, Client: agent.Client, LastCall: cmp.Or(agent.LastCall, agent.Started)})
	}
}

// DialogAnswer is what the person has sent for one thread of a dialog.
type DialogAnswer struct {
	Thread *Thread
	// Choices are their latest, and Words all that they wrote beside them.
	Choices []Choice
	Words   string
	// ByHand is set if the choices were sent from the pane or from a signed-in browser.
	ByHand bool
	// Notices are all that they did there, with any note that was sent along.
	Notices []Notice
}

// Named reports whether the answer is to the question that had that name in its [DialogRequest].
func (a DialogAnswer) Named(name string) bool { return a.Thread.Dialog.Name == fingerprint(name) }

// Chose reports whether a choice with that label is among the answer's.
func (a DialogAnswer) Chose(label string) bool {
	return slices.ContainsFunc(a.Choices, func(c Choice) bool { return c.Label == label })
}

// Await waits until each thread has a sent answer, and returns the answers. It returns
// none once the dialog is over, once over reports so, or if the person has chosen [UseDialog], or
// resolved or deferred a thread with no answer, which leaves the matter to the dialog.
func (p *Posting) Await(ctx context.Context, over func() bool) []DialogAnswer {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for changed := p.store.hub.Subscribe(ctx, p.store.home.Sessions()); ; {
		session, err := p.store.Read(p.Session.Ref)
		if err != nil || over() {
			return nil
		}
		threads := session.ofHook(p.hook)
		left := func(t *Thread) bool { return t.handsBack() || t.Status != Open && !t.answersDialog() }
		if len(threads) < len(p.Threads) || slices.ContainsFunc(threads, left) {
			return nil
		}
		if !slices.ContainsFunc(threads, func(t *Thread) bool { return !t.answersDialog() }) {
			return p.answers(session, threads)
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil
		}
	}
}

func (p *Posting) answers(session *Session, threads []*Thread) []DialogAnswer {
	answers := make([]DialogAnswer, len(threads))
	taken := map[int]bool{}
	for i, t := range threads {
		a := DialogAnswer{Thread: t}
		var words []string
		for _, m := range t.sinceDialog() {
			if len(m.Choices) > 0 {
				a.Choices, a.ByHand = t.choicesOf(m.Choices), m.ByHand
			}
			if m.Text != "" {
				words = append(words, m.Text)
			}
		}
		a.Words = strings.Join(words, "\n")
		for _, f := range session.Feedback {
			withIt := f.Thread == "" && len(a.Notices) > 0 && f.To == t.Asker && f.At.Equal(a.Notices[len(a.Notices)-1].At)
			if (f.Thread == t.ID || withIt) && f.due() && !f.Handed && !taken[f.N] {
				a.Notices, taken[f.N] = append(a.Notices, session.notice(f)), true
			}
		}
		answers[i] = a
	}
	return answers
}

func (t *Thread) choicesOf(values []string) []Choice {
	var chosen []Choice
	all := t.Choices()
	for _, value := range values {
		if i := slices.IndexFunc(all, func(c Choice) bool { return c.Value == value }); i >= 0 {
			chosen = append(chosen, all[i])
		}
	}
	return chosen
}

// Deliver calls give to answer the dialog, unless that is over by now, and notes that the
// answers have been handed on. Gave is, for each, the text by which [Store.AnsweredInChat]
// can tell later that the client took it. A plan that is not approved stays open for its next round.
func (p *Posting) Deliver(answers []DialogAnswer, gave []string, give func() error) error {
	_, err := p.store.update(p.Session.Ref, func(x *tx) error {
		if len(x.ofHook(p.hook)) < len(answers) {
			return nil
		}
		// The answer goes first: if saving then fails it is told twice, which is better than never.
		if err := give(); err != nil {
			return err
		}
		for i, a := range answers {
			given := func(f Feedback) bool {
				return slices.ContainsFunc(a.Notices, func(n Notice) bool { return n.N == f.N })
			}
			x.editFeedback(given, func(f *Feedback) { f.Handed, f.Settled, f.Undoable = true, true, false })
			t := x.touchThread(x.Thread(a.Thread.ID))
			t.Dialog.Gave = fingerprint(gave[i])
			if t.Dialog.Kind != PlanDialog || slices.ContainsFunc(a.Choices, func(c Choice) bool { return t.Approves([]string{c.Value}) }) {
				t.Status = Resolved
			}
			if a.Chose(ApproveAndAcceptEdits) && !a.ByHand {
				x.tell(t, "This was a plain approval. Only the pane or a signed-in browser can have edits accepted.")
			}
		}
		for _, t := range x.Threads {
			if t.Dialog.Hook != p.hook {
				continue
			}
			x.editThread(t).Dialog.Hook = ""
			if t.AskedAgain != "" { // The agent never had the choice that was withdrawn here.
				x.dropFeedback(func(f Feedback) bool { return f.Thread == t.ID && f.Text == "" })
			}
		}
		return nil
	})
	return err
}

// HandBack is for a hook that hid the client's dialog, and now lets it show. A plan stays open for
// comments. Questions are closed, and what the person had sent goes to the agent as any feedback does.
func (p *Posting) HandBack() error {
	_, err := p.store.amend(p.Session.Ref, func(x *tx) {
		for _, t := range x.ofHook(p.hook) {
			t = x.touchThread(t)
			t.Dialog.Hook = ""
			x.dropEchoes(t, Message{Choices: []string{UseDialog}})
			if t.Dialog.Kind == QuestionDialog && (t.handsBack() || t.Unanswered()) {
				x.dismiss(t, "Left to the agent's own dialog.")
			}
		}
	})
	return err
}

// Close ends the hook's part. Threads that it still waited for are withdrawn, and what
// the person had sent on them goes to the agent as any feedback does.
func (p *Posting) Close() error {
	if p.alive == nil {
		return nil
	}
	defer p.release()
	_, err := p.store.amend(p.Session.Ref, func(x *tx) {
		for _, t := range x.Threads {
			if t.Dialog.Hook == p.hook {
				x.withdraw(t)
			}
		}
	})
	return err
}

func (p *Posting) release() {
	if p.alive != nil {
		_ = p.alive.Close(true) // The lock is released whatever is reported.
	}
}

// tell adds a line from the agent's side that asks nothing.
func (x *tx) tell(t *Thread, words string) {
	t.Messages = append(t.Messages, Message{By: AgentSide, At: x.now, Text: words})
}

func (x *tx) withdraw(t *Thread) {
	t = x.touchThread(t)
	t.Dialog.Hook = ""
	if t.Unanswered() {
		x.dismiss(t, "Withdrawn: the dialog was closed without an answer.")
	}
}

// dismiss resolves a thread whose dialog no longer takes an answer from here, and says why.
func (x *tx) dismiss(t *Thread, why string) {
	x.tell(t, why)
	t.Status = Resolved
	t.Rev++ // A draft stays, and is held until the person has seen this.
}
