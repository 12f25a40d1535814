package soak

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

// soakAgent is one life of an agent: a careful model behind a careless client.
type soakAgent struct {
	*soak
	client string
	r      *rand.Rand
	in     io.Writer
	out    *bufio.Reader
	last   int
	// ack is the last receipt that the model read, and answered the threads whose answer it has.
	ack      string
	answered []string
	// prints counts what the server printed, whether or not it reached the model.
	prints map[string]int
}

var (
	soakNotice  = regexp.MustCompile(`(?m)^\[User (?:replied|commented).* #\d+ (T\d+).*\n(?:.*\| .*\n)*> (answer-\S+)`)
	soakWords   = regexp.MustCompile(`answer-T\d+(?:` + onALine + `)?`)
	soakNamed   = regexp.MustCompile(`(?m)^Printed before.*`)
	soakThread  = regexp.MustCompile(`T\d+`)
	soakPosted  = regexp.MustCompile(`(?m)^Posted (T\d+)`)
	soakReceipt = regexp.MustCompile(`ack="(\w+)"`)
)

func (s *soak) startAgent(client string, r *rand.Rand) (*soakAgent, *exec.Cmd) {
	cmd := s.command("mcp")
	cmd.Env = append(slices.Clip(cmd.Env), "CLAUDE_CODE_SESSION_ID="+client)
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		panic(err)
	}
	return &soakAgent{soak: s, client: client, r: r, in: in, out: bufio.NewReader(out), prints: map[string]int{}}, cmd
}

func (s *soak) agent(client string, r *rand.Rand) {
	for life := 0; s.going(); life++ {
		a, cmd := s.startAgent(client, r)
		wait := s.doom(cmd, r, 3*time.Second)
		for step, alive := 0, a.hello(); alive; step++ {
			alive = a.act(fmt.Sprintf("%s %d.%d", client, life, step))
		}
		if !wait() {
			s.problem("failed: %s ended by itself", client)
		}
	}
}

// drain is a last life with no faults, which reads all that is still due.
func (s *soak) drain(client string, r *rand.Rand) {
	a, cmd := s.startAgent(client, r)
	a.hello()
	for range 1000 {
		if text, ok := a.call("wait_for_feedback", Object{"timeout_seconds": 0}); !ok || !a.read(text) || a.ack == "" {
			break
		}
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

func (a *soakAgent) hello() bool {
	_, ok := a.await(a.send("initialize", Object{"protocolVersion": "2025-06-18", "capabilities": Object{}, "clientInfo": Object{"name": a.client}}))
	return ok
}

// act makes one move, and reports whether the server still lives.
func (a *soakAgent) act(name string) bool {
	var text string
	var ok bool
	switch move := a.r.IntN(10); {
	case move == 0: // A wait that the client cancels.
		id := a.start("wait_for_feedback", Object{})
		time.Sleep(time.Duration(a.r.IntN(30)) * time.Millisecond)
		_ = json.NewEncoder(a.in).Encode(Object{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": Object{"requestId": id}})
		return true
	case move == 1: // A wait that the client abandons without a word.
		a.start("wait_for_feedback", Object{"timeout_seconds": 1})
		return true
	case move < 4 && len(a.answered) > 0:
		id := a.answered[0]
		a.answered = a.answered[1:]
		if text, ok = a.call("update_threads", Object{"threads": Object{"id": id, "message": name, "status": "resolved"}}); ok {
			a.note(func() { a.said = append(a.said, name) })
		}
	case move < 6 && a.backlog() < 2*soakAgents:
		text, ok = a.call("post_threads", Object{"threads": Object{"title": name, "body": "Of " + name + ".\n\n" + soakLine + "\n"}})
		if m := soakPosted.FindStringSubmatch(text); m != nil {
			a.note(func() { a.posted[name], a.unanswered = m[1], append(a.unanswered, m[1]) })
		}
	default:
		text, ok = a.call("wait_for_feedback", Object{"timeout_seconds": 0.1})
	}
	if !ok || a.r.IntN(3) == 0 { // The reply goes to nobody.
		return ok
	}
	if ok = a.read(text); a.r.IntN(3) == 0 { // The model forgets the receipt.
		a.ack = ""
	}
	return ok
}

func (s *soak) backlog() (n int) {
	s.note(func() { n = len(s.unanswered) })
	return n
}

// read is the model reading a result. It looks up what is only named.
func (a *soakAgent) read(text string) bool {
	a.ack = ""
	whole := text
	if ids := soakThread.FindAllString(soakNamed.FindString(text), -1); len(ids) > 0 {
		more, ok := a.call("read_threads", Object{"ids": ids})
		if !ok {
			return false
		}
		whole += "\n" + more
	}
	for _, answer := range soakWords.FindAllString(whole, -1) {
		a.note(func() {
			if other := a.heard[answer]; other != "" && other != a.client {
				a.problems = append(a.problems, fmt.Sprintf("misdelivered: %s went to %s and %s", answer, other, a.client))
			}
			a.heard[answer] = a.client
		})
	}
	for _, m := range soakNotice.FindAllStringSubmatch(text, -1) {
		if !strings.HasSuffix(m[2], onALine) {
			a.answered = append(a.answered, m[1])
		}
	}
	if m := soakReceipt.FindStringSubmatch(text); m != nil {
		a.ack = m[1]
	}
	return true
}

func (a *soakAgent) send(method string, params Object) int {
	a.last++
	// A failed write shows as the end of the server's output.
	_ = json.NewEncoder(a.in).Encode(Object{"jsonrpc": "2.0", "id": a.last, "method": method, "params": params})
	return a.last
}

func (a *soakAgent) start(tool string, args Object) int {
	args["ack"] = a.ack
	return a.send("tools/call", Object{"name": tool, "arguments": args})
}

func (a *soakAgent) call(tool string, args Object) (string, bool) {
	return a.await(a.start(tool, args))
}

// await reads up to the reply with that id. The replies before it go to nobody.
func (a *soakAgent) await(id int) (string, bool) {
	for {
		line, err := a.out.ReadBytes('\n')
		var m struct {
			ID     int
			Result struct {
				Content []struct{ Text string }
				IsError bool
			}
		}
		if err != nil || json.Unmarshal(line, &m) != nil {
			return "", false
		}
		text := ""
		for _, c := range m.Result.Content {
			text += c.Text
		}
		if m.Result.IsError || strings.Contains(text, "Warning:") {
			a.problem("failed: %s", text)
		}
		for _, notice := range soakNotice.FindAllStringSubmatch(text, -1) {
			if a.prints[notice[2]]++; a.prints[notice[2]] == 3 {
				a.problem("printed: %s a third time to one agent", notice[2])
			}
		}
		if m.ID == id {
			return text, true
		}
	}
}
