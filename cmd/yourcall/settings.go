package main

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/config"
	"github.com/yourcall-mcp/yourcall/state"
)

// quiet annotates a command that prints no warning about the settings.
const quiet = "quiet"

func addSettingFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.String("dir", "", "the project's `directory` (default: the current one)")
	flags.String("session", "", "a session's `name` or id (default: the project's own)")
	flags.String("home", "", "the `directory` for yourcall's files (default: ~/.yourcall)")
	flags.String("theme", "", "the `theme`: auto, dark or light")
	flags.String("markdown-style", "", "a glamour `style`, by name or JSON file, for Markdown in the terminal")
}

// load reads the settings, and opens the store.
func (a *app) load(cmd *cobra.Command) error {
	a.loaded = true
	var err error
	a.Settings, err = config.Load(givenFlags(cmd))
	if errors.As(err, new(config.FlagError)) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	if cmd.Annotations[quiet] == "" {
		for _, problem := range a.Problems {
			warn(problem)
		}
	}
	a.store = state.NewStore(a.Home)
	a.store.ReadFor = time.Duration(a.ReadSeconds) * time.Second
	if a.Watch == "poll" {
		a.store.PollOnly()
	}
	return nil
}

// givenFlags returns, by name, the flags on the command line that may be settings.
func givenFlags(cmd *cobra.Command) map[string]string {
	given := map[string]string{}
	cmd.Flags().Visit(func(f *pflag.Flag) { given[strings.ReplaceAll(f.Name, "-", "_")] = f.Value.String() })
	if cmd.Name() == "lead" { // Its --host is the team server's, and not the mirror's.
		delete(given, "host")
	}
	if data := given["data"]; data != "" { // `lead` has this second name for --home.
		given["home"] = data
	}
	return given
}
