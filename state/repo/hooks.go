package repo

import (
	"os"
	"slices"
	"strings"
)

// hookEvents are those that writing an index, a ref or a commit can raise.
var hookEvents = []string{
	"post-index-change", "reference-transaction", "pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "pre-auto-gc",
}

// writers are the subcommands that raise an event, even when they are given a scratch index.
var writers = []string{"add", "commit", "update-index"}

// hookSettings returns the settings under which git starts no hook and no file monitor.
func (c gitCommand) hookSettings() []string {
	// The monitor's value is empty, since git before 2.35.2 would run false as a program.
	settings := []string{"core.fsmonitor=", "core.hooksPath=" + os.DevNull}
	for _, event := range hookEvents {
		settings = append(settings, "hook."+event+".enabled=false")
	}
	if len(c.args) == 0 || !slices.Contains(writers, c.args[0]) {
		return settings
	}
	// Git 2.54 runs the hooks in its configuration, but has no switch for an event. It fails here if there are none.
	keys, _ := query(c.dir, "config", "--null", "--name-only", "--get-regexp", `^hook\..+\.event$`).run()
	for _, key := range splitNames(keys) {
		settings = append(settings, strings.TrimSuffix(key, ".event")+".enabled=false")
	}
	return settings
}
