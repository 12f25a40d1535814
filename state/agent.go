package state

import (
	"os"
	"slices"
	"sync"

	"github.com/yourcall-mcp/yourcall/state/internal/liveness"
)

// Agent is one MCP server process, as the asker of threads and the recipient
// of their feedback. It is safe for concurrent use.
//
// A call goes: [Agent.Begin], [Agent.Ack], any [Agent.Apply], and for its result
// [Agent.Collect] or [Agent.Wait].
type Agent struct {
	store *Store
	id    string

	// mu guards the agent's account of itself.
	mu       sync.Mutex
	presence Presence
	liveness *liveness.File
	current  Ref
	dir      string
	asked    bool
	closed   bool
	waits    []waiter

	// handing lets one result at a time take feedback, and guards the rest.
	handing  sync.Mutex
	receipts []receipt
	// unsaved is what a full disk kept out of the files. Without it waits would spin.
	unsaved map[record]progress
}

// NewAgent returns an agent that started now and uses the session ref. It writes no file.
func (s *Store) NewAgent(ref Ref) *Agent {
	a := &Agent{store: s, id: "a" + randomID(9), unsaved: map[record]progress{}, current: ref}
	a.presence = Presence{ID: a.id, PID: os.Getpid(), Parent: os.Getppid(), Project: ref.Project, Started: clock().UTC(), Session: ref.ID, Sessions: []string{ref.ID}}
	a.presence.uptimes = uptimes{Boot: liveness.Boot(), StartedUp: liveness.Uptime()}
	return a
}

// NewSingleAgent returns an agent for a command that asks one thing and ends. It
// hears only of its own threads: it inherits none, and is never the next agent to call.
func (s *Store) NewSingleAgent(ref Ref) *Agent {
	a := s.NewAgent(ref)
	a.presence.Single = true
	return a
}

// ID returns the id that the agent's threads carry.
func (a *Agent) ID() string { return a.id }

// Arrive shows the agent before its first call, so that its client's hooks can
// find it. Conversation and terminal are as in [Presence].
func (a *Agent) Arrive(client, conversation string, terminal int) {
	a.say(func(p *Presence) { p.Client, p.Conversation, p.Terminal = clip(client), conversation, terminal })
}

// Shares says that the server serves several terminals, and by itself stands for none.
func (a *Agent) Shares() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.presence.Shared = true
}

// Offers tells the agent's hooks which set of tools it leads with, so that they name one that it has.
func (a *Agent) Offers(tools string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.presence.Tools = tools
}

// Relocate is for an agent that learns its project late, before its first call.
func (a *Agent) Relocate(ref Ref) {
	a.say(func(p *Presence) {
		a.current, p.Project, p.Session, p.Sessions = ref, ref.Project, ref.ID, []string{ref.ID}
	})
}

// Begin marks the start of a call from that client, such as "claude".
func (a *Agent) Begin(client string) {
	a.say(func(p *Presence) {
		p.Client = clip(client)
		p.LastCall, p.LastCallUp = clock().UTC(), liveness.Uptime()
	})
}

// Current returns the session that the agent uses.
func (a *Agent) Current() Ref {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.current
}

// Use makes ref the agent's current session. It goes on getting feedback from
// the earlier ones where it has threads.
func (a *Agent) Use(ref Ref) {
	a.say(func(p *Presence) {
		a.current, p.Session = ref, ref.ID
		p.Sessions = including(p.Sessions, ref.ID)
	})
}

// Read returns a session for a result, which ends undoing there. It has no agent's own thread until the person has written on that.
func (a *Agent) Read(ref Ref) (*Session, error) {
	session, err := a.store.Read(ref)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(session.Feedback, func(f Feedback) bool { return f.Undoable }) {
		if ended, err := a.store.amend(ref, (*tx).endUndo); err == nil { // On a full disk nobody can undo either.
			session = ended
		}
	}
	return session.withoutUnwritten(), nil
}

// Close ends the agent. If it asked anything, its presence file stays: the next agent
// needs LastCall to inherit.
func (a *Agent) Close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed = true; a.liveness == nil {
		return nil
	}
	b := a.liveness
	a.liveness = nil
	_ = os.Remove(a.store.home.Agents(a.id) + hooksSuffix) // Most clients have no hooks.
	return b.Close(!a.asked)
}

// say changes the agent's presence and publishes it. A failure is not the
// call's: reading and delivery go on in a home that cannot be written.
func (a *Agent) say(change func(*Presence)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change(&a.presence)
	a.presence.exactProject = exactly(a.presence.Project)
	if a.liveness == nil && !a.closed {
		a.liveness, _ = a.store.showAlive(a.store.home.Agents(a.id), keepPresence)
	}
	if a.liveness != nil {
		_ = a.liveness.Write(a.presence)
	}
}

func (a *Agent) self() Presence {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.presence
}

// enter makes the agent one of the session's askers.
func (a *Agent) enter(x *tx) *Asker {
	p := a.self()
	x.edit()
	if x.asker(a.id) == nil {
		// Drop the askers that nothing refers to any more, or they would pile up for ever.
		x.Askers = slices.DeleteFunc(x.Askers, func(old Asker) bool { return !x.refersTo(old.ID) && !a.store.alive(old.ID) })
		x.Askers = append(x.Askers, Asker{ID: a.id})
	}
	me := x.asker(a.id)
	me.Client, me.LastCall = p.Client, p.LastCall
	return me
}

// entered notes a session in which the agent has become an asker.
func (a *Agent) entered(session *Session) {
	a.mu.Lock()
	known := a.asked && slices.Contains(a.presence.Sessions, session.ID)
	a.mu.Unlock()
	if !known && session.asker(a.id) != nil {
		a.say(func(p *Presence) { a.asked, p.Sessions = true, including(p.Sessions, session.ID) })
	}
}
