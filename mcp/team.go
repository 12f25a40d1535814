package mcp

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/yourcall-mcp/yourcall/mcp/internal/workspace"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// TeamOptions is what a team server works with.
type TeamOptions struct {
	Store *state.Store
	// Workspace is the directory that teammates may read. Its project has the questions and the decisions.
	Workspace string
	// Memory are further directories to share, and Private paths never to share.
	Memory, Private []string
	// Name and Description are how the server introduces itself.
	Name, Description, Version string
	// Token is what every request must carry.
	Token string
	// Summon brings the lead to new questions. It is called for one batch at a time.
	Summon func(session *state.Session, threads []*state.Thread)
}

// Team is the server through which teammates' agents read a lead's documents and ask them questions.
type Team struct {
	o       TeamOptions
	project string
	inbox   *state.Desk
	docs    *workspace.Workspace

	// stopping is closed when the server begins to shut down, which ends every wait.
	stopping chan struct{}
	// calls is held for reading by each call in progress.
	calls sync.RWMutex
	// streams has the context of each SSE stream, by its session's id.
	streams sync.Map
	arrived chan state.Asked
}

const teamInstructions = `This server speaks for your team's lead: %s

Teammates' agents make incompatible choices when each decides alone. Before a design choice that others depend on:
1. Read the standing decisions (list_decisions), and search the lead's documents (search_workspace, read_workspace_doc).
2. If you are still unsure, ask (ask_lead): one question that can be understood by itself, with its context, the options that you see, and your name as from_agent.

Never guess across a component's boundary: an API, a schema, a shared format or a new dependency.

A person answers, so it can take a while. wait_seconds waits without polling, and a question_id stays valid for check_answer, across restarts too. Only the status "answered" is an answer: "pending" and "closed" are not approval. If a result has "lead_asks", the lead needs to know more: respond with reply_to_lead.

An answer with "matched" came from a standing decision. If it does not fit your case, ask again with escalate. The lead may overrule it; a later result then has "corrections", and check_answer has the new answer.`

// OpenTeam reads the workspace and opens the lead's session. The caller must close it.
func OpenTeam(o TeamOptions) (*Team, error) {
	watch := o.Store.NewDirWatch()
	docs, err := workspace.Open(o.Workspace, o.Memory, append(o.Private, o.Store.Home()), watch)
	t := &Team{o: o, docs: docs, stopping: make(chan struct{}), arrived: make(chan state.Asked, 64)}
	if err == nil {
		t.project, err = repo.Project(o.Workspace)
	}
	if err == nil {
		var lead state.Ref
		lead, err = o.Store.Find(t.project, state.TeamSession(t.project).Name)
		t.project = lead.Project // It may be stored under another spelling.
	}
	if err == nil {
		t.inbox, err = o.Store.OpenDesk(t.project)
	}
	if err != nil {
		watch.Close()
		return nil, err
	}
	return t, nil
}

// Close releases what OpenTeam took.
func (t *Team) Close() {
	t.inbox.Close()
	t.docs.Close()
}

// Session returns the session that the questions go to.
func (t *Team) Session() state.Ref { return state.TeamSession(t.project) }

// Shared is a directory that teammates can read.
type Shared = workspace.Root

// Shared returns the workspace, and then the other directories.
func (t *Team) Shared() []Shared { return t.docs.Shared() }

// NotText names the documents that are left out because of their encoding, each with the cause.
func (t *Team) NotText() []string { return t.docs.NotText() }

func (t *Team) tools() []tool {
	return []tool{t.askLead(), t.checkAnswer(), t.replyToLead(), t.listDocs(), t.readDoc(), t.searchDocs(), t.listDecisions()}
}

func (t *Team) protocolServer() *server.MCPServer {
	s := server.NewMCPServer(t.o.Name, t.o.Version, server.WithDescription(t.o.Description),
		server.WithInstructions(fmt.Sprintf(teamInstructions, strings.TrimSuffix(line(t.o.Description), ".")+".")),
		server.WithToolCapabilities(false), server.WithLogging(), server.WithRecovery())
	for _, tool := range t.tools() {
		s.AddTool(tool.declare(tool.arguments()), t.handler(tool))
	}
	return s
}

// longestTeamWait is for a client whose patience is not known. It asked for the wait itself.
const longestTeamWait = time.Hour

func (t *Team) handler(tool tool) server.ToolHandlerFunc {
	fields := tool.arguments() // Without ack: an answer stays on offer, so there is nothing to confirm.
	return func(ctx context.Context, request protocol.CallToolRequest) (*protocol.CallToolResult, error) {
		t.calls.RLock()
		defer t.calls.RUnlock()
		ctx, cancel := t.untilHangUp(ctx)
		defer cancel()
		c := &call{ctx: ctx, longestWait: longestTeamWait}
		if client := clientOf(ctx); client.wait != defaultWait {
			c.longestWait = client.wait
		}
		if meta := request.Params.Meta; meta != nil {
			defer c.noteProgress(meta.ProgressToken)()
		}
		var in reader
		var r reply
		var err error
		if c.args, err = in.arguments(fields, request.Params.Arguments); err == nil {
			r, err = tool.run(c)
		}
		if err != nil {
			return protocol.NewToolResultError("Error: " + line(err.Error())), nil
		}
		if r.data == nil {
			return protocol.NewToolResultText(r.text), nil
		}
		if len(in.ignored) > 0 {
			r.data["ignored_arguments"] = in.ignored
		}
		if corrections := t.corrections(c); len(corrections) > 0 {
			r.data["corrections"] = corrections
		}
		return protocol.NewToolResultText(encode(r.data)), nil
	}
}

// summon passes new questions on to the lead, until the server stops. Opening
// a pane can take seconds, which no asker should wait for.
func (t *Team) summon() {
	for {
		select {
		case <-t.stopping:
			return
		case asked := <-t.arrived:
			threads := []*state.Thread{asked.Thread}
			for len(t.arrived) > 0 {
				asked = <-t.arrived
				threads = append(threads, asked.Thread)
			}
			t.o.Summon(asked.Session, threads)
		}
	}
}
