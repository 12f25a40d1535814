package harness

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

// Agent is an MCP client that speaks JSON-RPC by hand, so that it can misbehave
// as real ones do: abandon a call, cancel one, or die.
type Agent struct {
	T     *testing.T
	Cmd   *exec.Cmd
	In    io.WriteCloser
	Mu    sync.Mutex
	last  int
	calls map[int]chan Message
	Notes []Message
}

type Message struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Message string }
}

// Result is a tool's result.
type Result struct {
	Text    string
	isError bool
	Images  int
}

type Object = map[string]any

// Agent starts `yourcall mcp` under a client of that name.
func (w *World) Agent(client string, args ...string) *Agent {
	w.T.Helper()
	return w.AgentFrom(client, w.Command(append([]string{"mcp"}, args...)...))
}

func (w *World) AgentFrom(client string, cmd *exec.Cmd) *Agent {
	w.T.Helper()
	in, err := cmd.StdinPipe()
	Must(w.T, err)
	out, err := cmd.StdoutPipe()
	Must(w.T, err)
	cmd.Stderr = os.Stderr
	Must(w.T, cmd.Start())
	a := &Agent{T: w.T, Cmd: cmd, In: in}
	w.T.Cleanup(a.Kill)
	a.connect(client, out)
	return a
}

func (a *Agent) connect(client string, out io.Reader) {
	a.T.Helper()
	a.calls = map[int]chan Message{}
	go a.read(out)
	a.Request("initialize", Object{"protocolVersion": "2025-06-18", "capabilities": Object{}, "clientInfo": Object{"name": client, "version": "1"}})
	a.send(Object{"method": "notifications/initialized"})
}

func (a *Agent) read(out io.Reader) {
	for r := bufio.NewReader(out); ; {
		line, err := r.ReadBytes('\n')
		if err != nil {
			return
		}
		var m Message
		if err := json.Unmarshal(line, &m); err != nil {
			panic("stdout carries more than protocol: " + string(line))
		}
		a.Mu.Lock()
		if reply := a.calls[m.ID]; reply != nil && m.Method == "" {
			reply <- m
		} else {
			a.Notes = append(a.Notes, m)
		}
		a.Mu.Unlock()
	}
}

func (a *Agent) send(m Object) {
	a.T.Helper()
	m["jsonrpc"] = "2.0"
	line, err := json.Marshal(m)
	Must(a.T, err)
	_, err = a.In.Write(append(line, '\n'))
	Must(a.T, err)
}

// Pending is a request whose reply has not been read.
type Pending struct {
	a     *Agent
	id    int
	reply chan Message
}

// Expect awaits the reply to a request that is about to be written to In.
func (a *Agent) Expect(id int) Pending {
	a.Mu.Lock()
	defer a.Mu.Unlock()
	p := Pending{a, id, make(chan Message, 1)}
	a.calls[id] = p.reply
	return p
}

func (a *Agent) Begin(method string, params any) Pending {
	a.T.Helper()
	a.Mu.Lock()
	a.last++
	id := a.last
	a.Mu.Unlock()
	p := a.Expect(id)
	a.send(Object{"id": p.id, "method": method, "params": params})
	return p
}

func (p Pending) Message() Message {
	p.a.T.Helper()
	select {
	case m := <-p.reply:
		return m
	case <-time.After(Patience):
		p.a.T.Fatalf("no reply to request %d", p.id)
		return Message{}
	}
}

func (a *Agent) Request(method string, params any) json.RawMessage {
	a.T.Helper()
	m := a.Begin(method, params).Message()
	if m.Error != nil {
		a.T.Fatalf("%s: %s", method, m.Error.Message)
	}
	return m.Result
}

// Start calls a tool without waiting. Arguments are JSON text or any value.
func (a *Agent) Start(tool string, args any) Pending {
	a.T.Helper()
	if text, ok := args.(string); ok {
		args = json.RawMessage(text)
	}
	return a.Begin("tools/call", Object{"name": tool, "arguments": args, "_meta": Object{"progressToken": "p"}})
}

func (p Pending) Result() Result {
	p.a.T.Helper()
	m := p.Message()
	if m.Error != nil {
		p.a.T.Fatalf("protocol error: %s", m.Error.Message)
	}
	var r struct {
		Content []struct{ Type, Text string }
		IsError bool
	}
	Must(p.a.T, json.Unmarshal(m.Result, &r))
	return Result{r.Content[0].Text, r.IsError, len(r.Content) - 1}
}

func (p Pending) Cancel() {
	p.a.send(Object{"method": "notifications/cancelled", "params": Object{"requestId": p.id}})
}

// Call calls a tool, which must succeed, and returns its text.
func (a *Agent) Call(tool string, args any) string {
	a.T.Helper()
	r := a.Start(tool, args).Result()
	if r.isError {
		a.T.Fatalf("%s failed:\n%s", tool, r.Text)
	}
	return r.Text
}

// Refused calls a tool, which must fail, and returns its text.
func (a *Agent) Refused(tool string, args any) string {
	a.T.Helper()
	r := a.Start(tool, args).Result()
	if !r.isError {
		a.T.Fatalf("%s should have failed:\n%s", tool, r.Text)
	}
	return r.Text
}

// PostFile posts the arguments in a file of testdata.
func (a *Agent) PostFile(name string) string {
	a.T.Helper()
	return a.Call("post_threads", Sample(a.T, name))
}

// Poll returns the agent's next result.
func (a *Agent) Poll() string {
	a.T.Helper()
	return a.Call("wait_for_feedback", `{"timeout_seconds":0}`)
}

func (a *Agent) Kill() {
	if a.Cmd.ProcessState == nil {
		_ = a.Cmd.Process.Kill()
		_ = a.Cmd.Wait()
	}
}

func Receipt(t *testing.T, text string) string {
	t.Helper()
	m := regexp.MustCompile(`ack="([a-z0-9]+)"`).FindStringSubmatch(text)
	if m == nil {
		t.Fatalf("no receipt in:\n%s", text)
	}
	return m[1]
}
