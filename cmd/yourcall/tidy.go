package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

func (a *app) closeCommand() *cobra.Command {
	var reopen bool
	cmd := &cobra.Command{
		Use:     "close",
		Short:   "Move the session to the archive",
		Example: "  yourcall close --session spike",
		Long:    "Move the session to the archive. It can still be read and exported, and any post or answer reopens it.",
		Args:    cobra.NoArgs,
		RunE: inSession(a.existingSession, func(ref state.Ref, _ []string) error {
			var err error
			if reopen {
				if err = a.store.ReopenSession(ref); err == nil {
					say("%s is open.", ref.Title())
				}
			} else if err = a.store.CloseSession(ref); err == nil {
				say("Closed %s. `yourcall close --undo --session %s` reopens it.", ref.Title(), ref.ID)
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&reopen, "undo", false, "reopen it")
	return cmd
}

func (a *app) pruneCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:     "prune",
		Short:   "Tidy away what nothing needs any more",
		Example: "  yourcall prune          # list what it would do\n  yourcall prune --yes    # do it",
		Long: "Closes the sessions whose directory is gone, unless an agent waits on one or something is staged. Removes\n" +
			"the presence files of ended processes that no agent needs in order to inherit, and the snapshots and\n" +
			"images that no session, staged answer, archive or backup names. Without --yes it only lists them.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if !yes {
				if printPruning(a.store.PlanPruning(), "Would close", "Would remove") {
					say("Nothing was changed. `yourcall prune --yes` does it.")
				}
				return nil
			}
			done, err := a.store.Prune()
			printPruning(done, "Closed", "Removed")
			if len(done.Sessions) > 0 {
				say("A closed session can still be read, and `yourcall close --undo --session ID` reopens it.")
				say("One with unfinished threads reopens by itself if its directory comes back.")
			}
			if err != nil {
				return fmt.Errorf("The rest could not be done:\n%w", err)
			}
			return nil
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do it, instead of listing it")
	return cmd
}

// printPruning reports whether there was anything to list.
func printPruning(p state.Pruning, closes, removes string) (listed bool) {
	if listed = len(p.Sessions) > 0; listed {
		say("%s %s whose directory is gone:", closes, text.Count(len(p.Sessions), "session"))
	}
	for _, l := range p.Sessions {
		unanswered := ""
		if l.Unanswered > 0 {
			unanswered = fmt.Sprintf("  (%d unanswered)", l.Unanswered)
		}
		say("  %s  %s%s", l.ID, l.Project, unanswered)
	}
	for _, group := range []struct {
		noun, why string
		files     []state.Leftover
	}{
		{"presence file", "of ended processes", p.Presence},
		{"snapshot", "that nothing names", p.Snapshots},
		{"image", "that nothing names", p.Images},
	} {
		if len(group.files) > 0 {
			listed = true
			say("%s %s %s, %s:", removes, text.Count(len(group.files), group.noun), group.why, totalSize(group.files))
			printLeftovers(group.files)
		}
	}
	if !listed {
		say("There is nothing to prune.")
	}
	if p.New > 0 {
		say("Kept for now: %s from the last hour, which a post or an upload may be about to name.", text.Count(p.New, "file"))
	}
	if len(p.Doubts) > 0 {
		say("Every snapshot and image is kept, since it is not known which are needed. `yourcall doctor` gives the fix:")
	}
	for _, doubt := range p.Doubts {
		say("  %s", doubt)
	}
	return listed
}

// printLeftovers names a screenful at most: a year leaves thousands.
func printLeftovers(files []state.Leftover) {
	const named = 20
	for _, f := range files[:min(named, len(files))] {
		say("  %s", f.Path)
	}
	if len(files) > named {
		say("  and %d more", len(files)-named)
	}
}

func totalSize(files []state.Leftover) string {
	var bytes int64
	for _, f := range files {
		bytes += f.Size
	}
	if bytes < 1e6 {
		return fmt.Sprintf("%d KB", (bytes+999)/1000)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
