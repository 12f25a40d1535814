package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui"
)

func (a *app) listCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the sessions of every project",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			list := a.store.List(true)
			if asJSON {
				return printJSON(list)
			}
			return printSessions(list)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printSessions(list []state.Listing) error {
	if len(list) == 0 {
		say("No sessions yet. An agent's first post makes one; `yourcall demo` shows how.")
		return nil
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "SESSION\tNAME\tSTATE\tUNANSWERED\tWAITING\tRESOLVED\tPROJECT")
	cell := func(s string) string { return tui.Clean(state.OneLine(s)) }
	for _, l := range list {
		if l.Error != "" {
			fmt.Fprintf(w, "%s\t\tunreadable\t\t\t\t%s\n", l.ID, cell(l.Error))
			continue
		}
		status := map[state.Side]string{state.PersonSide: "your turn", state.AgentSide: "agent's turn", "": "quiet"}[l.Turn()]
		if !l.Closed.IsZero() {
			status = "closed"
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%d\t%d\t%d\t%s\n", l.ID, cell(l.Title()), status, l.Unanswered, l.Waiting, l.Resolved, cell(l.Project))
	}
	return w.Flush()
}

// printJSON escapes the controls that JSON leaves alone, since stdout may be a terminal.
func printJSON(v any) error {
	var raw, safe strings.Builder
	e := json.NewEncoder(&raw)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	if err := e.Encode(v); err != nil {
		return err
	}
	for _, r := range raw.String() {
		if r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := os.Stdout.WriteString(safe.String())
	return err
}
