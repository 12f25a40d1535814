package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// args are a tool's arguments.
type args = map[string]any

// dial starts server, a `yourcall mcp` command, and greets it as the client of that name. Closing the client ends it.
func dial(ctx context.Context, server *exec.Cmd, name string) (*mcpclient.Client, error) {
	command := func(context.Context, string, []string, []string) (*exec.Cmd, error) { return server, nil }
	client, err := mcpclient.NewStdioMCPClientWithOptions(server.Path, nil, nil, transport.WithCommandFunc(command))
	if err != nil {
		return nil, err
	}
	var hello protocol.InitializeRequest
	hello.Params.ClientInfo = protocol.Implementation{Name: name, Version: "1"}
	if _, err := client.Initialize(ctx, hello); err != nil {
		return nil, cmp.Or(err, client.Close())
	}
	return client, nil
}

// callTool returns the text of a tool's result, which for an error result is the error's too.
func callTool(ctx context.Context, client *mcpclient.Client, tool string, arguments args) (string, error) {
	var request protocol.CallToolRequest
	request.Params.Name, request.Params.Arguments = tool, arguments
	result, err := client.CallTool(ctx, request)
	if err != nil {
		return "", err
	}
	var got string
	if len(result.Content) > 0 {
		got = protocol.GetTextFromContent(result.Content[0])
	}
	if result.IsError {
		return got, errors.New(got)
	}
	return got, nil
}

// Probe plays one round against server, a `yourcall mcp` command with an empty
// home, which it starts and ends: it posts T1, has answer reply to that with a
// text, and checks that the next result brings the text back.
func Probe(ctx context.Context, server *exec.Cmd, answer func(text string) error) error {
	client, err := dial(ctx, server, "doctor")
	if err != nil {
		return err
	}
	defer client.Close()
	expect := func(want, tool string, arguments args) error {
		got, err := callTool(ctx, client, tool, arguments)
		if err == nil && !strings.Contains(got, want) {
			err = fmt.Errorf("%s answered %q", tool, text.Clip(got))
		}
		return err
	}
	const reply = "Loud and clear."
	if err := expect("T1", "post_threads", args{"threads": []args{{"title": "Can you hear me?"}}}); err != nil {
		return err
	}
	if err := answer(reply); err != nil {
		return err
	}
	return expect("> "+reply, "wait_for_feedback", args{"timeout_seconds": 5})
}
