package main

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// relayed has start run a stand-in client, which passes its server only HOME and PATH.
func (w *world) relayed(client string, start func(command []string)) *agent {
	t := w.t
	t.Helper()
	socket := filepath.Join(shortDir(t), "agent")
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	must(t, err)
	defer listener.Close()
	self, err := os.Executable()
	must(t, err)
	start([]string{"env", "TEST_ROLE=relay", "TEST_SOCKET=" + socket, "TEST_PASS=HOME PATH", "YOURCALL_BINARY=" + binary, self})
	must(t, listener.SetDeadline(time.Now().Add(2*patience)))
	conn, err := listener.Accept()
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	a := &agent{t: t, in: conn}
	a.connect(client, conn)
	return a
}

// shortDir is a temporary directory that is short enough for sockets.
func shortDir(t *testing.T) string {
	dir, err := os.MkdirTemp("/tmp", "yc")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// atThePrompt starts a client from the shell in %0, as a person would. Its terminal echoes what is typed.
func (tm *terminal) atThePrompt(client string) *agent {
	return tm.w.relayed(client, func(command []string) {
		tm.keys("%0", "clear; '"+strings.Join(command, "' '")+"'", "Enter")
	})
}

func TestWTypesOneLineForAnIdleAgentOnlyWhileItIsInTheForeground(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(200, 30)
	a := tm.atThePrompt("codex")
	a.call("post_threads", `{"threads":[{"title":"Run $(touch it)?","quick_replies":["'; touch it"]}]}`)
	pane := tm.onlyPaneBeside("%0")
	tm.see(pane, "touch it")
	tm.keys(pane, "w")
	tm.see(pane, "Nothing is waiting for codex")

	// The send leaves nothing to answer, so the focus goes back.
	store := state.NewStore(w.home)
	server := store.Agents()[0]
	must(t, store.UpdateHooks(server.ID, func(h *state.Hooks) { h.Idle, h.At = true, time.Now() }))
	tm.tmux("select-pane", "-t", pane)
	tm.keys(pane, "1", "s")
	eventually(t, "the focus to go back", func() bool { return tm.focused() == "%0" })
	tm.see(pane, "idle", "w wake")

	tm.keys("%0", "C-z")
	tm.see("%0", "Stopped")
	tm.keys(pane, "w")
	tm.see(pane, "Nothing was typed")
	tm.keys("%0", "clear; fg", "Enter")
	a.request("ping", object{})
	lacks(t, tm.screen("%0"), "User")

	const halfTyped = "also"
	tm.keys("%0", halfTyped)
	tm.keys(pane, "w")
	const line = "[User left feedback in yourcall, about T1] Call wait_for_feedback."
	lacks(t, tm.see("%0", halfTyped+" "+line), "touch")
	if x := tm.tmux("display", "-p", "-t", "%0", "#{cursor_x}"); x != strconv.Itoa(len(halfTyped+" "+line+" ")) {
		t.Fatalf("the cursor is in column %s, so Enter was pressed", x)
	}
	if buffers := tm.tmux("list-buffers"); buffers != "" {
		t.Fatalf("left the buffers %s", buffers)
	}
	lacks(t, a.poll(), "(repeat)")
}

func TestInjectTypesNoticesAsIdsAndOnlyWhenAskedTo(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(200, 30)
	w.write(filepath.Join(w.home, "config.toml"), "pane = 'off'\nweb = 'off'\n")
	plain, plainPane := tm.agent("gemini", "HOME", "PATH")
	plain.call("post_threads", twoSecrets)
	w.write(filepath.Join(w.home, "config.toml"), "pane = 'off'\nweb = 'off'\ninject = true\n")
	tm.keys("%0", `printf '\033[?2004h'`, "Enter") // As agents do, it asks for pastes to be marked.
	a := tm.atThePrompt("codex")
	a.call("post_threads", `{"threads":[{"title":"Which?","options":["Secret $(one)","Secret two"]}]}`)

	w.run("eliminate", "T1.1")
	w.run("eliminate", "T3.2", "--reason", "Secret reason")
	tm.see("%0", "[200~ [User eliminated T3.2 via cli] ^[[201~")
	w.run("note", "Secret note")
	screen := tm.see("%0", "[User added a note via cli]")
	lacks(t, screen, "Secret", "T1")
	if strings.Count(screen, "T3.2") != 1 {
		t.Fatalf("a notice was typed twice:\n%s", screen)
	}
	lacks(t, tm.screen(plainPane), "User")
	contains(t, a.poll(), "> Secret reason")
}

func TestAKilledServerThatNeverCalledIsSweptAway(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.agent("codex").kill()
	asker := w.agent("codex")
	asker.call("post_threads", twoSecrets)
	asker.kill()
	files := func() []string { names, _ := filepath.Glob(filepath.Join(w.home, "run", "agents", "*")); return names }
	if len(files()) != 2 {
		t.Fatalf("present: %v", files())
	}
	for _, path := range files() {
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	w.agent("gemini")
	if left := files(); len(left) != 2 || !strings.Contains(strings.Join(left, " "), w.snapshot().Askers[0].ID) {
		t.Fatalf("want the asker and the new agent, got %v", left)
	}
}

func TestThePaneOpensAfterAnUpgradeRemovedTheServersFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(160, 30)
	old, link := filepath.Join(t.TempDir(), "old"), filepath.Join(t.TempDir(), "yourcall")
	must(t, exec.Command("cp", binary, old).Run())
	must(t, os.Symlink(old, link))
	a := w.relayed("codex", func(command []string) {
		tm.keys("%0", strings.Replace("'"+strings.Join(command, "' '")+"'", "="+binary, "="+link, 1), "Enter")
	})
	must(t, errors.Join(os.Remove(old), os.Remove(link), os.Symlink(binary, link)))
	a.call("post_threads", twoSecrets)
	tm.see(tm.onlyPaneBeside("%0"), "Secret title")
}

func TestInjectTypesNothingThatAHookWillTell(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(filepath.Join(w.home, "config.toml"), "pane = 'off'\nweb = 'off'\ninject = true\n")
	tm := w.terminal(200, 30)
	a := tm.atThePrompt("claude-code")
	a.call("post_threads", twoSecrets)
	store := state.NewStore(w.home)
	must(t, store.UpdateHooks(store.Agents()[0].ID, func(h *state.Hooks) { h.Wakeable = true }))
	w.run("reply", "T2", "--text", "Yes")
	a.poll()
	w.run("eliminate", "T1.1") // That wakes nobody, so it is typed.
	lacks(t, tm.see("%0", "[User eliminated T1.1"), "T2")
}
