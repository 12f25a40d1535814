package mcp

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	protocol "github.com/mark3labs/mcp-go/mcp"
)

// Probe plays one round against server, a `yourcall mcp` command with an empty
// home, which it starts and ends: it posts T1, has answer reply to that with a
// text, and checks that the next result brings the text back.
func Probe(ctx context.Context, server *exec.Cmd, answer func(text string) error) error {
	in, out, err := startPiped(server)
	if err != nil {
		return err
	}
	defer func() {
		_ = server.Process.Kill() // It may be what hangs.
		_ = server.Wait()
	}()
	client := mcpclient.NewClient(transport.NewIO(out, in, io.NopCloser(strings.NewReader(""))))
	if err := client.Start(ctx); err != nil {
		return err
	}
	var hello protocol.InitializeRequest
	hello.Params.ClientInfo = protocol.Implementation{Name: "doctor", Version: "1"}
	if _, err := client.Initialize(ctx, hello); err != nil {
		return err
	}
	expect := func(want, tool string, arguments args) error {
		var request protocol.CallToolRequest
		request.Params.Name, request.Params.Arguments = tool, arguments
		result, err := client.CallTool(ctx, request)
		if err != nil {
			return err
		}
		var got string
		if len(result.Content) > 0 {
			got = protocol.GetTextFromContent(result.Content[0])
		}
		if result.IsError || !strings.Contains(got, want) {
			return fmt.Errorf("%s answered %q", tool, start(got, 200))
		}
		return nil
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

func startPiped(server *exec.Cmd) (in io.WriteCloser, out io.Reader, err error) {
	if in, err = server.StdinPipe(); err != nil {
		return nil, nil, err
	}
	if out, err = server.StdoutPipe(); err != nil {
		return nil, nil, err
	}
	return in, out, server.Start()
}
