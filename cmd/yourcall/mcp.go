package main

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
)

func (a *app) mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve one agent over standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			sessionIn := a.findProject()
			ref, err := a.session()
			if err != nil && ref.ID == "" { // A damaged session is for the results to report.
				return err
			}
			return mcp.Serve(cmd.Context(), mcp.Options{
				Store: a.store, Session: ref, Version: buildVersion(),
				Wait: time.Duration(a.waitSeconds) * time.Second, Summon: a.summon, BeforeCall: a.mirrorKeeper(),
				Tools: a.tools, Boards: a.boardsDir, SavePlan: a.savePlan,
				Export:    func(ref state.Ref, format string) ([]byte, error) { return a.export(ref, format) },
				Address:   func(string) (string, int) { return "", 0 },
				SessionIn: sessionIn, Conversation: os.Getenv("CLAUDE_CODE_SESSION_ID"),
			}, os.Stdin, os.Stdout)
		},
	}
	cmd.Flags().StringSlice("tools", nil, "the tool `sets` to offer: core (the default), threads, brainstorm")
	return cmd
}
