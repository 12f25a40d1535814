package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
)

func (a *app) askCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "ask TEXT",
		Short:   "Ask the agent something, in a thread that it owes an answer",
		Long:    "Ask the project's latest agent, or else the next one to call. A TEXT of - is read from standard input.",
		Example: "  yourcall ask 'Why did you drop the retry?'",
		Args:    cobra.MinimumNArgs(1),
		RunE: inSession(a.session, func(ref state.Ref, args []string) error {
			question, err := textOrStdin(strings.Join(args, " "))
			if err != nil {
				return err
			}
			outcome, err := a.store.Do(ref, state.CLI, state.AskAgent{Text: question})
			if err == nil {
				say("Asked as %s.", outcome.Started)
			}
			return err
		}),
	}
}

func (a *app) noteCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "note TEXT",
		Short:   "Send the agent a note that belongs to no thread",
		Example: "  yourcall note 'Run the tests before you commit.'",
		Long:    "Send the agent a note that belongs to no thread. A TEXT of - is read from standard input.",
		Args:    cobra.MinimumNArgs(1),
		RunE: inSession(a.session, func(ref state.Ref, args []string) error {
			text, err := textOrStdin(strings.Join(args, " "))
			if err != nil {
				return err
			}
			if _, err = a.store.Do(ref, state.CLI, state.SendNote{Text: text}); err == nil {
				say("Sent the note to %s.", ref.Title())
			}
			return err
		}),
	}
}

// textOrStdin returns arg, or for "-" the standard input.
func textOrStdin(arg string) (string, error) {
	if arg != "-" {
		return arg, nil
	}
	const most = 4 * state.MaxText
	data, err := io.ReadAll(io.LimitReader(os.Stdin, most))
	if err != nil {
		return "", err
	}
	words, err := text.Decode(data)
	// Input that reached the limit may end in half a character. The store refuses it as too long.
	if errors.Is(err, text.ErrBinary) || err != nil && len(data) < most {
		return "", fmt.Errorf("Standard input %w. Convert it to UTF-8, for example with iconv.", err)
	}
	return words, nil
}
