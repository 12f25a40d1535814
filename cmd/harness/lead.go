package harness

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

	"github.com/yourcall-mcp/yourcall/state"
)

// Lead is a running `yourcall lead`, on loopback.
type Lead struct {
	W   *World
	Cmd *exec.Cmd
	// Greeting is what it printed as it started, and origin is http://127.0.0.1:PORT.
	Greeting, Origin, Token string
	Transport               *http.Transport
}

// Lead serves the project as the workspace. Later flags win.
func (w *World) Lead(args ...string) *Lead {
	w.T.Helper()
	cmd := w.Command(append([]string{"lead", "--workspace", w.Project, "--host", "127.0.0.1", "--mcp-port", "0"}, args...)...)
	out, err := cmd.StdoutPipe()
	Must(w.T, err)
	cmd.Stderr = os.Stderr
	Must(w.T, cmd.Start())
	w.T.Cleanup(func() { (&Lead{Cmd: cmd}).Stop(syscall.SIGKILL) })
	var printed string
	for lines := bufio.NewScanner(out); !strings.Contains(printed, "Waiting for questions") && lines.Scan(); {
		printed += lines.Text() + "\n"
	}
	go func() { _, _ = io.Copy(io.Discard, out) }()
	l := w.LeadAt(printed)
	l.Cmd = cmd
	return l
}

// LeadAt reads the address and the token from what a server printed, as a teammate would.
func (w *World) LeadAt(printed string) *Lead {
	w.T.Helper()
	paste := regexp.MustCompile(`claude mcp add .* (http\S+)/mcp --header "Authorization: Bearer (\S+)"`).FindStringSubmatch(printed)
	if paste == nil {
		w.T.Fatalf("the server did not start:\n%s", printed)
	}
	l := &Lead{W: w, Greeting: printed, Origin: paste[1], Token: paste[2], Transport: new(http.Transport)}
	w.T.Cleanup(func() { l.Transport.CloseIdleConnections() })
	return l
}

// Stop signals the server, and returns its exit code.
func (l *Lead) Stop(signal syscall.Signal) int {
	if l.Cmd.ProcessState == nil {
		_ = l.Cmd.Process.Signal(signal)
		_ = l.Cmd.Wait()
	}
	return l.Cmd.ProcessState.ExitCode()
}

// RoundTrip adds the team token.
func (l *Lead) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+l.Token)
	return l.Transport.RoundTrip(r)
}

// Teammate is the official SDK, connected to a lead.
type Teammate struct{ SDKAgent }

// Teammate connects over "sse", or else Streamable HTTP with that protocol version; "" is the newest.
func (l *Lead) Teammate(over string) Teammate {
	l.W.T.Helper()
	client := &http.Client{Transport: l}
	if over == "sse" {
		return Teammate{ConnectSDK(l.W.T, &sdk.SSEClientTransport{Endpoint: l.Origin + "/sse", HTTPClient: client}, "2024-11-05")}
	}
	return Teammate{ConnectSDK(l.W.T, &sdk.StreamableClientTransport{Endpoint: l.Origin + "/mcp", HTTPClient: client, MaxRetries: -1}, over)}
}

// TeamResult is any team tool's result.
type TeamResult struct {
	Status, Answer, Matched string
	QuestionID              string `json:"question_id"`
	DecisionID              string `json:"decision_id"`
	Pages                   int
	Related                 []struct{ ID string }
	Corrections             []struct{ Question, Answer string }
	// Text is the result as it came, or the error.
	Text   string `json:"-"`
	Failed bool   `json:"-"`
}

// Try may be called from any goroutine.
func (m Teammate) Try(tool string, args Object) TeamResult {
	r, err := m.CallTool(m.T.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return TeamResult{Text: err.Error(), Failed: true}
	}
	result := TeamResult{Text: r.Content[0].(*sdk.TextContent).Text, Failed: r.IsError}
	_ = json.Unmarshal([]byte(result.Text), &result) // A document and an error are plain text.
	return result
}

// Gets wants a result with that status and answer.
func (m Teammate) Gets(tool string, args Object, status, answer string) TeamResult {
	m.T.Helper()
	r := m.Try(tool, args)
	if r.Failed || r.Status != status || r.Answer != answer {
		m.T.Fatalf("%s: want %s %q, got:\n%s", tool, status, answer, r.Text)
	}
	return r
}

const WhichDatabase = "Which database should billing use?"

func (w *World) Questions() *state.Snapshot {
	w.T.Helper()
	s, err := state.NewStore(w.Home).Load(state.TeamSession(w.Project))
	Must(w.T, err)
	return s
}
