package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// args are a tool's arguments.
type args = map[string]any

// dialled is the client's end of a `yourcall mcp` process, for the demo and the doctor.
type dialled struct {
	client *mcpclient.Client
	server *exec.Cmd
}

// dial starts server, and greets it as the client of that name. The caller must hang up.
func dial(ctx context.Context, server *exec.Cmd, name string) (*dialled, error) {
	in, err := server.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	d := &dialled{mcpclient.NewClient(transport.NewIO(out, in, io.NopCloser(strings.NewReader("")))), server}
	var hello protocol.InitializeRequest
	hello.Params.ClientInfo = protocol.Implementation{Name: name, Version: "1"}
	if err = d.client.Start(ctx); err == nil {
		_, err = d.client.Initialize(ctx, hello)
	}
	if err != nil {
		d.hangUp()
		return nil, err
	}
	return d, nil
}

// call returns the text of a tool's result, which for an error result is the error's too.
func (d *dialled) call(ctx context.Context, tool string, arguments args) (string, error) {
	var request protocol.CallToolRequest
	request.Params.Name, request.Params.Arguments = tool, arguments
	result, err := d.client.CallTool(ctx, request)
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

// hangUp ends the server. A kill costs it nothing, and it may be what hangs.
func (d *dialled) hangUp() {
	_ = d.server.Process.Kill()
	_ = d.server.Wait()
}

// Probe plays one round against server, a `yourcall mcp` command with an empty
// home, which it starts and ends: it posts T1, has answer reply to that with a
// text, and checks that the next result brings the text back.
func Probe(ctx context.Context, server *exec.Cmd, answer func(text string) error) error {
	d, err := dial(ctx, server, "doctor")
	if err != nil {
		return err
	}
	defer d.hangUp()
	expect := func(want, tool string, arguments args) error {
		got, err := d.call(ctx, tool, arguments)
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
