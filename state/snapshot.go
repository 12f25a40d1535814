package state

import (
	"reflect"
	"slices"
)

// Snapshot is all that a view shows of one session at one moment. As JSON it
// is the session's file, with drafts and agents added.
type Snapshot struct {
	*Session
	Drafts *Drafts       `json:"drafts"`
	Agents []AgentStatus `json:"agents"`
}

// Load returns a session, open or closed, for a view. One that does not exist
// yet is returned empty. It is cheap when nothing has changed.
func (s *Store) Load(ref Ref) (*Snapshot, error) { return s.loadWith(ref, s.agentsOf) }

func (s *Store) loadWith(ref Ref, agentsOf func(*Session) []AgentStatus) (*Snapshot, error) {
	if !safeID(ref.ID) {
		return nil, invalid("%q is not a session's id.", clip(ref.ID))
	}
	// Drafts first: a send that falls between the reads then shows as sent, not as vanished.
	drafts, err := s.readDrafts(ref.ID)
	if err != nil {
		return nil, err
	}
	session, err := s.Read(ref)
	if err != nil {
		return nil, err
	}
	drafts, _ = drafts.unsent(session)
	return &Snapshot{session, drafts, agentsOf(session)}, nil
}

// Same reports whether a view of other, which may be nil, would look no different.
func (s *Snapshot) Same(other *Snapshot) bool {
	return other != nil && (s.Session == other.Session || !s.Exists() && !other.Exists() && s.Ref == other.Ref) &&
		reflect.DeepEqual(s.Drafts, other.Drafts) && slices.Equal(s.Agents, other.Agents)
}

// Staged returns the threads that have something staged, in the order shown.
func (s *Snapshot) Staged() []*Thread { return staged(s.Session, s.Drafts) }

func staged(session *Session, drafts *Drafts) []*Thread {
	lanes := session.Lanes(Filter{terms: []func(*Thread) bool{func(t *Thread) bool { return drafts.Of(t.ID).Staged() }}})
	return slices.Concat(lanes[:]...)
}

// Drafted returns the ids of all that is staged: the threads in the order shown, the question and the note.
func (s *Snapshot) Drafted() []ThreadID { return drafted(s.Session, s.Drafts) }

func drafted(session *Session, drafts *Drafts) []ThreadID {
	return append(mapped(staged(session, drafts), func(t *Thread) ThreadID { return t.ID }), drafts.Loose()...)
}

// Needs reports whether t is unanswered and has no draft that is ready to go.
func (s *Snapshot) Needs(t *Thread) bool {
	d := s.Drafts.Of(t.ID)
	return t.Unanswered() && (!d.Staged() || d.Flagged(t))
}

// AgentOf returns the agent that will hear the answer to t: its asker, or the one that takes
// over from an asker that is gone. It has no ID for a teammate's question, or if the next to call will.
func (s *Snapshot) AgentOf(t *Thread) AgentStatus {
	if len(t.Questions) > 0 {
		return AgentStatus{Client: "teammates"}
	}
	if i := slices.IndexFunc(s.Agents, func(a AgentStatus) bool { return a.Thread == t.ID }); i >= 0 {
		return s.Agents[i]
	}
	id := t.Asker
	if id == "" && t.Dialog.Hook != "" {
		id = dialogID
	}
	if i := slices.IndexFunc(s.Agents, func(a AgentStatus) bool { return a.ID == id }); i >= 0 {
		return s.Agents[i]
	}
	asker := s.asker(id)
	if asker == nil {
		return AgentStatus{Client: t.Dialog.Client}
	}
	// An asker that left something unfinished is listed as gone unless it has an heir, which is the latest of its client.
	for _, a := range slices.Backward(s.Agents) {
		if a.Client == asker.Client && a.State != AgentGone && s.unfinished(id) {
			return a
		}
	}
	return AgentStatus{ID: id, Client: asker.Client, State: AgentGone, Doing: DoingGone}
}

// Orphaned reports whether t is the own thread of an agent that has gone. Heir is set if
// another of the same client has started since, which then gets what is sent there.
func (s *Snapshot) Orphaned(t *Thread) (gone, heir bool) {
	if !t.OfTurns() || slices.ContainsFunc(s.Agents, func(a AgentStatus) bool { return a.Thread == t.ID }) {
		return false, false
	}
	asker := s.asker(t.Asker)
	return true, asker != nil && slices.ContainsFunc(s.Agents, func(a AgentStatus) bool {
		return a.State != AgentGone && (a.ID == asker.ID || a.Client == asker.Client && a.Started.After(asker.LastTurn))
	})
}
