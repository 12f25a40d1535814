package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

func (a *app) reviewCommand() *cobra.Command {
	var spec string
	var wait bool
	cmd := &cobra.Command{
		Use:   "review [FILE|-]",
		Short: "Review a file or a diff, by default what is uncommitted",
		Long: "Starts a review, whose comments go to the project's latest agent, or else to the next one to call.\n" +
			"In a terminal it opens the pane there. Otherwise it opens a view as a post does, and prints the thread's id.\n" +
			"A FILE of - is Markdown or a patch on standard input.",
		Example: "  yourcall review\n  yourcall review docs/plan.md\n  yourcall review --diff branch --wait",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.Flags().Changed("diff") {
				return usagef("Give a file or --diff, not both.")
			}
			ref, err := a.session()
			if err != nil {
				return err
			}
			subject, err := a.subject(ref.Project, args, spec)
			if err != nil {
				return err
			}
			if wait {
				awaited := mcp.Awaited{Store: a.store, Session: ref, Subject: subject, Summon: a.summon, Say: warn}
				return mcp.AwaitReview(cmd.Context(), awaited, os.Stdout)
			}
			return a.startReview(cmd.Context(), ref, subject)
		},
	}
	cmd.Flags().StringVar(&spec, "diff", "uncommitted", "which `changes`: uncommitted, staged, branch, a commit or A..B")
	cmd.Flags().BoolVar(&wait, "wait", false, "wait for the feedback, and print it in place of sending it to an agent")
	return cmd
}

func (a *app) subject(project string, args []string, spec string) (*state.Subject, error) {
	switch {
	case len(args) == 0:
		return state.ReadDiff(project, a.workingDir(), spec)
	case args[0] == "-":
		content, err := readStdin(repo.MaxDiff + 1)
		if err != nil {
			return nil, err
		}
		return state.GivenSubject(content)
	}
	path, err := filepath.Abs(args[0])
	if err != nil {
		return nil, err
	}
	if real, err := repo.RealPath(path); err == nil { // Otherwise reading it names the cause.
		path = real
	}
	return state.ReadFile(project, path)
}

func (a *app) startReview(ctx context.Context, ref state.Ref, subject *state.Subject) error {
	outcome, err := a.store.Do(ref, state.CLI, state.StartReview{Subject: subject})
	if err != nil {
		return err
	}
	if isTerminal(os.Stdout) {
		return a.runPane(ctx, ref, outcome.Started)
	}
	say("%s", outcome.Started)
	if _, how := a.summon(outcome.Session, []*state.Thread{outcome.Thread(outcome.Started)}); how != "" {
		warn(how)
	}
	return nil
}
