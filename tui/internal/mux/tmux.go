package mux

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ErrNone means that this process does not run in a multiplexer.
var ErrNone = errors.New("not in a terminal multiplexer")

// Split says how to open a pane.
type Split struct {
	// Command has at least two words, or tmux would hand it to a shell.
	Command []string
	// Side is right, left, below or above. Anything else picks by the room.
	Side string
	// Size is cells, a share such as 40%, or "" to pick by the room.
	Size  string
	Focus bool
}

// Open runs the command in a new pane beside this process's own, in that window
// whichever the person is looking at, and returns the new pane's id.
func Open(s Split) (string, error) {
	family := lineage()
	pane, ok := findTmuxPane(family)
	if !ok {
		return "", ErrNone
	}
	args := []string{"split-window", "-t", pane.id, "-P", "-F", "#{pane_id}"}
	if !s.Focus {
		args = append(args, "-d")
	}
	args = append(args, s.geometry(pane.width)...)
	// A new pane gets the tmux server's environment, which lacks what the person's shell set.
	for _, name := range []string{"VISUAL", "EDITOR", "BROWSER", "NO_COLOR"} {
		if i := slices.IndexFunc(family, func(p process) bool { return p.getenv(name) != "" }); i >= 0 {
			args = append(args, "-e", name+"="+family[i].getenv(name))
		}
	}
	return tmux(pane.socket, append(append(args, "--"), s.Command...)...)
}

// geometry gives the view 40 to 80 columns, and goes below where that would leave the agent fewer than 39.
func (s Split) geometry(width int) []string {
	const narrowest, widest = 40, 80
	side := s.Side
	if !slices.Contains([]string{"right", "left", "below", "above"}, side) {
		if side = "right"; width < 2*narrowest {
			side = "below"
		}
	}
	args := []string{"-v", "-l", cmp.Or(s.Size, "60%")}
	if side == "right" || side == "left" {
		args = []string{"-h", "-l", cmp.Or(s.Size, strconv.Itoa(min(widest, width/2)))}
	}
	if side == "left" || side == "above" {
		args = append(args, "-b")
	}
	return args
}

type tmuxPane struct {
	socket, id string
	width      int
}

// findTmuxPane asks the nearest tmux server that the family knows of for the
// pane whose program is one of the family.
func findTmuxPane(family []process) (tmuxPane, bool) {
	i := slices.IndexFunc(family, func(p process) bool { return p.tmuxSocket() != "" })
	if i < 0 {
		return tmuxPane{}, false
	}
	socket := family[i].tmuxSocket()
	panes, err := tmux(socket, "list-panes", "-a", "-F", "#{pane_id} #{pane_pid} #{pane_width}")
	if err != nil {
		return tmuxPane{}, false
	}
	var named tmuxPane
	for line := range strings.Lines(panes) {
		pane, pid := tmuxPane{socket: socket}, 0
		if _, err := fmt.Sscan(line, &pane.id, &pid, &pane.width); err != nil {
			continue
		}
		if slices.ContainsFunc(family, func(p process) bool { return p.pid == pid }) {
			return pane, true
		}
		if pane.id == family[i].getenv("TMUX_PANE") {
			named = pane
		}
	}
	return named, named.id != ""
}

// tmuxSocket returns the socket of the tmux server that p is, or else that its environment names.
func (p process) tmuxSocket() string {
	if len(p.args) == 0 || !strings.HasPrefix(filepath.Base(p.args[0]), "tmux") {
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
		if flag == 'S' {
			return value
		} else if flag == 'L' {
			name = value
		}
	}
	return filepath.Join(cmp.Or(p.getenv("TMUX_TMPDIR"), "/tmp"), "tmux-"+strconv.Itoa(os.Getuid()), name)
}

func tmux(socket string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	argv := []string{"-S", socket}
	for _, arg := range args {
		// tmux takes a trailing semicolon for the end of a command.
		if rest, ok := strings.CutSuffix(arg, ";"); ok {
			arg = rest + `\;`
		}
		argv = append(argv, arg)
	}
	cmd := exec.CommandContext(ctx, "tmux", argv...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("tmux: %s", cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}
