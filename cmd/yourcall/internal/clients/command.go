package clients

import (
	"path/filepath"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/text"
)

// A hook's command is a line for the client's shell, which may be sh, bash, zsh or fish. It must succeed when
// the program is missing: Gemini CLI takes a shell's "not found" for a denial, and the others report it at every event.
// The shell gives way to the program with exec, so that the hook is the client's own child and gets its signals.
const (
	ifInstalled = "test -x "
	ifOnPath    = "command -v " + name + " >/dev/null"
	then        = " && exec "
	// orIgnore reads the event, so that the client does not write to a closed pipe.
	orIgnore = "; cat >/dev/null"
	// orTell speaks at the client's start, and not at a clear or a compaction.
	orTell = `; grep -q '"startup"' && echo `
)

const installation = "Install it as https://github.com/yourcall-mcp/yourcall#install says"

func (s Server) hook(client string, timeout int, flags ...string) handler {
	program := text.ShellWord(s.Path)
	guard := ifInstalled + program
	words := []string{program, "hook", "--client", client}
	if s.plugin {
		guard = ifOnPath
		words = append(words, pluginFlag)
	}
	if s.Home != "" {
		words = append(words, "--home", text.ShellWord(s.Home))
	}
	command := guard + then + strings.Join(append(words, flags...), " ") + orIgnore
	return handler{Type: "command", Command: command, Timeout: timeout}
}

// backgroundHook returns a hook that the client does not wait for, so that it can neither delay nor decide anything.
func (s Server) backgroundHook(client string) handler {
	h := s.hook(client, 10, backgroundFlag)
	h.Async = true
	return h
}

// atStart returns the one hook that tells the person if the program is missing.
func (s Server) atStart(h handler) handler {
	message := "yourcall is no longer where it was set up. " + installation + ", and run: yourcall setup"
	if s.plugin {
		message = "The yourcall plugin needs the program yourcall on your PATH. " + installation + ", and start again."
	}
	h.Command = strings.TrimSuffix(h.Command, orIgnore) + orTell + text.ShellWord(`{"systemMessage":"`+message+`"}`) + "; true"
	return h
}

// The flags that tell yourcall's hooks for one event apart.
const (
	waitFlag       = "--wait"
	backgroundFlag = "--background"
	pluginFlag     = "--plugin"
)

// hookCall is the call of `yourcall hook` in a command. Both parts are as the shell is given them.
type hookCall struct{ program, args string }

// readHook reads a command that is `yourcall hook` and no more, with setup's guard or without.
// A script of the person's that also calls it is theirs.
func (s Server) readHook(command string) (call hookCall, ok bool) {
	if guard, guarded, found := strings.Cut(command, then); found && strings.HasPrefix(guard, ifInstalled) {
		command, _, _ = strings.Cut(strings.TrimSuffix(guarded, orIgnore), orTell)
	}
	call.program, call.args, ok = strings.Cut(command+" ", " hook ")
	if !ok || call.program == text.ShellWord(s.Path) {
		return call, ok
	}
	quoted := strings.HasPrefix(call.program, "'") || strings.HasPrefix(call.program, `"`)
	oneWord := quoted || !strings.Contains(call.program, " ")
	return call, filepath.Base(call.path()) == name && oneWord && !strings.ContainsAny(call.args, ";&|")
}

func (c hookCall) path() string {
	return strings.ReplaceAll(strings.Trim(c.program, `'"`), `'\''`, "'")
}

func (c hookCall) has(flag string) bool { return strings.Contains(" "+c.args, " "+flag+" ") }
