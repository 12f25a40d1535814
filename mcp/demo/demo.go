// Package demo has the scripted agents of `yourcall demo` and `yourcall doctor`: [Play], [PlayTurns] and [Probe]. They are
// clients like any other, and import nothing of the server.
package demo

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	mcpclient "github.com/mark3labs/mcp-go/client"
)

// agent follows a script, and is otherwise an agent like any other: all
// that it knows of the person comes from the text of its tool results.
type agent struct {
	client *mcpclient.Client
	say    func(line string)
	ack    string
	// heard are the notices not yet reacted to.
	heard []notice
	// dealtWith are the threads that need nothing more.
	dealtWith map[string]bool
	// plan is the text of the file under review in dir, and untouched the comments that the last result named as such.
	dir, plan string
	untouched []string
}

type notice struct {
	verb, label, thread, text string
	// from and to are the lines of a comment.
	from, to int
}

// Play plays a scripted agent against server, a `yourcall mcp` command that it
// starts. It posts a small review and reacts to the answers, until all are
// dealt with or ctx ends. Its calls and their results go to say, line by line.
// The files that the review points at are written into the server's directory.
func Play(ctx context.Context, server *exec.Cmd, say func(line string)) error {
	if err := writeDemoProject(server.Dir); err != nil {
		return err
	}
	client, err := dial(ctx, server, "demo")
	if err == nil {
		defer client.Close()
		err = (&agent{client: client, say: say, dealtWith: map[string]bool{}, dir: server.Dir, plan: demoPlan}).play(ctx)
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (d *agent) play(ctx context.Context) error {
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
		if done := len(d.dealtWith) >= total; done && !finished {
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
func (d *agent) call(ctx context.Context, name, gist string, arguments args) error {
	arguments["ack"] = d.ack
	result, err := callTool(ctx, d.client, name, arguments)
	if result == "" { // An error result is shown like any other, as an agent would see it.
		return err
	}
	before := len(d.heard)
	if d.hear(result); name == "wait_for_feedback" && len(d.heard) == before {
		return nil
	}
	d.say("")
	d.say(fmt.Sprintf("● %s(%s)", name, gist))
	for l := range strings.Lines(result) {
		if !strings.HasPrefix(l, "No answer yet") && !strings.HasPrefix(l, "There is no need to poll") {
			d.say("  " + strings.TrimSuffix(l, "\n"))
		}
	}
	return nil
}

func (d *agent) hear(result string) {
	line := regexp.MustCompile(`^\[User ([a-z ]+?)(?: '(.*)')? via \w+\] #\d+(?: (T\d+))?(?: C\d+ plan.md:(\d+)-?(\d*))?`)
	d.untouched = nil
	for l := range strings.Lines(result) {
		if m := line.FindStringSubmatch(l); m != nil {
			from, _ := strconv.Atoi(m[4]) // 0 stands for no line.
			to, _ := strconv.Atoi(m[5])
			d.heard = append(d.heard, notice{verb: m[1], label: m[2], thread: m[3], from: from, to: max(from, to)})
		} else if rest, ok := strings.CutPrefix(l, "Untouched: "); ok {
			ids, _, _ := strings.Cut(rest, ".")
			d.untouched = strings.Split(ids, ", ")
		} else if quoted, ok := strings.CutPrefix(l, "> "); ok && len(d.heard) > 0 {
			d.heard[len(d.heard)-1].text += quoted
		} else if _, rest, ok := strings.Cut(l, `Pass ack="`); ok {
			d.ack, _, _ = strings.Cut(rest, `"`)
		}
	}
}

// react deals with the oldest notice, slowly enough to be watched.
func (d *agent) react(ctx context.Context) error {
	if revised, err := d.revisePlan(ctx); revised {
		return err
	}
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
	if step.ends {
		d.dealtWith[n.thread] = true
	}
	switch {
	case step.summary != "":
		return d.call(ctx, "update_threads", "summary", args{"summary": step.summary})
	case step.message == "":
		return nil
	}
	update, gist := args{"id": n.thread, "message": step.message}, n.thread+" message"
	if step.ends {
		update["status"], gist = step.status, n.thread+" "+step.status
	}
	return d.call(ctx, "update_threads", gist, args{"activity": "", "threads": update})
}
