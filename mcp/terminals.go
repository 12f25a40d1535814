package mcp

import (
	"context"
	"sync"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
)

// Terminals tells apart the terminals of a client that has them share one server, as Codex
// does with all those in a directory. A terminal is named by the id of the client's process in it.
type Terminals struct {
	// Open returns those in the server's directory.
	Open func() []int
	// Runs reports whether one is still there.
	Runs func(terminal int) bool
	// Showing returns the one that shows a conversation, or 0 if that is not known.
	// Served says that the conversation has called before, from a terminal that may have quit.
	Showing func(conversation string, served bool) int
}

// guests gives each terminal an agent of its own, so that each gets its own answers, and
// is gone once it has quit. The server's own agent serves those whose terminal is not known.
type guests struct {
	// ctx ends with the server.
	ctx     context.Context
	home    *host
	present sync.WaitGroup

	mu         sync.Mutex
	byTerminal map[int]*host
	// terminalOf has each conversation that has called.
	terminalOf map[string]int
}

// hostFor returns the host that serves a call.
func (h *host) hostFor(request protocol.CallToolRequest, client string) *host {
	if h.guests == nil || request.Params.Meta == nil {
		return h
	}
	conversation, _ := request.Params.Meta.AdditionalFields["sessionId"].(string)
	if conversation == "" {
		return h
	}
	g := h.guests
	g.mu.Lock()
	defer g.mu.Unlock()
	terminal, served := g.terminalOf[conversation]
	if !served || terminal != 0 && g.byTerminal[terminal] == nil {
		terminal = g.home.Terminals.Showing(conversation, served)
		g.terminalOf[conversation] = terminal
	}
	if terminal == 0 {
		return g.home
	}
	return g.admit(terminal, client)
}

// admitAll shows an agent for each terminal, so that its hooks find it before its first call.
func (g *guests) admitAll(client string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, terminal := range g.home.Terminals.Open() {
		g.admit(terminal, client)
	}
}

// admit is called with the lock held.
func (g *guests) admit(terminal int, client string) *host {
	if h := g.byTerminal[terminal]; h != nil {
		return h
	}
	h := newHost(g.home.Options, g.home.inputEnded)
	h.terminal = terminal
	h.agent.Arrive(client, "", terminal)
	g.byTerminal[terminal] = h
	g.present.Go(func() { g.dismissOnQuit(terminal) })
	return h
}

// dismissOnQuit has to ask, since the terminal is no child of this process. It also ends with the server.
func (g *guests) dismissOnQuit(terminal int) {
	for g.ctx.Err() == nil && g.home.Terminals.Runs(terminal) {
		select {
		case <-time.After(time.Second):
		case <-g.ctx.Done():
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	_ = g.byTerminal[terminal].agent.Close() // Its lock is released whatever is reported.
	delete(g.byTerminal, terminal)
}
