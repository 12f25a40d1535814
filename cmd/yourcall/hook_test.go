package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

const twoSecrets = `{"threads":[{"title":"Secret title","options":["Secret one","Secret two","Secret three"]},{"title":"Other"}]}`

// hookCommand is a hook as clients run it: through a shell, beside the server.
func (w *world) hookCommand(event object, args string) *exec.Cmd {
	w.t.Helper()
	if event["cwd"] == nil {
		event["cwd"] = w.project
	}
	input, err := json.Marshal(event)
	must(w.t, err)
	cmd := exec.Command("/bin/sh", "-c", `"$0" hook `+args+`; exit $?`, binary)
	cmd.Dir, cmd.Env, cmd.Stdin = w.project, w.env, bytes.NewReader(input)
	return cmd
}

// hook runs one event, given with pairs of fields, and returns all that it printed.
func (w *world) hook(name string, fields ...any) string {
	w.t.Helper()
	event := object{"hook_event_name": name, "session_id": "one"}
	for pair := range slices.Chunk(fields, 2) {
		event[pair[0].(string)] = pair[1]
	}
	out, err := w.hookCommand(event, "").CombinedOutput()
	if err != nil || len(out) > 0 && !json.Valid(out) {
		w.t.Fatalf("%s: %v\n%s", name, err, out)
	}
	return string(out)
}

func (w *world) silentHook(name string, fields ...any) {
	w.t.Helper()
	if out := w.hook(name, fields...); out != "" {
		w.t.Fatalf("%s said: %s", name, out)
	}
}

func (w *world) claudeIn(conversation string) *agent {
	cmd := w.command("mcp")
	cmd.Env = append(slices.Clone(cmd.Env), "CLAUDE_CODE_SESSION_ID="+conversation)
	return w.agentFrom("claude-code", cmd)
}

func (w *world) wantAgent(want state.AgentState) {
	w.t.Helper()
	if got := w.snapshot().Agents; len(got) != 1 || got[0].State != want {
		w.t.Fatalf("want one agent, %s; got %+v", want, got)
	}
}

func TestHooksNameWhatIsDueAndDeliverNothing(t *testing.T) {
	t.Parallel()
	for client, events := range map[string][3]string{
		"claude-code": {"UserPromptSubmit", "PostToolUse", "Stop"},
		"codex":       {"UserPromptSubmit", "PostToolUse", "Stop"},
		"gemini-cli":  {"BeforeAgent", "AfterTool", "AfterAgent"},
	} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			prompt, tool, stop := events[0], events[1], events[2]
			w := newWorld(t)
			a := w.agent(client)
			a.call("post_threads", twoSecrets)
			for _, event := range events {
				w.silentHook(event)
			}
			w.wantAgent(state.AgentIdle)

			w.run("reply", "T1", "--choose", "1", "--text", "Secret words")
			before := readFile(t, w.sessionFile())
			w.silentHook(tool, "agent_id", "a-helper")
			for _, event := range []string{tool, prompt} {
				out := w.hook(event)
				contains(t, out, `"hookEventName":"`+event+`"`, `"additionalContext"`, "(T1)", "wait_for_feedback")
				lacks(t, out, "Secret", "decision")
			}
			w.wantAgent(state.AgentWorking)
			w.silentHook(tool)

			w.silentHook(stop, "stop_hook_active", true)
			out := w.hook(stop)
			contains(t, out, `"decision":"block"`, "(T1)")
			lacks(t, out, "hookSpecificOutput")
			w.silentHook(stop) // Even if the client forgets to say that the turn was continued.

			if readFile(t, w.sessionFile()) != before {
				t.Fatal("a hook changed the session")
			}
			got := a.poll()
			contains(t, got, "Secret words")
			lacks(t, got, "(repeat)")
			a.call("update_threads", object{"ack": receipt(t, got), "threads": []object{{"id": "T1", "progress": "working"}}})
			for _, event := range events {
				w.silentHook(event)
			}
		})
	}
}

func TestAHookSpeaksOnlyForItsOwnAgent(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	one, two := w.claudeIn("one"), w.claudeIn("two")
	one.call("post_threads", `{"threads":"From one"}`)
	two.call("post_threads", `{"threads":"From two"}`)
	w.run("reply", "T2", "--text", "For two")
	w.silentHook("UserPromptSubmit", "session_id", "one")
	w.silentHook("SessionStart", "source", "startup", "session_id", "three")
	w.silentHook("UserPromptSubmit", "session_id", "three")
	contains(t, w.hook("UserPromptSubmit", "session_id", "two", "cwd", "/"), "(T2)")
}

func TestAHookIgnoresTheAgentsOfOtherClientsAndProjects(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.agent("codex").call("post_threads", `{"threads":"Ours"}`)
	other, _ := w.terminal(120, 30).agent("codex", "HOME", "PATH")
	other.call("post_threads", `{"threads":"Theirs"}`)
	w.run("reply", "T2", "--text", "For them")
	w.silentHook("UserPromptSubmit")
	w.run("reply", "T1", "--text", "For us")
	w.silentHook("UserPromptSubmit", "cwd", t.TempDir(), "session_id", "elsewhere")
	contains(t, w.hook("UserPromptSubmit"), "(T1)")
}

