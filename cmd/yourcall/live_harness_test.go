//go:build live

package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/yourcall-mcp/yourcall/state"
)

// madeUpKey is what the clients sign in with. Only the scripted model ever sees it.
const madeUpKey = "made-up-key-for-the-scripted-model"

// live is a world with a real client in it, which `make live` installs, and a scripted model.
type live struct {
	*world
	*terminal
	*model
	t *testing.T
	// client is its name in `yourcall setup`, and ready what its screen shows when it takes a prompt.
	client, ready string
	// args start it.
	args []string
	// reviewsHooks is set while it has yet to be told to trust the hooks.
	reviewsHooks bool
	findings     int
}

// newLive makes a world whose PATH has the test's own copy of a client, and of no other.
func newLive(t *testing.T, client, installed string) *live {
	t.Helper()
	requireOnlyLoopback(t)
	l := &live{world: newWorld(t), model: newModel(t), t: t, client: client}
	// Codex keeps a socket in the home, and a socket's path has a limit.
	l.userDir = shortDir(t)
	l.home = filepath.Join(l.userDir, ".yourcall")
	bin := t.TempDir()
	programs, _ := filepath.Glob(filepath.Join("testdata", "live", "node_modules", installed))
	if len(programs) == 0 {
		t.Fatalf("%s is not installed: run make live", client)
	}
	program, err := filepath.Abs(programs[0])
	must(t, err)
	l.args = []string{filepath.Join(bin, client)}
	must(t, os.Symlink(program, l.args[0]))
	must(t, os.Symlink(need(t, "node"), filepath.Join(bin, "node")))
	l.env = []string{
		"HOME=" + l.userDir, "PATH=" + bin + ":/usr/bin:/bin", "TMPDIR=" + shortDir(t),
		"LANG=C.UTF-8", "TERM=xterm-256color", "SHELL=/bin/sh",
	}
	l.settings("")
	t.Cleanup(l.endLeftovers)
	return l
}

// requireOnlyLoopback keeps a real client from ever starting where it could reach a network.
func requireOnlyLoopback(t *testing.T) {
	t.Helper()
	interfaces, err := net.Interfaces()
	must(t, err)
	for _, i := range interfaces {
		if i.Flags&net.FlagLoopback == 0 && i.Flags&net.FlagUp != 0 {
			t.Fatalf("the interface %s is up: run make live, which gives the tests a network of their own", i.Name)
		}
	}
	must(t, exec.Command(need(t, "ip"), "link", "set", "lo", "up").Run())
}

// settings writes yourcall's own, in the file since clients strip the environment.
func (l *live) settings(more string) {
	l.write(filepath.Join(l.home, "config.toml"), "web = 'off'\n"+more+"\n")
}

func (l *live) writeJSON(path string, value object) {
	data, err := json.Marshal(value)
	must(l.t, err)
	l.write(filepath.Join(l.userDir, path), string(data))
}

// connect runs the real set-up, and opens the terminal.
func (l *live) connect() *live {
	l.t.Helper()
	l.run("setup", l.client)
	l.terminal = l.world.terminal(200, 50)
	l.t.Cleanup(func() {
		if l.t.Failed() {
			for pane := range strings.FieldsSeq(l.tmux("list-panes", "-a", "-F", "#{pane_id}")) {
				l.t.Logf("pane %s:\n%s", pane, l.screen(pane))
			}
		}
	})
	return l
}

