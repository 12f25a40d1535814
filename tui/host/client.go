package host

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Client is the program that runs a hook or a server.
type Client struct{ process }

// Launcher returns the program that started this process, past any wrappers such as sh -c.
func Launcher() Client { return launcher() }

var launcher = sync.OnceValue(func() Client {
	launchers := launchersOf(os.Getpid())
	if len(launchers) == 0 {
		return Client{}
	}
	return Client{launchers[len(launchers)-1]}
})

// PID returns the id of its process.
func (c Client) PID() int { return c.pid }

// IsDaemon reports whether it is Codex's daemon.
func (c Client) IsDaemon() bool { return c.isDaemon() }

// IsCodexInEditor reports whether it is a Codex that another program drives, and so has no terminal.
func (c Client) IsCodexInEditor() bool {
	return c.isCodex() && !c.isDaemon() && c.has("app-server", "mcp-server")
}

// IsHeadless reports whether it is known to be a Codex or a Gemini CLI that runs one prompt with nobody at it.
func (c Client) IsHeadless() bool {
	if c.isCodex() {
		return c.has("exec", "e", "review")
	}
	return c.isGemini() && (c.has("-p", "--prompt") || c.isRedirected())
}

// has reports whether any argument is one of the words, alone or with a value after "=".
func (p process) has(words ...string) bool {
	return slices.ContainsFunc(p.args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(words, name)
	})
}

// isGemini looks at the script too, since Node.js runs it.
func (p process) isGemini() bool {
	named := func(path string) bool {
		return strings.HasPrefix(filepath.Base(path), "gemini") || strings.Contains(path, "/gemini-cli/")
	}
	if named(p.name()) {
		return true
	}
	for i, arg := range p.args {
		if i > 0 && !strings.HasPrefix(arg, "-") {
			return named(arg)
		}
	}
	return false
}

// Codex returns the client's own program if it is a Codex, and otherwise the one on the PATH.
func (c Client) Codex() (string, error) {
	if c.isCodex() && filepath.IsAbs(c.args[0]) {
		if path, err := exec.LookPath(c.args[0]); err == nil { // An upgrade may have removed it.
			return path, nil
		}
	}
	if path, err := exec.LookPath("codex"); err == nil {
		return path, nil
	}
	return "", errors.New("no codex is on the PATH")
}

// CodexHome returns the directory of Codex's files. Codex does not pass that variable on to its servers.
func (c Client) CodexHome() string {
	if c.isCodex() {
		return c.codexHome()
	}
	return process{env: os.Environ()}.codexHome()
}

// Getenv returns a variable that a process was started with.
func Getenv(pid int, name string) string { return inspect(pid).getenv(name) }
