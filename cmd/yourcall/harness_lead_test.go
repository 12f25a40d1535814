package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// lead is a running `yourcall lead`, on loopback.
type lead struct {
	w   *world
	cmd *exec.Cmd
	// greeting is what it printed as it started, and origin is http://127.0.0.1:PORT.
	greeting, origin, token string
	transport               *http.Transport
}

// lead serves the project as the workspace. Later flags win.
func (w *world) lead(args ...string) *lead {
	w.t.Helper()
	cmd := w.command(append([]string{"lead", "--workspace", w.project, "--host", "127.0.0.1", "--mcp-port", "0"}, args...)...)
	out, err := cmd.StdoutPipe()
	must(w.t, err)
	cmd.Stderr = os.Stderr
	must(w.t, cmd.Start())
	w.t.Cleanup(func() { (&lead{cmd: cmd}).stop(syscall.SIGKILL) })
	var printed string
	for lines := bufio.NewScanner(out); !strings.Contains(printed, "Waiting for questions") && lines.Scan(); {
		printed += lines.Text() + "\n"
	}
	go func() { _, _ = io.Copy(io.Discard, out) }()
	l := w.leadAt(printed)
	l.cmd = cmd
	return l
}

// leadAt reads the address and the token from what a server printed, as a teammate would.
func (w *world) leadAt(printed string) *lead {
	w.t.Helper()
	paste := regexp.MustCompile(`claude mcp add .* (http\S+)/mcp --header "Authorization: Bearer (\S+)"`).FindStringSubmatch(printed)
	if paste == nil {
		w.t.Fatalf("the server did not start:\n%s", printed)
	}
	l := &lead{w: w, greeting: printed, origin: paste[1], token: paste[2], transport: new(http.Transport)}
	w.t.Cleanup(func() { l.transport.CloseIdleConnections() })
	return l
}

// stop signals the server, and returns its exit code.
func (l *lead) stop(signal syscall.Signal) int {
	if l.cmd.ProcessState == nil {
		_ = l.cmd.Process.Signal(signal)
		_ = l.cmd.Wait()
	}
	return l.cmd.ProcessState.ExitCode()
}

// RoundTrip adds the team token.
func (l *lead) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+l.token)
	return l.transport.RoundTrip(r)
}

// teammate is the official SDK, connected to a lead.
type teammate struct{ sdkAgent }

// teammate connects over "sse", or else Streamable HTTP with that protocol version; "" is the newest.
func (l *lead) teammate(over string) teammate {
	l.w.t.Helper()
	client := &http.Client{Transport: l}
	if over == "sse" {
		return teammate{connectSDK(l.w.t, &sdk.SSEClientTransport{Endpoint: l.origin + "/sse", HTTPClient: client}, "2024-11-05")}
	}
	return teammate{connectSDK(l.w.t, &sdk.StreamableClientTransport{Endpoint: l.origin + "/mcp", HTTPClient: client, MaxRetries: -1}, over)}
}

// teamResult is any team tool's result.
type teamResult struct {
	Status, Answer, Matched string
	QuestionID              string `json:"question_id"`
	DecisionID              string `json:"decision_id"`
	Pages                   int
	Related                 []struct{ ID string }
	Corrections             []struct{ Question, Answer string }
	// text is the result as it came, or the error.
	text   string
	failed bool
}

// try may be called from any goroutine.
func (m teammate) try(tool string, args object) teamResult {
	r, err := m.CallTool(m.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return teamResult{text: err.Error(), failed: true}
	}
	result := teamResult{text: r.Content[0].(*sdk.TextContent).Text, failed: r.IsError}
	_ = json.Unmarshal([]byte(result.text), &result) // A document and an error are plain text.
	return result
}

// gets wants a result with that status and answer.
func (m teammate) gets(tool string, args object, status, answer string) teamResult {
	m.t.Helper()
	r := m.try(tool, args)
	if r.failed || r.Status != status || r.Answer != answer {
		m.t.Fatalf("%s: want %s %q, got:\n%s", tool, status, answer, r.text)
	}
	return r
}
