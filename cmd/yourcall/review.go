package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/tree"
)

func (a *app) reviewCommand() *cobra.Command {
	var spec string
	var wait bool
	cmd := &cobra.Command{
		Use:   "review [FILE|-] [-- PATH...]",
		Short: "Review a file or a diff, by default what is uncommitted",
		Long: "Starts a review, whose comments go to the project's latest agent, or else to the next one to call.\n" +
			"In a terminal it opens the pane there. Otherwise it opens a view as a post does, and prints the thread's id.\n" +
			"A FILE of - is Markdown or a patch on standard input. Paths after -- limit a diff, and are git's pathspecs.",
		Example: "  yourcall review\n  yourcall review docs/plan.md\n  yourcall review --diff branch --wait\n  yourcall review --diff branch -- api/ ':!*_test.go'",
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			var paths []string
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, paths = args[:dash], args[dash:]
			}
			if len(args) > 0 && (cmd.Flags().Changed("diff") || len(paths) > 0) {
				return usagef("Give a file or --diff, not both. Paths that limit a diff come after --.")
			} else if len(args) > 1 {
				return usagef("A review is of one file. Paths that limit a diff come after --.")
			}
			ref, err := a.session()
			if err != nil {
				return err
			}
			post, err := reviewPost(ref.Project, args, spec)
			if err != nil {
				return err
			}
			post.Paths = paths
			if wait {
				o := mcp.Options{Store: a.store, Session: ref, Dir: a.workingDir(), Summon: a.summon}
				return mcp.AwaitReview(cmd.Context(), o, post, os.Stdout, warn)
			}
			if post.Subject == nil {
				if post.Subject, err = a.store.ReadDiff(ref, a.workingDir(), spec, paths...); err != nil {
					return err
				}
			}
			return a.startReview(cmd.Context(), ref, post.Subject)
		},
	}
	cmd.Flags().StringVar(&spec, "diff", "uncommitted", "which `changes`: uncommitted, staged, branch, turn, a commit or A..B")
	cmd.Flags().BoolVar(&wait, "wait", false, "wait for the feedback, and print it in place of sending it to an agent")
	return cmd
}

// reviewPost reads a file or the standard input. A diff is read later, since what it is compared with depends on its thread.
func reviewPost(project string, args []string, spec string) (post state.Post, err error) {
	post.TitledBySubject = true
	switch {
	case len(args) > 0:
		post.Subject, err = readSubject(project, args[0])
	case strings.TrimSpace(spec) == "":
		err = usagef("No changes are named. Give %s.", repo.Specs)
	default:
		post.Diff = spec
	}
	return post, err
}

func readSubject(project, file string) (*state.Subject, error) {
	if file == "-" {
		data, err := io.ReadAll(io.LimitReader(os.Stdin, tree.MaxDiff+1))
		if err != nil {
			return nil, err
		}
		subject, err := state.GivenSubject(data)
		subject.ReadPictures(project)
		return subject, err
	}
	path, err := filepath.Abs(file)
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
		return a.runPane(ctx, ref, outcome.Started, false)
	}
	say("%s", outcome.Started)
	_, how, address := a.summon(0, outcome.Session, []*state.Thread{outcome.Thread(outcome.Started)})
	how = strings.TrimSpace(how + " " + address)
	warn(how)
	return nil
}
