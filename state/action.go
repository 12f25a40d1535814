package state

import (
	"reflect"
	"slices"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// Action is something that the person does. Most only stage. An agent or a teammate hears of nothing but
// [Send], [SendQuestion], [SendNote], [AskAgent] and [GoOn], and of the moves [Eliminate], [Recommend] and [BringBack].
//
// An action's Seen is the thread's Rev as the person had it on screen, or 0 for the
// thread as it is now. If the agent's edit crossed the key press, the draft is flagged.
type Action interface{ do(*acting) error }

// Outcome is what came of a call to [Store.Do].
type Outcome struct {
	*Snapshot
	// Sent are the threads that were sent, and SentNote whether a note was.
	Sent     []ThreadID
	SentNote bool
	// Asked are the threads on whose lines a question was sent by itself.
	Asked []ThreadID
	// Settled are the agents' own threads whose drafts had nothing for the agent, and Accepted those whose changes were accepted.
	Settled, Accepted []ThreadID
	// Held are the threads whose flagged drafts a send left behind, and Kept those that the person has kept back.
	Held, Kept []ThreadID
	// Touched are the threads that an [AnswerAll] staged or an [Undo] changed.
	Touched []ThreadID
	// Added is the option that was brought back.
	Added OptionID
	// Decided are the standing decisions that were made. A preview has none.
	Decided []DecisionID
	// Retired are the decisions that were retired with a withdrawn answer.
	Retired []DecisionID
	// Suspended are those that later words have stopped until their new text is confirmed.
	Suspended []DecisionID
	// Outdated are the teammates who still have an earlier answer of those decisions; see [Store.SendCorrection].
	Outdated []string
	// Started is the thread of a [StartReview] or of a question.
	Started ThreadID
	// Said is a line for the person, about an [Undo] or a [Look].
	Said string
	// Step names what the call did, for an [UndoStep]. It is "" if that cannot be undone.
	Step string
}

// acting is a tx with the person's drafts.
type acting struct {
	*tx
	via View
	// drafts must be changed only after editDrafts, and a draft only through stage.
	drafts, draftsBefore *Drafts
	lingering            []string
	step                 step
	sent, preview        bool
	// previewAgents are those of the snapshot that a preview starts from.
	previewAgents []AgentStatus
	// byHand is set by [ByHand].
	byHand bool
	// atOnce marks what went into the session without having been a draft: words, or the undoing of a move.
	atOnce  bool
	outcome Outcome
	// deciding are the changes to the decisions, which wait for the call's other actions to pass.
	deciding []func(*decisionFile) error
	// mustDecide is set unless they are all too minor to hold an answer back by failing.
	mustDecide bool
}

// Do applies the person's actions in order: all of them or, with an error, none.
// One [Undo] takes back the whole call.
func (s *Store) Do(ref Ref, via View, actions ...Action) (*Outcome, error) {
	if ref.Project != "" {
		_ = s.shareDecisions(ref.Project) // An action that needs the decisions reports it.
	}
	a := &acting{via: via}
	session, err := s.update(ref, func(x *tx) error {
		drafts, err := s.readDrafts(ref.ID)
		if err != nil {
			return err
		}
		a.tx = x
		a.drafts, a.lingering = drafts.unsent(x.Session)
		a.draftsBefore = a.drafts
		for _, action := range actions {
			if err := action.do(a); err != nil {
				return err
			}
		}
		if err := a.decide(); err != nil {
			return err
		}
		a.pushStep()
		if a.drafts != a.draftsBefore {
			if !x.Exists() {
				x.touch() // Drafts are found through their session.
			}
			x.then = a.saveDrafts
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	a.outcome.Outdated = s.outdatedAskers(session.Project, slices.Concat(a.outcome.Decided, a.outcome.Retired))
	a.outcome.Snapshot = &Snapshot{session, a.drafts, s.agentsOf(session)}
	return &a.outcome, nil
}

// Preview returns what [Store.Do] would make of from, and writes nothing. It
// lets a view show a key press, and take the next, before the disk has caught up.
func (s *Store) Preview(from *Snapshot, via View, actions ...Action) (*Outcome, error) {
	a := &acting{tx: s.begin(from.Session), via: via, drafts: from.Drafts, draftsBefore: from.Drafts, preview: true, previewAgents: from.Agents}
	for _, action := range actions {
		if err := action.do(a); err != nil {
			return nil, err
		}
	}
	a.pushStep()
	a.outcome.Snapshot = &Snapshot{a.Session, a.drafts, from.Agents}
	return &a.outcome, nil
}

func (a *acting) saveDrafts() error {
	err := a.store.writeDrafts(a.Session, a.drafts)
	if a.sent || a.atOnce || a.step.Move != nil {
		// The session is saved and knows which drafts it took. To report failure
		// now would have the person do it a second time.
		return nil
	}
	return err
}

func (a *acting) editDrafts() {
	if a.drafts == a.draftsBefore {
		a.drafts = a.drafts.clone()
		a.drafts.Rev = max(a.drafts.Rev, a.DraftRev)
	}
}

// stage lets change edit a thread's draft, or the note or the question, when t is nil.
// A new draft has seen the thread at the revision seen, or for 0 as it is now.
func (a *acting) stage(id ThreadID, seen int, change func(t *Thread, d *Draft) error) error {
	var t *Thread
	if !id.Loose() {
		var err error
		if t, err = a.thread(id); err != nil {
			return err
		}
		if a.Thread(id) == nil {
			t = a.touchThread(t) // Back from the archive, so that views show it with its draft.
		}
	}
	d := &Draft{ID: randomID(10)}
	if old := a.drafts.Of(id); old != nil {
		d = old.clone()
	}
	if t != nil && !d.Staged() {
		d.look(t, seen)
	}
	a.editDrafts()
	if err := change(t, d); err != nil {
		return err
	}
	d.Rules = lists.Where(d.Rules, func(comment string) bool { _, err := t.rule(d, a.drafts, comment); return err == nil })
	a.drafts.put(id, d)
	return nil
}

// stageThread is stageStep for what only a thread can have.
func (a *acting) stageThread(id ThreadID, seen int, change func(t *Thread, d *Draft) error) error {
	if id.Loose() {
		return invalid("That needs a thread's id, such as T7.")
	}
	return a.stageStep(id, seen, change)
}

// stageStep is stage for what Undo takes back.
func (a *acting) stageStep(id ThreadID, seen int, change func(t *Thread, d *Draft) error) error {
	return a.stage(id, seen, func(t *Thread, d *Draft) error {
		before, marks := pick{Thread: id, Choices: d.Choices, Status: d.Status, Seen: d.Seen}, d.marks()
		if err := change(t, d); err != nil {
			return err
		}
		answered := !slices.Equal(d.Choices, before.Choices) || d.Status != before.Status
		if answered {
			d.KeptBack = false // What was half written has its verdict now.
		}
		if !reflect.DeepEqual(d.marks(), marks) {
			before.Marks = marks
		}
		if answered || before.Marks != nil {
			a.step.Picks = append(a.step.Picks, before)
		}
		return nil
	})
}

func (d *Draft) look(t *Thread, seen int) {
	if d.Seen = t.Rev; seen > 0 {
		d.Seen = min(seen, t.Rev)
	}
}
