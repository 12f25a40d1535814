package main

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"testing"
	"time"
)

// agent is an MCP client that speaks JSON-RPC by hand, so that it can misbehave
// as real ones do: abandon a call, cancel one, or die.
type agent struct {
	t     *testing.T
	cmd   *exec.Cmd
	in    io.WriteCloser
	mu    sync.Mutex
	last  int
	calls map[int]chan message
	notes []message
}

type message struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Message string }
}

// result is a tool's result.
type result struct {
	text    string
	isError bool
	images  int
}

type object = map[string]any

// agent starts `yourcall mcp` under a client of that name.
func (w *world) agent(client string, args ...string) *agent {
	w.t.Helper()
	return w.agentFrom(client, w.command(append([]string{"mcp"}, args...)...))
}

func (w *world) agentFrom(client string, cmd *exec.Cmd) *agent {
	w.t.Helper()
	in, err := cmd.StdinPipe()
	must(w.t, err)
	out, err := cmd.StdoutPipe()
	must(w.t, err)
	cmd.Stderr = os.Stderr
	must(w.t, cmd.Start())
	a := &agent{t: w.t, cmd: cmd, in: in}
	w.t.Cleanup(a.kill)
	a.connect(client, out)
	return a
}

func (a *agent) connect(client string, out io.Reader) {
	a.t.Helper()
	a.calls = map[int]chan message{}
	go a.read(out)
	a.request("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": client, "version": "1"}})
	a.send(object{"method": "notifications/initialized"})
}

func (a *agent) read(out io.Reader) {
	for r := bufio.NewReader(out); ; {
		line, err := r.ReadBytes('\n')
		if err != nil {
			return
		}
		var m message
		if err := json.Unmarshal(line, &m); err != nil {
			panic("stdout carries more than protocol: " + string(line))
		}
		a.mu.Lock()
		if reply := a.calls[m.ID]; reply != nil && m.Method == "" {
			reply <- m
		} else {
			a.notes = append(a.notes, m)
		}
		a.mu.Unlock()
	}
}

func (a *agent) send(m object) {
	a.t.Helper()
	m["jsonrpc"] = "2.0"
	line, err := json.Marshal(m)
	must(a.t, err)
	_, err = a.in.Write(append(line, '\n'))
	must(a.t, err)
}

// pending is a request whose reply has not been read.
type pending struct {
	a     *agent
	id    int
	reply chan message
}

func (a *agent) begin(method string, params any) pending {
	a.t.Helper()
	a.mu.Lock()
	a.last++
	p := pending{a, a.last, make(chan message, 1)}
	a.calls[p.id] = p.reply
	a.mu.Unlock()
	a.send(object{"id": p.id, "method": method, "params": params})
	return p
}

func (p pending) message() message {
	p.a.t.Helper()
	select {
	case m := <-p.reply:
		return m
	case <-time.After(patience):
		p.a.t.Fatalf("no reply to request %d", p.id)
		return message{}
	}
}

func (a *agent) request(method string, params any) json.RawMessage {
	a.t.Helper()
	m := a.begin(method, params).message()
	if m.Error != nil {
		a.t.Fatalf("%s: %s", method, m.Error.Message)
	}
	return m.Result
}

// start calls a tool without waiting. Arguments are JSON text or any value.
func (a *agent) start(tool string, args any) pending {
	a.t.Helper()
	if text, ok := args.(string); ok {
		args = json.RawMessage(text)
	}
	return a.begin("tools/call", object{"name": tool, "arguments": args, "_meta": object{"progressToken": "p"}})
}

func (p pending) result() result {
	p.a.t.Helper()
	m := p.message()
	if m.Error != nil {
		p.a.t.Fatalf("protocol error: %s", m.Error.Message)
	}
	var r struct {
		Content []struct{ Type, Text string }
		IsError bool
	}
	must(p.a.t, json.Unmarshal(m.Result, &r))
	return result{r.Content[0].Text, r.IsError, len(r.Content) - 1}
}

func (p pending) cancel() {
	p.a.send(object{"method": "notifications/cancelled", "params": object{"requestId": p.id}})
}

// call calls a tool, which must succeed, and returns its text.
func (a *agent) call(tool string, args any) string {
	a.t.Helper()
	r := a.start(tool, args).result()
	if r.isError {
		a.t.Fatalf("%s failed:\n%s", tool, r.text)
	}
	return r.text
}

// refused calls a tool, which must fail, and returns its text.
func (a *agent) refused(tool string, args any) string {
	a.t.Helper()
	r := a.start(tool, args).result()
	if !r.isError {
		a.t.Fatalf("%s should have failed:\n%s", tool, r.text)
	}
	return r.text
}

// postFile posts the arguments in a file of testdata.
func (a *agent) postFile(name string) string {
	a.t.Helper()
	return a.call("post_threads", readFile(a.t, "testdata/"+name))
}

// poll returns the agent's next result.
func (a *agent) poll() string {
	a.t.Helper()
	return a.call("wait_for_feedback", `{"timeout_seconds":0}`)
}

func (a *agent) kill() {
	if a.cmd.ProcessState == nil {
		_ = a.cmd.Process.Kill()
		_ = a.cmd.Wait()
	}
}

func receipt(t *testing.T, text string) string {
	t.Helper()
	m := regexp.MustCompile(`ack="([a-z0-9]+)"`).FindStringSubmatch(text)
	if m == nil {
		t.Fatalf("no receipt in:\n%s", text)
	}
	return m[1]
}
