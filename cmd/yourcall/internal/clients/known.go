package clients

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// name is what clients call the server.
const name = "yourcall"

// week is the timeout, in seconds, of a hook that may wait for the person.
const week = 7 * 24 * 60 * 60

// postedPlans says what connecting changes in a client whose dialogs a hook would hide.
const postedPlans = "Its plans now show in yourcall too, and your comments reach it as feedback.\n" + keptTurns

// keptTurns says what the hooks keep of every agent.
const keptTurns = "The inbox shows its state, its last reply and what it changed. The setting builtin turns all that off."

// Server is the yourcall that clients are to start.
type Server struct {
	// Path is the program's, absolute.
	Path string
	// Home is its directory if that is not the default one. Clients strip the environment, so it is written down.
	Home string

	// plugin is set to describe the plugin's files, where setup's own are otherwise meant.
	plugin bool
}

// Client is one coding agent, and what connecting it takes.
type Client struct {
	// Name is its word on the command line, and Title its own.
	Name, Title string
	// Next is what the person has left to do once it is connected.
	Next string

	// Any of programs on the PATH, or the directory, shows that it is installed. The first program takes add and remove.
	programs []string
	dir      string
	// add and remove are its own commands for the server's entry, in the first of files.
	add, remove []string
	// rewrites marks commands that lay the whole file out anew.
	rewrites bool
	files    []file
	// command is the path to the program's name within the first file.
	command []string
	// plugins is zero for a client that yourcall has no plugin for.
	plugins pluginSystem
}

// file is one of a client's files, and what it must hold.
type file struct {
	Path  string
	needs []need
	// optional marks a file that only the client may create.
	optional bool
}

// All returns the clients that can be connected, for the user whose directory is home.
func All(s Server, home string) []Client {
	return []Client{s.claude(home), s.codex(home), s.gemini(home), s.cursor(home), s.vscode(), s.opencode(home)}
}

// Installed reports whether the client is on this machine.
func (c Client) Installed() bool {
	return exists(c.dir) || exists(c.files[0].Path) || slices.ContainsFunc(c.programs, onPath)
}

func exists(path string) bool { _, err := os.Stat(path); return err == nil }

func onPath(program string) bool { _, err := exec.LookPath(program); return err == nil }

// stdio is the entry that most clients take, with more fields.
func (s Server) stdio(more ...field) []field {
	return slices.Concat([]field{{"command", s.Path, nil}, {"args", []string{"mcp"}, startsServer}}, more, s.homeIn("env"))
}

// startsServer accepts arguments that the person has added to, as with --tools.
func startsServer(have any) bool {
	args, _ := have.([]any)
	return slices.Contains(args, any("mcp"))
}

func (s Server) homeIn(key string) []field {
	if s.Home == "" {
		return nil
	}
	return []field{{key + ".YOURCALL_HOME", s.Home, nil}}
}

