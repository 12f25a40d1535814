package host

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

type wezTermPane struct {
	remote
	socket, id string
}

func findWezTerm(f family) (pane, bool) {
	p := f.with("WEZTERM_PANE")
	w := wezTermPane{socket: p.getenv("WEZTERM_UNIX_SOCKET"), id: p.getenv("WEZTERM_PANE")}
	if w.id == "" {
		return nil, false
	}
	w.remote = f.remoteOf("wezterm", p, "WEZTERM_PANE", "WEZTERM_UNIX_SOCKET", "XDG_RUNTIME_DIR")
	w.args = []string{"cli"}
	return w, true
}

type wezTermListing struct {
	Pane   int  `json:"pane_id"`
	Tab    int  `json:"tab_id"`
	Active bool `json:"is_active"`
	Zoomed bool `json:"is_zoomed"`
	Size   struct{ Cols int }
}

// list returns the panes by their ids. Where the window has gone, it starts no server in its place.
func (w wezTermPane) list() (map[string]wezTermListing, error) {
	out, err := w.run("--no-auto-start", "list", "--format", "json")
	var list []wezTermListing
	_ = json.Unmarshal([]byte(out), &list) // Without it the pane still opens, at half the width.
	panes := map[string]wezTermListing{}
	for _, l := range list {
		panes[strconv.Itoa(l.Pane)] = l
	}
	return panes, err
}

func (w wezTermPane) check() error {
	_, err := w.list()
	return err
}

func (w wezTermPane) split(s Split, env []string) error {
	panes, err := w.list()
	if err != nil {
		return err
	}
	side, size := s.geometry(panes[w.id].Size.Cols)
	unit := "--cells"
	if share, ok := strings.CutSuffix(size, "%"); ok {
		unit, size = "--percent", share
	}
	var clients []struct {
		Focused *int `json:"focused_pane_id"`
	}
	out, _ := w.run("list-clients", "--format", "json")
	_ = json.Unmarshal([]byte(out), &clients) // Without it the focus goes to the agent.

	flag := map[string]string{"right": "--right", "left": "--left", "below": "--bottom", "above": "--top"}[side]
	if _, err := w.run(slices.Concat([]string{"split-pane", "--pane-id", w.id, flag, unit, size, "--"}, s.under(env))...); err != nil || s.Focus {
		return err
	}
	// A split always activates the new pane. The pane is open, whatever becomes of the focus.
	_ = w.show()
	if len(clients) > 0 && clients[0].Focused != nil && strconv.Itoa(*clients[0].Focused) != w.id {
		_ = w.activate(strconv.Itoa(*clients[0].Focused))
	}
	return nil
}

func (w wezTermPane) activate(id string) error {
	_, err := w.run("activate-pane", "--pane-id", id)
	return err
}

func (w wezTermPane) show() error { return w.activate(w.id) }

func (w wezTermPane) takeFocus(from pane) bool {
	own, ok := from.(wezTermPane)
	if !ok || own.socket != w.socket || own.id == w.id {
		return false
	}
	panes, _ := w.list()
	agent, listed := panes[w.id]
	return listed && panes[own.id].Active && panes[own.id].Tab == agent.Tab && w.show() == nil
}
