package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/diff"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/tree"
)

// AcceptTurns is the choice on an agent's own thread. It tells the agent nothing.
const AcceptTurns = "Accept"

// allTurns is the [Review.Diff] of an agent's own thread.
const allTurns = "turns"

// Turns marks an agent's own thread, whose body is its last reply and whose review is what its turns have changed.
// While it needs nobody and the agent owes nothing on it, it is resolved.
type Turns struct {
	// Agent is the id of its [Watched] record, and the name of the folder that has its contents. It is "" once that is gone.
	Agent  string `json:"agent,omitempty"`
	Client string `json:"client,omitempty"`
	// Ended is when the last turn did.
	Ended time.Time `json:"ended,omitzero"`
	// Unread is set until the person has answered the reply, here or in the agent's terminal.
	Unread bool `json:"unread,omitempty"`
	// Rounds counts all that there have been, and Accepted is the number of the last one that the person accepted.
	Rounds   int `json:"rounds,omitempty"`
	Accepted int `json:"accepted,omitempty"`
	// Files counts those of the latest round.
	Files int `json:"files,omitempty"`
	// Unsure says why the last turn's changes are uncertain.
	Unsure string `json:"unsure,omitempty"`
	// Plan is the thread of the plan that the person approved.
	Plan ThreadID `json:"plan,omitempty"`

	unknown
}

// OfTurns reports whether t is an agent's own thread.
func (t *Thread) OfTurns() bool { return t.Turns.Client != "" }

// Over reports whether t will have no further round unless it is reopened.
func (t *Thread) Over() bool { return t.Status == Resolved && !t.OfTurns() }

// Accepted reports whether the person has accepted all the changes that an agent's own thread shows.
func (t *Thread) Accepted() bool { return t.Reviews() && t.Turns.Accepted == t.LastRound() }

// unwritten reports whether t is an agent's own thread on which the person has sent nothing. It then leaves no trace.
func (t *Thread) unwritten() bool { return t.OfTurns() && t.spoken()+len(t.Asides) == 0 }

func (s *Session) ownThread(agent string) *Thread {
	if i := slices.IndexFunc(s.Threads, func(t *Thread) bool { return t.Turns.Agent == agent }); i >= 0 && agent != "" {
		return s.Threads[i]
	}
	return nil
}

// withoutUnwritten returns the session as an agent or an export has it.
func (s *Session) withoutUnwritten() *Session {
	if !slices.ContainsFunc(s.Threads, (*Thread).unwritten) {
		return s
	}
	c := s.clone()
	c.Threads = slices.DeleteFunc(c.Threads, (*Thread).unwritten)
	return c
}

// turnChange is what an event means for an agent's own thread.
type turnChange struct {
	// moves is set if the agent has another server, and makes if the thread is wanted though there is nothing to show yet.
	moves, makes bool
	// typed is set if the person has typed a prompt in the agent's own terminal, and retitles if the turn's prompt has come after its end.
	typed, retitles bool
	// ends is set at the end of a turn, and asks if that is for the person to look at. A late one has been followed by another.
	ends, asks, late bool
	// finishes is set if that is the present turn, and the agent itself has ended it.
	finishes bool
	// cutShort is set if the agent has gone in the middle of a turn, and quits if the person has ended it in its terminal.
	cutShort, quits bool
	reply           string
	// work is what the files of span have come to, and unsure why that is not certain.
	work   *tree.Work
	span   span
	unsure string
}

// changeOwnThread reports whether the thread has come to need the person. It leaves a closed session closed.
func (s *Store) changeOwnThread(w *Watched, c turnChange) (asked bool, err error) {
	session, err := s.Read(w.Session)
	if err != nil {
		return false, err
	}
	if t := session.ownThread(w.ID); !c.concerns(t) && (t == nil || slices.Equal(t.QuickReplies, t.turnChoices(w))) {
		s.dropUnneeded(w, c)
		return false, nil
	}
	if c.cutShort && c.work != nil && c.work.Changed() {
		c.ends, c.asks = true, true
		c.unsure = fmt.Sprintf("%s ended in the middle of a turn, with no reply. The changes that it had made are below.", w.Client)
	}
	waiting := c.asks && s.waitsForPerson(w)
	_, err = s.update(w.Session, func(x *tx) error {
		t := x.editOwnThread(w)
		old := t.clone()
		if c.typed {
			t.Turns.Unread = false
		}
		if c.retitles || c.ends && !c.late {
			t.Title = cmp.Or(w.Prompt, t.Title)
		}
		if c.ends {
			x.takeReply(t, c.reply)
		}
		if c.finishes { // A model makes no further call only to confirm what it has dealt with.
			x.editFeedback(func(f Feedback) bool { return f.Thread == t.ID && f.Prints > 0 }, func(f *Feedback) { f.Returned = true })
		}
		if c.work != nil && (c.ends || c.work.Changed()) {
			x.takeWork(t, c.work)
		}
		if c.ends && !c.late || c.work != nil && c.unsure != "" {
			t.Turns.Unsure = c.unsure
		}
		if t.Body != old.Body || t.LastRound() != old.LastRound() || c.ends {
			x.renew(t, old, w)
		}
		switch asked = c.asks && !waiting; {
		case asked:
			t.ask()
		case c.asks, t.Unanswered() && c.typed, t.Finished() && c.typed, t.Unanswered() && c.quits && (!t.Reviews() || t.Accepted()):
			t.Status = Resolved
		}
		t.QuickReplies = t.turnChoices(w)
		if t.Rev != old.Rev {
			x.then = func() error { x.tidyFolder(t, w); return nil }
		}
		return nil
	})
	return asked && err == nil, err
}

