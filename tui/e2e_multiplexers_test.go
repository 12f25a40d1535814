package tui_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

func ifInstalled(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("skipped: %s is not installed", program)
		}
	}
}

// awkwardWorld has a project whose path a shell or a multiplexer could mangle.
func awkwardWorld(t *testing.T) *World {
	w := NewWorld(t)
	w.Project = filepath.Join(filepath.Dir(w.Project), `it's "a" $HOME; x`)
	Must(t, os.Mkdir(w.Project, 0o700))
	// The pane may still be saving as its terminal goes.
	t.Cleanup(func() {
		Eventually(t, "the pane to end", func() bool { return len(state.NewStore(w.Home).Viewers(w.Project)) == 0 })
	})
	return w
}

// other runs a program that is not yourcall in this world, and returns its output.
func other(w *World, name string, args ...string) string {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = w.Project, w.Env
	out, _ := cmd.CombinedOutput() // The callers wait for what they expect in it.
	return string(out)
}

// Zellij runs inside tmux here, so this also holds that the inner multiplexer gets the pane.
func TestThePaneOpensInZellij(t *testing.T) {
	t.Parallel()
	ifInstalled(t, "zellij")
	w := awkwardWorld(t)
	dir := ShortDir(t)
	w.Env = append(w.Env, "XDG_RUNTIME_DIR="+dir, "TMPDIR="+dir)
	w.Write(filepath.Join(dir, "config.kdl"), "show_startup_tips false\nshow_release_notes false\nsession_serialization false\n")
	tm := w.Terminal(160, 40)
	var screen string
	a := w.Relayed("codex", func(command []string) {
		layout := filepath.Join(dir, "layout.kdl")
		w.Write(layout, fmt.Sprintf("layout {\npane command=%q {\nargs \"%s\"\n}\n}\n", command[0], strings.Join(command[1:], `" "`)))
		t.Cleanup(func() { other(w, "zellij", "kill-session", "work") })
		screen = tm.Start("zellij", "--config", filepath.Join(dir, "config.kdl"), "--session", "work", "--new-session-with-layout", layout)
	})
	agentHasFocus := func() bool {
		return strings.Contains(other(w, "zellij", "--session", "work", "action", "list-clients"), "terminal_0")
	}
	// Zellij may drop a command that comes while it answers another.
	focusView := func() {
		Eventually(t, "the focus to move", func() bool {
			other(w, "zellij", "--session", "work", "action", "move-focus", "right")
			return strings.Contains(other(w, "zellij", "--session", "work", "action", "list-clients"), "terminal_1")
		})
	}
	Eventually(t, "Zellij to start", agentHasFocus)
	Contains(t, a.Call("post_threads", `{"threads":[{"title":"Missing index","quick_replies":["Fix"]}]}`), "A pane is open")
	tm.See(screen, "Missing index")
	if !agentHasFocus() || len(tm.PanesBeside(screen)) > 0 {
		t.Fatal("the pane took the focus, or opened in tmux")
	}
	focusView()
	tm.Keys(screen, "1", "s")
	Contains(t, a.Call("wait_for_feedback", Object{}), "[User replied 'Fix' via terminal]")
	Eventually(t, "the focus to go back", agentHasFocus)

	focusView()
	tm.Keys(screen, "z")
	tm.See(screen, "z shrink", strings.Repeat("─", 150))
	tm.Keys(screen, "t")
	Eventually(t, "t to go to the agent", agentHasFocus)
	Eventually(t, "both panes to show", func() bool { return strings.Contains(tm.Screen(screen), "││") })

	// From another tab it goes there too, or says why not and stays.
	second := filepath.Join(dir, "second.kdl")
	w.Write(second, fmt.Sprintf("layout {\npane command=\"env\" {\nargs \"YOURCALL_LABEL=second\" %q\n}\n}\n", Binary()))
	other(w, "zellij", "--session", "work", "action", "new-tab", "--layout", second, "--cwd", w.Project)
	tm.See(screen, "second ·", "Missing index")
	tm.Keys(screen, "t")
	Eventually(t, "t to answer", func() bool { return agentHasFocus() || strings.Contains(tm.Screen(screen), "another tab") })
}

// background runs a program until the test ends.
func background(w *World, cmd *exec.Cmd) {
	cmd.Dir, cmd.Env = w.Project, w.Env
	Must(w.T, cmd.Start())
	w.T.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
}

// desktop gives the world an X server of its own.
func desktop(w *World) {
	t := w.T
	OnlyOnLinux(t, "on macOS programs use the real desktop, and not an X server")
	ifInstalled(t, "Xvfb")
	x := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x800x24")
	out, err := x.StdoutPipe()
	Must(t, err)
	background(w, x)
	display, err := bufio.NewReader(out).ReadString('\n')
	Must(t, err)
	w.Env = append(w.Env, "DISPLAY=:"+strings.TrimSpace(display))
}

