package main

import (
	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/hook"
	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/host"
)

// daemonTerminals is the terminals of the daemon that started this server.
type daemonTerminals struct{ *app }

// sharedAmong returns nil for a server that its client has started for itself.
func (a *app) sharedAmong() mcp.Terminals {
	if !host.UnderDaemon() {
		return nil
	}
	return daemonTerminals{a}
}

func (d daemonTerminals) Open() []int {
	var pids []int
	for _, t := range hook.TerminalsIn(host.Terminals(), ".") {
		pids = append(pids, t.PID)
	}
	return pids
}

func (daemonTerminals) Runs(terminal int) bool { return host.Terminal{PID: terminal}.Runs() }

func (d daemonTerminals) Showing(conversation string, served bool) int {
	return hook.TerminalOf(d.store, hook.Sighting{Conversation: conversation, Dir: ".", Served: served})
}

func (d daemonTerminals) Summon(terminal int, session *state.Session, threads []*state.Thread) (bool, string) {
	return d.summonBeside(terminal, session, threads)
}
