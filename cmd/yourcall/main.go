package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/config"
	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/repo"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui"
)

func main() {
	if os.Getenv("GOMEMLIMIT") == "" {
		// A soft limit. Without it the garbage of a session at its largest would pass half a gigabyte.
		debug.SetMemoryLimit(256 << 20)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := run(ctx, os.Args[1:])
	stop()
	os.Exit(code)
}

// app is what every command works with. It is ready once the flags are parsed.
type app struct {
	config.Settings
	// loaded is set once cobra has accepted the command line.
	loaded bool
	store  *state.Store
}

// usageError is a command that was called wrongly, as opposed to one that failed.
type usageError struct{ error }

func usagef(format string, a ...any) error { return usageError{fmt.Errorf(format, a...)} }

func run(ctx context.Context, args []string) int {
	a := new(app)
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if cmd.Name() == "hook" {
		return hookStatus(err)
	}
	warn(err.Error())
	// Cobra's own complaints, about flags and arguments, come before the settings are loaded.
	if errors.As(err, new(usageError)) || !a.loaded {
		fmt.Fprintf(os.Stderr, "Run `%s --help` for usage.\n", cmd.CommandPath())
		return 2
	}
	return 1
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "yourcall",
		Short: "Answer your coding agent's questions with a key each",
		Long: "yourcall puts a coding agent's findings, choices, plans and diffs in a pane beside it,\n" +
			"where you answer with a key each. With no command it opens that pane here.",
		Example: "  yourcall demo      # try the whole loop with a scripted agent\n" +
			"  yourcall setup     # connect your coding agents\n" +
			"  yourcall review    # comment on what is uncommitted",
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          a.view,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			return a.load(cmd)
		},
	}
	root.SetVersionTemplate("yourcall {{.Version}}\n")
	addSettingFlags(root)
	a.addCommands(root)
	refuseUnknownTopics(root)
	return root
}

// refuseUnknownTopics makes a mistyped `completion` or `help` wrong usage. Cobra
// would print help and exit 0, and `completion zhs > _yourcall` would keep that.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion": // Cobra checks the arguments only of a command that runs.
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		}
	}
}

// session returns the session that the flags and the directory name. It may not exist yet.
func (a *app) session() (state.Ref, error) {
	project, err := repo.Project(a.Dir)
	if err != nil {
		return state.Ref{}, err
	}
	ref, err := a.store.Find(project, a.Session)
	if err == nil {
		ref, err = a.store.NearbyTeam(ref)
	}
	if a.Label != "" {
		ref.Label = text.OneLine(a.Label)
	}
	return ref, err
}

// say prints a line. Like warn, it lets no control character reach the terminal.
func say(format string, a ...any) { fmt.Println(tui.Clean(fmt.Sprintf(format, a...))) }

func warn(text string) { fmt.Fprintln(os.Stderr, "yourcall:", tui.Clean(text)) }
