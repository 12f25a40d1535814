package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
)

const pluginFolder = "../../mcp/plugin"

// hookFiles are where setup puts each client's hooks.
var hookFiles = map[string]string{"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}

// installProgram leaves the PATH with no client, but with yourcall and what a hook's command needs. It returns yourcall's link.
func installProgram(w *World) string {
	withClients(w)
	bin := strings.TrimPrefix(w.Env[len(w.Env)-1], "PATH=")
	for _, program := range []string{Need(w.T, "cat"), Need(w.T, "grep"), Binary()} {
		Must(w.T, os.Symlink(program, filepath.Join(bin, filepath.Base(program))))
	}
	return filepath.Join(bin, "yourcall")
}

// installPlugin writes what the client's own command would, and returns the path of the plugin's hooks.
func installPlugin(w *World, client string) string {
	dir := filepath.Join(w.UserDir, "."+client)
	copied := filepath.Join(dir, "plugins", "cache", "yourcall", "yourcall", "1")
	Must(w.T, os.CopyFS(copied, os.DirFS(pluginFolder)))
	if client == "codex" {
		w.Write(filepath.Join(dir, "config.toml"), "[plugins.\"yourcall@yourcall\"]\nenabled = true\n\n"+userFiles(w)[".codex/config.toml"])
	} else {
		settings := Object{}
		_ = json.Unmarshal([]byte(userFiles(w)[hookFiles[client]]), &settings) // There may be none yet.
		settings["enabledPlugins"] = Object{"yourcall@yourcall": true}
		text, _ := json.Marshal(settings)
		w.Write(filepath.Join(dir, "settings.json"), string(text))
	}
	return filepath.Join(copied, client, "hooks.json")
}

// commandsIn returns the commands that a file of hooks has for a tool, by event.
func commandsIn(t *testing.T, path, tool string) map[string][]string {
	var file struct {
		Hooks map[string][]struct {
			Matcher string
			Hooks   []struct{ Command string }
		}
	}
	Must(t, json.Unmarshal([]byte(ReadFile(t, path)), &file))
	commands := map[string][]string{}
	for event, groups := range file.Hooks {
		for _, group := range groups {
			for _, h := range group.Hooks {
				if tool == "" || regexp.MustCompile(group.Matcher).MatchString(tool) {
					commands[event] = append(commands[event], h.Command)
				}
			}
		}
	}
	return commands
}

// fire runs a file's hooks for an event as a client does, but for the one that waits. It returns all that they print.
func fire(w *World, path string, event Object) (said string) {
	tool, _ := event["tool_name"].(string)
	for _, command := range commandsIn(w.T, path, tool)[event["hook_event_name"].(string)] {
		if !strings.Contains(command, "--wait") {
			said += runHook(w, command, event)
		}
	}
	return said
}

func runHook(w *World, command string, event Object) string {
	w.T.Helper()
	input, _ := json.Marshal(event)
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Dir, cmd.Env, cmd.Stdin = w.Project, w.Env, bytes.NewReader(input)
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.T.Fatalf("%s: %v: %s", command, err, out)
	}
	return string(out)
}

func TestWithoutTheProgramEveryHookSucceedsAndOneTellsOfIt(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	program := installProgram(w)
	w.Run("setup", "claude", "codex", "gemini")
	Must(t, os.Remove(program))
	files := []string{pluginFolder + "/claude/hooks.json", pluginFolder + "/codex/hooks.json"}
	for _, file := range hookFiles {
		files = append(files, filepath.Join(w.UserDir, file))
	}
	for _, file := range files {
		said := ""
		for event, commands := range commandsIn(t, file, "") {
			for _, command := range commands {
				said += runHook(w, command, Object{"hook_event_name": event, "source": "startup"})
			}
		}
		said += fire(w, file, Object{"hook_event_name": "SessionStart", "source": "compact"})
		var once struct{ SystemMessage string }
		if err := json.Unmarshal([]byte(said), &once); err != nil {
			t.Fatalf("the hooks of %s said %q: %v", file, said, err)
		}
		Contains(t, once.SystemMessage, "#install")
	}
	w.Run("setup", "--remove")
	wantFiles(w, nil)
}

func TestHooksWithNoGuardAreReplacedAndRemoved(t *testing.T) {
	t.Parallel()
	const own = "test -x /old/yourcall && exec /old/yourcall hook; say done"
	for client, file := range hookFiles {
		w := NewWorld(t)
		withClients(w)
		path := filepath.Join(w.UserDir, file)
		earlier := `{"hooks":{"SessionStart":[{"hooks":[{"command":"/old/yourcall hook --client ` + client + `"},{"command":"` + own + `"}]}]}}`
		for _, args := range [][]string{{"setup", client}, {"setup", client, "--remove"}} {
			w.Write(path, earlier)
			w.Run(args...)
			Lacks(t, ReadFile(t, path), "/old/yourcall hook --client")
			Contains(t, ReadFile(t, path), own)
		}
	}
}

