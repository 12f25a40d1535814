package main

import (
	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
)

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
