package main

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
func awkwardWorld(t *testing.T) *world {
	w := newWorld(t)
	w.project = filepath.Join(filepath.Dir(w.project), `it's "a" $HOME; x`)
	must(t, os.Mkdir(w.project, 0o700))
	// The pane may still be saving as its terminal goes.
	t.Cleanup(func() {
		eventually(t, "the pane to end", func() bool { return len(state.NewStore(w.home).Viewers(w.project)) == 0 })
	})
	return w
}

// other runs a program that is not yourcall in this world, and returns its output.
func (w *world) other(name string, args ...string) string {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = w.project, w.env
	out, _ := cmd.CombinedOutput() // The callers wait for what they expect in it.
	return string(out)
}

// Zellij runs inside tmux here, so this also holds that the inner multiplexer gets the pane.
func TestThePaneOpensInZellij(t *testing.T) {
	t.Parallel()
	ifInstalled(t, "zellij")
	w := awkwardWorld(t)
	dir := shortDir(t)
	w.env = append(w.env, "XDG_RUNTIME_DIR="+dir, "TMPDIR="+dir)
	w.write(filepath.Join(dir, "config.kdl"), "show_startup_tips false\nshow_release_notes false\nsession_serialization false\n")
	tm := w.terminal(160, 40)
	var screen string
	a := w.relayed("codex", func(command []string) {
		layout := filepath.Join(dir, "layout.kdl")
		w.write(layout, fmt.Sprintf("layout {\npane command=%q {\nargs \"%s\"\n}\n}\n", command[0], strings.Join(command[1:], `" "`)))
		t.Cleanup(func() { w.other("zellij", "kill-session", "work") })
		screen = tm.start("zellij", "--config", filepath.Join(dir, "config.kdl"), "--session", "work", "--new-session-with-layout", layout)
	})
	agentHasFocus := func() bool {
		return strings.Contains(w.other("zellij", "--session", "work", "action", "list-clients"), "terminal_0")
	}
	// Zellij may drop a command that comes while it answers another.
	focusView := func() {
		eventually(t, "the focus to move", func() bool {
			w.other("zellij", "--session", "work", "action", "move-focus", "right")
			return strings.Contains(w.other("zellij", "--session", "work", "action", "list-clients"), "terminal_1")
		})
	}
	eventually(t, "Zellij to start", agentHasFocus)
	contains(t, a.call("post_threads", `{"threads":[{"title":"Missing index","quick_replies":["Fix"]}]}`), "A pane is open")
	tm.see(screen, "Missing index")
	if !agentHasFocus() || len(tm.panesBeside(screen)) > 0 {
		t.Fatal("the pane took the focus, or opened in tmux")
	}
	focusView()
	tm.keys(screen, "1", "s")
	contains(t, a.call("wait_for_feedback", object{}), "[User replied 'Fix' via terminal]")
	eventually(t, "the focus to go back", agentHasFocus)

	focusView()
	tm.keys(screen, "t")
	eventually(t, "t to go to the agent", agentHasFocus)

	// From another tab it goes there too, or says why not and stays.
	second := filepath.Join(dir, "second.kdl")
	w.write(second, fmt.Sprintf("layout {\npane command=\"env\" {\nargs \"YOURCALL_LABEL=second\" %q\n}\n}\n", binary))
	w.other("zellij", "--session", "work", "action", "new-tab", "--layout", second, "--cwd", w.project)
	tm.see(screen, "second ·", "Missing index")
	tm.keys(screen, "t")
	eventually(t, "t to answer", func() bool { return agentHasFocus() || strings.Contains(tm.screen(screen), "another tab") })
}

// background runs a program until the test ends.
func (w *world) background(cmd *exec.Cmd) {
	cmd.Dir, cmd.Env = w.project, w.env
	must(w.t, cmd.Start())
	w.t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
}

// desktop gives the world an X server of its own.
func (w *world) desktop() {
	t := w.t
	onlyOnLinux(t, "on macOS programs use the real desktop, and not an X server")
	ifInstalled(t, "Xvfb")
	x := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x800x24")
	out, err := x.StdoutPipe()
	must(t, err)
	w.background(x)
	display, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	w.env = append(w.env, "DISPLAY=:"+strings.TrimSpace(display))
}

