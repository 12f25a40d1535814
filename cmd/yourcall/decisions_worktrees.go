package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

func (a *app) pickDecisionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "pick ID", Short: "Pick a decision over those that it conflicts with", Args: cobra.ExactArgs(1),
		RunE: a.onDecision(func(project string, d state.Decision) error {
			_, err := a.store.Do(state.TeamSession(project), state.CLI, state.Uphold{Decision: d.ID})
			if err == nil {
				a.sayDecided(project, d.ID)
			}
			return err
		}),
	}
}

func (a *app) adoptDecisionsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "adopt DIR", Short: "Take in the decisions of a directory that is gone", Args: cobra.ExactArgs(1),
		Long: "Give this repository the decisions, preferences and log of a directory that is gone: a worktree\n" +
			"that git has forgotten, or the repository itself before it was moved.",
		RunE: inSession(a.session, func(ref state.Ref, args []string) error {
			dir, err := filepath.Abs(args[0])
			if err != nil {
				return err
			}
			if parent, err := repo.RealPath(filepath.Dir(dir)); err == nil { // Projects are kept by their real paths.
				dir = filepath.Join(parent, filepath.Base(dir))
			}
			if err := a.store.Adopt(ref.Project, dir); err != nil {
				return err
			}
			say("What was decided in %s now belongs to %s. `yourcall decisions` and `yourcall log` show it.", dir, a.store.Whereabouts(ref.Project).Name)
			return nil
		}),
	}
}

// warnOfConflicts tells a lead which decisions will not answer teammates.
func (a *app) warnOfConflicts(project string) {
	all, _ := a.store.Decisions(project) // The server has just read them.
	if ids := lists.Map(state.Conflicting(all), func(d state.Decision) state.DecisionID { return d.ID }); len(ids) > 0 {
		warn("The decisions " + joinIDs(ids) + " conflict, and answer nothing until you pick. `yourcall decisions` shows them.")
	}
}

// listedDecision is a decision as --json prints it.
type listedDecision struct {
	state.Decision
	ConflictsWith []state.DecisionID `json:"conflicts_with,omitempty"`
}
