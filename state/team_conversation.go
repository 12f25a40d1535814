package state

import (
	"cmp"
	"slices"
	"strings"
)

// maxReplies is how many messages a thread may have before teammates can add no more.
const maxReplies = 1000

// AskBack makes the words staged on a teammate's question a question to its
// askers or, with Off, the answer. Without it, a question mark anywhere in them decides.
// With Withdraw, asking back also takes back the answer that the askers have.
type AskBack struct {
	Thread        ThreadID
	Off, Withdraw bool
}

func (b AskBack) do(a *acting) error {
	return a.stageThread(b.Thread, 0, func(t *Thread, d *Draft) error {
		asks := !b.Off
		switch {
		case asks && len(t.Questions) == 0:
			return refused("%s is not a teammate's question. Reply to it with your question.", t.ID)
		case asks && t.AskedAgain != "":
			return refused("%s is asked again as %s. Ask back there.", t.ID, t.AskedAgain)
		case asks && !t.canAskBack(d):
			return refused("Asking back takes words alone. Write them, and take any choice, resolving or deferring off %s.", t.ID)
		case asks != d.WouldAskBack(t):
			d.AsksBack = &asks
		}
		if d.Withdraws = asks && b.Withdraw; asks {
			d.Decides, d.Topic = false, ""
		}
		return nil
	})
}

func (t *Thread) canAskBack(d *Draft) bool {
	return len(t.Questions) > 0 && t.AskedAgain == "" && d != nil && len(d.spokenWords()) > 0 && len(d.Choices) == 0 && d.Status == ""
}

// WouldAskBack reports whether sending d would ask t's askers a question, and answer nothing.
func (d *Draft) WouldAskBack(t *Thread) bool {
	switch {
	case !t.canAskBack(d):
		return false
	case d.AsksBack != nil:
		return *d.AsksBack
	}
	return slices.ContainsFunc(d.spokenWords(), func(words string) bool { return strings.ContainsAny(words, "?？؟") })
}

// spokenWords returns the reply and the comments.
func (d *Draft) spokenWords() []string {
	words := []string{d.Text}
	for _, c := range d.Comments {
		if c.HasOwnWords() {
			words = append(words, c.Text)
		}
	}
	return slices.DeleteFunc(words, blank)
}

// gaveAnswer reports whether t's askers have an answer, or will get one.
func (t *Thread) gaveAnswer() bool {
	return len(t.Questions) > 0 && t.response(Question{}).Status == QuestionAnswered
}

func (d *Draft) wouldWithdraw(t *Thread) bool {
	return d.Withdraws && d.WouldAskBack(t) && t.gaveAnswer()
}

// withdraw reopens t before d asks back, and returns the thread that has the question from then on.
func (a *acting) withdraw(t *Thread, d *Draft) (*Thread, error) {
	if err := a.answer(t, &Draft{Status: Open}, Feedback{}); err != nil || t.AskedAgain == "" {
		return t, err
	}
	again := a.touchThread(a.Thread(t.AskedAgain))
	a.moveDraft(t, again, d)
	return again, nil
}

// spoken counts the messages up to the person's last. An asker who has been handed those has missed nothing.
func (t *Thread) spoken() int {
	return 1 + lastIndex(t.Messages, func(m Message) bool { return m.By == PersonSide })
}

// AskedBack reports whether the person's last word on a teammate's question was a question of their own.
func (t *Thread) AskedBack() bool {
	n := t.spoken()
	return n > 0 && t.Messages[n-1].AsksBack && t.Status == Open
}

// onlyAskedBack reports whether asking back is all that keeps the thread open. That takes no answer back.
func (t *Thread) onlyAskedBack() bool {
	for _, m := range slices.Backward(t.Messages) {
		if m.By == PersonSide && !m.AsksBack {
			return t.AskedBack() && m.Status != Deferred && (m.says() || m.Status == Resolved)
		}
	}
	return t.AskedBack() && t.Team.Automatic.Decision != ""
}

// leadAsks returns what the person has asked back, and that asker has not replied to.
func (t *Thread) leadAsks(q Question) string {
	var asked []string
	for _, m := range t.Messages[min(q.Replied, len(t.Messages)):] {
		if m.AsksBack {
			asked = append(asked, t.inWords(m))
		} else if m.By == PersonSide {
			asked = nil
		}
	}
	return strings.Join(asked, "\n\n")
}

// Reply puts an asker's words on the thread of the question with that id, which then
// needs the person again. If they have answered or closed it meanwhile, that stays
// as it is, and late is set. A call is safe to retry.
func (d *Desk) Reply(id, words string) (asked Asked, late bool, err error) {
	if len(words) > maxQuestion {
		return Asked{}, false, tooLarge("The reply is %d bytes; the limit is 64 KiB. Shorten it.", len(words))
	}
	var in input
	words = TrimText(in.typed("The reply", words))
	if words == "" {
		in.fail(invalid("The reply is empty. Say what the lead asked for."))
	}
	if in.err != nil {
		return Asked{}, false, in.err
	}
	asked.ID = id
	err = d.write(func(x *tx) error {
		t, i, err := d.store.question(x.Session, id)
		if err != nil {
			return err
		}
		late = !t.pending()
		if n := t.Questions[i].Replied; n > 0 && n <= len(t.Messages) && t.Messages[n-1].Text == words && !t.Questions[i].toldSinceReply(t) {
			return nil
		}
		if err := x.roomForReply(t, words); err != nil {
			return err
		}
		t = x.touchThread(t)
		t.Messages = append(t.Messages, Message{By: AgentSide, From: cmp.Or(t.Questions[i].From, unnamed), At: x.now, Text: words})
		t.Questions[i].Replied = len(t.Messages)
		if !late {
			t.ask()
			t.Rev++ // A staged answer was written without these words.
			x.Posted = x.now
			asked.Session, asked.Thread = x.Session, t
		}
		return nil
	})
	return asked, late, err
}

// toldSinceReply reports whether the asker has been handed something new since
// its last reply. The same words are then a new reply, and no retry.
func (q Question) toldSinceReply(t *Thread) bool { return min(q.Told, t.spoken()) > q.Replied }

func (x *tx) roomForReply(t *Thread, words string) error {
	switch {
	case len(t.Messages) >= maxReplies:
		return tooLarge("This question has 1,000 messages, which is the limit. Wait for the answer with check_answer.")
	case x.questionsSize()+len(words) > maxSessionFile:
		return errQuestionsFull
	}
	return nil
}

// OnlyTeammates reports whether this is the team's session with none of the person's
// own agents in it. Teammates hear only of their questions, so a note would reach nobody.
func (s *Snapshot) OnlyTeammates() bool {
	if !s.isTeam() || len(s.Askers) > 0 || slices.ContainsFunc(s.Agents, func(a AgentStatus) bool { return a.ID != teamServerID }) {
		return false
	}
	return len(s.Agents) > 0 || slices.ContainsFunc(s.Threads, func(t *Thread) bool { return len(t.Questions) > 0 })
}

func (s *Session) isTeam() bool { return s.Name != "" && s.ID == TeamSession(s.Project).ID }

func (a *acting) onlyTeammates() bool {
	agents := a.previewAgents
	if a.isTeam() && !a.preview {
		agents = a.store.agentsOf(a.Session)
	}
	return (&Snapshot{Session: a.Session, Agents: agents}).OnlyTeammates()
}

// ErrNobodyHears refuses a note, or a send with no answer in it, where there are [Snapshot.OnlyTeammates].
var ErrNobodyHears = refused("Teammates get only what you send on their questions. Answer one, or ask back.")