func TestACopyIsOnTheClipboardAfterThePaneHasClosed(t *testing.T) {
	t.Parallel()
	ifInstalled(t, "xclip")
	w := newWorld(t)
	w.desktop()
	s := w.seat(`{"threads":[{"title":"Café 日本","body":"Two."}]}`)
	s.see("Café").keys("y").see("Copied T1.")
	s.signal(syscall.SIGHUP)
	s.tm.tmux("kill-pane", "-a", "-t", "%0")
	if got := w.other("xclip", "-selection", "clipboard", "-out"); got != "T1 Café 日本\n\nTwo." {
		t.Fatalf("the clipboard has %q", got)
	}
}

func TestThePaneOpensInKitty(t *testing.T) {
	t.Parallel()
	ifInstalled(t, "kitty")
	w := awkwardWorld(t)
	w.desktop()
	// The first two lines are the ones that the docs give.
	config := filepath.Join(w.userDir, "kitty.conf")
	w.write(config, "allow_remote_control socket-only\nlisten_on unix:${HOME}/.kitty-socket\n"+
		"enabled_layouts splits\nupdate_check_interval 0\ncursor_blink_interval 0\ninitial_window_width 1400\ninitial_window_height 800\n")
	var socket string
	a := w.relayed("codex", func(command []string) {
		cmd := exec.Command("kitty", append([]string{"--config", config}, command...)...)
		w.background(cmd)
		socket = fmt.Sprintf("unix:%s/.kitty-socket-%d", w.userDir, cmd.Process.Pid)
	})
	kitty := func(args ...string) string {
		return w.other("kitty", append([]string{"@", "--to", socket}, args...)...)
	}
	agentHasFocus := func() bool {
		var frames []struct {
			Tabs []struct {
				Windows []struct {
					Focused bool `json:"is_focused"`
				}
			}
		}
		must(t, json.Unmarshal([]byte(kitty("ls")), &frames))
		return frames[0].Tabs[0].Windows[0].Focused
	}
	contains(t, a.call("post_threads", `{"threads":[{"title":"Missing index","quick_replies":["Fix"]}]}`), "A pane is open")
	eventually(t, "the thread", func() bool { return strings.Contains(kitty("get-text", "--match", "id:2"), "Missing index") })
	if !agentHasFocus() {
		t.Fatalf("the pane took the focus:\n%s", kitty("ls"))
	}
	kitty("focus-window", "--match", "id:2")
	if agentHasFocus() {
		t.Fatal("the focus did not move")
	}
	kitty("send-text", "--match", "id:2", "1s")
	contains(t, a.call("wait_for_feedback", object{}), "[User replied 'Fix' via terminal]")
	eventually(t, "the focus to go back", agentHasFocus)

	// The key t, from another tab.
	kitty("launch", "--type", "tab", binary, "--dir", w.project)
	eventually(t, "the second view", func() bool { return strings.Contains(kitty("get-text", "--match", "id:3"), "Missing index") })
	inFirstTab := func() bool { return !strings.Contains(kitty("get-text"), "Missing index") }
	if inFirstTab() {
		t.Fatal("the new tab did not take the focus")
	}
	kitty("send-text", "--match", "id:3", "t")
	eventually(t, "t to go to the agent", func() bool { return inFirstTab() && agentHasFocus() })
}

func TestConfigPlacesThePaneAndAMistakeCostsOnlyItsLine(t *testing.T) {
	t.Parallel()
	for side, want := range map[string]string{"left": "0 0 50", "above": "0 0 160", "right": "110 0 50"} {
		t.Run(side, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.write(filepath.Join(w.home, "config.toml"), "web = 'off'\nsaved_replies = ['a',\n[pane]\nside = '"+side+"'\nsize = 50\ncolour = red\nfocus = true\n")
			tm := w.terminal(160, 80)
			a, agentPane := tm.agent("claude-code")
			a.call("post_threads", oneFinding)
			pane := tm.onlyPaneBeside(agentPane)
			if got := tm.tmux("display", "-p", "-t", pane, "#{pane_left} #{pane_top} #{pane_width}"); got != want || tm.focused() != pane {
				t.Fatalf("the pane is at %s, not %s, and the focus in %s", got, want, tm.focused())
			}
			out, _ := w.try("list")
			contains(t, out, "config.toml:2:", "config.toml:6:")
		})
	}
}
