package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/yourcall-mcp/yourcall/tui"
	"github.com/yourcall-mcp/yourcall/tui/host"
)

// openByCommand runs the setting pane_command. It keeps the last failure for `doctor`,
// since the usual ways hide it, and an agent's environment may differ from doctor's.
func (a *app) openByCommand(dir string, s host.Split) error {
	record := a.store.Paths().PaneFailure()
	err := host.OpenWith(a.PaneCommand, dir, s)
	if err == nil {
		_ = os.Remove(record) // Mostly there is none.
	} else {
		_ = os.WriteFile(record, []byte(a.PaneCommand+"\x00"+err.Error()), 0o600) // Without it, doctor still tries the command.
	}
	return err
}

// checkPaneCommand has pane_command open a pane that closes at once, and reports whether it did.
func (a *app) checkPaneCommand(c *checkup) bool {
	const topic = "pane"
	if err := tryPaneCommand(a.PaneCommand, a.workingDir()); err != nil {
		c.fault(topic, tui.Clean(err.Error())+".", `it must open a terminal that runs "$YOURCALL_COMMAND" in a shell. Until then the usual ways are used.`)
		return false
	}
	record, _ := os.ReadFile(a.store.Paths().PaneFailure()) // Without one, no agent has failed.
	if why, failed := strings.CutPrefix(string(record), a.PaneCommand+"\x00"); failed {
		c.advise(topic, "One opens from here, but when an agent last needed one, "+tui.Clean(why)+".",
			"start the agent in this terminal, or give the command's program by its whole path.")
	} else {
		c.fine(topic, "pane_command opened one")
	}
	return true
}

func tryPaneCommand(script, dir string) error {
	scratch, err := os.MkdirTemp("", "yourcall-doctor")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	mark := filepath.Join(scratch, "opened")
	return host.OpenWith(script, dir, host.Split{
		Command: []string{"/bin/sh", "-c", `test -t 0 && test -t 1 && : >"$0"`, mark},
		Ready:   func() bool { _, err := os.Stat(mark); return err == nil },
	})
}
