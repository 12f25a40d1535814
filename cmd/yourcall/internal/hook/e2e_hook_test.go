package hook_test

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

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// hookCommand is a hook as clients run it: through a shell, beside the server.
func hookCommand(w *World, event Object, args string) *exec.Cmd {
	w.T.Helper()
	if event["cwd"] == nil {
		event["cwd"] = w.Project
	}
	input, err := json.Marshal(event)
	Must(w.T, err)
	cmd := exec.Command("/bin/sh", "-c", `"$0" hook `+args+`; exit $?`, Binary())
	cmd.Dir, cmd.Env, cmd.Stdin = w.Project, w.Env, bytes.NewReader(input)
	return cmd
}

// hook runs one event, given with pairs of fields, and returns all that it printed.
func hook(w *World, name string, fields ...any) string {
	w.T.Helper()
	event := Object{"hook_event_name": name, "session_id": "one"}
	for pair := range slices.Chunk(fields, 2) {
		event[pair[0].(string)] = pair[1]
	}
	out, err := hookCommand(w, event, "").CombinedOutput()
	if err != nil || len(out) > 0 && !json.Valid(out) {
		w.T.Fatalf("%s: %v\n%s", name, err, out)
	}
	return string(out)
}

func silentHook(w *World, name string, fields ...any) {
	w.T.Helper()
	if out := hook(w, name, fields...); out != "" {
		w.T.Fatalf("%s said: %s", name, out)
	}
}

func wantAgent(w *World, want state.AgentState) {
	w.T.Helper()
	if got := w.Snapshot().Agents; len(got) != 1 || got[0].State != want {
		w.T.Fatalf("want one agent, %s; got %+v", want, got)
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
			w := NewWorld(t)
			w.Env = append(w.Env, "YOURCALL_BUILTIN=off") // Otherwise each turn changes the agent's own thread.
			a := w.Agent(client)
			a.Call("post_threads", TwoSecrets)
			for _, event := range events {
				silentHook(w, event)
			}
			wantAgent(w, state.AgentIdle)

			w.Run("reply", "T1", "--choose", "1", "--text", "Secret words")
			before := ReadFile(t, w.SessionFile())
			silentHook(w, tool, "agent_id", "a-helper")
			for _, event := range []string{tool, prompt} {
				out := hook(w, event)
				Contains(t, out, `"hookEventName":"`+event+`"`, `"additionalContext"`, "(T1)", "wait_for_feedback")
				Lacks(t, out, "Secret", "decision")
			}
			wantAgent(w, state.AgentWorking)
			silentHook(w, tool)

			silentHook(w, stop, "stop_hook_active", true)
			out := hook(w, stop)
			Contains(t, out, `"decision":"block"`, "(T1)")
			Lacks(t, out, "hookSpecificOutput")
			silentHook(w, stop) // Even if the client forgets to say that the turn was continued.

			if ReadFile(t, w.SessionFile()) != before {
				t.Fatal("a hook changed the session")
			}
			got := a.Poll()
			Contains(t, got, "Secret words")
			Lacks(t, got, "(repeat)")
			a.Call("update_threads", Object{"ack": Receipt(t, got), "threads": []Object{{"id": "T1", "progress": "working"}}})
			for _, event := range events {
				silentHook(w, event)
			}
		})
	}
}

func TestAHookSpeaksOnlyForItsOwnAgent(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	one, two := w.ClaudeIn("one"), w.ClaudeIn("two")
	one.Call("post_threads", `{"threads":"From one"}`)
	two.Call("post_threads", `{"threads":"From two"}`)
	w.Run("reply", "T2", "--text", "For two")
	silentHook(w, "UserPromptSubmit", "session_id", "one")
	silentHook(w, "SessionStart", "source", "startup", "session_id", "three")
	silentHook(w, "UserPromptSubmit", "session_id", "three")
	Contains(t, hook(w, "UserPromptSubmit", "session_id", "two", "cwd", "/"), "(T2)")
}

func TestAHookIgnoresTheAgentsOfOtherClientsAndProjects(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Agent("codex").Call("post_threads", `{"threads":"Ours"}`)
	other, _ := w.Terminal(120, 30).Agent("codex", "HOME", "PATH")
	other.Call("post_threads", `{"threads":"Theirs"}`)
	w.Run("reply", "T2", "--text", "For them")
	silentHook(w, "UserPromptSubmit")
	w.Run("reply", "T1", "--text", "For us")
	silentHook(w, "UserPromptSubmit", "cwd", t.TempDir(), "session_id", "elsewhere")
	Contains(t, hook(w, "UserPromptSubmit"), "(T1)")
}

func TestAnHeirIsToldBeforeItsFirstCall(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	old := w.ClaudeIn("old")
	old.Call("post_threads", TwoSecrets)
	old.Kill()
	w.Run("reply", "T2", "--text", "Late")
	Contains(t, hook(w, "SessionStart", "source", "resume"), "(T2)", "Unanswered: 1")

	heir := w.ClaudeIn("stale")
	Contains(t, hook(w, "UserPromptSubmit"), "(T2)")
	wantAgent(w, state.AgentWorking) // It will take up what the other left, so that one is not shown as gone.
	Contains(t, heir.Poll(), "> Late")
}

