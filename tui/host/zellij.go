package host

import (
	"errors"
	"slices"
	"strings"
	"time"
)

type zellijPane struct {
	remote
	session, id string
}

func findZellij(f family) (pane, bool) {
	p := f.with("ZELLIJ_SESSION_NAME")
	z := zellijPane{session: p.getenv("ZELLIJ_SESSION_NAME"), id: "terminal_" + p.getenv("ZELLIJ_PANE_ID")}
	if z.session == "" {
		return nil, false
	}
	// The last three decide where Zellij looks for its socket.
	z.remote = f.remoteOf("zellij", p, "ZELLIJ", "ZELLIJ_SESSION_NAME", "ZELLIJ_PANE_ID", "ZELLIJ_SOCKET_DIR", "XDG_RUNTIME_DIR", "TMPDIR")
	return z, true
}

func (z zellijPane) action(args ...string) (string, error) {
	return z.run(append([]string{"action"}, args...)...)
}

func (z zellijPane) check() error {
	_, err := z.action("query-tab-names")
	return err
}

// offers reports whether the help of a command names a flag or an action.
func (z zellijPane) offers(command, word string) bool {
	help, _ := z.run(command, "--help")
	return strings.Contains(help, word)
}

// split leaves the size to Zellij, which takes none for a tiled pane, and opens only to the right or below.
func (z zellijPane) split(s Split, env []string) error {
	direction, back := "right", "left"
	if s.Side == "below" || s.Side == "above" {
		direction, back = "down", "up"
	}
	open := func(flags ...string) (id string, err error) {
		return z.run(slices.Concat([]string{"run", "--close-on-exit", "--name", "yourcall"}, flags, []string{"--"}, s.under(env))...)
	}
	var besideAgent []string
	switch {
	case s.Focus && !z.offers("action", "focus-pane-id"): // Both ways below leave the focus where it is.
	case z.offers("run", "--no-focus"):
		besideAgent = []string{"--direction", direction, "--no-focus"}
	case z.offers("run", "--near-current-pane"):
		besideAgent = []string{"--near-current-pane"} // Given a direction too, 0.44 opens no pane.
	}
	if besideAgent != nil {
		id, err := open(besideAgent...)
		if err == nil && s.Focus {
			_, _ = z.action("focus-pane-id", id) // The pane is open, whatever becomes of the focus.
		}
		return err
	}

	// This splits the pane that has the focus, and moves the focus to the new one.
	before := z.focused()
	if _, err := open("--direction", direction); err != nil || s.Focus {
		return err
	}
	// The command may return before the pane is there.
	for deadline := time.Now().Add(2 * time.Second); before != "" && z.focused() == before; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return nil
		}
	}
	_, _ = z.action("move-focus", back) // The pane is open, whatever becomes of the focus.
	return nil
}

// focused returns the id of the pane that the first attached person is in, or "".
func (z zellijPane) focused() string {
	out, _ := z.action("list-clients")
	if lines := strings.Split(out, "\n"); len(lines) > 1 {
		if fields := strings.Fields(lines[1]); len(fields) > 1 {
			return fields[1]
		}
	}
	return ""
}

func (z zellijPane) takeFocus(from pane) bool {
	own, ok := from.(zellijPane)
	return ok && own.session == z.session && own.id != z.id && z.focused() == own.id && z.seekFrom(own.id)
}

// seekFrom moves the focus round the panes of its tab, which every version can do. If this
// one is not among them, the focus ends where it began.
func (z zellijPane) seekFrom(start string) bool {
	const mostPanes = 16
	for range mostPanes {
		if _, err := z.action("focus-previous-pane"); err != nil {
			break
		}
		if at := z.focused(); at == z.id || at == start {
			return at == z.id
		}
	}
	return false
}

func (z zellijPane) show() error {
	switch at := z.focused(); {
	case at == "":
		return errors.New("nobody is attached to its Zellij session")
	case at == z.id:
	case z.offers("action", "focus-pane-id"):
		_, err := z.action("focus-pane-id", z.id)
		return err
	case !z.seekFrom(at):
		return errors.New("it is in another tab, which this version of Zellij cannot go to")
	}
	return nil
}
