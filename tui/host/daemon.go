package host

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Codex runs its servers, hooks and commands under a daemon that all its terminals share. The daemon has the
// environment of the terminal that started it, and outlives it, so nothing above it says where an agent is.

// Terminal is a Codex that runs in a terminal, and leaves its work to the daemon.
type Terminal struct {
	PID  int
	Args []string
	// Dir is the directory that its conversations start in.
	Dir string
	// Started is when it started. Typed is when it last read a key, to within about eight seconds.
	Started, Typed time.Time
}

// Runs is false once the [Terminal] with that id has quit, even if its parent has yet to reap it, or another program has the id.
func Runs(terminal int) bool { return inspect(terminal).isCodex() }

func (p process) isCodex() bool { return strings.HasPrefix(p.name(), "codex") }

func (p process) isDaemon() bool {
	if !p.isCodex() || !slices.Contains(p.args, "app-server") {
		return false
	}
	address := p.flag("--listen")
	return address != "" && address != "stdio://"
}

// flag returns the value of the first argument with one of the names.
func (p process) flag(names ...string) string {
	for i, arg := range p.args {
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(names, name):
		case joined:
			return value
		case i+1 < len(p.args):
			return p.args[i+1]
		}
	}
	return ""
}

// showsConversations reports whether p is a screen of Codex's that leaves its work to the daemon.
func (p process) showsConversations() bool {
	return p.isCodexScreen() && !slices.Contains(p.args, "--no-daemon")
}

// isCodexScreen reports whether p is Codex's own screen, and not one of its other commands.
func (p process) isCodexScreen() bool {
	others := []string{"--cloud", "app-server", "exec", "e", "exec-server", "review", "mcp", "mcp-server", "login", "sandbox", "queue"}
	return p.isCodex() && p.terminal != 0 && !slices.ContainsFunc(others, func(word string) bool {
		return slices.Contains(p.args, word)
	})
}

func (p process) codexHome() string {
	return filepath.Clean(cmp.Or(p.getenv("CODEX_HOME"), filepath.Join(p.getenv("HOME"), ".codex")))
}

// UnderDaemon reports whether this process runs under the daemon.
func UnderDaemon() bool { return slices.ContainsFunc(lineage(os.Getpid()), process.isDaemon) }

// Terminals returns the terminals of the daemon that this process runs under, if there is one.
func Terminals() []Terminal {
	f := lineage(os.Getpid())
	daemon := slices.IndexFunc(f, process.isDaemon)
	if daemon < 0 {
		return nil
	}
	return terminalsOf(f[daemon], process.showsConversations)
}

// Terminals returns those of a Codex's home, with a daemon or without.
func (c Client) Terminals() []Terminal { return terminalsOf(c.process, process.isCodexScreen) }

func terminalsOf(codex process, shows func(process) bool) []Terminal {
	var terminals []Terminal
	for listed, program := range processes {
		if !strings.HasPrefix(program, "codex") {
			continue
		}
		p := inspect(listed.pid)
		// A Codex under another is one of its helpers.
		if !shows(p) || p.codexHome() != codex.codexHome() || inspect(p.parent).isCodex() {
			continue
		}
		dir := p.flag("-C", "--cd")
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(p.workingDir(), dir)
		}
		terminals = append(terminals, Terminal{PID: p.pid, Args: p.args, Dir: dir, Started: p.started, Typed: p.lastRead()})
	}
	return terminals
}

// lastRead is the access time of p's terminal device, which is what w(1) gives as idle time.
func (p process) lastRead() time.Time {
	devices, _ := filepath.Glob(terminalDevices) // The pattern is well formed.
	for _, path := range devices {
		var info syscall.Stat_t
		if syscall.Stat(path, &info) == nil && int(info.Rdev) == p.terminal {
			return accessed(&info)
		}
	}
	return time.Time{}
}
