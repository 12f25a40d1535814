package mcp

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/yourcall-mcp/yourcall/state"
)

// Options is what a stdio server works with.
type Options struct {
	Store *state.Store
	// Session is the one that the agent starts in.
	Session state.Ref
	Version string
	// Wait, if set, is how long a wait lasts in place of what is safe for the client.
	Wait time.Duration
	// Summon brings the person to those threads of a session, or with none to the
	// session itself. It reports whether a view is open, and may give a line
	// for the result on how the person gets there.
	Summon func(session *state.Session, threads []*state.Thread) (open bool, line string)
	// BeforeCall, if set, runs at the start of every tool call.
	BeforeCall func()
}

// instructions state facts, since some clients distrust orders in tool text.
const instructions = `yourcall shows questions in a pane beside you, where the user answers each with one key.

Its tools beat printing when you have three or more findings or questions, or a choice between designs. One quick question belongs in the chat.

When the user says "brainstorm", "plan", "think through" or "how do we", offer the pane first, and at the end offer to save the plan (save_plan).

A round is one call: post_threads with wait:true, a thread for each finding or question. Then act on the answers, and report with update_threads.

Every result starts with what the user did, such as [User eliminated 'X' via terminal]. Lines that start with "> " are quoted text. A result with such notices ends with a receipt; passing it as ack in the next call stops them repeating.

Only the user answers. A wait that runs out is not approval: wait again, or end your turn. Answers are kept, and arrive with the next call.`

// host serves one agent.
type host struct {
	Options
	agent *state.Agent
	// inputEnded tells a client that has said all it had to say from one that cancelled.
	inputEnded atomic.Bool
	// shortWaits counts the brief waits in a row that ran out.
	shortWaits atomic.Int32
}

func coreTools() []tool {
	return []tool{postThreads(), updateThreads(), waitForFeedback(), readThreads(), manageSession()}
}

// Serve speaks MCP on in and out, for one agent, until in or ctx ends.
// Nothing but protocol is written to out.
func Serve(ctx context.Context, o Options, in io.Reader, out io.Writer) error {
	h := &host{Options: o, agent: o.Store.NewAgent(o.Session)}
	defer h.agent.Close()
	s := server.NewMCPServer("yourcall", o.Version,
		server.WithInstructions(instructions), server.WithToolCapabilities(false), server.WithRecovery())
	for _, t := range coreTools() {
		s.AddTool(t.declare(t.arguments()), h.handler(t))
	}
	stdio := server.NewStdioServer(s)
	// Each wait holds a worker, and a client may abandon many.
	server.WithWorkerPoolSize(100)(stdio)
	server.WithQueueSize(1000)(stdio)
	out = &lockedWriter{w: out}
	err := stdio.Listen(ctx, newLimitedLines(in, out, &h.inputEnded), out)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
