package mux

import (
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

// split leaves the size to Zellij, which takes none for a tiled pane, and opens only to the right or below.
func (z zellijPane) split(s Split, env []string) error {
	direction, back := "right", "left"
	if s.Side == "below" || s.Side == "above" {
		direction, back = "down", "up"
	}
	args := []string{"run", "--close-on-exit", "--name", "yourcall", "--direction", direction}
	// Older versions split the pane that has the focus, and move the focus to the new one.
	help, _ := z.run("run", "--help")
	leavesFocus := strings.Contains(help, "--no-focus")
	switch {
	case leavesFocus && !s.Focus:
		args = append(args, "--no-focus")
	case strings.Contains(help, "--near-current-pane") && s.Focus:
		args = append(args, "--near-current-pane")
	}
	var before string
	giveBack := !leavesFocus && !s.Focus
	if giveBack {
		before = z.focused()
	}
	if _, err := z.run(slices.Concat(args, []string{"--"}, s.under(env))...); err != nil || !giveBack {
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

// takeFocus goes round the tab's panes, which every version can do. If this
// one is not among them, the focus ends where it began.
func (z zellijPane) takeFocus(from pane) bool {
	own, ok := from.(zellijPane)
	if !ok || own.session != z.session || own.id == z.id || z.focused() != own.id {
		return false
	}
	const mostPanes = 16
	for range mostPanes {
		if _, err := z.action("focus-previous-pane"); err != nil {
			break
		}
		if at := z.focused(); at == z.id || at == own.id {
			return at == z.id
		}
	}
	return false
}
