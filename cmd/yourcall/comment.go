package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/present"
)

func (a *app) commentCommand() *cobra.Command {
	var text, suggest, topic string
	var strike, revert bool
	var at state.Pointer
	cmd := &cobra.Command{
		Use:   "comment ID [PATH:]LINE[-LINE]|PATH|COMMENT",
		Short: "Stage a comment on some lines, a phrase or a file",
		Long: "Stage a comment on lines of what a thread reviews, or else of its body. PATH picks a file of a diff, of\n" +
			"the location or of the fix, and alone means all of it. body and message-2 name those texts, and an ID such as T7.2\n" +
			"an option's. A COMMENT such as C2 takes your reply to what the agent said there.",
		Example: "  yourcall comment T7 41-43 --text 'That locks the table.'\n" +
			"  yourcall comment T7 12 --words 'thirty days' --suggest 'a week'\n" +
			"  yourcall comment T8 api/refunds.go:41 --revert --text 'The old check was right.'",
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 2 {
				at.Lines = args[1]
			} else if at.Words == "" {
				return usagef("Say where: a line such as 41, PATH:41-43, a file's PATH, or --words.")
			}
			kind := state.Remark
			switch {
			case strike:
				kind = state.Strikeout
			case revert:
				kind = state.Reversal
			case cmd.Flags().Changed("suggest"):
				kind, text = state.Suggestion, suggest
			}
			var rule *state.Stand
			if cmd.Flags().Changed("decision") {
				rule = &state.Stand{Topic: topic}
			}
			if rule != nil && kind == state.Remark && !cmd.Flags().Changed("text") {
				return a.makeRule(args[0], at.Lines, *rule)
			}
			return a.comment(args[0], at, kind, text, rule)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&text, "text", "", "your `words`, or - to read them from standard input. With --strike and --revert, the reason")
	flags.BoolVar(&strike, "strike", false, "strike the lines out")
	flags.StringVar(&suggest, "suggest", "", "the `text` to put in their place, or - to read it from standard input")
	flags.BoolVar(&revert, "revert", false, "ask for the hunk at that line, the changes in that range, or the file to be put back")
	flags.StringVar(&at.Words, "words", "", "mean only this `phrase` of the lines")
	flags.StringVar(&topic, "decision", "", "make its words a rule for every later agent, under this `topic`. Alone, it takes a sent COMMENT")
	flags.BoolVar(&at.Old, "old", false, "the numbers are those of a diff's old side")
	cmd.MarkFlagsMutuallyExclusive("strike", "suggest", "revert")
	cmd.MarkFlagsMutuallyExclusive("text", "suggest")
	cmd.MarkFlagsMutuallyExclusive("decision", "suggest")
	cmd.MarkFlagsOneRequired("text", "strike", "suggest", "revert", "decision")
	return cmd
}

// makeRule stages a rule in the words of a comment that has been sent.
func (a *app) makeRule(id, comment string, rule state.Stand) error {
	at, _, t, err := a.thread(id)
	if err != nil {
		return err
	}
	rule.Thread, rule.Comment = t.ID, strings.ToUpper(strings.TrimSpace(comment))
	if !strings.HasPrefix(rule.Comment, "C") {
		return usagef("Give the rule's words with --text, or a sent comment such as C2.")
	}
	if _, err = a.store.Do(at.Session, state.CLI, rule); err == nil {
		say("%s `yourcall send` sends all that is staged.", present.WillStand(t.ID, rule.Comment))
	}
	return err
}

// comment also stages the rule, unless that is nil.
func (a *app) comment(id string, where state.Pointer, kind state.CommentKind, words string, rule *state.Stand) error {
	at, snapshot, t, err := a.thread(id)
	if err != nil {
		return err
	}
	where.Option = at.Option
	key, err := a.store.Texts.PointerKey(snapshot.Project, t, where, kind)
	if err != nil {
		return err
	}
	if words, err = textOrStdin(words); err != nil {
		return err
	}
	actions := []state.Action{state.Annotate{Thread: t.ID, Key: key, Text: words}}
	if rule != nil {
		actions = append(actions, state.Stand{Thread: t.ID, Comment: key, Topic: rule.Topic})
	}
	outcome, err := a.store.Do(at.Session, state.CLI, actions...)
	if err != nil {
		return err
	}
	// An empty suggestion has become a strike, under another key.
	staged := outcome.Drafts.Of(t.ID).Comments
	c := staged[len(staged)-1]
	if i := slices.IndexFunc(staged, func(c state.Comment) bool { return c.Key() == key }); i >= 0 {
		c = staged[i]
	}
	say("Staged on %s, %s. `yourcall send` sends all that is staged.", t.ID, c.Target())
	if rule != nil {
		say("%s", present.WillStand(t.ID, key))
	}
	if outcome.Drafts.Of(t.ID).WouldAskBack(t) {
		say("It has a question mark, so it will ask back. To answer, send it with `yourcall reply %s --text …`.", id)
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
