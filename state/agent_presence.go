package state

import (
	"cmp"
	"slices"
	"time"

	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
	"github.com/yourcall-mcp/yourcall/state/lists"
)

// Presence is what an agent says about itself under run/. It is alive for as
// long as it holds that file's lock.
type Presence struct {
	ID      string    `json:"id"`
	Client  string    `json:"client"`
	PID     int       `json:"pid"`
	Parent  int       `json:"parent,omitempty"`
	Project string    `json:"project"`
	Started time.Time `json:"started"`
	// Conversation is the client's own id for the conversation that started it, if known.
	Conversation string `json:"conversation,omitempty"`
	// Terminal is the client's process in the agent's terminal, where a daemon started the server.
	Terminal int `json:"terminal,omitempty"`
	// Shared marks that daemon's server itself; see [Agent.Shares].
	Shared bool `json:"shared,omitempty"`
	// LastCall is when its latest call began, and LastResult when one last ended.
	LastCall   time.Time `json:"last_call,omitzero"`
	LastResult time.Time `json:"last_result,omitzero"`
	Listening  bool      `json:"listening,omitempty"`
	// Waits counts its open waits. There are several when a client abandons calls.
	Waits int `json:"waits,omitempty"`
	// Interrupted is when its client last cancelled a wait, as it does when the person ends the turn.
	Interrupted time.Time `json:"interrupted,omitzero"`
	// Blocked is when it began to wait for an answer. A wait that times out and is renewed keeps it.
	Blocked time.Time `json:"blocked,omitzero"`
	// Tools names the set of tools that it leads with.
	Tools string `json:"tools,omitempty"`
	// Single marks a command that waits for one answer; see [Store.NewSingleAgent].
	Single bool `json:"single,omitempty"`
	// Session is the one that it uses, and Sessions all that it gets feedback from.
	Session  string   `json:"session"`
	Sessions []string `json:"sessions,omitempty"`

	exactProject
	uptimes
}

// uptimes are an agent's start and last call again, by a clock that nobody can set back.
type uptimes struct {
	Boot       string `json:"boot,omitempty"`
	StartedUp  int64  `json:"started_up,omitempty"`
	LastCallUp int64  `json:"last_call_up,omitempty"`
}

// AgentState is what an agent is doing, as far as can be known.
type AgentState string

// The states. An idle agent is alive, but will not hear of feedback until something wakes it.
const (
	AgentListening AgentState = "listening"
	AgentWorking   AgentState = "working"
	AgentIdle      AgentState = "idle"
	AgentGone      AgentState = "gone"
)

// AgentStatus is an agent as the views of one session show it.
type AgentStatus struct {
	ID     string     `json:"id"`
	Client string     `json:"client"`
	State  AgentState `json:"state"`
	// Activity is its own line of progress, and On a thread that it is working on.
	Activity string   `json:"activity,omitempty"`
	On       ThreadID `json:"on,omitempty"`
	// Done of Total answers are dealt with. Both are 0 when it owes nothing.
	Done  int `json:"done,omitempty"`
	Total int `json:"total,omitempty"`
	// Blocked is since when it has done nothing but wait for the person, or zero.
	Blocked time.Time `json:"blocked,omitzero"`

	// It has been Doing that since Since. Detail is its prompt, what it asks leave for, the last line of its reply, or the error.
	Doing  Doing     `json:"doing,omitempty"`
	Since  time.Time `json:"since,omitzero"`
	Detail string    `json:"detail,omitempty"`
	// Prompt is the start of what the person last typed to it.
	Prompt string `json:"prompt,omitempty"`
	// Thread is its own, if this session has that.
	Thread ThreadID `json:"thread,omitempty"`
	// Process is its client's, Started is when its server started, and Wakeable is set if a send can start its next turn.
	Process  int       `json:"pid,omitempty"`
	Started  time.Time `json:"started,omitzero"`
	Wakeable bool      `json:"wakeable,omitempty"`
}

const (
	// An agent makes no calls while it works, so silence only suggests idleness.
	// One that has said what it is working on is believed for longer.
	quietFor   = 90 * time.Second
	workingFor = 15 * time.Minute
	// No hook runs when the person interrupts a turn, so a hook's "working" lapses too.
	hookedFor = 5 * time.Minute
	// keepPresence is how long the presence file of a gone agent is kept.
	keepPresence = 7 * 24 * time.Hour
)

func (s *Store) alive(id string) bool { return safeID(id) && liveness.Alive(s.home.Agents(id)) }

// Agents returns the agents that are alive, in every project.
func (s *Store) Agents() []Presence {
	var list []Presence
	for _, id := range s.livingAgents() {
		var p Presence
		if liveness.Read(s.home.Agents(id), &p) {
			p.Project = p.or(p.Project)
			list = append(list, p)
		}
	}
	return list
}

// dialogID stands for a hook that waits on behalf of a conversation that has no server.
const dialogID = "dialog"

// agentsOf returns the living agents that attend to session, and then the gone
// ones that left something unfinished there.
func (s *Store) agentsOf(session *Session) []AgentStatus { return s.agentsAmong(s.company(), session) }

