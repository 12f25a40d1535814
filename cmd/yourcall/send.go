package main

import (
	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
)

func (a *app) sendCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "send",
		Short:   "Send all that is staged",
		Example: "  yourcall send",
		Long:    "Send all that is staged, in any view. With nothing staged, it ends the agent's wait with \"nothing to add\".",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			ref, err := a.session()
			if err != nil {
				return err
			}
			outcome, err := a.store.Do(ref, state.CLI, state.Send{})
			if err != nil {
				return err
			}
			if len(outcome.Sent) > 0 {
				say("Sent %s.", joinIDs(outcome.Sent))
			}
			a.sayConsequences(outcome)
			if outcome.SentNote {
				say("Sent the note.")
			}
			if len(outcome.Held) > 0 {
				say("%s", heldAdvice(outcome.Snapshot, outcome.Held))
			} else if len(outcome.Sent) == 0 && !outcome.SentNote {
				say("Nothing was staged. The agent is told that you have nothing to add.")
			}
			return nil
		},
	}
}
