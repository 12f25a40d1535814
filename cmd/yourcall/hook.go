package main

import (
	"cmp"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/clients"
	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/hook"
)

func (a *app) hookCommand() *cobra.Command {
	var client string
	var wait, background, plugin bool
	cmd := &cobra.Command{
		Use:     "hook",
		Short:   "Bring a client's plans and questions here, and wake it (run by the client)",
		Example: "  yourcall hook --client claude < event.json",
		Long: "Reads one hook event of Claude Code, Codex or Gemini CLI from standard input. It posts the agent's\n" +
			"own plan or questions, notes what the agent is doing, and says if feedback is due.\n" +
			"`yourcall setup` installs it, and so does the plugin.",
		Annotations:        map[string]string{quiet: "yes"},
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A crash would exit with 2, which clients take for an order to block.
			defer func() { _ = recover() }()
			event, ok := hook.Read(cmd.Context(), os.Stdin)
			if !ok {
				return nil
			}
			if plugin && clients.SetupHandles(client, clients.Occasion{Event: event.Name, Tool: event.Tool, Wait: wait, Background: background}) {
				return nil
			}
			handler := hook.Handler{
				Store: a.store, Client: cmp.Or(client, "claude"), Dir: a.Dir, SessionIn: a.sessionIn,
				Builtin: hook.Builtin(a.Builtin), Background: background, Summon: a.summon, Viewed: a.viewed,
			}
			if !wait {
				debug.SetGCPercent(400) // The agent waits for this process, which is about to end.
				return handler.Handle(cmd.Context(), event, os.Stdout)
			}
			line, err := handler.WaitToWake(cmd.Context(), event)
			if line != "" {
				fmt.Fprintln(os.Stderr, line)
				os.Exit(2) // This has Claude Code start a turn with the line.
			}
			return err
		},
	}
	cmd.Flags().StringVar(&client, "client", "", "who runs the hook: `claude`, codex or gemini")
	cmd.Flags().BoolVar(&wait, "wait", false, "wait for a send, then exit with 2 to wake the agent")
	cmd.Flags().BoolVar(&background, "background", false, "the client does not wait: note the event, and decide nothing")
	cmd.Flags().BoolVar(&plugin, "plugin", false, "the plugin runs it: do nothing if setup's hook runs too")
	return cmd
}
