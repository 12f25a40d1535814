package host

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// kittyPane is what kitty calls a window.
type kittyPane struct {
	remote
	socket, id string
}

// Without a socket, kitty takes commands only through the terminal, and the agent would read its answers as keys.
var errKittyDeaf = errors.New("kitty takes no commands: add `allow_remote_control socket-only` and `listen_on unix:${HOME}/.kitty-socket` to kitty.conf, and restart it")

func findKitty(f family) (pane, bool) {
	p := f.with("KITTY_WINDOW_ID")
	k := kittyPane{socket: p.getenv("KITTY_LISTEN_ON"), id: p.getenv("KITTY_WINDOW_ID")}
	if k.id == "" {
		return nil, false
	}
	k.remote = f.remoteOf("kitty", p, "KITTY_WINDOW_ID", "KITTY_PUBLIC_KEY", "KITTY_RC_PASSWORD")
	k.args = []string{"@", "--to", k.socket}
	return k, true
}

func (k kittyPane) deaf() bool { return k.socket == "" || strings.HasPrefix(k.socket, "fd:") }

func (k kittyPane) command(args ...string) (string, error) {
	if k.deaf() {
		return "", errKittyDeaf
	}
	return k.run(args...)
}

func (k kittyPane) check() error {
	_, err := k.command("ls")
	return err
}

// split leaves the size to kitty's layout. The side counts in the splits layout only.
func (k kittyPane) split(s Split, env []string) error {
	location := "vsplit"
	if s.Side == "below" || s.Side == "above" {
		location = "hsplit"
	}
	args := []string{"launch", "--match", "window_id:" + k.id, "--type", "window", "--location", location}
	// An older kitty refuses the flag, and splits the window of that tab that has the focus.
	if help, _ := k.command("launch", "--help"); strings.Contains(help, "--next-to") {
		args = append(args, "--next-to", "id:"+k.id)
	}
	if !s.Focus {
		args = append(args, "--keep-focus")
	}
	_, err := k.command(slices.Concat(args, []string{"--"}, s.under(env))...)
	return err
}

func (k kittyPane) takeFocus(from pane) bool {
	own, ok := from.(kittyPane)
	if !ok || own.socket != k.socket || own.id == k.id {
		return false
	}
	tab, _ := k.tab() // No list, no move.
	hasFocus := func(w kittyWindow) bool { return strconv.Itoa(w.ID) == own.id && (w.Focused || w.Active || w.InTab) }
	return slices.ContainsFunc(tab.Windows, hasFocus) && k.show() == nil
}

type kittyTab struct {
	Layout  string
	Windows []kittyWindow
}

type kittyWindow struct {
	ID int
	// Versions differ in which of these they set.
	Focused bool `json:"is_focused"`
	Active  bool `json:"is_active"`
	InTab   bool `json:"is_active_window"`
}

// tab returns the one that the pane is in, or an empty one.
func (k kittyPane) tab() (kittyTab, error) {
	var frames []struct{ Tabs []kittyTab }
	out, err := k.command("ls")
	_ = json.Unmarshal([]byte(out), &frames) // What cannot be read lists no tab.
	for _, frame := range frames {
		for _, tab := range frame.Tabs {
			if slices.ContainsFunc(tab.Windows, func(w kittyWindow) bool { return strconv.Itoa(w.ID) == k.id }) {
				return tab, nil
			}
		}
	}
	return kittyTab{}, err
}

func (k kittyPane) show() error {
	_, err := k.command("focus-window", "--match", "id:"+k.id)
	return err
}