func (s Server) claude(home string) Client {
	custom := os.Getenv("CLAUDE_CONFIG_DIR")
	dir := cmp.Or(custom, filepath.Join(home, ".claude"))
	hook, dialog, waiter := s.hook("claude", 10), s.hook("claude", week), s.hook("claude", week, waitFlag)
	background := s.backgroundHook("claude")
	waiter.AsyncRewake = true
	waiter.RewakeSummary, waiter.RewakeMessage = "Your feedback from yourcall", "News from"
	settings := filepath.Join(dir, "settings.json")
	tools := "mcp__" + name
	server, allow := s.stdio(), rule(tools, "permissions", "allow")
	if s.plugin {
		tools = "mcp__plugin_" + name + "_" + name
		// Claude Code would start this server beside setup's, and a plugin cannot hold permissions.
		server = []field{{"command", s.Path, nil}, {"args", []string{"mcp", pluginFlag, "claude"}, nil}}
		allow = s.groups("PreToolUse", on(tools+"__.*", hook))
	}
	return Client{
		Name: "claude", Title: "Claude Code", programs: []string{"claude"}, dir: dir,
		Next:    "Its plans and questions now show in yourcall too, and whichever place you answer in first counts.\n" + keptTurns,
		add:     []string{"mcp", "add", "--scope", "user", name, "--", s.Path, "mcp"},
		remove:  []string{"mcp", "remove", "--scope", "user", name},
		command: []string{"mcpServers", name, "command"},
		plugins: pluginSystem{settings: settings, table: "enabledPlugins", update: "claude plugin update", remove: "claude plugin uninstall"},
		files: []file{
			{Path: filepath.Join(cmp.Or(custom, home), ".claude.json"), needs: []need{entry("mcpServers", server...)}},
			{Path: settings, needs: []need{
				allow,
				s.hooks("SessionStart", s.atStart(hook), waiter), s.hooks("UserPromptSubmit", hook, waiter), s.hooks("PostToolUse", hook), s.hooks("Stop", hook, waiter),
				s.groups("PermissionRequest", on("AskUserQuestion|ExitPlanMode|"+tools+"__.*", dialog), on("", background)),
				s.hooks("PostToolUseFailure", background), s.hooks("PostToolBatch", background), s.hooks("SubagentStop", background),
				s.hooks("StopFailure", hook), s.hooks("SessionEnd", hook),
			}},
		},
	}
}

