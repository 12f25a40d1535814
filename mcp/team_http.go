package mcp

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/yourcall-mcp/yourcall/mcp/internal/jsonrpc"
	"github.com/yourcall-mcp/yourcall/state"
)

const (
	// keepAlive stops proxies from closing a stream that is only waiting.
	keepAlive = 25 * time.Second
	// lastWords is the time that replies get to reach their SSE streams at shutdown.
	lastWords = 500 * time.Millisecond
	lastCalls = 5 * time.Second
)

// Serve answers on listener, with Streamable HTTP at /mcp and SSE at /sse, until
// ctx ends. Calls that are waiting then return as pending, so that every asker
// leaves with its question's id.
func (t *Team) Serve(ctx context.Context, listener net.Listener) error {
	s := t.protocolServer()
	// The library's check of Host would refuse a proxy or tunnel on this machine.
	// A page that rebinds a name still lacks the token, and guard checks its Origin.
	streamable := server.NewStreamableHTTPServer(s, server.WithDisableLocalhostProtection(true),
		server.WithMaxRequestBodyBytes(state.MaxRequest), server.WithHeartbeatInterval(keepAlive), server.WithSessionIdleTTL(2*longestTeamWait))
	sse := server.NewSSEServer(s, server.WithSSEDisableLocalhostProtection(true),
		server.WithSSEMaxRequestBodyBytes(state.MaxRequest), server.WithKeepAliveInterval(keepAlive), server.WithSessionIDGenerator(t.openStream))
	routes := http.NewServeMux()
	routes.Handle("/mcp", jsonrpc.Streamable(jsonrpc.LimitSessions(streamable, mostSessions), refuse))
	routes.Handle("/sse", jsonrpc.SSEStreams(sse))
	routes.Handle("/message", jsonrpc.SSEMessages(sse, &t.streams))
	web := &http.Server{
		Handler: t.guard(intake(routes)), MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: uploadTime, IdleTimeout: 2 * time.Minute,
		ErrorLog: log.New(io.Discard, "", 0), // Strangers' failed handshakes are not the lead's business.
	}
	go t.summon()
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	close(t.stopping)
	t.drain()
	for range t.streams.Range {
		time.Sleep(lastWords)
		break
	}
	closing, cancel := context.WithTimeout(context.Background(), lastCalls)
	defer cancel()
	go func() {
		// Until the listener is closed, a client may open its stream again.
		for ; closing.Err() == nil; time.Sleep(20 * time.Millisecond) {
			sse.CloseSessions()
			_ = streamable.Shutdown(closing) // It has no listener of its own to fail on.
		}
	}()
	if web.Shutdown(closing) != nil {
		_ = web.Close() // What is left is clients that will not hang up.
	}
	return err
}

// drain returns once every call in progress has.
func (t *Team) drain() {
	t.calls.Lock()
	defer t.calls.Unlock()
}

// guard is around every route.
func (t *Team) guard(next http.Handler) http.Handler {
	want := sha256.Sum256([]byte(t.o.Token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(strings.TrimSpace(token)))
		switch {
		case !ownOrigin(r):
			refuse(w, http.StatusForbidden, "This server takes no requests from web pages. Connect with an MCP client.")
		case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) != 1:
			w.Header().Set("WWW-Authenticate", `Bearer realm="yourcall"`)
			refuse(w, http.StatusUnauthorized, "The team token is missing or wrong. Send the one that `yourcall lead` printed, as Authorization: Bearer TOKEN.")
		default:
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), peerKey{}, r.RemoteAddr)))
		}
	})
}

// ownOrigin passes clients, which send no Origin, and the server's own address.
// That must be a number or localhost: any other name can be made to point here.
func ownOrigin(r *http.Request) bool {
	if len(r.Header.Values("Origin")) == 0 {
		return true
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err == nil && origin.Host == r.Host && (origin.Hostname() == "localhost" || net.ParseIP(origin.Hostname()) != nil)
}

func refuse(w http.ResponseWriter, status int, why string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, encode(members{"error": why})+"\n") // The client may have gone.
}

func (t *Team) openStream(ctx context.Context, _ *http.Request) (string, error) {
	id := streamPrefix + rand.Text()
	t.streams.Store(id, ctx)
	context.AfterFunc(ctx, func() { t.streams.Delete(id) })
	return id, nil
}

const streamPrefix = "sse-"

// untilHangUp ends a call when its SSE stream does, which the library does not.
// An answer would otherwise be ticked as handed to an agent that has gone.
func (t *Team) untilHangUp(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	id := sessionOf(ctx)
	if stream, open := t.streams.Load(id); open {
		stop := context.AfterFunc(stream.(context.Context), cancel)
		return ctx, func() { stop(); cancel() }
	} else if strings.HasPrefix(id, streamPrefix) {
		cancel()
	}
	return ctx, cancel
}

// peerKey is the context's key for the address that a request came from.
type peerKey struct{}

// sessionOf is empty for the newest protocol, which has no sessions.
func sessionOf(ctx context.Context) string {
	if session := server.ClientSessionFromContext(ctx); session != nil {
		return session.SessionID()
	}
	return ""
}
