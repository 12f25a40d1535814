package main

import (
	"context"
	"os"
	"os/exec"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/state/text"
	"github.com/yourcall-mcp/yourcall/tui"
	"github.com/yourcall-mcp/yourcall/tui/host"
)

// view returns the action of the root command, or of inbox: the pane, in this terminal.
func (a *app) view(inbox bool) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		ref, err := a.session()
		if err != nil {
			return err
		}
		return a.runPane(cmd.Context(), ref, "", inbox)
	}
}

// runPane shows the pane in this terminal, on a thread if one is given.
func (a *app) runPane(ctx context.Context, ref state.Ref, focus state.ThreadID, inbox bool) error {
	o := tui.Options{
		Store: a.store, Session: ref, Focus: focus, Inbox: inbox, Theme: a.Theme, Mouse: a.Mouse, Bell: a.Bell,
		SavedReplies: a.SavedReplies, Wake: a.wake, OpenBrowser: a.openFromPane,
		MarkdownStyle: a.MarkdownStyle, ShowAgent: a.showAgent, InSight: host.Visible, Keys: a.Bindings, Problems: a.Problems,
		TakeWindow: host.TakeWindow,
	}
	if a.FocusBack {
		o.OnAnswered = a.focusAnswered
	}
	if a.AlertCommand != "" {
		o.OnTurn = a.alert
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go a.followServerless(ctx)
	debug.SetGCPercent(50) // The pane stays open all day and mostly sleeps, so memory is dearer than time.
	return tui.Run(ctx, o)
}

func (a *app) inboxCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "inbox",
		Short:   "Answer all that needs you, in every project",
		Example: "  yourcall inbox",
		Long: "Opens the pane on every agent, with its state and its threads, the one that has been blocked longest first.\n" +
			"As a popup in tmux: bind-key y display-popup -E -w 90% -h 90% 'yourcall inbox'",
		Args: cobra.NoArgs,
		RunE: a.view(true),
	}
}

// alert runs the person's own command. What an agent wrote reaches it only
// through the environment, where a shell does not read it as code.
func (a *app) alert(l state.Listing) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", a.AlertCommand)
	cmd.Env = append(os.Environ(), "YOURCALL_HOME="+a.Home, "YOURCALL_SESSION="+l.ID, "YOURCALL_DIR="+l.Project,
		"YOURCALL_TITLE="+tui.Clean(text.OneLine(l.Title())), "YOURCALL_UNANSWERED="+strconv.Itoa(l.Unanswered))
	_ = cmd.Run() // The title and the bell have told the person already.
}