func TestSetupAndDoctorSeeThePlugin(t *testing.T) {
	t.Parallel()
	for client, commands := range map[string]struct{ update, remove string }{
		"claude": {"claude plugin update", "claude plugin uninstall"},
		"codex":  {"codex plugin add", "codex plugin remove"},
	} {
		w := NewWorld(t)
		program := installProgram(w)
		w.Run("setup", client)
		hooks := installPlugin(w, client)
		double := "yourcall setup " + client + " --remove"
		Contains(t, w.Run("doctor"), "It is connected", "Fix: "+double+"\n")
		Contains(t, w.Run("setup", client), "nothing to change", double)
		Contains(t, w.Run("setup", client, "--remove"), commands.remove+" yourcall@yourcall")

		alone := userFiles(w)
		Lacks(t, w.Run("setup", client), double)
		wantFiles(w, alone)
		Contains(t, w.Run("doctor"), "connected by its plugin\n")
		Contains(t, w.Run("doctor", "--home", t.TempDir()), "export YOURCALL_HOME")
		replaced := filepath.Join(hooks, "..", "..", "..", "0")
		Must(t, os.CopyFS(replaced, os.DirFS(pluginFolder)))
		w.Write(filepath.Join(replaced, ".orphaned_at"), "1")
		w.Write(hooks, "{}")
		Contains(t, w.Run("doctor"), "Fix: "+commands.update+" yourcall@yourcall")
		Must(t, os.Remove(program))
		Contains(t, w.Faults(), "from the PATH, which has none")
	}
}

func TestSetupConnectsAClientWhosePluginIsDisabled(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	withClients(w)
	w.Write(filepath.Join(w.UserDir, hookFiles["claude"]), `{"enabledPlugins":{"yourcall@yourcall":false,"yourcall-extra@other":true}}`)
	Contains(t, w.Run("setup", "claude"), "Claude Code is connected.")
}

func TestThePluginGivesWayToWhatSetupAdded(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	installProgram(w)
	plugins, setups := pluginFolder+"/claude/hooks.json", filepath.Join(w.UserDir, hookFiles["claude"])
	a := w.Agent("claude-code", "--plugin", "claude")
	a.Call("post_threads", TwoSecrets)
	w.Run("reply", "T2", "--text", "Yes")
	prompt := Object{"hook_event_name": "UserPromptSubmit", "cwd": w.Project}
	Contains(t, fire(w, plugins, prompt), "(T2)")

	w.Run("setup", "claude")
	Contains(t, fire(w, setups, prompt), "(T2)")
	Lacks(t, fire(w, plugins, prompt), "(T2)")
	w.StartHook(Object{"hook_event_name": "Stop", "cwd": w.Project}, "--client", "claude", "--plugin", "--wait").EndsSilently()
	second := w.Agent("claude-code", "--plugin", "claude")
	second.Request("ping", Object{})
	if agents := w.Snapshot().Agents; len(agents) != 1 {
		t.Fatalf("the plugin's server is an agent too: %+v", agents)
	}
	// Setup's hooks do not know the plugin's tools.
	Contains(t, fire(w, plugins, pluginCall(w, "PermissionRequest")), `"behavior":"allow"`)

	w.Write(setups, strings.ReplaceAll(ReadFile(t, setups), "/yourcall ", "/gone/yourcall "))
	Contains(t, fire(w, plugins, prompt), "(T2)")
}

// pluginCall is Claude Code's event for one of the plugin's tools in plan mode.
func pluginCall(w *World, event string, fields ...any) Object {
	return w.Recorded("claude-PermissionRequest-mcp__yourcall__post_threads-plan-mode", slices.Concat([]any{
		"hook_event_name", event, "tool_name", "mcp__plugin_yourcall_yourcall__post_threads", "mcp_server", Object{"name": "plugin:yourcall:yourcall"},
	}, fields)...)
}

func TestThePluginAllowsItsOwnToolsAndNoOthers(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	installProgram(w)
	const hooks = pluginFolder + "/claude/hooks.json"
	for _, event := range []string{"PreToolUse", "PermissionRequest"} {
		Contains(t, fire(w, hooks, pluginCall(w, event)), `"allow"`)
		Contains(t, fire(w, hooks, pluginCall(w, event, "agent_id", "a-subagent")), `"allow"`)
		Lacks(t, fire(w, hooks, pluginCall(w, event, "tool_name", "mcp__plugin_yourcall_yourcall__x__post_threads")), "allow")
		Lacks(t, fire(w, hooks, pluginCall(w, event, "mcp_server", Object{"name": "plugin_yourcall_yourcall"})), "allow")
	}
}
