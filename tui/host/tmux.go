package host

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/yourcall-mcp/yourcall/state/lists"
)

type tmuxPane struct {
	remote
	socket, id, window string
	// pid is the pane's first program.
	pid, width, height int
	active             bool
}

// findTmux asks the nearest tmux server that the family knows of for the pane
// whose program is one of the family.
func findTmux(f family) (pane, bool) {
	i := slices.IndexFunc(f, func(p process) bool { return p.tmuxSocket() != "" })
	if i < 0 {
		return nil, false
	}
	server := tmuxPane{remote: f.remoteOf("tmux", f[i]), socket: f[i].tmuxSocket()}
	server.args = []string{"-S", server.socket}
	const format = "#{pane_id} #{window_id} #{pane_pid} #{pane_width} #{pane_height} #{pane_active}"
	panes, err := server.run("list-panes", "-a", "-F", format)
	if err != nil {
		return nil, false
	}
	var named tmuxPane
	for line := range strings.Lines(panes) {
		t := server
		if _, err := fmt.Sscan(line, &t.id, &t.window, &t.pid, &t.width, &t.height, &t.active); err != nil {
			continue
		}
		if t.runs(f) {
			return t, true
		}
		if t.id == f[i].getenv("TMUX_PANE") {
			named = t
		}
	}
	return named, named.id != ""
}

// runs reports whether the pane's program is one of the family.
func (t tmuxPane) runs(f family) bool {
	return slices.ContainsFunc(f, func(p process) bool { return p.pid == t.pid })
}

// check has nothing to add: the pane was found by asking its server.
func (tmuxPane) check() error { return nil }

// split opens the pane in this one's window, whichever the person is looking at. It waits, since only tmux can tell that a pane has ended.
func (t tmuxPane) split(s Split, env []string) error {
	side, size := s.geometry(t.width)
	flag := map[string]string{"right": "-h", "left": "-hb", "below": "-v", "above": "-vb"}[side]
	args := []string{"split-window", "-P", "-F", "#{pane_id}", "-t", t.id, "-l", t.cells(side, size), flag}
	if !s.Focus {
		args = append(args, "-d")
	}
	for _, variable := range env {
		args = append(args, "-e", variable)
	}
	id, err := t.run(lists.Map(slices.Concat(args, []string{"--"}, s.Command), argument)...)
	if err != nil {
		return err
	}
	return s.await(splitPatience, func() (ended bool) {
		panes, err := t.run("list-panes", "-a", "-F", "#{pane_id} #{pane_dead}")
		return err == nil && !slices.Contains(strings.Split(panes, "\n"), id+" 0")
	})
}

// cells turns a share of this pane into cells, since tmux takes a share only from 3.1.
func (t tmuxPane) cells(side, size string) string {
	digits, isShare := strings.CutSuffix(size, "%")
	percent, err := strconv.Atoi(digits)
	if !isShare || err != nil {
		return size
	}
	room := t.width
	if side == "below" || side == "above" {
		room = t.height
	}
	return strconv.Itoa(max(1, room*percent/100))
}

func (t tmuxPane) takeFocus(from pane) bool {
	own, ok := from.(tmuxPane)
	if !ok || !own.active || own.socket != t.socket || own.window != t.window || own.id == t.id {
		return false
	}
	_, err := t.run("select-pane", "-t", t.id)
	return err == nil
}

// tmuxSocket returns the socket of the tmux server that p is, or else that its environment names.
func (p process) tmuxSocket() string {
	if !strings.HasPrefix(p.name(), "tmux") {
		// TMUX is socket,pid,session, and the socket's path may hold commas too.
		if parts := strings.Split(p.getenv("TMUX"), ","); len(parts) > 2 {
			return strings.Join(parts[:len(parts)-2], ",")
		}
		return p.getenv("TMUX")
	}
	name := "default"
	for i := 1; i < len(p.args) && strings.HasPrefix(p.args[i], "-"); i++ {
		at := strings.IndexAny(p.args[i], "cfLST") // The flags that take a value.
		if at < 0 {
			continue
		}
		flag, value := p.args[i][at], p.args[i][at+1:]
		if value == "" && i+1 < len(p.args) {
			i++
			value = p.args[i]
		}
		switch flag {
		case 'S':
			return value
		case 'L':
			name = value
		}
	}
	return filepath.Join(cmp.Or(p.getenv("TMUX_TMPDIR"), "/tmp"), "tmux-"+strconv.Itoa(os.Getuid()), name)
}

// argument escapes a trailing semicolon, which tmux would take for the end of a command.
func argument(arg string) string {
	if rest, ok := strings.CutSuffix(arg, ";"); ok {
		return rest + `\;`
	}
	return arg
}

func (t tmuxPane) show() error {
	if _, err := t.run("select-window", "-t", t.id, ";", "select-pane", "-t", t.id); err != nil {
		return err
	}
	// Both fail where no client is attached, and then the pane is the one that shows on attaching.
	_, _ = t.run("switch-client", "-t", t.id)
	_, _ = t.run("display-popup", "-C") // An inbox in a popup would cover it.
	return nil
}
