package state

import (
	"maps"
	"os"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/jsonfile"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
)

// Pending is what an agent's next result would tell it.
type Pending struct {
	// Fresh is the feedback that was never printed to the agent, oldest first.
	Fresh []Notice
	// Unconfirmed was printed once, perhaps in a reply that went to nobody.
	Unconfirmed []Notice
	// Owed are its answered threads that it has yet to deal with.
	Owed []Item
	// Unanswered counts its threads that need the person.
	Unanswered int
	// Newer is set if a newer yourcall has written one of its sessions, so that it will hear nothing from there.
	Newer error
}

// Pending looks at an agent's feedback from outside, with what it would inherit
// or claim. It writes nothing, so it delivers nothing and ends no undo.
func (s *Store) Pending(p Presence) Pending {
	standIn := &Agent{store: s, id: p.ID, presence: p, current: Ref{ID: p.Session}}
	var pending Pending
	var h Handover
	for _, x := range standIn.trials(&h) {
		standIn.tally(&h, x.Session)
		for _, n := range standIn.due(x.Session) {
			if n.Prints == 0 {
				pending.Fresh = append(pending.Fresh, n)
			} else if n.Prints < maxPrints {
				pending.Unconfirmed = append(pending.Unconfirmed, n)
			}
		}
	}
	slices.SortStableFunc(pending.Fresh, func(p, q Notice) int { return p.At.Compare(q.At) })
	pending.Owed, pending.Unanswered = h.Owed, len(h.Asked)
	pending.Newer = h.Newer()
	return pending
}

// Hooks is what a client's hooks have seen of one agent. They run in processes
// of their own, so it lies beside the agent's presence and not in it.
type Hooks struct {
	// Conversation is the client's id for the agent's conversation, which a clear changes.
	Conversation string `json:"conversation,omitempty"`
	// Idle is whether the agent's turn was over, as of At.
	Idle bool      `json:"idle,omitempty"`
	At   time.Time `json:"at,omitzero"`
	// Turn is the client's id for its latest turn, which starts at Offset in its Transcript.
	Turn       string `json:"turn,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	Offset     int64  `json:"offset,omitempty"`
	// Wakeable is set if a send can start its next turn, so that it need not stay in a long wait.
	Wakeable bool `json:"wakeable,omitempty"`
	// Waiter is the process id of the one hook that may wake the agent.
	Waiter int `json:"waiter,omitempty"`
	// Told is, for each occasion and session, the last record that a hook spoke of.
	Told map[string]map[string]int `json:"told,omitempty"`

	unknown
}

// Untold reports whether any of the notices is news on that occasion.
func (h Hooks) Untold(occasion string, notices []Notice) bool {
	return slices.ContainsFunc(notices, func(n Notice) bool { return n.N > h.Told[occasion][n.Session] })
}

// Tell notes that the notices were spoken of on that occasion, and reports
// whether any was news. Speaking only of news is what keeps hooks from looping.
func (h *Hooks) Tell(occasion string, notices []Notice) bool {
	if !h.Untold(occasion, notices) {
		return false
	}
	last := map[string]int{}
	maps.Copy(last, h.Told[occasion])
	for _, n := range notices {
		last[n.Session] = max(last[n.Session], n.N)
	}
	if h.Told == nil {
		h.Told = map[string]map[string]int{}
	}
	h.Told[occasion] = last
	return true
}

// hooksSuffix is no part of any id, so listing the agents passes over these files.
const hooksSuffix = ".hooks"

// Hooks returns what hooks have seen of an agent, which may be nothing.
func (s *Store) Hooks(agent string) Hooks {
	var h Hooks
	data, _ := os.ReadFile(s.home.Agents(agent) + hooksSuffix) // Most clients have no hooks.
	if _, err := jsonfile.Parse(data, &h); err != nil {
		return Hooks{}
	}
	return h
}

// UpdateHooks saves what change makes of a living agent's [Hooks]. Hooks of one
// event run at the same time, so change runs under a lock.
func (s *Store) UpdateHooks(agent string, change func(*Hooks)) error {
	if !s.alive(agent) {
		return notFound("The agent %q is gone.", clip(agent))
	}
	unlock, err := s.Locks.Take("hooks")
	if err != nil {
		return err
	}
	defer unlock()
	h := s.Hooks(agent)
	change(&h)
	// Not the durable write: the agent waits for this, and a power cut ends the agent too.
	return refusal.NotSaved(encode(&h, func(data []byte) error { return atomicfile.WriteUnsynced(s.home.Agents(agent)+hooksSuffix, data) }))
}
