package main

import (
	"fmt"
	"os"
	"os/user"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yourcall-mcp/yourcall/state"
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
	ref, err := a.session()
	var thread state.ThreadID
	if len(args) > 0 {
		ref, thread, err = a.existingThread(args[0])
	}
	if err != nil {
		return err
	}
	at, link, err := a.signInLink(ref, thread)
	if err != nil {
		return err
	}
	if moved := movedPort(at); moved != "" {
		warn(moved)
	}
	if tunnel := sshTunnel(at); tunnel != "" {
		warn("You are here over SSH. Run this on your own machine, and open the link there:\n  " + tunnel)
	}
	say("%s", link)
	if printOnly || sshTunnel(at) != "" && os.Getenv("BROWSER") == "" {
		return nil
	}
	if err := launchBrowser(link, os.Environ()); err != nil {
		warn(err.Error() + " Open the link yourself; it works once.")
	}
	return nil
}

func (a *app) existingThread(id string) (state.Ref, state.ThreadID, error) {
	at, err := a.locate(id)
	if err != nil {
		return at.Session, "", err
	}
	session, err := a.store.Read(at.Session)
	if err == nil {
		_, err = a.store.Thread(session, at.Thread)
	}
	return at.Session, at.Thread, err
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
	case launchBrowser(link, os.Environ()) == nil:
		return "Opened in the browser.", nil
	case sshTunnel(at) != "":
		return fmt.Sprintf("On your machine run %s and open %s", sshTunnel(at), link), nil
	}
	return "Open " + link, nil
}

// sshTunnel returns the command that brings the mirror to the person's own machine, or "" if this is it.
func sshTunnel(at web.Address) string {
	if !overSSH(os.Environ()) {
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
