package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/web"
)

func (a *app) exportCommand() *cobra.Command {
	formats := []string{"md", "json", "html"}
	var format string
	var names []string
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print the session as Markdown, JSON or HTML",
		Long: "Print the session, with its archived threads and without your drafts. JSON imports again whole.\n" +
			"HTML is one file that works offline, and prints to PDF from a browser.",
		Example: "  yourcall export > review.md\n  yourcall export --format html --ids T1,T4 > design.html",
		Args: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("ids") { // As in --ids T1 T4.
				return nil
			}
			return cobra.NoArgs(cmd, args)
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if format = formatName(format); !slices.Contains(formats, format) {
				return usagef("--format must be md, json or html, not %q.", format)
			}
			given := strings.ReplaceAll(strings.Join(append(names, args...), " "), ",", " ")
			ref, ids, err := a.threadsOfOneSession(strings.Fields(given))
			if err != nil {
				return err
			}
			data, err := a.export(ref, format, ids...)
			if err == nil {
				_, err = os.Stdout.Write(data)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&format, "format", "md", "`md`, json or html")
	cmd.Flags().StringSliceVar(&names, "ids", nil, "only these `threads`, such as T1,T4")
	cmd.Flag("ids").NoOptDefVal = ","                                                                                 // The ids may follow as arguments, and none means all.
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // The flag is there.
	return cmd
}

// formatName returns the value of a --format as the commands spell it.
func formatName(given string) string {
	return strings.Replace(strings.ToLower(given), "markdown", "md", 1)
}

func (a *app) export(ref state.Ref, format string, ids ...state.ThreadID) ([]byte, error) {
	e, err := a.store.Export(ref, ids...)
	if err != nil {
		return nil, err
	}
	data, offline, err := web.Export(a.store, e, format)
	if err == nil && !offline {
		warn("This build lacks Mermaid or Tailwind, so the page loads them from a CDN. A release, or a build by `make`, works offline.")
	}
	return data, err
}

// threadsOfOneSession reads ids. Those that name no session are in that of the first.
func (a *app) threadsOfOneSession(given []string) (ref state.Ref, ids []state.ThreadID, err error) {
	ref, err = a.existingSession()
	for i, id := range given {
		at, misread := a.store.Locate(ref, id)
		switch {
		case errors.Is(misread, state.ErrInvalid):
			return ref, nil, usageError{misread}
		case misread != nil:
			return ref, nil, misread
		case i > 0 && at.Session.ID != ref.ID:
			return ref, nil, usagef("An export is of one session, and these ids are in %s and %s.", ref.ID, at.Session.ID)
		case at.Elsewhere:
			ref, err = at.Session, nil
		}
		ids = append(ids, at.Thread)
	}
	return ref, ids, err
}
