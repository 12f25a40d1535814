package main

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	. "github.com/yourcall-mcp/yourcall/cmd/harness"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// withClients leaves nothing on the PATH but stand-ins for those programs, and returns their calls so far.
func withClients(w *World, programs ...string) (calls func() string) {
	bin := w.T.TempDir()
	log := filepath.Join(bin, "log")
	w.Write(log, "")
	for _, program := range programs {
		w.Script(filepath.Join(bin, program), `echo "`+program+` $*" >>'`+log+`'`)
	}
	w.Script(filepath.Join(bin, "git"), "echo git version 2.39.5") // Doctor asks for it.
	w.Env = append(w.Env, "PATH="+bin)
	return func() string { return ReadFile(w.T, log) }
}

// userFiles returns the text of every file in the user's directory.
func userFiles(w *World) map[string]string {
	files := map[string]string{}
	Must(w.T, filepath.WalkDir(w.UserDir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[strings.TrimPrefix(path, w.UserDir+"/")] = ReadFile(w.T, path)
		}
		return err
	}))
	return files
}

func wantFiles(w *World, want map[string]string) {
	w.T.Helper()
	if got := userFiles(w); !maps.Equal(got, want) {
		w.T.Fatalf("want the files %q\ngot %q", want, got)
	}
}

func TestSetupConnectsEachClientOnceAndUndoesIt(t *testing.T) {
	t.Parallel()
	vscode := ".config/Code/User/mcp.json"
	if runtime.GOOS == "darwin" {
		vscode = "Library/Application Support/Code/User/mcp.json"
	}
	for name, c := range map[string]struct {
		call  string
		files map[string][]string
	}{
		"claude": {"claude mcp add --scope user yourcall -- " + Binary() + " mcp", map[string][]string{
			".claude.json": {`"mcpServers"`}, ".claude/settings.json": {`"mcp__yourcall"`, `"SessionStart"`, `"asyncRewake": true`}}},
		"codex": {"codex mcp add yourcall -- " + Binary() + " mcp", map[string][]string{
			".codex/config.toml": {"[mcp_servers.yourcall]", "tool_timeout_sec = 600", `"DISPLAY"`}, ".codex/hooks.json": {`"Stop"`}}},
		"gemini":   {"gemini mcp add -s user yourcall " + Binary() + " mcp", map[string][]string{".gemini/settings.json": {`"trust": true`, `"AfterAgent"`}}},
		"cursor":   {"", map[string][]string{".cursor/mcp.json": {`"mcpServers"`}}},
		"vscode":   {"code --add-mcp {", map[string][]string{vscode: {`"servers"`}}},
		"opencode": {"", map[string][]string{".config/opencode/opencode.json": {`"type": "local"`, `"yourcall_*": "allow"`}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := NewWorld(t)
			calls := withClients(w, "claude", "codex", "gemini", "code")
			Contains(t, w.Run("setup", name, "--print"), Binary())
			wantFiles(w, nil)
			Lacks(t, calls(), "yourcall")

			said := w.Run("setup", name)
			Contains(t, calls(), c.call)
			files, called := userFiles(w), calls()
			for path, wants := range c.files {
				Contains(t, files[path], append(wants, Binary())...)
				Contains(t, said, path)
				if strings.HasSuffix(path, ".json") && !json.Valid([]byte(files[path])) {
					t.Fatalf("%s is not plain JSON:\n%s", path, files[path])
				}
			}
			Contains(t, w.Run("setup", name), "nothing to change")
			wantFiles(w, files)
			if calls() != called {
				t.Fatalf("the second run called: %s", calls())
			}
			w.Run("setup", name, "--remove")
			wantFiles(w, nil)
		})
	}
}

func TestSetupKeepsCommentsModesAndLinks(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	calls := withClients(w, "gemini")
	real, link := filepath.Join(w.UserDir, "dotfiles", "gemini.json"), filepath.Join(w.UserDir, ".gemini", "settings.json")
	w.Write(real, "{\n\t// Mine.\n\t\"z\": 1, \"hooks\": {},\n\t\"a\": 2 // Last.\n}\n")
	Must(t, os.Chmod(real, 0o640))
	Must(t, os.Mkdir(filepath.Dir(link), 0o700))
	Must(t, os.Symlink("../dotfiles/gemini.json", link))
	before := userFiles(w)
	w.Run("setup", "gemini")
	Contains(t, ReadFile(t, real), "// Mine.", "\t\"a\": 2, // Last.\n\t\"mcpServers\": {\n\t\t\"yourcall\"")
	w.Run("setup", "--remove")
	wantFiles(w, before)
	if info, err := os.Stat(real); err != nil || info.Mode().Perm() != 0o640 || !repo.SameFile(real, link) || calls() != "" {
		t.Fatalf("the mode or the link was lost: %v; calls: %s", err, calls())
	}
}

