package mcp

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"
)

// client is what is known of an MCP client.
type client struct {
	// name is what views call its agent. Threads pass only between agents of one name.
	name string
	// wait is how long a call may safely last, and notedWait the same while progress notes flow.
	wait, notedWait time.Duration
}

// Most clients give up on a call after 60 seconds.
const defaultWait = 50 * time.Second

// After two minutes Claude Code moves a call to the background, and then marks its result as not being the user's.
const foregroundWait = 110 * time.Second

// clientOf knows a client by the name that it gave, with this request or at the start.
func clientOf(ctx context.Context) client {
	var name string
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil {
		name = info.ClientInfo.Name
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		name = session.GetClientInfo().Name
	}
	return clientNamed(name)
}

func clientNamed(name string) client {
	is := func(part string) bool { return strings.Contains(strings.ToLower(name), part) }
	switch {
	case is("claude-code"), is("claude code"): // Gives up after 30 idle minutes.
		return client{"claude", 25 * time.Minute, 4 * time.Hour}
	case is("codex"): // After 300 seconds.
		return client{"codex", 280 * time.Second, 280 * time.Second}
	case is("gemini"): // After 10 minutes.
		return client{"gemini", 570 * time.Second, 570 * time.Second}
	case is("opencode"): // After 60 idle seconds.
		return client{"opencode", defaultWait, 30 * time.Minute}
	case is("cursor"):
		name = "cursor"
	case is("visual studio code"), is("vscode"):
		name = "vscode"
	}
	return client{cmp.Or(excerpt(name), "agent"), defaultWait, defaultWait}
}
