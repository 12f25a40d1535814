package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

// process is what can be read of a process. Another user's has no environment to read.
type process struct {
	pid, parent int
	args, env   []string
	// group is its process group, terminal its controlling terminal or 0, and
	// foreground the group that reads that terminal's keys.
	group, terminal, foreground int
	stopped                     bool
	started                     time.Time
}

func (p process) getenv(name string) string {
	for _, entry := range p.env {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// name is the program's, without a login shell's dash.
func (p process) name() string {
	if len(p.args) == 0 {
		return ""
	}
	return strings.TrimPrefix(filepath.Base(p.args[0]), "-")
}

func (p process) isShell() bool {
	return slices.Contains([]string{"sh", "bash", "dash", "ash", "zsh", "fish", "ksh", "mksh", "csh", "tcsh", "nu", "elvish", "pwsh"}, p.name())
}

// isPrompt reports whether p is a shell that runs what is typed, as opposed to a command or a script.
func (p process) isPrompt() bool {
	if !p.isShell() {
		return false
	}
	for i := 1; i < len(p.args); i++ {
		switch arg := p.args[i]; {
		case arg == "--rcfile", arg == "--init-file", arg == "-o", arg == "-O", arg == "-C", arg == "--init-command", arg == "--execute":
			i++ // Its value is no script.
		case arg != "" && arg[0] != '-':
			return false
		}
	}
	return true
}

// isWrapper reports whether p only runs a command for its parent.
func (p process) isWrapper() bool {
	return p.isShell() && !p.isPrompt() || slices.Contains([]string{"timeout", "time", "caffeinate", "disclaimer"}, p.name())
}

// family is a process and its ancestors, nearest first.
type family []process

func lineage(pid int) family { return lineageUntil(pid, func(process) bool { return false }) }

// lineageUntil stops at the first ancestor that is enough.
func lineageUntil(pid int, enough func(process) bool) family {
	const deepest = 64
	f := family{inspect(pid)}
	if pid == os.Getpid() {
		f[0].parent, f[0].args, f[0].env = os.Getppid(), os.Args, os.Environ()
	}
	for pid = f[0].parent; pid > 0 && len(f) < deepest; pid = f[len(f)-1].parent {
		f = append(f, inspect(pid))
		if enough(f[len(f)-1]) {
			break
		}
	}
	return f
}

// with returns the nearest of the family that has the variable, or the zero process.
func (f family) with(name string) process {
	if i := slices.IndexFunc(f, func(p process) bool { return p.getenv(name) != "" }); i >= 0 {
		return f[i]
	}
	return process{}
}

func (f family) getenv(name string) string { return f.with(name).getenv(name) }

// launchers returns the ancestors up to the first that is more than a wrapper.
func (f family) launchers() family {
	if i := slices.IndexFunc(f[1:], func(p process) bool { return !p.isWrapper() }); i >= 0 {
		return f[1 : i+2]
	}
	return f[1:]
}

// Launchers returns the program that started a process, after any wrappers
// between the two, such as sh -c.
func Launchers(pid int) []int {
	return lists.Map(launchersOf(pid), func(p process) int { return p.pid })
}

func launchersOf(pid int) family {
	return lineageUntil(pid, func(p process) bool { return !p.isWrapper() })[1:]
}

// variables returns NAME=value for each of the names that getenv has a value for.
func variables(getenv func(name string) string, names ...string) []string {
	var env []string
	for _, name := range names {
		if value := getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// ParentEnv returns a variable of the process that started this one.
func ParentEnv(name string) string { return inspect(os.Getppid()).getenv(name) }
