package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui"
)

func (a *app) showCommand() *cobra.Command {
	var asJSON bool
	var width int
	cmd := &cobra.Command{
		Use:     "show [ID]",
		Short:   "Print the session, or one thread, as the pane draws it",
		Example: "  yourcall show\n  yourcall show T3",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("width") && (width < 10 || width > 10000) {
				return usagef("--width must be from 10 to 10000, not %d.", width)
			}
			at, err := a.shown(args)
			if err != nil {
				return err
			}
			if asJSON {
				return a.showJSON(at.Session, at.Thread)
			}
			if err := tui.CheckMarkdownStyle(a.MarkdownStyle); err != nil {
				warn(err.Error())
			}
			return tui.Show(os.Stdout, tui.ShowOptions{
				Store: a.store, Session: at.Session, Thread: at.Thread, Width: width, Theme: a.Theme, MarkdownStyle: a.MarkdownStyle,
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().IntVar(&width, "width", 0, "the `columns` to fit (default: the terminal's, or 80)")
	return cmd
}

// shown returns the session to show, and the thread if one is named.
func (a *app) shown(args []string) (at state.Address, err error) {
	switch {
	case len(args) > 0:
		return a.locate(args[0])
	case a.Session != "":
		at.Session, err = a.existingSession()
	default:
		at.Session, err = a.session()
	}
	return at, err
}

func (a *app) showJSON(ref state.Ref, id state.ThreadID) error {
	snap, err := a.store.Load(ref)
	if err != nil {
		return err
	}
	if id == "" {
		return printJSON(snap)
	}
	t, err := a.store.Thread(snap.Session, id)
	if err != nil {
		return err
	}
	return printJSON(t)
}
