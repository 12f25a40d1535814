package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/yourcall-mcp/yourcall/mcp/internal/jsonrpc"
	"github.com/yourcall-mcp/yourcall/state"
)

const testPatience = 20 * time.Second

func rpc(id any, method, params string) string {
	encoded, _ := json.Marshal(id)
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q,"params":%s}`, encoded, method, params)
}

func ping(id any) string { return rpc(id, "ping", "{}") }

func initialize(version string) string {
	return rpc(0, "initialize", `{"protocolVersion":"`+version+`","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
}

func toolCall(id any, tool, args string) string {
	return rpc(id, "tools/call", `{"name":"`+tool+`","arguments":`+args+`}`)
}

func cancellation(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

func batchOf(messages ...string) string { return "[" + strings.Join(messages, ",") + "]" }

// gist gives a response as its id, with "!" for an error, and a batch as its responses, sorted, in brackets.
func gist(message string) string {
	var many []json.RawMessage
	if json.Unmarshal([]byte(message), &many) == nil {
		var parts []string
		for _, one := range many {
			parts = append(parts, gist(string(one)))
		}
		slices.Sort(parts)
		return batchOf(parts...)
	}
	var one struct{ ID, Error json.RawMessage }
	if json.Unmarshal([]byte(message), &one) != nil {
		return message
	} else if one.Error != nil {
		return string(one.ID) + "!"
	}
	return string(one.ID)
}

// stream is a client of a transport whose responses all come one way.
type stream struct {
	t     *testing.T
	write func(message string)
	lines chan string
}

func newStream(t *testing.T, from io.Reader, prefix string) *stream {
	s := &stream{t: t, lines: make(chan string, 100)}
	go func() {
		defer close(s.lines)
		for lines := bufio.NewScanner(from); lines.Scan(); {
			if line, ok := strings.CutPrefix(lines.Text(), prefix); ok {
				s.lines <- line
			}
		}
	}()
	return s
}

func (s *stream) next() string {
	s.t.Helper()
	select {
	case line := <-s.lines:
		return line
	case <-time.After(testPatience):
		s.t.Fatal("no message came")
		return ""
	}
}

func (s *stream) exchange(message, want string) string {
	s.t.Helper()
	s.write(message)
	got := s.next()
	if gist(got) != want {
		s.t.Fatalf("%s\n got %s\nwant %s", message, got, want)
	}
	return got
}

// agentServer is a server on stdio, with its client. Closing in ends it.
type agentServer struct {
	*stream
	store *state.Store
	ref   state.Ref
	in    io.Closer
}

func serveAgent(t *testing.T, version string, sets ...string) agentServer {
	o := testOptions(t)
	o.Tools = sets
	return serveWith(t, version, o)
}

func serveWith(t *testing.T, version string, o Options) agentServer {
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		out.CloseWithError(Serve(context.Background(), o, in, out))
	}()
	t.Cleanup(func() { toServer.Close(); <-ended })
	s := newStream(t, fromServer, "")
	s.write = func(message string) { fmt.Fprintln(toServer, message) }
	s.exchange(initialize(version), "0")
	return agentServer{s, o.Store, o.Session, toServer}
}

// teamServer is a lead's server on loopback.
type teamServer struct {
	t    *testing.T
	url  string
	team *Team
}

func serveTeam(t *testing.T) teamServer {
	store := state.NewStore(t.TempDir())
	team, err := OpenTeam(TeamOptions{Store: store, Workspace: t.TempDir(), Token: "t", Summon: func(*state.Session, []*state.Thread) {}})
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- team.Serve(t.Context(), listener) }()
	t.Cleanup(func() { <-ended; team.Close(); store.Close() })
	return teamServer{t, "http://" + listener.Addr().String(), team}
}

// do takes the headers as names and values in turn.
func (s teamServer) do(method, path, body string, headers ...string) *http.Response {
	request, _ := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	headers = append(headers, "Authorization", "Bearer t", "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Error(err)
		return &http.Response{Body: http.NoBody}
	}
	return response
}

// in returns the status and the gist of the response to a request in a session.
func (s teamServer) in(session, method, body string, headers ...string) string {
	response := s.do(method, "/mcp", body, append(headers, server.HeaderKeySessionID, session)...)
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", gist(string(text))))
}

func (s teamServer) session() string {
	response := s.do(http.MethodPost, "/mcp", initialize("2025-03-26"))
	defer response.Body.Close()
	return response.Header.Get(server.HeaderKeySessionID)
}

func (s teamServer) sse() *stream {
	response := s.do(http.MethodGet, "/sse", "")
	s.t.Cleanup(func() { response.Body.Close() })
	events := newStream(s.t, response.Body, "data: ")
	path := events.next()
	events.write = func(message string) { s.do(http.MethodPost, path, message).Body.Close() }
	events.exchange(initialize("2025-03-26"), "0")
	return events
}

