//go:build live

package live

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

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// madeUpKey is what the clients sign in with. Only the scripted model ever sees it.
const madeUpKey = "made-up-key-for-the-scripted-model"

// live is a world with a real client in it, which `make live` installs, and a scripted model.
type live struct {
	*World
	*Terminal
	*model
	t *testing.T
	// client is its name in `yourcall setup`, and ready what its screen shows when it takes a prompt.
	client, ready string
	// args start it.
	args []string
	// reviewsHooks is set while it has yet to be told to trust the hooks.
	reviewsHooks bool
	findings     int
	// claudeTools is how the names of yourcall's tools start in Claude Code.
	claudeTools string
}

// newLive makes a world whose PATH has the test's own copy of a client, and of no other.
func newLive(t *testing.T, client, installed string) *live {
	t.Helper()
	requireOnlyLoopback(t)
	l := &live{World: NewWorld(t), model: newModel(t), t: t, client: client, claudeTools: "mcp__yourcall__"}
	// Codex keeps a socket in the home, and a socket's path has a limit.
	l.UserDir = ShortDir(t)
	l.Home = filepath.Join(l.UserDir, ".yourcall")
	bin := t.TempDir()
	programs, _ := filepath.Glob(filepath.Join("testdata", "agents", "node_modules", installed))
	if len(programs) == 0 {
		t.Fatalf("%s is not installed: run make live", client)
	}
	program, err := filepath.Abs(programs[0])
	Must(t, err)
	l.args = []string{filepath.Join(bin, client)}
	Must(t, os.Symlink(program, l.args[0]))
	Must(t, os.Symlink(Need(t, "node"), filepath.Join(bin, "node")))
	l.Env = []string{
		"HOME=" + l.UserDir, "PATH=" + bin + ":/usr/bin:/bin", "TMPDIR=" + ShortDir(t),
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
	Must(t, err)
	for _, i := range interfaces {
		if i.Flags&net.FlagLoopback == 0 && i.Flags&net.FlagUp != 0 {
			t.Fatalf("the interface %s is up: run make live, which gives the tests a network of their own", i.Name)
		}
	}
	Must(t, exec.Command(Need(t, "ip"), "link", "set", "lo", "up").Run())
}

// settings writes yourcall's own, in the file since clients strip the environment.
func (l *live) settings(more string) {
	l.Write(filepath.Join(l.Home, "config.toml"), "web = 'off'\n"+more+"\n")
}

func (l *live) writeJSON(path string, value Object) {
	data, err := json.Marshal(value)
	Must(l.t, err)
	l.Write(filepath.Join(l.UserDir, path), string(data))
}

// connect runs the real set-up, and opens the terminal.
func (l *live) connect() *live {
	l.t.Helper()
	l.Run("setup", l.client)
	return l.openTerminal()
}

func (l *live) openTerminal() *live {
	l.t.Helper()
	l.Terminal = l.World.Terminal(200, 50)
	l.t.Cleanup(func() {
		if l.t.Failed() {
			for pane := range strings.FieldsSeq(l.Tmux("list-panes", "-a", "-F", "#{pane_id}")) {
				l.t.Logf("pane %s:\n%s", pane, l.Screen(pane))
			}
		}
	})
	return l
}

func liveClaude(t *testing.T) *live { return newClaude(t).connect() }

func liveCodex(t *testing.T) *live { return newCodex(t).connect() }

func liveGemini(t *testing.T) *live { return newGemini(t).connect() }

func newClaude(t *testing.T) *live {
	l := newLive(t, "claude", "@anthropic-ai/claude-code-*/claude")
	l.ready = "❯"
	l.Env = append(l.Env, "ANTHROPIC_BASE_URL="+l.url, "ANTHROPIC_API_KEY="+madeUpKey,
		"DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"ENABLE_TOOL_SEARCH=true") // As with its maker's own server, where tools are deferred.
	l.writeJSON(".claude.json", Object{
		"hasCompletedOnboarding": true,
		"customApiKeyResponses":  Object{"approved": []string{madeUpKey[len(madeUpKey)-20:]}},
		"projects":               Object{l.Project: Object{"hasTrustDialogAccepted": true}},
	})
	l.args = append(l.args, "--permission-mode", "default")
	return l
}

func newCodex(t *testing.T) *live {
	l := newLive(t, "codex", ".bin/codex")
	l.ready, l.reviewsHooks = "? for shortcuts", true
	l.Env = append(l.Env, "SCRIPTED_KEY="+madeUpKey)
	l.Write(filepath.Join(l.UserDir, ".codex", "config.toml"), fmt.Sprintf(`model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects.%q]
trust_level = "trusted"
`, l.url, l.Project))
	return l
}

func newGemini(t *testing.T) *live {
	l := newLive(t, "gemini", ".bin/gemini")
	l.ready = "Type your message"
	l.Env = append(l.Env, "GOOGLE_GEMINI_BASE_URL="+l.url, "GEMINI_API_KEY="+madeUpKey)
	l.writeJSON(".gemini/settings.json", Object{
		"general":   Object{"enableAutoUpdate": false},
		"privacy":   Object{"usageStatisticsEnabled": false},
		"telemetry": Object{"enabled": false},
		"security":  Object{"auth": Object{"selectedType": "gemini-api-key"}},
	})
	l.writeJSON(".gemini/trustedFolders.json", Object{l.Project: "TRUST_FOLDER"})
	l.args = append(l.args, "--model", "scripted") // With none named, it asks a model which to use.
	return l
}

// launch starts the client from the shell in a pane, as a person would.
func (l *live) launch(pane string, args ...string) {
	l.t.Helper()
	l.Keys(pane, "clear; "+strings.Join(slices.Concat(l.args, args), " "), "Enter")
	if l.reviewsHooks {
		l.reviewsHooks = false
		l.trustHooks(pane)
	}
	l.See(pane, l.ready)
}

// prompt types the text and then Enter. Together, a client would take them for a paste.
func (l *live) prompt(pane, text string) {
	l.t.Helper()
	l.Keys(pane, "-l", text)
	l.See(pane, text)
	l.enter(pane)
}

// enter pauses as a person does. Codex and Gemini CLI take an Enter that comes right after other keys for a new line.
func (l *live) enter(pane string) {
	time.Sleep(300 * time.Millisecond)
	l.Keys(pane, "Enter")
}

// trustHooks answers Codex's question about them. A dialog that has just opened ignores keys.
func (l *live) trustHooks(pane string) {
	l.t.Helper()
	l.See(pane, "Hooks need review")
	Eventually(l.t, "the choice to trust the hooks", func() bool {
		if strings.Contains(l.Screen(pane), "› 2. Trust all") {
			return true
		}
		l.Keys(pane, "Down")
		time.Sleep(200 * time.Millisecond)
		return false
	})
	l.enter(pane)
}

// untilShell waits for the client in a pane to have ended.
func (l *live) untilShell(pane string) {
	l.t.Helper()
	Eventually(l.t, "the shell's prompt", func() bool { return strings.HasSuffix(l.Screen(pane), "\n#") })
}

// use has the model call one of yourcall's tools.
func (l *live) use(tn *turn, tool, args string) {
	switch l.client {
	case "claude":
		tn.call(l.claudeTools+tool, json.RawMessage(args))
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

// finish has the model end its turn, and waits until the hooks have seen that, and have finished.
func (l *live) finish(tn *turn) {
	l.t.Helper()
	ended := time.Now()
	tn.say("That is all.")
	Eventually(l.t, "the turn to end", func() bool {
		store := state.NewStore(l.Home)
		return slices.ContainsFunc(store.Agents(), func(p state.Presence) bool {
			hooks := store.Hooks(p.ID)
			return hooks.Idle && hooks.At.After(ended) && slices.ContainsFunc(store.Watched(), func(w state.Watched) bool {
				return w.Server == p.ID && w.Phase == state.PhaseFinished
			})
		})
	})
}

// hearsNothingMore prompts again, and checks that the prompt is all that the model is sent.
func (l *live) hearsNothingMore() {
	l.t.Helper()
	l.prompt("%0", "Anything else")
	Lacks(l.t, l.next("Anything else").news, "yourcall:")
}

// until waits for `yourcall show` to say all those things of a thread.
func (l *live) until(id string, texts ...string) {
	l.t.Helper()
	Eventually(l.t, fmt.Sprintf("%s to show %q", id, texts), func() bool {
		shown, _ := l.Try("show", id)
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(shown, text) })
	})
}

// untilAgent waits for the views to show the session's one agent in that state.
func (l *live) untilAgent(want state.AgentState) {
	l.t.Helper()
	Eventually(l.t, "the agent to be "+string(want), func() bool {
		agents := l.Snapshot().Agents
		return len(agents) == 1 && agents[0].State == want
	})
}

// viewBeside waits for yourcall's pane to open beside another and to show those texts, and returns it.
func (l *live) viewBeside(pane string, texts ...string) string {
	l.t.Helper()
	Eventually(l.t, "a pane beside "+pane, func() bool { return len(l.PanesBeside(pane)) == 1 })
	view := l.PanesBeside(pane)[0]
	l.See(view, texts...)
	return view
}

// openView runs yourcall in a window of its own.
func (l *live) openView(texts ...string) string {
	l.t.Helper()
	view := l.Start(Binary())
	l.See(view, texts...)
	return view
}

// choose stages a choice in a view, and waits until the thread's draft has it.
func (l *live) choose(view string, id state.ThreadID, key string) {
	l.t.Helper()
	l.Keys(view, key)
	Eventually(l.t, "a draft on "+string(id), func() bool {
		return slices.ContainsFunc(l.Snapshot().Staged(), func(t *state.Thread) bool { return t.ID == id })
	})
}

const (
	firstPlan   = "# Faster orders\n\n1. Add the index\n2. Test it\n"
	revisedPlan = "# Faster orders\n\n1. Add the index\n2. Test and benchmark it\n"
	// feedbackDue is what a hook says once that has been answered.
	feedbackDue = "yourcall: The user's feedback is waiting (T1)"
)

const longPlanSteps = 40

var longPlan = "# Faster orders\n\n" + strings.Repeat("- A step\n", longPlanSteps)

// hearsAllOfALongReview comments on each step of that plan with so many sentences, which one refusal has no room for.
func (l *live) hearsAllOfALongReview(sentences int) {
	l.t.Helper()
	l.until("T1", "Faster orders")
	for i := range longPlanSteps {
		l.Run("comment", "T1", fmt.Sprint(3+i), "--text", fmt.Sprintf("Point %d. %s", i, strings.Repeat("More words. ", sentences)))
	}
	l.Run("send")
	tn := l.next("has not approved it", "did not fit here")
	Lacks(l.t, tn.news, "truncated")
	l.use(tn, "wait_for_feedback", `{"timeout_seconds":0}`)
	heard := tn.news + l.next().news
	for i := range longPlanSteps {
		Contains(l.t, heard, fmt.Sprintf("Point %d.", i))
	}
}

// endLeftovers ends what outlives the terminal, such as Codex's daemon. Only what the test started has its home.
func (l *live) endLeftovers() {
	Eventually(l.t, "the client's processes to end", func() bool {
		left := 0
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			env, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "environ"))
			if err == nil && slices.Contains(strings.Split(string(env), "\x00"), "HOME="+l.UserDir) {
				_ = syscall.Kill(pid, syscall.SIGKILL)
				left++
			}
		}
		return left == 0
	})
}

// wantOnePlanOfTwoRounds allows for the agent's own thread beside it.
func (l *live) wantOnePlanOfTwoRounds() {
	l.t.Helper()
	posted := slices.DeleteFunc(slices.Clone(l.Snapshot().Threads), (*state.Thread).OfTurns)
	if len(posted) != 1 || len(posted[0].Review.Rounds) != 2 {
		l.t.Fatalf("want round 2 of one thread:\n%s", l.Run("list"))
	}
}

func (l *live) shows(pane, text string) bool { return strings.Contains(l.Screen(pane), text) }
