package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/mcp/demo"
	"github.com/yourcall-mcp/yourcall/tui"
	"github.com/yourcall-mcp/yourcall/tui/host"
	"github.com/yourcall-mcp/yourcall/web"
)

// checkup prints findings as they come, and counts the faults.
type checkup struct{ faults int }

func (c *checkup) fine(topic, format string, a ...any) {
	say("✓ %-12s %s", topic, fmt.Sprintf(format, a...))
}

// advise is for what works, but could work better.
func (c *checkup) advise(topic, text, fix string) { c.report("!", topic, text, fix) }

func (c *checkup) fault(topic, text, fix string) {
	c.faults++
	c.report("✗", topic, text, fix)
}

func (c *checkup) report(glyph, topic, text, fix string) {
	say("%s %-12s %s", glyph, topic, text)
	if fix != "" {
		say("  %-12s Fix: %s", "", fix)
	}
}

func (a *app) doctorCommand() *cobra.Command {
	var restore bool
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check the set-up, and give the fix for each fault",
		Example: "  yourcall doctor",
		Long: "Checks the home and its files, the settings, git, each client, a real round over MCP, the\n" +
			"multiplexer and the mirror. It changes nothing unless asked to, and exits with 1 on a fault.\n" +
			"It tries pane_command with a pane that closes at once.",
		Args:        cobra.NoArgs,
		Annotations: map[string]string{quiet: "yes"},
		RunE: func(cmd *cobra.Command, _ []string) error {
			c := new(checkup)
			say("yourcall %s", buildVersion())
			a.checkHome(c)
			a.checkSettings(c)
			a.checkFiles(c, restore)
			a.checkLocks(c)
			a.checkGone(c)
			checkGit(cmd.Context(), c)
			a.checkClients(c)
			checkRound(cmd.Context(), c)
			a.checkMultiplexer(c)
			a.checkMirror(c)
			if c.faults > 0 {
				return fmt.Errorf("Faults found: %d. Each has its fix above.", c.faults)
			}
			say("No faults found.")
			return nil
		},
	}
	cmd.Flags().BoolVar(&restore, "restore", false, "put each damaged session back to its previous version")
	return cmd
}

func (a *app) checkHome(c *checkup) {
	const topic = "home"
	// One that is not there yet is made in the nearest directory that is.
	dir := a.Home
	info, err := os.Stat(dir)
	for errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		info, err = os.Stat(dir)
	}
	if err == nil {
		err = tryWriting(dir)
	}
	switch {
	case err != nil:
		c.fault(topic, fmt.Sprintf("%s cannot be written: %v.", a.Home, err), "check the disk's space and the directory's owner, or set YOURCALL_HOME.")
	case dir != a.Home:
		c.fine(topic, "%s will be made when it is first needed", a.Home)
	case info.Mode().Perm()&0o077 != 0:
		c.advise(topic, a.Home+" is open to other accounts.", fmt.Sprintf("chmod 700 %q", a.Home))
	default:
		c.fine(topic, "%s", a.Home)
	}
	paths := a.store.Paths()
	for _, dir := range []string{paths.Sessions(), paths.Drafts(), paths.Archive(), paths.Backups(), paths.Run()} {
		if failure := tryWriting(dir); err == nil && failure != nil && !errors.Is(failure, fs.ErrNotExist) {
			c.fault(topic, fmt.Sprintf("%s cannot be written: %v.", dir, failure), "make it a directory of your own. Running yourcall with sudo leaves ones that are not.")
		}
	}
}

func tryWriting(dir string) error {
	f, err := os.CreateTemp(dir, "doctor-*.tmp")
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		return path.Err
	} else if err != nil {
		return err
	}
	_, err = f.WriteString("ok")
	return errors.Join(err, f.Close(), os.Remove(f.Name()))
}

func (a *app) checkSettings(c *checkup) {
	if err := tui.CheckMarkdownStyle(a.MarkdownStyle); err != nil {
		a.Problems = append(a.Problems, err.Error())
	}
	for _, problem := range a.Problems {
		c.fault("settings", problem, "correct it, or take it out.")
	}
	if len(a.Problems) == 0 {
		c.fine("settings", "no mistakes")
	}
}

func (a *app) checkFiles(c *checkup, restore bool) {
	const topic = "files"
	damage := a.store.Check()
	if len(damage) == 0 {
		c.fine(topic, "none is damaged")
	}
	for _, d := range damage {
		text, version := fmt.Sprintf("%s is damaged: %v.", d.Path, d.Cause), d.Backup.Local().Format("2 Jan 15:04")
		switch {
		case d.Newer:
			c.fault(topic, fmt.Sprintf("%s was written by a newer yourcall (%v).", d.Path, d.Cause), "upgrade yourcall, then restart your agents and panes.")
		case errors.As(d.Cause, new(*fs.PathError)):
			c.fault(topic, fmt.Sprintf("%v.", d.Cause), "make it a file that you can read.")
		case d.Backup.IsZero():
			c.fault(topic, text, "it has no backup. Mend its JSON, or move it away to start afresh.")
		case !restore:
			c.fault(topic, text, "`yourcall doctor --restore` goes back to its backup of "+version+", and keeps the damaged file.")
		default:
			if kept, err := a.store.Restore(d); err != nil {
				c.fault(topic, text, err.Error())
			} else {
				c.fine(topic, "%s is back at its version of %s; the damaged one is %s", d.Path, version, kept)
			}
		}
	}
}