const longQuestion = `{"question":"Which queue should billing use?","wait_seconds":600}`

func (s teamServer) untilAsked() {
	s.t.Helper()
	for deadline := time.Now().Add(testPatience); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if session, err := s.team.o.Store.Read(s.team.Session()); err == nil && len(session.Threads) > 0 {
			return
		}
	}
	s.t.Fatal("the question never arrived")
}

// statelessList is a request of the protocol that has no initialize.
var statelessList = rpc(8, "tools/list", `{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}`)

// sampleBatches has, for each that is answered, the gist of the answer.
func sampleBatches() map[string]string {
	const notification = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	return map[string]string{
		batchOf(ping(1), notification, toolCall("1", "list_decisions", "{}"), rpc(2, "nothing", "{}")): `["1",1,2!]`,
		batchOf(ping(3), "7", `{"id":4,"method":"ping"}`):                                              "[3,null!,null!]",
		batchOf("{}"):                   "[null!]",
		batchOf(ping(7), statelessList): "null!",
		batchOf():                       "null!",
		batchOf(ping(5), initialize("2025-03-26")):                       "null!",
		batchOf(slices.Repeat([]string{ping(6)}, jsonrpc.MaxBatch+1)...): "null!",
	}
}

func TestABatchOnAStreamGetsOneAnswer(t *testing.T) {
	for _, s := range []*stream{serveAgent(t, "2025-03-26").stream, serveTeam(t).sse()} {
		for messages, want := range sampleBatches() {
			s.exchange(messages, want)
		}
		s.write(batchOf(cancellation(99)))
		s.exchange(ping(99), "99")
	}
	serveAgent(t, "2025-06-18").exchange(batchOf(ping(1)), "null!")
	stateless := serveAgent(t, "2025-03-26")
	stateless.exchange(statelessList, "8")
	stateless.exchange(batchOf(ping(1)), "null!")
}

func TestABatchOverHTTPGetsOneAnswer(t *testing.T) {
	s := serveTeam(t)
	session := s.session()
	for messages, want := range sampleBatches() {
		status := map[bool]string{true: "200 ", false: "400 "}[strings.HasPrefix(want, "[")]
		if got := s.in(session, http.MethodPost, messages); got != status+want {
			t.Errorf("%s\n got %s\nwant %s", messages, got, status+want)
		}
	}
	got := []string{
		s.in(session, http.MethodPost, batchOf(cancellation(9))),
		s.in(session, http.MethodPost, batchOf(ping(1)), "MCP-Protocol-Version", "2025-06-18"),
		s.in("unknown", http.MethodPost, batchOf(ping(1)))[:3],
	}
	if want := []string{"202", "400 null!", "404"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACancelledCallGetsNoResultOnStdio(t *testing.T) {
	s := serveAgent(t, "2025-03-26")
	s.write(toolCall(1, "wait_for_feedback", "{}"))
	s.write(cancellation(1))
	s.write(batchOf(toolCall(2, "wait_for_feedback", "{}"), ping(3)))
	s.exchange(cancellation(2), "[3]")
	s.in.Close()
	if last := s.next(); last != "" {
		t.Errorf("got %s", last)
	}
}

func TestACancelledCallGetsNoResultOverHTTP(t *testing.T) {
	s := serveTeam(t)
	session, result := s.session(), make(chan string)
	go func() { result <- s.in(session, http.MethodPost, toolCall(1, "ask_lead", longQuestion)) }()
	s.untilAsked()
	s.in(session, http.MethodPost, cancellation(1))
	if got := <-result; got != "200" {
		t.Errorf("got %s", got)
	}
}

func TestACancelledCallGetsNoResultOverSSE(t *testing.T) {
	s := serveTeam(t)
	events := s.sse()
	events.write(toolCall(1, "ask_lead", longQuestion))
	s.untilAsked()
	events.write(cancellation(1))
	s.team.drain()
	events.exchange(toolCall(2, "list_decisions", "{}"), "2")
}

func TestASessionThatWasEndedIsNotFound(t *testing.T) {
	s := serveTeam(t)
	ended, other := s.session(), s.session()
	got := []string{
		s.in(ended, http.MethodDelete, ""),
		s.in(ended, http.MethodPost, ping(1))[:3], s.in(ended, http.MethodGet, "")[:3], s.in(ended, http.MethodDelete, "")[:3],
		s.in(ended, http.MethodPost, initialize("2025-03-26")), s.in(other, http.MethodPost, ping(1)),
	}
	if want := []string{"200", "404", "404", "404", "200 0", "200 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
