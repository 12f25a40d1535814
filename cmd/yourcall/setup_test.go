package main

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// withClients leaves nothing on the PATH but stand-ins for those programs, and returns their calls so far.
func (w *world) withClients(programs ...string) (calls func() string) {
	bin := w.t.TempDir()
	log := filepath.Join(bin, "log")
	w.write(log, "")
	for _, program := range programs {
		w.standIn(filepath.Join(bin, program), `echo "`+program+` $*" >>'`+log+`'`)
	}
	w.standIn(filepath.Join(bin, "git"), "echo git version 2.39.5") // Doctor asks for it.
	w.env = append(w.env, "PATH="+bin)
	return func() string { return readFile(w.t, log) }
}

// standIn has a shell write the script: one that this process held open while
// a parallel test forked could not be run.
func (w *world) standIn(path, script string) {
	must(w.t, exec.Command("/bin/sh", "-c", `printf '#!/bin/sh\n%s\n' "$1" >"$0" && chmod 700 "$0"`, path, script).Run())
}

// userFiles returns the text of every file in the user's directory.
func (w *world) userFiles() map[string]string {
	files := map[string]string{}
	must(w.t, filepath.WalkDir(w.userDir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[strings.TrimPrefix(path, w.userDir+"/")] = readFile(w.t, path)
		}
		return err
	}))
	return files
}

func (w *world) wantFiles(want map[string]string) {
	w.t.Helper()
	if got := w.userFiles(); !maps.Equal(got, want) {
		w.t.Fatalf("want the files %q\ngot %q", want, got)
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
		"claude": {"claude mcp add --scope user yourcall -- " + binary + " mcp", map[string][]string{
			".claude.json": {`"mcpServers"`}, ".claude/settings.json": {`"mcp__yourcall"`, `"SessionStart"`, `"asyncRewake": true`}}},
		"codex": {"codex mcp add yourcall -- " + binary + " mcp", map[string][]string{
			".codex/config.toml": {"[mcp_servers.yourcall]", "tool_timeout_sec = 600", `"DISPLAY"`}, ".codex/hooks.json": {`"Stop"`}}},
		"gemini":   {"gemini mcp add -s user yourcall " + binary + " mcp", map[string][]string{".gemini/settings.json": {`"trust": true`, `"AfterAgent"`}}},
		"cursor":   {"", map[string][]string{".cursor/mcp.json": {`"mcpServers"`}}},
		"vscode":   {"code --add-mcp {", map[string][]string{vscode: {`"servers"`}}},
		"opencode": {"", map[string][]string{".config/opencode/opencode.json": {`"type": "local"`, `"yourcall_*": "allow"`}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			calls := w.withClients("claude", "codex", "gemini", "code")
			contains(t, w.run("setup", name, "--print"), binary)
			w.wantFiles(nil)
			lacks(t, calls(), "yourcall")

			said := w.run("setup", name)
			contains(t, calls(), c.call)
			files, called := w.userFiles(), calls()
			for path, wants := range c.files {
				contains(t, files[path], append(wants, binary)...)
				contains(t, said, path)
				if strings.HasSuffix(path, ".json") && !json.Valid([]byte(files[path])) {
					t.Fatalf("%s is not plain JSON:\n%s", path, files[path])
				}
			}
			contains(t, w.run("setup", name), "nothing to change")
			w.wantFiles(files)
			if calls() != called {
				t.Fatalf("the second run called: %s", calls())
			}
			w.run("setup", name, "--remove")
			w.wantFiles(nil)
		})
	}
}

func TestSetupKeepsCommentsModesAndLinks(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	calls := w.withClients("gemini")
	real, link := filepath.Join(w.userDir, "dotfiles", "gemini.json"), filepath.Join(w.userDir, ".gemini", "settings.json")
	w.write(real, "{\n\t// Mine.\n\t\"z\": 1, \"hooks\": {},\n\t\"a\": 2 // Last.\n}\n")
	must(t, os.Chmod(real, 0o640))
	must(t, os.Mkdir(filepath.Dir(link), 0o700))
	must(t, os.Symlink("../dotfiles/gemini.json", link))
	before := w.userFiles()
	w.run("setup", "gemini")
	contains(t, readFile(t, real), "// Mine.", "\t\"a\": 2, // Last.\n\t\"mcpServers\": {\n\t\t\"yourcall\"")
	w.run("setup", "--remove")
	w.wantFiles(before)
	if info, err := os.Stat(real); err != nil || info.Mode().Perm() != 0o640 || !sameFile(real, link) || calls() != "" {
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
		w := newWorld(t)
		calls := w.withClients("claude", "codex")
		w.write(filepath.Join(w.userDir, c[1]), c[2])
		out, code := w.try("setup", c[0])
		contains(t, out, c[1], "left as it is")
		w.wantFiles(map[string]string{c[1]: c[2]})
		if code != 1 || calls() != "" {
			t.Fatalf("exit %d; calls: %s", code, calls())
		}
	}
}