// agentsAmong is agentsOf for a caller that has the living agents already.
func (s *Store) agentsAmong(living company, session *Session) []AgentStatus {
	list := []AgentStatus{}
	gone := lists.Where(session.Askers, func(a Asker) bool {
		watched := slices.ContainsFunc(living.watched, func(w *Watched) bool { return w.ID == a.ID })
		return living.server(a.ID) == nil && !watched && session.unfinished(a.ID)
	})
	for _, p := range living.present {
		// A client starts its server in every conversation. One that never called is not attending.
		attends := session.asker(p.ID) != nil || !p.LastCall.IsZero() && slices.Contains(p.Sessions, session.ID)
		// But one that has been restarted or resumed will take up what it left.
		gone = slices.DeleteFunc(gone, func(old Asker) bool {
			inherits := p.Project == session.Project && s.succeeds(p, old)
			attends = attends || inherits
			return inherits
		})
		records := lists.Where(living.recordsOf(p), func(w *Watched) bool { return attends || w.Session.ID == session.ID })
		if attends && len(records) == 0 {
			list = append(list, session.statusOf(p, s.Hooks(p.ID)))
		}
		for _, w := range records {
			list = append(list, session.watching(session.statusOf(p, s.Hooks(p.ID)), w))
		}
	}
	for _, w := range living.serverless() {
		if w.Session.ID == session.ID {
			list = append(list, session.watching(AgentStatus{ID: w.ID, Client: w.Client, State: AgentIdle}, w))
		}
	}
	for _, t := range session.Threads {
		if t.Dialog.Hook == "" || !s.awaited(t) {
			continue
		}
		id := cmp.Or(t.Asker, dialogID)
		if i := slices.IndexFunc(list, func(a AgentStatus) bool { return a.ID == id }); i >= 0 {
			list[i].State, list[i].Blocked = AgentListening, cmp.Or(list[i].Blocked, t.AskedAt())
		} else {
			list = append(list, AgentStatus{ID: id, Client: t.Dialog.Client, State: AgentListening, Blocked: t.AskedAt()})
		}
	}
	for i := range list {
		list[i] = session.waiting(list[i])
	}
	if s.teamServerRuns(session) {
		list = append(list, AgentStatus{ID: teamServerID, Client: "team server", State: AgentListening})
	}
	for _, a := range gone {
		list = append(list, AgentStatus{ID: a.ID, Client: a.Client, State: AgentGone, Doing: DoingGone})
	}
	return list
}

func (s *Session) statusOf(p Presence, hooks Hooks) AgentStatus {
	status := AgentStatus{ID: p.ID, Client: p.Client, State: AgentIdle, Blocked: p.blockedSince(hooks), Started: p.Started, Wakeable: hooks.Wakeable}
	busy := false
	if a := s.asker(p.ID); a != nil {
		status.Activity = a.Activity
		busy = a.Activity != "" && !a.Finished
	}
	// The round of work is every answer since the oldest that is still owed.
	var since time.Time
	asked := lists.Where(s.Threads, func(t *Thread) bool { return t.Asker == p.ID && (!t.OfTurns() || t.Owed()) })
	for _, t := range asked {
		if t.Progress == Working && t.Status == Open && status.On == "" {
			status.On = t.ID
		}
		if t.Owed() && (since.IsZero() || t.Answered().Before(since)) {
			since = t.Answered()
		}
	}
	for _, t := range asked {
		if !since.IsZero() && t.AskedAgain == "" && !t.Answered().Before(since) && (t.Turn == AgentSide || t.Status == Open) {
			if status.Total++; !t.Owed() {
				status.Done++
			}
		}
	}
	silence := min(age(p.LastCall), age(p.LastResult))
	switch {
	case p.Listening:
		status.State = AgentListening
	case p.TurnOver(hooks):
	case !hooks.Idle && age(hooks.At) < hookedFor,
		silence < quietFor, silence < workingFor && (busy || status.On != ""):
		status.State = AgentWorking
	}
	status.Doing, status.Since = DoingNothing, slices.MaxFunc([]time.Time{p.Started, p.LastCall, p.LastResult, hooks.At}, time.Time.Compare)
	if status.State == AgentWorking {
		status.Doing = DoingWork
	} else if !hooks.At.IsZero() && !p.TurnOver(hooks) {
		status.Doing = DoingSilent
	}
	return status
}

// renewsWithin is how long an agent may take to wait again after a timeout, and count as having waited all along.
const renewsWithin = 30 * time.Second

// blockedSince also counts an agent that has ended its turn to be woken by the answer.
func (p Presence) blockedSince(hooks Hooks) time.Time {
	switch {
	case p.Listening:
		return cmp.Or(p.Blocked, p.LastCall)
	case p.TurnOver(hooks) && hooks.Wakeable:
		return cmp.Or(p.Blocked, hooks.At)
	case age(p.LastResult) < renewsWithin:
		return p.Blocked
	}
	return time.Time{}
}

// TurnOver reports whether the agent's client has said that its turn is over, or has cancelled its wait.
func (p Presence) TurnOver(hooks Hooks) bool {
	return hooks.Idle && hooks.At.After(p.LastCall) || p.Interrupted.After(p.LastCall) && p.Interrupted.After(hooks.At)
}
