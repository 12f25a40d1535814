package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/clients"
	"github.com/yourcall-mcp/yourcall/cmd/yourcall/internal/config"
	"github.com/yourcall-mcp/yourcall/state/lists"
	"github.com/yourcall-mcp/yourcall/state/repo"
)

var clientNames = []string{"claude", "codex", "gemini", "cursor", "vscode", "opencode"}

type setupOptions struct{ print, remove, all bool }

func (a *app) setupCommand() *cobra.Command {
	var o setupOptions
	cmd := &cobra.Command{
		Use:     "setup [claude|codex|gemini|cursor|vscode|opencode]...",
		Short:   "Connect your coding agents to yourcall",
		Example: "  yourcall setup\n  yourcall setup claude --remove",
		Long: "Adds the server to a client, with the timeout, hooks and permission that it needs, and says\n" +
			"what it changed. With no name it finds the installed clients, and asks about each.",
		ValidArgs: clientNames,
		RunE:      func(cmd *cobra.Command, names []string) error { return a.setup(cmd.Context(), names, o) },
	}
	cmd.Flags().BoolVar(&o.print, "print", false, "only show what would change")
	cmd.Flags().BoolVar(&o.remove, "remove", false, "take out what setup added")
	cmd.Flags().BoolVar(&o.all, "all", false, "every installed client, without asking")
	return cmd
}

// clients returns the known clients, as they would be set to start the program at path.
func (a *app) clients(path string) ([]clients.Client, error) {
	user, err := os.UserHomeDir()
	if err != nil {
		return nil, errors.New("HOME is not set, so the clients' settings cannot be found. Set it.")
	}
	server := clients.Server{Path: path}
	if !config.IsDefaultHome(a.Home) {
		server.Home = a.Home
	}
	return clients.All(server, user), nil
}

func (a *app) setup(ctx context.Context, names []string, o setupOptions) error {
	path, err := lastingPath()
	if err != nil && !o.remove {
		return err
	}
	known, err := a.clients(path)
	if err != nil {
		return err
	}
	chosen, err := chooseClients(known, names)
	if err != nil {
		return err
	}
	if len(chosen) == 0 {
		say("No client was found. `yourcall setup NAME` connects one all the same: %s.", listed(clientNames))
		say("Any other MCP client can start: %s mcp", path)
		return nil
	}
	// Taking out what is ours needs no question, and neither does showing.
	asks := len(names) == 0 && !o.all && !o.print && !o.remove
	answers := bufio.NewReader(os.Stdin)
	if asks && !isTerminal(os.Stdin) {
		say("Found %s. There is no terminal to ask in, so nothing was changed.", listed(lists.Map(chosen, func(c clients.Client) string { return c.Title })))
		say("Run `yourcall setup %s`, or `yourcall setup --all`.", chosen[0].Name)
		return nil
	}
	var failed []string
	changed := false
	for _, c := range chosen {
		plan, err := c.Plan(o.remove, a.store.Paths().Setup())
		plugin, hasPlugin := c.Plugin()
		switch {
		case err != nil:
		case hasPlugin && !o.remove:
			say("%s is connected by its plugin: nothing to change.", c.Title)
			if a.isSetUp(c) {
				say("  It also has what setup added earlier. `yourcall setup %s --remove` takes that out.", c.Name)
			}
		case hasPlugin && len(plan.Changes) == 0:
			say("%s is connected by its plugin alone. `%s` removes that.", c.Title, plugin.Remove)
		case len(plan.Changes) == 0:
			say("%s is %s: nothing to change.", c.Title, map[bool]string{false: "connected", true: "not connected"}[o.remove])
		case o.print:
			printPlan(c, plan)
		case asks && !confirm(ctx, answers, "Connect "+c.Title+"?"):
		default:
			err = applyPlan(ctx, c, plan, o.remove)
			changed = changed || err == nil
		}
		if ctx.Err() != nil {
			return errors.New("Interrupted. It is safe to run this again.")
		} else if err != nil {
			warn(err.Error())
			failed = append(failed, c.Title)
		}
	}
	if changed && !o.remove {
		say("\nStart a new conversation, and try: \"Review this branch, and ask me about each finding in yourcall.\"")
	}
	if len(failed) > 0 {
		return fmt.Errorf("Not done: %s.", listed(failed))
	}
	return nil
}

