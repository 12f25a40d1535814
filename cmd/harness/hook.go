package harness

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// Recorded returns an event that a real client sent, moved to this project and to the conversation "one".
// Pairs of fields replace its own.
func (w *World) Recorded(name string, fields ...any) Object {
	w.T.Helper()
	var event Object
	Must(w.T, json.Unmarshal([]byte(Sample(w.T, "hooks/"+name+".json")), &event))
	event["cwd"], event["session_id"] = w.Project, "one"
	for pair := range slices.Chunk(fields, 2) {
		event[pair[0].(string)] = pair[1]
	}
	return event
}

// RunningHook is a hook that may wait for the person.
type RunningHook struct {
	T           *testing.T
	Cmd         *exec.Cmd
	Out, Errors bytes.Buffer
	done        chan struct{}
}

func (w *World) StartHook(event Object, args ...string) *RunningHook {
	w.T.Helper()
	input, err := json.Marshal(event)
	Must(w.T, err)
	h := &RunningHook{T: w.T, Cmd: w.Command(append([]string{"hook"}, args...)...), done: make(chan struct{})}
	h.Cmd.Stdin, h.Cmd.Stdout, h.Cmd.Stderr = bytes.NewReader(input), &h.Out, &h.Errors
	Must(w.T, h.Cmd.Start())
	go func() { _ = h.Cmd.Wait(); close(h.done) }()
	w.T.Cleanup(func() { _ = h.Cmd.Process.Kill(); <-h.done })
	return h
}

// Output waits for the hook to end, and returns what it printed.
func (h *RunningHook) Output() string {
	h.T.Helper()
	select {
	case <-h.done:
	case <-time.After(Patience):
		h.T.Fatal("the hook did not end")
	}
	return h.Out.String()
}

func (h *RunningHook) EndsSilently() {
	h.T.Helper()
	if out := h.Output(); out != "" || h.Cmd.ProcessState.ExitCode() != 0 {
		h.T.Fatalf("exit %d, and said: %s%s", h.Cmd.ProcessState.ExitCode(), out, &h.Errors)
	}
}

// UntilWaiting returns once the hook is the one that may wake the only agent.
func (w *World) UntilWaiting(h *RunningHook) {
	w.T.Helper()
	store := state.NewStore(w.Home)
	Eventually(w.T, "the hook to wait", func() bool {
		agents := store.Agents()
		return len(agents) == 1 && store.Hooks(agents[0].ID).Waiter == h.Cmd.Process.Pid
	})
}

func (h *RunningHook) Terminate() {
	h.T.Helper()
	Must(h.T, h.Cmd.Process.Signal(syscall.SIGTERM))
	h.EndsSilently()
}

// Dialog starts a hook on a dialog's event, and returns once the thread with that id waits in it.
func (w *World) Dialog(event Object, id string, args ...string) *RunningHook {
	w.T.Helper()
	earlier := w.hookOf(id)
	h := w.StartHook(event, args...)
	Eventually(w.T, id+" to be posted", func() bool {
		hook := w.hookOf(id)
		return hook != "" && hook != earlier
	})
	return h
}

// hookOf returns the id of the hook that a thread waits in, or "".
func (w *World) hookOf(id string) string {
	t := w.Snapshot().Thread(state.ThreadID(id))
	if t == nil {
		return ""
	}
	return t.Dialog.Hook
}

const (
	PlanAsked      = "claude-PermissionRequest-ExitPlanMode"
	PlanRan        = "claude-PostToolUse-ExitPlanMode"
	QuestionsAsked = "claude-PermissionRequest-AskUserQuestion"
)

type ClaudeDecision struct {
	Behavior, Message string
	UpdatedInput      struct {
		Plan, PlanFilePath string
		Questions          []any
		Answers            map[string]string
		Annotations        map[string]struct{ Notes string }
	}
	UpdatedPermissions []map[string]string
}

func (h *RunningHook) Decision() ClaudeDecision {
	h.T.Helper()
	var out struct {
		HookSpecificOutput struct {
			HookEventName string
			Decision      ClaudeDecision
		}
	}
	if err := json.Unmarshal([]byte(h.Output()), &out); err != nil || out.HookSpecificOutput.HookEventName != "PermissionRequest" {
		h.T.Fatalf("%v in: %s%s", err, &h.Out, &h.Errors)
	}
	return out.HookSpecificOutput.Decision
}

// QuietWorld opens no view, and has Claude Code's server running, though never called.
func QuietWorld(t *testing.T) (*World, *Agent) {
	t.Parallel()
	w := NewWorld(t)
	w.Write(filepath.Join(w.Home, "config.toml"), "pane = 'off'\nweb = 'off'\n")
	return w, w.ClaudeIn("one")
}

func (w *World) ClaudeIn(conversation string) *Agent {
	cmd := w.Command("mcp")
	cmd.Env = append(slices.Clone(cmd.Env), "CLAUDE_CODE_SESSION_ID="+conversation)
	return w.AgentFrom("claude-code", cmd)
}

// UntilDoing waits for the project's one running agent to be at that, with a detail that holds the text, and returns it.
func (w *World) UntilDoing(want state.Doing, detail string) state.AgentStatus {
	w.T.Helper()
	var agents []state.AgentStatus
	if !poll(func() bool {
		agents = slices.DeleteFunc(w.Snapshot().Agents, func(a state.AgentStatus) bool { return a.State == state.AgentGone })
		return len(agents) == 1 && agents[0].Doing == want && strings.Contains(agents[0].Detail, detail)
	}) {
		w.T.Fatalf("want one agent that is %s, with %q; got %+v", want, detail, agents)
	}
	return agents[0]
}

// OwnThread returns the one thread that holds an agent's turns.
func (w *World) OwnThread() *state.Thread {
	w.T.Helper()
	own := slices.DeleteFunc(slices.Clone(w.Snapshot().Threads), func(t *state.Thread) bool { return !t.OfTurns() })
	if len(own) != 1 {
		w.T.Fatalf("%d threads hold turns:\n%s", len(own), w.Run("list"))
	}
	return own[0]
}

// Script makes a program. A shell writes it, since one that this process held open while a parallel test forked could not be run.
func (w *World) Script(path, script string) {
	w.T.Helper()
	Must(w.T, exec.Command("/bin/sh", "-c", `printf '#!/bin/sh\n%s\n' "$1" >"$0" && chmod 700 "$0"`, path, script).Run())
}
