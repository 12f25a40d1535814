package harness

import (
	"encoding/json"
	"os/exec"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// SDKAgent is the official Go SDK, a client that shares no code with the server.
type SDKAgent struct {
	T *testing.T
	*sdk.ClientSession
}

// ConnectSDK speaks that protocol version, or for "" the newest.
func ConnectSDK(t *testing.T, transport sdk.Transport, version string) SDKAgent {
	t.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: "claude-code", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
	Must(t, err)
	t.Cleanup(func() { session.Close() })
	return SDKAgent{t, session}
}

func Stdio(cmd *exec.Cmd) sdk.Transport { return &sdk.CommandTransport{Command: cmd} }

// Call takes its arguments as JSON text, and returns the text of a result that must be no error.
func (a SDKAgent) Call(tool, args string) string {
	a.T.Helper()
	r, err := a.CallTool(a.T.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
	Must(a.T, err)
	text := r.Content[0].(*sdk.TextContent).Text
	if r.IsError || r.StructuredContent != nil {
		a.T.Fatalf("%s: error %v, structured content %v:\n%s", tool, r.IsError, r.StructuredContent, text)
	}
	return text
}
