package state

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Part is what one key or click does in one of an inbox's sessions. Each part is a
// write of its own, so a kill between two leaves each session either done or as it was.
type Part struct {
	Session Ref
	Actions []Action
}

// Outcomes are what came of some parts.
type Outcomes []*Outcome

// Sent returns the threads that were sent.
func (all Outcomes) Sent() []Item { return all.items(func(o *Outcome) []ThreadID { return o.Sent }) }

// Settled returns the agents' own threads that were sent with nothing for the agent.
func (all Outcomes) Settled() []Item {
	return all.items(func(o *Outcome) []ThreadID { return o.Settled })
}

// Accepted returns the agents' own threads whose changes were accepted.
func (all Outcomes) Accepted() []Item {
	return all.items(func(o *Outcome) []ThreadID { return o.Accepted })
}

// Held returns the threads that a send left behind.
func (all Outcomes) Held() []Item { return all.items(func(o *Outcome) []ThreadID { return o.Held }) }

// Touched returns the threads that an answer to all staged, or an undo changed.
func (all Outcomes) Touched() []Item {
	return all.items(func(o *Outcome) []ThreadID { return o.Touched })
}

// Kept returns the drafts that a send left because they are kept back.
func (all Outcomes) Kept() []Item { return all.items(func(o *Outcome) []ThreadID { return o.Kept }) }

func (all Outcomes) items(of func(*Outcome) []ThreadID) []Item {
	var items []Item
	for _, o := range all {
		for _, id := range of(o) {
			items = append(items, Item{o.ID, id})
		}
	}
	return items
}

// Answered returns the ids of the agents that a send has answered: those of its
// threads, or for a note, a question or a [GoOn] the session's.
func (all Outcomes) Answered() []string {
	var agents []string
	for _, o := range all {
		for _, id := range slices.Concat(o.Sent, o.Asked) {
			if t := o.Thread(id); t != nil {
				agents = append(agents, o.AgentOf(t).ID)
			}
		}
		for _, agent := range o.Agents {
			if len(o.Sent)+len(o.Asked)+len(o.Held)+len(o.Settled) == 0 && (o.SentNote || len(o.Kept) == 0) {
				agents = append(agents, agent.ID)
			}
		}
	}
	return agents
}

// DoParts has do apply each part. One that fails does not stop the others, and the error says which it was.
func DoParts(parts []Part, do func(Part) (*Outcome, error)) (done Outcomes, err error) {
	for _, part := range parts {
		outcome, failed := do(part)
		switch {
		case failed == nil:
			done = append(done, outcome)
		case len(parts) == 1:
			err = failed
		default:
			err = errors.Join(err, fmt.Errorf("In %s nothing was done. %w", part.Session.Title(), failed))
		}
	}
	return done, err
}

// Send returns the parts that send one draft or, if only is zero, all that is staged. There are none if nothing is.
func (in *Inbox) Send(only Item) []Part {
	var parts []Part
	for _, snap := range in.Sessions {
		if snap.ID == only.Session {
			parts = append(parts, Part{snap.Ref, []Action{Send{Threads: []ThreadID{only.Thread}}}})
		} else if only.Session == "" && len(snap.Drafted()) > 0 {
			parts = append(parts, Part{snap.Ref, []Action{sendStaged{}}})
		}
	}
	return parts
}

// sendStaged is a [Send] that does nothing if another view has sent the drafts first, or they
// never reached the disk. An empty send would put "nothing to add" in the person's mouth.
type sendStaged struct{}

func (sendStaged) do(a *acting) error {
	if len(drafted(a.Session, a.drafts)) == 0 {
		return nil
	}
	return Send{}.do(a)
}

// AnswerAll returns the parts that stage one answer on the threads shown, each with the
// revision seen. One [Inbox.Undo] takes them all back.
func (in *Inbox) AnswerAll(shown map[Item]int, all AnswerAll) ([]Part, error) {
	var parts []Part
	step := new(sharedStep)
	for _, snap := range in.Sessions {
		all.Threads = map[ThreadID]int{}
		takes := false
		for item, seen := range shown {
			if t := snap.Thread(item.Thread); t != nil && item.Session == snap.ID {
				all.Threads[t.ID] = seen
				takes = takes || all.Takes(t, snap.Drafts.Of(t.ID))
			}
		}
		if takes {
			parts = append(parts, Part{snap.Ref, []Action{all, step}})
		}
	}
	if len(parts) == 0 && slices.ContainsFunc(in.Sessions, func(snap *Snapshot) bool { return snap.Counts().Turns > 0 }) {
		return nil, refused("%v An agent's turn is answered by itself.", fitsNone())
	} else if len(parts) == 0 {
		return nil, fitsNone()
	}
	return parts, nil
}

// sharedStep gives the undo steps of several parts one id. A preview comes earlier
// than the write, and on another goroutine, so it has an id of its own.
type sharedStep struct{ written, previewed string }

func (s *sharedStep) do(a *acting) error {
	id := &s.written
	if a.preview {
		id = &s.previewed
	}
	*id = cmp.Or(*id, newStepID())
	a.step.ID = *id
	return nil
}

// CanUndo reports whether any of the sessions has a step to take back.
func (in *Inbox) CanUndo() bool {
	return slices.ContainsFunc(in.Sessions, func(snap *Snapshot) bool { return len(snap.Drafts.Steps) > 0 })
}

// Undo returns the parts that take back the latest step of all the sessions, with the rest of its burst.
// Now is the burst that the undo itself is in. That one is no stray sentence, so it loses only its last step.
func (in *Inbox) Undo(now InBurst) ([]Part, error) {
	if !in.CanUndo() {
		return nil, nothingToUndo()
	}
	var latest step
	for _, snap := range in.Sessions {
		if n := len(snap.Drafts.Steps); n > 0 && snap.Drafts.Steps[n-1].ID >= latest.ID {
			latest = snap.Drafts.Steps[n-1]
		}
	}
	var parts []Part
	for _, snap := range in.Sessions {
		part := Part{Session: snap.Ref}
		for _, s := range slices.Backward(snap.Drafts.Steps) {
			isLatest := s.ID == latest.ID && part.Actions == nil
			if !isLatest && (s.Burst == "" || s.Burst == string(now) || s.Burst != latest.Burst) {
				break
			}
			part.Actions = append(part.Actions, Undo{})
		}
		if part.Actions != nil {
			parts = append(parts, part)
		}
	}
	return parts, nil
}

// UndoStep returns the parts that take back the step that an [Outcome.Step] names.
func (in *Inbox) UndoStep(id string) ([]Part, error) {
	var parts []Part
	for _, snap := range in.Sessions {
		if slices.ContainsFunc(snap.Drafts.Steps, func(s step) bool { return s.ID == id }) {
			parts = append(parts, Part{snap.Ref, []Action{UndoStep{id}}})
		}
	}
	if len(parts) == 0 {
		return nil, stepIsGone()
	}
	return parts, nil
}