func liveClaude(t *testing.T) *live {
	l := newLive(t, "claude", "@anthropic-ai/claude-code-*/claude")
	l.ready = "❯"
	l.env = append(l.env, "ANTHROPIC_BASE_URL="+l.url, "ANTHROPIC_API_KEY="+madeUpKey,
		"DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"ENABLE_TOOL_SEARCH=true") // As with its maker's own server, where tools are deferred.
	l.writeJSON(".claude.json", object{
		"hasCompletedOnboarding": true,
		"customApiKeyResponses":  object{"approved": []string{madeUpKey[len(madeUpKey)-20:]}},
		"projects":               object{l.project: object{"hasTrustDialogAccepted": true}},
	})
	l.args = append(l.args, "--permission-mode", "default")
	return l.connect()
}

func liveCodex(t *testing.T) *live {
	l := newLive(t, "codex", ".bin/codex")
	l.ready, l.reviewsHooks = "? for shortcuts", true
	l.env = append(l.env, "SCRIPTED_KEY="+madeUpKey)
	l.write(filepath.Join(l.userDir, ".codex", "config.toml"), fmt.Sprintf(`model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects.%q]
trust_level = "trusted"
`, l.url, l.project))
	return l.connect()
}

func liveGemini(t *testing.T) *live {
	l := newLive(t, "gemini", ".bin/gemini")
	l.ready = "Type your message"
	l.env = append(l.env, "GOOGLE_GEMINI_BASE_URL="+l.url, "GEMINI_API_KEY="+madeUpKey)
	l.writeJSON(".gemini/settings.json", object{
		"general":   object{"enableAutoUpdate": false},
		"privacy":   object{"usageStatisticsEnabled": false},
		"telemetry": object{"enabled": false},
		"security":  object{"auth": object{"selectedType": "gemini-api-key"}},
	})
	l.writeJSON(".gemini/trustedFolders.json", object{l.project: "TRUST_FOLDER"})
	l.args = append(l.args, "--model", "scripted") // With none named, it asks a model which to use.
	return l.connect()
}

// screen is the terminal's. Under the tag bench a world has one too.
func (l *live) screen(pane string) string { return l.terminal.screen(pane) }

// launch starts the client from the shell in a pane, as a person would.
func (l *live) launch(pane string, args ...string) {
	l.t.Helper()
	l.keys(pane, "clear; "+strings.Join(slices.Concat(l.args, args), " "), "Enter")
	if l.reviewsHooks {
		l.reviewsHooks = false
		l.trustHooks(pane)
	}
	l.see(pane, l.ready)
}

// prompt types the text and then Enter. Together, a client would take them for a paste.
func (l *live) prompt(pane, text string) {
	l.t.Helper()
	l.keys(pane, "-l", text)
	l.see(pane, text)
	l.enter(pane)
}

// enter pauses as a person does. Codex and Gemini CLI take an Enter that comes right after other keys for a new line.
func (l *live) enter(pane string) {
	time.Sleep(300 * time.Millisecond)
	l.keys(pane, "Enter")
}

// trustHooks answers Codex's question about them. A dialog that has just opened ignores keys.
func (l *live) trustHooks(pane string) {
	l.t.Helper()
	l.see(pane, "Hooks need review")
	eventually(l.t, "the choice to trust the hooks", func() bool {
		if strings.Contains(l.screen(pane), "› 2. Trust all") {
			return true
		}
		l.keys(pane, "Down")
		time.Sleep(200 * time.Millisecond)
		return false
	})
	l.enter(pane)
}

// untilShell waits for the client in a pane to have ended.
func (l *live) untilShell(pane string) {
	l.t.Helper()
	eventually(l.t, "the shell's prompt", func() bool { return strings.HasSuffix(l.screen(pane), "\n#") })
}

// use has the model call one of yourcall's tools.
func (l *live) use(tn *turn, tool, args string) {
	switch l.client {
	case "claude":
		tn.call("mcp__yourcall__"+tool, json.RawMessage(args))
	case "codex":
		tn.call("exec", "text(await tools.mcp__yourcall__"+tool+"("+args+"))")
	case "gemini":
		tn.call("mcp_yourcall_"+tool, json.RawMessage(args))
	}
}

// posts has the model post a finding without waiting, and returns its next turn.
func (l *live) posts(tn *turn) *turn {
	l.t.Helper()
	l.findings++
	l.use(tn, "post_threads", fmt.Sprintf(`{"threads":[{"title":"Missing index %d","quick_replies":["Fix","Skip"]}]}`, l.findings))
	return l.next("Posted T")
}

// begin starts the client in the first pane, and returns the model's first turn.
func (l *live) begin(args ...string) *turn {
	l.t.Helper()
	l.launch("%0", args...)
	l.prompt("%0", "Please begin")
	return l.next("Please begin")
}

// finish has the model end its turn, and waits until the hooks have seen that.
func (l *live) finish(tn *turn) {
	l.t.Helper()
	ended := time.Now()
	tn.say("That is all.")
	eventually(l.t, "the turn to end", func() bool {
		store := state.NewStore(l.home)
		return slices.ContainsFunc(store.Agents(), func(p state.Presence) bool {
			hooks := store.Hooks(p.ID)
			return hooks.Idle && hooks.At.After(ended)
		})
	})
}

// hearsNothingMore prompts again, and checks that the prompt is all that the model is sent.
func (l *live) hearsNothingMore() {
	l.t.Helper()
	l.prompt("%0", "Anything else")
	lacks(l.t, l.next("Anything else").news, "yourcall:")
}

// until waits for `yourcall show` to say all those things of a thread.
func (l *live) until(id string, texts ...string) {
	l.t.Helper()
	eventually(l.t, fmt.Sprintf("%s to show %q", id, texts), func() bool {
		shown, _ := l.try("show", id)
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(shown, text) })
	})
}

// untilAgent waits for the views to show the session's one agent in that state.
func (l *live) untilAgent(want state.AgentState) {
	l.t.Helper()
	eventually(l.t, "the agent to be "+string(want), func() bool {
		agents := l.snapshot().Agents
		return len(agents) == 1 && agents[0].State == want
	})
}

// viewBeside waits for yourcall's pane to open beside another and to show those texts, and returns it.
func (l *live) viewBeside(pane string, texts ...string) string {
	l.t.Helper()
	eventually(l.t, "a pane beside "+pane, func() bool { return len(l.panesBeside(pane)) == 1 })
	view := l.panesBeside(pane)[0]
	l.see(view, texts...)
	return view
}

// openView runs yourcall in a window of its own.
func (l *live) openView(texts ...string) string {
	l.t.Helper()
	view := l.start(binary)
	l.see(view, texts...)
	return view
}

// choose stages a choice in a view, and waits until the thread's draft has it.
func (l *live) choose(view string, id state.ThreadID, key string) {
	l.t.Helper()
	l.keys(view, key)
	eventually(l.t, "a draft on "+string(id), func() bool {
		return slices.ContainsFunc(l.snapshot().Staged(), func(t *state.Thread) bool { return t.ID == id })
	})
}

const (
	firstPlan   = "# Faster orders\n\n1. Add the index\n2. Test it\n"
	revisedPlan = "# Faster orders\n\n1. Add the index\n2. Test and benchmark it\n"
	// feedbackDue is what a hook says once that has been answered.
	feedbackDue = "yourcall: The user's feedback is waiting (T1)"
)

// endLeftovers ends what outlives the terminal, such as Codex's daemon. Only what the test started has its home.
func (l *live) endLeftovers() {
	eventually(l.t, "the client's processes to end", func() bool {
		left := 0
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			env, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "environ"))
			if err == nil && slices.Contains(strings.Split(string(env), "\x00"), "HOME="+l.userDir) {
				_ = syscall.Kill(pid, syscall.SIGKILL)
				left++
			}
		}
		return left == 0
	})
}
