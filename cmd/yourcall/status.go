package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/present"
	"github.com/yourcall-mcp/yourcall/state/text"
)

func (a *app) statusCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Print one line for a status bar",
		Example: "  yourcall status --all",
		Long: "Prints what is unanswered, how many agents need you, what is ready to check and what waits on the agent, or an empty line if nothing does.\n" +
			"For tmux: set -g status-right '#(yourcall status --all)'",
		Args:        cobra.NoArgs,
		Annotations: map[string]string{quiet: "yes"},
		RunE: func(*cobra.Command, []string) error {
			if all {
				say("%s", a.statusLine(a.attended(), ""))
				return nil
			}
			ref, err := a.session()
			if err != nil {
				return err
			}
			session, err := a.store.Read(ref)
			if err != nil {
				return err
			}
			list := []state.Listing{session.Listing()}
			if moved(session.Project) {
				list = slices.DeleteFunc(a.attended(), func(l state.Listing) bool { return l.ID != session.ID })
			}
			say("%s", a.statusLine(list, session.Project))
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "the open sessions of every project")
	return cmd
}

// attended returns the open sessions that somebody may come back to.
func (a *app) attended() []state.Listing {
	return slices.DeleteFunc(a.store.List(false), a.store.Abandoned())
}

// statusLine names the sessions that need the person, and sums up the rest. It counts the agents of a project, or with "" of all.
func (a *app) statusLine(list []state.Listing, project string) string {
	const named = 3
	names := a.store.ListedNames(withNamesakes(list))
	var needy, parts []string
	var unanswered, toCheck, waiting, unreadable int
	for _, l := range list {
		switch {
		case l.Error != "":
			unreadable++
		case l.Closed.IsZero():
			unanswered += l.Unanswered
			toCheck += l.ToCheck()
			waiting += l.Owed
			if l.Unanswered > 0 {
				needy = append(needy, fmt.Sprintf("%s %d", barName(names[l.ID]), l.Unanswered))
			}
		}
	}
	if len(needy) > named {
		needy = append(needy[:named], fmt.Sprintf("%d more", len(needy)-named))
	}
	if len(needy) == 1 {
		parts = append(parts, "● "+needy[0]+" unanswered")
	} else if len(needy) > 1 {
		parts = append(parts, fmt.Sprintf("● %d unanswered: %s", unanswered, strings.Join(needy, ", ")))
	}
	if n := a.agentsInNeed(project); n == 1 {
		parts = append(parts, "▲ 1 agent needs you")
	} else if n > 1 {
		parts = append(parts, fmt.Sprintf("▲ %d agents need you", n))
	}
	if toCheck > 0 {
		parts = append(parts, fmt.Sprintf("◆ %d to check", toCheck))
	}
	if waiting > 0 {
		parts = append(parts, fmt.Sprintf("○ %d waiting on agent", waiting))
	}
	if unreadable > 0 {
		parts = append(parts, fmt.Sprintf("! %d unreadable", unreadable))
	}
	return strings.Join(parts, " · ")
}

// agentsInNeed counts them only where hooks see some agent's turns. Otherwise the unanswered threads say all that is known.
func (a *app) agentsInNeed(project string) int {
	if len(a.store.Watched()) == 0 {
		return 0
	}
	a.lookAtServerless()
	return len(lists.Where(present.Agents(a.store.LoadInbox(state.Ref{}, nil)), func(g present.Group) bool {
		return g.Needs() && g.Agent.State != state.AgentGone && (project == "" || g.Snapshot.Project == project)
	}))
}

// withNamesakes returns the sessions that need the person, and those that could be taken for
// one of them. Naming the others would read git's files for nothing.
func withNamesakes(list []state.Listing) []state.Listing {
	needy := map[string]bool{}
	for _, l := range list {
		needy[l.Title()] = needy[l.Title()] || l.Unanswered > 0
	}
	return lists.Where(list, func(l state.Listing) bool { return needy[l.Title()] })
}

// barName is short, and has no #: tmux reads a status line's text as a format, and an agent can name a session.
func barName(title string) string {
	return text.Cut(strings.ReplaceAll(text.OneLine(title), "#", "♯"), 31)
}
