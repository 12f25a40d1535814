package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui"
)

func (a *app) listCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list [FILTER]",
		Short: "List the sessions of every project, or find threads in them",
		Long: "List the sessions of every project, closed ones too. With a FILTER (words, tag:x, is:resolved)\n" +
			"it lists the threads that match instead, archived ones too.",
		Example: "  yourcall list\n  yourcall list refund tag:security",
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return a.listThreads(strings.Join(args, " "), asJSON)
			}
			list := a.store.List(true)
			if asJSON {
				return printJSON(list)
			}
			return a.printSessions(list)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) printSessions(list []state.Listing) error {
	if len(list) == 0 {
		say("No sessions yet. An agent's first post makes one; `yourcall demo` shows how.")
		return nil
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "SESSION\tNAME\tSTATE\tUNANSWERED\tWAITING\tRESOLVED\tARCHIVED\tUPDATED\tPROJECT")
	cell := func(s string) string { return tui.Clean(text.OneLine(s)) }
	a.store.NoteRemoved(list)
	names := a.store.ListedNames(list)
	for _, l := range a.byRepository(list) {
		if l.Error != "" {
			fmt.Fprintf(w, "%s\t\tunreadable\t\t\t\t\t\t%s\n", l.ID, cell(l.Error))
			continue
		}
		status := map[state.Side]string{state.PersonSide: "your turn", state.AgentSide: "agent's turn", "": "quiet"}[l.Turn()]
		if !l.Closed.IsZero() {
			status = "closed"
		} else if l.Turn() == "" && l.ToCheck()+l.Turns > 0 {
			status = "to check"
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%d\t%d\t%d\t%d\t%s\t%s\n",
			l.ID, cell(names[l.ID]), status, l.Unanswered, l.Waiting, l.Resolved, l.Archived, localMinute(l.Updated), cell(l.Project))
	}
	return w.Flush()
}

// byRepository puts each worktree's sessions under those of its repository. The closed ones stay last.
func (a *app) byRepository(list []state.Listing) []state.Listing {
	type group struct {
		repository string
		closed     bool
	}
	first, rank := map[group]int{}, map[string]int{}
	for i, l := range list {
		at := a.store.Whereabouts(l.Project)
		in := group{at.Repository, !l.Closed.IsZero()}
		if _, seen := first[in]; !seen {
			first[in] = i
		}
		rank[l.ID] = 2 * first[in]
		if at.Worktree {
			rank[l.ID]++
		}
	}
	return slices.SortedStableFunc(slices.Values(list), func(a, b state.Listing) int { return rank[a.ID] - rank[b.ID] })
}

func printJSON(v any) error {
	data, err := text.JSON(v, "  ")
	if err == nil {
		_, err = os.Stdout.Write(data)
	}
	return err
}

// foundThread is a thread with the session that it is in.
type foundThread struct {
	Session string `json:"session"`
	*state.Thread
}

// listThreads searches every session, or only the one that --session names.
func (a *app) listThreads(filterText string, asJSON bool) error {
	filter, err := state.ParseFilter(filterText)
	if err != nil {
		return usageError{err}
	}
	sessions := a.store.List(true)
	if a.Session != "" {
		ref, err := a.existingSession()
		if err != nil {
			return err
		}
		sessions = []state.Listing{{Ref: ref}}
	}
	found := []foundThread{}
	for _, l := range sessions {
		session, err := a.store.Read(l.Ref)
		if err == nil {
			session, err = a.store.Widen(session, filter)
		}
		if err != nil {
			warn(err.Error())
			continue
		}
		meant := filter.In(session)
		for _, t := range session.Threads {
			if meant.Match(t) {
				found = append(found, foundThread{l.ID, t})
			}
		}
	}
	if asJSON {
		return printJSON(found)
	} else if len(found) == 0 {
		say("No thread matches.")
		return nil
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, f := range found {
		outcome, _ := f.Outcome()
		fmt.Fprintf(w, "%s/%s\t%s  (%s)\n", f.Session, f.ID, tui.Clean(text.OneLine(f.Title+" → "+outcome)), localMinute(f.Updated))
	}
	return w.Flush()
}
