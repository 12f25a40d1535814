package tui_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

const inNewWindow = `tmux new-window -d -n mine "$YOURCALL_COMMAND"`

func setPaneCommand(w *World, script string) {
	w.Write(filepath.Join(w.Home, "config.toml"), "web = 'off'\npane_command = '''"+script+"'''\n")
}

func TestPaneCommandComesFirstAndNoPathBecomesCode(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	w.Project = filepath.Join(filepath.Dir(w.Project), `it's "a" $(cd;touch ran) `+"`cd;touch ran`; x\\")
	Must(t, os.Mkdir(w.Project, 0o700))
	setPaneCommand(w, `echo noise; printf '%s\n' "$YOURCALL_DIR" "$PWD" >~/where; `+inNewWindow)
	tm := w.Terminal(120, 30)
	a, agentPane := tm.Agent("codex", "HOME", "PATH") // So tmux finds its server only by the client's variables.

	Contains(t, a.Call("post_threads", `{"threads":[{"title":"Missing index","quick_replies":["Fix"]}]}`), "A pane is open")
	tm.See("mine", "Missing index")
	tm.Keys("mine", "1", "s")
	Contains(t, a.Call("wait_for_feedback", Object{}), "[User replied 'Fix' via terminal]")
	a.Call("post_threads", `{"threads":"One more"}`)
	tm.See("mine", "One more")

	if windows := tm.Tmux("list-windows", "-F", "#W"); strings.Count(windows, "mine") != 1 || len(tm.PanesBeside(agentPane)) > 0 {
		t.Fatalf("a second pane opened. The windows are:\n%s", windows)
	}
	if where, _ := os.ReadFile(filepath.Join(w.UserDir, "where")); string(where) != strings.Repeat(w.Project+"\n", 2) {
		t.Fatalf("the command was told and ran in:\n%s", where)
	}
	if _, err := os.Stat(filepath.Join(w.UserDir, "ran")); err == nil {
		t.Fatal("part of the path was run")
	}
}

func TestAfterAPaneCommandThatOpensNothingTheUsualWayFollowsAndDoctorSaysWhy(t *testing.T) {
	t.Parallel()
	for script, why := range map[string]string{
		"echo no such socket >&2; exit 3": "pane_command failed with exit status 3: no such socket.",
		`sh -c "$YOURCALL_COMMAND"`:       "pane_command failed with exit status",
		"echo $$ >~/pid; exec sleep 600":  "pane_command ran, but no pane appeared in 5 seconds.",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			w := NewWorld(t)
			setPaneCommand(w, script)
			tm := w.Terminal(120, 30)
			a, agentPane := tm.Agent("claude-code")
			Contains(t, a.Call("post_threads", OneFinding), "A pane is open")
			tm.See(tm.OnlyPaneBeside(agentPane), "Missing index")
			if written, err := os.ReadFile(filepath.Join(w.UserDir, "pid")); err == nil {
				pid, _ := strconv.Atoi(strings.TrimSpace(string(written)))
				Eventually(t, "the command that hangs to be ended", func() bool { return !Running(pid) })
			}
			w.Env = append(w.Env, "YOURCALL_PANE=auto")
			Contains(t, w.Faults(), "✗ pane         "+why)
		})
	}
}

func TestDoctorNamesAPaneCommandThatFailsOnlyForAgents(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	setPaneCommand(w, `test -n "$TMUX_TMPDIR" || { echo no terminal; exit 1; }; tmux -L test new-window -d "$YOURCALL_COMMAND"`)
	tm := w.Terminal(120, 30)
	w.Env = append(w.Env, "YOURCALL_PANE=auto", "TMUX_TMPDIR="+tm.Dir)
	Contains(t, w.Run("doctor"), "✓ pane         pane_command opened one")

	outside := w.Relayed("codex", func(command []string) {
		cmd := w.Command()
		cmd.Path, cmd.Args = "/usr/bin/env", append([]string{"env", "TMUX_TMPDIR="}, command...)
		background(w, cmd)
	})
	outside.Call("post_threads", OneFinding)
	Contains(t, w.Run("doctor"), "! pane ", "when an agent last needed one, pane_command failed with exit status 1: no terminal.")
}

func TestAWindowOfPaneCommandsOutlivesTheAgent(t *testing.T) {
	t.Parallel()
	ifInstalled(t, "kitty")
	w := awkwardWorld(t)
	desktop(w)
	w.Write(filepath.Join(w.UserDir, ".config/kitty/kitty.conf"), "allow_remote_control socket-only\nupdate_check_interval 0\n")
	setPaneCommand(w, `exec kitty --listen-on "unix:$HOME/k" sh -c "exec $YOURCALL_COMMAND"`)
	tm := w.Terminal(120, 30)
	a, agentPane := tm.Agent("claude-code")
	a.Call("post_threads", OneFinding)
	if len(tm.PanesBeside(agentPane)) > 0 {
		t.Skip("skipped: kitty took over five seconds to start")
	}
	view := state.NewStore(w.Home).Viewers(w.Project)[0]
	t.Cleanup(func() { _ = syscall.Kill(view.PID, syscall.SIGTERM) })

	tm.Tmux("kill-pane", "-t", agentPane)
	w.Run("reply", "T1", "--text", "Add it tomorrow")
	Eventually(t, "the window to go on", func() bool {
		return strings.Contains(other(w, "kitty", "@", "--to", "unix:"+w.UserDir+"/k", "get-text"), "Add it tomorrow")
	})
}