func (a *app) checkLocks(c *checkup) {
	for _, stuck := range a.store.Locks.Stuck() {
		c.fault("locks", "Changes cannot be saved: "+stuck.Cause+".", stuck.Fix+".")
	}
}

func (a *app) checkGone(c *checkup) {
	const topic, named = "sessions", 5
	abandoned := a.store.Abandoned()
	unused := 0
	for _, l := range a.store.List(false) {
		gone := fmt.Sprintf("The directory of %s is gone: %s.", l.ID, l.Project)
		switch {
		case !l.Gone:
		case abandoned(l):
			if unused++; unused <= named {
				c.advise(topic, gone, "")
			}
		case l.Drafts > 0:
			c.advise(topic, gone+" Something is staged in it.", "send or discard that in `yourcall --session "+l.ID+"`.")
		default:
			c.advise(topic, gone+" An agent still waits on it.", "")
		}
	}
	if unused > 0 {
		c.advise(topic, fmt.Sprintf("Open sessions that have no directory, staged answer or agent: %d.", unused),
			"`yourcall prune` lists them, and `yourcall prune --yes` closes them.")
	}
}

// checkRound posts and answers a thread in a throw-away home, with as little in the environment as clients leave.
func checkRound(ctx context.Context, c *checkup) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	began := time.Now()
	err := func() error {
		self, err := os.Executable()
		if err != nil {
			return err
		}
		dir, err := os.MkdirTemp("", "yourcall-doctor")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		command := func(args ...string) *exec.Cmd {
			cmd := exec.CommandContext(ctx, self, args...)
			cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "YOURCALL_DIR=" + dir, "YOURCALL_PANE=off", "YOURCALL_WEB=off"}
			return cmd
		}
		return demo.Probe(ctx, command("mcp"), func(text string) error { return command("reply", "T1", "--text", text).Run() })
	}()
	if err != nil {
		c.fault("MCP", fmt.Sprintf("A round failed: %v.", err), "check that TMPDIR can be written, then install yourcall again.")
		return
	}
	c.fine("MCP", "a question went out and its answer came back, in %d ms", time.Since(began).Milliseconds())
}

func (a *app) checkMultiplexer(c *checkup) {
	const topic = "multiplexer"
	if a.Pane == "off" {
		c.fine(topic, "not used: the setting pane is off")
		return
	}
	if a.PaneCommand != "" && a.checkPaneCommand(c) {
		return
	}
	switch name, err := host.Multiplexer(); {
	case name == "":
		c.advise(topic, "This terminal is in none, so no pane opens by itself.", "start the agent in tmux, Zellij, WezTerm or kitty; set pane_command; or keep `yourcall` open in a second terminal.")
	case err != nil:
		c.fault(topic, "No pane can open in "+name+".", err.Error()+".")
	default:
		c.fine(topic, "%s: a pane will open beside the agent", name)
	}
}

func (a *app) checkMirror(c *checkup) {
	const topic = "mirror"
	if at, running := web.Running(a.store); running && web.Outdated(a.store) {
		c.advise(topic, "The one running at "+at.URL("")+" is of an older yourcall.", "`yourcall open` replaces it with this one.")
		return
	} else if running {
		c.fine(topic, "%s", strings.TrimSpace("running at "+at.URL("")+" "+movedPort(at)))
		return
	}
	if a.Host != "" && a.Host != "localhost" && !net.ParseIP(strings.Trim(a.Host, "[]")).IsLoopback() {
		c.fault(topic, fmt.Sprintf("The host %q is not a loopback address, so it will not start.", a.Host), "take the setting host out.")
		return
	}
	if a.Web == "off" {
		c.fine(topic, "starts only with `yourcall open`: the setting web is off")
		return
	}
	listens := func(port int) error {
		listener, err := net.Listen("tcp", net.JoinHostPort(strings.Trim(cmp.Or(a.Host, "127.0.0.1"), "[]"), strconv.Itoa(port)))
		if err != nil {
			return err
		}
		return listener.Close()
	}
	if err := listens(0); err != nil {
		c.fault(topic, fmt.Sprintf("It cannot listen: %v.", err), `set host to another loopback address, or web to "off".`)
	} else if listens(a.Port) != nil {
		c.advise(topic, fmt.Sprintf("Port %d is taken by another program, so it will take a free one.", a.Port), "set port in config.toml, if you want to choose.")
	} else {
		c.fine(topic, "not running; it starts when it is needed")
	}
}
