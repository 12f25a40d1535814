//go:build live

package live

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state"
)

// command runs one of the client's own, with the world's environment and no other.
func (l *live) command(args ...string) {
	l.t.Helper()
	cmd := exec.Command(l.args[0], args...)
	cmd.Dir, cmd.Env = l.Project, l.Env
	if out, err := cmd.CombinedOutput(); err != nil {
		l.t.Fatalf("%s %q: %v\n%s", l.client, args, err, out)
	}
}

// program is where the client's PATH has yourcall, once it is installed.
func (l *live) program() string { return filepath.Join(filepath.Dir(l.args[0]), "yourcall") }

// installPlugin installs the program, and the plugin from this checkout, as the README says.
func (l *live) installPlugin() {
	l.t.Helper()
	Must(l.t, os.Symlink(Binary(), l.program()))
	checkout, err := filepath.Abs("../../..")
	Must(l.t, err)
	l.command("plugin", "marketplace", "add", checkout)
	l.command("plugin", l.pick("install", "add", ""), "yourcall@yourcall")
}

func (l *live) connectByPlugin() *live {
	l.t.Helper()
	l.installPlugin()
	l.claudeTools = "mcp__plugin_yourcall_yourcall__"
	return l.openTerminal()
}

func forEachPlugin(t *testing.T, test func(*testing.T, *live)) {
	t.Run("Claude", func(t *testing.T) { test(t, newClaude(t)) })
	t.Run("Codex", func(t *testing.T) { test(t, newCodex(t)) })
}

func TestLivePluginDoesTheMainJob(t *testing.T) {
	forEachPlugin(t, func(t *testing.T, l *live) {
		l.connectByPlugin()
		Contains(t, l.Run("setup", l.client), "nothing to change")
		Contains(t, l.Run("doctor"), "connected by its plugin\n")
		reviewATurn(t, l)

		l.command("plugin", l.pick("update", "add", ""), "yourcall@yourcall")
		l.command("plugin", l.pick("uninstall", "remove", ""), "yourcall@yourcall")
		Contains(t, l.Run("doctor"), "It is not connected")
	})
}

func TestLivePluginHasASkillToReviewTheLastTurn(t *testing.T) {
	forEachPlugin(t, func(t *testing.T, l *live) {
		l.Put("a.txt", "one\n")
		l.Commit("Start")
		tn := l.connectByPlugin().begin(l.pick("--allowedTools Write", "--sandbox danger-full-access", ""))
		Lacks(t, tn.all, "review-turn") // It takes no room in the model's context until it is typed.
		l.creates(tn, "new.txt", "hello")
		l.finish(l.next())
		l.prompt("%0", l.pick("/", "$", "")+"yourcall:review-turn please")
		l.use(l.next(`diff: "turn"`), "post_threads", `{"threads":[{"title":"The greeting","diff":"turn"}]}`)
		l.next("Posted T2")
		l.viewBeside("%0", "The greeting")
		l.until("T2", "new.txt", "hello")
	})
}

func TestLivePluginPostsAndPlansInClaudesPlanMode(t *testing.T) {
	l := newClaude(t).connectByPlugin()
	l.claudePlans(l.posts(l.begin("--permission-mode", "plan")), firstPlan) // Nobody answers a prompt.
	l.until("T2", "Faster orders")
	l.Run("reply", "T2", "--choose", "Approve")
	l.finish(l.next("approved your plan"))
}

func TestLivePluginBesideSetupHandlesEachEventOnce(t *testing.T) {
	forEachPlugin(t, func(t *testing.T, l *live) {
		l.connect().installPlugin()
		Contains(t, l.Run("doctor"), "It is connected", "Fix: yourcall setup "+l.client+" --remove")
		tn := l.begin()
		if i := slices.IndexFunc(tn.tools, func(tool string) bool { return strings.Contains(tool, "plugin_yourcall") }); i >= 0 {
			t.Errorf("the model is also offered %s", tn.tools[i])
		}
		tn = l.posts(tn)
		l.untilAgent(state.AgentWorking)
		if l.client == "claude" {
			tn.call("AskUserQuestion", Object{"questions": []Object{{"question": "Which store?", "header": "Store", "multiSelect": false,
				"options": []Object{{"label": "SQLite", "description": "A file"}, {"label": "Postgres", "description": "A server"}}}}})
			l.until("T2", "Which store?")
			l.Run("reply", "T2", "--choose", "SQLite")
		} else {
			tn.call("request_user_input_async", Object{"questions": []Object{{"title": "Which store?"}}})
		}
		l.finish(l.next())
		if threads := l.Snapshot().Threads; len(threads) != 3 {
			t.Fatalf("want the finding, the question and the agent's own thread:\n%s", l.Run("list"))
		}
		l.Run("reply", "T1", "--choose", "Fix")
		if news := l.woken().news; strings.Count(news, "wait_for_feedback") != 1 {
			t.Fatalf("the wake says: %s", news)
		}
		Lacks(t, l.Screen("%0"), "failed")
	})
}

// goesOnWithoutTheProgram checks that the client tells of it at its start, and then takes prompts as usual.
func (l *live) goesOnWithoutTheProgram(told string) {
	l.t.Helper()
	Must(l.t, os.Remove(l.program()))
	l.begin().say("The first reply.")
	l.See("%0", "The first reply.", told)
	l.prompt("%0", "Anything else")
	l.next("Anything else").say("The second reply.")
	l.See("%0", "The second reply.")
	screen := l.Screen("%0")
	Lacks(l.t, strings.ToLower(screen), "hook failed", "hook error", "not found")
	if strings.Count(screen, told) != 1 {
		l.t.Fatalf("want %q once:\n%s", told, screen)
	}
}

func TestLivePluginGoesOnWithoutTheProgram(t *testing.T) {
	forEachPlugin(t, func(_ *testing.T, l *live) {
		l.connectByPlugin().goesOnWithoutTheProgram("needs the program yourcall")
	})
}

func TestLiveGeminiGoesOnWithoutTheProgram(t *testing.T) {
	l := newGemini(t)
	Must(t, os.Symlink(Binary(), l.program())) // Setup records the link on the PATH.
	l.connect().goesOnWithoutTheProgram("no longer where it was set up")
}
