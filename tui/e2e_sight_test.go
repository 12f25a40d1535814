package tui_test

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

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// attach puts a client on a tmux session, as the person's terminal would be, and returns the function that detaches it.
func attach(tm *Terminal, session string) (detach func()) {
	t := tm.W.T
	t.Helper()
	attached := func() bool { return tm.Tmux("list-clients", "-t", session) != "" }
	cmd := tm.Command("attach-session", "-t", session)
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 160, Rows: 40})
	Must(t, err)
	go func() {
		_, _ = io.Copy(io.Discard, tty)
	}()
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait(); tty.Close() })
	Eventually(t, "a client to attach", attached)
	return func() {
		tm.Tmux("detach-client", "-s", session)
		Eventually(t, "the client to detach", func() bool { return !attached() })
	}
}

// aside runs a command in a second tmux session on the same server.
func aside(tm *Terminal, command ...string) {
	tm.W.T.Helper()
	tm.Tmux(append([]string{"new-session", "-d", "-s", "aside", "--", "env"}, command...)...)
}

func untilViews(w *World, n int) []state.Viewer {
	w.T.Helper()
	var views []state.Viewer
	Eventually(w.T, strconv.Itoa(n)+" views", func() bool {
		views = state.NewStore(w.Home).Viewers(w.Project)
		return len(views) == n
	})
	return views
}

func TestCtrlZIsIgnoredInAPaneThatNoShellCanResume(t *testing.T) {
	t.Parallel()
	tm := NewWorld(t).Terminal(120, 30)
	a, agentPane := tm.Agent("claude-code")
	a.Call("post_threads", OneFinding)
	pane := tm.OnlyPaneBeside(agentPane)
	tm.See(pane, "Missing index")
	tm.Keys(pane, "C-z")
	a.Call("post_threads", `{"threads":"After the key"}`)
	tm.See(pane, "After the key")
	tm.Keys(pane, "q")
	untilViews(tm.W, 0)
}

func TestAPaneSuspendedInAShellIsNoViewUntilItIsResumed(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(120, 30)
	a, agentPane := tm.Agent("claude-code")
	tm.Keys("%0", Binary(), "Enter")
	view := untilViews(w, 1)[0]
	a.Call("post_threads", OneFinding)
	tm.See("%0", "Missing index")
	tm.Keys("%0", "C-z")
	UntilStopped(t, view.PID)

	Contains(t, a.Call("post_threads", `{"threads":"While it is stopped"}`), "A pane is open beside you.")
	opened := tm.OnlyPaneBeside(agentPane)
	tm.See(opened, "While it is stopped")
	tm.Keys(opened, "q")
	untilViews(w, 1)

	tm.Keys("%0", "fg", "Enter")
	tm.See("%0", "While it is stopped")
	Lacks(t, a.Call("post_threads", `{"threads":"Resumed"}`), "A pane is open", "No view")
}

func TestAPaneInAnotherTmuxSessionCountsOnlyWhileThatIsAttached(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(120, 30)
	a, agentPane := tm.Agent("claude-code")
	outside := w.Agent("codex")
	aside(tm, Binary())
	untilViews(w, 1)

	detach := attach(tm, "aside")
	Lacks(t, a.Call("post_threads", OneFinding)+outside.Call("post_threads", `{"threads":"B"}`), "A pane is open", "No view")

	detach()
	Contains(t, outside.Call("post_threads", `{"threads":"C","wait":true}`), "No view is open", "Not waiting")
	Contains(t, a.Call("post_threads", `{"threads":"D"}`), "A pane is open beside you.")
	// The agent's own session is detached too, and its pane counts all the same.
	Lacks(t, a.Call("post_threads", `{"threads":"The last"}`), "A pane is open", "No view")
	tm.See(tm.OnlyPaneBeside(agentPane), "The last")
}

func TestAPaneInAPopupCounts(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(120, 30)
	aside(tm, "/bin/sh")
	attach(tm, "aside")
	// It has the id of a pane that is out of sight, as it does when tmux was started inside tmux.
	popup := tm.Command("display-popup", "-t", "aside", "-d", w.Project, "-E", "TMUX_PANE=%0 "+Binary())
	Must(t, popup.Start())
	view := untilViews(w, 1)[0]
	Lacks(t, w.Agent("codex").Call("post_threads", OneFinding), "No view")
	Must(t, syscall.Kill(view.PID, syscall.SIGTERM))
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
			w := NewWorld(t)
			project := filepath.Join(w.Project, c.dir)
			if err := os.Mkdir(project, 0o700); err != nil {
				t.Skipf("skipped: %v", err)
			}
			w.Env = append(w.Env, "YOURCALL_DIR="+project)
			tm := w.Terminal(120, 30)
			a, agentPane := tm.Agent("claude-code")
			a.Poll()
			Must(t, c.change(project))
			Contains(t, a.Call("post_threads", OneFinding), "A pane is open beside you.")
			Lacks(t, a.Call("post_threads", `{"threads":"Second"}`), "pane", "No view")
			pane := tm.OnlyPaneBeside(agentPane)
			tm.See(pane, "Missing index", "Second")
			w.Run("reply", "T2", "--text", "Heard", "--dir", "/", "--session", state.NewStore(w.Home).List(false)[0].ID)
			tm.See(pane, "WAITING")
			Contains(t, a.Poll(), "Heard")
		})
	}
}

func TestAPaneThatCannotStartIsReportedAtOnce(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(120, 30)
	a, _ := tm.Agent("claude-code")
	tm.Tmux("set-environment", "-g", "GOMEMLIMIT", "nonsense") // No Go program starts with that.
	began := time.Now()
	Contains(t, a.Call("post_threads", OneFinding), "A pane could not be opened", "No view is open")
	if took := time.Since(began); took > 9*time.Second {
		t.Fatalf("the post waited out the %v that a slow pane is given", took)
	}
}

func TestADirectorysNameCannotStyleTmuxsBar(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	project := filepath.Join(w.Project, "#[bg=red]C#")
	Must(t, os.Mkdir(project, 0o700))
	tm := w.Terminal(120, 30)
	pane := tm.Start(Binary(), "--dir", project)
	Eventually(t, "the title, as text", func() bool {
		return strings.HasPrefix(tm.Tmux("display-message", "-p", "-t", pane, "#{pane_title}"), "♯[bg=red]C#")
	})
}
