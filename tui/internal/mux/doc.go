// Package mux opens a pane beside an agent, in the terminal multiplexer that
// the agent runs in.
//
// Some MCP clients strip TMUX from their servers' environment, so the agent's
// pane is found through the process's ancestors. Commands are always passed as
// separate arguments, never through a shell.
package mux
