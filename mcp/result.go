package mcp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/text"
)

const (
	// maxResult is below every known client's cap on a result.
	maxResult = 24 << 10
	// maxAnswer is a tool's own share, and maxFooter what is kept for the last lines.
	maxAnswer = 16 << 10
	maxFooter = 3 << 10

	progressEvery = 10 * time.Second
)

// handler is the one middleware: it takes ack, runs the tool, waits if the tool
// asks to, and leads the result, an error too, with the person's feedback.
func (h *host) handler(t tool) server.ToolHandlerFunc {
	fields := t.arguments(ackField)
	return func(ctx context.Context, request protocol.CallToolRequest) (*protocol.CallToolResult, error) {
		var token protocol.ProgressToken
		if request.Params.Meta != nil {
			token = request.Params.Meta.ProgressToken
		}
		client := clientOf(ctx)
		h := h.hostFor(request, client.name)
		h.agent.Begin(client.name)
		if h.BeforeCall != nil {
			h.BeforeCall()
		}
		c := &call{host: h, ctx: ctx, wakeable: h.Store.Hooks(h.agent.ID()).Wakeable, json: t.json}
		c.longestWait = c.waitFor(client, token != nil)

		var in reader
		var r reply
		var err error
		c.args, err = in.arguments(fields, request.Params.Arguments)
		h.agent.Ack(strings.Trim(c.args.text("ack"), `"' `))
		if err == nil {
			r, err = t.run(c)
		}
		if err != nil && c.json {
			r = reply{data: members{"error": line(err.Error())}}
		} else if err != nil {
			r = reply{text: "Error: " + line(err.Error())}
		}
		if len(in.ignored) > 0 {
			r.text = text.JoinLines(r.text, fmt.Sprintf("Ignored unknown arguments: %s.", strings.Join(in.ignored, ", ")))
		}
		briefs := c.brief(&r)
		handover := c.collect(&r, token)
		if briefs && ctx.Err() == nil {
			h.briefed.Store(true)
		}
		result := c.compose(handover, r)
		if ctx.Err() == nil {
			c.heard()
		}
		result.IsError = err != nil
		return result, nil
	}
}

func (c *call) waitFor(client client, noted bool) time.Duration {
	switch {
	case c.Wait > 0:
		return c.Wait
	case c.wakeable && client.name == "claude":
		return min(client.wait, foregroundWait)
	case noted:
		return client.notedWait
	}
	return client.wait
}

// collect takes the feedback for r, after waiting if r says so, and adds to r
// how the wait ended. It takes none for a result that nobody will read.
func (c *call) collect(r *reply, token protocol.ProgressToken) state.Handover {
	if len(r.text) > maxAnswer+2<<10 {
		r.text = start(r.text, maxAnswer) + "… (cut short)"
	}
	room := state.Room{
		Bytes: maxResult - maxFooter - c.size(r.text) - len(encode(r.data)),
		Size:  func(n state.Notice) int { return c.size(c.notice(n, false) + "\n") },
	}
	var handover state.Handover
	end := state.Cancelled
	switch {
	case r.wait > 0:
		stop := c.noteProgress(token)
		wait := c.agent.Wait
		if r.changed {
			wait = c.agent.WaitForNews
		}
		handover, end = wait(c.ctx, r.wait, room)
		stop()
	case c.ctx.Err() == nil || c.inputEnded.Load():
		handover, end = c.agent.Collect(room), state.TimedOut
		if handover.Answers() {
			end = state.Answered
		}
	}
	switch {
	case end == state.Answered:
		c.shortWaits.Store(0)
		r.text = text.JoinLines(r.text, c.aboutOthers(*r, handover))
	case r.waits && handover.Newer() != nil:
		r.text = text.JoinLines(r.text, "Not waiting, since this server can no longer read the user's answers. This is not approval. Tell the user what the warning says.")
	case end == state.Superseded:
		r.text = text.JoinLines(r.text, "A newer wait took this one's place, and gets the feedback. This is not approval.")
	case r.waits && c.wakeable:
		r.text = text.JoinLines(r.text, "No answer yet. This is not approval. You may end your turn now: you will be woken when the user sends.", r.advice)
	case r.waits:
		r.text = text.JoinLines(r.text, "No answer yet. This is not approval. Wait again, or end your turn: answers are kept, and arrive with your next call.", r.advice)
	}
	return handover
}

// aboutOthers says, where a call waited for the answers to what it asked, that the feedback which came is about none of that.
func (c *call) aboutOthers(r reply, handover state.Handover) string {
	concerns := func(n state.Notice) bool {
		return n.Sent && (n.Thread == "" || slices.Contains(r.asked, state.Item{Session: n.Session, Thread: n.Thread}))
	}
	unanswered := lists.Where(r.asked, func(it state.Item) bool { return slices.Contains(handover.Asked, it) })
	if !r.waits || len(unanswered) == 0 || slices.ContainsFunc(handover.Print, concerns) {
		return ""
	}
	names := c.mentions(unanswered, 200)
	c.once("asked", names, "") // This line names them, so the footer need not.
	return "That feedback is on other threads, and it ended the wait. The user has yet to answer " + names + ". This is not approval."
}

// noteProgress keeps the client's idle timer from running out, until stop.
func (c *call) noteProgress(token protocol.ProgressToken) (stop func()) {
	ctx, stop := context.WithCancel(c.ctx)
	if token == nil {
		return stop
	}
	go func() {
		ticks := time.Tick(progressEvery)
		for waited := progressEvery; ; waited += progressEvery {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				// A note that cannot be sent changes nothing about the wait.
				_ = server.ServerFromContext(ctx).SendNotificationToClient(ctx, "notifications/progress",
					map[string]any{"progressToken": token, "progress": waited.Seconds(), "message": "Waiting for an answer in yourcall"})
			}
		}
	}()
	return stop
}

// compose puts a result together: notices, the tool's answer, the footer, and small images.
func (c *call) compose(handover state.Handover, r reply) *protocol.CallToolResult {
	notices, footer := c.print(handover.Print), c.footer(handover)
	body := cmp.Or(text.JoinLines(notices, r.text, footer), "Nothing new.")
	if c.json {
		body = r.object(text.JoinLines(notices, footer), handover.Receipt)
	}
	return &protocol.CallToolResult{Content: append([]protocol.Content{protocol.NewTextContent(body)}, c.images(handover.Print)...)}
}

// members is a JSON object.
type members map[string]any

func encode(v any) string {
	data, _ := text.JSON(v, "") // Results hold only texts, numbers, times, lists and objects.
	return strings.TrimSuffix(string(data), "\n")
}

// size returns the bytes that text takes in this call's result.
func (c *call) size(text string) int {
	if c.json {
		return len(encode(text))
	}
	return len(text)
}

// object writes the reply as a JSON result. Notices lead, as in any other.
func (r reply) object(notices, receipt string) string {
	rest := members{}
	maps.Copy(rest, r.data)
	if r.text != "" {
		rest["message"] = r.text
	}
	if receipt != "" {
		rest["ack"] = receipt
	}
	lead := encode(members{"notices": notices})
	if len(rest) == 0 {
		return lead
	}
	return strings.TrimSuffix(lead, "}") + "," + strings.TrimPrefix(encode(rest), "{")
}

// orNull is for a member that is null, and not "", when it has no value.
func orNull(s string) any {
	if s == "" {
		return nil
	}
	return s
}
