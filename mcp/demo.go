package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"time"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	protocol "github.com/mark3labs/mcp-go/mcp"
)

// demoAgent follows a script, and is otherwise an agent like any other: all
// that it knows of the person comes from the text of its tool results.
type demoAgent struct {
	client *mcpclient.Client
	say    func(line string)
	ack    string
	// heard are the notices not yet reacted to.
	heard []demoNotice
	// settled are the threads that need nothing more.
	settled map[string]bool
}

type demoNotice struct{ verb, label, thread, text string }

// Demo plays a scripted agent against server, a `yourcall mcp` command that it
// starts. It posts a small review and reacts to the answers, until all are
// dealt with or ctx ends. Its calls and their results go to say, line by line.
// The files that the review points at are written into the server's directory.
func Demo(ctx context.Context, server *exec.Cmd, say func(line string)) error {
	if err := writeDemoProject(server.Dir); err != nil {
		return err
	}
	in, out, err := startPiped(server)
	if err != nil {
		return err
	}
	d := &demoAgent{client: mcpclient.NewClient(transport.NewIO(out, in, io.NopCloser(strings.NewReader("")))), say: say, settled: map[string]bool{}}
	if err = d.play(ctx); ctx.Err() != nil {
		err = nil
	}
	_ = in.Close() // The end of its input ends the server.
	_, _ = io.Copy(io.Discard, out)
	_ = server.Wait()
	return err
}

func (d *demoAgent) play(ctx context.Context) error {
	if err := d.client.Start(ctx); err != nil {
		return err
	}
	var hello protocol.InitializeRequest
	hello.Params.ClientInfo = protocol.Implementation{Name: "demo", Version: "1"}
	if _, err := d.client.Initialize(ctx, hello); err != nil {
		return err
	}
	post := demoPost()
	total := len(post["threads"].([]args))
	if err := d.call(ctx, "post_threads", fmt.Sprintf("%d threads", total), post); err != nil {
		return err
	}
	for finished := false; ; {
		for len(d.heard) > 0 {
			if err := d.react(ctx); err != nil {
				return err
			}
		}
		if done := len(d.settled) >= total; done && !finished {
			finished = true
			if err := d.call(ctx, "update_threads", "summary", args{"summary": demoEnd}); err != nil {
				return err
			}
			d.say("")
			d.say(demoEnd)
		}
		// Brief waits let it react to an elimination, which ends no wait.
		if err := d.call(ctx, "wait_for_feedback", "", args{"timeout_seconds": 1}); err != nil {
			return err
		}
	}
}

// call shows a call and its result, but for a wait that brought nothing.
func (d *demoAgent) call(ctx context.Context, name, gist string, arguments args) error {
	var request protocol.CallToolRequest
	arguments["ack"] = d.ack
	request.Params.Name, request.Params.Arguments = name, arguments
	result, err := d.client.CallTool(ctx, request)
	if err != nil {
		return err
	}
	content, ok := protocol.AsTextContent(result.Content[0])
	if !ok {
		return errors.New("The server's result has no text.")
	}
	before := len(d.heard)
	if d.hear(content.Text); name == "wait_for_feedback" && len(d.heard) == before {
		return nil
	}
	d.say("")
	d.say(fmt.Sprintf("● %s(%s)", name, gist))
	for l := range strings.Lines(content.Text) {
		if !strings.HasPrefix(l, "No answer yet") && !strings.HasPrefix(l, "There is no need to poll") {
			d.say("  " + strings.TrimSuffix(l, "\n"))
		}
	}
	return nil
}

func (d *demoAgent) hear(result string) {
	notice := regexp.MustCompile(`^\[User ([a-z ]+?)(?: '(.*)')? via \w+\] #\d+(?: (T\d+))?`)
	for l := range strings.Lines(result) {
		if m := notice.FindStringSubmatch(l); m != nil {
			d.heard = append(d.heard, demoNotice{verb: m[1], label: m[2], thread: m[3]})
		} else if quoted, ok := strings.CutPrefix(l, "> "); ok && len(d.heard) > 0 {
			d.heard[len(d.heard)-1].text += quoted
		} else if _, rest, ok := strings.Cut(l, `Pass ack="`); ok {
			d.ack, _, _ = strings.Cut(rest, `"`)
		}
	}
}

// react deals with the oldest notice, slowly enough to be watched.
func (d *demoAgent) react(ctx context.Context) error {
	n := d.heard[0]
	d.heard = d.heard[1:]
	step := demoStepFor(n)
	if step.activity != "" {
		working := args{"activity": step.activity, "threads": args{"id": n.thread, "progress": "working"}}
		if err := d.call(ctx, "update_threads", n.thread+" working", working); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(900 * time.Millisecond):
		}
	}
	if step.settles {
		d.settled[n.thread] = true
	}
	switch {
	case step.message == "":
		return nil
	case n.thread == "":
		return d.call(ctx, "update_threads", "summary", args{"summary": step.message})
	}
	update, gist := args{"id": n.thread, "message": step.message}, n.thread+" message"
	if step.settles {
		update["status"], gist = step.status, n.thread+" "+step.status
	}
	return d.call(ctx, "update_threads", gist, args{"activity": "", "threads": update})
}
