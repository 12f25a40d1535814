package state

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/atomicfile"
	"github.com/yourcall-mcp/yourcall/state/internal/jsonfile"
	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
	"github.com/yourcall-mcp/yourcall/state/internal/refusal"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// Phase is where an agent is in its turns.
type Phase string

// The phases. A ready agent has had no prompt yet.
const (
	PhaseReady       Phase = "ready"
	PhaseWorking     Phase = "working"
	PhaseFinished    Phase = "finished"
	PhaseFailed      Phase = "failed"
	PhaseInterrupted Phase = "interrupted"
)

// Watched is what a client's hooks have seen of one agent's turns. It outlasts the agent's conversation and its
// server, and so is apart from its [Presence] and its [Hooks]. Only [Store.Observe] changes it.
type Watched struct {
	ID     string `json:"id"`
	Client string `json:"client"`
	// Conversation is the client's id for the present one, and Earlier those for the ones before it.
	Conversation string   `json:"conversation,omitempty"`
	Earlier      []string `json:"earlier,omitempty"`
	// Entered is when the present one began.
	Entered time.Time `json:"entered"`
	// Session is the project's default one, which has the agent's own thread.
	Session Ref `json:"session"`
	// Server is the id of its presence, if it has one, and Process the client's process in that Boot of the machine.
	Server  string `json:"server,omitempty"`
	Process int    `json:"pid,omitempty"`
	Boot    string `json:"boot,omitempty"`

	// It has been in Phase since Since, and At is its last sign of life.
	Phase Phase     `json:"phase"`
	Since time.Time `json:"since"`
	At    time.Time `json:"at"`
	// Prompt is the start of what the person last typed, and Outcome the last line of the reply or the error.
	Prompt  string `json:"prompt,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	// Prompts are the permissions that it waits for. Dialog is set if its turn ended in a dialog of the client's.
	Prompts []Permission `json:"prompts,omitempty"`
	Dialog  bool         `json:"dialog,omitempty"`
	// Asked is when it last came to need the person.
	Asked time.Time `json:"asked,omitzero"`
	// Gone is when it was first missed or, with Quit, when its client said that it ended.
	Gone time.Time `json:"gone,omitzero"`
	Quit bool      `json:"quit,omitempty"`
	// Cleared is set between the end of one conversation and the start of the next.
	Cleared bool `json:"cleared,omitempty"`

	// Turn is the client's id for the latest turn, and Begun those of the last few whose prompts were seen.
	Turn  string   `json:"turn,omitempty"`
	Begun []string `json:"begun,omitempty"`
	// Seen has hashes of the last few prompts and ends, and Straggler is the last call that ended after its turn.
	Seen      []string `json:"seen,omitempty"`
	Straggler string   `json:"straggler,omitempty"`
	// Offset is where the reply that is being written starts in the Transcript, or -1.
	Transcript string `json:"transcript,omitempty"`
	Offset     int64  `json:"offset,omitempty"`
	Work       span   `json:"work,omitzero"`

	exactProject
	unknown
}

// Permission is a client's prompt for leave to run a tool.
type Permission struct {
	// Call tells the tool's call from others, and Text says what it would do.
	Call     string    `json:"call"`
	Subagent string    `json:"subagent,omitempty"`
	Text     string    `json:"text"`
	At       time.Time `json:"at"`

	unknown
}

// asker returns the id that the agent's own thread carries.
func (w *Watched) asker() string { return cmp.Or(w.Server, w.ID) }

// lives goes by the agent's server where it has one, since a process's id can be used again.
func (w *Watched) lives(serves func(id string) bool) bool {
	switch {
	case w.Quit:
		return false
	case w.Server != "":
		return serves(w.Server)
	}
	return w.Gone.IsZero() && w.Process > 0 && w.Boot == liveness.Boot() && !errors.Is(syscall.Kill(w.Process, 0), syscall.ESRCH)
}

func (s *Store) watchedPath(id string) string { return s.home.Turns(id + ".json") }

func readWatched(path string) (Watched, error) {
	var w Watched
	data, err := os.ReadFile(path)
	if err == nil {
		_, err = jsonfile.Parse(data, &w)
	}
	if err != nil || w.ID != fileID(path) || !safeID(w.Session.ID) {
		return Watched{}, cmp.Or(err, errors.New("it is no agent's record"))
	}
	w.Session.Project = w.or(w.Session.Project)
	return w, nil
}

// saveWatched does not wait for the disk: the agent waits for this, and a power cut ends the agent too.
func (s *Store) saveWatched(w *Watched) error {
	defer s.hub.Changed(s.home.Turns())
	w.exactProject = exactly(w.Session.Project)
	return refusal.NotSaved(encode(w, func(data []byte) error { return atomicfile.WriteUnsynced(s.watchedPath(w.ID), data) }))
}

// lockWatched shares a few locks among all agents, since a lock's file is never removed.
func (s *Store) lockWatched(id string) (unlock func(), err error) {
	return s.Locks.Take("turns." + hash(id, 1))
}

// allWatched returns the records of the agents, gone ones too, the one that was last heard of first.
func (s *Store) allWatched() []*Watched {
	var all []*Watched
	for _, w := range s.watched.All() {
		if w.ID != "" {
			all = append(all, w)
		}
	}
	slices.SortFunc(all, func(a, b *Watched) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.ID, b.ID)) })
	return all
}

// Watched returns the records of the living agents.
func (s *Store) Watched() []Watched { return s.living(func(*Watched) bool { return true }) }

// Serverless returns those of them that have no server. It probes no lock, so a view can ask often.
func (s *Store) Serverless() []Watched {
	return s.living(func(w *Watched) bool { return w.Server == "" })
}

func (s *Store) living(wanted func(*Watched) bool) []Watched {
	living := lists.Where(s.allWatched(), func(w *Watched) bool { return wanted(w) && w.lives(s.alive) })
	return mapped(living, func(w *Watched) Watched { return *w })
}

// watchedFor returns the record of the agent that an event is from. A new agent's has only its id.
func (s *Store) watchedFor(e TurnEvent) Watched {
	id := "t" + fingerprint(e.Client, e.Conversation)
	first, _ := readWatched(s.watchedPath(id)) // Most agents are in their first conversation.
	if first.Conversation == e.Conversation && first.Session.ID == e.Session.ID {
		return first
	}
	all := lists.Where(s.allWatched(), func(w *Watched) bool { return w.Client == e.Client })
	here := func(w *Watched) bool {
		return w.Session.ID == e.Session.ID && w.Process == e.Process && w.Boot == liveness.Boot()
	}
	for _, fits := range []func(*Watched) bool{
		func(w *Watched) bool { return w.Conversation == e.Conversation && w.Session.ID == e.Session.ID },
		// An event's directory may follow the agent's shell. Only a start moves a conversation to another project.
		func(w *Watched) bool {
			return w.Conversation == e.Conversation && e.Kind != AgentStarted && w.lives(s.alive)
		},
		func(w *Watched) bool {
			return slices.Contains(w.Earlier, e.Conversation) && (here(w) || w.Session.ID == e.Session.ID && !w.lives(s.alive))
		},
		// A clear starts another conversation in the same place.
		func(w *Watched) bool { return here(w) && w.Cleared },
		func(w *Watched) bool { return w.Server != "" && w.Server == e.Server.ID && !e.SharedServer && here(w) },
		func(w *Watched) bool {
			return here(w) && e.Kind == AgentStarted && e.Continues && w.Phase != PhaseWorking
		},
	} {
		if i := slices.IndexFunc(all, fits); i >= 0 {
			return *all[i]
		}
	}
	// The id is taken if the conversation has been resumed elsewhere.
	for slices.ContainsFunc(all, func(w *Watched) bool { return w.ID == id }) {
		id = "t" + fingerprint(id)
	}
	return Watched{ID: id}
}

// endPredecessors ends the agents that were in the same terminal, as one was before its client resumed another's conversation.
func (s *Store) endPredecessors(w *Watched, sharedServer bool) {
	for _, old := range s.allWatched() {
		sameServer := old.Server != "" && old.Server == w.Server && !sharedServer && old.Process == w.Process
		if old.ID != w.ID && !old.Quit && (sameServer || old.Cleared && old.Process == w.Process && old.Session.ID == w.Session.ID) {
			// Failing that, it goes with the server.
			_ = s.Observe(TurnEvent{Kind: AgentQuit, Typed: true, Client: old.Client, Conversation: old.Conversation, Session: old.Session})
		}
	}
}
