package mcp

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/yourcall-mcp/yourcall/mcp/internal/jsonrpc"
)

func post(t *testing.T, url, session, body string) (http.Header, string) {
	t.Helper()
	request, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(server.HeaderKeySessionID, session)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.Header, string(text)
}

func TestSessionsThatAreNeverClosedAreForgottenAndStillServed(t *testing.T) {
	var held atomic.Int32
	hooks := new(server.Hooks)
	hooks.AddOnRegisterSession(func(context.Context, server.ClientSession) { held.Add(1) })
	hooks.AddOnUnregisterSession(func(context.Context, server.ClientSession) { held.Add(-1) })
	web := httptest.NewServer(jsonrpc.LimitSessions(server.NewStreamableHTTPServer(server.NewMCPServer("a", "1", server.WithHooks(hooks))), 5))
	defer web.Close()
	var ids []string
	for range 20 {
		header, _ := post(t, web.URL, "", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`)
		ids = append(ids, header.Get(server.HeaderKeySessionID))
	}
	if n := held.Load(); n != 5 {
		t.Errorf("%d sessions are held, want 5", n)
	}
	if _, text := post(t, web.URL, ids[0], `{"jsonrpc":"2.0","id":2,"method":"ping"}`); !strings.Contains(text, `"result"`) {
		t.Errorf("the oldest session got %s", text)
	}
}

func TestAStalledUploadTimesOutAndAWaitDoesNot(t *testing.T) {
	const patience = 300 * time.Millisecond
	web := httptest.NewUnstartedServer(intake(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(2 * patience):
			fmt.Fprint(w, "waited")
		case <-r.Context().Done():
		}
	})))
	web.Config.ReadTimeout = patience
	web.Start()
	defer web.Close()
	var stalled []net.Conn
	for range 2 * mostLarge {
		conn, err := net.Dial("tcp", web.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9999999\r\n\r\n%s", strings.Repeat(" ", smallBody+1))
		stalled = append(stalled, conn)
	}
	if _, text := post(t, web.URL, "", "{}"); text != "waited" {
		t.Errorf("a wait beside stalled uploads got %q", text)
	}
	for _, conn := range stalled {
		_ = conn.SetDeadline(time.Now().Add(20 * time.Second))
		if status, err := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(status, "408") {
			t.Errorf("a stalled upload got %q, %v", status, err)
		}
	}
}