// turnChoices has none beside a permission prompt, which accepting would seem to answer.
func (t *Thread) turnChoices(w *Watched) []string {
	if len(w.Prompts) > 0 || !t.Unanswered() && (!t.Reviews() || t.Accepted()) {
		return nil
	}
	return []string{AcceptTurns}
}

func (c turnChange) concerns(t *Thread) bool {
	switch {
	case c.ends && (c.asks || c.reply != ""), c.work != nil && c.work.Changed():
		return true
	case t == nil:
		return c.makes
	}
	return c.ends || c.moves || c.retitles || c.typed && t.Turns.Unread || (c.typed || c.quits) && t.Unanswered()
}

// waitsForPerson reports whether a dialog of the agent's, or a thread that it posted, is unanswered.
func (s *Store) waitsForPerson(w *Watched) bool {
	ids := []string{w.Session.ID}
	if p := firstWhere(s.Agents(), func(p Presence) bool { return p.ID == w.Server }); p != nil {
		ids = append(ids, p.Sessions...)
	}
	return slices.ContainsFunc(ids, func(id string) bool {
		session, err := s.Read(Ref{ID: id})
		return err == nil && session.Closed.IsZero() && slices.ContainsFunc(session.Threads, func(t *Thread) bool {
			its := t.Asker == w.asker() && t.StartedBy != PersonSide || t.Dialog.Conversation == w.Conversation && t.Dialog.Kind != ""
			return its && t.Unanswered() && !t.OfTurns()
		})
	})
}

// editOwnThread makes the thread if need be, and gives it and its feedback to the agent's present server.
func (x *tx) editOwnThread(w *Watched) *Thread {
	closed := x.Closed
	t := x.ownThread(w.ID)
	if t == nil {
		t = x.newThread()
		t.Title, t.Status = cmp.Or(w.Prompt, "A turn of "+w.Client), Resolved
		t.Turns = Turns{Agent: w.ID, Client: w.Client}
	}
	t = x.touchThread(t)
	x.Closed = closed
	if was := t.Asker; was != w.asker() {
		x.editFeedback(func(f Feedback) bool { return f.Thread == t.ID }, func(f *Feedback) { f.passTo(w.asker()) })
		x.assign(t, Presence{ID: w.asker(), Client: w.Client, Started: x.now})
		x.Askers = slices.DeleteFunc(x.Askers, func(a Asker) bool { return a.ID == was && !x.refersTo(was) })
	}
	if a := x.asker(t.Asker); a != nil {
		a.LastTurn = w.At // Not now: its end may be noticed only once its heir has started.
	}
	return t
}

// takeReply adds to a reply that is still unread, and otherwise replaces it.
func (x *tx) takeReply(t *Thread, reply string) {
	const between = "\n\n---\n\n"
	switch {
	case !t.Turns.Unread || t.Body == "":
		t.Body = reply
	case reply != "" && t.Body != reply && !strings.HasSuffix(t.Body, between+reply):
		t.Body += between + reply
	}
	if len(t.Body) > MaxText {
		const cut = "\n\n*… The middle of this reply is left out, since it is over 256 KiB. …*\n\n"
		half := (MaxText - len(cut)) / 2
		t.Body = strings.ToValidUTF8(t.Body[:half], "") + cut + strings.ToValidUTF8(t.Body[len(t.Body)-half:], "")
	}
	t.Turns.Unread, t.Turns.Ended = true, x.now
}

// takeWork makes a round of all that has changed since the person last accepted.
func (x *tx) takeWork(t *Thread, work *tree.Work) {
	ts := x.store.Texts
	var earlier *tree.State
	if t.Reviews() {
		earlier = ts.folder(t.Turns.Agent).Load(t.Round().Snapshot)
	}
	if t.Accepted() {
		t.Review.Rounds = nil
		if earlier != nil {
			earlier = earlier.Afresh(mapped(t.lineComments(), func(c Comment) string { return c.Place.Path }))
		}
	}
	sum, before := work.AddTo(earlier)
	if t.Turns.Files = len(sum.Files); sum.Empty() {
		t.Review = Review{}
		return
	}
	t.Turns.Rounds++
	subject := &Subject{files: sum}
	round := Round{N: t.Turns.Rounds, Snapshot: x.keepSubject(subject), Rev: t.Rev + 1, At: x.now, LeftOut: subject.leftOut()}
	round.Before = x.keepSubject(&Subject{files: before})
	t.Review = Review{Diff: allTurns, Given: true, Rounds: append(x.neededRounds(t), round)}
}

