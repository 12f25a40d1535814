package host

import (
	"os"
	"strings"
)

// TakeWindow has this process's pane fill its window, and returns what gives that back.
// That is nil outside a multiplexer, and for a pane that has all the room already.
func TakeWindow() (giveBack func(), err error) {
	f := lineage(os.Getpid())
	p, _ := locate(f)
	// A popup is no pane, though it may have inherited some pane's id.
	if t, inTmux := p.(tmuxPane); p == nil || inTmux && !t.runs(f) {
		return nil, nil
	}
	return p.fill()
}

func (t tmuxPane) fill() (undo func(), err error) {
	const format = "#{window_zoomed_flag} #{pane_active} #{window_panes}"
	was, err := t.run("display-message", "-p", "-t", t.id, format)
	if err != nil || was == "0 1 1" || strings.HasPrefix(was, "1") {
		return nil, err
	}
	if _, err := t.run("resize-pane", "-Z", "-t", t.id); err != nil {
		return nil, err
	}
	return func() {
		// The command is a toggle, and the person may have used it themselves.
		if now, _ := t.run("display-message", "-p", "-t", t.id, format); strings.HasPrefix(now, "1 1") {
			_, _ = t.run("resize-pane", "-Z", "-t", t.id)
		}
	}, nil
}

// fill has only a toggle to work with, which acts on the pane that has the focus.
func (z zellijPane) fill() (undo func(), err error) {
	if z.focused() != z.id {
		return nil, nil
	}
	if _, err := z.action("toggle-fullscreen"); err != nil {
		return nil, err
	}
	return func() {
		if z.focused() == z.id {
			_, _ = z.action("toggle-fullscreen")
		}
	}, nil
}

func (w wezTermPane) fill() (undo func(), err error) {
	panes, err := w.list()
	own, shares := panes[w.id], false
	for _, other := range panes {
		shares = shares || other.Tab == own.Tab && other.Pane != own.Pane
	}
	if err != nil || own.Zoomed || !shares {
		return nil, err
	}
	if _, err := w.run("zoom-pane", "--pane-id", w.id, "--zoom"); err != nil {
		return nil, err
	}
	return func() { _, _ = w.run("zoom-pane", "--pane-id", w.id, "--unzoom") }, nil
}

// fill goes to the layout that shows one window at a time, which is kitty's way to zoom.
func (k kittyPane) fill() (undo func(), err error) {
	if k.deaf() { // No pane has opened by itself here, so the key need not complain.
		return nil, nil
	}
	tab, err := k.tab()
	if err != nil || tab.Layout == "stack" || len(tab.Windows) < 2 {
		return nil, err
	}
	if _, err := k.command("goto-layout", "--match", "window_id:"+k.id, "stack"); err != nil {
		return nil, err
	}
	return func() { _, _ = k.command("goto-layout", "--match", "window_id:"+k.id, tab.Layout) }, nil
}
