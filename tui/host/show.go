package host

import (
	"errors"
	"slices"
)

// Show takes the person to the pane that a process runs in. Its error says why it cannot.
func Show(pid int) error {
	f := lineage(pid)
	p, _ := locate(f)
	if p == nil && slices.ContainsFunc(f, process.isDaemon) {
		return errPlaceUnknown
	} else if p == nil {
		return errors.New("it runs in no terminal multiplexer")
	}
	return p.show()
}

func (t tmuxPane) show() error {
	if _, err := t.run("-S", t.socket, "select-window", "-t", t.id, ";", "select-pane", "-t", t.id); err != nil {
		return err
	}
	// Both fail where no client is attached, and then the pane is the one that shows on attaching.
	_, _ = t.tmux("switch-client", "-t", t.id)
	_, _ = t.tmux("display-popup", "-C") // An inbox in a popup would cover it.
	return nil
}

func (k kittyPane) show() error {
	_, err := k.command("focus-window", "--match", "id:"+k.id)
	return err
}

func (w wezTermPane) show() error {
	_, err := w.run("activate-pane", "--pane-id", w.id)
	return err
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
