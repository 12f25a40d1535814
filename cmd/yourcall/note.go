package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
)

func (a *app) noteCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "note TEXT",
		Short:   "Send the agent a note that belongs to no thread",
		Example: "  yourcall note 'Run the tests before you commit.'",
		Long:    "Send the agent a note that belongs to no thread. A TEXT of - is read from standard input.",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			ref, err := a.session()
			if err != nil {
				return err
			}
			text, err := textOrStdin(strings.Join(args, " "))
			if err != nil {
				return err
			}
			if _, err = a.store.Do(ref, state.CLI, state.SendNote{Text: text}); err == nil {
				say("Sent the note to %s.", ref.Title())
			}
			return err
		},
	}
}