func TestSetupLeavesAClientAloneIfItCannotParseOneOfItsFiles(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"claude", ".claude/settings.json", `{"hooks": `},
		{"claude", ".claude/settings.json", `{"permissions": {"allow": "all"}}`},
		{"cursor", ".cursor/mcp.json", `[]`},
		{"codex", ".codex/config.toml", "model = \n"},
		{"codex", ".codex/config.toml", "mcp_servers = { a = { command = 'a' } }\n"},
	} {
		w := NewWorld(t)
		calls := withClients(w, "claude", "codex")
		w.Write(filepath.Join(w.UserDir, c[1]), c[2])
		out, code := w.Try("setup", c[0])
		Contains(t, out, c[1], "left as it is")
		wantFiles(w, map[string]string{c[1]: c[2]})
		if code != 1 || calls() != "" {
			t.Fatalf("exit %d; calls: %s", code, calls())
		}
	}
}

func TestSetupAsksAboutEachClientOnlyInATerminal(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	tm := w.Terminal(200, 30)
	withClients(w, "claude", "opencode")
	cmd := w.Command("setup")
	never, err := cmd.StdinPipe()
	Must(t, err)
	defer never.Close()
	out, err := cmd.Output()
	Must(t, err)
	Contains(t, string(out), "Found Claude Code and opencode.", "yourcall setup claude")
	wantFiles(w, nil)

	tm.Keys("%0", w.Env[len(w.Env)-1]+" "+Binary()+" setup", "Enter")
	tm.See("%0", "Connect Claude Code?")
	tm.Keys("%0", "n", "Enter")
	tm.See("%0", "Connect opencode?")
	tm.Keys("%0", "Enter")
	tm.See("%0", "opencode is connected.")
	if files := userFiles(w); files[".claude.json"] != "" || files[".config/opencode/opencode.json"] == "" {
		t.Fatalf("wrote %q", files)
	}
	if out, code := w.Try("setup", "emacs"); code != 2 || !strings.Contains(out, "opencode") {
		t.Fatalf("exit %d: %s", code, out)
	}
}

func TestWhatSetupRecordsWorksAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	prefix := filepath.Join(t.TempDir(), "it's brew")
	old, link := filepath.Join(prefix, "Caskroom", "yourcall", "1.0", "yourcall"), filepath.Join(prefix, "bin", "yourcall")
	Must(t, os.MkdirAll(filepath.Dir(old), 0o700))
	Must(t, os.MkdirAll(filepath.Dir(link), 0o700))
	Must(t, exec.Command("cp", Binary(), old).Run())
	Must(t, os.Symlink(old, link))
	withClients(w)
	w.Home = filepath.Join(w.UserDir, "own home")
	cmd := exec.Command(old, "setup", "claude", "--home", w.Home)
	cmd.Env = w.Env
	Must(t, cmd.Run())

	upgraded := strings.Replace(old, "1.0", "1.1", 1)
	Must(t, os.Rename(filepath.Dir(old), filepath.Dir(upgraded)))
	Must(t, os.Remove(link))
	Must(t, os.Symlink(upgraded, link))

	var settings struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		}
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	for _, name := range []string{".claude.json", ".claude/settings.json"} {
		Must(t, json.Unmarshal([]byte(userFiles(w)[name]), &settings))
	}
	entry := settings.MCPServers["yourcall"]
	server := exec.Command(entry.Command, entry.Args...)
	server.Dir, server.Env = w.Project, append([]string{"YOURCALL_HOME=" + entry.Env["YOURCALL_HOME"]}, w.Env...)
	w.AgentFrom("claude-code", server).Call("post_threads", TwoSecrets)
	w.Run("reply", "T2", "--text", "Yes", "--home", w.Home)
	hook := exec.Command("/bin/sh", "-c", settings.Hooks["Stop"][0].Hooks[0].Command)
	hook.Dir, hook.Env, hook.Stdin = w.Project, w.Env, strings.NewReader(`{"hook_event_name":"Stop"}`)
	out, err := hook.CombinedOutput()
	Must(t, err)
	Contains(t, string(out), "(T2)")

	// Another installation takes the hooks over, and adds no second set.
	w.Run("setup", "claude")
	Lacks(t, userFiles(w)[".claude/settings.json"], "brew")
}

