package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
)

func (a *app) askCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "ask TEXT",
		Short:   "Ask the agent something, in a thread that it owes an answer",
		Long:    "Ask the project's latest agent, or else the next one to call. A TEXT of - is read from standard input.",
		Example: "  yourcall ask 'Why did you drop the retry?'",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			ref, err := a.session()
			if err != nil {
				return err
			}
			question, err := textOrStdin(strings.Join(args, " "))
			if err != nil {
				return err
			}
			outcome, err := a.store.Do(ref, state.CLI, state.AskAgent{Text: question})
			if err == nil {
				say("Asked as %s.", outcome.Started)
			}
			return err
		},
	}
}
