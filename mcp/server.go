package mcp

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/yourcall-mcp/yourcall/mcp/internal/jsonrpc"
	"github.com/yourcall-mcp/yourcall/state"
)

// Options is what a stdio server works with.
type Options struct {
	Store *state.Store
	// Session is the one that the agent starts in.
	Session state.Ref
	// SessionIn, if set, has the client's roots name the project in place of
	// Session's. It returns the session to start in for a directory.
	SessionIn func(dir string) (state.Ref, error)
	// Dir is the directory that the agent was started in, where its paths are looked for first.
	Dir string
	// Conversation is the client's id for the conversation, if it gave one.
	Conversation string
	Version      string
	// Wait, if set, is how long a wait lasts in place of what is safe for the client.
	Wait time.Duration
	// Summon brings the person to those threads of a session, or with none to the
	// session itself. It reports whether a view is open, and may give a line
	// for the result on how the person gets there, and one that ends in the mirror's address. Terminal is one of Terminals, or 0.
	Summon func(terminal int, session *state.Session, threads []*state.Thread) (open bool, line, address string)
	// BeforeCall, if set, runs at the start of every tool call.
	BeforeCall func()
	// Tools are the sets to offer, from [ParseToolSets]. With none it is the core set.
	Tools []string
	// ExportFiles renders an export as md, json or html: the file of that name, and any images beside it.
	ExportFiles func(e *state.Export, name, format string) (map[string][]byte, error)
	// SavePlan writes a project's plan, with the images that it links to. It returns
	// the path, and a line on how earlier versions are kept.
	SavePlan func(project, name, content string, assets map[string][]byte) (path, line string, err error)
	// Address returns the mirror's port, and a function that gives a session's URL. Without a mirror they are 0 and "".
	Address func() (url func(session string) string, port int)
	// Boards is the directory where mcp-session-threads keeps its boards.
	Boards string
	// Terminals, if set, are those of a client that has them share this server.
	Terminals *Terminals
}

// host serves one agent.
type host struct {
	Options
	agent *state.Agent
	// askRoots lets parallel first calls ask once, and all wait for the answer.
	askRoots     sync.Once
	rootsAdopted atomic.Bool
	// lead is the set whose tools results and prompts name.
	lead toolSet
	// inputEnded tells a client that has said all it had to say from one that cancelled.
	inputEnded *atomic.Bool
	// shortWaits counts the brief waits in a row that ran out.
	shortWaits atomic.Int32
	// briefed is set once a result has given the preferences.
	briefed atomic.Bool
	told    told
	// guests is set in the first host of a server that terminals share.
	guests *guests
	// terminal is set in the others.
	terminal int
}

func newHost(o Options, inputEnded *atomic.Bool) *host {
	h := &host{Options: o, agent: o.Store.NewAgent(o.Session), lead: chosenSets(o.Tools)[0], inputEnded: inputEnded}
	h.agent.WorkIn(o.Dir)
	h.agent.Offers(h.lead.name)
	return h
}

func coreTools() []tool {
	return []tool{postThreads(), updateThreads(), waitForFeedback(), readThreads(), manageSession(), preferences(), savePlan(), listDecisions()}
}

// Serve speaks MCP on in and out, for one agent, until in or ctx ends.
// Nothing but protocol is written to out.
func Serve(ctx context.Context, o Options, in io.Reader, out io.Writer) error {
	streams := jsonrpc.NewStdio(in, out)
	h := newHost(o, &streams.Ended)
	defer h.agent.Close()
	if o.Terminals != nil {
		serving, stop := context.WithCancel(context.Background())
		h.guests = &guests{ctx: serving, home: h, byTerminal: map[int]*host{}, terminalOf: map[string]int{}}
		h.agent.Shares()
		defer h.guests.present.Wait()
		defer stop()
	}
	sets := chosenSets(o.Tools)
	s := server.NewMCPServer("yourcall", o.Version,
		server.WithInstructions(instructions(sets)), server.WithToolCapabilities(false), server.WithRecovery(), h.announce)
	for _, t := range toolsOf(sets) {
		s.AddTool(t.declare(t.arguments(ackField)), h.handler(t))
	}
	h.addPrompts(s)
	stdio := server.NewStdioServer(s)
	// Each wait holds a worker, and a client may abandon many.
	server.WithWorkerPoolSize(100)(stdio)
	server.WithQueueSize(1000)(stdio)
	return listen(ctx, stdio, streams)
}

// ServeNothing is the second server of a client that starts two. It has no tools and is no agent.
// It stays until in or ctx ends, since a client reports a server that exits as failed.
func ServeNothing(ctx context.Context, version string, in io.Reader, out io.Writer) error {
	return listen(ctx, server.NewStdioServer(server.NewMCPServer("yourcall", version)), jsonrpc.NewStdio(in, out))
}

func listen(ctx context.Context, stdio *server.StdioServer, streams *jsonrpc.Stdio) error {
	err := stdio.Listen(ctx, streams, streams)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