func TestSetupAsksAboutEachClientOnlyInATerminal(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tm := w.terminal(200, 30)
	w.withClients("claude", "opencode")
	cmd := w.command("setup")
	never, err := cmd.StdinPipe()
	must(t, err)
	defer never.Close()
	out, err := cmd.Output()
	must(t, err)
	contains(t, string(out), "Found Claude Code and opencode.", "yourcall setup claude")
	w.wantFiles(nil)

	tm.keys("%0", w.env[len(w.env)-1]+" "+binary+" setup", "Enter")
	tm.see("%0", "Connect Claude Code?")
	tm.keys("%0", "n", "Enter")
	tm.see("%0", "Connect opencode?")
	tm.keys("%0", "Enter")
	tm.see("%0", "opencode is connected.")
	if files := w.userFiles(); files[".claude.json"] != "" || files[".config/opencode/opencode.json"] == "" {
		t.Fatalf("wrote %q", files)
	}
	if out, code := w.try("setup", "emacs"); code != 2 || !strings.Contains(out, "opencode") {
		t.Fatalf("exit %d: %s", code, out)
	}
}

func TestWhatSetupRecordsWorksAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	prefix := filepath.Join(t.TempDir(), "it's brew")
	old, link := filepath.Join(prefix, "Caskroom", "yourcall", "1.0", "yourcall"), filepath.Join(prefix, "bin", "yourcall")
	must(t, os.MkdirAll(filepath.Dir(old), 0o700))
	must(t, os.MkdirAll(filepath.Dir(link), 0o700))
	must(t, exec.Command("cp", binary, old).Run())
	must(t, os.Symlink(old, link))
	w.withClients()
	w.home = filepath.Join(w.userDir, "own home")
	cmd := exec.Command(old, "setup", "claude", "--home", w.home)
	cmd.Env = w.env
	must(t, cmd.Run())

	upgraded := strings.Replace(old, "1.0", "1.1", 1)
	must(t, os.Rename(filepath.Dir(old), filepath.Dir(upgraded)))
	must(t, os.Remove(link))
	must(t, os.Symlink(upgraded, link))

	var settings struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		}
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	for _, name := range []string{".claude.json", ".claude/settings.json"} {
		must(t, json.Unmarshal([]byte(w.userFiles()[name]), &settings))
	}
	entry := settings.MCPServers["yourcall"]
	server := exec.Command(entry.Command, entry.Args...)
	server.Dir, server.Env = w.project, append([]string{"YOURCALL_HOME=" + entry.Env["YOURCALL_HOME"]}, w.env...)
	w.agentFrom("claude-code", server).call("post_threads", twoSecrets)
	w.run("reply", "T2", "--text", "Yes", "--home", w.home)
	hook := exec.Command("/bin/sh", "-c", settings.Hooks["Stop"][0].Hooks[0].Command)
	hook.Dir, hook.Env, hook.Stdin = w.project, w.env, strings.NewReader(`{"hook_event_name":"Stop"}`)
	out, err := hook.CombinedOutput()
	must(t, err)
	contains(t, string(out), "(T2)")

	// Another installation takes the hooks over, and adds no second set.
	w.run("setup", "claude")
	lacks(t, w.userFiles()[".claude/settings.json"], "brew")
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
		w := newWorld(t)
		w.withClients()
		w.run("setup", c.name)
		path := filepath.Join(w.userDir, c.file)
		var settings object
		must(t, json.Unmarshal([]byte(readFile(t, path)), &settings))
		current, _ := json.Marshal(settings)
		earlier := object{}
		for _, event := range c.events {
			groups := settings["hooks"].(object)[event].([]any)
			groups[0].(object)["hooks"].([]any)[0].(object)["timeout"] = c.timeout
			earlier[event] = groups
		}
		settings["hooks"] = earlier
		text, _ := json.Marshal(settings)
		w.write(path, string(text))

		contains(t, w.run("doctor"), "not fully set up: the hooks", "Fix: yourcall setup "+c.name)
		contains(t, w.run("setup", c.name), "Its plans now show in yourcall too")
		contains(t, readFile(t, path), c.wants...)
		var updated object
		must(t, json.Unmarshal([]byte(readFile(t, path)), &updated))
		if text, _ = json.Marshal(updated); string(text) != string(current) {
			t.Fatalf("got %s\nwant %s", text, current)
		}
		contains(t, w.run("doctor"), "✓ "+c.title)
		w.run("setup", c.name, "--remove")
		w.wantFiles(nil)
	}
}

func TestSetupLeavesThePersonsOwnRulesInGeminisPolicy(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.withClients()
	const policy, own = ".gemini/policies/yourcall.toml", "[[rule]]\nmcpName = 'yourcall'\ndecision = 'deny'\n"
	w.run("setup", "gemini")
	contains(t, w.userFiles()[policy], `modes = ["plan"]`)
	w.write(filepath.Join(w.userDir, policy), w.userFiles()[policy]+own)
	w.run("setup", "gemini", "--remove")
	w.wantFiles(map[string]string{policy: own})
	w.run("setup", "gemini")
	w.run("setup", "gemini", "--remove")
	w.wantFiles(map[string]string{policy: own})
}
