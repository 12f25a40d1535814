package main

import "github.com/spf13/cobra"

func (a *app) closeCommand() *cobra.Command {
	var reopen bool
	cmd := &cobra.Command{
		Use:     "close",
		Short:   "Move the session to the archive",
		Example: "  yourcall close --session spike",
		Long:    "Move the session to the archive. It can still be read and exported, and any post or answer reopens it.",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			ref, err := a.existingSession()
			if err != nil {
				return err
			}
			if reopen {
				if err = a.store.ReopenSession(ref); err == nil {
					say("%s is open.", ref.Title())
				}
			} else if err = a.store.CloseSession(ref); err == nil {
				say("Closed %s. `yourcall close --undo --session %s` reopens it.", ref.Title(), ref.ID)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&reopen, "undo", false, "reopen it")
	return cmd
}
