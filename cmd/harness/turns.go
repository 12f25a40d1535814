package harness

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/yourcall-mcp/yourcall/state"
)

// Turner is an agent with a real server, whose turns a test tells to the store as its client's hooks would.
// Unlike a hook it waits for git, so that its changes are certain on a busy machine too.
type Turner struct {
	*Agent
	w      *World
	store  *state.Store
	server state.Presence
	turn   int
}

// Turner starts an agent under a client of that name, in a conversation of its own.
func (w *World) Turner(client string) *Turner {
	w.T.Helper()
	a := &Turner{Agent: w.Agent(client), w: w, store: state.NewStore(w.Home)}
	a.store.ReadFor = Patience
	Eventually(w.T, "the server to show itself", func() bool {
		all := a.store.Agents()
		i := slices.IndexFunc(all, func(p state.Presence) bool { return p.PID == a.Cmd.Process.Pid && p.Client != "" })
		if i >= 0 {
			a.server = all[i]
		}
		return i >= 0
	})
	a.Tells(state.TurnEvent{Kind: state.AgentStarted})
	return a
}

// Tells takes in an event of the agent's present turn.
func (a *Turner) Tells(e state.TurnEvent) {
	a.T.Helper()
	e.Client, e.Conversation, e.Session = a.server.Client, a.server.ID, a.w.Ref()
	e.Server, e.Process = a.server, a.server.PID
	if a.turn > 0 {
		e.Turn = fmt.Sprint(a.turn)
	}
	Must(a.T, a.store.Observe(e))
}

// Prompted begins a turn that the person typed or, with "", one that they did not.
func (a *Turner) Prompted(prompt string) {
	a.T.Helper()
	a.turn++
	a.Tells(state.TurnEvent{Kind: state.Prompted, Typed: prompt != "", Text: prompt})
}

// Edits writes a file as an edit tool does, which names it.
func (a *Turner) Edits(name, content string) {
	a.T.Helper()
	a.w.Put(name, content)
	a.Tells(state.TurnEvent{Kind: state.UsedTool, Calls: []string{name}, Edited: []string{filepath.Join(a.w.Project, name)}})
}

// AsksPermission stops the agent at a prompt, until [Turner.IsAllowed].
func (a *Turner) AsksPermission(what string) {
	a.T.Helper()
	a.Tells(state.TurnEvent{Kind: state.AskedPermission, Calls: []string{what}, Text: what})
}

func (a *Turner) IsAllowed() {
	a.T.Helper()
	a.Tells(state.TurnEvent{Kind: state.UsedTool})
}

// Says ends the turn.
func (a *Turner) Says(reply string) {
	a.T.Helper()
	a.Tells(state.TurnEvent{Kind: state.TurnEnded, Reply: func(int64) string { return reply }})
}

// Takes is a whole turn, which edits files: names and contents in turn.
func (a *Turner) Takes(prompt, reply string, files ...string) {
	a.T.Helper()
	a.Prompted(prompt)
	for file := range slices.Chunk(files, 2) {
		a.Edits(file[0], file[1])
	}
	a.Says(reply)
}