func TestAfterAClearTheAgentIsToldWhatItOwes(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.ClaudeIn("one")
	a.Call("post_threads", TwoSecrets)
	w.Run("reply", "T1", "--choose", "1")
	a.Call("read_threads", Object{"ack": Receipt(t, a.Poll())})
	Contains(t, hook(w, "SessionStart", "source", "compact"), "Owed: T1.", "read_threads")
	Contains(t, hook(w, "SessionStart", "source", "clear", "session_id", "cleared"), "Owed: T1.")
	w.Run("note", "Later")
	Contains(t, hook(w, "Stop", "session_id", "cleared"), "(a note)")
}

func TestAPromptBringsUpAReplyThatWentToNobody(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.Agent("codex")
	a.Call("post_threads", TwoSecrets)
	abandoned := a.Start("wait_for_feedback", Object{})
	w.UntilListening(1)
	silentHook(w, "Stop")
	w.Run("reply", "T2", "--text", "Unheard")
	abandoned.Result()
	Contains(t, hook(w, "UserPromptSubmit"), "(T2)")
}

// waker is a `yourcall hook --wait` in the background.
type waker struct {
	t      *testing.T
	stderr bytes.Buffer
	status chan int
}

func startWaker(w *World) *waker {
	w.T.Helper()
	cmd := hookCommand(w, Object{"hook_event_name": "Stop", "session_id": "one"}, "--wait")
	k := &waker{t: w.T, status: make(chan int, 1)}
	cmd.Stderr = &k.stderr
	Must(w.T, cmd.Start())
	go func() {
		_ = cmd.Wait()
		k.status <- cmd.ProcessState.ExitCode()
	}()
	return k
}

// waitingWaker returns once the hook is the one that waits for the only agent.
func waitingWaker(w *World) *waker {
	w.T.Helper()
	store := state.NewStore(w.Home)
	id := store.Agents()[0].ID
	before := store.Hooks(id).Waiter
	k := startWaker(w)
	Eventually(w.T, "the hook to wait", func() bool { return store.Hooks(id).Waiter != before })
	return k
}

func (k *waker) exits(want int) string {
	k.t.Helper()
	select {
	case got := <-k.status:
		if got != want {
			k.t.Fatalf("the hook exited with %d, not %d: %s", got, want, &k.stderr)
		}
	case <-time.After(Patience):
		k.t.Fatal("the hook still waits")
	}
	return k.stderr.String()
}

func TestASendWakesAnIdleAgentOnce(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.ClaudeIn("one")
	a.Call("post_threads", TwoSecrets)

	// Each turn's waiter ends the last, and an elimination wakes none of them.
	first := waitingWaker(w)
	w.Run("eliminate", "T1.2")
	second := waitingWaker(w)
	first.exits(0)
	w.Run("reply", "T2", "--text", "Secret words")
	said := second.exits(2)
	Contains(t, said, "(T1, T2)")
	Lacks(t, said, "Secret")
	wantAgent(w, state.AgentWorking)

	// A model that ignores it is not woken again, and no waiter outlives its agent.
	silentHook(w, "Stop")
	third := waitingWaker(w)
	a.Kill()
	third.exits(0)
}

func TestTheWaiterNeverHoldsUpAOneShotRun(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.ClaudeIn("one").Call("post_threads", TwoSecrets)
	w.Env = append(w.Env, "CLAUDE_CODE_ENTRYPOINT=sdk-cli")
	startWaker(w).exits(0)
}

func TestAHooksOwnFailureIsSilent(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	try := func(input string, args ...string) {
		t.Helper()
		cmd := w.Command(append([]string{"hook"}, args...)...)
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
	if _, err := os.Stat(w.Home); err == nil {
		t.Fatal("a hook with nothing to say made the home")
	}
	try(stop, "--from-the-future", "extra")
	try(stop, "--theme", "plaid")
	try(stop, "--client")

	w.Agent("claude-code").Call("post_threads", TwoSecrets)
	w.Write(filepath.Join(w.Home, "config.toml"), "not toml")
	w.Write(w.SessionFile(), "{")
	try(stop)
}

func TestThePersonWakesAnAgentThatHasNeverCalled(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	a := w.ClaudeIn("one")
	Eventually(t, "the agent to show itself", func() bool { return len(state.NewStore(w.Home).Agents()) == 1 })
	waiting := waitingWaker(w)
	w.Run("ask", "Why?")
	Contains(t, waiting.exits(2), "(T1)")
	Contains(t, a.Poll(), "[User asked via cli] #1 T1\n> Why?")
}

func TestOnlyClaudeCodeWaitsToBeWoken(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Agent("Visual Studio Code").Call("post_threads", TwoSecrets)
	startWaker(w).exits(0)
}
