package tui_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// atThePrompt starts a client from the shell in %0, as a person would. Its terminal echoes what is typed.
func atThePrompt(tm *Terminal, client string) *Agent {
	return tm.W.Relayed(client, func(command []string) {
		tm.Keys("%0", "clear; '"+strings.Join(command, "' '")+"'", "Enter")
	})
}

func TestWTypesOneLineForAnIdleAgentOnlyWhileItIsInTheForeground(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(200, 30)
	a := atThePrompt(tm, "codex")
	a.Call("post_threads", `{"threads":[{"title":"Run $(touch it)?","quick_replies":["'; touch it"]}]}`)
	pane := tm.OnlyPaneBeside("%0")
	tm.See(pane, "touch it")
	tm.Keys(pane, "w")
	tm.See(pane, "Nothing is waiting for codex")

	// The send leaves nothing to answer, so the focus goes back.
	store := state.NewStore(w.Home)
	server := store.Agents()[0]
	Must(t, store.UpdateHooks(server.ID, func(h *state.Hooks) { h.Idle, h.At = true, time.Now() }))
	tm.Tmux("select-pane", "-t", pane)
	tm.Keys(pane, "1", "s")
	Eventually(t, "the focus to go back", func() bool { return focused(tm) == "%0" })
	tm.See(pane, "idle", "w wake")

	tm.Keys("%0", "C-z")
	tm.See("%0", "Stopped")
	tm.Keys(pane, "w")
	tm.See(pane, "Nothing was typed")
	tm.Keys("%0", "clear; fg", "Enter")
	a.Request("ping", Object{})
	Lacks(t, tm.Screen("%0"), "User")

	const halfTyped = "also"
	tm.Keys("%0", halfTyped)
	tm.Keys(pane, "w")
	const line = "[User left feedback in yourcall, about T1] Call wait_for_feedback."
	Lacks(t, tm.See("%0", halfTyped+" "+line), "touch")
	if x := tm.Tmux("display", "-p", "-t", "%0", "#{cursor_x}"); x != strconv.Itoa(len(halfTyped+" "+line+" ")) {
		t.Fatalf("the cursor is in column %s, so Enter was pressed", x)
	}
	if buffers := tm.Tmux("list-buffers"); buffers != "" {
		t.Fatalf("left the buffers %s", buffers)
	}
	Lacks(t, a.Poll(), "(repeat)")
}

func TestInjectTypesNoticesAsIdsAndOnlyWhenAskedTo(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(200, 30)
	w.Write(filepath.Join(w.Home, "config.toml"), "pane = 'off'\nweb = 'off'\n")
	plain, plainPane := tm.Agent("gemini", "HOME", "PATH")
	plain.Call("post_threads", TwoSecrets)
	w.Write(filepath.Join(w.Home, "config.toml"), "pane = 'off'\nweb = 'off'\ninject = true\n")
	tm.Keys("%0", `printf '\033[?2004h'`, "Enter") // As agents do, it asks for pastes to be marked.
	a := atThePrompt(tm, "codex")
	a.Call("post_threads", `{"threads":[{"title":"Which?","options":["Secret $(one)","Secret two"]}]}`)

	w.Run("eliminate", "T1.1")
	w.Run("eliminate", "T3.2", "--reason", "Secret reason")
	tm.See("%0", "[200~ [User eliminated T3.2 via cli] ^[[201~")
	w.Run("note", "Secret note")
	screen := tm.See("%0", "[User added a note via cli]")
	Lacks(t, screen, "Secret", "T1")
	if strings.Count(screen, "T3.2") != 1 {
		t.Fatalf("a notice was typed twice:\n%s", screen)
	}
	Lacks(t, tm.Screen(plainPane), "User")
	Contains(t, a.Poll(), "> Secret reason")
}

func TestThePaneOpensAfterAnUpgradeRemovedTheServersFile(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(160, 30)
	old, link := filepath.Join(t.TempDir(), "old"), filepath.Join(t.TempDir(), "yourcall")
	Must(t, exec.Command("cp", Binary(), old).Run())
	Must(t, os.Symlink(old, link))
	a := w.Relayed("codex", func(command []string) {
		tm.Keys("%0", strings.Replace("'"+strings.Join(command, "' '")+"'", "="+Binary(), "="+link, 1), "Enter")
	})
	Must(t, errors.Join(os.Remove(old), os.Remove(link), os.Symlink(Binary(), link)))
	a.Call("post_threads", TwoSecrets)
	tm.See(tm.OnlyPaneBeside("%0"), "Secret title")
}

func TestInjectTypesNothingThatAHookWillTell(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Write(filepath.Join(w.Home, "config.toml"), "pane = 'off'\nweb = 'off'\ninject = true\n")
	tm := w.Terminal(200, 30)
	a := atThePrompt(tm, "claude-code")
	a.Call("post_threads", TwoSecrets)
	store := state.NewStore(w.Home)
	Must(t, store.UpdateHooks(store.Agents()[0].ID, func(h *state.Hooks) { h.Wakeable = true }))
	w.Run("reply", "T2", "--text", "Yes")
	a.Poll()
	w.Run("eliminate", "T1.1") // That wakes nobody, so it is typed.
	Lacks(t, tm.See("%0", "[User eliminated T1.1"), "T2")
}
