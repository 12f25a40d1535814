package mcp

import (
	"context"
	"net/url"
	"sync"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// rootsWait is how long the first call waits for a client to name its roots.
const rootsWait = 5 * time.Second

// announce shows the agent as soon as its client has spoken, so that hooks find
// it before its first call, and has that call find the project.
func (h *host) announce(s *server.MCPServer) {
	var once sync.Once
	hooks := new(server.Hooks)
	hooks.AddOnSuccess(func(ctx context.Context, _ any, method protocol.MCPMethod, _, _ any) {
		once.Do(func() { h.agent.Arrive(clientOf(ctx).name, h.Conversation, 0) })
		if h.guests != nil && method == protocol.MethodToolsList { // Each new conversation asks for them.
			h.guests.admitAll(clientOf(ctx).name)
		}
	})
	server.WithHooks(hooks)(s)
	if h.SessionIn != nil {
		server.WithToolHandlerMiddleware(h.fromRoots)(s)
	}
}

// fromRoots takes the project from the client's roots before the first tool runs.
func (h *host) fromRoots(next server.ToolHandlerFunc) server.ToolHandlerFunc {
	// mcp-go wraps the handler anew for every call, so what was found lives in the host.
	return func(ctx context.Context, request protocol.CallToolRequest) (*protocol.CallToolResult, error) {
		const key = "roots"
		info := server.RequestProtocolInfoFromContext(ctx)
		switch {
		case h.rootsAdopted.Load() || !offersRoots(ctx):
		case info == nil || !info.Modern:
			h.adoptRoots(func() *protocol.ListRootsResult {
				// A cancelled first call must not leave the agent in the wrong project for good.
				ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rootsWait)
				defer cancel()
				roots, _ := server.ServerFromContext(ctx).RequestRoots(ctx, protocol.ListRootsRequest{})
				return roots // Without an answer the working directory stands.
			})
		case request.Params.RequestState != key:
			// In this version a server asks by its result, and the client repeats the call with the answer.
			return server.NewInputRequestBuilder(key).Roots(key).ToolResult(), nil
		default:
			h.adoptRoots(func() *protocol.ListRootsResult { return server.RootsResponse(request.Params.InputResponses, key) })
		}
		return next(ctx, request)
	}
}

// adoptRoots moves the agent to the first root that is a directory here.
func (h *host) adoptRoots(ask func() *protocol.ListRootsResult) {
	h.askRoots.Do(func() {
		defer h.rootsAdopted.Store(true)
		answer := ask()
		if answer == nil {
			return
		}
		for _, root := range answer.Roots {
			if u, err := url.Parse(root.URI); err == nil && u.Scheme == "file" && u.Path != "" {
				if ref, _ := h.SessionIn(u.Path); ref.ID != "" { // A damaged session is for the results to report.
					h.Session = ref
					h.Dir = u.Path
					h.agent.Relocate(ref)
					h.agent.WorkIn(u.Path)
					return
				}
			}
		}
	})
}

func offersRoots(ctx context.Context) bool {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientCapabilities != nil {
		return info.ClientCapabilities.Roots != nil
	}
	session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo)
	return ok && session.GetClientCapabilities().Roots != nil
}