func TestACopyIsOnTheClipboardAfterThePaneHasClosed(t *testing.T) {
	t.Parallel()
	ifInstalled(t, "xclip")
	w := NewWorld(t)
	desktop(w)
	s := w.Seat(`{"threads":[{"title":"Café 日本","body":"Two."}]}`)
	s.See("Café").Keys("y").See("Copied T1.")
	s.Signal(syscall.SIGHUP)
	s.Tm.Tmux("kill-pane", "-a", "-t", "%0")
	if got := other(w, "xclip", "-selection", "clipboard", "-out"); got != "T1 Café 日本\n\nTwo." {
		t.Fatalf("the clipboard has %q", got)
	}
}

func TestThePaneOpensInKitty(t *testing.T) {
	t.Parallel()
	ifInstalled(t, "kitty")
	w := awkwardWorld(t)
	desktop(w)
	// The first two lines are the ones that the docs give.
	config := filepath.Join(w.UserDir, "kitty.conf")
	w.Write(config, "allow_remote_control socket-only\nlisten_on unix:${HOME}/.kitty-socket\n"+
		"enabled_layouts splits,stack\nupdate_check_interval 0\ncursor_blink_interval 0\ninitial_window_width 1400\ninitial_window_height 800\n")
	var socket string
	a := w.Relayed("codex", func(command []string) {
		cmd := exec.Command("kitty", append([]string{"--config", config}, command...)...)
		background(w, cmd)
		socket = fmt.Sprintf("unix:%s/.kitty-socket-%d", w.UserDir, cmd.Process.Pid)
	})
	kitty := func(args ...string) string {
		return other(w, "kitty", append([]string{"@", "--to", socket}, args...)...)
	}
	agentHasFocus := func() bool {
		var frames []struct {
			Tabs []struct {
				Windows []struct {
					Focused bool `json:"is_focused"`
				}
			}
		}
		Must(t, json.Unmarshal([]byte(kitty("ls")), &frames))
		return frames[0].Tabs[0].Windows[0].Focused
	}
	Contains(t, a.Call("post_threads", `{"threads":[{"title":"Missing index","quick_replies":["Fix"]}]}`), "A pane is open")
	Eventually(t, "the thread", func() bool { return strings.Contains(kitty("get-text", "--match", "id:2"), "Missing index") })
	if !agentHasFocus() {
		t.Fatalf("the pane took the focus:\n%s", kitty("ls"))
	}
	kitty("focus-window", "--match", "id:2")
	if agentHasFocus() {
		t.Fatal("the focus did not move")
	}
	kitty("send-text", "--match", "id:2", "z")
	Eventually(t, "the pane to fill its tab", func() bool { return strings.Contains(kitty("ls"), `"layout": "stack"`) })
	kitty("send-text", "--match", "id:2", "1s")
	Contains(t, a.Call("wait_for_feedback", Object{}), "[User replied 'Fix' via terminal]")
	Eventually(t, "the focus to go back", agentHasFocus)
	Contains(t, kitty("ls"), `"layout": "splits"`)

	// The key t, from another tab.
	kitty("launch", "--type", "tab", Binary(), "--dir", w.Project)
	Eventually(t, "the second view", func() bool { return strings.Contains(kitty("get-text", "--match", "id:3"), "Missing index") })
	inFirstTab := func() bool { return !strings.Contains(kitty("get-text"), "Missing index") }
	if inFirstTab() {
		t.Fatal("the new tab did not take the focus")
	}
	kitty("send-text", "--match", "id:3", "t")
	Eventually(t, "t to go to the agent", func() bool { return inFirstTab() && agentHasFocus() })
}

func TestConfigPlacesThePaneAndAMistakeCostsOnlyItsLine(t *testing.T) {
	t.Parallel()
	for side, want := range map[string]string{"left": "0 0 50", "above": "0 0 160", "right": "110 0 50"} {
		t.Run(side, func(t *testing.T) {
			t.Parallel()
			w := NewWorld(t)
			w.Write(filepath.Join(w.Home, "config.toml"), "web = 'off'\nsaved_replies = ['a',\n[pane]\nside = '"+side+"'\nsize = 50\ncolour = red\nfocus = true\n")
			tm := w.Terminal(160, 80)
			a, agentPane := tm.Agent("claude-code")
			a.Call("post_threads", OneFinding)
			pane := tm.OnlyPaneBeside(agentPane)
			if got := tm.Tmux("display", "-p", "-t", pane, "#{pane_left} #{pane_top} #{pane_width}"); got != want || focused(tm) != pane {
				t.Fatalf("the pane is at %s, not %s, and the focus in %s", got, want, focused(tm))
			}
			out, _ := w.Try("list")
			Contains(t, out, "config.toml:2:", "config.toml:6:")
		})
	}
}
