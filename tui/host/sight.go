package host

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

// InSight reports whether the person can be expected to see a view. They cannot if it is stopped, as after Ctrl-z,
// or in a detached tmux session other than that of the agent, which is a process's id or 0 for this one.
func InSight(v state.Viewer, agent int) bool {
	return !inspect(v.PID).stopped && (v.View != state.Terminal || !detached(v.PID, agent))
}

// detached reports whether a view runs in a tmux session that nobody is attached to, and that
// is not the agent's own. Both are given by process id, where 0 is this process.
func detached(view, agent int) bool {
	f := lineage(view)
	p, _ := locate(f)
	shown, ok := p.(tmuxPane)
	// A popup is no pane, and ends with its client. It may have inherited some pane's id.
	if !ok || !shown.runs(f) {
		return false
	}
	// A window that several sessions share is listed once for each.
	panes, err := shown.run("list-panes", "-a", "-F", "#{pane_id} #{session_id} #{session_attached}")
	if err != nil {
		return false
	}
	sessions := map[string][]string{}
	for line := range strings.Lines(panes) {
		fields := strings.Fields(line)
		if len(fields) != 3 {
			continue
		}
		if fields[0] == shown.id && fields[2] != "0" {
			return false
		}
		sessions[fields[0]] = append(sessions[fields[0]], fields[1])
	}
	p, _ = locate(lineage(cmp.Or(agent, os.Getpid())))
	own, ok := p.(tmuxPane)
	return !ok || !repo.SameFile(own.socket, shown.socket) ||
		!slices.ContainsFunc(sessions[own.id], func(id string) bool { return slices.Contains(sessions[shown.id], id) })
}

// CanSuspend reports whether this process is a job of a shell, which could resume it.
// A pane that a multiplexer started by itself is none.
func CanSuspend() bool { return lineage(os.Getpid()).isJob() }

// isJob holds if the nearest ancestor outside the process's group is in the same terminal, and runs more than one command.
func (f family) isJob() bool {
	i := slices.IndexFunc(f, func(p process) bool { return p.group != f[0].group })
	return i > 0 && f[0].terminal != 0 && f[i].terminal == f[0].terminal && !f[i].isWrapper()
}
