package main

import (
	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
)

func (a *app) commentCommand() *cobra.Command {
	var text, suggest string
	var strike, old bool
	cmd := &cobra.Command{
		Use:   "comment ID [PATH:]LINE[-LINE]",
		Short: "Stage a comment on some lines",
		Long: "Stage a comment on lines of what a thread reviews, or else of its body. PATH picks a file of a diff, of\n" +
			"the location or of the fix; body and message-2 name those texts, and an ID such as T7.2 an option's.",
		Example: "  yourcall comment T7 41-43 --text 'That locks the table.'\n" +
			"  yourcall comment T8 api/refunds.go:41 --suggest 'return nil'",
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case strike:
				return a.comment(args[0], args[1], old, state.Strikeout, "")
			case cmd.Flags().Changed("suggest"):
				return a.comment(args[0], args[1], old, state.Suggestion, suggest)
			}
			return a.comment(args[0], args[1], old, state.Remark, text)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&text, "text", "", "your `words`, or - to read them from standard input")
	flags.BoolVar(&strike, "strike", false, "strike the lines out")
	flags.StringVar(&suggest, "suggest", "", "the `text` to put in their place, or - to read it from standard input")
	flags.BoolVar(&old, "old", false, "the numbers are those of a diff's old side")
	cmd.MarkFlagsMutuallyExclusive("text", "strike", "suggest")
	cmd.MarkFlagsOneRequired("text", "strike", "suggest")
	return cmd
}

func (a *app) comment(id, lines string, old bool, kind state.CommentKind, words string) error {
	at, snapshot, t, err := a.thread(id)
	if err != nil {
		return err
	}
	key, err := a.store.Texts.PointerKey(snapshot.Project, t, state.Pointer{Lines: lines, Old: old, Option: at.Option}, kind)
	if err != nil {
		return err
	}
	if words, err = textOrStdin(words); err != nil {
		return err
	}
	outcome, err := a.store.Do(at.Session, state.CLI, state.Annotate{Thread: t.ID, Key: key, Text: words})
	if err != nil {
		return err
	}
	for _, c := range outcome.Drafts.Of(t.ID).Comments {
		if c.Key() == key {
			say("Staged on %s, %s. `yourcall send` sends all that is staged.", t.ID, c.Where())
		}
	}
	return nil
}

func (a *app) eliminateCommand() *cobra.Command {
	return a.optionCommand("eliminate", "Rule an option out", "Eliminated",
		func(id state.OptionID, reason string) state.Action {
			return state.Eliminate{Option: id, Reason: reason}
		})
}

func (a *app) recommendCommand() *cobra.Command {
	return a.optionCommand("recommend", "Recommend an option without selecting it", "Recommended",
		func(id state.OptionID, reason string) state.Action {
			return state.Recommend{Option: id, Reason: reason}
		})
}

func (a *app) optionCommand(name, short, done string, action func(id state.OptionID, reason string) state.Action) *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:     name + " OPTION",
		Short:   short,
		Long:    short + ". The agent hears of it with its next tool result; a wait goes on.",
		Example: "  yourcall " + name + " T1.2",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			at, err := a.locate(args[0])
			if err == nil && at.Option == "" {
				_, err = state.ParseOptionID(args[0])
			}
			if err != nil {
				return err
			}
			id := at.Option
			outcome, err := a.store.Do(at.Session, state.CLI, action(id, reason))
			if err != nil {
				return err
			}
			t, err := a.store.Thread(outcome.Session, id.Thread())
			if err == nil {
				say("%s %s '%s'.", done, id, t.Label(string(id)))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "tell the agent `why`")
	return cmd
}
