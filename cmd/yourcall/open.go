package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
	"github.com/yourcall-mcp/yourcall/tui/host"
	"github.com/yourcall-mcp/yourcall/web"
)

func (a *app) openCommand() *cobra.Command {
	var printOnly bool
	cmd := &cobra.Command{
		Use:     "open [ID]",
		Short:   "Open the session, or one thread, in the browser",
		Example: "  yourcall open\n  yourcall open T3",
		Long: "Starts the mirror if need be, and opens a link that signs the browser in, once.\n" +
			"Only the link goes to standard output.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return a.open(args, printOnly) },
	}
	cmd.Flags().BoolVar(&printOnly, "print", false, "only print the link")
	return cmd
}

func (a *app) open(args []string, printOnly bool) error {
	var place state.Address
	var err error
	if len(args) > 0 {
		place, _, _, err = a.thread(args[0])
	} else {
		place.Session, err = a.session()
	}
	if err != nil {
		return err
	}
	at, link, err := a.signInLink(place.Session, place.Thread)
	if err != nil {
		return err
	}
	warn(movedPort(at))
	if tunnel := sshTunnel(at); tunnel != "" {
		warn("You are here over SSH. Run this on your own machine, and open the link there:\n  " + tunnel)
	}
	say("%s", link)
	if printOnly || sshTunnel(at) != "" && os.Getenv("BROWSER") == "" {
		return nil
	}
	if err := launchBrowser(link); err != nil {
		warn(err.Error() + " Open the link yourself; it works once.")
	}
	return nil
}

// signInLink starts the mirror if need be, and returns a link into it.
func (a *app) signInLink(ref state.Ref, thread state.ThreadID) (web.Address, string, error) {
	at, err := a.ensureMirror()
	if err != nil {
		return at, "", err
	}
	link, err := at.SignInLink(a.store, ref, thread)
	return at, link, err
}

// openFromPane is the pane's o. Where no browser can be started, its line has the link.
func (a *app) openFromPane(ref state.Ref, thread state.ThreadID) (string, error) {
	at, link, err := a.signInLink(ref, thread)
	switch {
	case err != nil:
		return "", err
	case launchBrowser(link) == nil:
		return "Opened in the browser.", nil
	case sshTunnel(at) != "":
		return fmt.Sprintf("On your machine run %s and open %s", sshTunnel(at), link), nil
	}
	return "Open " + link, nil
}

// sshTunnel returns the command that brings the mirror to the person's own machine, or "" if this is it.
func sshTunnel(at web.Address) string {
	if !overSSH() {
		return ""
	}
	target, port := "HOST", ""
	// The client's address and port, then the server's.
	if ends := strings.Fields(os.Getenv("SSH_CONNECTION")); len(ends) == 4 {
		if target = ends[2]; ends[3] != "22" {
			port = " -p " + ends[3]
		}
	} else if name, err := os.Hostname(); err == nil {
		target = name
	}
	if me, err := user.Current(); err == nil {
		target = me.Username + "@" + target
	}
	remote := strings.TrimSuffix(strings.TrimPrefix(at.URL(""), "http://"), "/")
	return fmt.Sprintf("ssh -L %d:%s -N%s %s", at.Port, remote, port, target)
}

var errNoDesktop = errors.New("There is no desktop here to open a browser on.")

func hasAny(variables ...string) bool {
	return slices.ContainsFunc(variables, func(name string) bool { return os.Getenv(name) != "" })
}

func overSSH() bool { return hasAny("SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY") }

// browserCommands returns the ways to open a link on the person's desktop, best first.
func browserCommands() [][]string {
	// BROWSER counts over SSH too: remote editors set it to reach the person's own machine.
	if list := os.Getenv("BROWSER"); strings.TrimSpace(list) != "" {
		var commands [][]string
		for command := range strings.SplitSeq(list, ":") {
			if _, err := exec.LookPath(command); err == nil {
				commands = append(commands, []string{command}) // A path, perhaps with spaces.
			} else if words := strings.Fields(command); len(words) > 0 {
				commands = append(commands, words)
			}
		}
		return commands
	}
	switch {
	case overSSH():
	case runtime.GOOS == "darwin":
		return [][]string{{"open"}}
	case hasAny("WSL_DISTRO_NAME"):
		return [][]string{{"wslview"}, {"rundll32.exe", "url.dll,FileProtocolHandler"}, {"xdg-open"}}
	case hasAny("DISPLAY", "WAYLAND_DISPLAY"):
		return [][]string{{"xdg-open"}, {"x-www-browser"}}
	}
	return nil
}

// launchBrowser opens a link, which no shell sees.
func launchBrowser(link string) error {
	err := errNoDesktop
	for _, words := range browserCommands() {
		args := slices.Clone(words[1:])
		if i := slices.IndexFunc(args, func(arg string) bool { return strings.Contains(arg, "%s") }); i >= 0 {
			args[i] = strings.Replace(args[i], "%s", link, 1)
		} else {
			args = append(args, link)
		}
		var exited chan error
		if exited, err = host.StartDetached(exec.Command(words[0], args...)); err == nil {
			select {
			case err = <-exited:
			case <-time.After(time.Second): // Still running, so it is the browser itself.
			}
		}
		if err == nil {
			return nil
		}
		err = fmt.Errorf("The browser could not be started (%s: %w).", words[0], err)
	}
	return err
}

// restoreDesktop gives this process what the agent's client may have stripped from its environment, from that client's own.
func restoreDesktop() {
	if _, set := os.LookupEnv("DISPLAY"); set || runtime.GOOS != "linux" {
		return
	}
	for _, name := range []string{
		"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "XDG_CURRENT_DESKTOP", "DBUS_SESSION_BUS_ADDRESS",
		"WSL_DISTRO_NAME", "WSL_INTEROP", "SSH_CONNECTION",
	} {
		if value := host.ParentEnv(name); value != "" && !hasAny(name) {
			_ = os.Setenv(name, value) // The name is valid.
		}
	}
}
