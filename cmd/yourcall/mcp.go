package main

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/clients"
	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/hook"
	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/plans"
	"github.com/yourcall-mcp/yourcall/mcp"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/tui/host"
	"github.com/yourcall-mcp/yourcall/web"
)

func (a *app) mcpCommand() *cobra.Command {
	var pluginOf string
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve one agent over standard input and output",
		Example: "  yourcall mcp --tools core,brainstorm",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if clients.SetupServes(pluginOf) {
				return mcp.ServeNothing(cmd.Context(), buildVersion(), os.Stdin, os.Stdout)
			}
			sessionIn := a.findProject()
			ref, err := a.session()
			if err != nil && ref.ID == "" { // A damaged session is for the results to report.
				return err
			}
			go (&hook.Lookout{Store: a.store}).Serve(cmd.Context())
			if a.Inject {
				go a.injectNotices(cmd.Context())
			}
			return mcp.Serve(cmd.Context(), mcp.Options{
				Store: a.store, Session: ref, Dir: a.workingDir(), Version: buildVersion(),
				Wait: time.Duration(a.WaitSeconds) * time.Second, Summon: a.summon, BeforeCall: a.mirrorKeeper(),
				Tools: a.Tools, Boards: a.BoardsDir, SavePlan: plans.In(a.store, a.store.Locks).Save,
				SessionIn: sessionIn, Conversation: os.Getenv("CLAUDE_CODE_SESSION_ID"),
				ExportFiles: a.exportFiles, Address: a.sessionAddress, Terminals: a.sharedAmong(),
			}, os.Stdin, os.Stdout)
		},
	}
	cmd.Flags().StringSlice("tools", nil, "the tool `sets` to offer: core (the default), threads, brainstorm")
	cmd.Flags().StringVar(&pluginOf, "plugin", "", "the plugin of this `client` runs it: offer no tools if setup's server runs too")
	return cmd
}

// sessionAddress returns the mirror's URLs, for an agent that asks. With web off it starts no mirror.
func (a *app) sessionAddress() (url func(session string) string, port int) {
	at, running := web.Running(a.store)
	if a.Web == "auto" {
		var err error
		if at, err = a.ensureMirror(); err != nil {
			warn(err.Error())
		}
		web.MarkUsed(a.store)
	} else if !running {
		at = web.Address{Host: a.Host, Port: a.Port} // Where `yourcall open` will start it.
	}
	if at.Port == 0 {
		return func(string) string { return "" }, 0
	}
	return at.URL, at.Port
}

// sharedAmong returns the terminals of the daemon that started this server, or nil if its client has started it for itself.
func (a *app) sharedAmong() *mcp.Terminals {
	if !host.UnderDaemon() {
		return nil
	}
	return &mcp.Terminals{
		Open: func() []int {
			return lists.Map(hook.TerminalsIn(host.Terminals(), "."), func(t host.Terminal) int { return t.PID })
		},
		Runs: host.Runs,
		Showing: func(conversation string, served bool) int {
			return hook.TerminalOf(a.store, hook.Sighting{Conversation: conversation, Dir: ".", Served: served})
		},
	}
}
