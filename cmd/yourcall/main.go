package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/config"
	"github.com/yourcall-mcp/yourcall/state"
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
	if err == nil || cmd.Name() == "hook" { // No failure of a hook's own may hold up the agent.
		return 0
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
		RunE:          a.view(false),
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

// say prints a line. Like warn, it lets no control character reach the terminal.
func say(format string, a ...any) { fmt.Println(tui.Clean(fmt.Sprintf(format, a...))) }

// warn prints a line on standard error, or nothing for "".
func warn(text string) {
	if text != "" {
		fmt.Fprintln(os.Stderr, "yourcall:", tui.Clean(text))
	}
}

// addCommands gives root its commands, in the groups and the order of its help.
func (a *app) addCommands(root *cobra.Command) {
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	const other = "Other:"
	group("First steps:", a.demoCommand(), a.setupCommand(), a.doctorCommand())
	group("Start a thread yourself:", a.reviewCommand(), a.askCommand())
	group("See what is there:", a.inboxCommand(), a.agentsCommand(), a.openCommand(), a.showCommand(), a.listCommand(), a.statusCommand())
	group("Answer without the pane:", a.replyCommand(), a.commentCommand(), a.eliminateCommand(), a.recommendCommand(), a.noteCommand(), a.sendCommand())
	group("Keep a record:", a.logCommand(), a.exportCommand(), a.importCommand(), a.backupCommand(), a.closeCommand(), a.pruneCommand())
	group("Lead a team:", a.leadCommand(), a.decisionsCommand())
	group("Servers, which start by themselves:", a.mcpCommand(), a.hookCommand(), a.webCommand())
	group(other, manCommand(), versionCommand())
	root.SetHelpCommandGroupID(other)
	root.SetCompletionCommandGroupID(other)
}

// version is set by the linker in releases.
var version string

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-dev"
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  yourcall version",
		Args:    cobra.NoArgs,
		Run:     func(*cobra.Command, []string) { say("yourcall %s", buildVersion()) },
	}
}
