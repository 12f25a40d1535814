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

// indexWriters are the subcommands that raise an event even when they are given a scratch index.
var indexWriters = []string{"add", "apply", "checkout-index", "read-tree", "rm", "update-index", "write-tree"}

// NoHooks returns the settings, each for git's -c, under which git starts no hook and no file monitor in dir.
func NoHooks(dir string) []string { return slices.Concat(noHooksByEvent(), noHooksByName(dir)) }

// noHooksByEvent is all that a command needs if it only reads.
func noHooksByEvent() []string {
	// The monitor's value is empty, since git before 2.35.2 would run false as a program.
	settings := []string{"core.fsmonitor=", "core.hooksPath=" + os.DevNull}
	for _, event := range hookEvents {
		settings = append(settings, "hook."+event+".enabled=false")
	}
	return settings
}

// noHooksByName is for git 2.54, which runs the hooks in its configuration but has no switch for an event.
func noHooksByName(dir string) []string {
	// Git also fails if there are none.
	keys, _ := query(dir, "config", "--null", "--name-only", "--get-regexp", `^hook\..+\.event$`).run()
	var settings []string
	for key := range strings.SplitSeq(keys, "\x00") {
		if hook, found := strings.CutSuffix(key, ".event"); found {
			settings = append(settings, hook+".enabled=false")
		}
	}
	return settings
}

// hookSettings spares a command that only reads the cost of asking for the names.
func (c gitCommand) hookSettings() []string {
	if len(c.args) > 0 && slices.Contains(indexWriters, c.args[0]) {
		return NoHooks(c.dir)
	}
	return noHooksByEvent()
}