func TestAnHeirIsToldBeforeItsFirstCall(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	old := w.claudeIn("old")
	old.call("post_threads", twoSecrets)
	old.kill()
	w.run("reply", "T2", "--text", "Late")
	contains(t, w.hook("SessionStart", "source", "resume"), "(T2)", "Unanswered: 1")

	heir := w.claudeIn("stale")
	contains(t, w.hook("UserPromptSubmit"), "(T2)")
	w.wantAgent(state.AgentWorking) // It will take up what the other left, so that one is not shown as gone.
	contains(t, heir.poll(), "> Late")
}

func TestAfterAClearTheAgentIsToldWhatItOwes(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.claudeIn("one")
	a.call("post_threads", twoSecrets)
	w.run("reply", "T1", "--choose", "1")
	a.call("read_threads", object{"ack": receipt(t, a.poll())})
	contains(t, w.hook("SessionStart", "source", "compact"), "Owed: T1.", "read_threads")
	contains(t, w.hook("SessionStart", "source", "clear", "session_id", "cleared"), "Owed: T1.")
	w.run("note", "Later")
	contains(t, w.hook("Stop", "session_id", "cleared"), "(a note)")
}

func TestAPromptBringsUpAReplyThatWentToNobody(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.agent("codex")
	a.call("post_threads", twoSecrets)
	abandoned := a.start("wait_for_feedback", object{})
	w.untilListening(1)
	w.silentHook("Stop")
	w.run("reply", "T2", "--text", "Unheard")
	abandoned.result()
	contains(t, w.hook("UserPromptSubmit"), "(T2)")
}

// waker is a `yourcall hook --wait` in the background.
type waker struct {
	t      *testing.T
	stderr bytes.Buffer
	status chan int
}

func (w *world) startWaker() *waker {
	w.t.Helper()
	cmd := w.hookCommand(object{"hook_event_name": "Stop", "session_id": "one"}, "--wait")
	k := &waker{t: w.t, status: make(chan int, 1)}
	cmd.Stderr = &k.stderr
	must(w.t, cmd.Start())
	go func() {
		_ = cmd.Wait()
		k.status <- cmd.ProcessState.ExitCode()
	}()
	return k
}

// waker returns once the hook is the one that waits for the only agent.
func (w *world) waker() *waker {
	w.t.Helper()
	store := state.NewStore(w.home)
	id := store.Agents()[0].ID
	before := store.Hooks(id).Waiter
	k := w.startWaker()
	eventually(w.t, "the hook to wait", func() bool { return store.Hooks(id).Waiter != before })
	return k
}

func (k *waker) exits(want int) string {
	k.t.Helper()
	select {
	case got := <-k.status:
		if got != want {
			k.t.Fatalf("the hook exited with %d, not %d: %s", got, want, &k.stderr)
		}
	case <-time.After(patience):
		k.t.Fatal("the hook still waits")
	}
	return k.stderr.String()
}

func TestASendWakesAnIdleAgentOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.claudeIn("one")
	a.call("post_threads", twoSecrets)

	// Each turn's waiter ends the last, and an elimination wakes none of them.
	first := w.waker()
	w.run("eliminate", "T1.2")
	second := w.waker()
	first.exits(0)
	w.run("reply", "T2", "--text", "Secret words")
	said := second.exits(2)
	contains(t, said, "(T1, T2)")
	lacks(t, said, "Secret")
	w.wantAgent(state.AgentWorking)

	// A model that ignores it is not woken again, and no waiter outlives its agent.
	w.silentHook("Stop")
	third := w.waker()
	a.kill()
	third.exits(0)
}

func TestTheWaiterNeverHoldsUpAOneShotRun(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.claudeIn("one").call("post_threads", twoSecrets)
	w.env = append(w.env, "CLAUDE_CODE_ENTRYPOINT=sdk-cli")
	w.startWaker().exits(0)
}

func TestAHooksOwnFailureIsSilent(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	try := func(input string, args ...string) {
		t.Helper()
		cmd := w.command(append([]string{"hook"}, args...)...)
		cmd.Stdin = strings.NewReader(input)
		if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
			t.Fatalf("%q %v: %v\n%s", input, args, err, out)
		}
	}
	const stop = `{"hook_event_name":"Stop"}`
	for _, input := range []string{"", "{", "[]", "null", stop, `{"hook_event_name":7}`, `{"hook_event_name":"SessionStart","source":"startup","cwd":"/no/such"}`} {
		try(input)
		try(input, "--wait")
	}
	if _, err := os.Stat(w.home); err == nil {
		t.Fatal("a hook with nothing to say made the home")
	}
	try(stop, "--from-the-future", "extra")
	try(stop, "--theme", "plaid")
	try(stop, "--client")

	w.agent("claude-code").call("post_threads", twoSecrets)
	w.write(filepath.Join(w.home, "config.toml"), "not toml")
	w.write(w.sessionFile(), "{")
	try(stop)
}

func TestThePersonWakesAnAgentThatHasNeverCalled(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.claudeIn("one")
	eventually(t, "the agent to show itself", func() bool { return len(state.NewStore(w.home).Agents()) == 1 })
	waiting := w.waker()
	w.run("ask", "Why?")
	contains(t, waiting.exits(2), "(T1)")
	contains(t, a.poll(), "[User asked via cli] #1 T1\n> Why?")
}

func TestOnlyClaudeCodeWaitsToBeWoken(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.agent("Visual Studio Code").call("post_threads", twoSecrets)
	w.startWaker().exits(0)
}