// neededRounds returns the latest round, and those that the person's reading or draft goes back to.
func (x *tx) neededRounds(t *Thread) []Round {
	drafts, err := x.store.readDrafts(x.ID)
	if err != nil {
		return slices.Clip(t.Review.Rounds)
	}
	reading := cmp.Or(drafts.Readings[t.ID], new(Reading))
	needed := []int{t.LastRound(), reading.Shown}
	for _, rev := range []int{reading.Rev, reading.Since, cmp.Or(drafts.Of(t.ID), new(Draft)).Seen} {
		if i := lastIndex(t.Review.Rounds, func(r Round) bool { return r.Rev <= rev }); i >= 0 {
			needed = append(needed, t.Review.number(i))
		}
	}
	return slices.DeleteFunc(slices.Clone(t.Review.Rounds), func(r Round) bool { return !slices.Contains(needed, r.N) })
}

// renew counts a revision, and hands back the comments that the agent has had. Those on an earlier reply are past.
func (x *tx) renew(t, old *Thread, w *Watched) {
	x.keepRevision(old)
	t.Rev++
	x.returnComments(t, old)
	t.editComments(func(_ Message, c *Comment) {
		// A reply that is only added to, as after a question on one of its lines, is still there.
		if c.Returned && (c.Place.In != InReview && !strings.HasPrefix(t.Body+"\n", old.Body+"\n") || c.Place.In == InReview && !t.Reviews()) {
			c.retire()
		}
	})
	if plan := x.approvedPlan(w); plan != nil {
		t.Turns.Plan = plan.ID
	} else if old.Accepted() || !t.Reviews() {
		t.Turns.Plan = ""
	}
}

// approvedPlan returns the last plan that the person approved for the agent in its present conversation, or nil.
func (s *Session) approvedPlan(w *Watched) *Thread {
	for _, t := range slices.Backward(s.Threads) {
		posted := t.Dialog.Kind == "" && t.Asker == w.asker() && t.Created.After(w.Entered) && t.Review.IsMarkdown()
		if (posted || t.Dialog.Kind == PlanDialog && t.Dialog.Conversation == w.Conversation) && t.approved() {
			return t
		}
	}
	return nil
}

// retire leaves a comment only in its message, with its quote.
func (c *Comment) retire() {
	c.Past, c.Place.Snapshot, c.Place.Content, c.Place.Against = true, "", "", ""
}

// settleTurns does what a draft on an agent's own thread asks of yourcall alone, and returns the rest, which is for the agent.
func (a *acting) settleTurns(t *Thread, staged *Draft) *Draft {
	d := staged.clone()
	d.Choices, d.Status, t.Turns.Unread = nil, "", false
	switch {
	case slices.Contains(staged.Choices, AcceptTurns):
		t.Status, t.Turns.Accepted, t.QuickReplies = Resolved, max(t.Turns.Accepted, t.LastRound()), nil
		t.editComments(func(_ Message, c *Comment) {
			if c.Returned {
				c.retire()
			}
		})
		a.outcome.Accepted = append(a.outcome.Accepted, t.ID)
	case staged.Status == Open:
		t.ask()
	case staged.Status != "":
		t.Status = staged.Status
	}
	if !d.Speaks() {
		a.outcome.Settled = append(a.outcome.Settled, t.ID)
		// An answer that the agent has yet to get is still owed.
		if slices.ContainsFunc(a.Feedback, func(f Feedback) bool { return f.Thread == t.ID && !f.Handed }) {
			t.Status, t.Turn = Open, AgentSide
		}
	}
	return d
}

// lastTurn returns the files of an agent's own thread before and after its last turn, or nil.
func (ts *Texts) lastTurn(t *Thread) (before, now *Source) {
	if !t.Reviews() || t.Round().Before == "" {
		return nil, nil
	}
	if before = ts.version(t, InReview, t.Round().Before); before == nil || before.files == nil {
		return nil, nil
	}
	return before, ts.roundSource(t, t.Round())
}

// LastTurn is [Texts.Changes] for the last turn alone of an agent's own thread.
func (ts *Texts) LastTurn(t *Thread) Changes {
	before, now := ts.lastTurn(t)
	if before == nil {
		return Changes{}
	}
	c := Changes{Review: ts.between(before, now), EarlierReview: before}
	c.nameTheRest(t, now)
	return c
}

// nameTheRest says what accepting takes besides these changes, which are only a part of an agent's.
func (c *Changes) nameTheRest(t *Thread, whole *Source) {
	if !t.OfTurns() || t.Accepted() || whole.Diff == nil {
		return
	}
	shown := byFileID(c.Review)
	rest := lists.Where(whole.Diff.Files, func(f *diff.File) bool { return shown[f.ID()] == nil || FileMark(shown[f.ID()]) != FileMark(f) })
	if len(rest) > 0 {
		const most = 5
		c.Rest = "Accepting also takes its earlier changes, which are not shown here: " + fewFiles(mapped(rest, (*diff.File).Path), most) + "."
	}
}
