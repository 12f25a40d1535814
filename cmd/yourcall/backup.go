package main

import "github.com/spf13/cobra"

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "backup",
		Short:   "Write a dated copy of the session, and print its path",
		Example: "  yourcall backup",
		Long:    "Write a dated copy of the session, and print its path. `yourcall import` reads it.\nUnlike an export, it has every reviewed file whole.",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			ref, err := a.existingSession()
			if err != nil {
				return err
			}
			path, err := a.store.Backup(ref)
			if err == nil {
				say("%s", path)
			}
			return err
		},
	}
}
