package main

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui"
)

// attach puts a client on a tmux session, as the person's terminal would be, and returns the function that detaches it.
func (tm *terminal) attach(session string) (detach func()) {
	t := tm.w.t
	t.Helper()
	attached := func() bool { return tm.tmux("list-clients", "-t", session) != "" }
	cmd := tm.command("attach-session", "-t", session)
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 160, Rows: 40})
	must(t, err)
	go func() {
		_, _ = io.Copy(io.Discard, tty)
	}()
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait(); tty.Close() })
	eventually(t, "a client to attach", attached)
	return func() {
		tm.tmux("detach-client", "-s", session)
		eventually(t, "the client to detach", func() bool { return !attached() })
	}
}

// aside runs a command in a second tmux session on the same server.
func (tm *terminal) aside(command ...string) {
	tm.w.t.Helper()
	tm.tmux(append([]string{"new-session", "-d", "-s", "aside", "--", "env"}, command...)...)
}

func (w *world) untilViews(n int) []state.Viewer {
	w.t.Helper()
	var views []state.Viewer
	eventually(w.t, strconv.Itoa(n)+" views", func() bool {
		views = state.NewStore(w.home).Viewers(w.project)
		return len(views) == n
	})
	return views
}

func untilStopped(t *testing.T, pid int) {
	t.Helper()
	eventually(t, "the process to stop", func() bool { return !tui.InSight(state.Viewer{PID: pid}, 0) })
}

func TestCtrlZIsIgnoredInAPaneThatNoShellCanResume(t *testing.T) {
	t.Parallel()
	tm := newWorld(t).terminal(120, 30)
	a, agentPane := tm.agent("claude-code")
	a.call("post_threads", oneFinding)
	pane := tm.onlyPaneBeside(agentPane)
	tm.see(pane, "Missing index")
	tm.keys(pane, "C-z")
	a.call("post_threads", `{"threads":"After the key"}`)
	tm.see(pane, "After the key")
	tm.keys(pane, "q")
	tm.w.untilViews(0)
}

func TestAPaneSuspendedInAShellIsNoViewUntilItIsResumed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(120, 30)
	a, agentPane := tm.agent("claude-code")
	tm.keys("%0", binary, "Enter")
	view := w.untilViews(1)[0]
	a.call("post_threads", oneFinding)
	tm.see("%0", "Missing index")
	tm.keys("%0", "C-z")
	untilStopped(t, view.PID)

	contains(t, a.call("post_threads", `{"threads":"While it is stopped"}`), "A pane is open beside you.")
	opened := tm.onlyPaneBeside(agentPane)
	tm.see(opened, "While it is stopped")
	tm.keys(opened, "q")
	w.untilViews(1)

	tm.keys("%0", "fg", "Enter")
	tm.see("%0", "While it is stopped")
	lacks(t, a.call("post_threads", `{"threads":"Resumed"}`), "A pane is open", "No view")
}

func TestAPaneInAnotherTmuxSessionCountsOnlyWhileThatIsAttached(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(120, 30)
	a, agentPane := tm.agent("claude-code")
	outside := w.agent("codex")
	tm.aside(binary)
	w.untilViews(1)

	detach := tm.attach("aside")
	lacks(t, a.call("post_threads", oneFinding)+outside.call("post_threads", `{"threads":"B"}`), "A pane is open", "No view")

	detach()
	contains(t, outside.call("post_threads", `{"threads":"C","wait":true}`), "No view is open", "Not waiting")
	contains(t, a.call("post_threads", `{"threads":"D"}`), "A pane is open beside you.")
	// The agent's own session is detached too, and its pane counts all the same.
	lacks(t, a.call("post_threads", `{"threads":"The last"}`), "A pane is open", "No view")
	tm.see(tm.onlyPaneBeside(agentPane), "The last")
}

func TestAPaneInAPopupCounts(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(120, 30)
	tm.aside("/bin/sh")
	tm.attach("aside")
	// It has the id of a pane that is out of sight, as it does when tmux was started inside tmux.
	popup := tm.command("display-popup", "-t", "aside", "-d", w.project, "-E", "TMUX_PANE=%0 "+binary)
	must(t, popup.Start())
	view := w.untilViews(1)[0]
	lacks(t, w.agent("codex").call("post_threads", oneFinding), "No view")
	must(t, syscall.Kill(view.PID, syscall.SIGTERM))
	_ = popup.Wait()
}

func TestAProjectThatIsRenamedDeletedOrNotUTF8GetsOnePaneAtOnce(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		dir    string
		change func(project string) error
	}{
		"renamed":   {"api", func(p string) error { return os.Rename(p, p+"-new") }},
		"deleted":   {"api", os.Remove},
		"not UTF-8": {"caf\xe9", func(string) error { return nil }},
		"both":      {"caf\xe9", os.Remove},
		"a link to its new name": {"api", func(p string) error {
			if err := os.Rename(p, p+"-new"); err != nil {
				return err
			}
			return os.Symlink(p+"-new", p)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			project := filepath.Join(w.project, c.dir)
			if err := os.Mkdir(project, 0o700); err != nil {
				t.Skipf("skipped: %v", err)
			}
			w.env = append(w.env, "YOURCALL_DIR="+project)
			tm := w.terminal(120, 30)
			a, agentPane := tm.agent("claude-code")
			a.poll()
			must(t, c.change(project))
			contains(t, a.call("post_threads", oneFinding), "A pane is open beside you.")
			lacks(t, a.call("post_threads", `{"threads":"Second"}`), "pane", "No view")
			pane := tm.onlyPaneBeside(agentPane)
			tm.see(pane, "Missing index", "Second")
			w.run("reply", "T2", "--text", "Heard", "--dir", "/", "--session", state.NewStore(w.home).List(false)[0].ID)
			tm.see(pane, "WAITING")
			contains(t, a.poll(), "Heard")
		})
	}
}

func TestAPaneThatCannotStartIsReportedAtOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(120, 30)
	a, _ := tm.agent("claude-code")
	tm.tmux("set-environment", "-g", "GOMEMLIMIT", "nonsense") // No Go program starts with that.
	began := time.Now()
	contains(t, a.call("post_threads", oneFinding), "A pane could not be opened", "No view is open")
	if took := time.Since(began); took > 9*time.Second {
		t.Fatalf("the post waited out the %v that a slow pane is given", took)
	}
}

func TestADirectorysNameCannotStyleTmuxsBar(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	project := filepath.Join(w.project, "#[bg=red]C#")
	must(t, os.Mkdir(project, 0o700))
	tm := w.terminal(120, 30)
	pane := tm.start(binary, "--dir", project)
	eventually(t, "the title, as text", func() bool {
		return strings.HasPrefix(tm.tmux("display-message", "-p", "-t", pane, "#{pane_title}"), "♯[bg=red]C#")
	})
}
