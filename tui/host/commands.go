package host

import (
	"slices"
	"time"
)

// Command is a process that has just started.
type Command struct{ process }

// Args returns its program and arguments.
func (c Command) Args() []string { return c.args }

// Program returns its program's name, or "" for a shell, which says nothing of what it runs.
func (c Command) Program() string {
	if c.isShell() {
		return ""
	}
	return c.name()
}

// Getenv returns a variable that it was started with.
func (c Command) Getenv(name string) string { return c.getenv(name) }

// Started returns when it started, to within a hundredth of a second.
func (c Command) Started() time.Time { return c.started }

// Under reports whether the process with that id is among its ancestors.
func (c Command) Under(pid int) bool {
	return slices.ContainsFunc(lineage(c.pid)[1:], func(p process) bool { return p.pid == pid })
}

// Commands finds new processes without reading the old ones again and again. The zero value is ready.
type Commands struct{ old map[int]bool }

// New returns the processes that no earlier call has returned. A young one comes several
// times, since it has its parent's arguments until it has started its own program.
func (c *Commands) New() []Command {
	const young = time.Second
	var found []Command
	old := map[int]bool{}
	for _, pid := range processIDs() {
		if c.old[pid] {
			old[pid] = true
			continue
		}
		p := inspect(pid)
		old[pid] = time.Since(p.started) > young
		found = append(found, Command{p})
	}
	c.old = old
	return found
}
