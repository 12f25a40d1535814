package tui

import (
	"errors"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/internal/mux"
)

// Pane says how to open the view beside an agent.
type Pane struct {
	// Command is the program and its arguments, at least one. No shell reads them.
	Command []string
	// Side is right, left, below or above. Anything else picks by the room.
	Side string
	// Size is cells, a share such as 40%, or "" to pick by the room.
	Size string
	// Focus moves the keyboard to the new pane.
	Focus bool
	// Beside is the process whose pane is split, or 0 for this one.
	Beside int
	// Ready, if set, reports whether the view has started. [OpenPane] waits for that, and fails if it never does.
	Ready func() bool
}

// OpenPane splits the pane that a process descends from. Outside a terminal
// multiplexer it opens nothing, and that is no error.
func OpenPane(p Pane) (opened bool, err error) {
	err = mux.Open(mux.Split(p))
	if errors.Is(err, mux.ErrNone) {
		return false, nil
	}
	return err == nil, err
}

// InSight reports whether the person can be expected to see a view. They cannot if it is stopped, or
// in a detached tmux session other than that of the agent, which is a process's id or 0 for this one.
func InSight(v state.Viewer, agent int) bool {
	return !mux.Stopped(v.PID) && (v.View != state.Terminal || !mux.Detached(v.PID, agent))
}

// Multiplexer names the one that this process runs in, or none, and says what
// would keep [OpenPane] from working there.
func Multiplexer() (name string, err error) {
	if name, err = mux.Check(); errors.Is(err, mux.ErrNone) {
		return "", nil
	}
	return name, err
}

// FocusAgent hands the keyboard from this process's pane to the first of the
// agents, given by their servers' process ids, that runs beside it.
func FocusAgent(servers []int) { mux.Focus(servers) }

// ShowAgent takes the person to the pane of the agent whose server or [Terminal] has that process id.
func ShowAgent(server int) error { return mux.Show(server) }

// TypeToAgent puts a line of plain words, without Enter, into the tmux pane of
// the agent whose server or [Terminal] has that process id, if that agent is in the
// foreground there. Its error completes "Nothing was typed: ".
func TypeToAgent(server int, line string) error { return mux.Type(server, line) }

// Launchers returns the ids of the wrappers around a process, such as sh -c, and
// last of the program that started them. A client's server and hooks share one.
func Launchers(pid int) []int { return mux.Launchers(pid) }

// Terminal is a client in a terminal that leaves its work to a shared daemon, as Codex does.
type Terminal = mux.Terminal

// UnderDaemon reports whether this process runs under such a daemon, so that its ancestors do not say where its agent is.
func UnderDaemon() bool { return mux.UnderDaemon() }

// Terminals returns the terminals of that daemon.
func Terminals() []Terminal { return mux.Terminals() }
