package main

import (
	"encoding/json"
	"os/exec"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// sdkAgent is the official Go SDK, a client that shares no code with the server.
type sdkAgent struct {
	t *testing.T
	*sdk.ClientSession
}

// connectSDK speaks that protocol version, or for "" the newest.
func connectSDK(t *testing.T, transport sdk.Transport, version string) sdkAgent {
	t.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: "claude-code", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
	must(t, err)
	t.Cleanup(func() { session.Close() })
	return sdkAgent{t, session}
}

func stdio(cmd *exec.Cmd) sdk.Transport { return &sdk.CommandTransport{Command: cmd} }

// call takes its arguments as JSON text, and returns the text of a result that must be no error.
func (a sdkAgent) call(tool, args string) string {
	a.t.Helper()
	r, err := a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
	must(a.t, err)
	text := r.Content[0].(*sdk.TextContent).Text
	if r.IsError || r.StructuredContent != nil {
		a.t.Fatalf("%s: error %v, structured content %v:\n%s", tool, r.IsError, r.StructuredContent, text)
	}
	return text
}

func TestTheOfficialSDKOnTheOldestAndNewestProtocol(t *testing.T) {
	for _, version := range []string{"2024-11-05", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			a := connectSDK(t, stdio(w.command("mcp")), version)
			if hello := a.InitializeResult(); hello.ProtocolVersion != version || hello.Instructions == "" {
				t.Fatalf("got %+v", hello)
			}
			tools, err := a.ListTools(t.Context(), nil)
			must(t, err)
			for _, tool := range tools.Tools {
				schema, err := json.Marshal(tool.InputSchema)
				must(t, err)
				contains(t, string(schema), `"ack"`)
			}
			contains(t, a.call("post_threads", readFile(t, "testdata/brainstorm.json")), "Posted T1", "Unanswered: 2.")
			if client := w.snapshot().Agents[0].Client; client != "claude" {
				t.Fatalf("the client is %q", client)
			}
			w.run("eliminate", "T1.2")
			w.run("reply", "T1", "--choose", "outbox table")
			got := a.call("wait_for_feedback", `{}`)
			startsWith(t, got, "[User eliminated 'Event sourcing approach' via cli] #1 T1.2\n[User selected 'Outbox table' via cli] #2 T1.1 How should orders reach billing?\n")
			startsWith(t, a.call("update_threads", `{"threads":[{"id":"T1","status":"resolved"}],"ack":"`+receipt(t, got)+`"}`), "Updated T1.")
		})
	}
}