// isSetUp reports whether a client has anything that setup adds.
func (a *app) isSetUp(c clients.Client) bool {
	removal, err := c.Plan(true, a.store.Paths().Setup())
	return err == nil && len(removal.Changes) > 0
}

// chooseClients returns the named clients, or else the installed ones.
func chooseClients(known []clients.Client, names []string) (chosen []clients.Client, err error) {
	for _, name := range names {
		i := slices.IndexFunc(known, func(c clients.Client) bool {
			return strings.EqualFold(name, c.Name) || strings.EqualFold(strings.ReplaceAll(name, "-", " "), c.Title)
		})
		if i < 0 {
			return nil, usagef("There is no client %q. The clients are %s.", name, listed(clientNames))
		}
		chosen = append(chosen, known[i])
	}
	if len(names) == 0 {
		chosen = lists.Where(known, clients.Client.Installed)
	}
	return chosen, nil
}

func printPlan(c clients.Client, plan *clients.Plan) {
	say("%s", c.Title)
	if plan.Command != "" {
		say("  would run: %s", plan.Command)
	}
	for _, change := range plan.Changes {
		say("%s", udiff.Unified(change.Path, change.Path, change.Before, change.After))
	}
}

func applyPlan(ctx context.Context, c clients.Client, plan *clients.Plan, remove bool) error {
	warning, err := plan.Apply(ctx)
	if err != nil {
		return err
	}
	verb, outcome := "set", "connected"
	if remove {
		verb, outcome = "removed", "disconnected"
	}
	if plugin, stays := c.Plugin(); stays {
		outcome = fmt.Sprintf("now connected by its plugin alone, which `%s` removes", plugin.Remove)
	}
	say("%s is %s.", c.Title, outcome)
	if plan.Command != "" {
		say("  ran: %s", plan.Command)
	}
	if warning != "" {
		say("  %s", warning)
	}
	for _, change := range plan.Changes {
		say("  %s: %s %s", change.Path, verb, listed(change.What))
	}
	if c.Next != "" && !remove {
		say("  %s", strings.ReplaceAll(c.Next, "\n", "\n  "))
	}
	return nil
}

func isTerminal(f *os.File) bool {
	_, err := unix.IoctlGetWinsize(int(f.Fd()), unix.TIOCGWINSZ)
	return err == nil
}

// confirm asks a question whose default is yes. The end of the input is no.
func confirm(ctx context.Context, in *bufio.Reader, question string) bool {
	fmt.Printf("%s [Y/n] ", question)
	answer := make(chan bool, 1)
	go func() {
		line, err := in.ReadString('\n')
		answer <- err == nil && slices.Contains([]string{"", "y", "yes"}, strings.ToLower(strings.TrimSpace(line)))
	}()
	select {
	case yes := <-answer:
		return yes
	case <-ctx.Done():
		return false
	}
}

// listed joins names as a sentence does: "a, b and c".
func listed(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

// lastingPath returns a path to this program that an upgrade will not take
// away. Package managers keep each version in a directory of its own, behind a link.
func lastingPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("This program cannot find its own path: %w.", err)
	}
	resolved, _ := filepath.EvalSymlinks(self) // If it fails, self is the only candidate left.
	var candidates []string
	versioned := []string{"/Cellar/", "/Caskroom/", "/nix/store/"}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) {
			candidates = append(candidates, filepath.Join(dir, "yourcall"))
		}
	}
	for _, part := range versioned {
		if prefix, _, ok := strings.Cut(resolved, part); ok {
			candidates = append(candidates, prefix+"/bin/yourcall", prefix+"/opt/yourcall/bin/yourcall")
		}
	}
	if called, err := filepath.Abs(os.Args[0]); err == nil {
		candidates = append(candidates, called)
	}
	for _, path := range candidates {
		if repo.SameFile(path, self) && !slices.ContainsFunc(versioned, func(part string) bool { return strings.Contains(path, part) }) {
			self = path
			break
		}
	}
	if strings.Contains(self, "/go-build") {
		return self, errors.New("`go run` builds a program that does not last, so clients could not start it. Run `make install` first.")
	}
	return self, nil
}

// executable returns a path that starts this program again. A server outlives
// upgrades, and one may have removed the file that it was started from.
func executable() (string, error) {
	self, err := os.Executable()
	if _, gone := os.Stat(self); err != nil || gone != nil {
		return exec.LookPath(os.Args[0])
	}
	return self, nil
}
