package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui"
)

// listedAgent is a heading of the inbox, as JSON.
type listedAgent struct {
	state.AgentStatus
	NeedsYou bool   `json:"needs_you"`
	Session  string `json:"session"`
	Project  string `json:"project"`
	Name     string `json:"name"`
	// Threads are those that the inbox lists under it.
	Threads []state.ThreadID `json:"threads"`
}

func (a *app) agentsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "agents",
		Short:   "List the agents of every project, those that need you first",
		Example: "  yourcall agents --json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			a.lookAtServerless()
			in := a.store.LoadInbox(state.Ref{}, nil)
			if in.Err != nil {
				warn(in.Err.Error())
			}
			if asJSON {
				return printJSON(lists.Map(present.Agents(in), listAgent))
			}
			return printAgents(present.Agents(in))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func listAgent(g present.Group) listedAgent {
	return listedAgent{g.Agent, g.Needs(), g.Snapshot.ID, g.Snapshot.Project, g.Name, lists.Map(g.Rows, func(r present.Row) state.ThreadID { return r.ID })}
}

func printAgents(groups []present.Group) error {
	if len(groups) == 0 {
		say("No agent is running. `yourcall doctor` says whether your clients are set up.")
		return nil
	}
	w, now := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0), time.Now()
	fmt.Fprintln(w, " \tPROJECT\tAGENT\tSTATE\tTHREAD\tABOUT")
	for _, g := range groups {
		mark, thread, about := " ", "", g.Task()
		if g.Needs() {
			mark = "●"
		}
		if len(g.Rows) > 0 {
			thread = string(g.Rows[0].ID)
		}
		if len(g.Rows) > 0 && !g.Quiet {
			about = g.Rows[0].Line()
		}
		cells := []string{g.Name, g.Who(), g.State(now), thread, text.Cut(about, 200)}
		fmt.Fprintln(w, mark+"\t"+strings.Join(lists.Map(cells, func(s string) string { return tui.Clean(text.OneLine(s)) }), "\t"))
	}
	return w.Flush()
}