func TestSetupBringsTheHooksOfTheEarlierReleaseUpToDate(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, title, file string
		events            []string
		timeout           int
		wants             []string
	}{
		{"codex", "Codex", ".codex/hooks.json", []string{"SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"}, 10,
			[]string{`"request_user_input"`}},
		{"gemini", "Gemini CLI", ".gemini/settings.json", []string{"SessionStart", "BeforeAgent", "AfterTool", "AfterAgent"}, 10_000,
			[]string{`"BeforeTool"`, "exit_plan_mode"}},
	} {
		w := NewWorld(t)
		withClients(w)
		w.Run("setup", c.name)
		path := filepath.Join(w.UserDir, c.file)
		var settings Object
		Must(t, json.Unmarshal([]byte(ReadFile(t, path)), &settings))
		current, _ := json.Marshal(settings)
		earlier := Object{}
		for _, event := range c.events {
			groups := settings["hooks"].(Object)[event].([]any)
			groups[0].(Object)["hooks"].([]any)[0].(Object)["timeout"] = c.timeout
			earlier[event] = groups
		}
		settings["hooks"] = earlier
		text, _ := json.Marshal(settings)
		w.Write(path, string(text))

		Contains(t, w.Run("doctor"), "not fully set up: the hooks", "Fix: yourcall setup "+c.name)
		Contains(t, w.Run("setup", c.name), "Its plans now show in yourcall too")
		Contains(t, ReadFile(t, path), c.wants...)
		var updated Object
		Must(t, json.Unmarshal([]byte(ReadFile(t, path)), &updated))
		if text, _ = json.Marshal(updated); string(text) != string(current) {
			t.Fatalf("got %s\nwant %s", text, current)
		}
		Contains(t, w.Run("doctor"), "✓ "+c.title)
		w.Run("setup", c.name, "--remove")
		wantFiles(w, nil)
	}
}

func TestDoctorNoticesAMissingHookOrAnOldMatcher(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, file, current, old string }{
		{"claude", ".claude/settings.json", `"StopFailure"`, `"Other"`},
		{"claude", ".claude/settings.json", `"async": true`, `"async": false`},
		{"codex", ".codex/hooks.json", `"request_user_input_async"`, `"other"`},
		{"gemini", ".gemini/settings.json", `"Notification"`, `"Other"`},
	} {
		w := NewWorld(t)
		withClients(w)
		w.Run("setup", c.name)
		path := filepath.Join(w.UserDir, c.file)
		w.Write(path, strings.ReplaceAll(ReadFile(t, path), c.current, c.old))
		Contains(t, w.Run("doctor"), "not fully set up: the hooks", "Fix: yourcall setup "+c.name)
		w.Run("setup", c.name)
		Contains(t, ReadFile(t, path), c.current)
		Contains(t, w.Run("setup", c.name), "nothing to change")
	}
}

func TestNoClientWaitsForTheHookOfAnOrdinaryPermission(t *testing.T) {
	t.Parallel()
	for name, file := range map[string]string{"claude": ".claude/settings.json", "codex": ".codex/hooks.json"} {
		w := NewWorld(t)
		withClients(w)
		w.Run("setup", name)
		var settings struct {
			Hooks map[string][]struct {
				Matcher string
				Hooks   []struct{ Async bool }
			}
		}
		Must(t, json.Unmarshal([]byte(userFiles(w)[file]), &settings))
		var async []bool
		for _, group := range settings.Hooks["PermissionRequest"] {
			for _, h := range group.Hooks {
				if regexp.MustCompile(group.Matcher).MatchString("Bash") {
					async = append(async, h.Async)
				}
			}
		}
		if len(async) != 1 || !async[0] {
			t.Errorf("%s should run one hook, in the background:\n%s", name, userFiles(w)[file])
		}
	}
}

func TestSetupLeavesThePersonsOwnRulesInGeminisPolicy(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	withClients(w)
	const policy, own = ".gemini/policies/yourcall.toml", "[[rule]]\nmcpName = 'yourcall'\ndecision = 'deny'\n"
	w.Run("setup", "gemini")
	Contains(t, userFiles(w)[policy], `modes = ["plan"]`)
	w.Write(filepath.Join(w.UserDir, policy), userFiles(w)[policy]+own)
	w.Run("setup", "gemini", "--remove")
	wantFiles(w, map[string]string{policy: own})
	w.Run("setup", "gemini")
	w.Run("setup", "gemini", "--remove")
	wantFiles(w, map[string]string{policy: own})
}
