package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// terminal is a private tmux server. Its first pane, %0, runs a shell.
type terminal struct {
	w   *world
	dir string
}

func (w *world) terminal(width, height int) *terminal {
	w.t.Helper()
	need(w.t, "tmux")
	dir, err := os.MkdirTemp("/tmp", "yc") // Short: a socket's path has a limit.
	must(w.t, err)
	tm := &terminal{w, dir}
	w.t.Cleanup(tm.close)
	tm.tmux("-f", os.DevNull, "new-session", "-d", "-x", strconv.Itoa(width), "-y", strconv.Itoa(height), "/bin/sh")
	return tm
}

func (tm *terminal) command(args ...string) *exec.Cmd {
	cmd := exec.Command("tmux", append([]string{"-u", "-L", "test"}, args...)...)
	cmd.Dir, cmd.Env = tm.w.project, append(slices.Clone(tm.w.env), "TMUX_TMPDIR="+tm.dir)
	return cmd
}

func (tm *terminal) tmux(args ...string) string {
	tm.w.t.Helper()
	out, err := tm.command(args...).CombinedOutput()
	if err != nil {
		tm.w.t.Fatalf("tmux %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimRight(string(out), "\n")
}

// close waits for the panes' programs, which may still write to the home as they end.
func (tm *terminal) close() {
	pids, _ := tm.command("list-panes", "-a", "-F", "#{pane_pid}").Output()
	_ = tm.command("kill-server").Run()
	for _, field := range strings.Fields(string(pids)) {
		pid, _ := strconv.Atoi(field)
		for deadline := time.Now().Add(patience); running(pid) && time.Now().Before(deadline); {
			time.Sleep(5 * time.Millisecond)
		}
	}
	os.RemoveAll(tm.dir)
}

// running counts a zombie as ended: in a container nothing may reap it.
func running(pid int) bool {
	if runtime.GOOS == "darwin" {
		status, err := exec.Command("/bin/ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
		return err == nil && !strings.Contains(string(status), "Z")
	}
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

// start runs a program in a new window, and returns its pane.
func (tm *terminal) start(command ...string) string {
	tm.w.t.Helper()
	return tm.tmux(append([]string{"new-window", "-P", "-F", "#{pane_id}", "--", "env"}, command...)...)
}

func (tm *terminal) keys(pane string, keys ...string) {
	tm.w.t.Helper()
	tm.tmux(append([]string{"send-keys", "-t", pane}, keys...)...)
}

func (tm *terminal) screen(pane string) string {
	tm.w.t.Helper()
	return tm.tmux("capture-pane", "-p", "-t", pane)
}

// see waits until the pane shows every text, and returns the screen.
func (tm *terminal) see(pane string, texts ...string) string {
	tm.w.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		screen := tm.screen(pane)
		if !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) }) {
			return screen
		}
		if time.Now().After(deadline) {
			contains(tm.w.t, screen, texts...)
		}
	}
}

// panesBeside returns the other panes of a pane's window.
func (tm *terminal) panesBeside(pane string) []string {
	tm.w.t.Helper()
	return slices.DeleteFunc(strings.Fields(tm.tmux("list-panes", "-t", pane, "-F", "#{pane_id}")), func(p string) bool { return p == pane })
}

// agent starts `yourcall mcp` in a new window, under a stand-in for the client
// that passes it only the variables named in pass, or all for none.
func (tm *terminal) agent(client string, pass ...string) (a *agent, pane string) {
	t := tm.w.t
	t.Helper()
	socket := filepath.Join(tm.dir, "agent"+strconv.FormatInt(time.Now().UnixNano(), 36))
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	must(t, err)
	defer listener.Close()
	self, err := os.Executable()
	must(t, err)
	pane = tm.start("TEST_ROLE=relay", "TEST_SOCKET="+socket, "TEST_PASS="+strings.Join(pass, " "), "YOURCALL_BINARY="+binary, "YOURCALL_PANE=auto", self)
	must(t, listener.SetDeadline(time.Now().Add(patience)))
	conn, err := listener.Accept()
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	a = &agent{t: t, in: conn}
	a.connect(client, conn)
	return a, pane
}

// relay is the test binary as that stand-in: it joins the server to the test's socket.
func relay() int {
	conn, err := net.Dial("unix", os.Getenv("TEST_SOCKET"))
	if err != nil {
		return 1
	}
	file, err := conn.(*net.UnixConn).File()
	if err != nil {
		return 1
	}
	cmd := exec.Command(binary, "mcp")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = file, file, os.Stderr
	for _, name := range strings.Fields(os.Getenv("TEST_PASS")) {
		cmd.Env = append(cmd.Env, name+"="+os.Getenv(name))
	}
	if cmd.Run() != nil {
		return 1
	}
	return 0
}
