package main

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// recorded returns an event that a real client sent, moved to this project and to the conversation "one".
// Pairs of fields replace its own.
func (w *world) recorded(name string, fields ...any) object {
	w.t.Helper()
	var event object
	must(w.t, json.Unmarshal([]byte(readFile(w.t, filepath.Join("testdata", "hooks", name+".json"))), &event))
	event["cwd"], event["session_id"] = w.project, "one"
	for pair := range slices.Chunk(fields, 2) {
		event[pair[0].(string)] = pair[1]
	}
	return event
}

// runningHook is a hook that may wait for the person.
type runningHook struct {
	t           *testing.T
	cmd         *exec.Cmd
	out, errors bytes.Buffer
	done        chan struct{}
}

func (w *world) startHook(event object, args ...string) *runningHook {
	w.t.Helper()
	input, err := json.Marshal(event)
	must(w.t, err)
	h := &runningHook{t: w.t, cmd: w.command(append([]string{"hook"}, args...)...), done: make(chan struct{})}
	h.cmd.Stdin, h.cmd.Stdout, h.cmd.Stderr = bytes.NewReader(input), &h.out, &h.errors
	must(w.t, h.cmd.Start())
	go func() { _ = h.cmd.Wait(); close(h.done) }()
	w.t.Cleanup(func() { _ = h.cmd.Process.Kill(); <-h.done })
	return h
}

// output waits for the hook to end, and returns what it printed.
func (h *runningHook) output() string {
	h.t.Helper()
	select {
	case <-h.done:
	case <-time.After(patience):
		h.t.Fatal("the hook did not end")
	}
	return h.out.String()
}

func (h *runningHook) endsSilently() {
	h.t.Helper()
	if out := h.output(); out != "" || h.cmd.ProcessState.ExitCode() != 0 {
		h.t.Fatalf("exit %d, and said: %s%s", h.cmd.ProcessState.ExitCode(), out, &h.errors)
	}
}

func (h *runningHook) stillWaits() {
	h.t.Helper()
	select {
	case <-h.done:
		h.t.Fatalf("the hook ended: %s%s", &h.out, &h.errors)
	case <-time.After(400 * time.Millisecond):
	}
}

// untilWaiting returns once the hook is the one that may wake the only agent, and has stayed so for a moment.
func (w *world) untilWaiting(h *runningHook) {
	w.t.Helper()
	store := state.NewStore(w.home)
	eventually(w.t, "the hook to wait", func() bool {
		agents := store.Agents()
		return len(agents) == 1 && store.Hooks(agents[0].ID).Waiter == h.cmd.Process.Pid
	})
	h.stillWaits()
}

func (h *runningHook) terminate() {
	h.t.Helper()
	must(h.t, h.cmd.Process.Signal(syscall.SIGTERM))
	h.endsSilently()
}

// dialog starts a hook on a dialog's event, and returns once the thread with that id waits in it.
func (w *world) dialog(event object, id string, args ...string) *runningHook {
	w.t.Helper()
	h := w.startHook(event, args...)
	eventually(w.t, id+" to be posted", func() bool {
		out, _ := w.try("show", id, "--json")
		return bytes.Contains([]byte(out), []byte(`"hook"`))
	})
	return h
}
