package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/config"
	"github.com/yourcall-mcp/yourcall/state/keys"
	"github.com/yourcall-mcp/yourcall/web"
)

// mirrorIdle is how long a mirror that was started on demand outlives its last agent and tab.
const mirrorIdle = time.Hour

// mirrorReady starts the line by which whoever started a mirror knows that it listens.
const mirrorReady = "The mirror is at"

func (a *app) webCommand() *cobra.Command {
	var stop, onDemand bool
	cmd := &cobra.Command{
		Use:     "web",
		Short:   "Run the browser mirror in the foreground, or stop it",
		Example: "  yourcall web --port 8080\n  yourcall web --stop",
		Long: "The mirror starts by itself when it is needed, so this is for running it under\n" +
			"your own eye or a service manager. `yourcall open` signs a browser in.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if stop {
				return a.stopMirror()
			}
			options := a.mirrorOptions()
			if cmd.Flag("port").Changed {
				options.Prefer = a.Port
			}
			if onDemand {
				options.Idle = mirrorIdle
			} else {
				web.MarkUsed(a.store)
			}
			options.Ready = func(at web.Address) {
				warn(movedPort(at))
				say("%s %s", mirrorReady, at.URL(""))
				say("`yourcall open` signs a browser in. Ctrl-C stops it.")
			}
			go a.followServerless(cmd.Context())
			return web.Serve(cmd.Context(), a.store, options)
		},
	}
	cmd.Flags().Int("port", web.DefaultPort, "the `port` to listen on; 0 takes any free one")
	cmd.Flags().String("host", "127.0.0.1", "the loopback `address` to listen on")
	cmd.Flags().BoolVar(&stop, "stop", false, "stop the mirror that is running")
	cmd.Flags().BoolVar(&onDemand, "on-demand", false, "exit after an hour with no agent and no tab")
	cmd.Flags().Lookup("on-demand").Hidden = true
	return cmd
}

func (a *app) mirrorOptions() web.Options {
	return web.Options{Host: a.Host, Port: a.Port, ShowAgent: a.showAgent, Wake: a.wake, Keys: func() keys.Map {
		// The mirror runs for days, and a page that is loaded again should have the keys of today.
		now, _ := config.Load(map[string]string{"home": a.Home}) // Every other command reports a mistake.
		return now.Bindings
	}}
}

func (a *app) stopMirror() error {
	was, err := web.Stop(a.store)
	switch {
	case err != nil:
	case was:
		say("Stopped the mirror.")
	default:
		say("The mirror is not running.")
	}
	return err
}
