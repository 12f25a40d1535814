package harness

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/host"
)

// Terminal is a private tmux server. Its first pane, %0, runs a shell.
type Terminal struct {
	W   *World
	Dir string
}

func (w *World) Terminal(width, height int) *Terminal {
	w.T.Helper()
	Need(w.T, "tmux")
	dir, err := os.MkdirTemp("/tmp", "yc") // Short: a socket's path has a limit.
	Must(w.T, err)
	tm := &Terminal{w, dir}
	w.T.Cleanup(tm.close)
	tm.Tmux("-f", os.DevNull, "new-session", "-d", "-x", strconv.Itoa(width), "-y", strconv.Itoa(height), "/bin/sh")
	return tm
}

func (tm *Terminal) Command(args ...string) *exec.Cmd {
	cmd := exec.Command("tmux", append([]string{"-u", "-L", "test"}, args...)...)
	cmd.Dir, cmd.Env = tm.W.Project, append(slices.Clone(tm.W.Env), "TMUX_TMPDIR="+tm.Dir)
	return cmd
}

func (tm *Terminal) Tmux(args ...string) string {
	tm.W.T.Helper()
	out, err := tm.Command(args...).CombinedOutput()
	if err != nil {
		tm.W.T.Fatalf("tmux %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimRight(string(out), "\n")
}

// close waits for the panes' programs, which may still write to the home as they end.
func (tm *Terminal) close() {
	pids, _ := tm.Command("list-panes", "-a", "-F", "#{pane_pid}").Output()
	_ = tm.Command("kill-server").Run()
	for _, field := range strings.Fields(string(pids)) {
		pid, _ := strconv.Atoi(field)
		poll(func() bool { return !Running(pid) })
	}
	os.RemoveAll(tm.Dir)
}

// Running counts a zombie as ended: in a container nothing may reap it.
func Running(pid int) bool {
	if runtime.GOOS == "darwin" {
		status, err := exec.Command("/bin/ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
		return err == nil && !strings.Contains(string(status), "Z")
	}
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

// Start runs a program in a new window, and returns its pane.
func (tm *Terminal) Start(command ...string) string {
	tm.W.T.Helper()
	return tm.Tmux(append([]string{"new-window", "-P", "-F", "#{pane_id}", "--", "env"}, command...)...)
}

func (tm *Terminal) Keys(pane string, keys ...string) {
	tm.W.T.Helper()
	tm.Tmux(append([]string{"send-keys", "-t", pane}, keys...)...)
}

func (tm *Terminal) Screen(pane string) string {
	tm.W.T.Helper()
	return tm.Tmux("capture-pane", "-p", "-t", pane)
}

// See waits until the pane shows every text, and returns the screen.
func (tm *Terminal) See(pane string, texts ...string) string {
	tm.W.T.Helper()
	var screen string
	poll(func() bool {
		screen = tm.Screen(pane)
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
	Contains(tm.W.T, screen, texts...)
	return screen
}

// PanesBeside returns the other panes of a pane's window.
func (tm *Terminal) PanesBeside(pane string) []string {
	tm.W.T.Helper()
	return slices.DeleteFunc(strings.Fields(tm.Tmux("list-panes", "-t", pane, "-F", "#{pane_id}")), func(p string) bool { return p == pane })
}

// Agent starts `yourcall mcp` in a new window, under a stand-in for the client
// that passes it only the variables named in pass, or all for none.
func (tm *Terminal) Agent(client string, pass ...string) (a *Agent, pane string) {
	tm.W.T.Helper()
	a = tm.W.relayed(client, pass, func(command []string) { pane = tm.Start(append([]string{"YOURCALL_PANE=auto"}, command...)...) })
	return a, pane
}

func UntilStopped(t *testing.T, pid int) {
	t.Helper()
	Eventually(t, "the process to stop", func() bool { return !host.InSight(state.Viewer{PID: pid}, 0) })
}

// OnlyPaneBeside returns the one pane that has opened beside the agent's.
func (tm *Terminal) OnlyPaneBeside(agentPane string) string {
	tm.W.T.Helper()
	panes := tm.PanesBeside(agentPane)
	if len(panes) != 1 {
		tm.W.T.Fatalf("beside the agent are the panes %v", panes)
	}
	return panes[0]
}
