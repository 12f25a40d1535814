// Package host opens a pane beside an agent, in the terminal multiplexer that
// the agent runs in: tmux, Zellij, WezTerm or kitty, or by a command of the person's own.
// It also zooms that pane, hands the focus back to the agent's, and in tmux types into it. Start at pane.go.
//
// Some MCP clients strip a multiplexer's variables from their servers'
// environment, so the agent's pane is found through the process's ancestors.
// Under Codex's daemon they lead nowhere, and daemon.go lists the terminals instead.
// A multiplexer gets a command as separate arguments, never through a shell.
package host