func (s Server) codex(home string) Client {
	dir := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	hook, dialog := s.hook("codex", 10), s.hook("codex", week)
	background := s.backgroundHook("codex")
	brief := s.hook("codex", 3) // Codex allows no more at an interruption or a session's end.
	// Codex passes on only what is listed. These lead to the pane, the browser and the clipboard.
	variables := []string{"TMUX", "TMUX_PANE", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS", "WSL_DISTRO_NAME", "WSL_INTEROP", "SSH_CONNECTION", "BROWSER"}
	settings, servers := filepath.Join(dir, "config.toml"), "mcp_servers"
	if s.plugin {
		servers = "mcpServers"
		variables = append(variables, "YOURCALL_HOME") // A plugin is the same for everyone, so no home is written into it.
	}
	return Client{
		Name: "codex", Title: "Codex", programs: []string{"codex"}, dir: dir,
		Next:    postedPlans + "\nCodex runs new hooks only once you have trusted them: type /hooks there.",
		add:     []string{"mcp", "add", name, "--", s.Path, "mcp"},
		command: []string{"mcp_servers", name, "command"},
		plugins: pluginSystem{settings: settings, table: "plugins", enabled: []string{"enabled"}, update: "codex plugin add", remove: "codex plugin remove"},
		files: []file{
			{Path: settings, needs: []need{entry(servers, s.stdio(
				atLeast("tool_timeout_sec", 600), field{"default_tools_approval_mode", "approve", anything}, field{"env_vars", variables, anything})...)}},
			{Path: filepath.Join(dir, "hooks.json"), needs: []need{
				s.hooks("SessionStart", s.atStart(hook)), s.hooks("UserPromptSubmit", hook), s.hooks("PostToolUse", hook),
				s.hooks("Stop", dialog), s.groups("PreToolUse", on("request_user_input", dialog), on("request_user_input_async", hook)),
				s.hooks("PermissionRequest", background), s.hooks("SubagentStop", background),
				s.hooks("Interrupt", brief), s.hooks("SessionEnd", brief),
			}},
		},
	}
}

func (s Server) gemini(home string) Client {
	dir := filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini")
	// Antigravity keeps its files in .gemini too, so that alone shows nothing. Gemini CLI's conversations are in tmp.
	conversations := filepath.Join(dir, "tmp")
	hook := s.hook("gemini", 10_000) // Gemini CLI counts in milliseconds.
	hook.Name = name
	dialog := hook
	dialog.Timeout = week * 1000
	return Client{
		Name: "gemini", Title: "Gemini CLI", programs: []string{"gemini"}, dir: conversations,
		Next: postedPlans,
		add:  []string{"mcp", "add", "-s", "user", name, s.Path, "mcp"}, rewrites: true,
		command: []string{"mcpServers", name, "command"},
		files: []file{
			{Path: filepath.Join(dir, "settings.json"), needs: []need{
				entry("mcpServers", s.stdio(atLeast("timeout", 600_000), field{"trust", true, anything})...),
				s.hooks("SessionStart", s.atStart(hook)), s.hooks("BeforeAgent", hook), s.hooks("AfterTool", hook), s.hooks("AfterAgent", hook),
				s.groups("BeforeTool", on("^(ask_user|exit_plan_mode)$", dialog)),
				s.hooks("Notification", hook), s.hooks("SessionEnd", hook),
			}},
			{Path: filepath.Join(dir, "policies", name+".toml"), needs: []need{planModePolicy()}},
		},
	}
}

func (s Server) cursor(home string) Client {
	dir := filepath.Join(home, ".cursor")
	// A list in this file takes the place of the one in the editor's settings, so none is started.
	editor := rule(name+":*", "mcpAllowlist")
	add := editor.add
	editor.within, editor.add = nil, func(d document) error {
		if d.get("mcpAllowlist") == nil {
			return nil
		}
		return add(d)
	}
	return Client{
		Name: "cursor", Title: "Cursor", programs: []string{"cursor", "cursor-agent"}, dir: dir,
		command: []string{"mcpServers", name, "command"},
		files: []file{
			{Path: filepath.Join(dir, "mcp.json"), needs: []need{entry("mcpServers", s.stdio()...)}},
			{Path: filepath.Join(dir, "cli-config.json"), needs: []need{rule("Mcp("+name+":*)", "permissions", "allow")}, optional: true},
			{Path: filepath.Join(dir, "permissions.json"), needs: []need{editor}, optional: true},
		},
	}
}

func (s Server) vscode() Client {
	settings, _ := os.UserConfigDir() // It fails only without a home.
	dir := filepath.Join(settings, "Code", "User")
	definition, _ := json.Marshal(map[string]any{"name": name, "command": s.Path, "args": []string{"mcp"}})
	return Client{
		Name: "vscode", Title: "VS Code", programs: []string{"code"}, dir: dir,
		Next: "VS Code asks once whether to trust the server, and whether to allow its tools.",
		add:  []string{"--add-mcp", string(definition)}, rewrites: true,
		command: []string{"servers", name, "command"},
		files:   []file{{Path: filepath.Join(dir, "mcp.json"), needs: []need{entry("servers", append([]field{{"type", "stdio", nil}}, s.stdio()...)...)}}},
	}
}

func (s Server) opencode(home string) Client {
	dir := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opencode")
	path := filepath.Join(dir, "opencode.json")
	// It reads both. The entry stays in the one that has it.
	if plain, err := read(file{Path: path}); exists(path+"c") && (err != nil || plain.doc.get("mcp", name) == nil) {
		path += "c"
	}
	allowed := []string{"permission", name + "_*"}
	allow := need{
		what: permission, within: allowed[:1],
		add: func(d document) error {
			// One word in place of the object is the person's rule for every tool.
			if _, blanket := d.get(allowed[0]).(string); blanket || d.get(allowed...) != nil {
				return nil
			}
			return d.set(allowed, "allow")
		},
		remove: func(d document) error { return d.remove(allowed...) },
	}
	// The program and its arguments are one list here.
	server := entry("mcp", append([]field{{"type", "local", nil}, {"command", []string{s.Path, "mcp"}, startsServer}, {"command.0", s.Path, nil}}, s.homeIn("environment")...)...)
	return Client{
		Name: "opencode", Title: "opencode", programs: []string{"opencode"}, dir: dir,
		command: []string{"mcp", name, "command", "0"},
		files:   []file{{Path: path, needs: []need{server, allow}}},
	}
}
